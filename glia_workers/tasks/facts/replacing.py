"""Learning a fact in place of others: checking what it names."""

from collections.abc import Iterable
from dataclasses import replace

from glia_workers.core import limits
from glia_workers.core.errors import InputError
from glia_workers.core.model.fact import Draft
from glia_workers.tasks.facts import amend
from glia_workers.tasks.pipeline.pipeline import Pipeline


def checked(
    pipeline: Pipeline, draft: Draft, replaces: str | Iterable[str] | None, scope: str
) -> tuple[Draft, list[str]]:
    """Return the draft, pinned if a fact that it replaces is, and the whole ids of those facts.

    Raises InputError if one of them cannot be replaced by it, before anything is queued.
    """
    ids = [replaces] if isinstance(replaces, str) else list(replaces or ())
    limits.require_within("the fact", len(ids), limits.LABELS, "facts to replace")
    if ids and draft.layer == "working":
        raise InputError("a working fact is private to its session, so it can replace nothing")
    olds = []
    for id in ids:
        try:
            olds.append(amend.find(pipeline, id, scope))
        except InputError as error:
            other = amend.find(pipeline, id, None).scope  # which raises if it is nowhere
            raise InputError(
                f"{id!r} is a {other} fact, so what replaces it must be learned in that scope"
            ) from error
    if draft.pinned is None and any(old.pinned for old in olds):
        draft = replace(draft, pinned=True)
    return draft, list(dict.fromkeys(old.id for old in olds))
