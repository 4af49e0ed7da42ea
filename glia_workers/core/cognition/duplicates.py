"""Facts that say nearly the same, found without comparing all pairs.

Alike vectors share most of their signs. Sorting by one band of signs at a time makes such vectors
neighbours in some band, and only neighbours are compared.
"""

import re

import numpy as np

from glia_workers.core.hdm.encoding import DIMENSION, Vector

_ALIKE = 0.85  # the least cosine between two duplicates
_BAND = 16  # signs in a band
_AT_ONCE = 4096  # vectors or pairs handled in one step, which bounds the memory used
_WORD = re.compile(r"n't|\w+?(?=n't)|\w+|[=!<>&|+*]+")
# Words that change the meaning even if all else is equal: operators, numbers, negations, order.
_DECISIVE = re.compile(
    r"\W+|.*\d.*|not|no|nor|none|neither|never|cannot|without|before|after|from|to|n't"
)


def pairs(vectors: Vector) -> dict[tuple[int, int], float]:
    """Return the cosine of each pair of rows that are nearly the same, keyed by their numbers."""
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
    """Return whether two texts have their shared and decisive words in the same order.

    A vector hardly notices a number, a "not" or the order of words, which can be all that matters.
    """
    first, second = (_WORD.findall(text.lower().replace("’", "'")) for text in (one, other))
    kept = set(first) & set(second) - {"the", "a", "an"}
    kept.update(filter(_DECISIVE.fullmatch, first + second))
    return [word for word in first if word in kept] == [word for word in second if word in kept]
