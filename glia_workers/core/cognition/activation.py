"""ACT-R's base-level activation: B = ln Σ t^-0.5, over the ages t of a memory's uses."""

import math
from collections.abc import Iterable

_DECAY = 0.5


def base_level(ticks: Iterable[int], now: int) -> float:
    """0 for one use just now, and -∞ for none."""
    total = sum((max(now - tick, 0) + 1) ** -_DECAY for tick in ticks)
    return math.log(total) if total else -math.inf


def prior(ticks: Iterable[int], now: int) -> float:
    """ACT-R's probability of retrieval, a logistic of B: 0 for no use, and always below 1.

    Its threshold is one use some fifty ticks ago.
    """
    odds = math.exp(base_level(ticks, now) + 2)
    return odds / (1 + odds)
