"""Traps inside the real processes. The harness puts this folder on PYTHONPATH.

The product has no hooks for this. A trap is armed by creating `<role>-<step>` in FAULT_TRAPS with a
signal number in it. The first process to reach that step removes the file and signals itself.
"""

import gc
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROLE = next((role for role in ("worker", "writer", "talker") if role in sys.orig_argv), None)


def spring(step: str) -> None:
    trap = Path(os.environ["FAULT_TRAPS"], f"{ROLE}-{step}")
    try:
        number = int(trap.read_text())
        trap.unlink()
    except FileNotFoundError:
        return
    os.kill(os.getpid(), number)


def after(owner: object, name: str, action: Callable[..., object]) -> None:
    original = getattr(owner, name)

    def wrapped(*arguments: Any, **options: Any) -> Any:
        result = original(*arguments, **options)
        action(result, *arguments)
        return result

    setattr(owner, name, wrapped)


def install() -> None:
    from glia_workers.core.mutations import learn
    from glia_workers.core.store import base, glyphs
    from glia_workers.core.store.conversations import writes
    from glia_workers.core.store.conversations.store import ConversationStore
    from glia_workers.tasks.queue.ledger import Ledger

    def prepared(_: object, mutation: learn.Learn, __: object) -> None:
        if mutation.draft.id == "poison-fatal":
            os.kill(os.getpid(), signal.SIGKILL)

    if os.environ.get("FAULT_NO_LEASES"):
        # What Huey's own storage does: a job is deleted as it is handed out.
        after(Ledger, "reserve", lambda jobs, us, *_: jobs and us.ack([job.uuid for job in jobs]))
    after(Ledger, "add", lambda *_: spring("enqueued"))
    after(Ledger, "reserve", lambda jobs, *_: jobs and spring("reserved"))
    after(learn.Learn, "prepare", prepared)
    after(glyphs, "plan", lambda *_: spring("planned"))
    after(learn.Learn, "prepare", lambda *_: spring("prepared"))
    after(glyphs, "write", lambda *_: spring("committing"))
    after(base.Store, "commit", lambda *_: spring("committed"))
    after(writes, "add", lambda *_: spring("storing"))
    after(ConversationStore, "commit", lambda *_: spring("stored"))
    after(writes, "forget", lambda *_: spring("forgetting"))
    after(Ledger, "ack", lambda *_: spring("acked"))
    if os.environ.get("GLIA_DATABASE_URL"):
        from glia_workers.core.team.server import Server

        after(Server, "commit", lambda *_: spring("sent"))  # and not yet in the replica


if ROLE:
    gc.set_threshold(50_000)  # as `glia` does before its imports, which ours come ahead of
    install()
