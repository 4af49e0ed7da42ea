"""Commands that put glia into other programs, and take it out."""

import json
import sys
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from glia_workers.client.cli import conversations, options, output
from glia_workers.client.hooks import events, last_runs
from glia_workers.client.setup import clients, commands, edits, protocol
from glia_workers.core.errors import ProjectError
from glia_workers.core.project import capture, registry
from glia_workers.core.project.paths import home_folder

_ALIASES = {"claude": "claude-code", "code": "vscode", "vs-code": "vscode", "gemini-cli": "gemini"}


class _Client(click.Choice[str]):
    """A choice of client that ignores case and accepts the names in `_ALIASES`."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        name = str(choice).lower()
        return _ALIASES.get(name, name)


@click.command()
@click.argument("client", type=_Client([*clients.CLIENTS, "generic"]), metavar="CLIENT")
@click.option("--print", "only_print", is_flag=True, help="Show what would be added, and where.")
@click.option("--remove", is_flag=True, help="Take it out again.")
@click.option("--no-hook", is_flag=True, help="Install no hooks, so that nothing comes unasked.")
@options.without
@click.option(
    "--protocol/--no-protocol",
    "with_protocol",
    default=None,
    help="Tell agents in this project's AGENTS.md when to use the memory. Default: ask.",
)
@click.option(
    "--conversations/--no-conversations",
    "keep",
    default=None,
    help="Keep this client's conversations in this project, or decline. "
    "Default: keep, unless you have declined before.",
)
@options.as_json
def setup(
    client: str,
    only_print: bool,
    remove: bool,
    no_hook: bool,
    without: tuple[str, ...],
    with_protocol: bool | None,
    keep: bool | None,
    as_json: bool,
) -> None:
    """Give a coding agent the memory, in every project.

    CLIENT is claude-code, codex, cursor, vscode, gemini, opencode, windsurf or zed. `generic`
    prints what any other client needs, or an agent with only a shell.

    It also reads in the client's conversations in this project and its worktrees, and keeps those
    to come, privately and on this machine. --no-conversations declines that.

    \b
    Example:
      glia setup claude-code --protocol
      glia setup codex --without prompt
      glia setup zed --print
    """
    if only_print and remove:
        raise click.UsageError("give --print or --remove, not both")
    if client == "generic" and not with_protocol:
        if remove:
            raise click.UsageError("`generic` installs nothing but the --protocol")
        _print_generic(as_json)
        return
    target, dropped = _target(client, () if remove else events.KINDS if no_hook else without)
    parts: list[edits.Part] = [*target.servers, *target.hooks]
    if with_protocol is None and not (only_print or remove or as_json):
        with_protocol = _offer_protocol(target.rules)
    project = options.project() if with_protocol else None
    if project:
        parts += protocol.blocks(project) if remove else [protocol.block(project, target.rules)]
    if only_print:
        _print_parts(parts, as_json)
        return
    if project and not remove:
        registry.note(project)
    changed = edits.apply([], parts) if remove else edits.apply(parts, dropped)
    if remove:
        last_runs.clear(client)
        capture.turn_off_everywhere(home_folder(), client)
        is_kept, told = False, list[str]()
    else:
        if keep is None and (no_hook or "stop" in without):
            keep = False
        is_kept, told = conversations.set_up(client, target.title, keep=keep)
    if as_json:
        output.notes(told)
        output.dump(
            {"client": client, "changed": list(map(str, changed)), "conversations": is_kept}
        )
        return
    for path in changed:
        output.say(_removal(path) if remove else f"Updated {path}")
    if not changed:
        output.say("There was nothing to remove." if remove else "It was set up already.")
    elif not remove and target.servers:
        output.note(f"Restart {target.title}. It indexes each git repository that you open in it.")
        if target.advice:
            output.note(target.advice)
    for sentence in told:
        output.say(sentence)
    if with_protocol is None and remove:
        output.note("Other agents may read a protocol block, so only --protocol removes it.")
    elif with_protocol is None:
        output.note("Add --protocol to tell agents in AGENTS.md when to recall and what to learn.")


@click.command()
@click.option(
    "--delete-facts",
    is_flag=True,
    help="Also delete this project's memory and conversations, global facts, and backups.",
)
@options.yes
@options.as_json
def uninstall(delete_facts: bool, yes: bool, as_json: bool) -> None:
    """Take glia out of every client and project. The facts stay.

    Removes client entries and hooks, git hooks and protocol blocks. Then remove the program with
    the tool that installed it.

    \b
    Example:
      glia uninstall && uv tool uninstall glia-workers
    """
    from glia_workers.client.setup import removal

    try:
        project = options.project()
    except ProjectError:
        if delete_facts:
            raise
        project = None
    if project and delete_facts and not yes:
        options.confirm(
            f"Delete for good the facts and conversations of {project.root}, the global facts, "
            "and their backups?"
        )
    done = removal.uninstall(project)
    if project and delete_facts:
        try:
            done = replace(done, deleted=removal.delete_facts(project))
        except ProjectError as error:
            done.problems.append(str(error))
    if as_json:
        output.dump(done)
    else:
        for path in done.changed:
            output.say(_removal(Path(path)))
        if done.deleted:
            output.say("The facts are deleted. Other projects keep theirs, in their .glia folders.")
            if project and project.team:
                output.say(f"The team's facts stay on {project.team.server}.")
        elif not delete_facts:
            output.say("The facts are kept." if done.changed else "There was nothing to remove.")
    if done.problems:
        raise click.ClickException(output.plain("\n".join(done.problems)))


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes glia's commands in a shell.

    \b
    Example:
      eval "$(glia completion bash)"     # in ~/.bashrc, or with zsh in ~/.zshrc
      glia completion fish > ~/.config/fish/completions/glia.fish
    """
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer
    root = click.get_current_context().find_root().command
    click.echo(completer(root, {}, "glia", "_GLIA_COMPLETE").source())


def _target(name: str, without: Collection[str]) -> tuple[clients.Client, list[edits.Part]]:
    """Return a client with the hooks that it needs, and the hooks that it does not need."""
    if name == "generic":
        return clients.Client("The agent", []), []
    target = clients.described(name, without)
    needed = {hook.place for hook in target.hooks}
    return target, [hook for hook in clients.described(name).hooks if hook.place not in needed]


def _removal(path: Path) -> str:
    """Say what became of a file that glia was taken out of."""
    return f"Removed from {path}" if path.exists() else f"Deleted {path}, which held nothing else"


def _offer_protocol(rules: str) -> bool | None:
    """Ask whether to add the protocol block, and return the answer.

    Return False if the block is there already, and None if there is nobody to ask or no project to
    put it in.
    """
    with suppress(ProjectError):
        project = options.project()
        block = protocol.block(project, rules)
        if block.path.is_file() and b"glia:begin" in block.path.read_bytes():
            return False
        if sys.stdin.isatty() and sys.stderr.isatty() and (project.root / ".git").exists():
            question = f"Tell agents in {block.path} when to recall and what to learn?"
            return click.confirm(output.plain(question), default=True, err=True)
    return None


def _print_parts(parts: list[edits.Part], as_json: bool) -> None:
    """Print what the parts would add to each file, as if the files were empty."""
    texts: dict[str, str] = {}
    for part in parts:
        texts[str(part.path)] = part.add(texts.get(str(part.path), ""))
    if as_json:
        output.dump({"files": texts})
        return
    for path, text in texts.items():
        output.note(f"In {path}:")
        output.say(text)


def _print_generic(as_json: bool) -> None:
    """Print what is needed to set up any other client by hand."""
    servers, start = (
        {edits.NAME: clients.entry()},
        commands.quoted(commands.glia(*commands.home_option(), "context")),
    )
    if as_json:
        output.dump({"mcpServers": servers, "context": start, "protocol": protocol.TEXT})
        return
    output.say("An MCP client starts this in the project's folder, or sets GLIA_WORKSPACE to it:\n")
    output.say(json.dumps({"mcpServers": servers}, indent=2, ensure_ascii=False))
    output.say(f"\nA start-up hook puts the output of this before the model:\n\n  {start}")
    output.say("\nAn agent with only a shell needs `glia` on its PATH, `glia up --detach` once,")
    output.say(f"and this in AGENTS.md, which --protocol adds:\n\n{protocol.TEXT}")
