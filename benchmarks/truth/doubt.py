"""Whether doubt tells the facts that a repository's history made untrue from the others."""

from collections.abc import Callable, Sequence
from typing import Any

from glia_workers import Memory
from glia_workers.core.model.doubt import DOUBTFUL


def measure(
    data: dict[str, Any], memory: Memory, go_to_after: Callable[[], None]
) -> dict[str, Any]:
    """Judge a set's facts before and after its change. They must be learned under their ids."""
    early = sum(fact.doubt >= DOUBTFUL for fact in memory.list())
    go_to_after()
    memory.scan()
    facts = {fact.id: fact for fact in memory.list()}
    untrue, true = (
        [facts[each["id"]] for each in data["facts"] if each["true_after"] == label]
        for label in (False, True)
    )
    return {
        "doubt, AUC": _auc([f.doubt for f in untrue], [f.doubt for f in true]),
        "stale, AUC": _auc([f.stale for f in untrue], [f.stale for f in true]),
        f"untrue facts that are doubtful, of {len(untrue)}": sum(
            f.doubt >= DOUBTFUL for f in untrue
        ),
        f"true facts that are doubtful, of {len(true)}": sum(f.doubt >= DOUBTFUL for f in true),
        "doubtful before any change": early,
    }


def _auc(untrue: Sequence[float], true: Sequence[float]) -> float:
    """Return the chance that an untrue fact scores above a true one. A tie counts as half."""
    wins = sum((one > other) + (one == other) / 2 for one in untrue for other in true)
    return round(wins / len(untrue) / len(true), 2)
