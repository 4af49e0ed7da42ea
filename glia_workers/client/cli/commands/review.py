"""The command that lists what needs a decision."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from glia_workers.client.cli import options, output, progress, reports
from glia_workers.client.cli.output import count
from glia_workers.core.project.paths import SCOPES
from glia_workers.core.recall.views.review.agenda import SOURCES
from glia_workers.core.recall.views.review.instructions import dismissed

if TYPE_CHECKING:
    from glia_workers.core.recall.views.review.items import ReviewItem

_WIDTH = 400  # characters of a fact or a line; `glia show` has the rest of a fact
_MOST_FACTS = 10  # that are printed of one conflict


@click.command()
@click.argument(
    "action", type=click.Choice(["list", "dismiss", "accept", "lessons"]), default="list"
)
@click.argument("ids", nargs=-1)
@click.option("--check", is_flag=True, help="Exit with 1 if anything is listed, as CI needs.")
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=click.Choice(list(SOURCES)),
    help="Only items of this kind. Can be repeated.",
)
@click.option("-n", "--limit", type=click.IntRange(1), metavar="N", help="Only the most urgent.")
@click.option("--propose", is_flag=True, help="Have the configured LLM propose verdicts.")
@click.option("--as", "content", metavar="TEXT", help="With accept: learn it in these words.")
@click.option("--to-cloud", is_flag=True, help="With lessons: send conversations to a cloud LLM.")
@click.option("--scope", type=click.Choice(SCOPES), help="Only the project's, or only global.")
@options.as_json
def review(
    action: str, ids: Sequence[str], check: bool, scope: str | None, as_json: bool, **how: Any
) -> None:
    """List what needs a decision, most urgent first.

    That is doubtful facts, conflicts, near-duplicates, and lines of AGENTS.md and its like that
    mention what the repository no longer has. Each comes with the commands that settle it.
    `dismiss` takes items off the list without deciding them.

    Standing instructions that you gave an agent are proposed as facts, for you to `accept` or
    `dismiss`. `lessons` has the configured LLM propose more from the latest conversations.

    \b
    Example:
      glia review
      glia review dismiss instruction-3f9a1c2e
      glia review accept proposal-5d1e07ab
      glia review --check --kind doubt --kind instruction
    """
    content, to_cloud = how.pop("content"), how.pop("to_cloud")
    if bool(ids) != (action in ("dismiss", "accept")) or (ids and (check or any(how.values()))):
        raise click.UsageError("dismiss and accept take ids, and the list takes no ids")
    if (content is not None and action != "accept") or (to_cloud and action != "lessons"):
        raise click.UsageError("--as goes with accept, and --to-cloud with lessons")
    if action == "accept":
        _accept(ids, content, scope, as_json)
        return
    if action == "dismiss":
        _dismiss(ids, scope, as_json)
        return
    memory = options.opened()
    if action == "lessons":
        read = memory.draw_lessons(to_cloud=to_cloud)
        output.note(f"The LLM read {count(read, 'conversation')}.")
        how["kinds"] = how["kinds"] or ["proposal"]
    with progress.shown("Reviewing") as advance:
        items = memory.review(scope=scope, progress=advance, **how)
    output.notes([*memory.notes(writing=True), *memory.review_notes()])
    if as_json:
        output.dump(items)
    else:
        for item in items:
            output.say("\n".join([*_lines(item), ""]))
        output.note(_summary(items))
    if check and items:
        click.get_current_context().exit(1)


def _accept(ids: Sequence[str], content: str | None, scope: str | None, as_json: bool) -> None:
    if scope == "global":
        raise click.UsageError("a proposal becomes a fact of the project; use `learn --global`")
    done = options.memory().accept(*ids, content=content)
    if as_json:
        output.dump(done)
    else:
        for each in done:
            reports.learned(each, as_json)


def _dismiss(ids: Sequence[str], scope: str | None, as_json: bool) -> None:
    done = options.memory().dismiss(*ids, scope=scope)
    text = "\n".join(f"dismissed {output.inline(id)}" for id in done)
    output.result({"ids": done}, text, as_json)
    if any(id.startswith("instruction-") for id in done):
        output.note(f"Commit {dismissed.FILE}, so that it holds for teammates and in CI.")


def _lines(item: "ReviewItem") -> Iterator[str]:
    """Yield an item's heading, what is in question, the evidence, and the ways to settle it."""
    where = f"{item.source}:{item.line}" if item.source else item.id
    scope = " (global)" if item.scope == "global" else ""
    if item.kind == "doubt":
        where = f"{where}, doubt {item.facts[0].doubt:.2f}"
    yield output.inline(f"{where}{scope}: {item.reason}")
    if len(item.facts) > 1:
        for fact in item.facts[:_MOST_FACTS]:
            yield f"  {output.inline(fact.id)}  {fact.at[:10]}  {output.line(fact.content, _WIDTH)}"
    else:
        yield f"  {output.line(item.content, _WIDTH)}"
    yield from (f"    {line}" for line in (item.diff or "").split("\n") if line)
    for remedy in item.remedies:
        yield output.inline(f"  $ {remedy.command}  # {remedy.meaning}")
    if said := item.suggestion:
        yield output.inline(f"  The LLM proposes {said.verdict or 'nothing'}: {said.why}")
        yield from [output.inline(f"  $ {said.command}")] if said.command else ()


def _summary(items: Sequence["ReviewItem"]) -> str:
    if not items:
        return "Nothing needs a decision."
    kinds = Counter(item.kind for item in items)
    return f"To decide: {', '.join(count(number, kind) for kind, number in kinds.items())}."
