"""Metrics, intervals and tables."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from benchmarks.ranking.sets import Question

Grouped = Mapping[str, Sequence[float]]  # one value for each question, by group
Results = dict[tuple[str, str], dict[str, list[float]]]  # those, by system and set

_RESAMPLES = 2000


def recall_at_10(question: Question, keys: Sequence[str]) -> float:
    return len(question.relevant.intersection(keys[:10])) / len(question.relevant)


def reciprocal_rank(question: Question, keys: Sequence[str]) -> float:
    """Among the first ten distinct keys."""
    distinct = list(dict.fromkeys(keys))[:10]
    return next((1 / rank for rank, key in enumerate(distinct, 1) if key in question.relevant), 0)


def pooled(values: Grouped) -> Grouped:
    return {"all": [value for group in values.values() for value in group]}


def mean(values: Grouped) -> float:
    """Of the groups' means."""
    return float(np.mean([np.mean(group) for group in values.values()]))


def interval(values: Grouped, sign: str = "") -> str:
    """The mean, with a 95% bootstrap interval from resampling the questions of each group."""
    chance = np.random.default_rng(0)
    samples = [chance.choice(group, (_RESAMPLES, len(group))).mean(1) for group in values.values()]
    low, high = np.percentile(np.mean(samples, axis=0), [2.5, 97.5])
    return f"{mean(values):{sign}.3f} ({low:{sign}.3f}, {high:{sign}.3f})"


def difference(values: Grouped, base: Grouped) -> str:
    """Paired by question."""
    return interval({group: np.subtract(values[group], base[group]) for group in base}, "+")


def table(title: str, header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    header = list(header)
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |", flush=True)
