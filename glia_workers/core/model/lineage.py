"""Versions of a shared fact, and how two of them merge.

A line of `brain.ndjson` names its version and all its ancestors. So a line from an old branch is
recognised and ignored, and a missing line need mean nothing. Only versions that were published in
the brain file become ancestors: a fact edited a thousand times between two exports gains one.
"""

import hashlib
import json
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Record = dict[str, Any]

_USAGE = ("successes", "failures")  # not shared: each clone keeps its own counts
_CIRCUMSTANCES = ("branch", "commit", "anchors")  # two facts that differ only here say the same
_STATEMENT = ("content", "about")  # the other fields are its labels
_WORDING_LABELS = ("claims", "settled", "superseded_by")  # labels that a new text does not inherit
_VERSION = re.compile(r"(\d{1,9})-([0-9a-f]{6})([0-9a-f]{4})[0-9a-f]{8}")


@dataclass(frozen=True, slots=True)
class Line:
    """One version of a shared fact, as a line of the brain file holds it."""

    id: str
    record: Record | None  # None for a deletion
    ancestors: tuple[str, ...] = ()  # sorted
    by_hand: bool = field(default=False, compare=False)  # the file does not state this version

    @property
    def version(self) -> str:
        """The version's name: its depth, then hashes of its statement, labels and whole line.

        The last hash shows that a line edited by hand is a new version. The others tell a merge
        which side changed what, though the common ancestor's text is gone from the file.
        """
        whole = _hash([self.id, self.record, self.ancestors])[:8]
        return f"{len(self.ancestors)}-{self.statement[:6]}{self.labels[:4]}{whole}"

    @property
    def statement(self) -> str:
        """A hash of what the fact says: its `content` and `about`."""
        return _hash(self.record and [self.record.get(key) for key in _STATEMENT])

    @property
    def labels(self) -> str:
        """A hash of the fact's labels, such as its tags and links."""
        return _hash(_labels(self.record or {}))

    def followed_by(self, record: Record | None, *others: "Line") -> "Line":
        """Return a new version with this record, which descends from this line and the others."""
        lines = (self, *others)
        known = {version for line in lines for version in (*line.ancestors, line.version)}
        return Line(self.id, record, tuple(sorted(known)))


class Merged(NamedTuple):
    """The result of merging two versions of a fact."""

    line: Line
    variant: Line | None = None  # the other side of a disagreement, as a fact of its own
    disagreed: bool = False


def shared(record: Record) -> Record:
    """Return a record without its usage counts, which are not shared."""
    return {key: value for key, value in record.items() if key not in _USAGE}


def usage(record: Record) -> Record:
    """Return only the usage counts of a record."""
    return {key: value for key, value in record.items() if key in _USAGE}


def merge(ours: Line, theirs: Line, *, published: bool) -> Merged:
    """Merge two versions of a fact.

    An ancestor loses to its descendant. Other versions are joined or, if they disagree, both kept.
    Which one keeps the id depends on their contents alone, so every clone makes the same choice.
    `published` says whether our version was ever in the brain file.
    """
    if theirs.version == ours.version or theirs.version in ours.ancestors:
        return Merged(ours)
    # A version that was never published can give way to an equal one, as nobody descends from it.
    is_redundant = not published and set(ours.ancestors) <= set(theirs.ancestors)
    says_the_same = (
        _knowledge_hash(ours) == _knowledge_hash(theirs) and ours.record == theirs.record
    )
    if ours.version in theirs.ancestors or (is_redundant and says_the_same):
        return Merged(theirs)
    first, second = sorted((ours, theirs), key=_merge_order)
    statement, labels = _hashes_at_fork(ours, theirs)
    if first.statement[:6] == statement != second.statement[:6]:  # only the second was reworded
        first, second = second, first
    if second.statement == first.statement or second.statement[:6] == statement:
        return Merged(first.followed_by(_joined_record(first, second, labels), second))
    joined = first.followed_by(first.record, second)
    if second.record is None:  # an edit wins over a deletion that was made without seeing it
        return Merged(joined, disagreed=True)
    id = f"{ours.id}~{_knowledge_hash(second)[:6]}"
    return Merged(joined, Line(id, {**second.record, "id": id, "variant_of": ours.id}), True)


def _merge_order(line: Line) -> tuple[bool, str, str]:
    """Return a sort key that is the same in every clone, and puts a deletion last."""
    return line.record is None, _knowledge_hash(line), _hash(line.record)


def _hashes_at_fork(ours: Line, theirs: Line) -> tuple[str, str]:
    """Return the statement and label hashes of the latest common ancestor, or empty texts."""
    common = filter(None, map(_VERSION.fullmatch, set(ours.ancestors) & set(theirs.ancestors)))
    by_depth = [(int(found[1]), found[2], found[3]) for found in common]
    return max(by_depth, default=(0, "", ""))[1:]


def _joined_record(first: Line, second: Line, labels_at_fork: str) -> Record | None:
    """Return the first line's statement, with the labels of the side or sides that changed them."""
    if first.record is None or second.record is None:
        return first.record
    one, other = _labels(first.record), _labels(second.record)
    record = {key: value for key, value in first.record.items() if key not in one}
    if first.statement == second.statement:
        record |= _union(first.record, second.record, "anchors")
    if labels_at_fork in (first.labels[:4], second.labels[:4]):
        labels = other if first.labels[:4] == labels_at_fork else one
    else:
        labels = other | one | _union(one, other, "tags") | _union(one, other, "links")
    if first.record["content"] != second.record["content"]:
        labels = {key: value for key, value in labels.items() if key not in _WORDING_LABELS}
        labels |= {key: value for key, value in one.items() if key in _WORDING_LABELS}
    return record | labels


def _union(one: Record, other: Record, key: str) -> Record:
    """Return `key` with the sorted union of two records' lists, or nothing if they are equal."""
    ours, theirs = one.get(key, []), other.get(key, [])
    return {key: sorted({*ours, *theirs})} if ours != theirs else {}


def _labels(record: Record) -> Record:
    """Return the fields that are neither the statement nor its circumstances."""
    return {k: v for k, v in record.items() if k not in _STATEMENT + _CIRCUMSTANCES}


def _knowledge_hash(line: Line) -> str:
    """Hash a line's record without the branch, commit and anchors that it was learned at."""
    return _hash({k: v for k, v in (line.record or {}).items() if k not in _CIRCUMSTANCES})


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
