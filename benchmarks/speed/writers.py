"""Learning, by four processes at once and into a large store. Each write waits for its commit."""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.speed import corpus
from benchmarks.speed.timing import compare, p50, row, seconds
from glia_workers import Memory

_WRITERS, _SECONDS = 4, 20
OURS = """
from glia_workers import Memory
learn = Memory.open(".").learn
def write(text):
    assert learn(text).status == "created"
"""
_THEIRS = """
from pathlib import Path
from glia.brain import GliaBrain
brain = GliaBrain(Path.cwd())
def write(text):
    brain.learn_offline(text, [text.split()[0]], [], text)
"""
_LOOP = f"""
import os, sys, time
write(f"warm{{os.getpid()}} start")
print(flush=True), input()
done, refused, started = 0, 0, time.monotonic()
while time.monotonic() < started + {_SECONDS}:
    try:
        write(f"note{{os.getpid()}}x{{done + refused}} says the session token expires in an hour")
        done += 1
    except Exception:
        refused += 1
print([done / (time.monotonic() - started), refused])
"""


def run(cache: Path, scratch: Path) -> None:
    (scratch / "writers").mkdir()
    corpus.commit_all(scratch / "writers")
    with Memory.open(scratch / "writers") as memory:
        memory.import_facts(corpus.facts(5000))
    programs = corpus.peer(cache)
    if not (scratch / "peer").exists():
        corpus.scanned_by_peer(cache, scratch / "peer")
    ours, refused = race(sys.executable, OURS, [scratch / "writers"] * _WRITERS)
    theirs, lost = race(programs / "python", _THEIRS, [scratch / "peer"] * _WRITERS)
    said = f"{ours:.0f}, {refused} refused", f"GLIA {theirs:.1f}, {lost} refused"
    row("Writes a second by four writers, at 5,000", *said, ours / theirs)
    _one_learn(scratch)


def _one_learn(scratch: Path) -> None:
    """By turns, since a shared machine's speed drifts."""
    for name in ("small", "large"):
        (scratch / name).mkdir()
    with Memory.open(scratch / "small") as small, Memory.open(scratch / "large") as large:
        small.import_facts(corpus.facts(1000))
        large.import_facts(corpus.facts(100_000))
        texts = [fact["content"] for fact in corpus.facts(200)]
        times = [[seconds(memory.learn, text) for memory in (large, small)] for text in texts]
    ours, base = map(p50, zip(*times, strict=True))
    compare("One learn among 100,000 facts", ours, "among 1,000", base)


def race(python: Path | str, program: str, roots: list[Path]) -> tuple[float, int]:
    """Writes a second, and how many were refused or only queued, with one writer in each root."""
    writers = []
    for root in roots:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        writers.append(subprocess.Popen([python, "-c", program + _LOOP], cwd=root, **pipes))
        writers[-1].stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    rates, refusals = zip(*(json.loads(w.communicate()[0]) for w in writers), strict=True)
    return sum(rates), sum(refusals)
