"""Making the index match the disk."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from glia_workers.core.errors import BusyError
from glia_workers.core.extract import source
from glia_workers.core.extract.extraction import extract
from glia_workers.core.extract.selection import Selection
from glia_workers.core.hdm.regions import Region
from glia_workers.core.indexing import chunk_glyphs
from glia_workers.core.store import glyphs
from glia_workers.core.store.base import Basis
from glia_workers.core.store.index import FileChange, FileState, Index, IndexSnapshot

_ROUNDS = 5  # a file that is still changing after this many has another job coming


@dataclass(frozen=True, slots=True)
class Refresh:
    path: str
    stamp: int
    force: bool = False  # extract it again even if its bytes are the same


class Indexed(NamedTuple):
    """What the index holds of one file."""

    basis: Basis
    state: FileState | None
    placed: dict[str, glyphs.Placed]
    regions: list[Region]


def apply(index: Index, selection: Selection, mutations: Sequence[Refresh]) -> None:
    """Bring these paths up to date, whether they are new, changed, ignored or gone."""
    index.create()
    waiting = {mutation.path: mutation for mutation in sorted(mutations, key=lambda m: m.force)}
    for _ in range(_ROUNDS):
        # The order matters. Revisions are read before the disk, so whoever saw the disk last
        # either commits last or is rejected and looks again.
        with index.read() as snapshot:
            before = {path: indexed(snapshot, path) for path in waiting}
        seen = {path: selection.signature(path) for path in waiting}
        wanted = selection.among(list(waiting))
        changes = []
        for path, mutation in waiting.items():
            content = source.read(selection, path) if path in wanted else None
            if content or before[path].state:
                with index.writer.guard():
                    changes.append(prepare(mutation, before[path], content))
        stale = {change.path for change in index.commit(changes)}
        # An edit undone while we worked looks unchanged to the job that it caused.
        waiting = {
            path: mutation
            for path, mutation in waiting.items()
            if path in stale or selection.signature(path) != seen[path]
        }
        if not waiting:
            return
    if stale:
        raise BusyError(f"other workers keep changing {min(stale)}")


def indexed(snapshot: IndexSnapshot, path: str) -> Indexed:
    file = snapshot.file(path)
    if file is None:
        return Indexed(Basis(snapshot.epoch, 0), None, {}, [])
    basis = Basis(snapshot.epoch, file.revision)
    return Indexed(basis, file.state, snapshot.placed(file.row), snapshot.regions(file.row))


def prepare(mutation: Refresh, old: Indexed, content: source.Content | None) -> FileChange:
    if content is None or content.text is None:
        state = FileState(content.signature, skipped=content.skipped) if content else None
        edit = glyphs.plan(old.placed, old.regions, [], [])
    elif old.state and old.state.hash == content.hash and not mutation.force:
        state, edit = old.state._replace(signature=content.signature), glyphs.Edit()
    else:
        role, chunks, relationships = extract(mutation.path, content.text)
        state = FileState(content.signature, content.hash, role)
        new = chunk_glyphs(mutation.path, role, chunks, relationships)
        edit = glyphs.plan(old.placed, old.regions, new, relationships)
    return FileChange(mutation.path, old.basis, state, edit, mutation.stamp)
