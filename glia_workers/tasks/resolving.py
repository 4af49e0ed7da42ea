"""Ending a conflict. Neither way deletes anything, and `undo` takes either back."""

from collections.abc import Sequence

from glia_workers.core.errors import InputError
from glia_workers.core.recall.conflicts import Conflict, Conflicts, signature
from glia_workers.core.store.records import Learned
from glia_workers.tasks import curating
from glia_workers.tasks.pipeline import Pipeline


def supersede(pipeline: Pipeline, id: str, by: str | None, scope: str | None) -> Learned:
    target = curating.locate(pipeline, id, scope)
    rivals = [other for group in _of(pipeline, target) for other in group.ids if other != id]
    by = by or next(iter(rivals), None)
    if by is None or by == id:
        raise InputError(f"name the other fact that supersedes {id!r}, with --by")
    curating.locate(pipeline, by, target[0])
    if later := pipeline.stores.locate(by, target[0]).fact.superseded_by:
        raise InputError(f"{by!r} is itself superseded by {later!r}; `glia confirm` revives it")
    return curating.amend(pipeline, target, "outdated", by=by)


def settle(pipeline: Pipeline, ids: Sequence[str], scope: str | None) -> Learned:
    if len(set(ids)) < 2:
        raise InputError("name the facts that all hold; `glia conflicts` lists them")
    target = curating.locate(pipeline, ids[0], scope)
    groups = [group for group in _of(pipeline, target) if set(ids) <= set(group.ids)]
    if not groups:
        raise InputError(f"{', '.join(ids)} are not one conflict; `glia conflicts` lists them")
    return curating.amend(pipeline, target, "settled", groups=[signature(g.facts) for g in groups])


def _of(pipeline: Pipeline, target: curating.Target) -> list[Conflict]:
    with pipeline.stores.facts[target[0]].read() as snapshot:
        return Conflicts(snapshot).of(target[1])
