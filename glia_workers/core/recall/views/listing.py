"""Reading without ranking: the facts that pass the filters, or one chunk by its id."""

import re

from glia_workers.core.model.fact import Fact, split_anchor
from glia_workers.core.recall.annotate.places import FilePlaces
from glia_workers.core.recall.query.filters import Filters
from glia_workers.core.recall.results import Hit, code_hit
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.store.facts.snapshot import FactSnapshot


def facts(snapshots: list[FactSnapshot], filters: Filters) -> list[Fact]:
    """Return the live facts that pass the filters, oldest first.

    It reads the facts themselves, so a damaged search index cannot hide one from a plain listing.
    """
    found = []
    for snapshot in snapshots:
        wanted = None
        if filters.narrows_facts:
            wanted = snapshot.owners(snapshot.corpus.glyph[filters.facts(snapshot)].tolist())
        for row, version in snapshot.every_version():
            is_visible = version.fact.layer != "working" or version.fact.session == filters.session
            is_wanted = wanted is None or row in wanted
            if is_visible and is_wanted and version.is_live_at(filters.stamp):
                found.append(version)
    return [version.fact for version in sorted(found, key=lambda version: version.first_stamp)]


def records(snapshots: list[FactSnapshot]) -> list[dict[str, object]]:
    """Return the records to export, oldest first, which keeps the order within each session."""
    versions = [version for snapshot in snapshots for _, version in snapshot.every_version()]
    versions.sort(key=lambda version: version.first_stamp)
    return [{"id": v.fact.id, **v.fact.record()} for v in versions if v.fact.is_shared]


def chunk(index: IndexSnapshot, name: str) -> Hit | None:
    """Return the chunk that a hit's id names, or else the one at `PATH:SYMBOL` or `PATH:LINE`."""
    name = name.encode(errors="replace").decode()
    file, row = index.chunk_row(name)
    if row is None and (id := _at_place(index, name)):
        file, row = index.chunk_row(id)
    if file is None or row is None:
        return None
    return code_hit(index.places([file])[file], index.glyphs([row])[0], 1.0)


def _at_place(index: IndexSnapshot, place: str) -> str | None:
    """Return the id of the chunk at `PATH:SYMBOL`, `PATH:LINE` or `PATH:FIRST-LAST`."""
    path, wanted = split_anchor(place)
    if not wanted or not (file := index.file(path)):
        return None
    chunks = index.chunks(file.row)
    if numbered := re.fullmatch(r"(\d{1,9})(?:[-–]\d+)?", wanted):
        found = [c for c in chunks if c.lines[0] <= int(numbered[1]) <= c.lines[1]]
    else:
        found = FilePlaces(path, chunks).parts(wanted)
    return f"{path}#{found[0].id}" if found else None
