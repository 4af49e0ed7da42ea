"""A segment of the search index: how it is laid out, and how a reader finds a term in all of them.

A segment's row holds its glyphs' `traits`, its `terms` in alphabetical order, and their hashed
`keys` in numerical order, each with the `start` of its postings. The postings follow the keys and
are cut into *blocks*, so that a reader loads only those that its queries touch.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

import apsw
import numpy as np
from numpy.typing import NDArray

from glia_workers.core.errors import DamagedError
from glia_workers.core.hdm.memo import memo
from glia_workers.core.store.sqlite.rows import IN_LIST, column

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
_COLUMNS = TRAITS.names or ()
# One term in one glyph: the glyph's number within its segment, and how often it has the term.
POSTING = np.dtype([("slot", "<u2"), ("count", "u1")])
_BLOCK = 1024  # postings in a block; few enough to fit in any database page
# The width of a key. A reader puts a segment's number above it, to search all segments at once.
_KEY_BITS = 48
_LAST_KEY = (1 << _KEY_BITS) - 1  # ends each segment's keys; no term has it
_BLOCK_BITS = 24  # a block's row holds its number in these low bits, and its segment's row above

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
    blocks = [ordered[at : at + _BLOCK].tobytes() for at in range(0, len(ordered), _BLOCK)]
    first_block = segment << _BLOCK_BITS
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


class _Arrays(NamedTuple):
    """The arrays that a reader keeps of one segment: all but its postings and terms."""

    traits: Mapping[str, NDArray[Any]]
    keys: NDArray[np.uint64]
    starts: NDArray[np.uint32]


class Sealed:
    """All of a store's segments, searched as one.

    Segments that an `earlier` instance has read are not read again. Fresh memory is the main cost
    of a first query, so nothing is copied twice, and the system backs the arrays only where they
    are written.
    """

    def __init__(
        self, connection: apsw.Connection, rows: Sequence[int], earlier: "Sealed | None" = None
    ) -> None:
        self.rows = rows
        query = "SELECT row, length(traits), length(keys) FROM segments"
        sizes = {row: rest for row, *rest in connection.execute(query)}
        self._first_slot = _edges([sizes[row][0] // TRAITS.itemsize for row in rows])
        self._first_key = _edges([sizes[row][1] // 8 for row in rows])
        self.traits = {name: np.zeros(self._first_slot[-1], TRAITS[name]) for name in _COLUMNS}
        self._keys = np.empty(self._first_key[-1], np.uint64)
        self._starts = np.empty(self._first_key[-1], np.uint32)
        self._numbers = np.arange(len(rows), dtype=np.uint64) << np.uint64(_KEY_BITS)
        known = {row: at for at, row in enumerate(earlier.rows)} if earlier else {}
        for at, row in enumerate(rows):
            if earlier and row in known:
                old = earlier._slice(known[row])
            else:
                old = _read_arrays(connection, row)
            new = self._slice(at)
            for name, values in old.traits.items():
                if values.any():
                    new.traits[name][:] = values
            np.bitwise_and(old.keys, np.uint64(_LAST_KEY), out=new.keys)
            new.keys[:] |= self._numbers[at]
            new.starts[:] = old.starts
        totals = self._starts[self._first_key[1:] - 1].tolist()
        self._first_block = _edges([-(-total // _BLOCK) for total in totals])
        self._loaded = np.empty((self._first_block[-1], _BLOCK), POSTING)  # in the order read
        self._place = np.full(self._first_block[-1], -1)  # each block's index there, or -1
        self._terms: dict[int, bytes] = {}

    def postings(
        self, connection: apsw.Connection, key: np.uint64
    ) -> tuple[Positions, NDArray[np.uint8]] | None:
        """Return the positions that hold a term, even removed ones, and how often each does."""
        wanted = self._numbers | key
        found = self._keys.searchsorted(wanted)
        (matched,) = (self._keys[found] == wanted).nonzero()
        if not len(matched):
            return None
        positions, entries, _ = self._entries(connection, found[matched], matched)
        return positions, self._loaded.reshape(-1)["count"][entries]

    def holders(
        self, connection: apsw.Connection, keys: NDArray[np.uint64]
    ) -> tuple[Positions, list[int]]:
        """Return the positions that hold each of many terms, joined, and where each term's end."""
        wanted = (keys[:, None] | self._numbers).reshape(-1)
        found = self._keys.searchsorted(wanted)
        (matched,) = (self._keys[found] == wanted).nonzero()
        if not len(matched):
            return matched, [0] * len(keys)
        terms, segments = np.divmod(matched, len(self._numbers))
        positions, _, sizes = self._entries(connection, found[matched], segments)
        return positions, np.bincount(terms, sizes, len(keys)).astype(int).cumsum().tolist()

    def _entries(
        self, connection: apsw.Connection, found: Positions, segments: Positions
    ) -> tuple[Positions, Positions, Positions]:
        """Load the postings of some keys, given by index, each in its segment.

        Returns their positions, their indexes in `_loaded`, and how many each key has.
        """
        base = self._first_block[segments] * _BLOCK
        starts, ends = base + self._starts[found], base + self._starts[found + 1]
        sizes = ends - starts
        ahead = sizes.cumsum()
        entries = (ends - ahead).repeat(sizes) + np.arange(ahead[-1])
        blocks = entries // _BLOCK
        if (places := self._place[blocks]).min() < 0:
            self._load(connection, np.flatnonzero(np.bincount(blocks[places < 0])))
            places = self._place[blocks]
        entries += (places - blocks) * _BLOCK
        slots = self._loaded.reshape(-1)["slot"][entries]
        return self._first_slot[segments].repeat(sizes) + slots, entries, sizes

    def vocabulary(self, connection: apsw.Connection, prefix: str) -> set[str]:
        """Return the terms in any segment that start with a prefix."""
        found: set[str] = set()
        for row in self.rows:
            if row not in self._terms:
                query = "SELECT CAST(' ' || terms || ' ' AS BLOB) FROM segments WHERE row = ?"
                self._terms[row] = connection.execute(query, (row,)).get
            terms, mark = self._terms[row], f" {prefix}".encode()
            if (first := terms.find(mark)) >= 0:
                end = terms.index(b" ", terms.rindex(mark) + 1)
                found.update(terms[first + 1 : end].decode().split(" "))
        return found

    def _load(self, connection: apsw.Connection, blocks: Positions) -> None:
        """Read these blocks, which are numbered across all segments, into `_loaded`."""
        segments = self._first_block.searchsorted(blocks, side="right") - 1
        rows = (np.array(self.rows)[segments] << _BLOCK_BITS) + blocks - self._first_block[segments]
        query = f"SELECT data FROM blocks WHERE row {IN_LIST} ORDER BY row"
        found = column(connection, query, json.dumps(rows.tolist()))
        data = b"".join(block.ljust(_BLOCK * POSTING.itemsize) for block in found)
        first = int(self._place.max()) + 1
        room = self._loaded[first : first + len(blocks)].view(np.uint8)
        room[:] = np.frombuffer(data, np.uint8).reshape(room.shape)
        self._place[blocks] = np.arange(first, first + len(blocks))

    def _slice(self, at: int) -> _Arrays:
        """Return views of the joined arrays that cover the segment at this index."""
        slots, keys = slice(*self._first_slot[at : at + 2]), slice(*self._first_key[at : at + 2])
        traits = {name: values[slots] for name, values in self.traits.items()}
        return _Arrays(traits, self._keys[keys], self._starts[keys])


def _read_arrays(connection: apsw.Connection, row: int) -> _Arrays:
    query = "SELECT traits, keys, starts FROM segments WHERE row = ?"
    traits, keys, starts = connection.execute(query, (row,)).get
    records = np.frombuffer(traits, TRAITS)
    by_name = {name: records[name] for name in _COLUMNS}
    return _Arrays(by_name, np.frombuffer(keys, "<u8"), np.frombuffer(starts, "<u4"))


def keys_of(terms: Iterable[str]) -> bytes:
    """Return the keys of these terms, eight bytes each."""
    return b"".join(map(_key, terms))


def key_of(term: str) -> np.uint64:
    """Return a term's key as a number."""
    return np.uint64(int.from_bytes(_key(term), "little"))


@memo(1 << 15)
def _key(term: str) -> bytes:
    """Hash a term to a key below `_LAST_KEY`."""
    digest = hashlib.blake2s(term.encode(errors="surrogatepass"), digest_size=8).digest()
    return (int.from_bytes(digest) % _LAST_KEY).to_bytes(8, "little")


def _sort_by_key(terms: Sequence[str]) -> tuple[NDArray[np.uint64], Positions]:
    """Return the terms' keys in ascending order, and the index of the term that has each."""
    keys = np.frombuffer(keys_of(terms), "<u8")
    order = np.argsort(keys, kind="stable")
    return keys[order], order


def _with_last_key(keys: NDArray[np.uint64]) -> bytes:
    return keys.tobytes() + _LAST_KEY.to_bytes(8, "little")


def _blocks_of(segment: int) -> str:
    """Return the SQL condition that selects a segment's blocks."""
    return f"row >= {segment << _BLOCK_BITS:d} AND row < {segment + 1 << _BLOCK_BITS:d}"


def _edges(sizes: Sequence[int]) -> Positions:
    """Return where each part starts if parts of these sizes are joined, and where the last ends."""
    return np.cumsum([0, *sizes], dtype=np.intp)
