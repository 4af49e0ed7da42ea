"""`glia up`: during a full scan, at rest, and following saves."""

import random
import time
from pathlib import Path

import psutil

from benchmarks.speed import corpus
from benchmarks.speed.timing import p95, peak_bytes, row, seconds, shown
from glia_workers import Memory

_SAVES = 60


def run(cache: Path, idle: float) -> None:
    root = corpus.repository(cache)
    corpus.forget_index(cache)
    edited = root / "django" / "django" / "http" / "request.py"
    original = edited.read_text()
    with Memory.open(root) as memory:
        started = memory.up(workers=2)
        try:
            processes = [psutil.Process(process.pid) for process in started]
            _during_a_scan(memory, [p.pid for p in started if p.role == "worker"])
            time.sleep(10)  # for the upkeep that follows
            before = _cpu(processes)
            time.sleep(idle)
            row("Idle `up`, of one core", f"{(_cpu(processes) - before) / idle:.2%}")
            chance, waits = random.Random(0), []
            for number in range(_SAVES):
                waits.append(seconds(_save, memory, edited, original, f"saved{number}x"))
                time.sleep(chance.uniform(0.5, 1.5))
            row(f"Saved file to recallable, after {idle:.0f} s at rest", shown(waits[0]))
            row("Saved file to recallable, p95", shown(p95(waits)))
        finally:
            memory.down()
            edited.write_text(original)


def _during_a_scan(memory: Memory, workers: list[int]) -> None:
    waits = []
    while memory.behind() != 0:
        waits.append(seconds(_learn, memory, f"learned{len(waits)}x"))
        time.sleep(0.3)
    row("Learned to recallable during a full scan, p95", shown(p95(waits)))
    row("The same, at worst", shown(max(waits[1:])))  # the first imports the write path
    row(
        "A worker's memory, at most",
        f"{max(peak_bytes(worker) for worker in workers) / 1e6:.0f} MB",
    )


def _learn(memory: Memory, word: str) -> None:
    id = memory.learn(f"The word is {word}.").id
    while id not in [hit.id for hit in memory.recall(word).hits]:
        time.sleep(0.005)


def _save(memory: Memory, path: Path, original: str, word: str) -> None:
    path.write_text(f"{original}\n\ndef {word}():\n    pass\n")
    while word not in [hit.symbol for hit in memory.recall(word).hits]:
        time.sleep(0.005)


def _cpu(processes: list[psutil.Process]) -> float:
    """With that of the programs which they have run."""
    return sum(sum(process.cpu_times()[:4]) for process in processes)
