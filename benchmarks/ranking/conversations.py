"""LoCoMo: evidence recall@10, by category, among distractors, and with each signal off."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.ablation import without
from benchmarks.ranking import scores, sets
from benchmarks.ranking.peers import PEERS, Ranker
from benchmarks.ranking.scores import Results
from glia_workers import Memory

SIGNALS = ("neighbours", "session", "author", "date", "when", "spelling", "variety")
DISTRACTORS = (10_000, 100_000)


def run(data: Path) -> None:
    talks = sets.conversations(data)
    results: Results = defaultdict(lambda: defaultdict(list))

    def measure(system: str, name: str, rank: Ranker, questions: Sequence[sets.Question]) -> None:
        for asked in questions:
            results[system, name][asked.group].append(
                scores.recall_at_10(asked, rank(asked.text, 10))
            )

    for talk in talks:
        plain = {"as asked": talk.questions, "mistyped": sets.mistyped(talk.questions)}
        for count in (0, *DISTRACTORS):
            facts = talk.facts + sets.distractors([t for t in talks if t is not talk], talk, count)
            asked = {f"among {count:,}": talk.questions} if count else plain
            for peer, build in PEERS.items():
                rank = build([(fact["id"], fact["content"]) for fact in facts])
                for name, questions in asked.items():
                    measure(peer, name, rank, questions)
            with _holding(facts) as memory:
                rank = partial(_ids, memory)
                for name, questions in asked.items():
                    measure("glia", name, rank, questions)
                    for signal in () if count else SIGNALS:
                        with without(memory, signal):
                            measure(signal, name, rank, questions)
    _report(results)


@contextmanager
def _holding(facts: Sequence[sets.Fact]) -> Iterator[Memory]:
    with tempfile.TemporaryDirectory() as folder, Memory.open(folder) as memory:
        memory.import_facts(facts)
        yield memory


def _ids(memory: Memory, query: str, limit: int) -> list[str]:
    return [hit.id for hit in memory.recall(query, limit=limit).hits]


def _report(results: Results) -> None:
    systems, categories = ["glia", *PEERS], list(sets.CATEGORIES.values())
    whole = {key: scores.pooled(values) for key, values in results.items()}
    counts = {c: len(results["glia", "as asked"][c]) for c in categories}
    rows = [["all", *(scores.interval(whole[s, "as asked"]) for s in systems)]]
    for category, count in counts.items():
        means = [scores.mean({"": results[s, "as asked"][category]}) for s in systems]
        rows.append([f"{category} ({count})", *(f"{mean:.3f}" for mean in means)])
    for name in ("mistyped", *(f"among {count:,}" for count in DISTRACTORS)):
        rows.append([name, *(scores.interval(whole[s, name]) for s in systems)])
    scores.table(f"LoCoMo, {sum(counts.values())} questions", ["Recall@10", *systems], rows)
    names = ("as asked", "mistyped")
    scores.table(
        "LoCoMo without each signal",
        ["Without", *names],
        ([s, *(scores.difference(whole[s, n], whole["glia", n]) for n in names)] for s in SIGNALS),
    )
