"""Cost against size, on generated code with a fact for every ten chunks."""

import random
import shutil
from pathlib import Path

from benchmarks.ranking.scores import table
from benchmarks.speed import corpus
from benchmarks.speed.timing import glia, p50, seconds, shown
from glia_workers import Memory

_FUNCTIONS, _FILES_IN_FOLDER, _TRIES = 50, 100, 100


def run(scratch: Path, largest: int, plot: Path | None) -> None:
    costs = {
        size: _costs(scratch / str(size), size) for size in (largest // n for n in (100, 10, 1))
    }
    first, *_, last = costs.values()
    rows = [
        [name, *(shown(found[name]) for found in costs.values()), f"{last[name] / cost:.3g}×"]
        for name, cost in first.items()
    ]
    table("Growth", ["Chunks", *(f"{size:,}" for size in costs), "For 100 times as many"], rows)
    if plot:
        _plot(costs, plot)


def _costs(root: Path, chunks: int) -> dict[str, float]:
    chance = random.Random(chunks)
    for number in range(chunks // _FUNCTIONS):
        path = root / f"package{number // _FILES_IN_FOLDER}" / f"module{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(corpus.module(chance, _FUNCTIONS))
    costs = {"scan": seconds(glia, root, "scan", "--workers", 2)}
    with Memory.open(root) as memory:
        memory.import_facts(corpus.facts(chunks // 10))
        assert memory.stats().chunks == chunks

        def save() -> None:
            path.write_text(corpus.module(chance, 5))
            memory.scan(path)

        costs["doctor --deep"] = seconds(glia, root, "doctor", "--deep")
        costs["backup"] = seconds(memory.backup)
        texts = [corpus.sentence(chance) for _ in range(_TRIES)]
        costs["recall"] = p50([seconds(memory.recall, text[: 4 * 7 - 1]) for text in texts])
        costs["learn"] = p50([seconds(memory.learn, text) for text in texts])
        costs["index a saved file"] = p50([seconds(save) for _ in texts])
    shutil.rmtree(root)
    return costs


def _plot(costs: dict[int, dict[str, float]], file: Path) -> None:
    from matplotlib import rcParams
    from matplotlib.figure import Figure

    rcParams["svg.fonttype"] = "none"
    figure, sizes = Figure((6.4, 4), layout="constrained"), list(costs)
    axes = figure.subplots()
    axes.loglog(sizes, [size / sizes[0] for size in sizes], "--", color="grey", label="linear")
    for name, first in costs[sizes[0]].items():
        axes.loglog(sizes, [costs[size][name] / first for size in sizes], "o-", label=name)
    axes.set(xlabel="Chunks, with a tenth as many facts", ylabel="Time, against the smallest")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(file, metadata={"Date": None, "Creator": None})
