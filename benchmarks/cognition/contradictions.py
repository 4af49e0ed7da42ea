"""Precision and recall of conflicts, false alarms on small talk, and which fact ranks first."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.ablation import without
from benchmarks.ranking import scores, sets
from glia_workers import Memory

DEVELOPMENT = Path(__file__).with_name("contradictions-development.ndjson")
UNSEEN = Path(__file__).with_name("contradictions-unseen.ndjson")
Group = dict[str, Any]


def groups(path: Path) -> list[Group]:
    return [json.loads(line) for line in path.read_text().splitlines()]


@contextmanager
def holding(labelled: Sequence[Group], pause: int = 0) -> Iterator[Memory]:
    """Each group has an anchor of its own, since facts about different code are not compared.

    `pause` other facts are learned between the first fact of each group and the rest.
    """
    facts = [
        {"id": f"{n}.{k}", "content": text, "about": f"g{n}", "tags": [f"g{n}"]}
        for n, group in enumerate(labelled)
        for k, text in enumerate(group["facts"])
    ]
    with tempfile.TemporaryDirectory() as folder, Memory.open(folder) as memory:
        memory.import_facts(fact for fact in facts if fact["id"].endswith(".0"))
        for number in range(pause):
            memory.learn(f"Something else, {number}.")
        memory.import_facts(fact for fact in facts if not fact["id"].endswith(".0"))
        yield memory


def precision_and_recall(labelled: Sequence[Group]) -> tuple[float, float]:
    with holding(labelled) as memory:
        raised = {int(found.ids[0].split(".")[0]) for found in memory.conflicts()}
    true = {n for n, group in enumerate(labelled) if group["conflict"]}
    return len(raised & true) / len(raised), len(raised & true) / len(true)


def newer_first(labelled: Sequence[Group]) -> list[str]:
    """Asked in the words that an old fact and its update share, and in the old fact's own."""
    pairs = [group for group in labelled if group["conflict"] and len(group["facts"]) == 2]
    wins: dict[tuple[int, bool], list[bool]] = {}
    with holding(pairs, pause=100) as memory:
        for n, (old, new) in enumerate(group["facts"] for group in pairs):
            shared = " ".join(word for word in old.split() if word.lower() in new.lower().split())
            for is_shared, query in ((True, shared or old), (False, old)):
                for weight in (1, 0):
                    with without(memory, *(() if weight else ("newer", "activation"))):
                        hits = memory.recall(query, tags=[f"g{n}"]).hits
                    is_first = bool(hits) and hits[0].id == f"{n}.1"
                    wins.setdefault((weight, is_shared), []).append(is_first)
    return [str(len(pairs)), *(f"{sum(won) / len(won):.0%}" for won in wins.values())]


def run(data: Path) -> None:
    labelled = {
        "given": groups(next(data.glob("contradictions*.ndjson"))),
        "development": groups(DEVELOPMENT),
        "unseen": groups(UNSEEN),
    }
    rows = [
        [name, str(len(each)), *(f"{value:.3f}" for value in precision_and_recall(each))]
        for name, each in labelled.items()
    ]
    scores.table("Conflicts", ["Set", "Groups", "Precision", "Recall"], rows)
    scores.table(
        "The update outranks its predecessor",
        ["Set", "Pairs", "Shared words", "off", "The old fact's words", "off"],
        ([name, *newer_first(each)] for name, each in labelled.items()),
    )
    talks, rows = sets.conversations(data), []
    for layer in ("episodic", "semantic"):
        alarms = 0
        for talk in talks:
            with tempfile.TemporaryDirectory() as folder, Memory.open(folder) as memory:
                memory.import_facts({**fact, "layer": layer} for fact in talk.facts)
                alarms += len(memory.conflicts())
        rows.append([layer, f"{sum(len(talk.facts) for talk in talks):,}", str(alarms)])
    scores.table("Alarms on LoCoMo", ["Stored as", "Turns", "Alarms"], rows)
