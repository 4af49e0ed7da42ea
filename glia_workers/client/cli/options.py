"""Options that several commands share, and opening the memory that they act on."""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from glia_workers.client.cli import output, remote
from glia_workers.client.hooks import events
from glia_workers.core.model.fact import LAYERS
from glia_workers.core.model.kinds import KINDS
from glia_workers.core.project.paths import SCOPES, Project

if TYPE_CHECKING:
    from glia_workers.client.memory import Memory

Command = TypeVar("Command", bound=Callable[..., Any])

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
workers = click.option(
    "--workers", type=click.IntRange(1, 64), metavar="N", help="How many processes do the work."
)
_global = partial(click.option, "--global", "scope", flag_value="global", default=None)
to_global = _global(help="Keep it for every project, not only this one.")
of_global = _global(help="The global facts instead.")
from_backup = click.option(
    "--backup", metavar="FILE|latest", help="Read the facts of this backup instead."
)
kind = click.option("--kind", type=click.Choice(KINDS), help="Only hits of this kind.")
fact_or_conversation = click.option(
    "--kind", type=click.Choice(["fact", "conversation"]), help="Facts (default) or conversations."
)
of_conversations = click.option("--conversations", is_flag=True, help="The conversations instead.")
as_of = click.option("--as-of", metavar="WHEN", help="The facts as they were at this time.")
in_scope = click.option(
    "--scope", type=click.Choice(SCOPES), help="Where the fact is, if both scopes have its id."
)
yes = click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
no_wait = click.option("--no-wait", is_flag=True, help="Return as soon as it is safely queued.")
without = click.option(
    "--without",
    multiple=True,
    type=click.Choice(events.KINDS),
    help="Turn this kind of hook off. Can be repeated.",
)

if_revision = click.option(
    "--if-revision",
    type=click.IntRange(0),
    metavar="N",
    help="Only if the fact is still at this revision.",
)


def tags(help: str, otherwise: str | None = None) -> Callable[[Command], Command]:
    """Return a `--tags` option, whose value is all the tags joined by commas, or `otherwise`."""
    return click.option(
        "--tags",
        "--tag",
        multiple=True,
        metavar="A,B",
        help=help,
        callback=lambda _context, _option, given: ",".join(given) if given else otherwise,
    )


def _from_here(_context: object, _option: object, path: str | None) -> str | None:
    """Resolve `--path` from the current folder if it exists there, as git does, else keep it."""
    typed = path and typed_path(project().root, path)
    return str(typed) if typed and os.path.lexists(typed) else path


_FILTERS = (
    tags("Facts with all these tags.", otherwise=""),
    click.option("--layer", type=click.Choice(LAYERS), help="Facts in this layer."),
    click.option(
        "--path", metavar="PATH", help="From this file, folder or glob.", callback=_from_here
    ),
    click.option("--author", metavar="NAME", help="Facts and past by this author."),
    click.option("--since", metavar="WHEN", help="From this time on: a date, 7d, yesterday."),
    click.option("--until", metavar="WHEN", help="Up to and including this date."),
    click.option("--scope", type=click.Choice(SCOPES), help="Only the project's, or only global."),
    click.option("--branch", metavar="NAME", help="Facts and past from this git branch."),
    click.option("--commit", metavar="HASH", help="This commit, and facts learned on it."),
    click.option("--pinned", is_flag=True, help="Pinned facts."),
    click.option(
        "--tier",
        type=click.Choice(["active", "warm", "cold", "archived"]),
        help="Facts this much in use.",
    ),
    click.option("--session", metavar="ID", help="Also see this session's working facts."),
)


def filters(command: Command) -> Command:
    """Add the options that filter facts and code to a command."""
    for option in reversed(_FILTERS):
        command = option(command)
    return command


def folder() -> Path | None:
    """Return the folder that `-C` named, if any."""
    named: Path | None = click.get_current_context().find_root().params["folder"]
    return named


def project() -> Project:
    """Return the project that the command acts on. Finding it can start git, so it is cached."""
    run = click.get_current_context().find_root()
    found: Project = run.obj or Project.find(folder())
    run.obj = found
    return found


def current_folder() -> Path:
    """Return the folder in which the command was typed."""
    typed_in = remote.current.get()
    return typed_in.folder if typed_in else Path()


def typed_path(root: Path, path: Path | str) -> Path:
    """Resolve a path from the user's folder if that is in the project, and else from the root."""
    here = (current_folder() / (folder() or "")).resolve()
    return (here if here.is_relative_to(root) else root) / path


def confirm(question: str) -> None:
    """Ask a yes-or-no question, and end the command with an error unless the answer is yes."""
    try:
        click.confirm(question, abort=True, err=True)
    except click.Abort:
        hint = "" if sys.stdin.isatty() else "; add --yes to go ahead without being asked"
        raise click.ClickException(f"nothing was changed{hint}") from None


def opened(backup: str | None = None, scope: str | None = None, *, exact: bool = False) -> "Memory":
    """Open the project's memory until the command ends, without printing its notes."""
    from glia_workers.client.memory import Memory

    if backup is not None:
        remote.decline()  # it would be unpacked afresh there too
    if typed_in := remote.current.get():
        return typed_in.memory
    found = Project.find(folder(), exact=True) if exact else project()
    return click.get_current_context().with_resource(Memory(found, backup, scope))


def memory(
    backup: str | None = None,
    scope: str | None = None,
    *,
    writing: bool = True,
    exact: bool = False,
) -> "Memory":
    """Open the project's memory until the command ends, and print its notes for the user."""
    found = opened(backup, scope, exact=exact)
    output.notes(found.notes(writing=writing))
    return found
