"""Saying so when an answer rests on files that have changed since they were indexed."""

from collections.abc import Iterable
from pathlib import Path

from glia_workers.core.model.fact import split_anchor
from glia_workers.core.model.note import Note, NoteCode
from glia_workers.core.recall.annotate.anchors import Anchors
from glia_workers.core.recall.annotate.current_files import CurrentFiles
from glia_workers.core.recall.results import Hit
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.system import file_stat


def notes(hits: Iterable[Hit], index: IndexSnapshot | None, root: Path) -> list[str]:
    """Return a note if any file behind these hits has changed since it was indexed."""
    if index is None:
        return []
    paths = (hit.source if hit.kind == "code" else split_anchor(hit.about or "")[0] for hit in hits)
    with index.guard():
        stats = index.stats([path for path in dict.fromkeys(paths) if path])
    files = CurrentFiles(index, root)
    return _note([path for path, stat in stats.items() if _has_changed(files, path, stat)])


def note_on(anchors: Anchors | None) -> list[str]:
    """Return a note if too many files have changed for facts to be judged by all of them."""
    return _note(sorted(anchors.files.unread)) if anchors else []


def _has_changed(files: CurrentFiles, path: str, stat: str) -> bool:
    """Return whether a file may have changed since it was indexed.

    A file that was indexed just as it was saved has no stored stat, so its bytes are compared.
    """
    if not stat and (file := files.indexed(path)) and not file.state.skipped:
        return files.is_behind(path)
    return file_stat.has_changed(f"{files.root}/{path}", stat)


def _note(changed: list[str]) -> list[str]:
    if not changed:
        return []
    others = f" and {len(changed) - 1} more" if len(changed) > 1 else ""
    text = f"{changed[0]}{others} may have changed since being indexed; run `glia scan`"
    return [Note(text, NoteCode.SCAN_NEEDED)]
