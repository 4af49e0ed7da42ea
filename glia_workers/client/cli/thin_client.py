"""Having a warm process run a command, which saves importing the memory and opening it.

Nothing is printed until the whole answer has come, and such a command changes nothing. So whatever
goes wrong, it can still be run here.
"""

from __future__ import annotations

import errno
import json
import os
import sys
import threading
from contextlib import closing, suppress

from glia_workers.client.cli import request
from glia_workers.client.warm import channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from glia_workers.client.cli.remote import Step

_GREETING_SECONDS = 0.15  # a healthy process accepts in a few milliseconds; this one is frozen
_ANSWER_SECONDS = 2.0  # enough for a first answer, which may load an embedding model


def run(words: list[str]) -> bool:
    """Print a warm process's answer to a command line, or return False if there is none."""
    try:
        steps = _answer_to(words)
        for step in steps or ():
            _print(step)
    except KeyboardInterrupt:  # this and the next end as click would end them
        sys.exit("\nAborted!")
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or the flush at exit fails again
        sys.exit(1 if has_reader_left(error) else f"Error: {error}")
    return steps is not None


def has_reader_left(error: Exception) -> bool:
    """Return whether an error comes from writing to a pipe that nobody reads any more."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.filename is None:
        return error.errno in (errno.EPIPE, errno.EINVAL)
    return isinstance(error, BrokenPipeError)


def _answer_to(words: list[str]) -> list[Step] | None:
    """Return what to print for a command line, if a warm process gives that in time."""
    given = {}
    while len(words) > 2 and words[0] in ("-C", "--home"):  # other spellings are left to click
        given[words[0]], words = words[1], words[2:]
    if not words or words[0] not in request.COMMANDS or _needs_click(given):
        return None
    with suppress(OSError):  # the current folder is gone, or an upgrade is under way
        named = channel.absolute(given.get("-C") or os.environ.get("GLIA_WORKSPACE", ""))
        if addresses := channel.addresses_around("commands", named or channel.absolute(os.curdir)):
            asked = request.Request(
                words,
                option_c=given.get("-C"),
                named=named,
                home=channel.absolute(given.get("--home") or os.environ.get("GLIA_HOME", "")),
                folder=os.getcwd(),
                is_terminal=sys.stdout.isatty(),
                path=os.pathsep.join(os.get_exec_path()),
                variables=request.hashed_variables(),
                installation=request.hashed_installation(),
            )
            return _ask(addresses, asked.to_bytes())
    return None


def _needs_click(given: dict[str, str]) -> bool:
    """Return whether click would read the options, or write to the streams, in a way of its own."""
    streams = (sys.stdout, sys.stderr)
    return "" in given.values() or any(not each or each.encoding == "ascii" for each in streams)


def _ask(addresses: list[str], asked: bytes) -> list[Step] | None:
    """Return the answer of the first process that accepts a request, or None if it comes late.

    A thread does the talking, since on Windows neither connecting nor sending has a time limit.
    """
    steps: list[Step] | None = None
    is_settled = threading.Event()  # one has accepted, or all have declined

    def talk() -> None:
        nonlocal steps
        for address in addresses:
            with (
                suppress(OSError, EOFError),  # it declines by closing, or has died
                closing(channel.connect(address, _ANSWER_SECONDS)) as connection,
            ):
                connection.send_bytes(asked)
                if connection.recv_bytes() == channel.ACCEPTED:
                    is_settled.set()
                    steps = json.loads(connection.recv_bytes())
            if is_settled.is_set():
                return
        is_settled.set()

    talker = threading.Thread(target=talk, daemon=True)
    talker.start()
    if is_settled.wait(_GREETING_SECONDS):
        talker.join(_ANSWER_SECONDS)
    return steps


def _print(step: Step) -> None:
    """Print one step of an answer. Colour is drawn here, for this terminal and its width."""
    kind, content = step
    if kind == "colour":
        from glia_workers.client.cli import colour

        colour.draw(*content)
    else:
        print(content, file=sys.stderr if kind == "stderr" else sys.stdout, flush=True)
