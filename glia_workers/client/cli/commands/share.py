"""Commands that share facts: through a file, through git, or through the team's server."""

from pathlib import Path

import click

from glia_workers.client.cli import options, output, progress, reports
from glia_workers.client.cli.output import count
from glia_workers.core.exchange import fact_file


@click.command()
@click.argument("file", required=False, default="-")
@options.of_global
@options.from_backup
@options.as_json
def export(file: str, scope: str | None, backup: str | None, as_json: bool) -> None:
    """Write the facts as NDJSON, to a file or to stdout.

    \b
    Example:
      glia export facts.ndjson
    """
    from glia_workers.core.system import files

    records = options.memory(backup, scope, writing=False).export(scope=scope or "project")
    data = "".join(map(fact_file.line, records)).encode()
    if file != "-":
        path = Path(file).resolve()
        with files.reporting(f"write {file}"):
            files.write_text_file(path, data, through=path.parent)
        summary = f"Wrote {count(len(records), 'fact')} to {file}"
        output.result({"path": str(path), "facts": len(records)}, summary, as_json)
    elif as_json:
        output.dump(records)
    else:
        click.echo(data, nl=False)


@click.command()
@click.option(
    "--layout",
    type=click.Choice(["file", "folder"]),
    help="Move the facts to brain.ndjson, or to a file each in brain-facts/.",
)
@options.as_json
def snapshot(layout: str | None, as_json: bool) -> None:
    """Write brain.ndjson, to share facts through git (or: commit).

    Teammates' changes to the file are merged first. Working and global facts stay out of it.

    Pull requests conflict in that one file. With --layout folder, branches that change different
    facts merge. Later snapshots, and teammates', keep the layout that the checkout has.

    \b
    Example:
      glia snapshot && git add brain.ndjson .gitattributes
      glia snapshot --layout folder && git add -A
    """
    done = options.memory().snapshot(layout=layout)
    if as_json:
        output.dump(done)
        return
    reports.merged(done.merged)
    verb = "now has" if done.changed else "already has"
    output.say(f"{done.path} {verb} {count(done.facts, 'fact')}.")
    if done.elsewhere:
        left = count(len(done.elsewhere), "fact")
        output.note(f"Changes to {left} belong to other branches, and come with those.")


@click.command()
@click.argument("action", type=click.Choice(["install", "remove", "run"]), default="install")
@click.option(
    "--commits", is_flag=True, help="Also remember each commit's message, on this machine."
)
@options.as_json
def hook(action: str, commits: bool, as_json: bool) -> None:
    """Install or remove git hooks that merge the shared facts.

    They run beside any hooks that exist, and never fail a git command. `run` is what they call.
    With husky they go in .husky/, in a form that can be committed.

    \b
    Example:
      glia hook install --commits
      glia hook remove
    """
    paths = options.memory().hook(action, commits=commits)
    if as_json:
        output.dump({"hooks": paths})
    elif action != "run":
        verb = "Installed" if action == "install" else "Removed"
        output.say(f"{verb} {count(len(paths), 'hook')}.")


@click.command()
@click.argument("direction", type=click.Choice(["push", "pull"]))
@click.option("--replace", is_flag=True, help="Even if the other side has changes of its own.")
@options.as_json
def team(direction: str, replace: bool, as_json: bool) -> None:
    """Move the project's facts to the team's server, or back.

    History and usage go with them, and their digest is verified. GLIA_DATABASE_URL names the
    server. The side that they come from stays as it is.

    If both sides have changes of their own, add one to the other as in the last two examples.
    --replace would drop the other side's, for the whole team, and keep them only as a backup.

    \b
    Example:
      GLIA_DATABASE_URL=postgresql://glia@db.example.com/memory glia team push
      GLIA_DATABASE_URL= glia export | glia import -     # add yours to the team's
      glia export | GLIA_DATABASE_URL= glia import -     # add the team's to yours
    """
    memory = options.opened()
    with progress.shown("Moving the facts"):
        done = (memory.push_facts if direction == "push" else memory.pull_facts)(replace=replace)
    if as_json:
        output.dump(done)
        return
    way = f"{'to' if direction == 'push' else 'from'} {done.project or 'this project'}"
    output.say(f"Moved {output.count(done.facts, 'fact')} {way} on {done.server}.")
    output.say(f"Both sides have the digest {done.digest}")
    if done.replaced:
        output.say(f"What it replaced is kept in {done.replaced}")
    if direction == "pull":
        output.note("The server keeps its copy. To use yours, unset the database URL.")
