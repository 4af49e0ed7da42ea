"""What reading transcripts costs, and what having them costs a recall. Linux only."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

from benchmarks.speed import timing
from glia_workers import Memory

_PARSE_EVERY_LINE = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).iterdir():
    for line in path.open(encoding="utf-8"):
        try:
            json.loads(line)
        except ValueError:
            pass
"""
_ID = re.compile(rb'("(?:uuid|sessionId)":\s?")')
_RUNS = 3
_TURNS = 30


def fill(folder: Path, transcripts: Sequence[Path], megabytes: int) -> None:
    """Copy transcripts up to so many megabytes. Each gets new ids, so no repeat is skipped."""
    folder.mkdir()
    size = 0
    for number, path in enumerate(cycle(transcripts)):
        data = _ID.sub(rb"\g<1>%d-" % number, path.read_bytes())
        (folder / f"{number}.jsonl").write_bytes(data.rstrip() + b"\n")
        if (size := size + len(data)) >= megabytes * 10**6:
            return


def process(*command: object) -> tuple[float, float, int]:
    """Run a command, and return its seconds, its CPU seconds and its most resident bytes."""
    started = time.perf_counter()
    child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    if status:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024


def reading(folder: Path, scratch: Path) -> None:
    """Whole processes on both sides, the best of three runs by turns."""
    ours, theirs = [], []
    for run in range(_RUNS):
        (root := scratch / f"reading-{run}").mkdir()
        theirs.append(process(sys.executable, "-c", _PARSE_EVERY_LINE, folder))
        ours.append(process(timing.GLIA, "-C", root, "import", folder))
    size = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
    for number, measure in enumerate((f"`glia import` of {size:.0f} MB", "Its CPU time")):
        best, peer = (min(run[number] for run in runs) for runs in (ours, theirs))
        timing.compare(measure, best, "`json.loads` on every line", peer)
    timing.row("Its most memory", f"{max(run[2] for run in ours) / 1e6:.0f} MB")


def one_more_turn(folder: Path, scratch: Path) -> None:
    """All the transcripts as one conversation in one file, beside a conversation of one turn."""
    (root := scratch / "growing").mkdir()
    long, short = scratch / "long.jsonl", scratch / "short.jsonl"
    with long.open("wb") as file:
        for path in folder.iterdir():
            file.write(re.sub(rb'"sessionId":\s?"[^"]*"', b'"sessionId":"long"', path.read_bytes()))
    times: dict[Path, list[float]] = {long: [], short: []}
    with Memory.open(root) as memory:
        memory.import_facts(long)
        for number in range(_TURNS):
            for path, taken in times.items():
                row = {"type": "user", "sessionId": path.stem, "uuid": f"{path.stem}{number}"}
                with path.open("a") as file:
                    print(json.dumps(row | {"message": {"content": f"Turn {number}."}}), file=file)
                taken.append(timing.seconds(memory.import_facts, path))
    measure = f"One more turn in a file of {long.stat().st_size / 1e6:.0f} MB, p50"
    timing.compare(measure, timing.p50(times[long]), "in a new file", timing.p50(times[short]))


def recall_beside(folder: Path, project: Path, queries: Sequence[str]) -> None:
    """A warm recall of a project's code, with the conversations in its `past` and without."""
    with Memory.open(project) as memory:
        memory.scan()
        memory.import_facts(folder)
        times: dict[tuple[str, ...], list[float]] = {("conversation",): [], (): []}
        for query in queries:
            memory.recall(query)
            for past, taken in times.items():
                taken.append(timing.seconds(memory.recall, query, past=past))
    with_them, without = map(timing.p50, times.values())
    timing.compare("Warm recall with conversations, p50", with_them, "without", without)
