"""What navigation costs: the time to index and to answer, and the length of an answer."""

import os
import random
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from benchmarks.navigation.truth import Definition
from benchmarks.speed.timing import p50, p95, seconds, shown
from glia_workers import InputError, Memory

_SCANS = 5
_TIMED_DEFINITIONS = 200
_READ_DEFINITIONS = 40  # each costs a process of each system


def sample(definitions: Sequence[Definition], size: int) -> list[Definition]:
    """Return at most `size` definitions, the same ones in every run."""
    return random.Random(0).sample(definitions, min(size, len(definitions)))


def indexing(name: str, run_process: Callable[[], object]) -> list[str]:
    """Run a system's indexing command, and return its row."""
    before = os.times()
    elapsed = seconds(run_process)
    after = os.times()
    used = after.children_user - before.children_user
    used += after.children_system - before.children_system
    return [f"Indexing, {name}", f"{shown(elapsed)}, and {shown(used)} of CPU"]


def scan_growth(root: Path, other_glia: Path) -> list[str]:
    """Scan a folder from nothing with this release and another, by turns, and compare them."""
    commands = {"this": [sys.executable, "-m", "glia_workers"], "other": [str(other_glia)]}
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(_SCANS):
        for name in ("other", "this"):  # so that our index is the one that is left
            shutil.rmtree(root / ".glia", ignore_errors=True)
            command = [*commands[name], "-C", str(root), "scan"]
            times[name].append(seconds(partial(subprocess.check_output, command)))
    ours, theirs = p50(times["this"]), p50(times["other"])
    compared = f"{shown(ours)} against {shown(theirs)}: {ours / theirs:.2f}×"
    return [f"Full scan, beside the other release ({_SCANS})", compared]


def answering(memory: Memory, definitions: Sequence[Definition]) -> list[list[str]]:
    """Time a `show` of a definition and a recall of its symbol by turns, in one process.

    Each is asked twice, because what a `show` has resolved is kept until the index changes.
    """
    times: dict[str, list[float]] = defaultdict(list)
    for definition in sample(definitions, _TIMED_DEFINITIONS):
        with suppress(InputError):
            for turn in ("first asked", "asked again"):
                times[f"show, {turn}"].append(seconds(partial(memory.show, definition.key)))
                times[f"recall, {turn}"].append(seconds(partial(memory.recall, definition.symbol)))
    return [
        [f"Warm {name} ({len(each)})", f"median {shown(p50(each))}, p95 {shown(p95(each))}"]
        for name, each in times.items()
    ]


def characters(
    name: str, text: Callable[[Definition], str], definitions: Sequence[Definition]
) -> list[str]:
    """Return the row for the length of a system's answers."""
    lengths = [len(text(definition)) for definition in sample(definitions, _READ_DEFINITIONS)]
    summary = f"median {p50(lengths):,.0f}, p95 {p95(lengths):,.0f}"
    return [f"Characters per answer, {name} ({len(lengths)})", summary]
