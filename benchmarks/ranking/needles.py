"""A few facts among more than 100,000 chunks of code on the same subjects."""

import json
import shutil
from pathlib import Path

from benchmarks.ranking import scores, sets
from glia_workers import Memory

HAYSTACK = (
    "django==3.0",
    "sphinx==3.1.0",
    "twisted==24.3.0",
    "networkx==3.3",
    "transformers==4.40.0",
)
FACTS = Path(__file__).with_name("facts.ndjson")


def in_first_three(memory: Memory) -> list[bool]:
    """Learn the facts, and ask for each."""
    rows = map(json.loads, FACTS.read_text().splitlines())
    memory.import_facts({key: row[key] for key in ("id", "content", "tags")} for row in rows)
    return [
        any(hit.id in question.relevant for hit in memory.recall(question.text).hits[:3])
        for question in sets.labelled(FACTS, "")
    ]


def run(cache: Path) -> None:
    root = cache / "haystack"
    for package in HAYSTACK:
        if not (root / package).exists():
            source = sets.unpacked("pypi", package, cache)
            shutil.copytree(source, root / package)
    shutil.rmtree(root / ".glia", ignore_errors=True)
    with Memory.open(root) as memory:
        memory.scan()
        found = in_first_three(memory)
        row = [f"{memory.stats().chunks:,}", f"{sum(found)} of {len(found)}"]
    scores.table("Facts among code", ["Chunks", "Facts in the first three"], [row])
