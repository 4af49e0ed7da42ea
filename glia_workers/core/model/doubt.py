"""Doubt: how likely a fact is to be no longer true, and why."""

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
