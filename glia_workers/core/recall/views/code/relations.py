"""The places that some code is related to, by the references that navigation has resolved."""

from collections.abc import Iterable
from typing import NamedTuple

from glia_workers.core.recall.navigation.graph import Caller, Symbol
from glia_workers.core.recall.navigation.reach import Reach
from glia_workers.core.recall.rank.related_code import IMPORTS_ITS_FILE
from glia_workers.core.recall.views.code.opening import PASSAGE, Opened
from glia_workers.core.recall.views.code.results import ShownFile


class Place(NamedTuple):
    """A definition or, with no symbol, a file."""

    source: str
    symbol: str | None = None
    line: int = 1  # where the definition starts, or where it calls or imports


def relations(opened: Opened, reach: Reach) -> dict[str, list[Place]]:
    """Return the places in each relation, which is said of them: they "call" the code."""
    shown, path = opened.shown, str(opened.code.source)
    if isinstance(shown, ShownFile):
        return {
            "imports": _users(shown.importers),
            "imported by": list(map(Place, shown.imports)),
            "member of": _starts(_outermost(shown.outline)),
        }
    users = sorted([*shown.callers, *shown.used_by], key=lambda user: user.in_test)
    certain = _users(user for user in users if user.certain)
    known = {place[:2] for place in certain}
    first, last = shown.lines or (0, 0)
    imports = reach.graph.files.at(path).imports if opened.kind == PASSAGE else []
    has_imports = any(first <= each.line <= last for each in imports)
    return {
        "contains": _starts([opened.owner]) if opened.owner else [Place(path, None, first)],
        "calls": certain,
        "may call": [place for place in _users(users) if place[:2] not in known],
        "inherits": _starts(shown.subtypes),
        IMPORTS_ITS_FILE: _users(reach.importers(path)),
        "called by": _starts(shown.callees),
        "inherited by": _starts(shown.bases),
        "imported by": list(map(Place, reach.graph.imports(path))) if has_imports else [],
        "member of": _starts(shown.members),
    }


def _starts(symbols: Iterable[Symbol]) -> list[Place]:
    return [Place(each.source, each.symbol, each.lines[0]) for each in symbols]


def _users(callers: Iterable[Caller]) -> list[Place]:
    """Return each definition that holds any of these calls, or the file of those outside one."""
    found: dict[tuple[str, str | None], Place] = {}
    for each in callers:
        found.setdefault((each.source, each.symbol), Place(each.source, each.symbol, each.line))
    return list(found.values())


def _outermost(outline: list[Symbol]) -> list[Symbol]:
    """Return the definitions of an outline that are members of no other."""
    symbols = {each.symbol for each in outline}
    return [each for each in outline if each.symbol.rpartition(".")[0] not in symbols]
