"""Versions of a shared fact, and how two of them merge.

A line of `brain.ndjson` names its version and all its ancestors. So a line from an old branch is
recognised and ignored, and a missing line need mean nothing. Only versions that were published in
the brain file become ancestors: a fact edited a thousand times between two exports gains one.
The list of ancestors also holds the entries of `label_history`, by which labels are merged.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from glia_workers.core.model.fact import ADDED_FIELDS
from glia_workers.core.model.label_history import (
    WORDING_LABELS,
    History,
    entries_for,
    is_entry,
    short_hash,
)

Record = dict[str, Any]

_USAGE = ("successes", "failures")  # not shared: each clone keeps its own counts
_CIRCUMSTANCES = ("branch", "commit", "anchors")  # two facts that differ only here say the same
_STATEMENT = ("content", "about")  # the other fields are its labels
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
        whole = short_hash([self.id, self.record, self.ancestors])[:8]
        return f"{len(self.ancestors)}-{self.statement[:6]}{self.labels[:4]}{whole}"

    @property
    def statement(self) -> str:
        """A hash of what the fact says: its `content` and `about`."""
        return short_hash(self.record and [self.record.get(key) for key in _STATEMENT])

    @property
    def labels(self) -> str:
        """A hash of the fact's labels, such as its tags and links."""
        return short_hash(_labels(self.record or {}))

    def followed_by(self, record: Record | None) -> "Line":
        """Return a new version with this record, which descends from this line."""
        return _descendant(record, [self], [_history(self).entry(self.version)])


class Merged(NamedTuple):
    """The result of merging two versions of a fact."""

    line: Line
    variant: Line | None = None  # the other side of a disagreement, as a fact of its own
    disagreed: bool = False


class _Fork(NamedTuple):
    """What two lines tell of their latest common ancestor, if they have one."""

    statement: str = ""
    labels: str = ""
    has_history: bool = False  # whether to merge by label history, which 0.1.0 does not write


def shared(record: Record) -> Record:
    """Return a record as the brain file holds it, which is without its usage counts.

    Each entry of an added field goes among the anchors, as `~FIELD ENTRY`. Release 0.1.0 keeps and
    merges those without reading them, so a teammate who still uses it computes the same versions.
    The `~` sorts after any fingerprint. That release calls a fact stale if it has an `about` and
    no anchor fits, so such a fact shares these entries only if it has a fingerprint too.
    """
    line = {key: value for key, value in record.items() if key not in _USAGE + ADDED_FIELDS}
    added = [f"~{name} {entry}" for name in ADDED_FIELDS for entry in record.get(name, ())]
    if added and ("anchors" in record or "about" not in record):
        line["anchors"] = [*record.get("anchors", ()), *added]
    return line


def unshared(line: Record) -> Record:
    """Return a record with the added fields taken out of its anchors again."""
    record = dict(line)
    for name in ADDED_FIELDS:
        mark, anchors = f"~{name} ", record.get("anchors") or ()
        if entries := [each.removeprefix(mark) for each in anchors if each.startswith(mark)]:
            record[name] = entries
            record["anchors"] = [each for each in anchors if not each.startswith(mark)]
    return record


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
    fork = _fork(ours, theirs)
    if standing := _standing_for_both(ours, theirs, fork):
        return Merged(standing)
    if first.statement == second.statement:
        return Merged(_joined(first, second, fork))
    if reworded := _only_reworded(first, second, fork):
        return Merged(_joined(reworded, second if reworded is first else first, fork))
    # Each side of a disagreement keeps its own labels, as they may be true only of its text.
    entries = [_history(first, second).entry(first.version)] if fork.has_history else []
    joined = _descendant(first.record, [first, second], entries)
    if second.record is None:  # an edit wins over a deletion that was made without seeing it
        return Merged(joined, disagreed=True)
    id = f"{ours.id}~{_knowledge_hash(second)[:6]}"
    return Merged(joined, Line(id, {**second.record, "id": id, "variant_of": ours.id}), True)


def join_repeats(lines: Iterable[Line]) -> list[Line]:
    """Join the lines that have the same id, unless they disagree.

    A join names the joins before it as ancestors. Making them in a fixed order, before our own
    version takes part, gives the very same line to every clone that reads these lines.
    """
    by_id = defaultdict(list)
    for line in lines:
        by_id[line.id].append(line)
    return [line for repeats in by_id.values() for line in _joined_if_agreed(repeats)]


def _joined_if_agreed(lines: list[Line]) -> list[Line]:
    """Return the join of one fact's lines, or the lines in a fixed order if any disagree."""
    if len(lines) == 1:
        return lines
    joined, *others = ordered = sorted(lines, key=lambda line: line.version)
    for other in others:
        joined, _, disagreed = merge(joined, other, published=True)
        if disagreed:
            return ordered
    return [joined]


def _merge_order(line: Line) -> tuple[bool, str, str]:
    """Return a sort key that is the same in every clone, and puts a deletion last."""
    return line.record is None, _knowledge_hash(line), short_hash(line.record)


def _fork(ours: Line, theirs: Line) -> _Fork:
    """Find the latest common ancestor of two lines."""
    common = filter(None, map(_VERSION.fullmatch, set(ours.ancestors) & set(theirs.ancestors)))
    by_depth = [(int(found[1]), found[2], found[3], found[0]) for found in common]
    if not by_depth:
        return _Fork()
    _, statement, labels, version = max(by_depth)
    has_entry = bool(entries_for([version], ours.ancestors + theirs.ancestors))
    return _Fork(statement, labels, has_entry and not _are_rival_joins(ours, theirs))


def _are_rival_joins(ours: Line, theirs: Line) -> bool:
    """Return whether two lines join the same versions, one with label history and one without.

    A teammate's release 0.1.0 made the one without. These must be merged exactly as that release
    merges them, or the two clones would go on answering each other's joins for ever.
    """
    unshared = set(ours.ancestors) ^ set(theirs.ancestors)
    return len(unshared) > 1 and all(map(is_entry, unshared))  # an edit adds only one entry


def _standing_for_both(ours: Line, theirs: Line, fork: _Fork) -> Line | None:
    """Return the deeper of two lines that came to the same record by the same changes.

    Clones that join changes in different orders make such lines. If they joined those too, each
    snapshot could give the next clone something to join, and the file would never settle.
    """
    if not fork.has_history or ours.record != theirs.record:
        return None
    other, deeper = sorted((ours, theirs), key=lambda line: (len(line.ancestors), line.version))
    return deeper if _history(deeper, other).has_every_change_of(_history(other, deeper)) else None


def _only_reworded(first: Line, second: Line, fork: _Fork) -> Line | None:
    """Of two lines with different statements, return the one that changed it, unless both did."""
    if fork.has_history:  # which is right even where earlier merges left several latest ancestors
        one, other = _history(first, second), _history(second, first)
        if one.once_said(other) != other.once_said(one):
            return first if one.once_said(other) else second
    if second.statement[:6] == fork.statement:
        return first
    return second if first.statement[:6] == fork.statement else None


def _descendant(record: Record | None, parents: list[Line], entries: list[str]) -> Line:
    """Return a new version that descends from these lines, with more entries of label history."""
    known = {version for line in parents for version in (*line.ancestors, line.version)}
    return Line(parents[0].id, record, tuple(sorted({*known, *entries})))


def _history(line: Line, other: Line | None = None) -> History:
    """Return the history of a line's labels. The other line may have entries that it lacks."""
    entries = entries_for(line.ancestors, line.ancestors + (other.ancestors if other else ()))
    record = line.record or {}
    labels = {key: value for key, value in _labels(record).items() if key != "id"}
    return History(labels, record.get("content"), line.statement, entries)


def _joined(first: Line, second: Line, fork: _Fork) -> Line:
    """Return the join of two lines that has the first one's statement, and both sides' labels."""
    one, other = _history(first, second), _history(second, first)
    entries = [one.entry(first.version), other.entry(second.version)] if fork.has_history else []
    if first.record is None or second.record is None:
        return _descendant(first.record, [first, second], entries)
    record = _without_labels(first.record)
    if first.statement == second.statement:
        if fork.has_history:  # `first` depends on the labels, and so on the order of earlier merges
            record = min(record, _without_labels(second.record), key=_branch_and_commit)
        record |= _union(first.record, second.record, "anchors")
    if fork.has_history:
        record |= {"id": first.id, **one.merged_with(other)}
    else:
        record |= _labels_without_history(first.record, second.record, fork)
    return _descendant(record, [first, second], entries)


def _labels_without_history(first: Record, second: Record, fork: _Fork) -> Record:
    """Return the labels of the side that changed them or, if both did, the labels of both."""
    one, other = _labels(first), _labels(second)
    if short_hash(one)[:4] == fork.labels:
        labels = other
    elif short_hash(other)[:4] == fork.labels:
        labels = one
    else:
        labels = other | one | _union(one, other, "tags") | _union(one, other, "links")
    if first["content"] != second["content"]:
        labels = {key: value for key, value in labels.items() if key not in WORDING_LABELS}
        labels |= {key: value for key, value in one.items() if key in WORDING_LABELS}
    return labels


def _union(one: Record, other: Record, key: str) -> Record:
    """Return `key` with the sorted union of two records' lists, or nothing if they are equal."""
    ours, theirs = one.get(key, []), other.get(key, [])
    return {key: sorted({*ours, *theirs})} if ours != theirs else {}


def _labels(record: Record) -> Record:
    """Return the fields that are neither the statement nor its circumstances."""
    return {k: v for k, v in record.items() if k not in _STATEMENT + _CIRCUMSTANCES}


def _without_labels(record: Record) -> Record:
    return {k: v for k, v in record.items() if k in _STATEMENT + _CIRCUMSTANCES}


def _branch_and_commit(record: Record) -> tuple[str, str]:
    return record.get("branch", ""), record.get("commit", "")


def _knowledge_hash(line: Line) -> str:
    """Hash a line's record without the branch, commit and anchors that it was learned at."""
    return short_hash({k: v for k, v in (line.record or {}).items() if k not in _CIRCUMSTANCES})
