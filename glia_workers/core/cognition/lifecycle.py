"""Placing facts in tiers, by Langevin dynamics on the Poincaré ball.

A use puts a fact at the centre. From there it diffuses in the potential U = k·d²/2, where d is the
hyperbolic distance from the centre and the stiffness k grows with activation and trust. Diffusion
in hyperbolic space drifts outward at a steady speed, which only such a potential can balance, and
they balance at k·d·tanh d ≈ 1.

The path is always run afresh from the last use, with noise seeded by the fact's id. So a place
depends on the fact's uses and on the tick alone, and not on when it was last worked out.
"""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.cognition.activation import base_level

TIERS = ("active", "warm", "cold", "archived")  # their positions are stored
_EDGES = (1.1, 2.0, 3.6)  # the borders between tiers, in hyperbolic distance from the centre
_DIMENSION = 32  # of the ball; the more there are, the less noise moves a fact between tiers
_STEPS = 32  # in the simulation of one path
_STIFFNESS = 16.0  # k for a fact with no trust and one use just now
_PER_TRUST, _MOST_TRUST = 0.3, 4  # what a point of trust adds to ln k, and how many points count
_OLDEST = 10**6  # the greatest age in ticks; further out, a float cannot tell a point from the rim
_BATCH = 2048  # facts simulated together

Points = NDArray[np.float64]


class FactActivity(NamedTuple):
    """The parts of a fact's history that decide its tier."""

    id: str
    ticks: Sequence[int]  # when it was learned, and its latest uses
    trust: int = 0
    pinned: bool = False


def tiers(lives: Sequence[FactActivity], now: int) -> list[int]:
    """Return each fact's tier, as a position in `TIERS`. A pinned fact is always active."""
    found = np.searchsorted(_EDGES, distances(lives, now)).tolist()
    return [0 if life.pinned else tier for life, tier in zip(lives, found, strict=True)]


def distances(lives: Sequence[FactActivity], now: int) -> Points:
    """Return each fact's hyperbolic distance from the centre at the tick `now`."""
    batches = (lives[start : start + _BATCH] for start in range(0, len(lives), _BATCH))
    return np.concatenate([np.zeros(0), *(_simulate(batch, now) for batch in batches)])


def _simulate(lives: Sequence[FactActivity], now: int) -> Points:
    """Run each fact's path from its last use until `now`, and return how far out it ends."""
    activation = np.array([base_level(life.ticks, now) for life in lives])
    trust = np.clip([life.trust for life in lives], -_MOST_TRUST, _MOST_TRUST)
    stiffness = _STIFFNESS * np.exp(activation + _PER_TRUST * trust)
    # Time runs as the logarithm of age, so that one number of steps serves any age.
    ages = np.clip([now - max(life.ticks) for life in lives], 0, _OLDEST)
    step = np.log1p(ages) * 1.5 / _STEPS
    shrink = np.exp(-stiffness * step)[:, None]  # the potential's own flow, exactly
    # Kicks of ±1 are as good as Gaussian ones here, and a hash gives the same on every machine.
    size = _STEPS * _DIMENSION // 8
    seeds = b"".join(hashlib.shake_128(life.id.encode()).digest(size) for life in lives)
    bits = np.unpackbits(np.frombuffer(seeds, np.uint8)).reshape(len(lives), _STEPS, _DIMENSION)
    kick = (np.tanh(np.sqrt(2 * step) / 2) / np.sqrt(_DIMENSION))[:, None]
    points = np.zeros((len(lives), _DIMENSION))
    for turn in range(_STEPS):
        points = _moebius_sum(points, kick * (2.0 * bits[:, turn] - 1))
        radius = np.sqrt(_dot(points, points))
        points *= np.tanh(shrink * np.arctanh(radius)) / np.maximum(radius, 1e-300)
    settled: Points = 2 * np.arctanh(np.sqrt(_dot(points, points)))[:, 0]
    return settled


def _moebius_sum(x: Points, y: Points) -> Points:
    """Return x ⊕ y, the ball's addition: the point that is to x as y is to the centre."""
    xy, xx, yy = _dot(x, y), _dot(x, x), _dot(y, y)
    return ((1 + 2 * xy + yy) * x + (1 - xx) * y) / (1 + 2 * xy + xx * yy)


def _dot(x: Points, y: Points) -> Points:
    """Return the dot product of each pair of rows, as a column."""
    products: Points = np.einsum("ij,ij->i", x, y)[:, None]
    return products
