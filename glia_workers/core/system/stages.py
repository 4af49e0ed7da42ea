"""Naming the stages of long work, so that a front end can show how far it has got.

With no display, which is the case everywhere but in a command on a terminal, this does nothing.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Protocol


class Display(Protocol):
    """Shows the stage that was begun last."""

    def stage(self, title: str) -> AbstractContextManager[None]: ...

    def advance(self, done: int, total: int) -> None: ...


_display: ContextVar[Display | None] = ContextVar("display", default=None)


@contextmanager
def shown_on(display: Display) -> Iterator[None]:
    """Show the stages that this thread begins inside the block."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


def stage(title: str) -> AbstractContextManager[None]:
    """Name what the block does, such as "Reading commits". Stages may be nested."""
    display = _display.get()
    return display.stage(title) if display else nullcontext()


def advance(done: int, total: int) -> None:
    """Say how much of the innermost stage is done."""
    if display := _display.get():
        display.advance(done, total)
