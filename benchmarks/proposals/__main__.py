"""Precision and recall on model-labelled messages, and what real transcripts would propose.

python -m benchmarks.proposals [FOLDER_OF_TRANSCRIPTS ...]
"""

import argparse
import json
import os
import tempfile
from pathlib import Path

from glia_workers import Memory
from glia_workers.core.cognition.instructions import spotting


def score(name: str) -> str:
    lines = Path(__file__).with_name(f"{name}.ndjson").read_text().splitlines()
    rows = [json.loads(line) for line in lines]
    proposed = [row["standing"] for row in rows if spotting.instructions(row["message"])]
    right, standing = sum(proposed), sum(row["standing"] for row in rows)
    return (
        f"{name}: {len(rows)} messages; {right} of {len(proposed)} proposed are standing "
        f"instructions; {right} of {standing} standing instructions are proposed"
    )


def proposed_from(folder: Path) -> str:
    """Import transcripts into an empty memory, and list what its review offers."""
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as root:
        os.environ["GLIA_HOME"] = home
        with Memory.open(root) as memory:
            memory.import_facts(folder)
            count, items = len(memory.conversations()), memory.review()
    lines = (f"  {item.content}" for item in items)
    return "\n".join([f"{folder.name}: {count} conversations; {len(items)} proposed", *lines])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    folders = parser.parse_args().folders
    for name in ("development", "unseen"):
        print(score(name))
    for folder in folders:
        print(proposed_from(folder))


if __name__ == "__main__":
    main()
