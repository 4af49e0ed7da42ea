"""What changed between two texts, two states of a fact, or two versions of its code."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice

from glia_workers.client.dashboard import highlight
from glia_workers.client.dashboard.highlight import Line
from glia_workers.core.model.fact import ADDED_FIELDS, Fact
from glia_workers.core.recall.views.drift import Drift
from glia_workers.core.store.facts.records import Event

_MOST_COMPARED = 2000  # words or lines compared in detail, which is quadratic at worst
_MOST_LINES = 60  # lines of code shown
_CONTEXT = 3  # unchanged lines shown on each side of a change
_ENDS = 200  # characters kept at each end of a long stretch
# Fields that a fact's history does not list among the changed ones.
_UNSHOWN = ("id", "content", "anchors", "settled", "branch", "commit", *ADDED_FIELDS)


def words(old: str, new: str) -> Line:
    """Merge two texts into one line, in which the words that differ are `removed` or `added`."""
    before, after = (re.findall(r"\w+|\s+|.", text, re.DOTALL) for text in (old, new))
    pieces = []
    for tag, a, b, c, d in _changes(before, after):
        gone, come = "".join(before[a:b]), "".join(after[c:d])
        pieces += [(gone, "")] if tag == "equal" else [(gone, "removed"), (come, "added")]
    return [piece for piece in pieces if piece[0]]


def side_by_side(facts: Sequence[Fact]) -> list[Line]:
    """Return each fact's text. If there are two, mark what only one says as a `match`."""
    if len(facts) != 2:
        return [[_shortened(fact.content, "")] for fact in facts]
    return contrasted(facts[0].content, facts[1].content)


def contrasted(one: str, other: str) -> list[Line]:
    """Return two texts, in each of which the words that the other lacks are a `match`."""
    both = words(one, other)
    return [
        [_shortened(text, kind and "match") for text, kind in both if kind != left_out]
        for left_out in ("added", "removed")
    ]


def between(old: Fact | None, new: Fact) -> dict[str, object]:
    """Return how a fact's `text` and `fields` differ from an `old` state of it, if it had one."""
    before, after = old.record() if old else {"layer": new.layer}, new.record()
    names = (name for name in {**before, **after} if name not in _UNSHOWN)
    fields = [(n, before.get(n), after.get(n)) for n in names if before.get(n) != after.get(n)]
    if old and old.content == new.content:
        return {"fields": fields}
    return {"text": words(old.content if old else "", new.content), "fields": fields}


def history(events: Sequence[Event], offset: int, size: int) -> list[dict[str, object]]:
    """Return a page of a fact's events, newest first, each with what it changed."""
    pairs: list[tuple[Fact | None, Event]] = []
    last = None
    for event in events:
        pairs.append((last, event))
        if event.fact and event.event != "superseded":  # a late write, which changed nothing
            last = event.fact
    return [_describe_event(*pair) for pair in pairs[::-1][offset : offset + size]]


def code(drift: Drift) -> dict[str, object]:
    """Return how the code that a fact is about has changed, as the page shows it.

    Each row is a line's number, its kind of change and its text. A long unchanged stretch is one
    row, a gap.
    """
    first = list(islice(rows(drift), _MOST_LINES + 1))
    return {
        "path": drift.path,
        "line": drift.first_line,
        "gone": drift.now is None,
        "compared": drift.before is not None,
        "rows": first[:_MOST_LINES],
        "cut": len(first) > _MOST_LINES,
    }


def _shortened(text: str, kind: str) -> highlight.Piece:
    """Return a piece of text, with its middle left out if it is long."""
    return (text if len(text) <= 3 * _ENDS else f"{text[:_ENDS]} … {text[-_ENDS:]}"), kind


def _describe_event(old: Fact | None, event: Event) -> dict[str, object]:
    """Describe an event, with how its text and fields differ from the `old` state of the fact."""
    step: dict[str, object] = {"event": event.event, "revision": event.revision, "at": event.at}
    return step | between(old, event.fact) if event.fact else step


def rows(drift: Drift) -> Iterator[tuple[int | None, str, Line]]:
    """Yield the rows of `code`. If the earlier code is unknown, they are the present lines."""
    before, after = (text.split("\n") if text else [] for text in (drift.before, drift.now))
    old, new = (highlight.lines(text or "", drift.path) for text in (drift.before, drift.now))
    if drift.before is None:
        yield from ((drift.first_line + n, "", new[n]) for n in range(len(after)))
        return
    for tag, a, b, c, d in _changes(before, after):
        if tag != "equal":
            yield from ((None, "removed", line) for line in old[a:b])
        near_start = c + _CONTEXT if a > 0 or c > 0 else c
        near_end = d - _CONTEXT if b < len(before) or d < len(after) else d
        for n in range(c, d):
            if tag != "equal" or not near_start <= n < near_end or near_end - near_start < 3:
                yield drift.first_line + n, "" if tag == "equal" else "added", new[n]
            elif n == near_start:
                yield None, "gap", [(f"{near_end - near_start} unchanged lines", "")]


def _changes(old: Sequence[str], new: Sequence[str]) -> Sequence[tuple[str, int, int, int, int]]:
    """Return the edits from `old` to `new`, in the form of `SequenceMatcher.get_opcodes`.

    What lies between their common start and end is compared only if it is short, and is otherwise
    one replacement.
    """
    start = _common_start(old, new)
    end = _common_start(old[start:][::-1], new[start:][::-1])
    a, b = len(old) - end, len(new) - end
    middle: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, a - start, 0, b - start)]
    if max(a, b) - start <= _MOST_COMPARED:
        matcher = SequenceMatcher(str.isspace, old[start:a], new[start:b], autojunk=False)
        middle = matcher.get_opcodes()
    shifted = [(tag, start + i, start + j, start + k, start + m) for tag, i, j, k, m in middle]
    return [("equal", 0, start, 0, start), *shifted, ("equal", a, len(old), b, len(new))]


def _common_start(old: Sequence[str], new: Sequence[str]) -> int:
    """Return how many items at the start of two sequences are the same."""
    shorter = min(len(old), len(new))
    return next((n for n in range(shorter) if old[n] != new[n]), shorter)
