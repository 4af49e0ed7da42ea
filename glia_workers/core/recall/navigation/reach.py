"""Who uses a definition, sorted for a reader, and which tests reach it through its callers."""

from dataclasses import dataclass
from functools import cached_property

from glia_workers.core.extract.recipe import RECIPE
from glia_workers.core.model.symbols import Use
from glia_workers.core.recall.navigation.graph import Caller, Graph, Symbol, graph_of
from glia_workers.core.store.code_index.store import IndexSnapshot

_MOST_STEPS = 3  # calls between a test and the definition that it reaches
_MOST_FOLLOWED = 12  # callers whose own callers are looked at, nearest first
_MOST_KEPT = 200_000  # places that are remembered for one revision of the index


@dataclass(frozen=True, slots=True)
class ReachingTest:
    """A test that certainly calls a definition, or something that leads to it."""

    source: str
    line: int
    symbol: str | None  # None for a test that has no name of its own, such as a callback
    through: str | None  # what the test itself calls, if that is not the definition


class Reach:
    """Answers about one revision of the code index, each of which is worked out once."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._known: dict[tuple[str, str, Use], list[Caller]] = {}
        self._kept = 0

    @cached_property
    def is_outdated(self) -> bool:
        """Whether an earlier release indexed any file, so that its symbols are missing."""
        files = self.graph.files.by_path.values()
        return any(not file.state.hash.startswith(f"{RECIPE}-") for file in files)

    def users(self, target: Symbol, use: Use = Use.CALL) -> list[Caller]:
        """Return the places that use a definition: tests last, and otherwise the certain first."""
        key = (target.source, target.symbol, use)
        if key not in self._known:
            if self._kept > _MOST_KEPT:
                self._known, self._kept = {}, 0
            found = self.graph.references(target, use)
            self._known[key] = sorted(found, key=lambda each: (each.in_test, not each.certain))
            self._kept += len(found) + 1
        return list(self._known[key])

    def importers(self, path: str) -> list[Caller]:
        """Return the places that import a file, with those in tests last."""
        return sorted(self.graph.importers(path), key=lambda importer: importer.in_test)

    def tests(self, target: Symbol) -> list[ReachingTest]:
        """Return the tests that reach a definition by certain calls, nearest first."""
        found: dict[tuple[str, str | None], ReachingTest] = {}
        waiting, seen = [(target, 1)], {(target.source, target.symbol)}
        for called, steps in waiting:
            through = None if called is target else called.symbol
            for caller in (each for each in self.users(called) if each.certain):
                place = (caller.source, caller.symbol)
                if caller.in_test and place not in found:
                    found[place] = ReachingTest(caller.source, caller.line, caller.symbol, through)
                has_room = steps < _MOST_STEPS and len(waiting) <= _MOST_FOLLOWED
                if has_room and not caller.in_test and caller.symbol and place not in seen:
                    seen.add((caller.source, caller.symbol))
                    around = self.graph.find(caller.symbol, caller.source)
                    waiting += [(each, steps + 1) for each in around[:1]]
        return list(found.values())


def reach_of(index: IndexSnapshot) -> Reach | None:
    """Return what is known of a snapshot's symbols, or None if its format has none."""
    if not index.has_symbols:
        return None
    graph, kept = graph_of(index), index.cache.reach
    if not isinstance(kept, Reach) or kept.graph is not graph:
        index.cache.reach = kept = Reach(graph)
    return kept
