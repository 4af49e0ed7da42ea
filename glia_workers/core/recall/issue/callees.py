"""Spreading score from the code that an issue points at to the helpers that do its work."""

import numpy as np

from glia_workers.core.model.glyph import Field
from glia_workers.core.model.glyph_builder import exact_name
from glia_workers.core.recall.issue.layout import Layout, best_few
from glia_workers.core.recall.navigation.graph import Graph, Symbol, graph_of
from glia_workers.core.recall.rank.evidence import Scores
from glia_workers.core.store.search.segments import Positions

_MOST_FOLLOWED = 8  # chunks whose calls are resolved, at each step
_DILUTION = 0.25  # a callee gets its caller's score, divided by this power of their number
_MOST = 1.5  # that a callee can gather from several callers
_CONSTRUCTORS = ("__init__", "constructor", "initialize")  # which calling a class runs


def called_by(layout: Layout, callers: Scores) -> Scores:
    """Score the chunks of source that the best few of these chunks certainly call."""
    scores, index = layout.code.zeros(), layout.code.snapshot
    if not index.has_symbols:
        return scores
    for caller in best_few(callers, _MOST_FOLLOWED).tolist():
        with index.guard():
            called = _callees(layout, graph_of(index), caller)
        scores[called] += callers[caller] / max(len(called), 1) ** _DILUTION
    return np.minimum(scores, _MOST)


def _callees(layout: Layout, graph: Graph, caller: int) -> Positions:
    """Return the chunks that one chunk calls. They are kept until the index changes."""

    def work_out() -> Positions:
        ((symbol, first, last),) = layout.spans(np.array([caller]))
        whole = Symbol(layout.paths[layout.file_of[caller]], symbol, "", [first, last], "")
        wanted = set()
        for target, _ in graph.callees(whole):
            wanted.add((target.source, target.symbol))
            if target.kind == "class":
                wanted |= {(target.source, f"{target.symbol}.{name}") for name in _CONSTRUCTORS}
        found = layout.in_source(_chunks_of(layout, wanted))
        return found.compress(found != caller)

    return layout.code.corpus.derived.get(("callees", caller), work_out)


def _chunks_of(layout: Layout, definitions: set[tuple[str, str]]) -> Positions:
    """Return the first chunk of each of some definitions, given by path and symbol."""
    namesakes = set()
    for path, symbol in definitions:
        term = Field.DEFINES + exact_name(symbol.rpartition(".")[2])
        where = layout.code.postings(term).positions
        namesakes.update(where[layout.file_of[where] == layout.numbers.get(path, -1)].tolist())
    positions = np.array(sorted(namesakes), np.intp)
    first: dict[tuple[str, str], int] = {}
    for span, position in sorted(zip(layout.spans(positions), positions.tolist(), strict=True)):
        first.setdefault((layout.paths[layout.file_of[position]], span.symbol), position)
    return np.array(sorted(first[each] for each in definitions if each in first), np.intp)
