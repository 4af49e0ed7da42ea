"""The `glia` command: a thin client of `Memory`."""

import io
import os
import sys
from pathlib import Path

import click

from glia_workers.client.cli import (
    adapting,
    care,
    curating,
    facts,
    models,
    operations,
    processes,
    reading,
    serving,
    setting_up,
    sharing,
)
from glia_workers.client.cli.output import plain
from glia_workers.core.errors import GliaError

_SECTIONS = {
    "Everyday": (
        reading.recall,
        reading.context,
        models.ask,
        facts.learn,
        operations.scan,
        reading.list_,
        operations.status,
    ),
    "Coding agents": (setting_up.setup, serving.mcp, serving.token, serving.session_start),
    "Managing facts": (
        curating.show,
        curating.history,
        curating.confirm,
        curating.forget,
        curating.undo,
        curating.pin,
        curating.link,
        curating.outcome,
        curating.end_session,
    ),
    "Improving it": (adapting.feedback, adapting.conflicts, adapting.think, models.embeddings),
    "Sharing facts": (sharing.snapshot, sharing.hook, sharing.export, facts.import_),
    "Keeping the index current": (processes.up, processes.down, processes.watch, processes.worker),
    "Looking inside": (operations.jobs, operations.stats, reading.changes, operations.config),
    "Looking after it": (
        operations.init,
        care.backup,
        care.restore,
        care.doctor,
        care.compact,
        setting_up.completion,
        setting_up.uninstall,
    ),
}


class _Glia(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, "snapshot" if cmd_name == "commit" else cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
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
    commands=[command for commands in _SECTIONS.values() for command in commands],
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
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    cli(arguments, prog_name="glia")
