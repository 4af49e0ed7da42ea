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

_CONFIRMING = ("confirmed", "succeeded")  # the statuses that count as a use of the fact


@dataclass(frozen=True, slots=True)
class Mutation(ABC):
    """A deterministic change to one fact, with the id and the stamp of the job that asks for it."""

    job: str
    stamp: int

    @abstractmethod
    def prepare(self, snapshot: FactSnapshot) -> FactChange:
        """Return the change to commit.

        It may instead return one that must be committed first, under another job id. It is then
        asked again.
        """

    def leave(
        self, snapshot: FactSnapshot, id: str, old: Version | None, status: str
    ) -> FactChange:
        """Return a change that leaves the fact as it is, and records only the outcome."""
        outcome = Learned(id, status, old.fact.revision if old else None)
        basis = Basis(snapshot.epoch, old.writes if old else 0)
        return FactChange(self.job, self.stamp, basis, outcome)

    def advance(
        self,
        snapshot: FactSnapshot,
        old: Version | None,
        fact: Fact,
        status: str,
        *,
        live: bool = True,
    ) -> FactChange:
        """Return a change that makes `fact` the next revision, with `status` as its event."""
        fact = replace(fact, revision=old.fact.revision + 1 if old else 1)
        tick = snapshot.cognition.tick
        new = Version(fact, self.stamp, self.stamp, writes=1, live=live, tick=tick)
        has_new_text = not (old and old.live and old.fact.content == fact.content)
        if old:
            first, last = min(self.stamp, old.first_stamp), max(self.stamp, old.stamp)
            new = old._replace(
                fact=fact, first_stamp=first, stamp=last, writes=old.writes + 1, live=live
            )
            if has_new_text:
                new = new._replace(tick=tick)
            if old.published and new.line.record != old.line.record:
                new = new._replace(ancestors=old.line.followed_by(None).ancestors, published=False)
        has_new_record = old is None or not old.live or old.fact.record() != fact.record()
        return replace(
            self.leave(snapshot, fact.id, old, status),
            outcome=Learned(fact.id, status, fact.revision),
            version=new,
            glyph=fact_glyph(fact, new.first_stamp) if live else None,
            event=status,
            recorded=fact if live and has_new_record else None,
            claims=extraction.claims(fact) if live else (),
            use=_implied_use(old.fact if old else None, fact, status),
            revives=has_new_text or fact.pinned or not live,
            is_activity=status in _CONFIRMING,
        )


def _implied_use(old: Fact | None, new: Fact, status: str) -> Use | None:
    """Return what a write does to a fact's usage, if anything.

    A confirmation counts as a use. A new text resets the usage if under a third of the shorter
    text's terms are in the other.
    """
    if status in _CONFIRMING:
        return Use("confirmed", (new.id,))
    if old is None or old.content == new.content:
        return None
    before, after = (set(tokens.terms(fact.content)) - tokens.STOP_TERMS for fact in (old, new))
    is_unrelated = 3 * len(before & after) < min(len(before), len(after))
    return Use(RESET, (new.id,)) if is_unrelated else None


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
        rejected = {change.job for change in store.commit(list(changes.values()))}
        done = {change.job for change in changes.values()} - rejected
        waiting = [mutation for mutation in waiting if mutation.job not in done]
