"""What each version of a shared fact did to its labels, and merging labels by that.

A merge must know who changed a label, and a fresh clone has only the two lines to go by. So beside
each ancestor's version a line has an *entry* that lists the labels which that version changed:

    VERSION:PART.COUNT.VALUE,PART.COUNT.VALUE

VERSION is the end of the version's name. A *part* is what can change by itself: one tag, one link,
the pin, the source, or the statement. PART and VALUE are hashes, and VALUE is empty for a removal.
COUNT says how often the part has changed. A line's own changes are whatever differs from its
entries, so an edit by hand counts like any other.

A merge gives each label the state with the greatest (COUNT, VALUE). A maximum is the same in any
order, so clones agree however the lines reach them. Entries are kept in the list of ancestors
because every release carries that list along unread, through edits and merges.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from glia_workers.core import limits

Record = dict[str, Any]

WORDING_LABELS = ("claims", "settled", "superseded_by")  # a new text does not inherit these
_VERSION_END = 8  # how many characters of a version's name an entry starts with
_ENTRY = re.compile(r"([0-9a-f]{8}):(.*)")
_CHANGE = re.compile(r"([0-9a-f]{8})\.([0-9]{1,9})\.([0-9a-f]{6}|)")


class _Part(NamedTuple):
    label: str
    item: str | None  # an item of a list, or a key of `extra`
    wording: str | None  # for a label that belongs to one text, a hash of that text


class _State(NamedTuple):
    changes: int = 0
    value: str = ""  # a hash, or "" if the part is absent


_STATEMENT = _Part("statement", None, None)


class History:
    """The labels of one version of a fact, with how often each part of them has changed."""

    def __init__(
        self, labels: Record, content: str | None, statement: str, entries: Iterable[str]
    ) -> None:
        """`content` is None for a deletion. `statement` is a hash of what the fact says."""
        self._labels = labels
        self._wording = short_hash(content)
        self._values = _split(labels, self._wording)
        self._past = {
            (part, _State(int(changes), value))
            for entry in entries
            for part, changes, value in _CHANGE.findall(entry)
        }
        self._states = dict(sorted(self._past))  # the greatest state of each part, by its hash
        self._own_changes = _changes(self._states, {**self._values, _STATEMENT: statement})
        if content is None:  # a deletion changes no label, as undoing it brings them all back
            key = _part_hash(_STATEMENT)
            self._own_changes = {k: v for k, v in self._own_changes.items() if k == key}
        self._states |= self._own_changes

    def entry(self, version: str) -> str:
        """Return the entry by which descendants of this version know what it changed."""
        changes = sorted(self._own_changes.items())
        listed = ",".join(f"{part}.{state.changes}.{state.value}" for part, state in changes)
        return f"{version[-_VERSION_END:]}:{listed}"

    def once_said(self, other: "History") -> bool:
        """Return whether an ancestor of this version had the other's present statement.

        A statement that was changed and changed back has a higher count, and so is a new one.
        """
        return (_part_hash(_STATEMENT), other._state(_STATEMENT)) in self._past

    def has_every_change_of(self, other: "History") -> bool:
        """Return whether this version's ancestors made every change that the other knows of."""
        return not other._own_changes and other._past <= self._past

    def merged_with(self, other: "History") -> Record:
        """Return the labels with both sides' changes, for a fact that has this side's text."""
        values = {}
        for part in sorted(self._values.keys() | other._values.keys(), key=str):
            takes_theirs = part.wording in (None, other._wording) and (
                other._state(part) > self._state(part)
            )
            winner = other if takes_theirs else self
            if part in winner._values and part.wording in (None, self._wording):
                values[part] = winner._values[part]
        return self._assembled(values, other)

    def _state(self, part: _Part) -> _State:
        return self._states.get(_part_hash(part), _State())

    def _assembled(self, values: Mapping[_Part, Any], other: "History") -> Record:
        """Put parts together as labels. A list is sorted, unless the sides agree on its order."""
        labels: Record = {}
        for (label, item, _), value in values.items():
            if item is None:
                labels[label] = value
            elif label == "extra":
                labels.setdefault(label, {})[item] = value
            else:
                labels.setdefault(label, []).append(item)
        for label, merged in labels.items():
            if isinstance(merged, list):
                ours = self._labels.get(label, [])
                is_ours_alone = label in WORDING_LABELS and self._wording != other._wording
                keeps_order = is_ours_alone or ours == other._labels.get(label)
                labels[label] = ours if keeps_order else sorted(merged)
        if len(json.dumps(labels.get("extra"))) > limits.FACT_CHARACTERS:
            # No clone would read such a line.
            labels["extra"] = max(self._labels["extra"], other._labels["extra"], key=short_hash)
        return labels


def entries_for(versions: Iterable[str], among: Iterable[str]) -> list[str]:
    """Return the entries in a list of ancestors that describe any of these versions."""
    ends = {version[-_VERSION_END:] for version in versions if not is_entry(version)}
    return [text for text in among if (found := _ENTRY.fullmatch(text)) and found[1] in ends]


def is_entry(ancestor: str) -> bool:
    """Return whether an item in a list of ancestors is an entry, and not a version."""
    return bool(_ENTRY.fullmatch(ancestor))


def short_hash(value: object) -> str:
    """Return twelve hexadecimal digits of a hash of JSON data."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def _split(labels: Record, wording: str) -> dict[_Part, Any]:
    """Return the value of each part of these labels."""
    values: dict[_Part, Any] = {}
    for label, value in labels.items():
        items = dict.fromkeys(value, True) if isinstance(value, list) else value
        for item, held in items.items() if isinstance(items, dict) else [(None, value)]:
            values[_Part(label, item, wording if label in WORDING_LABELS else None)] = held
    return values


def _changes(states: Mapping[str, _State], values: Mapping[_Part, Any]) -> dict[str, _State]:
    """Return the next state of each part whose value differs from its latest state."""
    present = {_part_hash(part): short_hash(value)[:6] for part, value in values.items()}
    changes = {}
    for part in states.keys() | present.keys():
        before, value = states.get(part, _State()), present.get(part, "")
        if value != before.value:
            changes[part] = _State(before.changes + 1, value)
    return changes


def _part_hash(part: _Part) -> str:
    return short_hash(part)[:8]
