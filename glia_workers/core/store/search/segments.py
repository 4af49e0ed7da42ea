"""A segment of the search index: how it is laid out, written and read back.

A segment's row holds its glyphs' `traits`, its `terms` in alphabetical order, and their hashed
`keys` in numerical order, each with the `start` of its postings. The postings follow the keys and
are cut into *blocks*, so that a reader loads only those that its queries touch.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import apsw
import numpy as np
from numpy.typing import NDArray

from glia_workers.core.errors import DamagedError
from glia_workers.core.hdm.memo import memo
from glia_workers.core.store.sqlite.rows import column

# What ranking knows of a glyph without its text. `group` is a chunk's file, or a fact's session.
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
# One term in one glyph: the glyph's number within its segment, and how often it has the term.
POSTING = np.dtype([("slot", "<u2"), ("count", "u1")])
BLOCK = 1024  # postings in a block; few enough to fit in any database page
# The width of a key. A reader puts a segment's number above it, to search all segments at once.
KEY_BITS = 48
LAST_KEY = (1 << KEY_BITS) - 1  # ends each segment's keys; no term has it
BLOCK_BITS = 24  # a block's row holds its number in these low bits, and its segment's row above

Positions = NDArray[np.intp]


class Inverted(NamedTuple):
    """A segment's postings, grouped by term. `sizes` says how many `entries` each term has."""

    terms: list[str]
    keys: NDArray[np.uint64]
    sizes: NDArray[np.int64]
    entries: NDArray[np.void]


def write(
    connection: apsw.Connection,
    traits: bytes,
    terms: Iterable[str],
    hashed: bytes,
    entries: NDArray[np.void],
) -> int:
    """Store a segment, given each posting with its term and that term's key, and return its row."""
    # Terms are numbered as they come, since a string for each posting would take tens of megabytes.
    number: dict[str, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(number.__getitem__, terms), np.int32)
    if not len(numbers) == len(entries) == len(hashed) / 8:
        raise DamagedError("the terms and the counts in its search index differ in number")
    vocabulary = sorted(number)
    key_of_number = np.empty(len(number), "<u8")
    key_of_number[numbers] = np.frombuffer(hashed, "<u8")
    by_term = np.fromiter(map(number.__getitem__, vocabulary), np.intp)
    by_key = by_term[np.argsort(key_of_number[by_term], kind="stable")]
    keys = key_of_number[by_key]
    ranks = np.argsort(by_key).astype(np.int32)[numbers]
    starts = np.cumsum(np.bincount(ranks + 1, minlength=1)).astype("<u4")
    connection.execute(
        "INSERT INTO segments VALUES (NULL, ?, ?, ?, ?)",
        (traits, _with_last_key(keys), starts.tobytes(), " ".join(vocabulary)),
    )
    segment = connection.last_insert_rowid()
    ordered = entries[np.argsort(ranks, kind="stable")]
    blocks = [ordered[at : at + BLOCK].tobytes() for at in range(0, len(ordered), BLOCK)]
    first_block = segment << BLOCK_BITS
    connection.executemany("INSERT INTO blocks VALUES (?, ?)", enumerate(blocks, first_block))
    return segment


def read(connection: apsw.Connection, segment: int) -> tuple[NDArray[np.void], Inverted]:
    """Return a whole segment's traits and postings. Raise ValueError if its parts disagree."""
    traits, stored, starts, text = connection.execute(
        "SELECT traits, keys, starts, terms FROM segments WHERE row = ?", (segment,)
    ).get
    vocabulary = text.split(" ") if text else []
    keys, order = _sort_by_key(vocabulary)
    query = f"SELECT data FROM blocks WHERE {_blocks_of(segment)} ORDER BY row"
    entries = np.frombuffer(b"".join(column(connection, query)), POSTING)
    edges = np.frombuffer(starts, "<u4").astype(np.int64)
    if stored != _with_last_key(keys) or (edges[0], edges[-1]) != (0, len(entries)):
        raise ValueError(f"segment {segment} does not match its terms")
    terms = [vocabulary[at] for at in order.tolist()]
    return np.frombuffer(traits, TRAITS), Inverted(terms, keys, np.diff(edges), entries)


def delete(connection: apsw.Connection, segment: int) -> None:
    connection.execute(f"DELETE FROM blocks WHERE {_blocks_of(segment)}")
    connection.execute("DELETE FROM segments WHERE row = ?", (segment,))


def keys_of(terms: Iterable[str]) -> bytes:
    """Return the keys of these terms, eight bytes each."""
    return b"".join(map(_key, terms))


def key_of(term: str) -> int:
    """Return a term's key as a number."""
    return int.from_bytes(_key(term), "little")


@memo(1 << 15)
def _key(term: str) -> bytes:
    """Hash a term to a key below `LAST_KEY`."""
    digest = hashlib.blake2s(term.encode(errors="surrogatepass"), digest_size=8).digest()
    return (int.from_bytes(digest) % LAST_KEY).to_bytes(8, "little")


def _sort_by_key(terms: Sequence[str]) -> tuple[NDArray[np.uint64], Positions]:
    """Return the terms' keys in ascending order, and the index of the term that has each."""
    keys = np.frombuffer(keys_of(terms), "<u8")
    order = np.argsort(keys, kind="stable")
    return keys[order], order


def _with_last_key(keys: NDArray[np.uint64]) -> bytes:
    return keys.tobytes() + LAST_KEY.to_bytes(8, "little")


def _blocks_of(segment: int) -> str:
    """Return the SQL condition that selects a segment's blocks."""
    return f"row >= {segment << BLOCK_BITS:d} AND row < {segment + 1 << BLOCK_BITS:d}"
