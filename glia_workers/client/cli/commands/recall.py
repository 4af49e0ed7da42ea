"""Commands that read the memory."""

import sys
from typing import Any

import click

from glia_workers.client.cli import options, output, remote
from glia_workers.core import limits
from glia_workers.core.model.fact import Fact
from glia_workers.core.recall.results import fact_hit


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option(
    "-k", "--limit", type=click.IntRange(1), default=10, metavar="N", help="At most N hits (10)."
)
@options.kind
@options.filters
@options.as_of
@click.option("--explore", is_flag=True, help="Add callers, callees, imports and linked facts.")
@click.option("--adapt", is_flag=True, help="Count the first hits as used, so that it learns.")
@click.option("--explain", is_flag=True, help="Show each signal's part in each score.")
@click.option("--full", is_flag=True, help="Print each hit whole, not only its best lines.")
@options.from_backup
@options.as_json
def recall(
    query: tuple[str, ...], backup: str | None, full: bool, as_json: bool, **how: Any
) -> None:
    """Find the facts and code that match a query.

    The best few commits and conversations follow them. The query '*' lists the facts that pass
    the filters, and '-' reads the query from stdin.

    \b
    Example:
      glia recall "authentication session token"
      glia recall - < issue.md    # a whole issue or traceback
      glia recall "why do we retry" --kind fact --json
      glia recall "session expiry" --kind commit --since 2024-01-01
      glia recall '*' --tags todo
    """
    from glia_workers.client.cli import hits

    if how["adapt"]:
        remote.decline()  # an answer that was lost on its way would count the use twice
    memory = options.opened(backup, how["scope"])
    if not memory.exists:
        raise click.ClickException(output.plain("\n".join(memory.notes())))
    found = memory.recall(_piped() if query == ("-",) else " ".join(query), **how)
    output.notes(found.notes)
    if as_json:
        output.dump(found)
    elif found.hits or found.past:
        hits.show([*found.hits, *found.past], found.query, full=full)
        if found.related:
            output.note(f"Related: {output.line(', '.join(found.related), 300)}")
    else:
        output.note("Nothing matches.")


def _piped() -> str:
    """Return the text on stdin, which only the command's own process can read."""
    remote.decline()
    from glia_workers.core.exchange import fact_file

    return fact_file.text_of(fact_file.read_stream(sys.stdin.buffer, "stdin"), "stdin")


@click.command()
@click.argument("query", nargs=-1)
@click.option(
    "--budget",
    type=click.IntRange(limits.SMALLEST_BUDGET),
    default=2000,
    metavar="N",
    help="At most N tokens (2000).",
)
@options.kind
@options.filters
@options.as_of
@options.from_backup
@options.as_json
def context(query: tuple[str, ...], backup: str | None, as_json: bool, **how: Any) -> None:
    """Print one block of facts and code for a prompt.

    With no query, it is what an agent should know when it starts.

    \b
    Example:
      glia context "how are sessions signed" --budget 1500
    """
    if not "".join(query).strip():
        remote.decline()  # a warm process keeps parts of this for its hooks, and they can lag
    found = options.opened(backup, how["scope"]).context(" ".join(query), **how)
    output.notes(found.notes)
    if as_json:
        output.dump(found)
    elif found.text:
        output.say(found.text)


@click.command("list")
@options.fact_or_conversation
@click.option("--stale", is_flag=True, help="Facts whose code has changed at all.")
@options.filters
@options.as_of
@options.from_backup
@options.as_json
def list_(kind: str | None, backup: str | None, as_json: bool, **filters: Any) -> None:
    """List the facts, or the conversations, oldest first.

    \b
    Example:
      glia list --tags auth --since 7d
      glia list --kind conversation --branch main
    """
    memory = options.memory(backup, filters["scope"], writing=False)
    if kind == "conversation":
        from glia_workers.client.cli import conversations

        if filters.pop("stale"):
            raise click.UsageError("only facts can be --stale")
        conversations.show_list(memory, filters, as_json)
        return
    facts = memory.list(**filters)
    if as_json:
        output.dump(facts)
        return
    output.table((output.line(fact.id, 1000), _summary(fact, filters["stale"])) for fact in facts)
    output.note(output.count(len(facts), "fact"))


def _summary(fact: Fact, with_staleness: bool) -> str:
    """Return a fact on one line: the start of its text, its tags, and any warnings."""
    parts = [output.line(fact.content)]
    if fact.scope == "global":
        parts.append("(global)")
    parts += [f"#{tag}" for tag in fact.tags]
    warnings = fact_hit(fact, 0).warnings
    if with_staleness and fact.stale:
        warnings.append(f"STALE: {fact.stale_reason}")
    return " ".join([*parts, *(f"[{warning}]" for warning in warnings)])


@click.command()
@click.option(
    "-k", "--limit", type=click.IntRange(1), default=20, metavar="N", help="At most N (20)."
)
@options.as_json
def changes(limit: int, as_json: bool) -> None:
    """Show the files that were indexed most recently.

    \b
    Example:
      glia changes -k 5
    """
    changed = options.memory(writing=False).changes(limit=limit)
    if as_json:
        output.dump(changed)
        return
    output.table(
        (output.when(c.at), c.event, f"+{c.chunks_added} -{c.chunks_removed} chunks", c.path)
        for c in changed
    )
