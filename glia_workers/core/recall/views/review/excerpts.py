"""Comparing two versions of some code line by line, and showing a few of the changes."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from glia_workers.core import limits
from glia_workers.core.extract import fingerprint
from glia_workers.core.hdm import tokens
from glia_workers.core.system import git
from glia_workers.core.text.decoding import decode
from glia_workers.core.text.redaction import redact

_MOST_CHANGES = 5  # that are shown; each is a line, or a line and what replaced it
_BESIDE_THE_BEST = 0.4  # the share of the best score that a further change needs
_WIDTH = 160  # characters of one line
_MOST_LINES = 20_000  # that are compared of one file, since the cost can grow with their square
_MOST_PAIRED = 60  # the lines after a removed one among which its replacement is looked for
_ALIKE = 0.34  # the share of their words that a line and its replacement have in common


class CodeLine(NamedTuple):
    """One line of a file."""

    path: str
    number: int
    text: str
    is_comment: bool = False  # or a line of a docstring or of another text


class Change(NamedTuple):
    """A line that was removed, added or replaced."""

    old: CodeLine | None
    new: CodeLine | None

    @property
    def old_words(self) -> set[str]:
        return _words(self.old)

    @property
    def new_words(self) -> set[str]:
        return _words(self.new)

    @property
    def line(self) -> CodeLine:
        """The line as it is now or, if it is gone, as it was."""
        found = self.new or self.old
        assert found
        return found


def committed(root: Path, commit: str, path: str) -> str:
    """Return a file's text at a commit, or "" if that has no such text file."""
    blob = None if "\0" in path else git.output(root, "cat-file", "blob", f"{commit}:./{path}")
    return (decode(blob) or "") if blob and len(blob) <= limits.FILE_BYTES else ""


def numbered(path: str, text: str) -> list[CodeLine]:
    """Return the lines of a file that are not blank, with any secret redacted."""
    return lines_of(path, redact(text), 1)


def lines_of(path: str, text: str, first: int) -> list[CodeLine]:
    """Return the lines of some code that are not blank, numbered from `first`."""
    both = zip(text.split("\n"), fingerprint.without_words(path, text).split("\n"), strict=True)
    return [
        CodeLine(path, number, line, is_comment=not code.strip(" \t'"))
        for number, (line, code) in enumerate(both, first)
        if line.strip()
    ]


def changes(old: Sequence[CodeLine], new: Sequence[CodeLine]) -> Iterator[Change]:
    """Yield the changes between two versions. A line that was moved or indented is none."""
    old, new = old[:_MOST_LINES], new[:_MOST_LINES]
    before, after = ([line.text.strip() for line in side] for side in (old, new))
    blocks = [b for b in SequenceMatcher(None, before, after).get_opcodes() if b[0] != "equal"]
    moved = {text for _, start, end, _, _ in blocks for text in before[start:end]}
    moved &= {text for _, _, _, start, end in blocks for text in after[start:end]}
    for _, old_start, old_end, new_start, new_end in blocks:
        removed = [line for line in old[old_start:old_end] if line.text.strip() not in moved]
        added = [line for line in new[new_start:new_end] if line.text.strip() not in moved]
        yield from _paired(removed, added)


def shown(scored: Iterable[tuple[float, Change]]) -> str | None:
    """Return the changes with the best scores as a diff, or None if none scores above 0."""
    ranked = sorted((each for each in scored if each[0] > 0), key=lambda each: -each[0])
    best = max((score for score, change in ranked if not change.line.is_comment), default=0)
    good = (change for score, change in ranked if score >= _BESIDE_THE_BEST * best)
    lines, last = [], None
    for change in sorted(list(dict.fromkeys(good))[:_MOST_CHANGES], key=lambda each: each.line):
        at = change.line
        if not last or last.path != at.path or at.number - last.number > 1:
            lines.append(f"@@ {at.path}:{at.number}")
        last = at
        sides = zip("-+", change, strict=True)
        lines += [f"{sign} {_clipped(line.text)}" for sign, line in sides if line]
    return "\n".join(lines) or None


def _paired(removed: Sequence[CodeLine], added: list[CodeLine]) -> Iterator[Change]:
    """Yield each removed line with the added one that is most like it, and then the others."""
    if len(removed) == len(added) == 1:
        yield Change(removed[0], added[0])
        return
    words = {line: _words(line) for line in added}
    for line in removed:
        own = _words(line)
        likeness = {
            other: len(own & words[other]) / (len(own | words[other]) or 1)
            for other in added[:_MOST_PAIRED]
        }
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best and likeness[best] >= _ALIKE:
            added.remove(best)
            yield Change(line, best)
        else:
            yield Change(line, None)
    yield from (Change(None, line) for line in added)


def _words(line: CodeLine | None) -> set[str]:
    return set(tokens.words(line.text[: 10 * _WIDTH])) if line else set()


def _clipped(text: str) -> str:
    text = text.strip()
    return text if len(text) <= _WIDTH else text[: _WIDTH - 1] + "…"
