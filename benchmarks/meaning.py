"""python -m benchmarks.meaning --data FOLDER

Recall with and without embeddings, for the quantised and the full weights. FOLDER is as for
`benchmarks.ranking`. Needs the `embeddings` extra.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.cognition.replay import needs
from benchmarks.ranking import packages, scores, sets
from glia_workers import Memory

WEIGHTS = {"quantised": "onnx/model_quantized.onnx", "full": "onnx/model.onnx"}
PACKAGES = ("pytest", "fastify")


def systems(memory: Memory, seconds: dict[str, float]) -> Iterator[str]:
    yield "keywords"
    for name, weights in WEIGHTS.items():
        memory.embeddings("on", weights=weights)
        started = time.perf_counter()
        assert not memory.think().problems
        seconds[name] += time.perf_counter() - started
        yield name


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, help="keep downloaded packages here")
    options = parser.parse_args()
    results: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    seconds: dict[str, float] = defaultdict(float)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GLIA_HOME"] = str(Path(scratch, "home"))
        for talk in sets.conversations(options.data):
            with Memory.open(tempfile.mkdtemp(dir=scratch)) as memory:
                memory.import_facts(talk.facts)
                for system in systems(memory, seconds):
                    for asked in talk.questions:
                        found = [hit.id for hit in memory.recall(asked.text).hits]
                        results["LoCoMo"][system].append(scores.recall_at_10(asked, found))
        for (registry, package), issues in sets.code_questions(options.data).items():
            if (group := issues[0].group) not in PACKAGES:
                continue
            source = sets.unpacked(registry, package, options.cache or Path(scratch))
            root = shutil.copytree(source, f"{scratch}/{group}")
            issues += [
                sets.Question(query, frozenset([need["file"]]), f"{group}, in plain words")
                for need in needs(group)
                for query in need["queries"]
            ]
            with Memory.open(root) as memory:
                memory.scan()
                for system in systems(memory, seconds):
                    for asked in issues:
                        found = packages.files(memory, asked.text, 50)
                        results[asked.group][system].append(scores.reciprocal_rank(asked, found))
    rows = []
    for name, by in results.items():
        base = {"": by["keywords"]}
        gains = (scores.difference({"": by[system]}, base) for system in WEIGHTS)
        rows.append([f"{name} ({len(base[''])})", f"{scores.mean(base):.3f}", *gains])
    rows.append(["Time to embed", "", *(f"{seconds[s] / seconds['full']:.2f}×" for s in WEIGHTS)])
    scores.table("With embeddings", ["", "keywords", *WEIGHTS], rows)


if __name__ == "__main__":
    main()
