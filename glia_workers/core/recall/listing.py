"""Reading without ranking: the facts that pass the filters, or one chunk by its id."""

from glia_workers.core.fact import Fact
from glia_workers.core.recall.filters import Filters
from glia_workers.core.recall.results import Hit
from glia_workers.core.store.facts import FactSnapshot
from glia_workers.core.store.index import IndexSnapshot


def facts(snapshots: list[FactSnapshot], filters: Filters) -> list[Fact]:
    """Oldest first. The facts themselves are the source, so a damaged index cannot hide one."""
    found = []
    for snapshot in snapshots:
        wanted = None
        if filters.narrows_facts:
            wanted = snapshot.owners(snapshot.corpus.glyph[filters.facts(snapshot)].tolist())
        for row, version in snapshot.every_version():
            is_visible = version.fact.layer != "working" or version.fact.session == filters.session
            if (
                is_visible
                and version.is_live_at(filters.stamp)
                and (wanted is None or row in wanted)
            ):
                found.append(version)
    return [version.fact for version in sorted(found, key=lambda version: version.first_stamp)]


def records(snapshots: list[FactSnapshot]) -> list[dict[str, object]]:
    """What an export has. Their order is kept, since it is the order within each session."""
    versions = [
        v for snapshot in snapshots for _, v in snapshot.every_version() if v.fact.is_shared
    ]
    return [
        {"id": v.fact.id, **v.fact.record()} for v in sorted(versions, key=lambda v: v.first_stamp)
    ]


def chunk(index: IndexSnapshot, id: str) -> Hit | None:
    """The chunk that a hit's id names."""
    file, row = index.chunk_row(id.encode(errors="replace").decode())
    if file is None or row is None:
        return None
    (found,) = index.glyphs([row])
    lines, path = [found.first_line, found.last_line], index.places([file])[file]
    return Hit(id, "code", found.content, 1.0, path, lines, found.symbol or None)
