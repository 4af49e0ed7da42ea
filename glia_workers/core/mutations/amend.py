"""Changing a fact that exists. Each kind of change is an `Action`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar

from glia_workers.core.errors import InputError
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.ties import renewed
from glia_workers.core.mutations.facts import Mutation
from glia_workers.core.store.facts.records import LATE, Event, FactChange, Version
from glia_workers.core.store.facts.snapshot import FactSnapshot


@dataclass(frozen=True, slots=True)
class Amend(Mutation):
    """The mutation that applies one action to one fact, if that fact still allows it."""

    id: str
    action: "Action"

    def prepare(self, snapshot: FactSnapshot) -> FactChange:
        old, action = snapshot.version(self.id), self.action
        if old is None or (action.needs_live_fact and not old.live):
            return self.leave(snapshot, self.id, old, "missing")
        if action.if_revision not in (None, old.fact.revision):
            return self.leave(snapshot, self.id, old, "conflict")
        if action.loses_to_newer_write and self.stamp < old.stamp:
            return self.leave(snapshot, self.id, old, LATE)
        return action.change(self, snapshot, old)


@dataclass(frozen=True, kw_only=True)
class Action:
    """A change to a fact that exists. Most override only `edit`.

    Its name and its fields are stored in the queue. The name is also the status that the write
    ends with, and the event in the fact's history.
    """

    name: ClassVar[str]
    needs_live_fact: ClassVar[bool] = True
    loses_to_newer_write: ClassVar[bool] = False
    _by_name: ClassVar[dict[str, type["Action"]]] = {}

    if_revision: int | None = None  # do nothing unless the fact is at this revision

    def __init_subclass__(cls, name: str) -> None:
        cls.name, cls._by_name[name] = name, cls

    @classmethod
    def named(cls, name: str, details: Mapping[str, Any]) -> "Action":
        """Rebuild an action from a job's payload."""
        if name not in cls._by_name:
            raise InputError(f"there is no action {name!r}")
        return cls._by_name[name](**details)

    def details(self) -> dict[str, Any]:
        """Return the fields that were given, for a job's payload."""
        return {name: value for name, value in asdict(self).items() if value is not None}

    def edit(self, fact: Fact) -> Fact:
        """Return the fact as this action leaves it."""
        return fact

    def change(self, amend: Amend, snapshot: FactSnapshot, old: Version) -> FactChange:
        """Prepare the write: by default, the fact's next revision."""
        return amend.advance(snapshot, old, self.edit(old.fact), self.name)


@dataclass(frozen=True)
class Confirm(Action, name="confirmed"):
    """Say that a fact still holds, of its code as that is now."""

    about: str | None = None  # where the code is
    anchors: Sequence[str] | None = None  # its fingerprint
    ties: Sequence[str] | None = None  # what it has in common with the fact

    def edit(self, fact: Fact) -> Fact:
        anchors = sorted({*fact.anchors, *(self.anchors or ())})
        fact = replace(fact, anchors=anchors, about=self.about or fact.about, superseded_by=None)
        ties = renewed(fact.content, fact.ties, self.ties or ())
        return replace(fact, ties=ties, confirmations=fact.confirmations + 1)


@dataclass(frozen=True)
class Supersede(Action, name="outdated"):
    """Mark a fact as replaced by another."""

    loses_to_newer_write = True
    by: str

    def edit(self, fact: Fact) -> Fact:
        return replace(fact, superseded_by=self.by)


@dataclass(frozen=True)
class Settle(Action, name="settled"):
    """Say that a fact holds together with those that it seemed to conflict with."""

    groups: Sequence[str]  # conflict keys

    def edit(self, fact: Fact) -> Fact:
        return replace(fact, settled=sorted({*fact.settled, *self.groups}))


@dataclass(frozen=True)
class Relabel(Action, name="relabelled"):
    """Set a fact's tags or layer. None leaves either as it is."""

    tags: list[str] | None = None
    layer: str | None = None

    def edit(self, fact: Fact) -> Fact:
        tags = fact.tags if self.tags is None else self.tags
        return replace(fact, tags=tags, layer=self.layer or fact.layer)


@dataclass(frozen=True)
class Link(Action, name="linked"):
    """Add a link to another fact."""

    to: str

    def edit(self, fact: Fact) -> Fact:
        return replace(fact, links=list(dict.fromkeys([*fact.links, self.to])))


class Unlink(Link, name="unlinked"):
    """Remove a link to another fact."""

    def edit(self, fact: Fact) -> Fact:
        return replace(fact, links=[id for id in fact.links if id != self.to])


class Pin(Action, name="pinned"):
    """Put a fact first in the context for starting work."""

    def edit(self, fact: Fact) -> Fact:
        return replace(fact, pinned=True)


class Unpin(Action, name="unpinned"):
    """Take a fact's pin away."""

    def edit(self, fact: Fact) -> Fact:
        return replace(fact, pinned=False)


class CountSuccess(Action, name="succeeded"):
    """Count one time that a procedure worked."""

    def edit(self, fact: Fact) -> Fact:
        return replace(fact, successes=fact.successes + 1)


class CountFailure(Action, name="failed"):
    """Count one time that a procedure did not work."""

    def edit(self, fact: Fact) -> Fact:
        return replace(fact, failures=fact.failures + 1)


class Forget(Action, name="forgotten"):
    """Hide a fact. Its text and history stay, so that `Undo` can bring it back."""

    loses_to_newer_write = True

    def change(self, amend: Amend, snapshot: FactSnapshot, old: Version) -> FactChange:
        return amend.advance(snapshot, old, old.fact, self.name, live=False)


class Clear(Forget, name="cleared"):
    """Forget a working fact that has expired, or whose session has ended."""


class Purge(Action, name="purged"):
    """Erase a fact's text and history for good."""

    needs_live_fact = False

    def change(self, amend: Amend, snapshot: FactSnapshot, old: Version) -> FactChange:
        shell = Fact(amend.id, "", layer=old.fact.layer, local=old.fact.local)
        return amend.advance(snapshot, old, shell, self.name, live=False)


class Undo(Action, name="undone"):
    """Take back a fact's last change, or bring back a forgotten fact."""

    needs_live_fact, loses_to_newer_write = False, True

    def change(self, amend: Amend, snapshot: FactSnapshot, old: Version) -> FactChange:
        if not old.fact.content:  # purged, or deleted by a teammate before we ever had it
            return amend.leave(snapshot, amend.id, old, "missing")
        if not old.live:
            return amend.advance(snapshot, old, old.fact, self.name)
        events = snapshot.history(amend.id)
        if (before := earlier_state(events)) is None:
            return Forget().change(amend, snapshot, old)
        if before.content == old.fact.content:  # the history does not record confirmations
            count = old.fact.confirmations - (_standing(events)[-1].event == Confirm.name)
            before = replace(before, confirmations=max(count, 0))
        return amend.advance(snapshot, old, before, self.name)


@dataclass(frozen=True)
class Reanchor(Action, name="reanchored"):
    """Add this release's fingerprint of a fact's unchanged code. `Undo` passes over it."""

    anchors: Sequence[str]
    about: str | None = None  # if this release gives the code another name

    def edit(self, fact: Fact) -> Fact:
        anchors = sorted({*fact.anchors, *self.anchors})
        return replace(fact, anchors=anchors, about=self.about or fact.about)


class MarkPublished(Action, name="published"):
    """Note that a fact's version is in the brain file. This is no new revision of the fact."""

    needs_live_fact = False

    def change(self, amend: Amend, snapshot: FactSnapshot, old: Version) -> FactChange:
        marked = old._replace(published=True, writes=old.writes + 1)
        return replace(amend.leave(snapshot, amend.id, old, self.name), version=marked)


class MarkDistilled(Action, name="distilled"):
    """Record that a `distill` job is done. The fact itself is not touched."""

    def change(self, amend: Amend, snapshot: FactSnapshot, old: Version) -> FactChange:
        return amend.leave(snapshot, amend.id, old, self.name)


def earlier_state(events: Sequence[Event]) -> Fact | None:
    """Return what undoing a live fact's last change leads to. None means that it was not live."""
    applied = [event for event in events if event.event not in (LATE, Reanchor.name)]
    if len(applied) > 1 and applied[-2].ends_it:  # the last change brought it back
        return None
    standing = _standing(events)
    return standing[-2].fact if len(standing) > 1 else None


def _standing(events: Sequence[Event]) -> list[Event]:
    """Return the changes that have not been undone, each with the fact as it left it."""
    standing: list[Event] = []
    for event in events:
        last = standing[-1].fact if standing else None
        if event.event == Undo.name:
            # Back to the state that it recorded, which for release 0.1.0 could be several steps.
            del standing[max(len(standing) - 1, 1) :]
            while event.fact and standing[1:] and not _is_same(standing[-1].fact, event.fact):
                standing.pop()
        elif event.event == Reanchor.name and standing:
            standing[-1] = replace(standing[-1], fact=event.fact or last)
        elif event.event != LATE:
            standing.append(event if event.ends_it else replace(event, fact=event.fact or last))
    return standing


def _is_same(one: Fact | None, other: Fact) -> bool:
    return one is not None and one.record() == other.record()
