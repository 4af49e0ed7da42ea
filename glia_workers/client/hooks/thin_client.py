"""A hook's process: it reads the event, has it answered, and never fails or holds up the client.

A warm process answers if there is one. Only otherwise is the memory imported and opened here.
"""

from __future__ import annotations

import json
import os
import sys
import threading
import time
from contextlib import closing, suppress

from glia_workers.client.hooks.call import Call
from glia_workers.client.hooks.events import Event
from glia_workers.client.warm import channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

# With the interpreter's start, a client waits under two seconds. GLIA_HOOK_SECONDS changes it.
_PATIENCE_SECONDS = 1.6
_GREETING_SECONDS = 0.5  # a warm process that is silent for so long is frozen, or too busy
_REPORT_SECONDS = 0.2  # for recording a fault, which may be that the disk hangs
# An event can hold the whole of a file, twice. A larger one would take too long to parse.
MOST_EVENT_BYTES = 32 * 2**20


def run(client: str, without: Sequence[str] = (), named: str | None = None) -> None:
    """Read a client's event on stdin, and print the answer.

    `without` has the kinds of hook that are off. `named` is the project, if the user gave one.
    """
    deadline = time.time() + patience()

    def text_for(event: Event, data: bytes) -> str:
        if event.kind is None:
            return ""
        project = named or os.environ.get("GLIA_WORKSPACE", "")
        home = os.environ.get("GLIA_HOME", "")
        call = Call(client, without, project, home, event.folder, deadline)
        for address in channel.addresses_around("hooks", call.named or call.folder):
            with suppress(OSError, EOFError):  # it has died, or is stopping
                if (text := _ask(address, call.to_bytes(), data)) is not None:
                    return text
        from glia_workers.client.hooks import answering

        return answering.with_nothing_running(event, call)

    answer_safely(client, text_for)


def answer_safely(client: str, text_for: Callable[[Event, bytes], str], name: str = "") -> None:
    """Print the answer to the event on stdin. After a fault, or too long, it is a silent one.

    `text_for` takes the event and its bytes. `name` stands in if the event does not give its own.
    If time runs out the process ends, since the work cannot be interrupted.
    """
    event, text, fault = Event(client, {}), "", ""

    def work() -> None:
        nonlocal event, text, fault
        try:
            data = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(MOST_EVENT_BYTES + 1)
            if len(data) > MOST_EVENT_BYTES:
                while sys.stdin.buffer.read(2**20):  # or the client would meet a broken pipe
                    pass
                return
            event = Event.parse(client, data)
            event.name = event.name or name
            text = text_for(event, data)
        except Exception as error:  # noqa: BLE001 - the command boundary
            fault = str(error) or type(error).__name__

    started = time.monotonic()
    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    worker.join(patience())
    if is_late := worker.is_alive():
        fault = f"it gave up after {time.monotonic() - started:.1f} s"
    with suppress(OSError):  # the client has stopped listening
        print(json.dumps(event.answer(text)), flush=True)
    if fault and not text:
        _report(event, fault)
    if is_late:
        os._exit(0)


def _ask(address: str, greeting: bytes, data: bytes) -> str | None:
    """Return a warm process's text for an event, or None if that process will not take it.

    The event follows only once the greeting is accepted, so that no two processes act on it.
    """
    with closing(channel.connect(address, _GREETING_SECONDS)) as connection:
        connection.send_bytes(greeting)
        if not connection.poll(_GREETING_SECONDS) or connection.recv_bytes() != channel.ACCEPTED:
            return None
        connection.send_bytes(data)
        return str(json.loads(connection.recv_bytes()))


def patience() -> float:
    """Return how many seconds a hook may take."""
    with suppress(KeyError, ValueError):
        if 0 < (seconds := float(os.environ["GLIA_HOOK_SECONDS"])) < threading.TIMEOUT_MAX:
            return seconds
    return _PATIENCE_SECONDS


def _report(event: Event, fault: str) -> None:
    """Keep a fault for `glia doctor`, if that can be done at once."""

    def record() -> None:
        with suppress(Exception):  # the fault may be that glia cannot be imported
            from glia_workers.client.hooks import last_runs

            last_runs.record(event, fault)

    recorder = threading.Thread(target=record, daemon=True)
    recorder.start()
    recorder.join(_REPORT_SECONDS)
