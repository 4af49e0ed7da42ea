"""Turning uses of memories into jobs."""

from collections.abc import Sequence

from glia_workers.core.cognition.usage import Use
from glia_workers.core.recall.delivery.grounds import as_cues
from glia_workers.core.recall.query.parser import parse
from glia_workers.core.recall.results import Hit
from glia_workers.core.store.facts.records import Learned
from glia_workers.core.text.redaction import redact
from glia_workers.tasks.facts import learn
from glia_workers.tasks.jobs.use import use_job
from glia_workers.tasks.pipeline.pipeline import Pipeline
from glia_workers.tasks.process import presence

_MOST_CUES = 32  # terms of one query that are recorded with a use
ADAPTED = 3  # how many of the first hits of an adapting recall count as used


def reinforce(
    pipeline: Pipeline,
    signal: str,
    hits: Sequence[Hit],
    query: str | None,
    beside: Sequence[Hit] = (),
    *,
    wait: bool,
) -> list[Learned]:
    """Record a use of these hits for a query, with one job for each scope.

    Without `wait`, the jobs are left to a worker, if one is running.
    """
    wait = wait or "worker" not in presence.current_roles(pipeline.project)
    cues = tuple(parse(redact(query.encode(errors="replace").decode())).terms) if query else ()
    lasting = [hit for hit in beside if hit.layer != "working"]
    done = []
    for scope in dict.fromkeys(hit.scope for hit in hits):
        ids = tuple(dict.fromkeys(hit.id for hit in hits if hit.scope == scope))
        others = tuple(dict.fromkeys(hit.id for hit in lasting if hit.scope == scope))
        job = use_job(scope, Use(signal, ids, cues[:_MOST_CUES], others))
        outcome = learn.apply_one(pipeline, job, ids[0], wait=wait)
        done += [Learned(id, outcome.status) for id in ids]
    return done


def judge_grounds(
    pipeline: Pipeline, signal: str, id: str, scope: str, grounds: Sequence[str]
) -> Learned:
    """Record a verdict on giving a fact to agents on some grounds, and wait for it."""
    job = use_job(scope, Use(signal, (id,), as_cues(grounds)))
    return Learned(id, learn.apply_one(pipeline, job, id, wait=True).status)
