"""The `glia` command: a thin client of `Memory`."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path

import click

from glia_workers.client.cli.output import plain
from glia_workers.core.errors import GliaError

# Each is `module.command`. Only the module of the one that is run is imported.
_SECTIONS = {
    "Everyday": "recall.recall recall.context models.ask facts.learn operations.scan "
    "recall.list_ operations.status dashboard.dashboard",
    "Coding agents": "setup.setup agents.mcp agents.token agents.session_start",
    "Managing facts": "amend.show amend.history amend.confirm amend.forget amend.undo amend.pin "
    "amend.relabel amend.link amend.outcome amend.end_session",
    "Improving it": "feedback.feedback feedback.conflicts feedback.think models.embeddings",
    "Sharing facts": "share.snapshot share.hook share.export facts.import_ share.team",
    "Keeping the index current": "processes.up processes.down processes.watch processes.worker",
    "Looking inside": "operations.jobs operations.stats recall.changes operations.config",
    "Looking after it": "operations.init maintenance.backup maintenance.restore "
    "maintenance.doctor maintenance.compact setup.completion setup.uninstall",
}
# What people try first, and whose spelling does not lead to the right one.
_MEANT = {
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


def _name(home: str) -> str:
    return home.split(".")[1].rstrip("_").replace("_", "-")


_HOMES = {_name(home): home for homes in _SECTIONS.values() for home in homes.split()}


def _command(home: str) -> click.Command:
    module, name = home.split(".")
    command: click.Command = getattr(import_module(f"{__name__}.commands.{module}"), name)
    return command


class _Glia(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_HOMES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if home := _HOMES.get("snapshot" if cmd_name == "commit" else cmd_name):
            return _command(home)
        if cmd_name in _MEANT and not ctx.resilient_parsing:
            ctx.fail(f"No such command {cmd_name!r}. Try `glia {_MEANT[cmd_name]}`.")
        # click suggests the nearest of these.
        self.commands = {name: _command(home) for name, home in _HOMES.items()}
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, homes in _SECTIONS.items():
            commands = map(_command, homes.split())
            with formatter.section(title):
                formatter.write_dl([(f"{c.name:13}", c.get_short_help_str(66)) for c in commands])

    def invoke(self, ctx: click.Context) -> object:
        """The command boundary: what a user or their machine can cause is one line, and exit 1."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # `glia list | head`, which click ends quietly
        except (GliaError, OSError) as error:
            raise click.ClickException(plain(str(error))) from error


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
@click.version_option(package_name="glia-workers", message="%(package)s %(version)s")
def cli(folder: Path | None) -> None:
    """A persistent memory of your code and of what you learn, shared by many agents at once.

    \b
    Example:
      glia scan
      glia learn "Token expiry is in seconds." --tags auth
      glia recall "session token expiry"
    """


def main(arguments: list[str] | None = None) -> None:
    # Our matrices are small: BLAS threads would only cost start-up time and idle CPU.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make objects that last. Looking through them, then and at exit, finds no garbage.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows would get a code page that few programs expect.
            encoding = "utf-8" if os.name == "nt" else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    cli(arguments, prog_name="glia")
