"""python -m benchmarks.commits REPOSITORY [--beside REVISION] [--commits N] [--queries N]

What the commit index costs, on a clone of a repository with a long history. Indexing is timed
beside `git log --name-only`. Recall is timed beside another revision of glia, by default the last
that knew no commits. Run nothing else meanwhile. Prints a Markdown table.
"""

import argparse
import compileall
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from benchmarks.speed.timing import call, compare, p50, row, seconds
from glia_workers import Memory

_OURS = Path(__file__).parents[1]
_FACTS = 200
# Reads queries, and prints how long each recall took. It runs in either revision.
_RECALLER = """
import sys, time
from glia_workers import Memory
with Memory.open(sys.argv[1]) as memory:
    for query in sys.stdin:
        started = time.perf_counter()
        memory.recall(query.strip())
        print(time.perf_counter() - started, flush=True)
"""


def _glia(source: Path, root: Path, *arguments: str) -> None:
    """Run a command of the glia whose source is in this folder."""
    call(sys.executable, "-m", "glia_workers", "-C", root, *arguments, cwd=source)


def _scan(root: Path, commits: int) -> float:
    os.environ["GLIA_MAX_COMMITS"] = str(commits)
    return seconds(_glia, _OURS, root, "scan")


def _by_turns(rounds: int, actions: Mapping[str, Callable[[], float]]) -> dict[str, float]:
    """Return the median of each timed action, taking them in turn."""
    times = [{name: action() for name, action in actions.items()} for _ in range(rounds)]
    return {name: p50([each[name] for each in times]) for name in actions}


def indexing(root: Path, commits: int, rounds: int) -> None:
    """Time a scan that has only commits to read, less a scan that has nothing to do."""
    log = ["git", "-C", str(root), "log", "--name-only", f"-{commits}"]

    def one_more() -> float:
        who = ("-c", "user.name=Bench", "-c", "user.email=bench@example.com")
        call("git", "-C", root, *who, "commit", "--allow-empty", "-qm", "One more")
        return _scan(root, commits)

    def idle() -> float:
        _scan(root, 0)  # which deletes the commit index
        return _scan(root, 0)

    took = _by_turns(
        rounds,
        {
            "idle": idle,
            "all": partial(_scan, root, commits),
            "one": one_more,
            "git": partial(seconds, subprocess.run, log, stdout=subprocess.DEVNULL, check=True),
        },
    )
    with Memory.open(root) as memory:
        count, size = memory.status().commits, memory.stats().bytes["commits"]
    peer = "`git log --name-only`"
    compare(f"Indexing {count:,} commits", took["all"] - took["idle"], peer, took["git"])
    compare("The same, as a whole `glia scan`", took["all"], peer, took["git"])
    compare("A scan after one more commit", took["one"], "with nothing to do", took["idle"])
    row("The commit index", f"{size / 1e6:.1f} MB")


def first_recall(root: Path, commits: int, rounds: int) -> None:
    """Time an empty index from the start of a scan until all its code can be recalled."""
    with Memory.open(root) as memory:
        files = memory.status().files

    def until_recallable(limit: int) -> float:
        for name in ("index.db*", "commits.db*"):
            for file in (root / ".glia").glob(name):
                file.unlink()
        command = [sys.executable, "-m", "glia_workers", "-C", str(root), "scan"]
        environment = {**os.environ, "GLIA_MAX_COMMITS": str(limit)}
        started = time.perf_counter()
        with (
            subprocess.Popen(
                command, cwd=_OURS, env=environment, stdout=subprocess.DEVNULL
            ) as scan,
            Memory.open(root) as memory,
        ):
            while scan.poll() is None and memory.stats().files < files:
                time.sleep(0.1)
            return time.perf_counter() - started

    ways = {"without": partial(until_recallable, 0), "with": partial(until_recallable, commits)}
    took = _by_turns(rounds, ways)
    compare("Until all code is recallable", took["with"], "with no commits", took["without"])


@contextmanager
def _recaller(source: Path, root: Path) -> Iterator[Callable[[str], float]]:
    """Yield a function that times one recall in a warm process."""
    command = [sys.executable, "-c", _RECALLER, str(root)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=source, stdin=pipe, stdout=pipe, text=True) as process:

        def timed(query: str) -> float:
            assert process.stdin and process.stdout
            print(query, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        timed("warm up")
        yield timed


def recalling(sides: Mapping[Path, Path], subjects: Sequence[str], name: str) -> None:
    """Time the same recalls in each source's memory, ours first.

    The queries are commits' subjects, which is the worst case: each of them has a past.
    """
    half = len(subjects) // 2
    short = [" ".join(subject.split()[-3:]) for subject in subjects[half:]]
    with ExitStack() as stack:
        recallers = [stack.enter_context(_recaller(*side)) for side in sides.items()]
        for what, queries in (("a sentence", subjects[:half]), ("three words", short)):
            times = [[recall(query) for recall in recallers] for query in queries]
            ours, theirs = (p50(side) for side in zip(*times, strict=True))
            compare(f"Warm recall of {what}, p50", ours, name, theirs)
    times = [
        [seconds(_glia, *side, "recall", "--", query) for side in sides.items()]
        for query in subjects[:15]
    ]
    ours, theirs = (p50(side) for side in zip(*times, strict=True))
    compare("`glia recall` as a whole process", ours, name, theirs)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("repository")
    parser.add_argument("--beside", default="5f2080d", help="a revision of glia")
    parser.add_argument("--commits", type=int, default=10_000)
    parser.add_argument("--queries", type=int, default=600)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        os.environ |= {"GLIA_HOME": str(scratch / "home"), "OPENBLAS_NUM_THREADS": "1"}
        os.environ["GLIA_MAX_COMMITS"] = str(options.commits)
        other = scratch / "glia"
        call("git", "clone", "-q", "--shared", _OURS, other)
        call("git", "-C", other, "checkout", "-q", options.beside)
        sides = {_OURS: scratch / "ours", other: scratch / "theirs"}
        log = ("log", "--no-merges", "--format=%s", f"-{options.commits // 2}")
        for source, root in sides.items():
            compileall.compile_dir(source / "glia_workers", quiet=1)
            call("git", "clone", "-q", options.repository, root)
            subjects = [line for line in call("git", "-C", root, *log).split("\n") if line.strip()]
            notes = scratch / "facts.json"
            notes.write_text(json.dumps([{"content": line} for line in subjects[-_FACTS:]]))
            _glia(source, root, "import", str(notes))
            _glia(source, root, "scan")
        print("| Measure | glia | Beside | Ratio |\n|---|---|---|---|")
        asked = random.Random(0).sample(subjects, min(options.queries, len(subjects)))
        recalling(sides, asked, options.beside)
        indexing(sides[_OURS], options.commits, options.rounds)
        first_recall(sides[_OURS], options.commits, min(options.rounds, 3))


if __name__ == "__main__":
    main()
