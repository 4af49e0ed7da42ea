"""Scores as the sum of named parts, and the arithmetic that all kinds of hit share."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.store.search.segments import Positions

Scores = NDArray[np.float64]
Shares = Mapping[str, float]  # how much each term of a query counts


@dataclass(slots=True)
class Evidence:
    """Scores, as the sum of named parts times named factors.

    Most glyphs of a large store match nothing, so scores are kept only `among` some positions, in
    ascending order. A factor is a function of positions, so that more can be included later.
    """

    among: Positions
    parts: dict[str, Scores]
    factors: dict[str, Callable[[Positions], Scores]] = field(default_factory=dict)
    credit: Scores | None = None  # coverage of the query that is earned without matching words
    is_varied: bool = False  # the scores already allow for a file's other glyphs

    def include(self, wanted: NDArray[np.bool_]) -> None:
        """Add the marked glyphs to `among`, with a score of 0."""
        wanted = wanted.copy()
        wanted[self.among] = True
        if len(among := np.flatnonzero(wanted)) > len(self.among):
            old, self.among = among.searchsorted(self.among), among
            self.parts = {name: spread(part, old, len(among)) for name, part in self.parts.items()}
            self.credit = None if self.credit is None else spread(self.credit, old, len(among))

    def credit_at_least(self, credit: Scores) -> None:
        """Raise each glyph's `credit` to this value, if it is lower."""
        self.credit = credit if self.credit is None else np.maximum(self.credit, credit)

    def total(self) -> Scores:
        """Return the score of each glyph in `among`."""
        first, *others = self.parts.values()
        total = first.copy()
        for part in others:
            total += part
        for factor in self.factors.values():
            total *= factor(self.among)
        return total


def spread(scores: Scores, to: Positions, size: int) -> Scores:
    """Return an array of `size` zeros, with the scores placed at the positions `to`."""
    wider = np.zeros(size)
    wider[to] = scores
    return wider


def saturated(counts: Scores, relative_length: Scores, k1: float, b: float) -> Scores:
    """Return BM25's term frequency (Robertson and Zaragoza).

    It is 1 for one use in a text of mean length.
    """
    return counts * (k1 + 1) / (counts + k1 * (1 - b + b * relative_length))


def rarity(holders: int, among: int) -> float:
    """Return BM25's inverse document frequency, in the form that is never negative."""
    return math.log1p((among - holders + 0.5) / (holders + 0.5))


def shares_of(weights: Mapping[str, float]) -> dict[str, float]:
    """Scale weights so that they add up to 1."""
    whole = sum(weights.values()) or 1.0
    return {term: weight / whole for term, weight in weights.items()}
