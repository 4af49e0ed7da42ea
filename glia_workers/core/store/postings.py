"""Writing the search index.

A new glyph's terms go into one `pending` row. When there are enough of those they are inverted into
an immutable *segment*, with one row per term. Removing a glyph clears its bit in `liveness`, and a
segment that is half dead dissolves back into pending rows. So a write costs at most one segment's
work however large the store is, and a query reads one short row per term and segment.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import apsw
import numpy as np
from numpy.typing import NDArray

from glia_workers.core.glyph import Entry
from glia_workers.core.store.database import fetch

SEGMENT_SIZE = 2048  # a one-shot reader parses all pending rows, so they must stay few
# `group` is a chunk's file, or a fact's session.
TRAITS = np.dtype(
    [
        ("glyph", "<i8"),
        ("group", "<i8"),
        ("order", "<i8"),
        ("at", "<i8"),
        ("expires", "<i8"),
        ("length", "<i4"),
        ("role", "u1"),
    ]
)
POSTING = np.dtype([("slot", "<u2"), ("count", "u1")])


class Pending(NamedTuple):
    glyph: int
    traits: bytes
    terms: str  # separated by spaces
    counts: bytes


def pending_row(glyph: int, file: int, entry: Entry) -> Pending:
    traits = (
        glyph,
        file or entry.session,
        entry.order,
        entry.at,
        entry.expires,
        entry.length,
        entry.role,
    )
    counts = list(entry.terms.values())
    if counts and max(counts) > 255:
        counts = [min(count, 255) for count in counts]
    return Pending(glyph, np.array(traits, TRAITS).tobytes(), " ".join(entry.terms), bytes(counts))


def split_terms(terms: str) -> list[str]:
    return terms.split(" ") if terms else []


def add(connection: apsw.Connection, rows: Iterable[Pending]) -> None:
    connection.executemany("INSERT INTO pending VALUES (?, ?, ?, ?)", rows)


def remove(connection: apsw.Connection, glyphs: Iterable[int]) -> None:
    dead: dict[int, list[int]] = {}
    for glyph in glyphs:
        connection.execute("DELETE FROM pending WHERE glyph = ?", (glyph,))
        query = "DELETE FROM slots WHERE glyph = ? RETURNING segment, slot"
        for segment, slot in fetch(connection, query, (glyph,)):
            dead.setdefault(segment, []).append(slot)
    for segment, slots in dead.items():
        alive = _alive(connection, segment)
        alive[slots] = False
        bits = np.packbits(alive).tobytes()
        connection.execute("UPDATE liveness SET bits = ? WHERE segment = ?", (bits, segment))
        if alive.sum() < len(alive) / 2:
            _dissolve(connection, segment)


def scrub(connection: apsw.Connection) -> None:
    """Dissolve every segment that still holds the terms of a removed glyph."""
    for (segment,) in fetch(connection, "SELECT segment FROM liveness"):
        if not _alive(connection, segment).all():
            _dissolve(connection, segment)


def seal(connection: apsw.Connection) -> None:
    """Turn each full batch of pending rows into a segment."""
    for _ in range(connection.execute("SELECT count(*) FROM pending").get // SEGMENT_SIZE):
        found = connection.execute("SELECT * FROM pending ORDER BY glyph LIMIT ?", (SEGMENT_SIZE,))
        rows = [Pending(*row) for row in found]
        connection.execute("DELETE FROM pending WHERE glyph <= ?", (rows[-1].glyph,))
        traits = b"".join(row.traits for row in rows)
        connection.execute("INSERT INTO segments (traits) VALUES (?)", (traits,))
        segment = connection.last_insert_rowid()
        bits = np.packbits(np.ones(len(rows), bool)).tobytes()
        connection.execute("INSERT INTO liveness VALUES (?, ?)", (segment, bits))
        slots = ((row.glyph, segment, slot) for slot, row in enumerate(rows))
        connection.executemany("INSERT INTO slots VALUES (?, ?, ?)", slots)
        inverted = ((segment, term, data) for term, data in _invert(rows))
        connection.executemany("INSERT INTO postings VALUES (?, ?, ?)", inverted)


def live_rows(connection: apsw.Connection, segment: int) -> list[Pending]:
    """A segment's live glyphs, turned back into the rows that it was made from."""
    blob = connection.execute("SELECT traits FROM segments WHERE row = ?", (segment,)).get
    traits = np.frombuffer(blob, TRAITS)
    query = "SELECT term, data FROM postings WHERE segment = ?"
    found = fetch(connection, query, (segment,))
    entries = np.frombuffer(b"".join(data for _, data in found), POSTING)
    sizes = [len(data) // POSTING.itemsize for _, data in found]
    order = np.argsort(entries["slot"], kind="stable")
    terms = np.repeat(np.array([term for term, _ in found], object), sizes)[order]
    counts = entries["count"][order]
    edges = np.searchsorted(entries["slot"][order], np.arange(len(traits) + 1))
    return [
        Pending(
            int(traits["glyph"][slot]),
            traits[slot].tobytes(),
            " ".join(terms[edges[slot] : edges[slot + 1]]),
            counts[edges[slot] : edges[slot + 1]].tobytes(),
        )
        for slot in np.flatnonzero(_alive(connection, segment))
    ]


def _invert(rows: Sequence[Pending]) -> Iterator[tuple[str, bytes]]:
    terms = split_terms(" ".join(row.terms for row in rows if row.terms))
    vocabulary = sorted(set(terms))
    rank = {term: position for position, term in enumerate(vocabulary)}
    ranks = np.fromiter(map(rank.__getitem__, terms), np.int32, len(terms))
    entries = np.empty(len(terms), POSTING)
    entries["slot"] = np.repeat(np.arange(len(rows)), [len(row.counts) for row in rows])
    entries["count"] = np.frombuffer(b"".join(row.counts for row in rows), np.uint8)
    data = entries[np.argsort(ranks, kind="stable")].tobytes()
    ends = (np.cumsum(np.bincount(ranks)) * POSTING.itemsize).tolist()
    for term, start, end in zip(vocabulary, [0, *ends], ends, strict=False):
        yield term, data[start:end]


def _dissolve(connection: apsw.Connection, segment: int) -> None:
    rows = live_rows(connection, segment)
    add(connection, rows)
    connection.executemany("DELETE FROM slots WHERE glyph = ?", [(row.glyph,) for row in rows])
    connection.execute("DELETE FROM postings WHERE segment = ?", (segment,))
    connection.execute("DELETE FROM liveness WHERE segment = ?", (segment,))
    connection.execute("DELETE FROM segments WHERE row = ?", (segment,))


def _alive(connection: apsw.Connection, segment: int) -> NDArray[np.bool_]:
    bits = connection.execute("SELECT bits FROM liveness WHERE segment = ?", (segment,)).get
    return np.unpackbits(np.frombuffer(bits, np.uint8)).astype(bool)
