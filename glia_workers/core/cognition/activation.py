"""ACT-R's base-level activation: B = ln Σ t^-0.5, over the ages t of a memory's uses."""

import math
from collections.abc import Iterable

_DECAY = 0.5  # the exponent by which a use fades with age


def base_level(ticks: Iterable[int], now: int) -> float:
    """Return B for uses at these ticks. It is 0 for one use just now, and -∞ for none."""
    total = sum((max(now - tick, 0) + 1) ** -_DECAY for tick in ticks)
    return math.log(total) if total else -math.inf


def prior(ticks: Iterable[int], now: int) -> float:
    """Return ACT-R's probability of retrieval, a logistic function of B.

    It is 0 for no use, one half for a single use some fifty ticks ago, and always below 1.
    """
    odds = math.exp(base_level(ticks, now) + 2)
    return odds / (1 + odds)
