"""A worker: take jobs until told to stop."""

import time

from glia_workers.tasks import thinking
from glia_workers.tasks.pipeline import Pipeline
from glia_workers.tasks.service import serving

# An idle worker slows from the first to the second, which bounds how long a new job waits.
_BUSY_POLL, _IDLE_POLL = 0.005, 0.1
_LOOK_SECONDS = 5.0


def work(pipeline: Pipeline, *, attached: bool = False) -> None:
    pipeline.initialise()
    with serving(pipeline.project, "worker", attached=attached) as service:
        delay, next_look = _BUSY_POLL, 0.0
        while not service.stopping:
            service.beat()
            with service.riding_out_faults():
                pipeline.safekeeper.tend()
                if pipeline.queue.step():
                    delay = _BUSY_POLL
                elif time.monotonic() > next_look:
                    next_look = time.monotonic() + _LOOK_SECONDS
                    thinking.queue_if_due(pipeline)
                else:
                    time.sleep(delay)
                    delay = min(delay * 1.5, _IDLE_POLL)
