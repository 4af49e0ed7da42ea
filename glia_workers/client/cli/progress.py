"""Showing long work as one line on a terminal, which is erased when the work ends."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

import click

from glia_workers.client.cli import remote
from glia_workers.core.system import stages

if TYPE_CHECKING:
    from rich.progress import Progress


@contextmanager
def shown(title: str) -> Iterator[Callable[[int, int], None] | None]:
    """Begin a stage, and yield the `progress` function for `Memory`, or None if nobody sees it."""
    with stages.stage(title):
        yield stages.advance if _is_wanted() else None


def _is_wanted() -> bool:
    """Return whether a person is watching: stderr is their terminal, and they asked for no JSON."""
    command = click.get_current_context(silent=True)
    if not command or command.params.get("as_json") or remote.current.get():
        return False
    return bool(sys.stderr and sys.stderr.isatty())


class Line:
    """The display of a command's stages. It loads rich only when there is something to show."""

    def __init__(self) -> None:
        self._bar: Progress | None = None

    @contextmanager
    def stage(self, title: str) -> Iterator[None]:
        if not _is_wanted():
            yield
            return
        with ExitStack() as stack:
            if self._bar is None:
                self._bar = stack.enter_context(_new_bar())
                stack.callback(setattr, self, "_bar", None)
            for outer in self._bar.task_ids[-1:]:
                self._bar.update(outer, visible=False)
                stack.callback(self._bar.update, outer, visible=True)
            stack.callback(self._bar.remove_task, self._bar.add_task(title, total=None, count=""))
            yield

    def advance(self, done: int, total: int) -> None:
        if self._bar and self._bar.task_ids:
            count = f"{done:,} of {total:,}"
            self._bar.update(self._bar.task_ids[-1], completed=done, total=total, count=count)


def _new_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    title, count = TextColumn("{task.description}"), TextColumn("{task.fields[count]}")
    columns = (title, BarColumn(), count, TimeElapsedColumn())
    # Results stay on stdout, which rich would otherwise send to the terminal with the bar.
    return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
