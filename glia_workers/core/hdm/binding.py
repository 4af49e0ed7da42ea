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
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.hdm.encoding import DIMENSION
from glia_workers.core.hdm.matrices import product
from glia_workers.core.hdm.memo import clearable

_BINS = DIMENSION // 2 + 1  # frequencies in the spectrum of a real vector
# The standard deviation of a key's components. At 2, rounding adds 2% of noise, and a full region
# still fits 16 bits.
_KEY_SPREAD = 2
_KEY_NORM = _KEY_SPREAD * np.sqrt(DIMENSION)
_PHASES = _KEY_NORM * np.exp(2j * np.pi * np.arange(256) / 256)  # one for each value of a byte
# How many target keys are cached, at a kilobyte each. Code calls the same few names over and over.
_TARGETS_KEPT = 8192
_recent_targets: dict[tuple[str, str], bytes] = clearable({})

Sum = NDArray[np.int32]
Spectra = NDArray[np.complex128]


class Relationship(NamedTuple):
    """A directed link between two names: `source` calls, imports, inherits or contains `target`."""

    source: str
    kind: str
    target: str


def bind(groups: Sequence[Sequence[Relationship]]) -> Sum:
    """Return one row for each group of relationships: the sum of their contributions."""
    # Convolution is linear, so a source's targets are added up first and transformed once.
    runs = [
        (number, source, list(run))
        for number, group in enumerate(groups)
        for source, run in groupby(group, attrgetter("source"))
    ]
    totals = np.zeros((len(groups), DIMENSION), np.int32)
    if runs:
        numbers, sources, members = zip(*runs, strict=True)
        targets = _target_keys([(r.kind, r.target) for run in members for r in run])
        run_of = np.repeat(np.arange(len(runs)), [len(run) for run in members])
        products = source_spectra(sources)
        target_sums = _sum_by_group(targets.astype(np.float32), run_of)
        products *= np.fft.rfft(target_sums.astype(np.float64))
        sums = _sum_by_group(products.view(np.float64), np.array(numbers)).view(np.complex128)
        totals[: len(sums)] = np.rint(np.fft.irfft(sums))
    return totals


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
    """Return the spectrum of each name's key, for use as the source of a relationship."""
    return np.fft.rfft(_keys(names))


def target_spectra(targets: Sequence[tuple[str, str]]) -> Spectra:
    """Return the spectrum of each (kind, name) pair's key, for use as a target."""
    return np.fft.rfft(_target_keys(targets).astype(np.float64))


def _sum_by_group(rows: NDArray[Any], group_of: NDArray[np.intp]) -> NDArray[Any]:
    """Add up the rows of each group, in one matrix product. `group_of` must be ascending."""
    membership = np.arange(group_of[-1] + 1)[:, None] == group_of
    return product(membership.astype(rows.dtype), rows)


def _target_keys(targets: Sequence[tuple[str, str]]) -> NDArray[np.int8]:
    """Return the key of each (kind, name) pair: the name's key, permuted for the kind."""
    known = {target: _recent_targets.get(target, b"") for target in targets}
    if new := [target for target, key in known.items() if not key]:
        if len(_recent_targets) > _TARGETS_KEPT:
            _recent_targets.clear()
        for target, key in zip(new, _keys([name for _, name in new]).astype(np.int8), strict=True):
            known[target] = _recent_targets[target] = key[_permutation(target[0])].tobytes()
    keys = b"".join(map(known.__getitem__, targets))
    return np.frombuffer(keys, np.int8).reshape(len(targets), DIMENSION)


def _keys(names: Sequence[str]) -> NDArray[np.float64]:
    """Return each name's key: a vector of small integers whose phases come from the name's hash."""
    hashes = b"".join(hashlib.shake_128(b"key " + name.encode()).digest(_BINS) for name in names)
    spectra = _PHASES[np.frombuffer(hashes, np.uint8).reshape(len(names), _BINS)]
    # A real vector has no phase at these two frequencies. Leaving them out keeps keys unbiased.
    spectra[:, 0] = spectra[:, -1] = 0
    keys: NDArray[np.float64] = np.rint(np.fft.irfft(spectra))
    return keys


@cache
def _permutation(kind: str) -> NDArray[np.intp]:
    """Return the fixed shuffle of dimensions that marks a target with a kind of relationship."""
    noise = hashlib.shake_128(b"kind " + kind.encode()).digest(4 * DIMENSION)
    return np.argsort(np.frombuffer(noise, "<u4"), kind="stable")
