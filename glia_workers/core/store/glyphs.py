"""The rows of glyphs and regions, which both stores keep in the same way."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import apsw
import numpy as np

from glia_workers.core.errors import DamagedError
from glia_workers.core.hdm import encoding
from glia_workers.core.hdm.binding import Relationship, Sum
from glia_workers.core.hdm.regions import Member, Region, rearrange
from glia_workers.core.model.glyph import Glyph
from glia_workers.core.store.search import postings
from glia_workers.core.store.sqlite.rows import IN_LIST, column, fetch

SHARED = 0  # the owner of regions that hold facts


class Placed(NamedTuple):
    """Enough of a stored glyph to tell whether it has to be written again."""

    row: int
    fingerprint: bytes
    lines: tuple[int, int]


@dataclass(frozen=True, slots=True)
class Edit:
    """The rows that differ between what is stored and what should be."""

    removed: list[int] = field(default_factory=list)  # glyph rows
    added: list[Glyph] = field(default_factory=list)
    moved: dict[int, tuple[int, int]] = field(default_factory=dict)  # new lines, by glyph row
    regions: list[Region] = field(default_factory=list)


def plan(
    stored: Mapping[str, Placed],
    regions: Sequence[Region],
    glyphs: Sequence[Glyph],
    relationships: Sequence[Relationship] | None = None,
) -> Edit:
    """Return the edit that replaces the `stored` glyphs with `glyphs` in these regions.

    If `relationships` is given, it replaces those that the regions have.
    """
    if strays := stored.keys() - {name for region in regions for name in region.members}:
        raise DamagedError(f"{min(strays)} is in no region")
    known = [glyph for glyph in glyphs if glyph.id in stored]
    kept = {g.id: g for g in known if stored[g.id].fingerprint == fingerprint(g)}
    added = [glyph for glyph in glyphs if glyph.id not in kept]
    dropped = {name: placed.row for name, placed in stored.items() if name not in kept}
    bound = {r for region in regions for r in region.relationships}
    changed = rearrange(
        regions,
        drop=dropped,
        add={glyph.id: Member(glyph.vector, glyph.magnitude) for glyph in added},
        unlink=() if relationships is None else bound.difference(relationships),
        link=[r for r in relationships or () if r not in bound],
    )
    moved = {stored[id].row: g.lines for id, g in kept.items() if stored[id].lines != g.lines}
    return Edit(list(dropped.values()), added, moved, changed)


def write(connection: apsw.Connection, edit: Edit, file: int, facts: Mapping[str, int]) -> None:
    """Write an edit to the glyphs and regions of one file, or of facts.

    For facts, `file` is `SHARED` and `facts` gives the row of each id. For regions that hold only
    relationships, `file` is their owner.
    """
    connection.executemany("DELETE FROM glyphs WHERE row = ?", [(row,) for row in edit.removed])
    postings.remove(connection, edit.removed)
    moves = [(*lines, row) for row, lines in edit.moved.items()]
    connection.executemany("UPDATE glyphs SET first_line = ?, last_line = ? WHERE row = ?", moves)
    homes = {}
    for region in edit.regions:
        row = _write_region(connection, region, file)
        homes.update({name: (row, member.magnitude) for name, member in region.members.items()})
    if not edit.added:
        return
    used = connection.execute("SELECT seq FROM sqlite_sequence WHERE name = 'glyphs'").get or 0
    rows, entries = [], []
    packed = encoding.pack_all([glyph.vector for glyph in edit.added])
    for row, (glyph, vector) in enumerate(zip(edit.added, packed, strict=True), used + 1):
        home, magnitude = homes[glyph.id]
        place = (file or facts[glyph.id], home, glyph.id, glyph.symbol, *glyph.lines, magnitude)
        rows.append((row, *place, fingerprint(glyph), vector, glyph.content))
        entries.append(postings.pending_row(row, file, glyph.entry))
    connection.executemany("INSERT INTO glyphs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    postings.add(connection, entries)


def reweigh(connection: apsw.Connection, row: int, magnitude: int) -> None:
    """Change the magnitude of a fact's glyph, and its region's sum with it."""
    id, home = connection.execute("SELECT id, region FROM glyphs WHERE row = ?", (row,)).get
    regions = read_regions(connection, [home])
    if not regions:
        raise DamagedError(f"{id} is in no region")
    member = regions[0].members[id]._replace(magnitude=magnitude)
    (region,) = rearrange(regions, drop=[id], add={id: member})
    _write_region(connection, region, SHARED)
    connection.execute("UPDATE glyphs SET magnitude = ? WHERE row = ?", (magnitude, row))


def read_placed(connection: apsw.Connection, owners: Iterable[int]) -> dict[str, Placed]:
    """Return the stored glyphs of these files or facts, by id."""
    query = f"SELECT id, row, fingerprint, first_line, last_line FROM glyphs WHERE owner {IN_LIST}"
    rows = connection.execute(query, (json.dumps(list(owners)),))
    return {name: Placed(row, mark, (first, last)) for name, row, mark, first, last in rows}


def owned_regions(connection: apsw.Connection, owner: int) -> list[Region]:
    """Return the regions that have this owner."""
    rows = column(connection, "SELECT row FROM regions WHERE owner = ?", owner)
    return read_regions(connection, rows) if rows else []


def read_regions(connection: apsw.Connection, rows: Iterable[int]) -> list[Region]:
    """Return the regions with these rows, with their glyphs, in order of row."""
    query = f"SELECT row, total, glyph_count, relationships FROM regions WHERE row {IN_LIST}"
    found = fetch(connection, f"{query} ORDER BY row", (json.dumps(list(rows)),))
    regions = []
    for row, total, count, triples in found:
        query = "SELECT id, vector, magnitude FROM glyphs WHERE region = ?"
        members = fetch(connection, query, (row,))
        try:
            vectors = encoding.unpack([vector for _, vector, _ in members])
            pairs = zip(members, vectors, strict=True)
            named = {id: Member(vector, magnitude) for (id, _, magnitude), vector in pairs}
            relationships = [Relationship(*triple) for triple in json.loads(triples)]
            regions.append(Region(row, _unpack_total(total), count, named, relationships))
        except (ValueError, TypeError) as error:
            raise DamagedError(f"region {row} cannot be read: {error}") from error
    return regions


def fingerprint(glyph: Glyph) -> bytes:
    """Hash all that is stored of a glyph but its lines, which shift with every edit above it."""
    entry = glyph.entry
    traits = f"{entry.role} {entry.session} {entry.order} {entry.at} {entry.expires}"
    traits += f" {sum(entry.terms.values())}"
    text = "\0".join((traits, glyph.symbol, " ".join(entry.terms), glyph.content))
    return hashlib.sha256(text.encode()).digest()[:8]


def _write_region(connection: apsw.Connection, region: Region, owner: int) -> int:
    """Store a region and return its row. An empty one is deleted, and gives 0."""
    if region.is_empty:
        connection.execute("DELETE FROM regions WHERE row = ?", (region.row,))
        return 0
    relationships = json.dumps(region.relationships, separators=(",", ":"), ensure_ascii=False)
    connection.execute(
        "INSERT OR REPLACE INTO regions VALUES (?, ?, ?, ?, ?)",
        (region.row, owner, region.glyph_count, relationships, _pack_total(region.total)),
    )
    return connection.last_insert_rowid()


def _pack_total(total: Sum) -> bytes:
    """Pack a region's sum in 16 bits a component if they fit, as they nearly always do, or 32."""
    return total.astype("<i2" if np.abs(total).max() < 2**15 else "<i4").tobytes()


def _unpack_total(blob: bytes) -> Sum:
    narrow = len(blob) == 2 * encoding.DIMENSION
    return np.frombuffer(blob, "<i2" if narrow else "<i4").astype(np.int32)
