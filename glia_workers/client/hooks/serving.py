"""Answering hooks in a warm process, from a memory that is already open."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from glia_workers.client.hooks import answering, last_runs
from glia_workers.client.hooks.call import Call
from glia_workers.client.hooks.events import Event
from glia_workers.client.hooks.thin_client import MOST_EVENT_BYTES
from glia_workers.client.memory import Memory
from glia_workers.client.warm import channel
from glia_workers.client.warm.listener import Caller, listening
from glia_workers.core.project.paths import Project, enclosing_project

_Lend = Callable[[], AbstractContextManager[Memory]]


def answering_hooks(project: Project, lend: _Lend) -> AbstractContextManager[None]:
    """Return a context in which a project's hooks are answered, each with a memory from `lend`."""
    return listening("hooks", project.root, partial(_answer, project, lend))


def _answer(project: Project, lend: _Lend, hook: Caller) -> None:
    """Answer one hook. If the connection just closes, the hook asks elsewhere."""
    call = Call.from_bytes(hook.recv_bytes(MOST_EVENT_BYTES))
    if not _is_for(project, call):
        return
    hook.send_bytes(channel.ACCEPTED)
    event = Event.parse(call.client, hook.recv_bytes(MOST_EVENT_BYTES))
    try:
        text = answering.text_for(event, call, lend)
    except Exception as error:  # noqa: BLE001 - the command boundary
        last_runs.record(event, str(error) or type(error).__name__)
        text = ""
    hook.send_bytes(json.dumps(text).encode())


def _is_for(project: Project, call: Call) -> bool:
    """Return whether a hook is for this project, and names no other home folder."""
    if call.home and Path(call.home) != project.home:
        return False
    folder = Path(call.named or call.folder)
    return project.root in (folder, enclosing_project(folder))
