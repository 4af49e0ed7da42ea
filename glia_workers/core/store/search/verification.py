"""Reading the whole search index back, for a check to compare with what it should hold."""

import json
from collections.abc import Sequence

import apsw
import numpy as np

from glia_workers.core.errors import DamagedError
from glia_workers.core.store.search import postings, segments
from glia_workers.core.store.sqlite.rows import IN_LIST, column, fetch, select


def entry_hashes(connection: apsw.Connection) -> dict[int, int]:
    """Return a hash of what the search index holds for each glyph, by the glyph's row."""
    try:
        rows = list(select(connection, postings.Pending, "pending"))
        hashes = {row.glyph: entry_hash(row) for row in rows}
        live = len(rows)
        for segment in column(connection, "SELECT row FROM segments"):
            rows = postings.live_rows(connection, segment)
            hashes.update({row.glyph: entry_hash(row) for row in rows})
            live += len(rows)
            _check_slots(connection, segment, rows)
    except (ValueError, TypeError, IndexError) as error:
        raise DamagedError(f"the search index cannot be read: {error}") from error
    query = "SELECT (SELECT count(*) FROM slots) + (SELECT count(*) FROM pending)"
    if live != len(hashes) or live != connection.execute(query).get:
        raise DamagedError("the search index holds a glyph twice")
    return hashes


def _check_slots(
    connection: apsw.Connection, segment: int, rows: Sequence[postings.Pending]
) -> None:
    """Check each glyph's recorded slot. A wrong one would make a removal hide another glyph."""
    blob = connection.execute("SELECT traits FROM segments WHERE row = ?", (segment,)).get
    in_slot = np.frombuffer(blob, segments.TRAITS)["glyph"].tolist()
    query = f"SELECT glyph, slot FROM slots WHERE glyph {IN_LIST} AND segment = ?"
    found = fetch(connection, query, (json.dumps([row.glyph for row in rows]), segment))
    if len(found) != len(rows) or any(in_slot[slot] != glyph for glyph, slot in found):
        raise DamagedError(f"the search index has lost track of segment {segment}")


def entry_hash(row: postings.Pending) -> int:
    """Hash a glyph's entry in the search index, whatever the order of its terms."""
    terms = postings.split_terms(row.terms)
    keys = memoryview(row.keys).cast("Q")
    return hash((row.traits, frozenset(zip(terms, keys, row.counts, strict=True))))
