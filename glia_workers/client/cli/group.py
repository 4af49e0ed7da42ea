"""The click group that holds every command."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import click

from glia_workers.client.cli import progress, thin_client
from glia_workers.client.cli.output import plain
from glia_workers.core.errors import GliaError
from glia_workers.core.system import stages

# The headings of `glia --help`, each with its commands in the order shown.
_COMMON = {
    "Get started": "setup scan up",
    "Find things": "recall show list dashboard",
    "Keep facts": "learn forget review",
    "Check on it": "status doctor",
}
# The same for `glia --help-all`, which has every command.
_SECTIONS = {
    "Everyday": "recall context ask learn scan list status dashboard",
    "Coding agents": "setup mcp token event session-start",
    "Managing facts": "show history confirm forget undo pin relabel link outcome end-session",
    "Improving it": "review feedback conflicts think embeddings",
    "Sharing facts": "snapshot hook export import team",
    "Keeping the index current": "up down watch worker",
    "Looking inside": "jobs stats changes config",
    "Looking after it": "init backup restore doctor compact completion uninstall",
}
_WHOLE_HELP = "glia.whole_help"  # the key in click's `meta` that says that this was asked for
# The modules in `commands/`, each with its commands. Running a command imports only its module.
_MODULES = {
    "agents": "mcp token event session-start",
    "amend": "show history forget undo confirm pin relabel link outcome end-session",
    "dashboard": "dashboard",
    "facts": "learn import",
    "feedback": "feedback conflicts think",
    "maintenance": "backup restore doctor compact",
    "models": "ask embeddings",
    "operations": "init scan status jobs stats config",
    "processes": "up down watch worker",
    "recall": "recall context list changes",
    "review": "review",
    "setup": "setup uninstall completion",
    "share": "export snapshot hook team",
}
_MODULE_OF = {name: module for module, names in _MODULES.items() for name in names.split()}
# Names that people try first, with the command to suggest. Spelling would not lead click to these.
_SUGGESTIONS = {
    **dict.fromkeys(("search", "find", "query"), "recall"),
    **dict.fromkeys(("remember", "add"), "learn"),
    **dict.fromkeys(("delete", "remove", "rm"), "forget"),
    "index": "scan",
    "start": "up",
    "stop": "down",
    "help": "--help",
    "version": "--version",
    "unpin": "pin --remove",
    "unlink": "link --remove",
    "supersede": "conflicts supersede",
}


def load(name: str) -> click.Command:
    """Import the module of the command with this name, and return the command."""
    members = vars(import_module(f"{__package__}.commands.{_MODULE_OF[name]}")).values()
    return next(each for each in members if isinstance(each, click.Command) and each.name == name)


class _Glia(click.Group):
    """The group of all commands, which imports each only when it is needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = "snapshot" if cmd_name == "commit" else cmd_name
        if name in _MODULE_OF:
            return load(name)
        if cmd_name in _SUGGESTIONS and not ctx.resilient_parsing:
            ctx.fail(f"No such command {cmd_name!r}. Try `glia {_SUGGESTIONS[cmd_name]}`.")
        # click suggests the nearest of these.
        self.commands = {known: load(known) for known in _MODULE_OF}
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        is_whole = ctx.meta.get(_WHOLE_HELP, False)
        for title, names in (_SECTIONS if is_whole else _COMMON).items():
            commands = map(load, names.split())
            with formatter.section(title):
                formatter.write_dl([(f"{c.name:13}", c.get_short_help_str(99)) for c in commands])
        formatter.write_paragraph()
        if not is_whole:
            formatter.write_text(
                f"`glia --help-all` lists all {len(_MODULE_OF)} commands, with those for sharing "
                "facts, importing and backups."
            )
        formatter.write_text("`glia COMMAND --help` explains one, with an example.")

    def invoke(self, ctx: click.Context) -> object:
        """Run a command.

        Any error that a user or their machine can cause is one line and exit 1.
        """
        try:
            with stages.shown_on(progress.Line()):
                return super().invoke(ctx)
        except (GliaError, OSError) as error:
            if thin_client.has_reader_left(error):  # `glia list | head`, which click ends quietly
                raise BrokenPipeError(errno.EPIPE, str(error)) from error
            raise click.ClickException(plain(str(error))) from error


def _print_whole_help(ctx: click.Context, _option: object, is_given: bool) -> None:
    if is_given and not ctx.resilient_parsing:
        ctx.meta[_WHOLE_HELP] = True
        click.echo(ctx.get_help())
        ctx.exit()


@click.group(
    cls=_Glia,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option(
    "-C",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The project. Default: GLIA_WORKSPACE, else the one around the current folder.",
)
@click.option(
    "--home",
    type=click.Path(file_okay=False),
    metavar="DIR",
    help="The folder of the global facts, backups and settings. Default: GLIA_HOME.",
)
@click.version_option(package_name="glia-workers", message="%(package)s %(version)s")
@click.option(
    "--help-all",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_whole_help,
    help="List every command and exit.",
)
def cli(folder: Path | None, home: str | None) -> None:
    """A persistent memory of your code and of what you learn, shared by many agents at once.

    \b
    Example:
      glia setup claude-code
      glia scan
      glia recall "why do session tokens expire"
      glia learn "Token expiry is in seconds." --tags auth
    """
    if home:
        click.get_current_context().with_resource(_home_at(home))


@contextmanager
def _home_at(folder: str) -> Iterator[None]:
    """Set GLIA_HOME while a command runs, for it and for the processes that it starts."""
    before, os.environ["GLIA_HOME"] = os.environ.get("GLIA_HOME"), folder
    try:
        yield
    finally:
        del os.environ["GLIA_HOME"]
        if before is not None:
            os.environ["GLIA_HOME"] = before
