"""Doubt: how likely a fact is to be no longer true, and why."""

import math
from collections.abc import Iterable
from typing import NamedTuple

DOUBTFUL = 0.5  # from this value on, people and agents are warned
ABOUT_GONE = 0.75  # for a fact whose code no longer exists anywhere


class Doubt(NamedTuple):
    """One reason to doubt a fact, with its strength from 0 to 1."""

    value: float
    reason: str


def strongest(doubts: Iterable[Doubt | None]) -> Doubt | None:
    """Return the strongest of some doubts, or None if there is none."""
    return max((doubt for doubt in doubts if doubt and doubt.value), default=None)


def together(doubts: Iterable[Doubt | None]) -> Doubt | None:
    """Add up independent doubts: a and b give 1 - (1 - a)(1 - b), with the stronger's reason."""
    found = [doubt for doubt in doubts if doubt]
    best = strongest(found)
    return best and Doubt(1 - math.prod(1 - doubt.value for doubt in found), best.reason)
