"""python -m benchmarks.team --data FOLDER

Team mode beside a local store, with a PostgreSQL server that this starts on loopback. Needs the
`postgres` extra, and `locomo*.json` in FOLDER. Run nothing else meanwhile. Prints Markdown.
"""

import argparse
import os
import random
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from unittest import mock

from benchmarks.postgres import Cluster, sql
from benchmarks.ranking import scores, sets
from benchmarks.speed import corpus, writers
from benchmarks.speed.timing import compare, p50, p95, row, seconds, shown
from glia_workers import Memory

_FACTS = 100_000


def folder(scratch: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=scratch))


@contextmanager
def in_team(url: str, project: str) -> Iterator[None]:
    with mock.patch.dict(os.environ, GLIA_DATABASE_URL=url, GLIA_PROJECT=project):
        yield


def parity(url: str, scratch: Path, data: Path) -> None:
    """One checkout writes each conversation, and another answers."""
    digests, same, found = [], [], {"local": [], "team": []}
    for number, talk in enumerate(sets.conversations(data)):
        local = Memory.open(folder(scratch))
        with in_team(url, f"talk {number}"):
            writer, reader = Memory.open(folder(scratch)), Memory.open(folder(scratch))
        with local, writer, reader:
            local.import_facts(talk.facts)
            writer.import_facts(talk.facts)
            ours, theirs = (memory.doctor(deep=True).digest for memory in (local, reader))
            digests.append(bool(ours) and ours == theirs)
            for question in talk.questions:
                ranks = [
                    [(hit.id, hit.score) for hit in memory.recall(question.text).hits]
                    for memory in (local, reader)
                ]
                same.append(ranks[0] == ranks[1])
                for values, hits in zip(found.values(), ranks, strict=True):
                    values.append(scores.recall_at_10(question, [id for id, _ in hits]))
    row("LoCoMo: conversations with the same digest", f"{sum(digests)} of {len(digests)}")
    row("LoCoMo: questions with the same hits and scores", f"{sum(same)} of {len(same)}")
    local, team = (scores.mean({"": values}) for values in found.values())
    row("LoCoMo: recall@10", f"{team:.3f}", f"local {local:.3f}")


def writes(url: str, scratch: Path) -> None:
    """Local writers share a checkout. In a team each has its own, as on separate machines."""
    for count in (1, 4, 16):
        local, held = writers.race(sys.executable, writers.OURS, [folder(scratch)] * count)
        with in_team(url, f"{count} writers"):
            roots = [folder(scratch) for _ in range(count)]
            team, late = writers.race(sys.executable, writers.OURS, roots)
        said = f"{team:.0f}, {late} left queued", f"local {local:.0f}, {held} left queued"
        row(f"Writes a second by {count}", *said, team / local)


def at_size(url: str, scratch: Path) -> None:
    chance, local = random.Random(0), Memory.open(folder(scratch))
    with in_team(url, "large"):
        first, second = Memory.open(folder(scratch)), Memory.open(folder(scratch))
    with local, first, second:
        took = seconds(local.import_facts, corpus.facts(_FACTS))
        with Memory.open(first.root) as before:  # so that the baseline has no replica beside it
            before.restore(local.backup().path)
        compare(f"`team push` of {_FACTS:,} facts", seconds(first.push_facts), "import", took)
        compare("A new checkout's first recall", seconds(second.recall, "first"), "import", took)
        queries = [corpus.sentence(chance, 4) for _ in range(220)]
        times = [[seconds(memory.recall, q) for memory in (second, local)] for q in queries][20:]
        ours, theirs = zip(*times, strict=True)
        for measure in (p50, p95):
            compare(f"Warm recall, {measure.__name__}", measure(ours), "local", measure(theirs))
        learns, recalls = [], []
        for query in queries[:50]:
            learns.append([seconds(memory.learn, query) for memory in (first, local)])
            recalls.append(seconds(second.recall, query))
        row("Recall just after a teammate's write, p50", shown(p50(recalls)))
        ours, theirs = zip(*learns, strict=True)
        compare("One learn, p50", p50(ours), "local", p50(theirs))
    ((size,),) = sql(url, "SELECT pg_total_relation_size('glia_rows')")
    row("On the server, for a fact", f"{size / _FACTS / 1000:.1f} KB")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, closing(Cluster()) as cluster:
        scratch = Path(name)
        os.environ["GLIA_HOME"] = str(scratch / "home")
        print("| Measure | Team | Beside | Ratio |\n|---|---|---|---|")
        parity(cluster.new_database(), scratch, options.data)
        writes(cluster.new_database(), scratch)
        at_size(cluster.new_database(), scratch)


if __name__ == "__main__":
    main()
