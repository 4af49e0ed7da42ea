"""Run the sets of model-labelled facts on the repositories that they are about."""

import argparse
import json
import os
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.speed.timing import call
from benchmarks.truth import doubt, prompts, updates
from glia_workers import Memory

PARTS = ("prompts", "doubt", "updates")


def measure(data: dict[str, Any], clone: Path, given: argparse.Namespace) -> dict[str, Any]:
    """Learn a set's facts in a scratch copy of its repository, and return the figures."""
    figures: dict[str, Any] = {}
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GLIA_HOME"], root = f"{scratch}/home", Path(scratch, "project")
        call("git", "clone", "-q", "--shared", "--no-checkout", clone, root)
        check_out = partial(call, "git", "checkout", "-q", cwd=root)
        check_out(data["before"])
        with Memory.open(root) as memory:
            if not given.untied:
                memory.scan()
            for fact in data["facts"]:
                memory.learn(fact["content"], id=fact["id"], about=fact["about"])
            if given.embeddings:
                memory.embeddings("on")
                memory.think()
            if "prompts" in given.only and not given.untied:
                figures |= prompts.measure(data, memory)
            if "doubt" in given.only:
                figures |= doubt.measure(data, memory, partial(check_out, data["after"]))
        if "updates" in given.only:
            figures |= updates.rows(updates.measure(data, with_facts=True))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repos", type=Path, required=True, help="a folder of clones, by name")
    parser.add_argument("--data", type=Path, help="a folder with truth-dev.json")
    parser.add_argument("--sets", nargs="+", help="the repositories to use (all)")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--embeddings", action="store_true", help="turn the default model on")
    parser.add_argument("--untied", action="store_true", help="tie the facts later, from git")
    given = parser.parse_args()
    files = sorted(Path(__file__).with_name("sets").glob("*.json"))
    columns = {}
    for file in [*([given.data / "truth-dev.json"] if given.data else []), *files]:
        data = json.loads(file.read_bytes())
        name = data["repo"].rpartition("/")[2]
        if name in (given.sets or [name]):
            columns[name] = measure(data, given.repos / name, given)
    print(f"| | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for row in next(iter(columns.values()), ()):
        print(f"| {row} | {' | '.join(str(figures[row]) for figures in columns.values())} |")


if __name__ == "__main__":
    main()
