"""How well the active tier predicts use, and what `think` costs."""

import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.ranking import scores, sets
from glia_workers import Memory
from glia_workers.core.cognition import lifecycle
from glia_workers.core.cognition.usage import HISTORY

EVENTS, BETWEEN_THOUGHTS = 6000, 50
# Events a day, and the days of a pause after every thousand events.
TEMPOS = {
    "2 a day": (2, 0),
    "20 a day": (20, 0),
    "200 a day": (200, 0),
    "20, with pauses": (20, 90),
}


def trace(seed: int, topical: float) -> Iterator[int]:
    """Facts as they are learned and used. Some stay popular, and others are a passing topic."""
    chance, seen, appeal = random.Random(seed), [], []
    for _ in range(EVENTS):
        if not seen or chance.random() < 0.25:
            appeal.append(chance.paretovariate(1.1))
            seen.append(len(appeal) - 1)
        elif chance.random() < topical:
            seen.append(seen[-1 - min(int(chance.expovariate(1 / 40)), len(seen) - 1)])
        else:
            seen.append(chance.choices(range(len(appeal)), appeal)[0])
        yield seen[-1]


def hit_rates() -> None:
    rows = []
    for topical in (0.2, 0.5, 0.8):
        runs = [_hit_rates(list(trace(seed, topical))) for seed in range(3)]
        means = {name: np.mean([run[name] for run in runs]) for name in runs[0]}
        size = means.pop("size")
        rows.append([f"{topical:.0%}", f"{size:.0f}", *(f"{mean:.3f}" for mean in means.values())])
    header = ["Topical uses", "Size", "Active tier", "LRU", *(f"30 days, {t}" for t in TEMPOS)]
    scores.table("Uses that find their fact in the active set", header, rows)


def _hit_rates(events: list[int]) -> dict[str, float]:
    """Each rule gets the size of the active tier; the 30-day rule keeps a random sample."""
    ticks: dict[int, list[int]] = {}
    kept: dict[str, set[int]] = {name: set() for name in ("active", "LRU", *TEMPOS)}
    hits: dict[str, list[float]] = {name: [] for name in ("size", *kept)}
    for now, fact in enumerate(events):
        if now % BETWEEN_THOUGHTS == 0 and now >= EVENTS // 3:
            lives = [
                lifecycle.FactActivity(str(f), [t[0], *t[1:][-HISTORY:]]) for f, t in ticks.items()
            ]
            tiers = zip(ticks, lifecycle.tiers(lives, now), strict=True)
            kept["active"] = {f for f, tier in tiers if tier == 0}
            size = len(kept["active"])
            hits["size"].append(size)
            kept["LRU"] = set(sorted(ticks, key=lambda f: ticks[f][-1])[-size:])
            for name, tempo in TEMPOS.items():
                recent = [
                    f for f, t in ticks.items() if _day(now, *tempo) - _day(t[-1], *tempo) < 30
                ]
                kept[name] = set(random.Random(now).sample(recent, min(size, len(recent))))
        for name, members in kept.items():
            if fact in ticks and hits["size"]:
                hits[name].append(fact in members)
            members.add(fact)
        ticks.setdefault(fact, []).append(now)
    return {name: float(np.mean(values)) for name, values in hits.items()}


def _day(tick: int, daily: int, pause: int) -> float:
    return tick / daily + tick // 1000 * pause


def cost_of_thinking(data: Path) -> None:
    talks, rows, first = sets.conversations(data), [], 0.0
    for count in (10_000, 100_000):
        turns = sets.distractors(talks, talks[0], count)
        said = [turn["content"] for turn in turns[: count * 9 // 10]]
        said += [f"The timeout of job{n // 2} is {n % 7} seconds." for n in range(count // 10)]
        with tempfile.TemporaryDirectory() as folder, Memory.open(folder) as memory:
            memory.import_facts({"id": f"n{n}", "content": text} for n, text in enumerate(said))
            for _ in range(300):  # so that every other fact changes its tier
                memory.feedback("n0")
            started = time.perf_counter()
            done = memory.think()
            seconds = time.perf_counter() - started
        first = first or seconds
        rows.append(
            [f"{count:,}", f"{done.conflicts:,}", f"{seconds:.1f}", f"{seconds / first:.1f}"]
        )
    scores.table("think", ["Facts", "Conflicts", "Seconds", "Ratio"], rows)
