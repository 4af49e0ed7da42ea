"""Commands that show, change or forget a fact that exists."""

import posixpath
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import click

from glia_workers.client.cli import conversations, options, output, reports
from glia_workers.client.cli.output import count
from glia_workers.core.model.fact import LAYERS, Fact, split_anchor

_MANY = 5  # `forget` asks first if there are more facts than this
_UNLISTED = ("content", "anchors", "ties", "work", "stale", "settled")  # left out of `show`'s table


@click.command()
@click.argument("id")
@options.in_scope
@options.from_backup
@click.option("--full", is_flag=True, help="Cut nothing from what is said of code.")
@options.as_json
def show(id: str, scope: str | None, backup: str | None, full: bool, as_json: bool) -> None:
    """Show a fact, a commit, a file or a definition.

    A file comes with its outline, and a definition with its callers, tests, facts and commits.

    \b
    Example:
      glia show expiry
      glia show src/auth.py:issue_token
      glia show TokenStore.add
      glia show src/auth.py
    """
    from glia_workers.client.cli import hits
    from glia_workers.core.recall.results import ShownPast

    memory = options.memory(backup, scope, writing=False)
    here = options.current_folder()
    if id.startswith(("./", "../")) and (here / split_anchor(id)[0]).exists():
        id = f"{here.absolute()}/{id}"  # as the shell completed it
    shown = memory.show(id, scope=scope)
    if as_json:
        output.dump(shown)
    elif isinstance(shown, Fact):
        _show_fact(shown)
    elif isinstance(shown, ShownPast):
        hits.show_past(shown)
    else:
        from glia_workers.client.cli import code

        code.show(shown, full=full)


def _show_fact(fact: Fact) -> None:
    """Print a fact's text, and then a table of the fields that are set."""
    output.say(f"{fact.content}\n")
    values = asdict(fact) | {"confidence": f"{fact.confidence} (from 0 to 1; it grows with use)"}
    output.table(
        (name.replace("_", " "), ", ".join(value) if isinstance(value, list) else value)
        for name, value in values.items()
        if value and name not in _UNLISTED
    )


@click.command()
@click.argument("id")
@options.in_scope
@options.from_backup
@options.as_json
def history(id: str, scope: str | None, backup: str | None, as_json: bool) -> None:
    """Show everything that happened to a fact.

    \b
    Example:
      glia history expiry
    """
    events = options.memory(backup, scope, writing=False).history(id, scope=scope)
    if as_json:
        output.dump(events)
        return
    rows = []
    for event in events:
        text = output.line(event.fact.content) if event.fact else ""
        rows.append((output.when(event.at), f"r{event.revision}", event.event, text))
    output.table(rows)


@click.command()
@click.argument("ids", nargs=-1)
@options.filters
@options.fact_or_conversation
@click.option("--stale", is_flag=True, help="Facts whose code has changed.")
@click.option("--all", "every", is_flag=True, help="Every fact of the project, or of --scope.")
@click.option("--purge", is_flag=True, help="Erase the text and its history. This has no undo.")
@options.yes
@options.as_json
def forget(
    ids: Sequence[str], every: bool, purge: bool, yes: bool, as_json: bool, **filters: Any
) -> None:
    """Forget facts, by id or by filter. `glia undo` brings them back.

    A conversation is erased for good, from the backups too, and is not read in again.

    \b
    Example:
      glia forget expiry
      glia forget --tags scratch --yes
      glia forget conv-1a2b3c4d5e
      glia forget --kind conversation --all
    """
    kind, scope, session = filters.pop("kind"), filters.pop("scope"), filters.pop("session")
    if bool(ids) == (every or any(filters.values())):
        raise click.UsageError("give either ids, or a filter, or --all")
    memory, is_named = options.memory(), bool(ids)
    if kind == "conversation" or (not (kind or scope) and conversations.is_among(memory, ids)):
        if filters.pop("stale") or scope == "global" or session:
            raise click.UsageError("--stale, --scope global and --session are for facts")
        if any(filters.values()):
            ids, every = [each.id for each in memory.conversations(**filters)], False
        ask = not yes and (not is_named or len(ids) > _MANY)
        conversations.forget(memory, ids, every=every, ask=ask, as_json=as_json)
        return
    if not is_named:
        scope = scope or "project"
        # With `./` a path is taken whole, so nothing is forgotten for merely ending in it.
        if filters["path"] and not filters["path"].startswith("./"):
            filters["path"] = posixpath.join(".", filters["path"])
        ids = [fact.id for fact in memory.list(scope=scope, session=session, **filters)]
    if ids and not yes and (every or len(ids) > _MANY or (purge and not is_named)):
        options.confirm(f"{'Erase for good' if purge else 'Forget'} {count(len(ids), 'fact')}?")
    done = memory.forget(*ids, purge=purge, scope=scope)
    if as_json:
        output.dump(done)
    elif purge:
        output.say(f"Erased {count(len(done.ids), 'fact')}.")
        if done.distilled:
            output.say(f"These were distilled from it, and remain: {' '.join(done.distilled)}")
        if done.may_remain_in:
            output.say(
                "The text may remain in these, in backups saved elsewhere, and in git's history:"
            )
            output.say("\n".join(f"  {path}" for path in done.may_remain_in))
    else:
        hint = " `glia undo` takes that back." if done.ids else ""
        output.say(f"Forgot {count(len(done.ids), 'fact')}.{hint}")


@click.command()
@click.argument("ids", nargs=-1)
@options.in_scope
@options.as_json
def undo(ids: Sequence[str], scope: str | None, as_json: bool) -> None:
    """Take back the last forget, or a fact's last change.

    \b
    Example:
      glia undo
      glia undo expiry
    """
    _report_ids("undone", options.memory().undo(*ids, scope=scope), as_json)


@click.command()
@click.argument("ids", nargs=-1, required=True)
@options.in_scope
@options.as_json
def confirm(ids: Sequence[str], scope: str | None, as_json: bool) -> None:
    """Say that facts still hold, which ends any doubt of them.

    If an id names no fact, none is confirmed. For several ids, the JSON is an array.

    \b
    Example:
      glia review
      glia confirm expiry retry-limit
    """
    done = options.memory().confirm(ids, scope=scope)
    if as_json and len(ids) > 1:
        output.dump(done)
    else:
        for each in done:
            reports.learned(each, as_json)


@click.command()
@click.argument("id")
@click.option("--remove", is_flag=True, help="Unpin it.")
@options.in_scope
@options.as_json
def pin(id: str, remove: bool, scope: str | None, as_json: bool) -> None:
    """Put a fact first in the context for starting work.

    \b
    Example:
      glia pin expiry
    """
    reports.learned(options.memory().pin(id, not remove, scope=scope), as_json)


@click.command()
@click.argument("id")
@options.tags("Its tags from now on; '' for none.")
@click.option("--layer", type=click.Choice(LAYERS), help="Its layer from now on.")
@options.if_revision
@options.in_scope
@options.as_json
def relabel(id: str, as_json: bool, **how: Any) -> None:
    """Change a fact's tags or layer, without confirming it.

    \b
    Example:
      glia relabel expiry --tags auth,tokens
    """
    if how["tags"] is None and how["layer"] is None:
        raise click.UsageError("give --tags or --layer")
    reports.learned(options.memory().relabel(id, **how), as_json)


@click.command()
@click.argument("id")
@click.argument("to")
@click.option("--remove", is_flag=True, help="Remove the link.")
@options.in_scope
@options.as_json
def link(id: str, to: str, remove: bool, scope: str | None, as_json: bool) -> None:
    """Link one fact to another, for `recall --explore`.

    \b
    Example:
      glia link expiry signing
    """
    reports.learned(options.memory().link(id, to, remove=remove, scope=scope), as_json)


@click.command()
@click.argument("id")
@click.argument("result", type=click.Choice(["success", "failure"]))
@options.in_scope
@options.as_json
def outcome(id: str, result: str, scope: str | None, as_json: bool) -> None:
    """Count one success or failure of a procedure.

    \b
    Example:
      glia outcome release success
    """
    reports.learned(options.memory().outcome(id, worked=result == "success", scope=scope), as_json)


@click.command("end-session")
@click.argument("session")
@options.as_json
def end_session(session: str, as_json: bool) -> None:
    """Clear a session's working facts.

    \b
    Example:
      glia end-session review-42
    """
    _report_ids("cleared", options.memory().end_session(session), as_json)


def _report_ids(status: str, ids: Sequence[str], as_json: bool) -> None:
    """Print what happened to some facts: the id if there is one, else how many there are."""
    which = output.inline(ids[0]) if len(ids) == 1 else count(len(ids), "fact")
    output.result({"ids": ids}, f"{status} {which}", as_json)
