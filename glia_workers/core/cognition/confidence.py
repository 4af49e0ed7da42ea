"""Confidence as the distance that evidence has moved a belief.

A fact is a diagonal Gaussian around its vector, with variance 1 at first. Each use observes the
vector again, and the conjugate update adds that observation's precision and leaves the mean.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from glia_workers.core.cognition.usage import Usage

# The precision that a use and a point of trust add. Vouching for a fact says more than reading it.
_PER_USE, _PER_TRUST = 0.25, 1.0


def variance(usage: Usage) -> float:
    """Return a fact's variance, which starts at 1 and shrinks with use and trust."""
    return 1 / (1 + max(_PER_USE * usage.uses + _PER_TRUST * usage.trust, 0))


def fisher_rao(
    mean: ArrayLike, var: ArrayLike, other_mean: ArrayLike, other_var: ArrayLike
) -> float:
    """Return the geodesic distance between diagonal Gaussians.

    Each dimension is a hyperbolic half-plane in (μ/√2, σ), and their distances add in squares:
    dᵢ = √2 · arcosh(1 + ((μ₁-μ₂)²/2 + (σ₁-σ₂)²) / (2σ₁σ₂)).
    """
    one, other = np.sqrt(var), np.sqrt(other_var)
    apart = np.subtract(mean, other_mean) ** 2 / 2 + (one - other) ** 2
    return float(np.sqrt(2 * np.sum(np.arccosh(1 + apart / (2 * one * other)) ** 2)))


def confidence(usage: Usage) -> float:
    """Return a fact's confidence, from 0 to below 1.

    Every dimension moves alike, so the distance is measured in one.
    """
    return _confidence_at(variance(usage))


@lru_cache(maxsize=1024)  # a recall asks for dozens, of which nearly all are the same
def _confidence_at(var: float) -> float:
    return float(np.tanh(fisher_rao(0, 1, 0, var) / 2))
