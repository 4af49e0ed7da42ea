"""Making the index match the disk."""

from collections.abc import Sequence
from dataclasses import dataclass

from glia_workers.core.errors import BusyError
from glia_workers.core.extract import file_reader
from glia_workers.core.extract.extraction import extract
from glia_workers.core.extract.file_reader import Content
from glia_workers.core.extract.selection import Selection
from glia_workers.core.hdm.regions import Region
from glia_workers.core.model.glyph_builder import chunk_glyphs
from glia_workers.core.store import glyphs
from glia_workers.core.store.base import Basis
from glia_workers.core.store.code_index import symbols
from glia_workers.core.store.code_index.store import File, FileChange, FileState, Index

_ROUNDS = 5  # tries; a file that is still changing after these has another job coming


@dataclass(frozen=True, slots=True)
class Refresh:
    """The mutation that makes the index match the disk for one path."""

    path: str
    stamp: int
    force: bool = False  # extract it again even if its bytes are the same


def apply(index: Index, selection: Selection, mutations: Sequence[Refresh]) -> None:
    """Bring these paths up to date, whether they are new, changed, ignored or gone."""
    index.create()
    # Of several mutations of one path, a forced one sorts last and so is the one that is kept.
    waiting = {mutation.path: mutation for mutation in sorted(mutations, key=lambda m: m.force)}
    for _ in range(_ROUNDS):
        # The order matters. Revisions are read before the disk, so whoever saw the disk last
        # either commits last or is rejected and looks again.
        with index.read() as snapshot:
            before = {path: snapshot.file(path) for path in waiting}
        seen = {path: selection.stat(path) for path in waiting}
        wanted = selection.among(list(waiting))
        changes = []
        for path, mutation in waiting.items():
            content = file_reader.read(selection, path) if path in wanted else None
            if content or before[path]:
                with index.writer.guard():
                    changes.append(prepare(index, mutation, snapshot.epoch, before[path], content))
        rejected = {change.path for change in index.commit(changes)}
        # Look again at a file that changed meanwhile. If the change undid an edit that we just
        # indexed, its own job may have compared it with the old index and found nothing to do.
        waiting = {
            path: mutation
            for path, mutation in waiting.items()
            if path in rejected or selection.stat(path) != seen[path]
        }
        if not waiting:
            return
    if rejected:
        raise BusyError(f"other workers keep changing {min(rejected)}")


def prepare(
    index: Index, mutation: Refresh, epoch: str, old: File | None, content: Content | None
) -> FileChange:
    """Build the change that takes a file from `old` to `content`. No content removes it."""
    basis = Basis(epoch, old.revision if old else 0)
    rows: symbols.Rows | None = symbols.Rows([], [], [])
    if content is None or content.text is None:
        state = FileState(content.stat, skipped=content.skipped) if content else None
        edit = glyphs.plan(*_stored(index, old), [], [])
    elif old and old.state.hash == content.hash and not mutation.force:
        state, edit, rows = old.state._replace(stat=content.stat), glyphs.Edit(), None
    else:
        role, chunks, relationships, found = extract(mutation.path, content.text)
        rows = symbols.rows_of(found)
        new = chunk_glyphs(mutation.path, role, chunks, relationships)
        state = FileState(content.stat, content.hash, role)
        edit = glyphs.plan(*_stored(index, old), new, relationships)
    return FileChange(mutation.path, basis, state, edit, mutation.stamp, rows)


def _stored(index: Index, file: File | None) -> tuple[dict[str, glyphs.Placed], list[Region]]:
    """Return a file's stored glyphs and regions, which are read only when they will change.

    If the file has been written since, return none: the commit will be rejected anyway.
    """
    if file is None:
        return {}, []
    with index.read() as snapshot:
        if snapshot.file(file.path) != file:
            return {}, []
        return snapshot.placed(file.row), snapshot.regions(file.row)
