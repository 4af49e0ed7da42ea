"""The commands and tool calls that settle an item."""

import shlex

from glia_workers.core.model.fact import Fact
from glia_workers.core.recall.views.review.items import NEW_TEXT, Remedy


def confirm(fact: Fact, meaning: str = "it still holds") -> Remedy:
    command = _command(fact.scope, ["confirm"], fact.id)
    return _feedback("confirm", meaning, command, fact.scope, id=fact.id, verdict="confirm")


def replace(fact: Fact) -> Remedy:
    command = _command(fact.scope, ["learn", NEW_TEXT, "--replaces", fact.id])
    arguments = {"content": NEW_TEXT, "replaces": fact.id, **_scope(fact.scope)}
    return Remedy("replace", "something else holds now", command, "glia_learn", arguments)


def retire(fact: Fact, meaning: str = "it no longer holds") -> Remedy:
    command = _command(fact.scope, ["feedback", "outdated"], fact.id)
    return _feedback("outdated", meaning, command, fact.scope, id=fact.id, verdict="outdated")


def supersede(fact: Fact, by: Fact, verdict: str, meaning: str) -> Remedy:
    if fact.id.startswith("-"):
        command = _command(fact.scope, ["conflicts", "supersede", "--by", by.id], fact.id)
    else:
        command = _command(fact.scope, ["conflicts", "supersede", fact.id, "--by", by.id])
    arguments = {"id": fact.id, "verdict": "outdated", "other": by.id}
    return _feedback(verdict, meaning, command, fact.scope, **arguments)


def both_hold(one: Fact, other: Fact, meaning: str) -> Remedy:
    command = _command(one.scope, ["conflicts", "both-hold"], one.id, other.id)
    arguments = {"id": one.id, "verdict": "both_hold", "other": other.id}
    return _feedback("both_hold", meaning, command, one.scope, **arguments)


def dismiss(id: str, scope: str = "project", meaning: str = "stop asking") -> Remedy:
    command = _command(scope, ["review", "dismiss"], id)
    return _feedback("dismiss", meaning, command, scope, id=id, verdict="dismiss")


def _feedback(name: str, meaning: str, command: str, scope: str, /, **arguments: str) -> Remedy:
    return Remedy(name, meaning, command, "glia_feedback", arguments | _scope(scope))


def _scope(scope: str) -> dict[str, str]:
    return {"scope": scope} if scope == "global" else {}


def _command(scope: str, words: list[str], *ids: str) -> str:
    """Quote a command for a shell. An id may be any text, even one that looks like an option."""
    flag = ["--scope", scope] if scope == "global" else []
    if flag and words[0] == "learn":
        flag = ["--global"]
    if any(id.startswith("-") for id in ids):
        return shlex.join(["glia", *words, *flag, "--", *ids])
    return shlex.join(["glia", *words, *ids, *flag])
