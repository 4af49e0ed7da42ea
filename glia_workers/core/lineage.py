"""Versions of a shared fact, and how two of them merge.

A line of `brain.ndjson` names its version and all its ancestors. So a line from an old branch is
recognised and ignored, and a missing line need mean nothing. Only versions that were published in a
snapshot become ancestors: a fact edited a thousand times between snapshots gains one.
"""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, NamedTuple

Record = dict[str, Any]

_USAGE = ("successes", "failures")  # each clone keeps its own
_CIRCUMSTANCES = ("branch", "commit", "anchors")  # two facts that differ only here say the same


@dataclass(frozen=True, slots=True)
class Line:
    id: str
    record: Record | None  # None for a deletion
    ancestors: tuple[str, ...] = ()  # sorted

    @property
    def version(self) -> str:
        """A hash of all the rest, so a line edited by hand is seen to be a new version."""
        return _hash([self.id, self.record, self.ancestors])

    def followed_by(self, record: Record | None, *others: "Line") -> "Line":
        lines = (self, *others)
        known = {version for line in lines for version in (*line.ancestors, line.version)}
        return Line(self.id, record, tuple(sorted(known)))


class Merged(NamedTuple):
    line: Line
    variant: Line | None = None  # the other side of a disagreement, as a fact of its own
    disagreed: bool = False


def shared(record: Record) -> Record:
    return {key: value for key, value in record.items() if key not in _USAGE}


def usage(record: Record) -> Record:
    return {key: value for key, value in record.items() if key in _USAGE}


def merge(ours: Line, theirs: Line, *, published: bool) -> Merged:
    """An ancestor is ignored, a descendant wins, and otherwise both are kept.

    The choice of which keeps the id depends on their contents alone, so all clones make the same.
    """
    if theirs.version == ours.version or theirs.version in ours.ancestors:
        return Merged(ours)
    says_the_same = _knowledge(ours) == _knowledge(theirs)
    is_news_to_nobody = (
        not published and says_the_same and set(ours.ancestors) <= set(theirs.ancestors)
    )
    if ours.version in theirs.ancestors or (is_news_to_nobody and ours.record == theirs.record):
        return Merged(theirs)
    # An edit outlives a deletion that did not know of it.
    first, second = sorted(
        (ours, theirs), key=lambda line: (line.record is None, _knowledge(line), _hash(line.record))
    )
    record = first.record
    if says_the_same and record and second.record:
        anchors = sorted({*record.get("anchors", ()), *second.record.get("anchors", ())})
        record = {**record, "anchors": anchors} if anchors else record
    joined = first.followed_by(record, second)
    if says_the_same or second.record is None:
        return Merged(joined, disagreed=not says_the_same)
    id = f"{ours.id}~{_knowledge(second)[:6]}"
    return Merged(joined, Line(id, {**second.record, "id": id, "variant_of": ours.id}), True)


def _knowledge(line: Line) -> str:
    return _hash({k: v for k, v in (line.record or {}).items() if k not in _CIRCUMSTANCES})


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
