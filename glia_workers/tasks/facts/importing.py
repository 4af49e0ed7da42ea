"""Importing many facts: queue a job for each, and work through them with a helper or two."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from glia_workers.core.errors import UnreachableError
from glia_workers.core.model.fact import Draft
from glia_workers.core.store.facts import bulk
from glia_workers.core.system.garbage import not_collecting
from glia_workers.tasks.facts.learn import Imported, submit_all
from glia_workers.tasks.jobs.kinds import FACT_KINDS
from glia_workers.tasks.jobs.learn import learn_job
from glia_workers.tasks.pipeline.pipeline import Pipeline, Progress
from glia_workers.tasks.process import children, presence

_FACTS_FOR_A_HELPER = 5000  # fewer are done soon after another process has started
_MOST_HELPERS = 2  # more would only wait for the store's lock
_MANY_FACTS = 5000  # an import of so many is backed up at once, however new the last backup is


@not_collecting()
def import_all(
    pipeline: Pipeline, drafts: list[Draft], scope: str, *, wait: bool, progress: Progress | None
) -> Imported:
    """Import many facts, and count their outcomes. Without `wait`, only queue them."""
    # Of several lines with one id only the last counts, or importing again would replay them all.
    last = {draft.id or number: draft for number, draft in enumerate(drafts)}.values()
    counts, ids = Counter(superseded=len(drafts) - len(last)), _job_ids(len(last))
    pairs = zip(last, ids, strict=True)
    jobs = (learn_job(draft, scope, imported=True, uuid=id) for draft, id in pairs)
    pipeline.initialise()
    if not wait or not ids:
        submit_all(pipeline, jobs, len(ids))
        return Imported(queued=len(ids), **counts)
    otherwise = "failed"
    with _helpers(pipeline, last, scope):
        submit_all(pipeline, jobs, len(ids))
        try:
            pipeline.drain(FACT_KINDS, progress)
        except UnreachableError:
            otherwise = "queued"
    store = pipeline.stores.facts[scope]
    with store.read_offline() as snapshot:
        done = bulk.count_outcomes(snapshot.connection, ids)
    if done.total() - done["unchanged"] >= _MANY_FACTS:
        pipeline.auto_backup.take_now(store)
    store.share_image()
    counts.update(done, **{otherwise: len(ids) - done.total()})
    return Imported(**counts)


def _job_ids(how_many: int) -> Sequence[str]:
    """Return unique ids that sort side by side, so that a commit touches few pages of an index.

    They differ in their first eight digits, which is how people name a job.
    """
    first, rest = int.from_bytes(os.urandom(4)), os.urandom(12).hex()
    return [f"{number % 2**32:08x}{rest}" for number in range(first, first + how_many)]


@contextmanager
def _helpers(pipeline: Pipeline, drafts: Collection[Draft], scope: str) -> Iterator[None]:
    """Have other processes apply facts too, if there are enough and no workers to do so."""
    wanted = min(len(drafts) // _FACTS_FOR_A_HELPER, _MOST_HELPERS, pipeline.settings.workers - 1)
    # A team's server takes one commit at a time, and the global queue has no workers.
    if scope != "project" or pipeline.project.team or (wanted and _order_matters(drafts)):
        wanted = 0
    elif wanted:
        wanted -= sum(each.role == "worker" for each in presence.running(pipeline.project))
    helpers = [children.spawn_helper(pipeline.project, FACT_KINDS) for _ in range(wanted)]
    try:
        yield
    finally:
        children.stop(helpers)


def _order_matters(drafts: Collection[Draft]) -> bool:
    """Return whether a fact with no id repeats one that has an id, and so is new only if first."""
    named = [draft for draft in drafts if draft.id]
    nameless = {draft.likeness for draft in drafts if not draft.id} if named else ()
    return bool(nameless) and any(draft.likeness in nameless for draft in named)
