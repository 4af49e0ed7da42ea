"""python -m benchmarks.issues --data FOLDER --repos CLONES --cache FOLDER [--cases FOLDER]

FOLDER holds `issues*.ndjson`, and CLONES a clone of each of its repositories, under its name.
`--cases` is SWEContextBench's folder `cases/SWEContextBench Full`, for a second set of tasks; pip
downloads their releases. Prints Markdown tables, and the weights that fit all the tasks.
"""

import argparse
import os
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.ablation import without
from benchmarks.issues import cases, fitting, tasks
from benchmarks.ranking import scores
from glia_workers import Memory

_MEASURES = ("File Acc@1", "File Acc@5", "Function Acc@10")
Rankings = Mapping[str, Sequence[str]]  # each task's hits as `path:symbol`, by its id


def measured(asked: Sequence[tasks.Task], rankings: Rankings) -> list[dict[str, list[float]]]:
    """Return, for each measure, whether each task has all that it changed among the first few."""
    first, five, ten = [], [], []
    for task in asked:
        functions = list(dict.fromkeys(rankings[task.id]))
        files = list(dict.fromkeys(name.partition(":")[0] for name in functions))
        first.append(float(task.files <= set(files[:1])))
        five.append(float(task.files <= set(files[:5])))
        if task.functions:
            ten.append(float(task.functions <= set(functions[:10])))
    return [{"": values} for values in (first, five, ten)]


def run(options: argparse.Namespace) -> None:
    cache = options.cache.resolve()
    sets = {"Issues": tasks.load(options.data)}
    tasks.prepare(sets["Issues"], options.repos, cache)
    if options.cases:
        sets["Issues asked of a release"] = cases.load(options.cases, cache)
    every = [task for own in sets.values() for task in own]

    def hits(memory: Memory, issue: str) -> list[str]:
        found = memory.recall(issue, limit=100, kind="code").hits
        return [f"{hit.source}:{hit.symbol or ''}" for hit in found]

    systems, gathered = defaultdict(dict), []
    for task in every:
        with Memory.open(cache / task.commit) as memory:
            with without(memory, "issue"):
                systems["Ranked as any query"][task.id] = hits(memory, task.issue)
            systems["glia"][task.id] = hits(memory, task.issue)
            gathered.append(fitting.case_of(task, memory))
    systems["With its repository left out of the fit"] = unseen = fitting.left_out(gathered)

    for title, own in sets.items():
        rows = [
            [name, *map(scores.interval, measured(own, each))] for name, each in systems.items()
        ]
        for repo in sorted({task.repo for task in own}):
            some = [task for task in own if task.repo == repo]
            means = (f"{scores.mean(values):.2f}" for values in measured(some, unseen))
            rows.append([f"{repo} ({len(some)})", *means])
        scores.table(f"{title} ({len(own)})", ["", *_MEASURES], rows)

    weights, base, rows = fitting.fit(gathered), measured(every, unseen), []
    for signal in weights[0] | weights[1]:
        values = measured(every, fitting.left_out(gathered, signal))
        fitted = (f"{each[signal]:.1f}" if signal in each else "" for each in weights)
        rows.append([signal, *fitted, *map(scores.difference, values, base)])
    header = ["Signal", "Of a file", "Of a chunk", *_MEASURES]
    scores.table("The fitted weights, and the cost of fitting without each", header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--repos", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True, help="for the indexed checkouts")
    parser.add_argument("--cases", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["GLIA_HOME"] = home
        run(options)


if __name__ == "__main__":
    main()
