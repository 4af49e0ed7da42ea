"""python -m benchmarks.navigation FOLDER... [--truth DIR]

Each FOLDER is a Python, TypeScript or Go repository, which is copied and not changed. Python needs
the `bench` extra, and Go needs `go` 1.23 or later. TypeScript and --codegraph need a folder, --npm,
in which `npm install typescript@5 @colbymchenry/codegraph` was run. Prints Markdown tables.
"""

import argparse
import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.navigation import costs, scores
from benchmarks.navigation.codegraph import Codegraph
from benchmarks.navigation.scores import Claims
from benchmarks.navigation.truth import Definition, Site, load
from benchmarks.ranking.scores import table
from benchmarks.speed.timing import glia
from glia_workers import InputError, Memory

_NOT_COPIED = shutil.ignore_patterns(".git", ".glia", ".codegraph", ".venv", "node_modules")


def our_claims(memory: Memory, asked: Sequence[Definition]) -> tuple[Claims, Claims]:
    """Return the certain callers of each definition that `show` finds, and all its callers."""
    certain, listed = {}, {}
    for definition in asked:
        try:
            shown = memory.show(definition.key)
        except InputError:
            continue
        # A list of definitions to choose from has no callers, and counts as not found.
        if (callers := getattr(shown, "callers", None)) is not None:
            certain[definition.key] = {Site(c.source, c.line) for c in callers if c.certain}
            listed[definition.key] = {Site(c.source, c.line) for c in callers}
    return certain, listed


def run(folder: Path, scratch: Path, options: argparse.Namespace) -> None:
    truth = load(folder, options.truth or scratch, options.npm.resolve())
    called = truth.called()
    if not called:
        raise SystemExit(f"{truth.referee} found no call of a definition in {folder}")
    asked = costs.sample(called, options.sample or len(called))

    root = shutil.copytree(folder, scratch / "glia", symlinks=True, ignore=_NOT_COPIED)
    cost_rows = [costs.indexing("glia", lambda: glia(root, "scan"))]
    if options.against:
        cost_rows.append(costs.scan_growth(root, options.against))
    with Memory.open(root) as memory:
        cost_rows += costs.answering(memory, asked)
        certain, listed = our_claims(memory, asked)
        found = [definition for definition in asked if definition.key in listed]
    systems = {
        "glia, certain": certain,
        "glia, with uncertain": listed,
        "name alone": scores.by_name(truth, asked),
    }

    if options.codegraph:
        copy = shutil.copytree(folder, scratch / "codegraph", symlinks=True, ignore=_NOT_COPIED)
        peer = Codegraph(options.npm.resolve(), copy, home=scratch)
        cost_rows.append(costs.indexing("codegraph", peer.index))
        systems["codegraph"] = peer.claims(truth, asked)
        if shared := [definition for definition in found if definition.key in systems["codegraph"]]:
            cost_rows.append(costs.characters("glia", lambda d: glia(root, "show", d.key), shared))
            cost_rows.append(costs.characters("codegraph", peer.text, shared))

    verdicts = {
        name: [scores.judge(truth, definition, claims) for definition in asked]
        for name, claims in systems.items()
    }
    table(
        f"{folder.name}: callers of {len(asked):,} definitions, judged by {truth.referee}",
        ["", *scores.HEADER],
        ([name, *scores.row(each)] for name, each in verdicts.items()),
    )
    table(f"{folder.name}: costs", ["", "Measured"], cost_rows)
    if options.misses:
        scores.print_misses(root, verdicts["glia, certain"], listed, options.misses)
        scores.print_false_callers(root, verdicts["glia, certain"], truth, options.misses)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument("--truth", type=Path, help="keep each referee's answer here, as NAME.json")
    parser.add_argument("--npm", type=Path, default=Path(), help="the folder with node_modules")
    parser.add_argument("--sample", type=int, help="ask about this many definitions, not all")
    parser.add_argument("--misses", type=int, help="list this many definitions with most mistakes")
    parser.add_argument("--codegraph", action="store_true", help="run codegraph too")
    parser.add_argument("--against", type=Path, help="another release's `glia`, to compare scans")
    options = parser.parse_args()
    for folder in options.folders:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    for folder in options.folders:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["GLIA_HOME"] = str(Path(scratch, "home"))
            run(folder.resolve(), Path(scratch), options)


if __name__ == "__main__":
    main()
