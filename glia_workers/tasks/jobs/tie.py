"""The `tie` job: work out the ties of facts that came without any, two seconds at a time."""

import sys
import time
from collections.abc import Iterator, Sequence

from glia_workers.core.model import rules
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.glyph_builder import tie_terms
from glia_workers.core.model.ties import has_finished_tie
from glia_workers.core.recall.annotate.anchors import Anchors
from glia_workers.core.store.code_index.ties import LateTie, TieTables
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.facts.store import FactStore
from glia_workers.tasks.jobs.kind import JobContext, JobKind
from glia_workers.tasks.queue.job import Job, Priority

_JOB_SECONDS = 2.0  # a saved file waits for no longer than about this
_PAGE = 2000  # ids that are read at once, so that a worker's memory does not grow with the store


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
        mark = mark_of(facts)
    with stores.index.read() as index:
        tables, late = TieTables(index.connection), LateTies(Anchors(index, stores.project.root))
        found: list[tuple[LateTie, list[str]]] = []
        has_more = False
        for fact in _waiting(store, tables):
            if found and time.monotonic() >= deadline:
                has_more = True
                break
            text = None
            if _needs_one(fact):
                text = tables.of(fact)
                if text is None and index.corpus.size and (tie := late.tie(fact)):
                    text = tie.encoded()
            row = LateTie(fact.id, fact.revision, fact.confirmations, text)
            found.append((row, tie_terms(fact.content, [text] if text else [])))
        gone = [] if has_more else list(_gone(store, tables))
    with stores.index.writing() as index:
        TieTables(index.connection).write(found, gone, "" if has_more else mark)
    if has_more:
        context.enqueue([tie_job()])


def _waiting(store: FactStore, tables: TieTables) -> Iterator[Fact]:
    """Yield the live facts that were not looked at in their present revision, newest first.

    Each read of the store is brief, since a long one would make its WAL grow.
    """
    before = sys.maxsize
    while True:
        with store.read_offline() as facts:
            page = facts.live_revisions(before, _PAGE)
        if not page:
            return
        seen = tables.revisions([id for _, id, _ in page])
        for id in (id for _, id, revision in page if seen.get(id) != revision):
            with store.read_offline() as facts:
                version = facts.version(id)
            if version and version.live:  # it may have been forgotten since the page was read
                yield version.fact
        before = page[-1][0]


def _gone(store: FactStore, tables: TieTables) -> Iterator[str]:
    """Yield the ids that were looked at, and whose facts are no longer live."""
    after = ""
    while ids := tables.ids(after, _PAGE):
        with store.read_offline() as facts:
            gone = set(ids) - facts.live_among(ids)
        yield from gone
        after = ids[-1]


def _needs_one(fact: Fact) -> bool:
    return not has_finished_tie(fact) and not (fact.about and rules.TAG in fact.tags)


TIE: JobKind[dict[str, str]] = JobKind("tie", _run, needs_model=True)
