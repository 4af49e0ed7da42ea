"""Marks: a few traces of some changes, by which they are recognised however they arrive.

A merge keeps a branch's commits, but a rebase, a squash and a cherry-pick keep only its content.
Each mark belongs to one file, and is one of these:

    +HASH  a line that was added        =NAME  a name that is new to the file
    -HASH  a line that was removed      new, gone  the file was made, or deleted
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from glia_workers.core.system.git_diff import FileDiff

Marks = Mapping[str, Sequence[str]]  # by path

MOST_FILES = 3
_MOST_LINES = 10  # of one file
_MOST_NAMES = 3  # of one file
_LONGEST_LINE = 500  # characters; a longer line is data
_LAYOUT = re.compile(r"[\s'\",;]+")
_DEFINITION = re.compile(
    r"\b(?:def|class|function|func|fn|interface|struct|enum|trait|type|module)\s++(?:\(.*?\)\s*+)?"
    r"(\w{1,60})\b|^(?:export\s++)?(?:(?:const|let|var|static)\s++)?(\w{1,60})\s*+(?::[^=]*+)?=(?!=)"
)


class Change(NamedTuple):
    """Some lines of a diff, and the new names in them that a fact uses."""

    file: FileDiff
    added: Sequence[str]
    removed: Sequence[str]
    names: Sequence[str] = ()


class Text:
    """A file as it is at some time, or None for no file."""

    def __init__(self, text: str | None) -> None:
        self._text = text

    def has(self, mark: str) -> bool:
        """Return whether the file shows a mark."""
        if self._text is None or mark in ("new", "gone"):
            return mark == "new" if self._text is not None else mark == "gone"
        if mark.startswith("="):
            return bool(re.search(rf"\b{re.escape(mark[1:])}\b", self._text))
        return (mark[1:] in self._lines) == mark.startswith("+")

    @cached_property
    def _lines(self) -> set[str]:
        return set(map(_hash, (self._text or "").split("\n")))


class History(Text):
    """All the changes to one file in a run of commits. It shows a mark that any of them made."""

    def __init__(self, diffs: Sequence[FileDiff]) -> None:
        hunks = [hunk for diff in diffs for hunk in diff.hunks]
        super().__init__("\n".join(line for hunk in hunks for line in hunk.added))
        self._events = {f"-{_hash(line)}" for hunk in hunks for line in hunk.removed}
        self._events |= {"gone" for diff in diffs if diff.is_deleted}
        self._events |= {"new" for diff in diffs if diff.path != diff.old_path}

    def has(self, mark: str) -> bool:
        return super().has(mark) if mark.startswith(("+", "=")) else mark in self._events


def are_shown(marks: Marks, text_of: Callable[[str], Text]) -> bool:
    """Return whether some files show marks: all of the new names and files, or most of the lines.

    Neither alone would do, since work is often revised after a fact is learned about it.
    """
    names: list[bool] = []
    lines: list[bool] = []
    for path, some in marks.items():
        text = text_of(path)
        for mark in some:
            (lines if mark.startswith(("+", "-")) else names).append(text.has(mark))
    return (bool(names) and all(names)) or sum(lines) > len(lines) / 2


def paths_of(changes: Sequence[Change]) -> list[str]:
    """Return the files that marks would be taken from."""
    return list(dict.fromkeys(change.file.path for change in changes))[:MOST_FILES]


def of(
    changes: Sequence[Change], now: Mapping[str, Text], without: Mapping[str, Sequence[Text]]
) -> dict[str, tuple[str, ...]]:
    """Return the marks of some changes that their files show `now`, and not `without` the work."""
    from glia_workers.core.text.redaction import is_secret_file, redact

    candidates: dict[str, dict[str, None]] = defaultdict(dict)
    for file, added, removed, names in changes:
        if file.path not in now or is_secret_file(file.path.rpartition("/")[2]):
            continue
        found = ["gone" if file.is_deleted else "new"]
        found += [f"={name}" for name in (*names, *map(defined_by, added)) if name]
        for sign, lines in (("+", added), ("-", removed)):
            plain = (line for line in lines[: 5 * _MOST_LINES] if len(line) <= _LONGEST_LINE)
            # Even a hash would give away a short password.
            safe = (line for line in plain if re.search(r"\w", line) and redact(line) == line)
            found += [sign + _hash(line) for line in safe]
        candidates[file.path] |= dict.fromkeys(found)
    chosen = {
        path: _best([m for m in some if now[path].has(m) and not _any_has(without[path], m)])
        for path, some in candidates.items()
    }
    return {path: some for path, some in chosen.items() if some}


def defined_by(line: str) -> str:
    """Return the name that a line of code defines or sets at the top level, or ""."""
    found = _DEFINITION.search(line[:_LONGEST_LINE])
    return (found[1] or found[2]) if found else ""


def bare(text: str) -> str:
    """Return a text without the spaces, quotes and separators that a formatter may change."""
    return _LAYOUT.sub("", text)


def _any_has(texts: Sequence[Text], mark: str) -> bool:
    return any(text.has(mark) for text in texts)


def _best(marks: Sequence[str]) -> tuple[str, ...]:
    """Return the first few marks of each kind. Removed lines count only if none was added."""
    added, removed, names = ([mark for mark in marks if mark[0] == sign] for sign in "+-=")
    whole = [mark for mark in marks if mark in ("new", "gone")]
    return (*whole, *names[:_MOST_NAMES], *(added or removed)[:_MOST_LINES])


def _hash(line: str) -> str:
    return f"{zlib.crc32(bare(line).encode(errors='replace')):08x}"
