"""Terms to vectors, with no model: a weighted superposition of hashed ±1 patterns.

A vector depends on its own text alone and is the same on every machine. Rarity is a property of a
store, so it is applied to the query's vector instead.
"""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.hdm.matrices import product
from glia_workers.core.hdm.memo import memo
from glia_workers.core.hdm.tokens import STOP_TERMS

VERSION = "hash-1"  # names this encoding; change it if any text's terms or vector would change
DIMENSION = 1024
# Components lie in -7..7, so two fit a byte on disk. At this spread, rounding and clipping
# together keep a cosine of 0.99 with the exact vector.
_LARGEST = 7
_SPREAD = 2.5  # the standard deviation of a vector's components
_TEXTS_AT_ONCE = 16  # texts encoded together
_FEW_TERMS = 64  # in a short text, such as most facts
_FEATURES_AT_ONCE = 128  # few enough for their patterns to stay in the processor's cache

Vector = NDArray[np.int8]


@memo(1 << 15)
def _pattern(feature: str) -> bytes:
    return hashlib.shake_128(feature.encode("utf-8", "surrogatepass")).digest(DIMENSION // 8)


def patterns(features: Sequence[str]) -> NDArray[np.uint8]:
    """Return one row of hashed bits for each feature."""
    packed = np.frombuffer(b"".join(map(_pattern, features)), np.uint8)
    return np.unpackbits(packed).reshape(len(features), DIMENSION)


def superpose(weights: Mapping[str, float]) -> NDArray[np.float32]:
    """Return Σ weight × (±1 pattern) over the features.

    The sum is exact, in any order, while the weights are small integers.
    """
    return _sum_patterns(np.fromiter(weights.values(), np.float32, len(weights)), list(weights))


def encode(counts: Mapping[str, int]) -> Vector:
    """Return the immutable vector of a text, given how often each of its terms occurs."""
    vector: Vector = encode_all([counts])[0]
    return vector


def encode_all(texts: Sequence[Mapping[str, int]]) -> Vector:
    """Return one immutable vector for each text, given its term counts."""
    vectors = np.empty((len(texts), DIMENSION), np.int8)
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        some = texts[start : start + _TEXTS_AT_ONCE]
        is_short = all(len(text) <= _FEW_TERMS for text in some)
        totals = (_sum_each(some) if is_short else _sum_together(some)).astype(np.float64)
        energies = np.maximum(np.einsum("ij,ij->i", totals, totals), 1)
        totals *= _SPREAD * np.sqrt(DIMENSION / energies)[:, None]
        np.rint(totals, out=totals)
        vectors[start : start + len(some)] = totals.clip(-_LARGEST, _LARGEST, out=totals)
    return _frozen(vectors)


def resonance(query: NDArray[np.float32], vectors: Vector) -> NDArray[np.float64]:
    """Return the cosine between a query and each row of `vectors`."""
    # einsum sums every row in the same order, so equal rows score equally wherever they stand.
    rows = vectors.astype(np.float32)
    norms = np.sqrt(np.einsum("ij,ij->i", rows, rows) * np.einsum("i,i", query, query))
    cosines: NDArray[np.float64] = np.einsum("ij,j->i", rows, query) / np.maximum(norms, 1e-9)
    return cosines.astype(np.float64)


def pack(vector: Vector) -> bytes:
    """Return a vector in its stored form, with two components in each byte."""
    return pack_all([vector])[0]


def pack_all(vectors: Sequence[Vector]) -> list[bytes]:
    """Return each vector in its stored form: its first half in the high bits of the bytes."""
    nibbles = (np.array(vectors, np.int8).reshape(-1, 2, DIMENSION // 2) + 8).view(np.uint8)
    return [row.tobytes() for row in nibbles[:, 0] * 16 | nibbles[:, 1]]


def is_packed(blob: object) -> bool:
    """Return whether a stored value has the form of a packed vector."""
    return isinstance(blob, bytes) and len(blob) == DIMENSION // 2


def unpack(blobs: Sequence[bytes]) -> Vector:
    """Return one row for each packed vector. Raise ValueError if one has the wrong dimension."""
    if not all(map(is_packed, blobs)):
        raise ValueError(f"a vector does not have {DIMENSION} dimensions")
    packed = np.frombuffer(b"".join(blobs), np.uint8).reshape(len(blobs), DIMENSION // 2)
    return _frozen(np.hstack([packed >> 4, packed & 15]).view(np.int8) - np.int8(8))


def _weights(texts: Sequence[Mapping[str, int]]) -> NDArray[np.int32]:
    """Return the weight of each term of each text: 2 + floor(log2 count), or 0 for a stop word.

    So a repeated term counts for more, but not much more.
    """
    repeats = np.fromiter(chain.from_iterable([text.values() for text in texts]), np.float32)
    is_stop = np.fromiter(map(STOP_TERMS.__contains__, chain.from_iterable(texts)), bool)
    return np.where(is_stop, 0, np.frexp(repeats)[1] + 1)


def _sum_together(texts: Sequence[Mapping[str, int]]) -> NDArray[np.float32]:
    """Return Σ weight × (±1 pattern) for each text, in one matrix product over all their terms.

    That suits long texts, as neighbours in a file share most of their terms.
    """
    terms = list(chain.from_iterable(texts))
    column = dict(zip(dict.fromkeys(terms), count()))
    weights = np.zeros((len(texts), len(column)), np.float32)
    rows = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    weights[rows, np.fromiter(map(column.__getitem__, terms), np.intp)] = _weights(texts)
    return _sum_patterns(weights, list(column))


def _sum_each(texts: Sequence[Mapping[str, int]]) -> NDArray[np.float32] | NDArray[np.int16]:
    """Return the same sums for short texts, by adding up each one's own patterns.

    A pattern has a byte for each bit, so one addition of 64 bits adds eight components.
    """
    weights, sizes = _weights(texts), [len(text) for text in texts]
    starts = np.cumsum([0, *sizes[:-1]])
    if not all(sizes) or (whole := np.add.reduceat(weights, starts)).max() > 255:
        return _sum_together(texts)  # a component would overflow into the next
    bits = patterns(list(chain.from_iterable(texts))).view(np.uint64)
    bits *= weights.astype(np.uint64)[:, None]
    ones: NDArray[np.int16] = np.add.reduceat(bits, starts).view(np.uint8).astype(np.int16)
    return 2 * ones - whole.astype(np.int16)[:, None]


def _sum_patterns(weights: NDArray[np.float32], features: Sequence[str]) -> NDArray[np.float32]:
    """Return Σ weight × (±1 pattern). The last axis of `weights` runs over the features."""
    total = np.zeros((*weights.shape[:-1], DIMENSION), np.float32)
    for start in range(0, len(features), _FEATURES_AT_ONCE):
        some = slice(start, start + _FEATURES_AT_ONCE)
        total += product(weights[..., some], patterns(features[some]).astype(np.float32))
    # The patterns are bits, and 2 × bit - 1 turns them into ±1.
    total *= 2
    total -= weights.sum(axis=-1, keepdims=True)
    return total


def _frozen(vector: Vector) -> Vector:
    vector.flags.writeable = False
    return vector
