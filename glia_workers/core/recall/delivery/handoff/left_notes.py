"""The working facts that a session left behind on a branch.

A working fact is cleared when its session ends or after a day. That hides it from recall but keeps
its text, which is read here. One that somebody forgot is not left behind.
"""

import time
from typing import NamedTuple

from glia_workers.core.model.fact import Fact
from glia_workers.core.recall.delivery.handoff.last_conversation import Stop
from glia_workers.core.store.deliveries import DeliveryLog
from glia_workers.core.store.facts.records import Version
from glia_workers.core.store.facts.snapshot import FactSnapshot

_READ = 100  # of the latest working facts
_ALONE_FOR = 7 * 86_400  # seconds for which notes are handed on without a conversation
# An MCP session and its conversation share no id, so they are matched by time, within this margin.
_MARGIN_SECONDS = 3600


class Left(NamedTuple):
    """A working fact, and when it was last written, in seconds."""

    fact: Fact
    at: int


def find(
    snapshot: FactSnapshot,
    log: DeliveryLog,
    branch: str | None,
    stop: Stop | None,
    own: set[str],
    *,
    is_shared: bool,
) -> list[Left]:
    """Return the notes of the last session that left any on a branch, the latest first.

    There are none if they are older than the conversation that is handed off, or if they belong to
    one of the `own` sessions. In a shared store, only this machine's sessions count.
    """
    recent = snapshot.last_working(_READ)
    here = [each for each in recent if each.fact.branch == branch and each.fact.session not in own]
    holders = log.session_holders() if here else {}
    handed = stop.conversation.session if stop else None
    left = [
        Left(each.fact, (snapshot.last_stated(each.fact.id) or each.stamp) // 10**6)
        for each in here
        if (not is_shared or each.fact.session in holders)
        and (each.fact.session == handed or _is_over(each, holders.get(each.fact.session or "")))
    ]
    left = sorted((each for each in left if _is_timely(each, stop)), key=lambda each: -each.at)
    return [each for each in left if each.fact.session in (left[0].fact.session, handed)]


def _is_over(version: Version, holder: int | None) -> bool:
    """Return whether a note was cleared, has expired, or belongs to a server that was killed."""
    if not version.is_live_at(time.time_ns() // 1000):
        return True
    if not holder:
        return False
    import psutil

    return not psutil.pid_exists(holder)


def _is_timely(note: Left, stop: Stop | None) -> bool:
    if stop and note.fact.session == stop.conversation.session:
        return True
    if stop and note.at <= stop.last.at + _MARGIN_SECONDS:
        return note.at >= stop.conversation.started - _MARGIN_SECONDS
    return time.time() - note.at < _ALONE_FOR
