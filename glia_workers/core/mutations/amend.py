"""Changing a fact that exists: forgetting, undoing, confirming, pinning, linking, counting."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from glia_workers.core.errors import InputError
from glia_workers.core.model.fact import Fact
from glia_workers.core.mutations.facts import Mutation
from glia_workers.core.store.facts.records import Event, FactChange, Version
from glia_workers.core.store.facts.snapshot import FactSnapshot


@dataclass(frozen=True, slots=True)
class Amend(Mutation):
    id: str
    action: str  # also the status that it ends with, and the event in the history
    details: dict[str, Any]

    def prepare(self, snapshot: FactSnapshot) -> FactChange:
        old = snapshot.version(self.id)
        if old is None or not (old.live or self.action in ("purged", "undone", "published")):
            return self.leave(snapshot, self.id, old, "missing")
        if self.details.get("if_revision") not in (None, old.fact.revision):
            return self.leave(snapshot, self.id, old, "conflict")
        match self.action:
            case "published":  # bookkeeping, and no revision of the fact
                marked = old._replace(published=True, writes=old.writes + 1)
                return replace(self.leave(snapshot, self.id, old, self.action), version=marked)
            case "distilled":  # only the job's own record says so
                return self.leave(snapshot, self.id, old, self.action)
            case "purged":
                shell = Fact(self.id, "", layer=old.fact.layer, local=old.fact.local)
                return self.advance(snapshot, old, shell, self.action, live=False)
            case "forgotten" | "cleared" | "undone" | "outdated" if self.stamp < old.stamp:
                return self.leave(snapshot, self.id, old, "superseded")
            case "forgotten" | "cleared":
                return self.advance(snapshot, old, old.fact, self.action, live=False)
            case "undone":
                return self._undo(snapshot, old)
        return self.advance(snapshot, old, self._amended(old.fact), self.action)

    def _undo(self, snapshot: FactSnapshot, old: Version) -> FactChange:
        if not old.fact.content:  # purged, or deleted by a teammate before we ever had it
            return self.leave(snapshot, self.id, old, "missing")
        if not old.live:
            return self.advance(snapshot, old, old.fact, self.action)
        before = earlier_state(snapshot.history(self.id))
        if before is None and old.fact.confirmations:  # which are all that has happened to it
            before = replace(old.fact, confirmations=0)
        if before is None:
            return self.advance(snapshot, old, old.fact, "forgotten", live=False)
        return self.advance(snapshot, old, before, self.action)

    def _amended(self, fact: Fact) -> Fact:
        details = self.details
        match self.action:
            case "confirmed":
                anchors = sorted({*fact.anchors, *details.get("anchors", ())})
                about = details.get("about", fact.about)
                fact = replace(fact, anchors=anchors, about=about, superseded_by=None)
                return replace(fact, confirmations=fact.confirmations + 1)
            case "outdated":
                return replace(fact, superseded_by=details["by"])
            case "settled":
                return replace(fact, settled=sorted({*fact.settled, *details["groups"]}))
            case "pinned" | "unpinned":
                return replace(fact, pinned=self.action == "pinned")
            case "relabelled":
                given = {name: details[name] for name in ("tags", "layer") if name in details}
                return replace(fact, **given)
            case "linked":
                return replace(fact, links=list(dict.fromkeys([*fact.links, details["to"]])))
            case "unlinked":
                return replace(fact, links=[id for id in fact.links if id != details["to"]])
            case "succeeded":
                return replace(fact, successes=fact.successes + 1)
            case "failed":
                return replace(fact, failures=fact.failures + 1)
        raise InputError(f"there is no action {self.action!r}")


def earlier_state(events: Sequence[Event]) -> Fact | None:
    """What undoing a live fact's last change goes back to. None if that is to before it was."""
    states: list[Fact | None] = []
    for event in events:
        if event.event == "undone":  # so that undoing again goes further back
            del states[max(len(states) - 1, 1) :]
        elif event.event != "superseded" and (event.fact or event.ends_it):
            states.append(event.fact)
    return states[-2] if len(states) > 1 else None
