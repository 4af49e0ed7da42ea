"""Turning a client's event into an occasion, and asking the memory what to say."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from glia_workers.client.hooks import last_runs, touches
from glia_workers.client.hooks.call import Call
from glia_workers.client.hooks.events import STARTING_LATE, Event
from glia_workers.core.errors import ProjectError
from glia_workers.core.model.occasion import Occasion, Touch
from glia_workers.core.project.paths import SCOPES, STATE_FOLDER, Project

if TYPE_CHECKING:
    from glia_workers.client.memory import Memory

# The clients that also run Claude Code's hooks, each with its own file of hooks under `~`.
OWN_HOOKS = {"cursor": ".cursor/hooks.json", "vscode": ".copilot/hooks/glia.json"}


def text_for(
    event: Event, call: Call, lend: Callable[[], AbstractContextManager[Memory | None]]
) -> str:
    """Return what to put before the model for an event, which is often nothing.

    `lend` is called only if the event needs a memory, and gives None if there is none.
    """
    last_runs.record(event)
    if is_answered_elsewhere(event) or not (occasion := occasion_of(event, call)):
        return ""
    with lend() as memory:
        if memory and occasion.kind == "stop":
            memory.end_turn(occasion)
        return memory.deliver(occasion).text if memory else ""


def with_nothing_running(event: Event, call: Call) -> str:
    """Return the text for an event, from a memory that is opened for it in this process."""
    return text_for(event, call, partial(opened, call.named, call.folder))


def occasion_of(event: Event, call: Call) -> Occasion | None:
    """Return the occasion that an event is, or None if it is none or its kind is turned off."""
    kind, touched = event.kind, tuple[Touch, ...]()
    if kind in ("read", "edit"):
        kind, touched = touches.of_tool(event, call.folder)
        if not touched:
            return None
    may_lack_start = kind == "prompt" and _may_lack_start(event)
    if kind is None or (kind in call.without and not may_lack_start):
        return None
    return Occasion(
        kind,
        client=event.client,
        conversation=event.conversation,
        agent=event.text("agent_id"),
        prompt="" if "prompt" in call.without else event.text("prompt"),
        touches=touched,
        transcript=event.transcript or None,
        may_lack_start=may_lack_start,
        wants_start="start" not in call.without,
        deadline=call.deadline,
    )


def is_answered_elsewhere(event: Event) -> bool:
    """Return whether a client is running another's hook, though it has ours among its own."""
    if event.client == event.installed_for:
        return False
    path = Path.home() / OWN_HOOKS[event.client]
    return path.is_file() and b"glia_workers" in path.read_bytes().replace(b"\0", b"")


def _may_lack_start(event: Event) -> bool:
    """Return whether a client's start hook may have given nothing, for no lack of facts."""
    last = last_runs.last(event.installed_for, "SessionStart")
    return event.client in STARTING_LATE or bool(last and last.fault)


def opened(named: str, folder: str) -> AbstractContextManager[Memory | None]:
    """Open the memory of the project around a folder, unless there is surely nothing in it."""
    try:
        project = Project.find(named, around=folder)
    except ProjectError:
        if Path(named or folder, STATE_FOLDER).exists():
            raise
        return nullcontext()  # an agent may be started anywhere, such as in the home folder
    sources = [project.state, project.brain_file, project.brain_folder, *map(project.store, SCOPES)]
    if not any(path.exists() for path in (*sources, project.capture_choices)):
        return nullcontext()
    from glia_workers.client.memory import Memory  # most of a cold hook's time

    return Memory(project)
