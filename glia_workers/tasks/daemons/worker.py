"""A worker: take jobs until told to stop."""

import threading
import time
from contextlib import suppress

from glia_workers.core.errors import GliaError
from glia_workers.core.hdm.memo import clear_caches
from glia_workers.tasks.jobs.distill import DISTILL
from glia_workers.tasks.jobs.embed import EMBED
from glia_workers.tasks.jobs.kinds import QUICK_KINDS
from glia_workers.tasks.pipeline.pipeline import Pipeline
from glia_workers.tasks.process.service import Service, serving
from glia_workers.tasks.queue import bell
from glia_workers.tasks.upkeep import model_jobs, think

_REST_SECONDS = 1.0  # between looks at an empty queue, in case the bell was missed
_POLL = 0.1  # without the bell, or while a lease may run out
_LOOK_SECONDS = 5.0  # between looks for upkeep that nobody has queued
_DISTILL_POLL = 1.0


def work(pipeline: Pipeline, *, attached: bool = False) -> None:
    pipeline.initialise()
    sends = endpoint.sends if (endpoint := model_jobs.usable_endpoint(pipeline.project)) else []
    with serving(pipeline.project, "worker", attached=attached, sends=sends) as service:
        pipeline.stores.keep_alive(service.beat)
        threading.Thread(target=_distill, args=(pipeline, service), daemon=True).start()
        try:
            with bell.listening(pipeline.project, service.wake) as hears:
                _work(pipeline, service, hears and not pipeline.settings.poll)
        finally:
            service.stopping = True
            with suppress(GliaError):
                pipeline.ledger.release(DISTILL.name)


def _work(pipeline: Pipeline, service: Service, hears: bool) -> None:
    next_look, seen = 0.0, None
    while not service.stopping:
        service.beat()
        with service.riding_out_faults():
            pipeline.auto_backup.take_if_due()
            if pipeline.queue.step((*QUICK_KINDS, EMBED.name)):
                continue
            if time.monotonic() > next_look:
                next_look = time.monotonic() + _LOOK_SECONDS
                clear_caches()
                if seen != (now := pipeline.stores.activity()):
                    think.queue_if_due(pipeline)
                    model_jobs.queue_embedding(pipeline)
                    seen = now
            else:
                is_idle = hears and not pipeline.ledger.unfinished(
                    QUICK_KINDS, within=1, offline=pipeline.stores.is_offline()
                )
                service.rest(_REST_SECONDS if is_idle else _POLL)


def _distill(pipeline: Pipeline, service: Service) -> None:
    """In a thread of its own, so that a slow model holds nothing else up."""
    while True:
        time.sleep(_DISTILL_POLL)
        if service.stopping:
            return
        with suppress(GliaError):  # the main loop meets the same faults, and reports them
            while (
                not service.stopping
                and pipeline.project.queue.exists()
                and pipeline.ledger.unfinished([DISTILL.name])
                and model_jobs.usable_endpoint(pipeline.project)
                and pipeline.queue.step([DISTILL.name])
            ):
                pass
