"""A worker: take jobs until told to stop."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress

from glia_workers.core.errors import GliaError
from glia_workers.core.hdm.memo import clear_caches
from glia_workers.core.project.paths import Project
from glia_workers.tasks.jobs import conversations, tally
from glia_workers.tasks.jobs.kinds import LLM_KINDS, QUICK_KINDS, WORKER_KINDS
from glia_workers.tasks.pipeline.pipeline import Pipeline
from glia_workers.tasks.process import children
from glia_workers.tasks.process.service import Service, serving
from glia_workers.tasks.queue import bell
from glia_workers.tasks.queue.dispatch import Queue
from glia_workers.tasks.upkeep import model_jobs, think

_REST_SECONDS = 1.0  # between looks at an empty queue, in case the bell was missed
_POLL_SECONDS = 0.1  # between looks without the bell, or while a lease may run out
_UPKEEP_SECONDS = 5.0  # between looks for upkeep that nobody has queued
_EXPIRY_SECONDS = 3600.0  # between looks for conversations that are too old to keep
_DISTILL_SECONDS = 1.0  # between looks for distill jobs


def work(pipeline: Pipeline, *, attached: bool = False) -> None:
    """Be one of the project's workers until told to stop."""
    children.require_parents_folder()
    pipeline.initialise()
    if kinds := children.assigned_kinds():
        _help(pipeline, kinds)
        return
    endpoint = model_jobs.usable_endpoint(pipeline.project)
    sends = endpoint.sends if endpoint else []
    with serving(pipeline.project, "worker", attached=attached, sends=sends) as service:
        pipeline.stores.set_heartbeat(service.beat)
        arguments = (pipeline.project, pipeline.queue, service)
        threading.Thread(target=_distill, args=arguments, daemon=True).start()
        try:
            with bell.listening(pipeline.project, service.wake) as has_bell:
                _work(pipeline, service, has_bell and not pipeline.settings.poll)
        finally:
            service.stopping = True
            with suppress(GliaError):
                for kind in LLM_KINDS:
                    pipeline.ledger.release(kind)
            pipeline.close()  # its last backup takes a lock, which must heed a deletion too


def _help(pipeline: Pipeline, kinds: Sequence[str]) -> None:
    """Run some kinds of job for the process that started this one, which sees to all upkeep."""
    with serving(pipeline.project, "worker", attached=True, sends=[]) as service:
        try:
            while not service.stopping:
                service.beat()
                with service.waiting_out_faults():
                    if not pipeline.queue.step(kinds):
                        service.rest(_POLL_SECONDS)
        finally:
            pipeline.close()


def _work(pipeline: Pipeline, service: Service, has_bell: bool) -> None:
    """Run every kind of job but the LLM's. When there is none, queue upkeep or rest."""
    next_upkeep, next_expiry, seen, tallied = 0.0, 0.0, None, None
    while not service.stopping:
        service.beat()
        with service.waiting_out_faults():
            pipeline.auto_backup.take_if_due()
            if pipeline.queue.step(WORKER_KINDS):
                continue
            if time.monotonic() > next_expiry:
                next_expiry = time.monotonic() + _EXPIRY_SECONDS
                conversations.expire(pipeline.stores)
            if time.monotonic() > next_upkeep:
                next_upkeep = time.monotonic() + _UPKEEP_SECONDS
                clear_caches()
                if seen != (now := pipeline.stores.activity()):
                    think.queue_if_due(pipeline.stores, pipeline.queue)
                    model_jobs.queue_embedding(pipeline)
                    pipeline.stores.facts["project"].share_image()
                    seen = now
                if tallied != now and tally.queue_if_due(pipeline.stores, pipeline.queue):
                    tallied = now
            else:
                is_idle = has_bell and not pipeline.ledger.unfinished(
                    QUICK_KINDS, within=1, offline=pipeline.stores.is_offline()
                )
                service.rest(_REST_SECONDS if is_idle else _POLL_SECONDS)


def _distill(project: Project, queue: Queue, service: Service) -> None:
    """Run the LLM's jobs. They get a thread to themselves, so that a slow model delays no other."""
    while not service.stopping:
        time.sleep(_DISTILL_SECONDS)
        with suppress(GliaError):  # the main loop meets the same faults, and reports them
            while (
                not service.stopping
                and project.queue.exists()
                and queue.ledger.unfinished(LLM_KINDS)
                and model_jobs.usable_endpoint(project)
                and queue.step(LLM_KINDS)
            ):
                pass
