"""The `tie` job: work out the ties of facts that came without any, two seconds at a time."""

import time
from collections.abc import Sequence

from glia_workers.core.model import rules
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.glyph_builder import tie_terms
from glia_workers.core.model.ties import has_finished_tie
from glia_workers.core.recall.annotate.anchors import Anchors
from glia_workers.core.store.code_index.ties import LateTie, TieTables
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.tasks.jobs.kind import JobContext, JobKind
from glia_workers.tasks.queue.job import Job, Priority

_JOB_SECONDS = 2.0  # a saved file waits for no longer than about this


def tie_job() -> Job:
    return TIE.job("ties", {}, Priority.ENRICH)


def mark_of(facts: FactSnapshot) -> str:
    """Name the state of a fact store, so that a pass over it is not made twice."""
    return f"{facts.epoch} {facts.revision}"


def _run(context: JobContext, _jobs: Sequence[Job]) -> None:
    """Look at the facts that are new or changed, newest first, and queue the rest for later."""
    from glia_workers.core.recall.annotate.ties.late import LateTies

    stores, deadline = context.stores, time.monotonic() + _JOB_SECONDS
    stores.index.create()
    store = stores.facts["project"]
    with store.read_offline() as facts:
        live, mark = facts.live_revisions(), mark_of(facts)
    with stores.index.read() as index:
        tables = TieTables(index.connection)
        seen = tables.revisions()
        waiting = [id for id, revision in live.items() if seen.get(id) != revision]
        late = LateTies(Anchors(index, stores.project.root))
        found: list[tuple[LateTie, list[str]]] = []
        while waiting and (not found or time.monotonic() < deadline):
            with store.read_offline() as facts:  # briefly, since a long read makes the WAL grow
                version = facts.version(waiting.pop())
            if version is None or not version.live:  # it was forgotten meanwhile
                continue
            fact, text = version.fact, None
            if _needs_one(fact):
                text = tables.of(fact)
                if text is None and index.corpus.size and (tie := late.tie(fact)):
                    text = tie.encoded()
            row = LateTie(fact.id, fact.revision, fact.confirmations, text)
            found.append((row, tie_terms(fact.content, [text] if text else [])))
    mark = "" if waiting else mark
    with stores.index.writing() as index:
        TieTables(index.connection).write(found, [id for id in seen if id not in live], mark)
    if waiting:
        context.enqueue([tie_job()])


def _needs_one(fact: Fact) -> bool:
    return not has_finished_tie(fact) and not (fact.about and rules.TAG in fact.tags)


TIE: JobKind[dict[str, str]] = JobKind("tie", _run, needs_model=True)
