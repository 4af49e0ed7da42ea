"""Telling whether a text says what earlier ones say, from their packed vectors.

The share of components in which two vectors differ in sign is about their angle over π (Charikar,
2002). Signs can be compared without unpacking, so only the pairs that are close by them need be.
"""

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.hdm import encoding

_SAME = 0.9  # resonance from which two texts say the same
# Such texts differ in a seventh of their signs, or up to a quarter if one has very few terms.
_MOST_DIFFERING = 0.3 * encoding.DIMENSION
# A packed component is its value plus 8, so its highest bit tells its sign.
_SIGN_BITS = int.from_bytes(b"\x88" * (encoding.DIMENSION // 2))
# The two components in each possible byte. Their order in a vector does not matter to a cosine.
_COMPONENTS = np.array([divmod(byte, 16) for byte in range(256)], np.float32) - 8


class Repeats:
    """Some texts, by their packed vectors, that others may repeat."""

    def __init__(self) -> None:
        self._added: list[tuple[int, bytes]] = []  # each one's signs and vector
        self._directions: dict[bytes, NDArray[np.float32]] = {}

    def add(self, vector: bytes) -> None:
        self._added.append((_signs(vector), vector))

    def count(self, vector: bytes) -> int:
        """Count the added texts that say what this one says."""
        own = _signs(vector)
        close = [
            each for signs, each in self._added if (own ^ signs).bit_count() <= _MOST_DIFFERING
        ]
        if not close:
            return 0
        direction = self._direction(vector)
        return sum(float(direction.dot(self._direction(each))) >= _SAME for each in close)

    def _direction(self, vector: bytes) -> NDArray[np.float32]:
        """Return a vector's components, scaled to a length of 1."""
        if vector not in self._directions:
            unpacked = _COMPONENTS.take(np.frombuffer(vector, np.uint8), axis=0).reshape(-1)
            self._directions[vector] = unpacked / max(float(unpacked.dot(unpacked)) ** 0.5, 1)
        return self._directions[vector]


def _signs(vector: bytes) -> int:
    return int.from_bytes(vector) & _SIGN_BITS
