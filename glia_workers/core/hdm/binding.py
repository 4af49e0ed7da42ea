"""Relationships as circular convolutions (Plate's holographic reduced representations).

    contribution = key(source) ⊛ P_kind(key(target))

Keys are unitary before rounding: every frequency has the same amplitude and a hashed phase, so
circular correlation with one key gives the other back. The permutation `P_kind` keeps the direction
and the kind. Keys are small integers, and the FFT is within 1e-9 of their integer convolution, so
rounding makes each contribution exact and subtracting it restores the sum exactly.
"""

import hashlib
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.hdm.encoding import DIMENSION

_BINS = DIMENSION // 2 + 1
_KEY_SPREAD = 2  # rounding then adds 2% of noise, and a full region still fits 16 bits
_KEY_NORM = _KEY_SPREAD * np.sqrt(DIMENSION)
_PHASES = _KEY_NORM * np.exp(2j * np.pi * np.arange(256) / 256)

Sum = NDArray[np.int32]
Spectra = NDArray[np.complex128]


class Relationship(NamedTuple):
    """`source` calls, imports, inherits or contains `target`. Both ends are names."""

    source: str
    kind: str
    target: str


def bind(groups: Sequence[Sequence[Relationship]]) -> Sum:
    """For each group of relationships, the sum of their contributions."""
    sources = list({r.source: None for group in groups for r in group})
    targets = list({(r.kind, r.target): None for group in groups for r in group})
    if not sources:
        return np.zeros((len(groups), DIMENSION), np.int32)
    source_row = {source: row for row, source in enumerate(sources)}
    target_row = {target: row for row, target in enumerate(targets)}
    left, right = source_spectra(sources), target_spectra(targets)
    totals = np.zeros((len(groups), _BINS), np.complex128)
    for total, group in zip(totals, groups, strict=True):
        if group:
            products = left[[source_row[r.source] for r in group]]
            products *= right[[target_row[r.kind, r.target] for r in group]]
            products.sum(axis=0, out=total)
    return np.rint(np.fft.irfft(totals)).astype(np.int32)


def unbind(bound: Sum, known: Spectra, candidates: Spectra) -> NDArray[np.float64]:
    """Correlate `bound` with each known key, and compare the result with each candidate key.

    Entry [i, j] is near 1 if known i is bound to candidate j, and near 0 if it is not. Among n
    relationships the noise has a standard deviation of about √(n / 1024).
    """
    recovered = np.fft.rfft(bound) * known.conj()
    # Parseval: a dot product of real vectors is that of their half spectra, taken twice.
    products = recovered.view(np.float64) @ candidates.view(np.float64).T
    strengths: NDArray[np.float64] = products * (2 / DIMENSION / _KEY_NORM**4)
    return strengths


def source_spectra(names: Sequence[str]) -> Spectra:
    return np.fft.rfft(_keys(names))


def target_spectra(targets: Sequence[tuple[str, str]]) -> Spectra:
    """The keys of (kind, name) pairs."""
    keys = _keys([name for _, name in targets])
    for key, (kind, _) in zip(keys, targets, strict=True):
        key[:] = key[_permutation(kind)]
    return np.fft.rfft(keys)


def _keys(names: Sequence[str]) -> NDArray[np.float64]:
    hashes = b"".join(hashlib.shake_128(b"key " + name.encode()).digest(_BINS) for name in names)
    spectra = _PHASES[np.frombuffer(hashes, np.uint8).reshape(len(names), _BINS)]
    # A real vector has no phase at these two frequencies. Leaving them out keeps keys unbiased.
    spectra[:, 0] = spectra[:, -1] = 0
    keys: NDArray[np.float64] = np.rint(np.fft.irfft(spectra))
    return keys


@cache
def _permutation(kind: str) -> NDArray[np.intp]:
    noise = hashlib.shake_128(b"kind " + kind.encode()).digest(4 * DIMENSION)
    return np.argsort(np.frombuffer(noise, "<u4"), kind="stable")
