"""The `tally` job: count what waits for a decision among many facts, some hundreds at a time."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TypedDict

from glia_workers.core.errors import DamagedError
from glia_workers.core.recall.views.review import tally, waiting
from glia_workers.core.stores import Stores
from glia_workers.tasks.jobs.kind import JobContext, JobKind
from glia_workers.tasks.queue.dispatch import Queue
from glia_workers.tasks.queue.job import Job, Priority

# The pause between two counts, which keeps them under a hundredth of a core.
_SECONDS_A_FACT, _LEAST_SECONDS = 0.2, 60


class _Payload(TypedDict):
    start: int  # how many of the newest facts are done


def tally_job(start: int = 0) -> Job:
    return TALLY.job(f"tally {start}", {"start": start}, Priority.ENRICH)


def queue_if_due(stores: Stores, queue: Queue) -> bool:
    """Queue a count if the tally is out of date.

    Return False if the caller should ask again later, because a count is under way or the pause
    after one has not ended.
    """
    from glia_workers.core.recall.reader import open_reader

    if queue.ledger.unfinished([TALLY.name]):
        return False
    with (
        suppress(DamagedError),
        open_reader(stores.project, stores, {"kind": "fact"}) as reader,
    ):
        count, last = sum(s.live_count() for s in reader.facts), tally.read(stores.project)
        if count > waiting.FEW and last.state != tally.state_of(reader):
            if abs(time.time() - last.at) < max(_LEAST_SECONDS, _SECONDS_A_FACT * count):
                return False
            queue.put([tally_job()])
    return True


def _run(context: JobContext, jobs: Sequence[Job]) -> None:
    from glia_workers.core.recall.reader import open_reader

    stores = context.stores
    for start in sorted({job.payload["start"] for job in jobs}):
        with open_reader(stores.project, stores, {"kind": "fact"}) as reader:
            has_more = waiting.update_tally(stores, reader, start)
        for store in stores.existing_facts():
            store.writer.shorten_wal()
        if has_more:
            context.enqueue([tally_job(start + waiting.AT_ONCE)])


TALLY: JobKind[_Payload] = JobKind("tally", _run, needs_model=True)
