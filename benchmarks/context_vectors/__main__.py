"""python -m benchmarks.context_vectors --data FOLDER --repos CLONES --cache FOLDER

Tries every setting on every query. A conversation or repository is then reported with the setting
that did best on the others. The folders are as for `benchmarks.issues`, whose cache can be shared.
"""

import argparse
import json
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks import truth
from benchmarks.context_vectors import cases, uses
from benchmarks.issues import tasks
from benchmarks.ranking import scores, sets

PARTS = ("locomo", "prompts", "code")
REPOSITORIES = ("pytest", "sphinx")  # those with both whole issues and queries in plain words
WEIGHTS = (0.05, 0.1, 0.2, 0.4, 0.8)  # of a gain, against 1 for a match of the query's own words
KEYWORDS = ("keywords", "", 0.0, 0.0)
# Some measures share a setting, so that what one gains shows beside what it costs the other.
CHOSEN_BY = {"wanted fact given": "prompts", "silence": "prompts", "the others": "multi-hop"}

Setting = tuple[str, str, float, float]  # a use, its space, a weight, and a rise of the bar
Results = dict[str, dict[Setting, dict[str, list[float]]]]  # by measure, setting and group


def measure(every: Iterable[cases.Case]) -> Results:
    results: Results = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for case in every:
        figures = {KEYWORDS: case.measure(case.by_words)}
        for names, gain in uses.gains(case.spaces, case.store, case.shares, case.by_words):
            gain = gain * case.full_match
            for weight, rise in product(WEIGHTS, case.rises):
                figures[*names, weight, rise] = case.measure(case.by_words + weight * gain - rise)
        for setting, named in figures.items():
            for name, figure in named.items():
                results[name][setting][case.group].append(figure)
    return results


def report(results: Results) -> None:
    rows = []
    for name, by in results.items():
        base, choosing = scores.pooled(by[KEYWORDS]), results[CHOSEN_BY.get(name, name)]
        tried = [setting for setting in by if setting != KEYWORDS]
        row = [f"{name} ({len(base['all'])})", f"{scores.mean(base):.3f}"]
        for use in (use_names := list(dict.fromkeys(setting[0] for setting in tried))):
            settings = [setting for setting in tried if setting[0] == use]
            unseen = {g: by[_best(choosing, settings, but=g)][g] for g in by[KEYWORDS]}
            row.append(scores.difference(scores.pooled(unseen), base))
        hindsight = scores.pooled(by[_best(choosing, tried, but=None)])
        rows.append([*row, f"{scores.mean(hindsight) - scores.mean(base):+.3f}"])
    scores.table("Context vectors", ["", "keywords", *use_names, "Best in hindsight"], rows)


def _best(
    by: dict[Setting, dict[str, list[float]]], settings: Sequence[Setting], but: str | None
) -> Setting:
    """Return the setting that does best on all groups but one."""
    totals = [sum(sum(by[each][g]) for g in by[each] if g != but) for each in settings]
    return settings[int(np.argmax(totals))]


def _cases(part: str, data: Path, clones: Path, cache: Path) -> Iterator[cases.Case]:
    if part == "locomo":
        yield from cases.conversations(data)
    elif part == "prompts":
        own = sorted(Path(truth.__file__).with_name("sets").glob("*.json"))
        for file in (data / "truth-dev.json", *own):
            yield from cases.prompts(json.loads(file.read_bytes()), clones)
    else:
        released = {asked[0].group: key for key, asked in sets.code_questions(data).items()}
        for repo in REPOSITORIES:
            own = [task for task in tasks.load(data) if task.repo == repo]
            tasks.prepare(own, clones, cache)
            with tempfile.TemporaryDirectory() as scratch:
                yield from cases.code(own, cache, sets.unpacked(*released[repo], Path(scratch)))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    for folder in ("--data", "--repos", "--cache"):
        parser.add_argument(folder, type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["GLIA_HOME"] = home
        folders = (given.data, given.repos, given.cache)
        report(measure(case for part in given.only for case in _cases(part, *folders)))


if __name__ == "__main__":
    main()
