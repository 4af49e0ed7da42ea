"""What the page showed of a fact and its code, and how the present differs from that."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from glia_workers.client.dashboard import differences
from glia_workers.core.errors import ConflictError
from glia_workers.core.model.fact import Fact
from glia_workers.core.mutations.decision import state_at
from glia_workers.core.recall.views.review.evidence import Evidence
from glia_workers.core.store.facts.records import LATE, Event

_LONGEST_PLACE = 50_000  # characters of code that the page keeps, to be shown how they changed
_LINE_NUMBER = re.compile(r"(?m)^(@@ .*):\d+$")  # code that only moves down its file is the same


@dataclass(frozen=True, slots=True)
class SeenCode:
    """A fact's code as it was shown. The page keeps this, and sends it back with an action."""

    digest: str
    places: dict[str, str]  # their texts, by name; empty for one that is gone
    reason: str | None  # for the fact's doubt


@dataclass(frozen=True, slots=True)
class Seen:
    """A fact as it was shown."""

    id: str
    revision: int
    updated_at: str | None = None  # since restoring a backup reuses revision numbers
    code: SeenCode | None = None  # None if no code was shown, as in a list


@dataclass(frozen=True, slots=True)
class Present:
    """A fact as it is now, live or not, with its code if that was asked for."""

    fact: Fact
    is_live: bool
    evidence: Evidence

    @property
    def code(self) -> SeenCode:
        texts = {name: place.now or "" for name, place in self.evidence.places.items()}
        reason, diff = self.fact.doubt_reason, _LINE_NUMBER.sub(r"\1", self.evidence.diff or "")
        digest = hashlib.sha256(json.dumps([texts, reason, diff]).encode()).hexdigest()[:16]
        kept = {name: text for name, text in texts.items() if len(text) <= _LONGEST_PLACE}
        return SeenCode(digest, kept, reason)

    def is_as(self, seen: Seen) -> bool:
        return self._has_revision_of(seen) and (
            not seen.code or seen.code.digest == self.code.digest
        )

    def changes_since(self, seen: Seen, events: Sequence[Event]) -> dict[str, object]:
        """Describe what has happened to the fact and to its code since they were seen.

        With it comes the fact as it is now, which the page has then shown, and may act on.
        """
        found: dict[str, object] = {"fact": self.fact, "is_live": self.is_live}
        if not self._has_revision_of(seen):
            later = (e.event for e in events if e.revision > seen.revision and e.event != LATE)
            found["events"] = list(dict.fromkeys(later))
            if now := state_at(events, self.fact.revision)[0]:
                is_known = bool(found["events"])  # if not, the history is another one, of a backup
                then = state_at(events, seen.revision)[0] if is_known else None
                found |= differences.between(then, now)
        if seen.code and self.is_live:
            found["seen_code"] = self.code
            found["code"] = list(self._changed_code(seen.code))
            if seen.code.reason != self.fact.doubt_reason:
                found["reason"] = self.fact.doubt_reason or "it is no longer in doubt"
        return found

    def _has_revision_of(self, seen: Seen) -> bool:
        fact = self.fact
        return seen.revision == fact.revision and seen.updated_at in (None, fact.updated_at)

    def _changed_code(self, seen: SeenCode) -> Iterator[dict[str, object]]:
        """Yield the change to each place, but only once for a member and the class around it."""
        shown: list[object] = []
        for name, place in self.evidence.places.items():
            if name in seen.places and seen.places[name] != (place.now or ""):
                change = replace(place, before=seen.places[name])
                lines = [row for row in differences.rows(change) if row[1] in ("added", "removed")]
                if (place.path, lines) not in shown:
                    shown.append((place.path, lines))
                    yield differences.code(change)


class ChangedError(ConflictError):
    """An action was refused, because what the page showed is no longer so."""

    def __init__(self, message: str, changes: Sequence[dict[str, object]] = ()) -> None:
        super().__init__(message)
        self.details: dict[str, object] = {"message": message, "changes": changes}
