"""Learning a fact: create it, update it, or confirm what is already known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from glia_workers.core.fact import Draft, Fact
from glia_workers.core.indexing import fact_glyph, generated_id
from glia_workers.core.store.base import Basis
from glia_workers.core.store.facts import FactChange, FactSnapshot, FactStore, Learned, Version


@dataclass(frozen=True, slots=True)
class Learn:
    job: str
    stamp: int
    draft: Draft
    # An imported line is the whole fact, and importing it again is no confirmation.
    imported: bool = False


def target(draft: Draft) -> str:
    """The id that a draft will have, unless a fact already says the same."""
    return draft.id or generated_id(draft.likeness)


def apply(store: FactStore, mutations: Sequence[Learn]) -> None:
    """Give each mutation its effect exactly once, in order for any one fact."""
    waiting = list(mutations)
    # Every round commits something here or lost to a commit elsewhere, so the loop ends.
    while waiting:
        changes: dict[str, FactChange] = {}
        with store.read() as snapshot:
            waiting = [mutation for mutation in waiting if not snapshot.outcome(mutation.job)]
            for mutation in waiting:
                change = prepare(snapshot, mutation)
                changes.setdefault(change.outcome.id, change)
        stale = {change.job for change in store.commit(list(changes.values()))}
        done = {change.job for change in changes.values()} - stale
        waiting = [mutation for mutation in waiting if mutation.job not in done]


def prepare(snapshot: FactSnapshot, mutation: Learn) -> FactChange:
    draft, job, stamp = mutation.draft, mutation.job, mutation.stamp
    id, old = _resolve(snapshot, draft)
    basis = Basis(snapshot.epoch, old.fact.revision if old else 0)
    if old is None:
        fact = replace(_as_given(Fact(id, ""), draft), revision=1)
        outcome, glyph = Learned(id, "created", 1), fact_glyph(fact, stamp)
        return FactChange(job, stamp, basis, outcome, Version(fact, stamp, stamp), glyph, fact)

    fact = _merged(old.fact, mutation)
    differs = fact.record() != old.fact.record()
    if differs and draft.id and stamp < old.stamp:
        lost = Learned(id, "superseded", basis.revision)
        return FactChange(job, stamp, basis, lost, recorded=fact)
    if mutation.imported and not differs:
        return FactChange(job, stamp, basis, Learned(id, "unchanged", basis.revision))

    confirms = not mutation.imported and not (differs and draft.id)
    confirmations = old.fact.confirmations + confirms if fact.content == old.fact.content else 0
    fact = replace(fact, revision=basis.revision + 1, confirmations=confirmations)
    version = Version(fact, min(stamp, old.first_stamp), max(stamp, old.stamp))
    outcome = Learned(id, "confirmed" if confirms else "updated", fact.revision)
    glyph = fact_glyph(fact, version.first_stamp)
    return FactChange(job, stamp, basis, outcome, version, glyph, fact if differs else None)


def _resolve(snapshot: FactSnapshot, draft: Draft) -> tuple[str, Version | None]:
    if draft.id:
        return draft.id, snapshot.version(draft.id)
    if same := snapshot.alike(draft.likeness):
        return same.fact.id, same
    # The id for this text may since have been given other text, which must not be overwritten.
    ids = (generated_id(draft.likeness, attempt) for attempt in count())
    return next(id for id in ids if snapshot.version(id) is None), None


def _merged(old: Fact, mutation: Learn) -> Fact:
    draft = mutation.draft
    if draft.id:
        return _as_given(Fact(old.id, "") if mutation.imported else old, draft)
    # Saying the same again may add to what is known of a fact, and takes nothing away.
    known = _as_given(_as_given(old, draft), Draft(**old.record()))
    tags = list(dict.fromkeys([*old.tags, *(draft.tags or ())]))
    return replace(known, tags=tags, links=list(dict.fromkeys([*old.links, *(draft.links or ())])))


def _as_given(fact: Fact, draft: Draft) -> Fact:
    given = {name: getattr(draft, name) for name in Draft.__slots__}
    return replace(fact, **{name: value for name, value in given.items() if value is not None})
