"""Checking a store against itself: everything derived is derived again and compared."""

import hashlib
import json
from collections.abc import Sequence
from itertools import islice

import numpy as np

from glia_workers.core.errors import DamagedError
from glia_workers.core.hdm import encoding
from glia_workers.core.hdm.regions import validate
from glia_workers.core.store import glyphs
from glia_workers.core.store.base import Snapshot
from glia_workers.core.store.search import postings, segments
from glia_workers.core.store.sqlite.database import check_pages
from glia_workers.core.store.sqlite.rows import fetch, select

_REGIONS_AT_ONCE = 256


def check_everything(snapshot: Snapshot) -> None:
    """Raise DamagedError at the first fault in a store's pages, regions, glyphs or own tables."""
    check_pages(snapshot.connection)
    check_regions(snapshot)
    check_glyphs(snapshot)
    snapshot.check_own_tables()


def check_regions(snapshot: Snapshot) -> None:
    """Every region's exact sum, and that every glyph is in one."""
    connection = snapshot.connection
    rows = iter(fetch(connection, "SELECT row FROM regions"))
    while batch := [row for (row,) in islice(rows, _REGIONS_AT_ONCE)]:
        validate(glyphs.read_regions(connection, batch))
    counted = connection.execute("SELECT total(glyph_count) FROM regions").get
    if counted != snapshot.count("glyphs"):
        raise DamagedError("a glyph is in no region")


def check_glyphs(snapshot: Snapshot) -> None:
    """Each glyph's vector and search terms against its text, and each fact against its glyph."""
    searchable = _searchable(snapshot)
    query = "SELECT id, row, fingerprint, vector, content FROM glyphs WHERE owner = ?"
    count = 0
    for owner, file, expected in snapshot.derive_glyphs():
        stored = {id: rest for id, *rest in snapshot.connection.execute(query, (owner,))}
        for glyph in expected:
            row, *found = stored.get(glyph.id, [0])
            if found != [glyphs.fingerprint(glyph), encoding.pack(glyph.vector), glyph.content]:
                raise DamagedError(f"the glyph of {glyph.id!r} does not match its text")
            if searchable.pop(row, None) != _summary(postings.pending_row(row, file, glyph.entry)):
                raise DamagedError(f"the search index is wrong about {glyph.id!r}")
            count += 1
    if searchable or count != snapshot.count("glyphs"):
        raise DamagedError("a glyph or a search entry belongs to nothing")


def digest(*snapshots: Snapshot) -> str:
    """Hash what stores know. The same files and facts give the same hash, however they came."""
    hasher = hashlib.sha256()
    for snapshot in snapshots:
        for text in snapshot.knowledge():
            hasher.update(text.encode())
    return hasher.hexdigest()


def _searchable(snapshot: Snapshot) -> dict[int, int]:
    """A summary of what the search index holds for each glyph."""
    connection = snapshot.connection
    try:
        rows = list(select(connection, postings.Pending, "pending"))
        summaries = {row.glyph: _summary(row) for row in rows}
        live = len(rows)
        for (segment,) in fetch(connection, "SELECT row FROM segments"):
            rows = postings.live_rows(connection, segment)
            summaries.update({row.glyph: _summary(row) for row in rows})
            live += len(rows)
            _check_slots(snapshot, segment, rows)
    except (ValueError, TypeError, IndexError) as error:
        raise DamagedError(f"the search index cannot be read: {error}") from error
    if live != len(summaries) or live != snapshot.count("slots") + snapshot.count("pending"):
        raise DamagedError("the search index holds a glyph twice")
    return summaries


def _check_slots(snapshot: Snapshot, segment: int, rows: Sequence[postings.Pending]) -> None:
    """A wrong slot would make a later removal hide some other glyph."""
    connection = snapshot.connection
    blob = connection.execute("SELECT traits FROM segments WHERE row = ?", (segment,)).get
    in_slot = np.frombuffer(blob, segments.TRAITS)["glyph"].tolist()
    found = fetch(
        connection,
        "SELECT glyph, slot FROM slots"
        " WHERE glyph IN (SELECT value FROM json_each(?)) AND segment = ?",
        (json.dumps([row.glyph for row in rows]), segment),
    )
    if len(found) != len(rows) or any(in_slot[slot] != glyph for glyph, slot in found):
        raise DamagedError(f"the search index has lost track of segment {segment}")


def _summary(row: postings.Pending) -> int:
    terms = postings.split_terms(row.terms)
    keys = memoryview(row.keys).cast("Q")
    return hash((row.traits, frozenset(zip(terms, keys, row.counts, strict=True))))
