"""Whether the right fact reaches an agent at a prompt, and otherwise nothing does."""

import uuid
from typing import Any

from glia_workers import Memory, Occasion

_FIRST_HITS = 5


def measure(data: dict[str, Any], memory: Memory) -> dict[str, int]:
    """Send each of a set's prompts in a new conversation, and count the outcomes.

    The memory must be scanned at the set's commit `before`, and have its facts under their ids.
    """
    wanting = [prompt for prompt in data["prompts"] if prompt["wants"]]
    unrelated = [prompt["prompt"] for prompt in data["prompts"] if not prompt["wants"]]
    given = [(set(each["wants"]), _delivered(memory, each["prompt"])) for each in wanting]
    return {
        "prompts that want a fact": len(wanting),
        "a wanted fact was given": sum(bool(wants & ids) for wants, ids in given),
        "only other facts were given": sum(bool(ids) and not wants & ids for wants, ids in given),
        "facts given for them in all": sum(len(ids) for _, ids in given),
        "unrelated prompts": len(unrelated),
        "silence": sum(not _delivered(memory, prompt) for prompt in unrelated),
        "recall says that no fact matched well": sum(_is_weak(memory, p) for p in unrelated),
        "in the first five hits": sum(_is_early(memory, each, None) for each in wanting),
        "in the first five facts": sum(_is_early(memory, each, "fact") for each in wanting),
    }


def _delivered(memory: Memory, prompt: str) -> set[str]:
    occasion = Occasion("prompt", "benchmark", uuid.uuid4().hex, prompt=prompt)
    return {fact.id for fact in memory.deliver(occasion).facts}


def _is_weak(memory: Memory, prompt: str) -> bool:
    return not memory.recall(prompt, kind="fact").matched_well


def _is_early(memory: Memory, prompt: dict[str, Any], kind: str | None) -> bool:
    hits = memory.recall(prompt["prompt"], kind=kind).hits[:_FIRST_HITS]
    return any(hit.id in prompt["wants"] for hit in hits)
