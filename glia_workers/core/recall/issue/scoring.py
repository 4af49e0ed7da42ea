"""Turning an issue's signals into one score for each chunk.

    score = file + _DEPTH × (chunk - best chunk of that file) - _RIVALRY × ln Σ e^(chunk - best)

`file` and `chunk` are the weighted sums of `weights`. With both constants at 1 this is the log of
the chance that the chunk needs the change, but for a constant. As they are, a file's best chunk
stands a little higher, so that the first hits also name the likeliest few files.
"""

from collections.abc import Mapping

import numpy as np

from glia_workers.core.recall.issue.parts import Issue
from glia_workers.core.recall.issue.signals import Signals, gather
from glia_workers.core.recall.issue.weights import OF_CHUNK, OF_FILE, weighted
from glia_workers.core.recall.rank.code import SearchableCode
from glia_workers.core.recall.rank.evidence import Evidence, Scores, spread
from glia_workers.core.store.commits.store import CommitIndex

_DEPTH, _RIVALRY = 1.3, 0.5
_FEWEST_FILES = 40  # whose chunks are scored; the same for any usual limit, so that lists agree


def evidence(issue: Issue, code: SearchableCode, commits: CommitIndex, limit: int) -> Evidence:
    """Score the chunks of the files that an issue is likeliest to be about."""
    signals = gather(issue, code, commits, max(_FEWEST_FILES, limit))
    if not len(signals.positions):
        return Evidence(signals.positions, {"issue text": np.zeros(0)})
    parts = parts_of(signals, OF_FILE, OF_CHUNK)
    factors = 1 - spread(1 - signals.factors, signals.positions, len(code.mask))
    return Evidence(signals.positions, parts, {"role": factors.take}, is_varied=True)


def parts_of(
    signals: Signals, of_file: Mapping[str, float], of_chunk: Mapping[str, float]
) -> dict[str, Scores]:
    """Return each signal's part in the chunks' scores, given the two sets of weights."""
    files, within = signals.files, weighted(signals.of_chunk, of_chunk)
    in_order = np.argsort(within, kind="stable")
    best_of_file = np.zeros(files.max() + 1, np.intp)
    best_of_file[files[in_order]] = in_order  # the last to be written stays
    best = best_of_file[files]

    parts = {name: weight * signals.of_file[name] for name, weight in of_file.items()}
    for name, weight in of_chunk.items():
        shortfall = signals.of_chunk[name] - signals.of_chunk[name][best]
        parts[name] = parts.get(name, 0) + _DEPTH * weight * shortfall
    rivals = np.bincount(files, np.exp(within - within[best]))
    parts["rivals"] = -_RIVALRY * np.log(rivals[files])
    return parts
