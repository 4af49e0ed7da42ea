"""What every mutation of a fact shares: building its change, and committing it exactly once."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

from glia_workers.core.cognition.claims import extraction
from glia_workers.core.cognition.usage import RESET, Use
from glia_workers.core.hdm import tokens
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.glyph_builder import fact_glyph
from glia_workers.core.store.base import Basis
from glia_workers.core.store.facts.records import FactChange, Learned, Version
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.facts.store import FactStore

_VOUCHING = ("confirmed", "succeeded")


@dataclass(frozen=True, slots=True)
class Mutation(ABC):
    job: str
    stamp: int

    @abstractmethod
    def prepare(self, snapshot: FactSnapshot) -> FactChange:
        """The change, or, under another job id, one that must be committed before it."""

    def leave(
        self, snapshot: FactSnapshot, id: str, old: Version | None, status: str
    ) -> FactChange:
        """The fact stays as it is, and only the outcome is recorded."""
        outcome = Learned(id, status, old.fact.revision if old else None)
        return FactChange(
            self.job, self.stamp, Basis(snapshot.epoch, old.writes if old else 0), outcome
        )

    def advance(
        self,
        snapshot: FactSnapshot,
        old: Version | None,
        fact: Fact,
        status: str,
        *,
        live: bool = True,
    ) -> FactChange:
        """The fact's next revision."""
        fact = replace(fact, revision=old.fact.revision + 1 if old else 1)
        tick = snapshot.cognition.tick
        new = Version(fact, self.stamp, self.stamp, writes=1, live=live, tick=tick)
        is_retold = not (old and old.live and old.fact.content == fact.content)
        if old:
            first, last = min(self.stamp, old.first_stamp), max(self.stamp, old.stamp)
            new = old._replace(
                fact=fact, first_stamp=first, stamp=last, writes=old.writes + 1, live=live
            )
            new = new._replace(tick=tick) if is_retold else new
            if old.published and new.line.record != old.line.record:
                new = new._replace(ancestors=old.line.followed_by(None).ancestors, published=False)
        is_news = old is None or not old.live or old.fact.record() != fact.record()
        return replace(
            self.leave(snapshot, fact.id, old, status),
            outcome=Learned(fact.id, status, fact.revision),
            version=new,
            glyph=fact_glyph(fact, new.first_stamp) if live else None,
            event=status,
            recorded=fact if live and is_news else None,
            claims=extraction.claims(fact) if live else (),
            use=_use(old.fact if old else None, fact, status),
            revives=is_retold or fact.pinned or not live,
            is_activity=status in _VOUCHING,
        )


def _use(old: Fact | None, new: Fact, status: str) -> Use | None:
    """An id that is given quite another text starts afresh."""
    if status in _VOUCHING:
        return Use("confirmed", (new.id,))
    if old is None or old.content == new.content:
        return None
    before, after = (set(tokens.terms(fact.content)) - tokens.STOP_TERMS for fact in (old, new))
    is_other = 3 * len(before & after) < min(len(before), len(after))
    return Use(RESET, (new.id,)) if is_other else None


def apply(store: FactStore, mutations: Sequence[Mutation]) -> None:
    """Give each mutation its effect exactly once, in order for any one fact."""
    waiting = list(mutations)
    # Every round commits something here or lost to a commit elsewhere, so the loop ends.
    while waiting:
        changes: dict[str, FactChange] = {}
        with store.read() as snapshot:
            waiting = [mutation for mutation in waiting if not snapshot.outcome(mutation.job)]
            for mutation in waiting:
                change = mutation.prepare(snapshot)
                changes.setdefault(change.outcome.id, change)
        stale = {change.job for change in store.commit(list(changes.values()))}
        done = {change.job for change in changes.values()} - stale
        waiting = [mutation for mutation in waiting if mutation.job not in done]
