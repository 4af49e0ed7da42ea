"""What a command sees in place of its own process, while a warm process runs it for another."""

from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from glia_workers.client.memory import Memory

# One thing to print: a line for a stream, or the arguments of `colour.draw`.
Step = tuple[Literal["stdout", "stderr", "colour"], Any]


class Remote(NamedTuple):
    """The process in which a command was typed, and the memory that is lent to that command."""

    folder: Path  # its current one
    is_terminal: bool  # whether its stdout is
    memory: "Memory"
    steps: list[Step]  # what it is to print


current: ContextVar[Remote | None] = ContextVar("remote", default=None)


class DeclinedError(Exception):
    """A warm process will not finish a command, which then runs in its own process."""


def decline() -> None:
    """Hand the command back to its own process, unless it is running there already."""
    if current.get():
        raise DeclinedError
