import re
from collections import defaultdict
from contextlib import contextmanager

import pytest

from glia_workers.core.model.symbols import Use
from glia_workers.core.recall.navigation.graph import graph_of
from tests.support import write

_MARK = re.compile(r"(?:#|//) (calls|may call) (.+)$")


@pytest.fixture
def scanned(memory, root):
    """Write files, scan them, and give the graph."""

    @contextmanager
    def scan(files):
        write(root, files)
        assert not memory.scan(workers=1).failed
        with memory._stores.index.read() as index:
            yield graph_of(index)

    return scan


@pytest.fixture
def check_calls(scanned):
    """Check the callers of every function and method against the comments in a project.

    A line that ends in `calls A.m, f` is a certain caller of those, and one that ends in
    `may call f` is an uncertain one. No other line may be a certain caller of a function or a
    method. A symbol that several files define is written `path:symbol`.
    """

    def check(files):
        marked = defaultdict(set)
        for path, text in files.items():
            for number, line in enumerate(text.split("\n"), 1):
                if mark := _MARK.search(line):
                    marked[mark[1]] |= {(path, number, name) for name in mark[2].split(", ")}
        named = {name for lines in marked.values() for _, _, name in lines}
        found = defaultdict(set)
        with scanned(files) as graph:
            for path in files:
                for symbol in graph.files.at(path).by_symbol:
                    for target in graph.find(symbol, path)[:1]:
                        full = f"{path}:{target.symbol}"
                        name = full if full in named else target.symbol
                        if target.kind in ("function", "method") or name in named:
                            for each in graph.references(target, Use.CALL):
                                found[each.certain].add((each.source, each.line, name))
        assert marked
        assert found[True] == marked["calls"]
        assert marked["may call"] - found[False] == set()

    return check
