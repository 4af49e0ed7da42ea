"""The chunks that a chunk calls, extends or imports, and those that do so to it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from glia_workers.core.model.symbols import Use
from glia_workers.core.recall.navigation.graph import Symbol
from glia_workers.core.recall.navigation.reach import Reach
from glia_workers.core.recall.rank.evidence import Scores
from glia_workers.core.recall.rank.searchable import Reached, Searchable
from glia_workers.core.recall.rank.unbinding import HUB, RELATIONS
from glia_workers.core.store.base import Stored
from glia_workers.core.store.search.segments import Positions

IMPORTS_ITS_FILE = "imports the file of"
_MOST_FILES = 60  # whose chunks are looked up for one relation; tests come last


def related(store: Searchable, reach: Reach, seed: Stored, scores: Scores) -> Iterator[Reached]:
    """Yield what the tables of symbols relate a chunk to, one relation at a time."""
    graph, path = reach.graph, store.place(seed.owner)

    def at(places: Iterable[tuple[str, int]], relation: str) -> Reached:
        return Reached(store, _chunks_at(store, reach, places), relation)

    whole_chunk = Symbol(path, seed.symbol, "", [seed.first_line, seed.last_line], "")
    called = [callee.target for callee in graph.callees(whole_chunk)]
    yield at(_starts(called), RELATIONS["calls"][0])
    if target := graph.definition(path, seed.symbol):
        users = reach.users(target) + reach.users(target, Use.OTHER)
        yield at(((u.source, u.line) for u in users if u.certain), RELATIONS["calls"][1])
        if len(unsure := [(u.source, u.line) for u in users if not u.certain]) <= HUB:
            yield at(unsure, "may call")
        yield at(_starts(graph.bases(target)), RELATIONS["inherits"][0])
        yield at(_starts(graph.subtypes(target)), RELATIONS["inherits"][1])
    if len(importers := reach.importers(path)) <= 4 * HUB:
        yield at(((each.source, each.line) for each in importers), IMPORTS_ITS_FILE)
    if any(seed.first_line <= each.line <= seed.last_line for each in graph.files.at(path).imports):
        rows = [graph.files.by_path[each].row for each in graph.imports(path)[:HUB]]
        chunks = (np.flatnonzero(store.corpus.alive & (store.corpus.group == row)) for row in rows)
        best = [where[scores[where].argmax()] for where in chunks if len(where)]
        yield Reached(store, np.array(best, np.intp), RELATIONS["imports"][0])


def _starts(symbols: Iterable[Symbol]) -> Iterator[tuple[str, int]]:
    return ((each.source, each.lines[0]) for each in symbols)


def _chunks_at(store: Searchable, reach: Reach, places: Iterable[tuple[str, int]]) -> Positions:
    """Return the positions of the chunks that hold these lines of these files."""
    lines, files = defaultdict(list), reach.graph.files
    for path, line in places:
        lines[path].append(line)
    rows = [
        row
        for path in list(lines)[:_MOST_FILES]
        for row in files.index.rows_at(files.by_path[path].row, lines[path])
    ]
    if not rows:
        return np.zeros(0, np.intp)
    return np.flatnonzero(np.isin(store.corpus.glyph, rows) & store.corpus.alive)
