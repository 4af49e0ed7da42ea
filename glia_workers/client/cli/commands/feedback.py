"""Commands by which the memory learns from use, and stays consistent."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from glia_workers.client.cli import options, output, progress, reports
from glia_workers.client.cli.output import count

if TYPE_CHECKING:
    from glia_workers.core.recall.annotate.conflicts import Conflict
    from glia_workers.tasks.upkeep.think import Thought

# The heading for each kind of conflict.
_KINDS = {
    "negation": "One denies the other",
    "value": "They give different values",
    "chain": "Together they do not add up",
    "merge": "Both sides of a merge changed it",
}
_SHOWN = 10  # the most duplicates, and the most problems, that `think` prints


@click.command()
@click.argument("verdict", type=click.Choice(["helpful", "unhelpful", "outdated", "reset"]))
@click.argument("ids", nargs=-1, required=True)
@click.option("-q", "--query", metavar="TEXT", help="What was asked, so that its words lead here.")
@options.in_scope
@options.as_json
def feedback(
    verdict: str, ids: Sequence[str], query: str | None, scope: str | None, as_json: bool
) -> None:
    """Say whether facts or code helped, or that a fact is outdated.

    An id is a fact's, or PATH:SYMBOL. `reset` takes back all that use has done to them.
    An outdated fact stays, marked and ranked lower, until `glia confirm` or `glia undo`.

    \b
    Example:
      glia feedback helpful expiry src/auth.py:issue_token --query "why am I logged out"
      glia feedback outdated old-port
    """
    done = options.memory().feedback(ids, verdict, query=query, scope=scope)
    if as_json:
        output.dump(done)
    else:
        for each in done:
            reports.learned(each, as_json=False)


@click.command()
@click.argument("action", type=click.Choice(["list", "supersede", "both-hold"]), default="list")
@click.argument("ids", nargs=-1)
@click.option("--by", metavar="ID", help="What supersedes it. Default: its newest rival.")
@options.in_scope
@options.from_backup
@options.as_json
def conflicts(
    action: str,
    ids: Sequence[str],
    by: str | None,
    scope: str | None,
    backup: str | None,
    as_json: bool,
) -> None:
    """List the facts that contradict each other, or resolve them.

    `supersede` takes the outdated one. Nothing is deleted: it is marked, and ranks after its
    successor.

    \b
    Example:
      glia conflicts
      glia conflicts supersede old-port --by new-port
      glia conflicts both-hold http-port https-port
    """
    counts = {"list": not ids, "supersede": len(ids) == 1, "both-hold": len(ids) > 1}
    if not counts[action] or (by and action != "supersede"):
        raise click.UsageError("supersede takes one id and --by, both-hold several, and list none")
    memory = options.memory(backup, scope, writing=action != "list")
    if action == "supersede":
        done = memory.supersede(ids[0], by=by, scope=scope)
        if as_json or done.status != "outdated":
            reports.learned(done, as_json)
        else:
            successor = memory.fetch(done.id, scope=scope).superseded_by
            output.say(output.inline(f"{done.id} is superseded by {successor}"))
    elif action == "both-hold":
        reports.learned(memory.both_hold(*ids, scope=scope), as_json)
    elif as_json:
        output.dump(memory.conflicts(scope=scope))
    else:
        _show_conflicts(memory.conflicts(scope=scope))


def _show_conflicts(found: Sequence["Conflict"]) -> None:
    for conflict in found:
        where = " (global)" if conflict.scope == "global" else ""
        output.say(f"{_KINDS[conflict.kind]}{where}:")
        output.table(
            ("", fact.id, (fact.at or fact.updated_at)[:10], output.line(fact.content, 160))
            for fact in conflict.facts
        )
    hint = ", newest first. Run `glia conflicts supersede OUTDATED_ID` or `both-hold ID ID`"
    output.note(count(len(found), "conflict") + (hint if found else ""))


@click.command()
@options.as_json
def think(as_json: bool) -> None:
    """Age the facts, and look for conflicts and duplicates.

    Workers age them by themselves. This also merges brain.ndjson, and returns when
    distilling and embedding have caught up.

    \b
    Example:
      glia think
    """
    with progress.shown("Thinking") as advance:
        done = options.memory().think(progress=advance)
    if as_json:
        output.dump(done)
    else:
        _show_thought(done)
    if done.problems:
        raise click.ClickException(output.plain("\n".join(done.problems[:_SHOWN])))


def _show_thought(done: "Thought") -> None:
    reports.merged(done.merged)
    output.say(f"Facts: {', '.join(f'{n:,} {tier}' for tier, n in done.tiers.items())}.")
    if done.conflicts:
        output.say(f"{count(done.conflicts, 'conflict')}; see `glia conflicts`.")
    for pair in done.duplicates[:_SHOWN]:
        output.say("Nearly the same:")
        facts = zip(pair.ids, pair.contents, strict=True)
        output.table(("", id, output.line(text)) for id, text in facts)
        arguments = shlex.join([pair.ids[1], "--by", pair.ids[0]])
        output.say(f"  To merge: glia conflicts supersede {arguments}")
    if len(done.duplicates) > _SHOWN:
        output.note("--json lists more.")
