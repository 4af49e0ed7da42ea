"""The review over MCP: its list as a model gets it, and the verdicts that are its own."""

import json
import textwrap
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from glia_workers.client.mcp.replies import Reply, tokens
from glia_workers.client.mcp.workspace import Agent
from glia_workers.core.errors import DamagedError, InputError
from glia_workers.core.recall.results import Hit
from glia_workers.core.recall.views.review.instructions import dismissed
from glia_workers.core.recall.views.review.items import ReviewItem

_BUDGET = 3500  # tokens of one reply, which is about ten items
_CHARACTERS, _MOST_FACTS = 600, 6  # of one text, and of one conflict; glia_show has a fact whole
_MOST_ITEMS = 20
_USUAL = ("scope", "project")
_ONLY_LOCAL = ("proposal", "instruction")  # one is private, and the other writes to the checkout
_ADVICE = (
    "Check each against the code, then make one of its calls. Mend an instruction line by editing "
    "it. To confirm several facts, give glia_feedback their ids with commas between. "
    "Only the user can decide a proposal, so ask."
)


def count(agent: Agent) -> int | None:
    """Return how many items wait that the agent may see, or None if a store is damaged."""
    try:
        kinds = agent.memory.waiting(scope=agent.scope(None)).kinds
    except DamagedError:
        return None
    return sum(kinds.get(kind, 0) for kind in _kinds_for(agent))


def listed(agent: Agent) -> Reply:
    """Return the most urgent items. The watcher keeps the index current, so nothing is scanned."""
    items = agent.memory.review(
        kinds=_kinds_for(agent),
        scope=agent.scope(None),
        limit=_MOST_ITEMS,
        scan=False,
        read_only=not (agent.may_write and agent.workspace.is_known_project),
    )
    return _of_items(items).with_notes(agent.memory.review_notes())


def settle(agent: Agent, id: str, verdict: str, scope: str | None) -> Reply:
    """Dismiss an item, or accept a proposal."""
    if agent.is_remote and (verdict == "accept" or id.partition("-")[0] in _ONLY_LOCAL):
        raise InputError("that can be settled only in the checkout itself, with `glia review`")
    if verdict == "accept":
        (done,) = agent.memory.accept(id)
        return Reply(f"{done.status} {done.id}", asdict(done))
    (id,) = agent.memory.dismiss(id, scope=agent.scope(scope))
    reply = Reply(f"dismissed {id}", {"id": id, "status": "dismissed"})
    is_line = id.startswith("instruction-")
    return reply.with_notes([f"It is in {dismissed.FILE}, to be committed."] if is_line else [])


def confirm(agent: Agent, hits: Sequence[Hit]) -> Reply:
    """Confirm several facts, unless one of the hits is not a fact."""
    if others := [hit.id for hit in hits if hit.kind != "fact"]:
        raise InputError(f"confirm is for facts, and {others[0]!r} is none")
    ids = [agent.memory.confirm(hit.id, scope=hit.scope).id for hit in hits]
    return Reply(f"confirmed {', '.join(ids)}", {"ids": ids, "status": "confirmed"})


def _kinds_for(agent: Agent) -> list[str]:
    """Return the kinds that an agent may see. Conversations are never served over HTTP."""
    from glia_workers.core.recall.views.review.agenda import SOURCES

    return [kind for kind in SOURCES if not (agent.is_remote and kind == "proposal")]


def _of_items(items: Sequence[ReviewItem]) -> Reply:
    """Return as many of the most urgent items as fit, each with the calls that settle it."""
    shown: list[dict[str, Any]] = []
    for item in items:
        if shown and tokens([*shown, _data(item)]) > _BUDGET:
            break
        shown.append(_data(item))
    if not shown:
        return Reply("Nothing needs a decision.", {"review": []})
    is_cut = len(shown) < len(items) or len(items) == _MOST_ITEMS
    more = ["More may wait: settle or dismiss these, and ask again."] if is_cut else []
    return Reply("\n".join(map(_text, shown)), {"review": shown}).with_notes([_ADVICE, *more])


def _data(item: ReviewItem) -> dict[str, Any]:
    """Return an item with the keys of `review --json`, but for those that say nothing new."""
    fields = asdict(item) | {"content": _cut(item.content), "facts": None, "urgency": None}
    if len(item.facts) > 1:
        facts = [{"id": f.id, "at": f.at[:10], "content": _cut(f.content)} for f in item.facts]
        fields |= {"content": None, "facts": facts[:_MOST_FACTS]}
    fields["remedies"] = [
        {"meaning": each.meaning, "tool": each.tool, "arguments": each.arguments}
        for each in item.remedies
    ]
    return {key: value for key, value in fields.items() if value and (key, value) != _USUAL}


def _text(item: dict[str, Any]) -> str:
    where = f" {item['source']}:{item['line']}" if "line" in item else ""
    heading = " ".join(f"[{item['id']}] {item['kind']}{where}: {item['reason']}".split())
    facts = [f"{fact['id']} ({fact['at']}): {fact['content']}" for fact in item.get("facts", ())]
    said = "\n".join(filter(None, [item.get("content"), *facts, item.get("diff")]))
    calls = (
        f"- {' '.join(each['meaning'].split())}: {each['tool']} {json.dumps(each['arguments'])}"
        for each in item["remedies"]
    )
    # Indented, so that no line of stored text can pass for another item or for a call.
    return "\n".join([heading, textwrap.indent(said, " "), *calls])


def _cut(text: str) -> str:
    return text if len(text) <= _CHARACTERS else text[: _CHARACTERS - 1] + "…"
