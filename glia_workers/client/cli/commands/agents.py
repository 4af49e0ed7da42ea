"""Commands that serve the memory to agents."""

import gc
from pathlib import Path

import click

from glia_workers.client.cli import options, output
from glia_workers.client.hooks import events
from glia_workers.client.setup import clients
from glia_workers.core.project.paths import Project

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option(
    "--around", metavar="DIR", help="Look for the project here, not where it was started."
)
@click.option("--http", is_flag=True, help="Serve streamable HTTP, to holders of a token.")
@click.option("--host", metavar="ADDRESS", help="Where to listen (127.0.0.1).")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="The port (8766).")
@click.option(
    "--allow-host", "names", multiple=True, metavar="NAME", help="Another name of this server."
)
@click.option("--tls-cert", type=_FILE, help="Serve HTTPS with this certificate,")
@click.option("--tls-key", type=_FILE, help="and this key.")
def mcp(
    around: str | None,
    http: bool,
    host: str | None,
    port: int | None,
    names: tuple[str, ...],
    tls_cert: Path | None,
    tls_key: Path | None,
) -> None:
    """Run the MCP server, on stdio or HTTP.

    It keeps the index current while it runs. `glia setup` tells your agent how to start it.

    \b
    Example:
      glia -C ~/src/shop mcp
      glia mcp --http --port 8766
    """
    from glia_workers.client.cli.serving import answering_commands

    if not http:
        if host or port is not None or names or tls_cert or tls_key:
            raise click.UsageError("these options need --http")
        gc.disable()  # the SDK's imports make a great many objects, and none is garbage
        from glia_workers.client.mcp import stdio

        gc.freeze()
        gc.enable()
        stdio.serve(options.folder(), around, answering_commands)
        return
    if bool(tls_cert) != bool(tls_key):
        raise click.UsageError("--tls-cert and --tls-key go together")
    from glia_workers.client.http import LOOPBACK
    from glia_workers.client.mcp import http as server
    from glia_workers.client.mcp import tokens

    project, host = Project.find(options.folder(), around=around), host or LOOPBACK[0]
    has_tokens = bool(tokens.listed(project))

    def announce(url: str) -> None:
        if not has_tokens:
            secret = tokens.add(project, "default", read_only=False)
            output.note(f"A token was made, and is shown only now: {secret}")
        if host not in LOOPBACK and not tls_cert:
            output.note("Warning: without TLS, tokens and code cross the network as plain text.")
        output.note(f"Serving {project.root} at {url}")

    tls = (tls_cert, tls_key) if tls_cert and tls_key else None
    port = 8766 if port is None else port
    server.serve(project, host, port, names, tls, announce, answering_commands)


@click.command()
@click.argument("action", type=click.Choice(["list", "add", "remove"]), default="list")
@click.argument("name", required=False)
@click.option("--read-only", is_flag=True, help="The new token can recall, and change nothing.")
@options.as_json
def token(action: str, name: str | None, read_only: bool, as_json: bool) -> None:
    """List, add or remove the tokens for `mcp --http`.

    \b
    Example:
      glia token add ci --read-only
      glia token remove ci
    """
    from glia_workers.client.mcp import tokens

    if (action == "list") != (name is None):
        raise click.UsageError("add and remove take a name, and list takes none")
    project = options.project()
    if name is None and as_json:
        output.dump(tokens.listed(project))
    elif name is None:
        listed = tokens.listed(project)
        output.table((t.name, "read-only" if t.read_only else "read-write") for t in listed)
        if not listed:
            output.note("There are no tokens; `glia token add NAME` makes one.")
    elif action == "add":
        secret = tokens.add(project, name, read_only=read_only)
        output.result({"name": name, "read_only": read_only, "token": secret}, secret, as_json)
        output.note("It is shown only now. Send it as `Authorization: Bearer …`.")
    else:
        tokens.remove(project, name)
        output.result({"name": name}, f"removed {name}", as_json)


@click.command()
@click.argument("client", type=click.Choice(events.CLIENTS))
@options.without
def event(client: str, without: tuple[str, ...]) -> None:
    """Answer one hook event of a coding agent.

    It reads the event on stdin, and prints the facts that matter now as that client expects them.
    It never fails, and gives up within two seconds. `glia setup` installs a faster equivalent.

    \b
    Example:
      echo '{"hook_event_name": "SessionStart"}' | glia event claude-code
    """
    from glia_workers.client.hooks import thin_client

    folder = options.folder()
    thin_client.run(client, without, str(folder) if folder else None)


@click.command("session-start")
@click.argument("client", type=click.Choice(clients.CLIENTS))
def session_start(client: str) -> None:
    """Print the start-up context, for the hook of release 0.1.

    It never fails a session. `glia setup` replaces that hook with those that run `glia event`.

    \b
    Example:
      echo '{"cwd": "."}' | glia session-start claude-code
    """
    from glia_workers.client.setup import startup_hook

    startup_hook.run(client, options.folder())
