"""Terms to vectors, with no model: a weighted superposition of hashed ±1 patterns.

A vector depends on its own text alone and is the same on every machine. Rarity is a property of a
store, so it is applied to the query's vector instead.
"""

import hashlib
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.hdm.tokens import STOP_TERMS

VERSION = "hash-1"
DIMENSION = 1024
# Components lie in -7..7, so two fit a byte on disk. At this spread, rounding and clipping
# together keep a cosine of 0.99 with the exact vector.
_LARGEST = 7
_SPREAD = 2.5

Vector = NDArray[np.int8]


@lru_cache(maxsize=1 << 16)
def _pattern(feature: str) -> bytes:
    return hashlib.shake_128(feature.encode("utf-8", "surrogatepass")).digest(DIMENSION // 8)


def patterns(features: Sequence[str]) -> NDArray[np.uint8]:
    """One row of hashed bits for each feature."""
    packed = np.frombuffer(b"".join(map(_pattern, features)), np.uint8)
    return np.unpackbits(packed).reshape(len(features), DIMENSION)


def superpose(weights: Mapping[str, float]) -> NDArray[np.float32]:
    """Σ weight × (±1 pattern). Exact, in any order, while the weights are small integers."""
    factors = np.fromiter(weights.values(), np.float32, len(weights))
    features = list(weights)
    total = np.full(DIMENSION, -factors.sum(), np.float32)
    step = 1024  # bounds the memory that a very long fact takes
    for start in range(0, len(features), step):
        bits = patterns(features[start : start + step]).astype(np.float32)
        total += 2 * (factors[start : start + step] @ bits)
    return total


def encode(counts: Mapping[str, int]) -> Vector:
    """The immutable vector of a text, from how often each of its terms occurs."""
    # bit_length is 1 + floor(log2 count): a repeated term counts for more, but not much more.
    weights = {term: n.bit_length() + 1 for term, n in counts.items() if term not in STOP_TERMS}
    total = superpose(weights).astype(np.float64)
    if energy := total @ total:
        total *= _SPREAD * np.sqrt(DIMENSION / energy)
    return _frozen(np.rint(total).clip(-_LARGEST, _LARGEST).astype(np.int8))


def resonance(query: NDArray[np.float32], vectors: Vector) -> NDArray[np.float64]:
    """The cosine between a query and each row of `vectors`."""
    # einsum sums every row in the same order, so equal rows score equally wherever they stand.
    rows = vectors.astype(np.float32)
    norms = np.sqrt(np.einsum("ij,ij->i", rows, rows) * np.einsum("i,i", query, query))
    cosines: NDArray[np.float64] = np.einsum("ij,j->i", rows, query) / np.maximum(norms, 1e-9)
    return cosines.astype(np.float64)


def pack(vector: Vector) -> bytes:
    nibbles = (vector + 8).view(np.uint8)
    return (nibbles[: DIMENSION // 2] << 4 | nibbles[DIMENSION // 2 :]).tobytes()


def unpack(blobs: Sequence[bytes]) -> Vector:
    """One row for each packed vector. Raises ValueError if one has the wrong dimension."""
    if any(not isinstance(blob, bytes) or len(blob) != DIMENSION // 2 for blob in blobs):
        raise ValueError(f"a vector does not have {DIMENSION} dimensions")
    packed = np.frombuffer(b"".join(blobs), np.uint8).reshape(len(blobs), DIMENSION // 2)
    return _frozen(np.hstack([packed >> 4, packed & 15]).view(np.int8) - np.int8(8))


def _frozen(vector: Vector) -> Vector:
    vector.flags.writeable = False
    return vector
