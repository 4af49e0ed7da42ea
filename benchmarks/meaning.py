"""python -m benchmarks.meaning --data FOLDER

Recall with and without embeddings. FOLDER is as for `benchmarks.ranking`.
Needs the `embeddings` extra.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from benchmarks.cognition.replay import needs
from benchmarks.ranking import packages, scores, sets
from glia_workers import Memory
from glia_workers.core.embedding import loader

SYSTEMS = ("embeddings", "code as written", "full weights")
PACKAGES = ("pytest", "fastify", "sphinx")

Measure = Callable[[Memory, sets.Question], float]


@dataclass
class Trial:
    """Each question's figure by system and group, and the CPU time that each system embeds for."""

    systems: Sequence[str]
    results: dict[str, dict[str, list[float]]] = field(
        default_factory=lambda: defaultdict(partial(defaultdict, list))
    )
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))

    def ask(self, memory: Memory, questions: Sequence[sets.Question], measure: Measure) -> None:
        for system in self._in_turn(memory):
            for asked in questions:
                self.results[system][asked.group].append(measure(memory, asked))

    def _in_turn(self, memory: Memory) -> Iterator[str]:
        """Set the memory up as each system, and yield its name."""
        memory.embeddings("off")
        yield "keywords"
        for system in self.systems:
            weights = "onnx/model.onnx" if system == "full weights" else None
            memory.embeddings("on", model=loader.DEFAULT, weights=weights)
            if system == "code as written" and (setup := memory._stores.vectors.setup()):
                as_written = replace(setup.model, code_in_words=False)
                memory._stores.vectors.switch(replace(setup, model=as_written))
            started = time.process_time()
            assert not memory.think().problems
            self.seconds[system] += time.process_time() - started
            yield system

    def row(self, name: str, groups: Sequence[str]) -> list[str]:
        """Return the table's row for the questions of these groups together."""
        base, *others = (
            scores.pooled({group: self.results[system][group] for group in groups})
            for system in ("keywords", *self.systems)
        )
        gains = (scores.difference(each, base) for each in others)
        return [f"{name} ({len(base['all'])})", f"{scores.mean(base):.3f}", *gains]


def conversations(trial: Trial, data: Path) -> None:
    for talk in sets.conversations(data):
        with tempfile.TemporaryDirectory() as root, Memory.open(root) as memory:
            memory.import_facts(talk.facts)
            trial.ask(memory, [each._replace(group="LoCoMo") for each in talk.questions], _evidence)


def code(trial: Trial, data: Path, cache: Path) -> None:
    for (registry, package), asked in sets.code_questions(data).items():
        if (group := asked[0].group) not in PACKAGES:
            continue
        asked += [
            sets.Question(query, frozenset([need["file"]]), f"{group}, in plain words")
            for need in needs(group)
            for query in need["queries"]
        ]
        if (documents := Path(sets.__file__).with_name(f"{group}-documents.ndjson")).exists():
            asked += sets.labelled(documents, f"{group}, documents")
        with tempfile.TemporaryDirectory() as scratch:
            root = shutil.copytree(sets.unpacked(registry, package, cache), f"{scratch}/{group}")
            with Memory.open(root) as memory:
                memory.scan()
                trial.ask(memory, asked, _file)


def _evidence(memory: Memory, asked: sets.Question) -> float:
    return scores.recall_at_10(asked, [hit.id for hit in memory.recall(asked.text).hits])


def _file(memory: Memory, asked: sets.Question) -> float:
    return scores.reciprocal_rank(asked, packages.files(memory, asked.text, 50))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, help="keep downloaded packages here")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS[:2])
    options = parser.parse_args()
    of_facts, of_code = Trial(options.systems), Trial(options.systems)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GLIA_HOME"] = str(Path(scratch, "home"))
        conversations(of_facts, options.data)
        code(of_code, options.data, options.cache or Path(scratch))
    groups, seconds = sorted(of_code.results["keywords"]), of_code.seconds.values()
    rows = [of_facts.row("LoCoMo", ["LoCoMo"]), *(of_code.row(group, [group]) for group in groups)]
    rows.append(of_code.row("All code", groups))
    rows.append(["Time to embed code", "", *(f"{each / max(seconds):.2f}×" for each in seconds)])
    scores.table("With embeddings", ["", "keywords", *options.systems], rows)


if __name__ == "__main__":
    main()
