"""Where the time goes, by py-spy's samples. A module's share includes the libraries it calls."""

import re
import sys
from collections import Counter
from pathlib import Path

from benchmarks.speed import corpus
from benchmarks.speed.timing import GLIA, call, row

_OURS = re.compile(r"glia_workers/([\w/]+)\.py")
_LEAST = 0.03  # of the samples, for a module to be named
_ASKING = """
import sys
from glia_workers import Memory
with Memory.open(".") as memory:
    for query in sys.argv[1:]:
        memory.recall(query)
"""


def run(cache: Path, scratch: Path) -> None:
    root, file = corpus.repository(cache), scratch / "stacks"
    corpus.forget_index(cache)
    sentences, keywords = corpus.queries(root, 1000)
    _report("a full scan", _sampled(root, file, GLIA, "scan"))
    _report("three words", _sampled(root, file, sys.executable, "-c", _ASKING, *keywords))
    processes = (_sampled(root, file, GLIA, "recall", query) for query in sentences[:30])
    _report("`glia recall`", sum(processes, Counter()))


def _sampled(root: Path, file: Path, *command: str) -> Counter[str]:
    spy = Path(sys.executable).with_name("py-spy")
    how = ("--format=raw", "--full-filenames", "--subprocesses", "--nonblocking")
    call(spy, "record", *how, "-o", file, "--", *command, cwd=root)
    counts: Counter[str] = Counter()
    for line in file.read_text(errors="replace").splitlines():
        stack, _, count = line.rpartition(" ")
        if "<frozen importlib" in stack:
            counts["imports"] += int(count)
        elif modules := _OURS.findall(stack):
            counts[f"`{modules[-1].removeprefix('core/')}`"] += int(count)
    return counts


def _report(name: str, counts: Counter[str]) -> None:
    shares = {module: count / counts.total() for module, count in counts.most_common()}
    named = [f"{module} {share:.0%}" for module, share in shares.items() if share >= _LEAST]
    rest = sum(share for share in shares.values() if share < _LEAST)
    row(f"Profile of {name}", f"{', '.join(named)}, the rest {rest:.0%}")
