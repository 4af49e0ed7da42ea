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
from glia_workers.core.store.sqlite.rows import IN_LIST, column, fetch, select

_REGIONS_AT_ONCE = 256  # how many regions a check holds in memory


def check_everything(snapshot: Snapshot) -> None:
    """Raise DamagedError at the first fault in a store's pages, regions, glyphs or own tables."""
    check_pages(snapshot.connection)
    check_regions(snapshot)
    check_glyphs(snapshot)
    snapshot.check_own_tables()


def check_regions(snapshot: Snapshot) -> None:
    """Raise DamagedError unless every region's sum is exact and every glyph is in a region."""
    connection = snapshot.connection
    rows = iter(column(connection, "SELECT row FROM regions"))
    while batch := list(islice(rows, _REGIONS_AT_ONCE)):
        validate(glyphs.read_regions(connection, batch))
    counted = connection.execute("SELECT total(glyph_count) FROM regions").get
    if counted != snapshot.count("glyphs"):
        raise DamagedError("a glyph is in no region")


def check_glyphs(snapshot: Snapshot) -> None:
    """Raise DamagedError unless the glyphs and their search terms are those that the texts give."""
    indexed = _index_hashes(snapshot)
    query = "SELECT id, row, fingerprint, vector, content FROM glyphs WHERE owner = ?"
    count = 0
    for owner, file, expected in snapshot.derive_glyphs():
        stored = {id: rest for id, *rest in snapshot.connection.execute(query, (owner,))}
        for glyph in expected:
            row, *found = stored.get(glyph.id, [0])
            if found != [glyphs.fingerprint(glyph), encoding.pack(glyph.vector), glyph.content]:
                raise DamagedError(f"the glyph of {glyph.id!r} does not match its text")
            if indexed.pop(row, None) != _entry_hash(postings.pending_row(row, file, glyph.entry)):
                raise DamagedError(f"the search index is wrong about {glyph.id!r}")
            count += 1
    if indexed or count != snapshot.count("glyphs"):
        raise DamagedError("a glyph or a search entry belongs to nothing")


def digest(*snapshots: Snapshot) -> str:
    """Hash what stores know. The same files and facts give the same hash, however they came."""
    hasher = hashlib.sha256()
    for snapshot in snapshots:
        for text in snapshot.knowledge():
            hasher.update(text.encode())
    return hasher.hexdigest()


def _index_hashes(snapshot: Snapshot) -> dict[int, int]:
    """Return a hash of what the search index holds for each glyph, by the glyph's row."""
    connection = snapshot.connection
    try:
        rows = list(select(connection, postings.Pending, "pending"))
        hashes = {row.glyph: _entry_hash(row) for row in rows}
        live = len(rows)
        for segment in column(connection, "SELECT row FROM segments"):
            rows = postings.live_rows(connection, segment)
            hashes.update({row.glyph: _entry_hash(row) for row in rows})
            live += len(rows)
            _check_slots(snapshot, segment, rows)
    except (ValueError, TypeError, IndexError) as error:
        raise DamagedError(f"the search index cannot be read: {error}") from error
    if live != len(hashes) or live != snapshot.count("slots") + snapshot.count("pending"):
        raise DamagedError("the search index holds a glyph twice")
    return hashes


def _check_slots(snapshot: Snapshot, segment: int, rows: Sequence[postings.Pending]) -> None:
    """Check each glyph's recorded slot. A wrong one would make a removal hide another glyph."""
    connection = snapshot.connection
    blob = connection.execute("SELECT traits FROM segments WHERE row = ?", (segment,)).get
    in_slot = np.frombuffer(blob, segments.TRAITS)["glyph"].tolist()
    query = f"SELECT glyph, slot FROM slots WHERE glyph {IN_LIST} AND segment = ?"
    found = fetch(connection, query, (json.dumps([row.glyph for row in rows]), segment))
    if len(found) != len(rows) or any(in_slot[slot] != glyph for glyph, slot in found):
        raise DamagedError(f"the search index has lost track of segment {segment}")


def _entry_hash(row: postings.Pending) -> int:
    """Hash a glyph's entry in the search index, whatever the order of its terms."""
    terms = postings.split_terms(row.terms)
    keys = memoryview(row.keys).cast("Q")
    return hash((row.traits, frozenset(zip(terms, keys, row.counts, strict=True))))
