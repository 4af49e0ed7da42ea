"""Facts that say nearly the same, found without comparing all pairs.

Alike vectors share most of their signs. Sorting by one band of signs at a time makes such vectors
neighbours in some band, and only neighbours are compared.
"""

import re

import numpy as np

from glia_workers.core.hdm.encoding import DIMENSION, Vector

_ALIKE = 0.85  # resonance
_BAND = 16
_AT_ONCE = 4096
_WORD = re.compile(r"n't|\w+?(?=n't)|\w+|[=!<>&|+*]+")
_DECISIVE = re.compile(
    r"\W+|.*\d.*|not|no|nor|none|neither|never|cannot|without|before|after|from|to|n't"
)


def pairs(vectors: Vector) -> dict[tuple[int, int], float]:
    """Rows that resonate, with how much."""
    count = len(vectors)
    signs = np.concatenate(
        [np.packbits(vectors[at : at + _AT_ONCE] > 0, axis=1) for at in range(0, count, _AT_ONCE)]
    )
    bands = signs.view(">u2").astype(np.int64)
    near = []
    for band in range(DIMENSION // _BAND):
        order = np.argsort(bands[:, band] << _BAND | bands[:, band - 1], kind="stable")
        one, other = np.sort([order[:-1], order[1:]], axis=0)
        is_near = np.bitwise_count(signs[one] ^ signs[other]).sum(axis=1) < DIMENSION // 4
        near.append(one[is_near] * count + other[is_near])
    candidates, found = np.unique(np.concatenate(near)), {}
    for at in range(0, len(candidates), _AT_ONCE):
        one, other = np.divmod(candidates[at : at + _AT_ONCE], count)
        a, b = vectors[one].astype(np.float32), vectors[other].astype(np.float32)
        cosines = (a * b).sum(1) / np.maximum(np.sqrt((a * a).sum(1) * (b * b).sum(1)), 1)
        for row in np.flatnonzero(cosines >= _ALIKE):
            found[int(one[row]), int(other[row])] = float(cosines[row])
    return found


def may_merge(one: str, other: str) -> bool:
    """A vector hardly notices a number, a "not" or an order, which can be all that matters."""
    first, second = (_WORD.findall(text.lower().replace("’", "'")) for text in (one, other))
    kept = set(first) & set(second) - {"the", "a", "an"}
    mine, theirs = (
        [w for w in ws if w in kept or _DECISIVE.fullmatch(w)] for ws in (first, second)
    )
    return mine == theirs
