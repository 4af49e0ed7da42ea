"""Running other processes' commands in a warm process, where the answer is sure to be the same.

The command's own code runs, with a `Remote` in place of its process. If it fails, it is declined,
and its own process reports the error.
"""

import json
import os
import re
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import click

from glia_workers.client.cli import group, remote, request
from glia_workers.client.cli.request import Request
from glia_workers.client.memory import Memory
from glia_workers.client.warm import channel
from glia_workers.client.warm.listener import Caller, listening
from glia_workers.core.embedding import model
from glia_workers.core.project import paths
from glia_workers.core.project.paths import Project

_MOST_REQUEST_BYTES = 16 * 2**20  # more than any system's longest command line, as JSON
_TURN_SECONDS = (
    0.1  # how long a command waits for those before it; less than it waits to be accepted
)
# A hook's thread waits up to this long for the interpreter after each SQL statement, while a
# command computes. Python's own 5 ms would add up.
_SWITCH_SECONDS = 0.0005
_INSTALLATION = request.hashed_installation()  # now, while the code on disk is the code that runs
# The variables that can change an answer: ours, git's, and those that say where files are.
_DECIDING = re.compile(
    r"GLIA_(?!(HOME|WORKSPACE|HOOK_SECONDS|MCP_.*TOKEN)$).*|_GLIA_COMPLETE"
    r"|GIT_(?!.*(EDITOR|PAGER|ASKPASS|SSH|PROMPT|AUTHOR|COMMITTER|OPTIONAL_LOCKS)).*"
    r"|HOME|USERPROFILE|LOCALAPPDATA|XDG_(CONFIG|DATA)_HOME|TZ|PYTHONPATH",
    re.IGNORECASE,
)
_OF_POSTGRES = "PG"  # how the variables start that can change an answer in team mode


class _LentMemory(Memory):
    """The memory that commands share. Hooks and tools have others, and so never wait for it."""

    def require_as_if_new(self) -> None:
        """Raise if a memory that was opened now could meet a fault that this one would not."""
        self._stores.require_reachable(["project"])
        setup = self._stores.vectors.setup()
        if setup and setup.is_on and model.fault(setup.model):  # though it is still loaded here
            raise remote.DeclinedError


@contextmanager
def answering_commands(project: Project) -> Iterator[None]:
    """Run the commands that read a project for whoever asks, one at a time, during the block."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    memory, turn = _LentMemory(project), threading.Lock()
    try:
        with listening("commands", project.root, partial(_answer, project, memory, turn)):
            yield
    finally:
        if turn.acquire(blocking=False):  # or a command that hangs would keep us from stopping
            memory.close()


def _answer(project: Project, memory: _LentMemory, turn: threading.Lock, caller: Caller) -> None:
    """Answer one command. If the connection just closes, the command runs by itself."""
    with suppress(Exception):  # the command boundary
        asked = Request.from_bytes(caller.recv_bytes(_MOST_REQUEST_BYTES))
        if not (_has_our_surroundings(asked, project) and _is_for(project, asked)):
            return
        if not turn.acquire(timeout=_TURN_SECONDS):
            return
        try:
            caller.send_bytes(channel.ACCEPTED)
            steps = _run(asked, project, memory)
        finally:
            turn.release()
        caller.send_bytes(json.dumps(steps).encode())


def _has_our_surroundings(asked: Request, project: Project) -> bool:
    """Return whether a command has this process's code and git, and the variables that matter."""
    differing = {name for name, _ in asked.variables.items() ^ request.hashed_variables().items()}
    return (
        asked.installation == _INSTALLATION
        and not any(map(_DECIDING.fullmatch, differing))
        and not (project.team and any(name.startswith(_OF_POSTGRES) for name in differing))
        and _git_on(asked.path) == _git_on(os.pathsep.join(os.get_exec_path()))
    )


def _git_on(path: str) -> str | None:
    """Return the git that a search path leads to, if any."""
    found = shutil.which("git", path=path)
    return found and os.path.realpath(found)


def _is_for(project: Project, asked: Request) -> bool:
    """Return whether a command would find this project, with the settings that it was opened in."""
    return (
        paths.find_root(asked.named, around=asked.folder) == project.root
        and paths.home_folder(asked.home) == project.home
        and Project.find(project.root, exact=True) == project
    )


def _run(asked: Request, project: Project, memory: _LentMemory) -> list[remote.Step]:
    """Run a command, and return what it prints."""
    name, *arguments = asked.words
    if name not in request.COMMANDS:
        raise remote.DeclinedError
    memory.require_as_if_new()
    typed_in = remote.Remote(Path(asked.folder), asked.is_terminal, memory, steps=[])
    remote.current.set(typed_in)  # for this thread, which ends with the command
    # Without these names `--help` is an error, and is not printed on this process's stdout.
    with click.Context(group.cli, obj=project, help_option_names=[]) as root:
        root.params["folder"] = Path(asked.option_c) if asked.option_c else None
        command = group.load(name)
        with command.make_context(name, arguments, parent=root) as context:
            command.invoke(context)
    return typed_in.steps
