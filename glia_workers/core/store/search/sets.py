"""Sorted arrays of integers as sets.

numpy's own functions for this import `numpy.ma`, which would add a twentieth to a one-shot recall.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[Any]


def distinct(*arrays: Integers) -> Integers:
    """Return the values that are in any of these arrays, each once and in ascending order."""
    values = np.sort(np.concatenate(arrays))
    is_first = np.ones(len(values), bool)
    is_first[1:] = values[1:] != values[:-1]
    return values[is_first]


def common(one: Integers, other: Integers) -> Integers:
    """Return the values that are in both arrays, neither of which may repeat one."""
    return np.intersect1d(one, other, assume_unique=True)
