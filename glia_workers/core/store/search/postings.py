"""Writing the search index.

A new glyph's terms go into one `pending` row. When there are enough of those they are inverted into
an immutable *segment*. Removing a glyph clears its bit in `liveness`, and a segment that is half
dead dissolves back into pending rows. So a write costs at most one segment's work, however large
the store is.
"""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import apsw
import numpy as np
from numpy.typing import NDArray

from glia_workers.core.errors import DamagedError
from glia_workers.core.model.glyph import Entry
from glia_workers.core.store.search import segments
from glia_workers.core.store.search.segments import POSTING, TRAITS
from glia_workers.core.store.sqlite.rows import column, fetch, select

SEGMENT_SIZE = 2048  # glyphs; a one-shot reader parses all pending rows, so they must stay few


class Pending(NamedTuple):
    """One glyph's row in `pending`, where its terms wait until they go into a segment."""

    glyph: int
    traits: bytes  # one `TRAITS` record
    counts: bytes  # one byte for each term
    keys: bytes  # the hash of each term
    terms: str  # separated by spaces


def pending_row(glyph: int, file: int, entry: Entry) -> Pending:
    """Build a glyph's pending row. `file` is the row of its file, or 0 for a fact."""
    group = file or entry.session
    traits = (glyph, group, entry.order, entry.at, entry.expires, entry.length, entry.role)
    try:
        counts = bytes(entry.terms.values())
    except ValueError:  # a count does not fit in a byte, which is rare
        counts = bytes(min(count, 255) for count in entry.terms.values())
    keys, terms = segments.keys_of(entry.terms), " ".join(entry.terms)
    return Pending(glyph, np.array(traits, TRAITS).tobytes(), counts, keys, terms)


def split_terms(terms: str) -> list[str]:
    return terms.split(" ") if terms else []


def add(connection: apsw.Connection, rows: Iterable[Pending]) -> None:
    connection.executemany("INSERT INTO pending VALUES (?, ?, ?, ?, ?)", rows)


def remove(connection: apsw.Connection, glyphs: Iterable[int]) -> None:
    """Take glyphs out of the index, and dissolve each segment that is then over half dead."""
    dead: dict[int, list[int]] = {}
    for glyph in glyphs:
        connection.execute("DELETE FROM pending WHERE glyph = ?", (glyph,))
        query = "DELETE FROM slots WHERE glyph = ? RETURNING segment, slot"
        for segment, slot in fetch(connection, query, (glyph,)):
            dead.setdefault(segment, []).append(slot)
    for segment, slots in dead.items():
        alive = _live_slots(connection, segment)
        alive[slots] = False
        bits = np.packbits(alive).tobytes()
        connection.execute("UPDATE liveness SET bits = ? WHERE segment = ?", (bits, segment))
        if alive.sum() < len(alive) / 2:
            _dissolve(connection, segment)


def scrub(connection: apsw.Connection) -> None:
    """Dissolve every segment that still holds the terms of a removed glyph."""
    for segment in column(connection, "SELECT segment FROM liveness"):
        if not _live_slots(connection, segment).all():
            _dissolve(connection, segment)


def seal(connection: apsw.Connection) -> None:
    """Turn each full batch of pending rows into a segment."""
    for _ in range(connection.execute("SELECT count(*) FROM pending").get // SEGMENT_SIZE):
        rows = list(select(connection, Pending, "pending ORDER BY glyph LIMIT ?", SEGMENT_SIZE))
        connection.execute("DELETE FROM pending WHERE glyph <= ?", (rows[-1].glyph,))
        terms = chain.from_iterable(split_terms(row.terms) for row in rows)
        sizes = [len(row.counts) for row in rows]
        entries = np.empty(sum(sizes), POSTING)
        entries["slot"] = np.repeat(np.arange(len(rows)), sizes)
        entries["count"] = np.frombuffer(b"".join(row.counts for row in rows), np.uint8)
        traits, keys = b"".join(row.traits for row in rows), b"".join(row.keys for row in rows)
        segment = segments.write(connection, traits, terms, keys, entries)
        bits = np.packbits(np.ones(len(rows), bool)).tobytes()
        connection.execute("INSERT INTO liveness VALUES (?, ?)", (segment, bits))
        slots = ((row.glyph, segment, slot) for slot, row in enumerate(rows))
        connection.executemany("INSERT INTO slots VALUES (?, ?, ?)", slots)


def live_rows(connection: apsw.Connection, segment: int) -> list[Pending]:
    """Return a segment's live glyphs as the pending rows that it was made from."""
    try:
        traits, (vocabulary, hashed, sizes, entries) = segments.read(connection, segment)
        order = np.argsort(entries["slot"], kind="stable")
        terms = np.repeat(np.array(vocabulary, object), sizes)[order]
        keys = np.repeat(hashed, sizes)[order]
    except (ValueError, TypeError, IndexError) as error:
        raise DamagedError(f"its search index cannot be read: {error}") from error
    counts = entries["count"][order]
    edges = np.searchsorted(entries["slot"][order], np.arange(len(traits) + 1))
    return [
        Pending(
            int(traits["glyph"][slot]),
            traits[slot].tobytes(),
            counts[edges[slot] : edges[slot + 1]].tobytes(),
            keys[edges[slot] : edges[slot + 1]].tobytes(),
            " ".join(terms[edges[slot] : edges[slot + 1]]),
        )
        for slot in np.flatnonzero(_live_slots(connection, segment))
    ]


def _dissolve(connection: apsw.Connection, segment: int) -> None:
    """Delete a segment, and make its live glyphs pending again."""
    rows = live_rows(connection, segment)
    add(connection, rows)
    connection.executemany("DELETE FROM slots WHERE glyph = ?", [(row.glyph,) for row in rows])
    connection.execute("DELETE FROM liveness WHERE segment = ?", (segment,))
    segments.delete(connection, segment)


def _live_slots(connection: apsw.Connection, segment: int) -> NDArray[np.bool_]:
    """Return, for each slot of a segment, whether its glyph is still there."""
    bits = connection.execute("SELECT bits FROM liveness WHERE segment = ?", (segment,)).get
    return np.unpackbits(np.frombuffer(bits, np.uint8)).astype(bool)
