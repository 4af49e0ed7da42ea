"""Fitting the weights of the signals, and judging them on a repository that was left out.

Each set of weights is a conditional logit (McFadden 1974): one picks the changed file among the
candidate files, and the other the changed function within that file. No weight may be negative.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.issues.tasks import Task
from glia_workers import Memory
from glia_workers.core.model.glyph import Role
from glia_workers.core.recall.issue import parts, scoring, signals
from glia_workers.core.recall.issue.weights import OF_CHUNK, OF_FILE

_FILES = 60  # candidates for each task
_PENALTY = 0.5  # on the squares of the weights
_STEPS = 20  # of Newton's method
_FEWEST_TASKS = 20  # smaller repositories are left out together

Weights = dict[str, float]


class Case(NamedTuple):
    """A task with its signals, and the `path:symbol` of each chunk that they are for."""

    task: Task
    signals: signals.Signals
    names: list[str]
    is_source: np.ndarray


class _Choice(NamedTuple):
    """Some candidates, as a row of signals for each, and the right ones among them."""

    rows: np.ndarray
    right: np.ndarray
    weight: float


def case_of(task: Task, memory: Memory) -> Case:
    with memory._read({"kind": "code"}) as reader:
        code, issue = reader.searchable_code, parts.read(task.issue) or parts.Issue(task.issue)
        found = signals.gather(issue, code, reader.commits, _FILES)
        chunks = [each.glyph for each in code.read(found.positions)]
        names = [f"{code.place(chunk.owner)}:{chunk.symbol}" for chunk in chunks]
        return Case(task, found, names, code.corpus.role[found.positions] == Role.SOURCE)


def fit(cases: Sequence[Case], without: str = "") -> tuple[Weights, Weights]:
    """Return the weights of files' signals and of chunks', all but the one named."""
    of_file, of_chunk = ([name for name in each if name != without] for each in (OF_FILE, OF_CHUNK))
    file_choices, chunk_choices = [], []
    for task, found, names, is_source in cases:
        _, firsts = np.unique(found.files, return_index=True)
        firsts = firsts[is_source[firsts]]
        right = np.array([names[first].partition(":")[0] in task.files for first in firsts])
        if right.any():
            file_choices.append(_Choice(_rows(found.of_file, of_file, firsts), right, 1))
        for first in firsts[right]:
            own = np.flatnonzero(found.files == found.files[first])
            if (changed := np.array([names[n] in task.functions for n in own])).any():
                rows = _rows(found.of_chunk, of_chunk, own)
                chunk_choices.append(_Choice(rows, changed, 1 / right.sum()))
    return (
        dict(zip(of_file, _likeliest(file_choices).tolist(), strict=True)),
        dict(zip(of_chunk, _likeliest(chunk_choices).tolist(), strict=True)),
    )


def left_out(cases: Sequence[Case], without: str = "") -> dict[str, list[str]]:
    """Rank each task's chunks with weights that were fitted on the other repositories."""
    repos = [case.task.repo for case in cases]
    folds = [repo if repos.count(repo) >= _FEWEST_TASKS else "" for repo in repos]
    ranked = {}
    for fold in set(folds):
        weights = fit([c for c, own in zip(cases, folds, strict=True) if own != fold], without)
        for case in (c for c, own in zip(cases, folds, strict=True) if own == fold):
            scores = sum(scoring.parts_of(case.signals, *weights).values()) * case.signals.factors
            ranked[case.task.id] = [case.names[n] for n in np.argsort(-scores)[:100]]
    return ranked


def _rows(columns: dict[str, np.ndarray], names: list[str], wanted: np.ndarray) -> np.ndarray:
    return np.stack([columns[name][wanted] for name in names], axis=1)


def _likeliest(choices: Sequence[_Choice]) -> np.ndarray:
    """Return the weights under which the right candidates are likeliest."""
    size = choices[0].rows.shape[1]
    weights = np.zeros(size)
    for step in range(_STEPS):
        slope, curve = _PENALTY * weights, _PENALTY * np.eye(size)
        for rows, right, weight in choices:
            chances = np.exp((scores := rows @ weights) - scores.max())
            chances /= chances.sum()
            mean = chances @ rows
            slope += weight * (mean - rows[right].mean(axis=0))
            curve += weight * ((rows.T * chances) @ rows - np.outer(mean, mean))
        free = (weights > 0) | (slope < 0)
        change = np.linalg.solve(curve[np.ix_(free, free)], slope[free])
        weights[free] = np.maximum(weights[free] - change * min((step + 1) / 4, 1), 0)
        if np.abs(change).max() < 0.01:
            break
    return weights
