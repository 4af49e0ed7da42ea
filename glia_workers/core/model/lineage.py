"""Versions of a shared fact, and how two of them merge.

A line of `brain.ndjson` names its version and all its ancestors. So a line from an old branch is
recognised and ignored, and a missing line need mean nothing. Only versions that were published in a
snapshot become ancestors: a fact edited a thousand times between snapshots gains one.
"""

import hashlib
import json
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Record = dict[str, Any]

_USAGE = ("successes", "failures")  # each clone keeps its own
_CIRCUMSTANCES = ("branch", "commit", "anchors")  # two facts that differ only here say the same
_STATEMENT = ("content", "about")  # the other fields are its labels
_OF_THE_WORDING = ("claims", "settled", "superseded_by")  # labels that a new text does not inherit
_VERSION = re.compile(r"(\d{1,9})-([0-9a-f]{6})([0-9a-f]{4})[0-9a-f]{8}")


@dataclass(frozen=True, slots=True)
class Line:
    id: str
    record: Record | None  # None for a deletion
    ancestors: tuple[str, ...] = ()  # sorted
    by_hand: bool = field(default=False, compare=False)  # the file does not state this version

    @property
    def version(self) -> str:
        """Its depth, then hashes of its statement, its labels, and the whole line.

        The last shows a line edited by hand to be a new version. The others tell a merge which
        side changed what, though the common ancestor's text is no longer in the file.
        """
        whole = _hash([self.id, self.record, self.ancestors])[:8]
        return f"{len(self.ancestors)}-{self.statement[:6]}{self.labels[:4]}{whole}"

    @property
    def statement(self) -> str:
        return _hash(self.record and [self.record.get(key) for key in _STATEMENT])

    @property
    def labels(self) -> str:
        return _hash(_labels(self.record or {}))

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
    first, second = sorted(
        (ours, theirs), key=lambda line: (line.record is None, _knowledge(line), _hash(line.record))
    )
    statement, labels = _fork(ours, theirs)
    if first.statement[:6] == statement != second.statement[:6]:
        first, second = second, first
    if second.statement == first.statement or second.statement[:6] == statement:
        return Merged(first.followed_by(_joined(first, second, labels), second))
    joined = first.followed_by(first.record, second)
    if second.record is None:  # an edit outlives a deletion that did not know of it
        return Merged(joined, disagreed=True)
    id = f"{ours.id}~{_knowledge(second)[:6]}"
    return Merged(joined, Line(id, {**second.record, "id": id, "variant_of": ours.id}), True)


def _fork(ours: Line, theirs: Line) -> tuple[str, str]:
    """The hashes of the statement and the labels of the latest version that both descend from."""
    common = filter(None, map(_VERSION.fullmatch, set(ours.ancestors) & set(theirs.ancestors)))
    return max(((int(found[1]), found[2], found[3]) for found in common), default=(0, "", ""))[1:]


def _joined(first: Line, second: Line, labels_at_fork: str) -> Record | None:
    """The statement of the first, with the labels of whichever changed them, or of both."""
    if first.record is None or second.record is None:
        return first.record
    one, other = _labels(first.record), _labels(second.record)
    record = {key: value for key, value in first.record.items() if key not in one}
    if first.statement == second.statement:
        record |= _united(first.record, second.record, "anchors")
    if labels_at_fork in (first.labels[:4], second.labels[:4]):
        labels = other if first.labels[:4] == labels_at_fork else one
    else:
        labels = other | one | _united(one, other, "tags") | _united(one, other, "links")
    if first.record["content"] != second.record["content"]:
        labels = {key: value for key, value in labels.items() if key not in _OF_THE_WORDING}
        labels |= {key: value for key, value in one.items() if key in _OF_THE_WORDING}
    return record | labels


def _united(one: Record, other: Record, key: str) -> Record:
    ours, theirs = one.get(key, []), other.get(key, [])
    return {key: sorted({*ours, *theirs})} if ours != theirs else {}


def _labels(record: Record) -> Record:
    return {k: v for k, v in record.items() if k not in _STATEMENT + _CIRCUMSTANCES}


def _knowledge(line: Line) -> str:
    return _hash({k: v for k, v in (line.record or {}).items() if k not in _CIRCUMSTANCES})


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
