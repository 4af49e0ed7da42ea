"""Tying facts to code: each when it is stated, and later those that came without a tie."""

import time
from contextlib import suppress
from dataclasses import replace

from glia_workers.core.errors import DamagedError, RefusedError, UnavailableError
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.ties import ties_of
from glia_workers.core.recall.annotate.anchors import Anchors
from glia_workers.core.recall.annotate.ties.tied_code import TiedCode
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.text.redaction import redact
from glia_workers.tasks.jobs.tie import TIE, mark_of, tie_job
from glia_workers.tasks.pipeline.pipeline import Pipeline

BRIEFLY, AFTER_A_SCAN = 1.0, 10.0  # seconds that a caller spends on facts that came without a tie


def tie_now(pipeline: Pipeline, content: str, about: str | None, old: Fact | None) -> list[str]:
    """Return the tie of a fact that is being stated, or nothing for a general fact.

    Before the first scan the index cannot say what a fact describes. A fact with an `about` then
    gets an unfinished tie, which has no digest, and the others get theirs after the scan.
    """
    with pipeline.stores.index.read_if(False) as index, suppress(DamagedError):
        is_scanned = _was_scanned(index)
        if index and (is_scanned or about):
            from glia_workers.core.recall.annotate.ties import inference
            from glia_workers.core.recall.annotate.ties.code import Code

            anchors = Anchors(index, pipeline.project.root)
            tie = inference.tie(content, about, Code(anchors.files))
            # An empty tie says that the fact holds although the code that it had is gone.
            if tie or (old and any(ties_of(content, TiedCode(anchors).stored(old)))):
                return [redact((tie if is_scanned else replace(tie, digest="")).encoded())]
    return []


def queue_if_due(pipeline: Pipeline) -> bool:
    """Queue a `tie` job if the facts have changed since the last. The index must be whole."""
    stores = pipeline.stores
    with stores.facts["project"].read_offline() as facts, stores.index.read() as index:
        is_due = not index.ties or index.ties.mark() != mark_of(facts)
    if is_due:
        pipeline.queue.put([tie_job()])
    return is_due


def catch_up(pipeline: Pipeline, seconds: float, *, after_scan: bool = False) -> None:
    """Tie the facts that lack a tie, for about so long. A worker or a later call does the rest.

    Unless a whole scan has just ended, this waits for the first one.
    """
    with suppress(DamagedError, RefusedError, UnavailableError):  # it only adds to what is known
        with pipeline.stores.index.read_if(False) as index:
            is_scanned = _was_scanned(index)
        if (after_scan or is_scanned) and queue_if_due(pipeline):
            deadline = time.monotonic() + seconds
            while time.monotonic() < deadline and pipeline.queue.step([TIE.name]):
                pass


def _was_scanned(index: IndexSnapshot | None) -> bool:
    """Return whether the whole project was ever indexed, and not only some facts' files."""
    return bool(index and index.ties and index.ties.mark() is not None)
