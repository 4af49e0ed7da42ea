"""What `import`, `list`, `forget` and `setup` ask and print about conversations."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from glia_workers.client.cli import options, output, progress
from glia_workers.client.cli.output import count
from glia_workers.core.errors import ProjectError
from glia_workers.core.model.conversation import CLIENTS
from glia_workers.core.project import capture

if TYPE_CHECKING:
    from glia_workers.client.memory import Memory
    from glia_workers.tasks.conversations.reading_in import ImportedConversations

_LISTED_TRANSCRIPTS = 5


def report_import(done: "ImportedConversations", as_json: bool) -> None:
    """Print what transcripts have added, and end with an error if any could not be read."""
    output.notes(done.notes)
    summary = f"Read in {count(done.turns, 'turn')} of {count(done.conversations, 'conversation')}."
    if facts := done.created + done.updated + done.unchanged + done.superseded:
        summary += f" Imported {count(facts, 'fact')} from notes."
    output.result(done, f"{done.queued:,} queued" if done.queued else summary, as_json)
    if done.failed:
        raise click.ClickException(f"{done.failed:,} could not be imported; see `glia jobs`")


def show_list(memory: "Memory", filters: dict[str, Any], as_json: bool) -> None:
    """Print the conversations that pass the filters."""
    found = memory.conversations(**filters)
    if as_json:
        output.dump(found)
        return
    output.table(
        (
            each.id,
            output.when(each.ended_at)[:16],
            each.client,
            output.line(each.branch or ""),
            output.line(each.title, 70),
        )
        for each in found
    )
    output.note(count(len(found), "conversation"))


def forget(memory: "Memory", ids: Sequence[str], *, every: bool, ask: bool, as_json: bool) -> None:
    """Erase these conversations, or every one, and say what is left of them."""
    if ask and (number := len(memory.conversations()) if every else len(ids)):
        options.confirm(f"Erase {count(number, 'conversation')} for good, from the backups too?")
    done = memory.forget_conversations(*ids, every=every)
    if as_json:
        output.dump(done)
        return
    output.say(f"Erased {count(len(done.ids), 'conversation')} for good.")
    if done.may_remain_in:
        output.say("The clients' own transcripts remain, and are not read in again:")
        for path in done.may_remain_in[:_LISTED_TRANSCRIPTS]:
            output.say(f"  {output.inline(path)}")
        if more := len(done.may_remain_in[_LISTED_TRANSCRIPTS:]):
            output.say(f"  and {more:,} more")


def set_up(client: str, title: str, *, keep: bool | None) -> tuple[bool, list[str]]:
    """Keep a client's conversations here, or stop. Return whether they are, and what to say.

    If `keep` is None, they are kept unless the user has declined before.
    """
    if client not in CLIENTS:
        return False, []
    try:
        memory = options.opened()
    except ProjectError:
        return False, [f"To keep a project's conversations, run `glia setup {client}` in it."]
    if keep is None:
        keep = not capture.is_declined(options.project(), client)
    with progress.shown("Reading conversations") as advance:
        done = memory.keep_conversations(client, keep, progress=advance)
    whose = f"{title}'s conversations in {memory.root}"
    if not keep:
        how = f"To keep them, run `glia setup {client} --conversations`."
        return False, [f"{whose} are not read in. {how}"]
    found = f" Read in {count(done.conversations, 'conversation')}." if done.conversations else ""
    return True, [
        f"{whose} and its worktrees are now kept and searchable.{found}",
        "That is your words, the replies and the names of edited files, with credentials redacted, "
        "on this machine only.",
        f"To decline, run `glia setup {client} --no-conversations`. "
        "To erase them, run `glia forget --kind conversation --all`.",
        *done.notes,
    ]


def is_among(memory: "Memory", ids: Sequence[str]) -> bool:
    """Return whether ids name conversations. Raise UsageError if only some do."""
    named = [id for id in ids if memory.is_conversation(id)]
    if named and len(named) < len(ids):
        raise click.UsageError("forget conversations and facts separately, as only facts have undo")
    return bool(named)
