"""What a learn and a recall cost among 10,000 facts, beside another checkout of this project.

Each checkout works on its own copy of a repository. The facts are sentences from that repository's
documentation, so most of them are about its code.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.speed import timing

_FACTS, _TURNS, _WARM, _PROCESSES = 10_000, 5, 40, 3
_SENTENCE = re.compile(r"[A-Z][^.|=]{50,200}\.(?= )")
# Run by each checkout's own code: fill a memory, or time some learns and recalls in it.
_CHILD = """
import json, sys, time
from glia_workers import Memory
given, times = json.load(sys.stdin), {"Warm learn": [], "Warm recall": []}
with Memory.open(".") as memory:
    if "fill" in given:
        memory.scan()
        memory.import_facts({"content": text} for text in given["fill"])
        memory.think()
    for text in given.get("timed", ()):
        for name, action in zip(times, (memory.learn, memory.recall)):
            started = time.perf_counter()
            action(text if name == "Warm learn" else " ".join(text.split()[2:10]))
            times[name].append(time.perf_counter() - started)
print(json.dumps(times))
"""


def sentences(root: Path) -> list[str]:
    """Return a repository's distinct sentences, in an order that is the same in every run."""
    files = (path for path in root.rglob("*") if path.suffix in (".md", ".rst", ".py"))
    texts = (" ".join(path.read_text(errors="replace").split()) for path in files)
    found = sorted({sentence for text in texts for sentence in _SENTENCE.findall(text)})
    random.Random(0).shuffle(found)
    return found


def python(code: Path, root: Path, *arguments: str, given: object = None) -> str:
    """Run Python in a project, with the package from the checkout `code`."""
    environment = os.environ | {"PYTHONPATH": str(code), "GLIA_HOME": f"{root}-home"}
    command = [sys.executable, "-P", *arguments]
    options = {"cwd": root, "env": environment, "input": json.dumps(given)}
    return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL, **options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repo", type=Path, required=True, help="a clone with plenty of prose")
    parser.add_argument("--other", type=Path, required=True, help="the other checkout")
    given = parser.parse_args()
    checkouts = {"this": Path(__file__).parents[2], "other": given.other.resolve()}
    found = sentences(given.repo)
    timed, stored = found[: _TURNS * (_WARM + _PROCESSES)], found[_TURNS * (_WARM + _PROCESSES) :]
    fill = [
        f"{stored[n % len(stored)]} {stored[n // 2 % len(stored)]}"
        if n >= len(stored)
        else stored[n]
        for n in range(_FACTS)
    ]
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as scratch:
        for name, code in checkouts.items():
            timing.call("git", "clone", "-q", "--shared", given.repo, Path(scratch, name))
            python(code, Path(scratch, name), "-c", _CHILD, given={"fill": fill})
        for turn in range(_TURNS):
            texts = timed[turn::_TURNS]
            for name, code in checkouts.items():
                root = Path(scratch, name)
                printed = python(code, root, "-c", _CHILD, given={"timed": texts[:_WARM]})
                for measure, each in json.loads(printed).items():
                    times[measure][name] += each[2:]  # the first ones load modules
                for text in texts[_WARM:]:
                    for command in ("learn", "recall"):
                        took = timing.seconds(
                            python, code, root, "-m", "glia_workers", command, text
                        )
                        times[f"`glia {command}`"][name].append(took)
    for measure, each in times.items():
        timing.compare(measure, timing.p50(each["this"]), "the other", timing.p50(each["other"]))


if __name__ == "__main__":
    main()
