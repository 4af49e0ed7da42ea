"""The command that serves the dashboard."""

import click

from glia_workers.client.cli import options, output


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The port. Default: 8765, or any other if that is taken.",
)
def dashboard(port: int | None) -> None:
    """See and curate the memory in a browser.

    It listens on this machine only, and prints an address with a token that lasts until it stops.

    \b
    Example:
      glia dashboard
    """
    from glia_workers.client.dashboard import server

    project = options.project()

    def announce(url: str) -> None:
        output.note(f"The dashboard of {project.root} is at this address, until Ctrl-C:")
        output.say(url)

    server.serve(project, port, announce)
