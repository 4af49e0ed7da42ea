"""python -m benchmarks.costs [--scale FACTOR] [WORD]

What awkward input costs at a size n and at 10n. A cost that is linear has a ratio of about ten, or
less where a fixed cost or a bound takes over. Times are CPU seconds. WORD picks rows by name.
"""

import argparse
import os
import random
import string
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from click.testing import CliRunner

from benchmarks.costs_watcher import ignored_folder
from benchmarks.ranking.scores import table
from benchmarks.speed.timing import shown
from glia_workers import Memory
from glia_workers.client.cli import cli
from glia_workers.core.extract import fingerprint
from glia_workers.core.extract.extraction import extract

Costs = dict[str, float]  # seconds, or bytes if the name ends in one of `_SIZES`
_SIZES = ("output", "memory")
_TRIES = 3  # the quickest counts


def cpu_seconds(action: Callable[[], object]) -> float:
    """Return the least CPU time that an action takes. One that is slow is tried only once."""
    taken: list[float] = []
    while len(taken) < _TRIES and sum(taken) < 1:
        started = time.process_time()
        action()
        taken.append(time.process_time() - started)
    return min(taken)


@contextmanager
def project() -> Iterator[tuple[Path, Memory]]:
    """Yield an empty project's folder and its memory."""
    with tempfile.TemporaryDirectory() as folder, Memory.open(folder) as memory:
        yield Path(folder), memory


def command(root: Path, *arguments: str) -> str:
    """Run a command in this process, so that starting Python is not counted."""
    done = CliRunner().invoke(cli, ["-C", str(root), *arguments], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def parsing(path: str, start: str, repeated: str, n: int) -> Costs:
    return {"extract": cpu_seconds(partial(extract, path, f"{start}{repeated * n}\nend\n"))}


def lexing(repeated: str, n: int) -> Costs:
    return {"fingerprint": cpu_seconds(partial(fingerprint.tokens, "a.js", repeated * n))}


def anchored(definition: str, arguments: list[str], n: int) -> Costs:
    """Time a command with one fact on each definition of a file, as the file moves and goes."""
    with project() as (root, memory):
        file = root / "a.py"
        file.write_text("".join(definition.format(name=f"name_{at}") for at in range(n)))
        memory.scan()
        # Pinned, so that a context reads them all. The fingerprint is outdated, so all are stale.
        shared = {"anchors": ["0" * 12], "pinned": True}
        memory.import_facts(
            [{"content": f"Note {at}", "about": f"a.py:name_{at}", **shared} for at in range(n)]
        )
        name, read = " ".join(arguments), partial(command, root, *arguments)
        costs = {name: cpu_seconds(read)}
        moved = file.rename(root / "b.py")
        memory.scan()
        costs[f"{name}, file moved"] = cpu_seconds(read)
        moved.unlink()
        memory.scan()
        return costs | {f"{name}, file deleted": cpu_seconds(read)}


def link(one: int, other: int) -> str:
    return f"The svc{one} timeout is 5 seconds longer than the svc{other} timeout."


def chain(n: int) -> list[str]:
    return [link(at, at + 1) for at in range(n)]


def cycle(n: int) -> list[str]:
    return [link(at, (at + 1) % n) for at in range(n)]


def values(n: int) -> list[str]:
    return [f"The svc0 timeout is {at + 1} seconds." for at in range(n)]


def claimed(texts: Callable[[int], list[str]], n: int) -> Costs:
    """Time the commands that look for conflicts, and measure what the longest of them print."""
    said = texts(n)
    with project() as (root, memory):
        memory.import_facts([{"content": text} for text in said])
        costs = {}
        for name in ("context", "recall timeout", "list", "list --json", "conflicts --json"):
            read = partial(command, root, *name.split())
            costs[name] = cpu_seconds(read)
            if name.startswith(("list", "conflicts")):
                costs[f"{name}, output"] = len(read().encode())
        return costs | {"learn": cpu_seconds(partial(command, root, "learn", said[n // 2]))}


def long_word(n: int) -> Costs:
    """Time a recall of one word of n letters, and find the most memory that it allocates."""
    word = "".join(random.Random(n).choices(string.ascii_lowercase, k=n))
    with project() as (_, memory):
        memory.import_facts([{"content": text} for text in chain(100)])
        memory.recall("timout")
        tracemalloc.start()
        memory.recall(word)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return {"recall": cpu_seconds(partial(memory.recall, word[::-1])), "recall, memory": peak}


def watching(n: int) -> Costs:
    return {"watcher": ignored_folder(n).cpu_seconds}


# Each input's name, its n, and what measures it.
INPUTS: list[tuple[str, int, Callable[[int], Costs]]] = [
    ("Letters in one word", 1000, long_word),
    ("Comment lines in Python", 2000, partial(parsing, "a.py", "x = 1\n", "# a comment\n")),
    ("Unclosed comments in C", 10_000, partial(parsing, "a.c", "", "/* ")),
    ("Syntax errors in TypeScript", 3000, partial(parsing, "a.ts", "", ">!")),
    ("Unclosed `a<` in Java", 3000, partial(parsing, "a.java", "", "a<")),
    ("Items of a list in Python", 10_000, partial(parsing, "a.py", "x = [", "1, ")),
    ("`](` in a Markdown heading", 10_000, partial(parsing, "a.md", "# ", "](")),
    ("Quotes in Markdown", 1000, partial(parsing, "a.md", "", "> # a\nb\n")),
    ('Repeats of `\\"`', 10_000, partial(lexing, '\\"')),
    ("Repeats of `/* `", 10_000, partial(lexing, "/* ")),
    ("Facts on functions", 200, partial(anchored, "def {name}():\n  pass\n", ["list", "--stale"])),
    ("Facts on constants", 50, partial(anchored, "{name} = 1\n", ["context"])),
    ("Claims in a chain", 300, partial(claimed, chain)),
    ("Claims in a cycle", 300, partial(claimed, cycle)),
    ("Values of one subject", 300, partial(claimed, values)),
    ("Files in an ignored folder", 3000, watching),
]


def rows(word: str, scale: float) -> Iterator[list[str]]:
    """Measure each input whose name has the word, and yield a row for each of its costs."""
    for name, usual, measure in INPUTS:
        if word.lower() in name.lower():
            n = max(round(usual * scale), 3)
            small, large = measure(n), measure(10 * n)
            for cost in small:
                show = _kilobytes if cost.endswith(_SIZES) else shown
                # Another process's CPU time comes in steps of 10 ms, so the watcher's can be zero.
                ratio = f"{large[cost] / small[cost]:.1f}×" if small[cost] else "none"
                yield [name, cost, f"{n:,}", show(small[cost]), show(large[cost]), ratio]


def _kilobytes(size: float) -> str:
    return f"{size / 1000:,.1f} kB"


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("word", nargs="?", default="")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies every n")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["GLIA_HOME"] = home
        header = ["Input", "Cost", "n", "At n", "At 10n", "Ratio"]
        table("Awkward input", header, rows(arguments.word, arguments.scale))


if __name__ == "__main__":
    main()
