"""Feedback on the earlier half of some queries, and what it does to the later half."""

import json
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np

from benchmarks.ablation import without
from benchmarks.ranking import scores, sets
from benchmarks.ranking.scores import Results
from glia_workers import Hit, Memory
from glia_workers.core.cognition import confidence
from glia_workers.core.cognition.usage import Usage
from glia_workers.core.hdm import encoding, tokens
from glia_workers.core.recall.rank import experience

SIGNALS = ("cues", "file use", "activation", "confidence", "magnitude")
KINDS = ("repeated", "related", "unrelated")
REWORDED = Path(__file__).with_name("reworded.ndjson")


def needs(package: str) -> list[dict]:
    """Each has a `file`, and two `queries` that ask for it in different words."""
    every = map(json.loads, REWORDED.read_text().splitlines())
    return [need for need in every if need["package"] == package]


def run(data: Path, cache: Path) -> None:
    results: Results = defaultdict(lambda: defaultdict(list))
    reworded: Results = defaultdict(lambda: defaultdict(list))
    for (registry, package), issues in sets.code_questions(data).items():
        with tempfile.TemporaryDirectory() as folder:
            source = sets.unpacked(registry, package, cache)
            root = shutil.copytree(source, f"{folder}/p")
            with Memory.open(root) as memory:
                memory.scan()
                half = len(issues) // 2
                replay(results, memory, issues[:half], issues[half:], lambda hit: str(hit.source))
            if own := needs(issues[0].group):
                first, second = (
                    [sets.Question(n["queries"][turn], frozenset([n["file"]]), "") for n in own]
                    for turn in (0, 1)
                )
                with Memory.open(shutil.copytree(source, f"{folder}/q")) as memory:
                    memory.scan()
                    replay(reworded, memory, first[::2], second, lambda hit: str(hit.source))
    report("Replay on code, file MRR@10", results)
    report("Replay of needs in other words, file MRR@10", reworded)
    results = defaultdict(lambda: defaultdict(list))
    for talk in sets.conversations(data):
        with tempfile.TemporaryDirectory() as folder, Memory.open(folder) as memory:
            memory.import_facts(talk.facts)
            # LoCoMo's questions follow the conversation, so every other one counts as earlier.
            replay(results, memory, talk.questions[::2], talk.questions[1::2], lambda hit: hit.id)
    report("Replay on LoCoMo, MRR@10", results)


def replay(
    results: Results,
    memory: Memory,
    earlier: Sequence[sets.Question],
    later: Sequence[sets.Question],
    key: Callable[[Hit], str],
) -> None:
    """A later query is related if something that answers it answered an earlier one.

    A repeated one is an earlier one without its last word.
    """
    texts = {question.text for question in earlier}
    answers = {answer for question in earlier for answer in question.relevant}
    asked = [("repeated", q._replace(text=q.text.rsplit(maxsplit=1)[0])) for q in earlier[::3]]
    for question in (question for question in later if question.text not in texts):
        asked.append(("related" if question.relevant & answers else "unrelated", question))

    def measure(system: str) -> None:
        for kind, question in asked:
            keys = list(map(key, memory.recall(question.text, limit=50).hits))
            results[system, kind]["all"].append(scores.reciprocal_rank(question, keys))

    measure("no feedback")
    for question in earlier:
        # The asker names the best hit of each right answer, however far down it was.
        hits = reversed(memory.recall(question.text, limit=200).hits)
        if found := {key(hit): hit.id for hit in hits if key(hit) in question.relevant}:
            memory.feedback(found.values(), query=question.text)
    measure("feedback")
    for signal in SIGNALS:
        with without(memory, signal):
            measure(f"without {signal}")
    with _by_distance_to_the_query(memory):
        measure("confidence as distance to the query")


@contextmanager
def _by_distance_to_the_query(memory: Memory) -> Iterator[None]:
    """The mistaken use of Fisher-Rao: the distance grows as use shrinks the variance."""
    recall, probe = memory.recall, np.zeros(encoding.DIMENSION)

    def remembering(query: str, **how: object) -> object:
        probe[:] = encoding.encode(dict.fromkeys(tokens.terms(query), 1))
        return recall(query, **how)

    def weigh(
        self: experience.Experience, ranked: Sequence[experience.Candidate], _: object
    ) -> None:
        for hit in ranked:
            usage = self.usage_of(hit.store).cognition.usage([hit.id]).get(hit.id, Usage())
            (vector,) = encoding.unpack([hit.glyph.vector])
            apart = confidence.fisher_rao(probe, 1, vector, confidence.variance(usage))
            hit.multiply("distance", 1 / (1 + apart))

    with (
        mock.patch.object(memory, "recall", remembering),
        mock.patch.object(experience.Experience, "weigh", weigh),
    ):
        yield


def report(title: str, results: Results) -> None:
    base = {kind: results["no feedback", kind] for kind in KINDS}
    rows = [["no feedback", *(f"{scores.mean(base[kind]):.3f}" for kind in KINDS)]]
    for system in dict.fromkeys(system for system, _ in results if system != "no feedback"):
        against = base if system == "feedback" else {k: results["feedback", k] for k in KINDS}
        rows.append([system, *(scores.difference(results[system, k], against[k]) for k in KINDS)])
    scores.table(title, ["", *(f"{kind} ({len(base[kind]['all'])})" for kind in KINDS)], rows)
