"""Ending a conflict or a doubt by marking a fact as outdated, or by saying that all facts hold.

Neither way deletes anything, and `undo` takes either back.
"""

from collections.abc import Collection, Sequence
from itertools import combinations, permutations

from glia_workers.core.cognition.updates.verdict import compare
from glia_workers.core.errors import InputError
from glia_workers.core.model.fact import Fact
from glia_workers.core.mutations.amend import Settle, Supersede
from glia_workers.core.recall.annotate.conflicts import Conflict, Conflicts, conflict_key
from glia_workers.core.recall.annotate.updates import Updates
from glia_workers.core.recall.views.duplicates import say_the_same
from glia_workers.core.store.facts.records import Learned
from glia_workers.core.stores import Stores
from glia_workers.tasks.facts import amend
from glia_workers.tasks.pipeline.pipeline import Pipeline


def supersede(pipeline: Pipeline, id: str, by: str | None, scope: str | None) -> Learned:
    """Mark a fact as outdated by the fact `by`, or else by one that updates or contradicts it."""
    fact = amend.find(pipeline, id, scope)
    return amend.amend(pipeline, (fact.scope, fact.id), superseding(pipeline, fact, by))


def superseding(pipeline: Pipeline, fact: Fact, by: str | None) -> Supersede:
    """Return the action of `supersede`, or raise InputError if `by` cannot take a fact's place."""
    by = by or _likely_successor(pipeline.stores, fact, ("value", "negation", "merge", "chain"))
    if by is None or (successor := amend.find(pipeline, by, fact.scope)).id == fact.id:
        raise InputError(f"name the other fact that supersedes {fact.id!r}, with --by")
    if not successor.is_shared:
        raise InputError(f"{by!r} is a working or local fact, so it can supersede nothing")
    with pipeline.stores.facts[fact.scope].read() as snapshot:
        if later := Conflicts(snapshot).successor(successor):
            state = "outdated" if later == successor.id else f"superseded by {later!r}"
            raise InputError(f"{by!r} is itself {state}; `glia confirm` revives it")
    return Supersede(by=successor.id)


def outdate(pipeline: Pipeline, facts: Sequence[Fact]) -> list[Learned]:
    """Mark facts as no longer true, and point each to what evidently replaces it, if any."""
    named = {fact.id for fact in facts}
    return [
        amend.amend(pipeline, (fact.scope, fact.id), outdating(pipeline.stores, fact, named))
        for fact in facts
    ]


def outdating(stores: Stores, fact: Fact, others: Collection[str] = ()) -> Supersede:
    """Return the action that marks a fact as no longer true, as the `others` are too.

    A fact that nothing replaces is stored as its own successor. Release 0.1.0 understands that
    too, and it travels and lapses as any other successor does.
    """
    # In a chain, no one fact takes the place of another.
    by = _likely_successor(stores, fact, ("value", "negation", "merge"))
    return Supersede(by=fact.id if by is None or by in others else by)


def settle(pipeline: Pipeline, ids: Sequence[str], scope: str | None) -> Learned:
    """Record that these facts all hold, though they seem to conflict, update or repeat."""
    scope, actions = settling(pipeline, ids, scope)
    done = [amend.amend(pipeline, (scope, id), action) for id, action in actions.items()]
    return done[0]


def settling(
    pipeline: Pipeline, ids: Sequence[str], scope: str | None
) -> tuple[str, dict[str, Settle]]:
    """Return the scope of the facts that `settle` changes, and the action for each, by id."""
    if len(set(ids)) < 2:
        raise InputError("name the facts that all hold; `glia conflicts` lists them")
    scope, _ = amend.locate(pipeline, ids[0], scope)
    named = {fact.id: fact for fact in (pipeline.stores.locate(id, scope).fact for id in ids)}
    found = [group for id in named for group in _conflicts_of(pipeline.stores, (scope, id))]
    # Two facts name the chain that they are in, and several name every pair among them.
    groups = [g.facts for g in found if named.keys() <= set(g.ids) or named.keys() >= set(g.ids)]
    is_guessed = (
        compare(one.content, other.content).is_update or say_the_same(one, other)
        for one, other in permutations(named.values(), 2)
    )
    if len(named) < 2 or not (groups or any(is_guessed)):
        raise InputError(f"{', '.join(ids)} are in no conflict; `glia conflicts` lists them")
    groups += map(list, combinations(named.values(), 2))
    # Each of them carries the mark, so that undoing it on any one opens the conflict again.
    marks: dict[str, set[str]] = {id: set() for id in named}
    for group in groups:
        for fact in group:
            marks.setdefault(fact.id, set()).add(conflict_key(group))
    return scope, {id: Settle(groups=sorted(keys)) for id, keys in marks.items()}


def _likely_successor(stores: Stores, fact: Fact, kinds: Sequence[str]) -> str | None:
    """Return a fact's successor, its update, or its newest rival in a conflict of these kinds."""
    with stores.facts[fact.scope].read() as snapshot:
        conflicts = Conflicts(snapshot)
        if (known := conflicts.successor(fact)) and conflicts.standing(known):
            return known
        update = Updates(snapshot, conflicts).of(fact)
        rivals = [other for g in conflicts.of(fact.id) if g.kind in kinds for other in g.facts]
    likely = [update.newer, *rivals] if update else rivals
    return next((other.id for other in likely if other.id != fact.id and other.is_shared), None)


def _conflicts_of(stores: Stores, target: amend.Target) -> list[Conflict]:
    with stores.facts[target[0]].read() as snapshot:
        return Conflicts(snapshot).of(target[1])
