"""What navigation costs: the time to index and to answer, and the length of an answer."""

import os
import random
from collections.abc import Callable, Sequence
from functools import partial

from benchmarks.navigation.truth import Definition
from benchmarks.speed.timing import p50, p95, seconds, shown
from glia_workers import Memory

_TIMED_DEFINITIONS = 200
_READ_DEFINITIONS = 40  # each costs a process of each system


def sample(definitions: Sequence[Definition], size: int) -> list[Definition]:
    """Return at most `size` definitions, the same ones in every run."""
    return random.Random(0).sample(definitions, min(size, len(definitions)))


def indexing(name: str, run_process: Callable[[], object]) -> list[str]:
    """Run a system's indexing command, and return its row."""
    before = os.times()
    elapsed = seconds(run_process)
    after = os.times()
    used = after.children_user - before.children_user
    used += after.children_system - before.children_system
    return [f"Indexing, {name}", f"{shown(elapsed)}, and {shown(used)} of CPU"]


def answering(memory: Memory, definitions: Sequence[Definition]) -> list[list[str]]:
    """Time a warm `show` of a definition and a warm recall of its symbol, by turns."""
    times: dict[str, list[float]] = {"show": [], "recall": []}
    for definition in sample(definitions, _TIMED_DEFINITIONS):
        actions = {
            "show": partial(memory.show, definition.key),
            "recall": partial(memory.recall, definition.symbol),
        }
        for action in actions.values():
            action()
        for name, action in actions.items():
            times[name].append(seconds(action))
    return [
        [f"Warm {name} ({len(each)})", f"median {shown(p50(each))}, p95 {shown(p95(each))}"]
        for name, each in times.items()
        if each
    ]


def characters(
    name: str, text: Callable[[Definition], str], definitions: Sequence[Definition]
) -> list[str]:
    """Return the row for the length of a system's answers."""
    lengths = [len(text(definition)) for definition in sample(definitions, _READ_DEFINITIONS)]
    summary = f"median {p50(lengths):,.0f}, p95 {p95(lengths):,.0f}"
    return [f"Characters per answer, {name} ({len(lengths)})", summary]
