"""Ending a conflict by superseding a fact, or by saying that all of its facts hold.

Neither way deletes anything, and `undo` takes either back.
"""

from collections.abc import Sequence
from itertools import combinations

from glia_workers.core.errors import InputError
from glia_workers.core.mutations.amend import Settle, Supersede
from glia_workers.core.recall.annotate.conflicts import Conflict, Conflicts, conflict_key
from glia_workers.core.store.facts.records import Learned
from glia_workers.core.stores import Stores
from glia_workers.tasks.facts import amend
from glia_workers.tasks.pipeline.pipeline import Pipeline


def supersede(pipeline: Pipeline, id: str, by: str | None, scope: str | None) -> Learned:
    """Mark a fact as outdated by the fact `by`, or else by the newest that it conflicts with."""
    target = amend.locate(pipeline, id, scope)
    groups, id = _conflicts_of(pipeline.stores, target), target[1]
    rivals = [other for group in groups for other in group.ids if other != id]
    by = by or next(iter(rivals), None)
    if by is None or (successor := amend.find(pipeline, by, target[0])).id == id:
        raise InputError(f"name the other fact that supersedes {id!r}, with --by")
    if not successor.is_shared:
        raise InputError(f"{by!r} is a working or local fact, so it can supersede nothing")
    with pipeline.stores.facts[target[0]].read() as snapshot:
        if later := Conflicts(snapshot).successor(successor):
            raise InputError(f"{by!r} is itself superseded by {later!r}; `glia confirm` revives it")
    return amend.amend(pipeline, target, Supersede(by=successor.id))


def settle(pipeline: Pipeline, ids: Sequence[str], scope: str | None) -> Learned:
    """Dismiss the conflicts among these facts, by recording that all of them hold."""
    if len(set(ids)) < 2:
        raise InputError("name the facts that all hold; `glia conflicts` lists them")
    scope, _ = amend.locate(pipeline, ids[0], scope)
    named = {fact.id: fact for fact in (pipeline.stores.locate(id, scope).fact for id in ids)}
    found = [group for id in named for group in _conflicts_of(pipeline.stores, (scope, id))]
    # Two facts name the chain that they are in, and several name every pair among them.
    groups = [g.facts for g in found if named.keys() <= set(g.ids) or named.keys() >= set(g.ids)]
    if not groups or len(named) < 2:
        raise InputError(f"{', '.join(ids)} are in no conflict; `glia conflicts` lists them")
    groups += map(list, combinations(named.values(), 2))
    # Each of them carries the mark, so that undoing it on any one opens the conflict again.
    marks: dict[str, set[str]] = {id: set() for id in named}
    for group in groups:
        for fact in group:
            marks.setdefault(fact.id, set()).add(conflict_key(group))
    done = [amend.amend(pipeline, (scope, id), Settle(groups=sorted(m))) for id, m in marks.items()]
    return done[0]


def _conflicts_of(stores: Stores, target: amend.Target) -> list[Conflict]:
    with stores.facts[target[0]].read() as snapshot:
        return Conflicts(snapshot).of(target[1])
