"""Commands that back up, restore, check and compact the memory."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import click

from glia_workers.client.cli import options, output, progress
from glia_workers.client.cli.output import count
from glia_workers.core.backup.archive import CONVERSATIONS, Backup
from glia_workers.core.errors import GliaError
from glia_workers.core.project.paths import scope_flag


@click.command()
@click.argument("dest", required=False)
@click.option("--list", "listing", is_flag=True, help="List the backups, newest first.")
@options.of_global
@options.of_conversations
@options.as_json
def backup(
    dest: str | None, listing: bool, scope: str | None, conversations: bool, as_json: bool
) -> None:
    """Save a compressed copy of the facts.

    DEST is a folder or a new file. By default it goes beside the automatic backups, outside the
    project. The code index is not saved: a scan rebuilds it. Conversations have backups of their
    own, and go to DEST only with --conversations.

    \b
    Example:
      glia backup
      glia backup --list
    """
    if listing and dest:
        raise click.UsageError("--list takes no destination")
    _refuse_both(scope, conversations)
    memory, scope = options.memory(), scope or "project"
    if not listing:
        save = memory.backup_conversations if conversations else partial(memory.backup, scope=scope)
        saved = save(dest)
        output.result(saved, f"Saved {_contents(saved)} to {saved.path}", as_json)
        return
    found = memory.conversation_backups() if conversations else memory.backups(scope=scope)
    if as_json:
        output.dump(found)
    elif found:
        rows = []
        for each in found:
            size = output.size(each.bytes) if each.intact else "DAMAGED"
            rows.append((output.when(each.created_at), _contents(each), size, each.path))
        output.table(rows)
    else:
        output.note("There are no backups yet.")


@click.command()
@click.argument("file")
@options.yes
@options.of_global
@options.of_conversations
@options.as_json
def restore(file: str, yes: bool, scope: str | None, conversations: bool, as_json: bool) -> None:
    """Replace the facts with a backup's, such as the `latest`.

    The whole backup is verified first, and what it replaces is kept as another backup. Backups
    are taken as you write, so to go back in time choose an earlier one from the list. Conversations
    whose store was deleted come back with the facts.

    \b
    Example:
      glia restore latest     # after the store was deleted or damaged
      glia backup --list
      glia restore FILE
    """
    _refuse_both(scope, conversations)
    memory, scope = options.opened(), scope or "project"
    if conversations or (chosen := memory.find_backup(file, scope=scope)).scope == CONVERSATIONS:
        if not yes and memory.stats().bytes.get("conversations"):
            options.confirm("Replace the conversations with those of the backup?")
        done = memory.restore_conversations(file)
        output.result(done, f"Restored {_contents(done.backup)} from {done.backup.path}", as_json)
        return
    if not yes and memory.has_store(scope):
        what = f"{count(chosen.facts, 'fact')} from {output.when(chosen.created_at)}"
        whose = ", for the whole team," if scope == "project" and memory.is_shared else ""
        options.confirm(f"Replace the {scope} facts{whose} with {what}?")
    with progress.shown("Restoring"):
        done = memory.restore(chosen.path, scope=scope)
    if as_json:
        output.dump(done)
        return
    output.say(f"Restored {count(done.backup.facts, 'fact')} from {done.backup.path}")
    if done.replaced:
        output.say(f"What it replaced is kept in {done.replaced}")
        with suppress(GliaError):  # a damaged store is kept as it was, and is no backup
            was = memory.find_backup(done.replaced, scope=scope)
            if (was.epoch, was.revision) == (chosen.epoch, chosen.revision):
                output.note(
                    "Note: that backup had the same facts as the store, so nothing changed. "
                    f"`glia backup --list{scope_flag(scope)}` shows earlier ones."
                )
    if scope == "project" and not memory.changes(limit=1):
        output.note("`glia scan` rebuilds the code index.")


@click.command()
@click.option("--deep", is_flag=True, help="Verify everything stored, and print the digest.")
@click.option("--repair", is_flag=True, help="Rebuild what is damaged. No fact is dropped.")
@options.from_backup
@options.as_json
def doctor(deep: bool, repair: bool, backup: str | None, as_json: bool) -> None:
    """Check the memory's health, and say what to run.

    \b
    Example:
      glia doctor --deep
    """
    with progress.shown("Checking") as advance:
        health = options.opened(backup).doctor(deep=deep, repair=repair, progress=advance)
    if not backup:
        from glia_workers.client.setup import hook_health

        health = replace(health, findings=[*health.findings, *hook_health.findings()])
    if as_json:
        output.dump(health)
    else:
        rows = [("repaired", "", done) for done in health.repaired]
        rows += [(finding.level, finding.check, finding.detail) for finding in health.findings]
        if health.digest:
            rows.append(("", "digest", health.digest))
        output.table(rows)
    if not health.ok:
        raise SystemExit(1)


@click.command()
@options.as_json
def compact(as_json: bool) -> None:
    """Give back the disk space that deletions freed.

    \b
    Example:
      glia compact
    """
    with progress.shown("Compacting"):
        done = options.memory().compact()
    summary = f"Was {output.size(done.bytes_before)}, is {output.size(done.bytes_after)}."
    output.result(done, summary, as_json)


def _contents(saved: Backup) -> str:
    return count(saved.facts, "conversation" if saved.scope == CONVERSATIONS else "fact")


def _refuse_both(scope: str | None, conversations: bool) -> None:
    if scope and conversations:
        raise click.UsageError("give --global or --conversations, not both")
