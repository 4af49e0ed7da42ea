"""Terms to vectors, with no model: a weighted superposition of hashed ±1 patterns.

A vector depends on its own text alone and is the same on every machine. Rarity is a property of a
store, so it is applied to the query's vector instead.
"""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.hdm.memo import memo
from glia_workers.core.hdm.tokens import STOP_TERMS

VERSION = "hash-1"  # names this encoding; change it if any text's terms or vector would change
DIMENSION = 1024
# Components lie in -7..7, so two fit a byte on disk. At this spread, rounding and clipping
# together keep a cosine of 0.99 with the exact vector.
_LARGEST = 7
_SPREAD = 2.5  # the standard deviation of a vector's components
_TEXTS_AT_ONCE = 16  # texts encoded in one matrix product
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
    """Return one immutable vector for each text, given its term counts.

    Texts are encoded in batches, because neighbours in a file share most of their terms.
    """
    vectors = np.empty((len(texts), DIMENSION), np.int8)
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        some = texts[start : start + _TEXTS_AT_ONCE]
        terms = list(chain.from_iterable(some))
        column = dict(zip(dict.fromkeys(terms), count()))
        repeats = np.fromiter(chain.from_iterable([text.values() for text in some]), np.float32)
        weights = np.zeros((len(some), len(column)), np.float32)
        rows = np.repeat(np.arange(len(some)), [len(text) for text in some])
        columns = np.fromiter(map(column.__getitem__, terms), np.intp)
        # 2 + floor(log2 count): a repeated term counts for more, but not much more.
        weights[rows, columns] = np.frexp(repeats)[1] + 1
        weights[:, [column[term] for term in STOP_TERMS.intersection(column)]] = 0
        totals = _sum_patterns(weights, list(column)).astype(np.float64)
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


def unpack(blobs: Sequence[bytes]) -> Vector:
    """Return one row for each packed vector. Raise ValueError if one has the wrong dimension."""
    if any(not isinstance(blob, bytes) or len(blob) != DIMENSION // 2 for blob in blobs):
        raise ValueError(f"a vector does not have {DIMENSION} dimensions")
    packed = np.frombuffer(b"".join(blobs), np.uint8).reshape(len(blobs), DIMENSION // 2)
    return _frozen(np.hstack([packed >> 4, packed & 15]).view(np.int8) - np.int8(8))


def _sum_patterns(weights: NDArray[np.float32], features: Sequence[str]) -> NDArray[np.float32]:
    """Return Σ weight × (±1 pattern). The last axis of `weights` runs over the features."""
    total = np.zeros((*weights.shape[:-1], DIMENSION), np.float32)
    for start in range(0, len(features), _FEATURES_AT_ONCE):
        some = slice(start, start + _FEATURES_AT_ONCE)
        total += weights[..., some] @ patterns(features[some]).astype(np.float32)
    # The patterns are bits, and 2 × bit - 1 turns them into ±1.
    total *= 2
    total -= weights.sum(axis=-1, keepdims=True)
    return total


def _frozen(vector: Vector) -> Vector:
    vector.flags.writeable = False
    return vector
