"""Recall: warm, just after another process has written, and as a whole process."""

import multiprocessing
import os
import random
import re
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import apsw

from benchmarks.issues import tasks
from benchmarks.ranking import peers
from benchmarks.speed import corpus
from benchmarks.speed.timing import call, compare, glia, p50, p95, peak_bytes, row, seconds
from glia_workers import Memory
from glia_workers.core.hdm.english import STOP_WORDS

_QUERIES, _WARMING = 300, 20
_ISSUES = 25  # FTS5 takes seconds for each


def warm(cache: Path, data: Path | None) -> None:
    """No query is asked twice. FTS5 has the same chunks, in memory. `data` has whole issues."""
    root = corpus.indexed(cache)
    sentences, keywords = corpus.queries(root, _QUERIES + _WARMING)
    sets = {"sentences": sentences[_WARMING:], "three words": keywords[_WARMING:]}
    if data:
        issues = [task.issue for task in tasks.load(data)]
        sets["whole issues"] = random.Random(0).sample(issues, min(_ISSUES, len(issues)))
    index = apsw.Connection(str(root / ".glia/index.db"), flags=apsw.SQLITE_OPEN_READONLY)
    fts5 = peers.fts5(index.execute("SELECT id, content FROM glyphs").fetchall())
    index.close()
    with Memory.open(root) as memory:
        memory.import_facts(corpus.facts(1000))
        for query in sentences[:_WARMING] + keywords[:_WARMING]:
            memory.recall(query)
            fts5(query, 10)
        for name, queries in sets.items():
            _beside_fts5(name, queries, memory, fts5)


def run(cache: Path) -> None:
    root = corpus.indexed(cache)
    sentences, keywords = corpus.queries(root, _QUERIES + _WARMING)
    with Memory.open(root) as memory:
        memory.import_facts(corpus.facts(1000))
        for query in keywords[:_WARMING]:
            memory.recall(query)
        _after_a_write(memory, sentences[:60])
    _as_a_process("`glia recall` as a whole process", root, sentences[:20])
    with _up(root, sentences[0]):
        _as_a_process("The same, while `glia up` runs", root, sentences[20:40])
    with _another_process() as reader:
        size = reader.submit(_memory_after, root, sentences + keywords).result()
    row("A reader's memory", f"{size / 1e6:.0f} MB")


def _as_a_process(title: str, root: Path, queries: list[str]) -> None:
    ours, baseline = [], []
    for query in queries:
        ours.append(seconds(glia, root, "recall", query))
        baseline.append(seconds(call, sys.executable, "-c", "import numpy, click, apsw"))
    compare(title, p50(ours), "three imports", p50(baseline))


@contextmanager
def _up(root: Path, first_query: str) -> Iterator[None]:
    """Have `glia up` running, with its index current and one recall answered."""
    with Memory.open(root) as memory:
        memory.up()
        try:
            while memory.behind() != 0:
                time.sleep(0.2)
            glia(root, "recall", first_query)
            yield
        finally:
            memory.down()


def _beside_fts5(name: str, queries: list[str], memory: Memory, fts5: peers.Ranker) -> None:
    times = [  # by turns, since a shared machine's speed drifts
        (seconds(memory.recall, q), seconds(fts5, q, 10), seconds(fts5, _telling(q), 10))
        for q in queries
    ]
    ours, plain, pruned = zip(*times, strict=True)
    for measure in (p50, p95):
        title = f"Warm recall of {name}, {measure.__name__}"
        compare(title, measure(ours), "FTS5", measure(plain))
        compare("The same", measure(ours), "FTS5 without stop words", measure(pruned))


def _telling(query: str) -> str:
    words = [word for word in re.findall(r"\w+", query) if word.lower() not in STOP_WORDS]
    return " ".join(words) or query


def _after_a_write(memory: Memory, queries: list[str]) -> None:
    with _another_process() as writer:
        for name, write in (("learn", _learn), ("save", _save)):
            first, again = [], []
            for number, query in enumerate(queries):
                writer.submit(write, memory.root, number).result()
                first.append(seconds(memory.recall, query))
                again.append(seconds(memory.recall, query))
            compare(f"First recall after another's {name}", p50(first), "the next", p50(again))
    (memory.root / "saved.py").unlink()


def _another_process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def _learn(root: Path, number: int) -> None:
    with Memory.open(root) as memory:
        memory.learn(f"Note {number} on the session token.", id="note")


def _save(root: Path, number: int) -> None:
    (root / "saved.py").write_text(f"def session_token():\n    return {number}\n")
    with Memory.open(root) as memory:
        memory.scan("saved.py")


def _memory_after(root: Path, queries: list[str]) -> int:
    with Memory.open(root) as memory:
        for query in queries:
            memory.recall(query)
    return peak_bytes(os.getpid())
