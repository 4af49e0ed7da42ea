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
from glia_workers.core.store.sqlite.rows import fetch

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
_COLUMNS = TRAITS.names or ()
POSTING = np.dtype([("slot", "<u2"), ("count", "u1")])
_BLOCK = 1024  # postings; few enough to fit any page
_KEY_BITS = 48  # a reader puts a segment's number above them, to search all segments at once
_LAST_KEY = (1 << _KEY_BITS) - 1  # no term's; it ends each segment's keys
_BLOCK_BITS = 24  # a block's row is its number, below its segment's row

Positions = NDArray[np.intp]


class Inverted(NamedTuple):
    """Postings by term."""

    terms: list[str]
    keys: NDArray[np.uint64]
    sizes: NDArray[np.int64]
    entries: NDArray[np.void]


def write(
    connection: apsw.Connection, traits: bytes, terms: Iterable[str], entries: NDArray[np.void]
) -> int:
    """Store a segment, given each posting with its term, and return its row."""
    # Numbered as they come, since a string for every posting would take tens of megabytes.
    number: dict[str, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(number.__getitem__, terms), np.int32)
    if len(numbers) != len(entries):
        raise DamagedError("the terms and the counts in its search index differ in number")
    vocabulary = sorted(number)
    keys, order = _by_key(vocabulary)
    by_key = np.fromiter(map(number.__getitem__, vocabulary), np.intp)[order]
    ranks = np.argsort(by_key).astype(np.int32)[numbers]
    starts = np.cumsum(np.bincount(ranks + 1, minlength=1)).astype("<u4")
    connection.execute(
        "INSERT INTO segments VALUES (NULL, ?, ?, ?, ?)",
        (traits, _ended(keys), starts.tobytes(), " ".join(vocabulary)),
    )
    segment = connection.last_insert_rowid()
    ordered = entries[np.argsort(ranks, kind="stable")]
    blocks = [ordered[at : at + _BLOCK].tobytes() for at in range(0, len(ordered), _BLOCK)]
    connection.executemany(
        "INSERT INTO blocks VALUES (?, ?)", enumerate(blocks, segment << _BLOCK_BITS)
    )
    return segment


def read(connection: apsw.Connection, segment: int) -> tuple[NDArray[np.void], Inverted]:
    """A whole segment, with its traits. Raises ValueError if its parts disagree."""
    traits, stored, starts, text = connection.execute(
        "SELECT traits, keys, starts, terms FROM segments WHERE row = ?", (segment,)
    ).get
    vocabulary = text.split(" ") if text else []
    keys, order = _by_key(vocabulary)
    query = f"SELECT data FROM blocks WHERE {_blocks_of(segment)} ORDER BY row"
    entries = np.frombuffer(b"".join(data for (data,) in fetch(connection, query)), POSTING)
    edges = np.frombuffer(starts, "<u4").astype(np.int64)
    if stored != _ended(keys) or (edges[0], edges[-1]) != (0, len(entries)):
        raise ValueError(f"segment {segment} does not match its terms")
    terms = [vocabulary[at] for at in order.tolist()]
    return np.frombuffer(traits, TRAITS), Inverted(terms, keys, np.diff(edges), entries)


def delete(connection: apsw.Connection, segment: int) -> None:
    connection.execute(f"DELETE FROM blocks WHERE {_blocks_of(segment)}")
    connection.execute("DELETE FROM segments WHERE row = ?", (segment,))


class _Head(NamedTuple):
    """What a reader keeps of one segment."""

    traits: Mapping[str, NDArray[Any]]
    keys: NDArray[np.uint64]
    starts: NDArray[np.uint32]


class Sealed:
    """A store's segments as one. Those that an `earlier` one has read are not read again.

    Fresh memory is the main cost of a first query, so nothing is copied twice, and the system backs
    the arrays only where they are written.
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
            old = earlier._head(known[row]) if earlier and row in known else _head(connection, row)
            new = self._head(at)
            for name, column in old.traits.items():
                if column.any():
                    new.traits[name][:] = column
            np.bitwise_and(old.keys, np.uint64(_LAST_KEY), out=new.keys)
            new.keys[:] |= self._numbers[at]
            new.starts[:] = old.starts
        totals = self._starts[self._first_key[1:] - 1].tolist()
        self._first_block = _edges([-(-total // _BLOCK) for total in totals])
        self._loaded = np.empty((self._first_block[-1], _BLOCK), POSTING)  # in order of arrival
        self._place = np.full(self._first_block[-1], -1)  # of each block among those
        self._terms: dict[int, bytes] = {}

    def postings(
        self, connection: apsw.Connection, key: np.uint64
    ) -> tuple[Positions, NDArray[np.uint8]] | None:
        """The positions that hold a term, removed glyphs included, and how often each does."""
        wanted = self._numbers | key
        found = self._keys.searchsorted(wanted)
        (having,) = (self._keys[found] == wanted).nonzero()
        if not len(having):
            return None
        found, base = found[having], self._first_block[having] * _BLOCK
        starts, ends = base + self._starts[found], base + self._starts[found + 1]
        sizes = ends - starts
        ahead = sizes.cumsum()
        entries = (ends - ahead).repeat(sizes) + np.arange(ahead[-1])
        blocks = entries // _BLOCK
        if (places := self._place[blocks]).min() < 0:
            self._load(connection, np.flatnonzero(np.bincount(blocks[places < 0])))
            places = self._place[blocks]
        entries += (places - blocks) * _BLOCK
        loaded = self._loaded.reshape(-1)
        positions = self._first_slot[having].repeat(sizes) + loaded["slot"][entries]
        return positions, loaded["count"][entries]

    def vocabulary(self, connection: apsw.Connection, prefix: str) -> set[str]:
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
        segments = self._first_block.searchsorted(blocks, side="right") - 1
        rows = (np.array(self.rows)[segments] << _BLOCK_BITS) + blocks - self._first_block[segments]
        query = "SELECT data FROM blocks WHERE row IN (SELECT value FROM json_each(?)) ORDER BY row"
        found = fetch(connection, query, (json.dumps(rows.tolist()),))
        data = b"".join(data.ljust(_BLOCK * POSTING.itemsize) for (data,) in found)
        first = int(self._place.max()) + 1
        room = self._loaded[first : first + len(blocks)].view(np.uint8)
        room[:] = np.frombuffer(data, np.uint8).reshape(room.shape)
        self._place[blocks] = np.arange(first, first + len(blocks))

    def _head(self, at: int) -> _Head:
        slots, keys = slice(*self._first_slot[at : at + 2]), slice(*self._first_key[at : at + 2])
        traits = {name: column[slots] for name, column in self.traits.items()}
        return _Head(traits, self._keys[keys], self._starts[keys])


def _head(connection: apsw.Connection, row: int) -> _Head:
    query = "SELECT traits, keys, starts FROM segments WHERE row = ?"
    traits, keys, starts = connection.execute(query, (row,)).get
    columns = np.frombuffer(traits, TRAITS)
    return _Head(
        {name: columns[name] for name in _COLUMNS},
        np.frombuffer(keys, "<u8"),
        np.frombuffer(starts, "<u4"),
    )


def keys_of(terms: Iterable[str]) -> bytes:
    return b"".join(map(_key, terms))


def key_of(term: str) -> np.uint64:
    return np.uint64(int.from_bytes(_key(term), "little"))


@memo(1 << 15)
def _key(term: str) -> bytes:
    digest = hashlib.blake2s(term.encode(errors="surrogatepass"), digest_size=8).digest()
    return (int.from_bytes(digest) % _LAST_KEY).to_bytes(8, "little")


def _by_key(terms: Sequence[str]) -> tuple[NDArray[np.uint64], Positions]:
    """Their keys in ascending order, and which term each is."""
    keys = np.frombuffer(keys_of(terms), "<u8")
    order = np.argsort(keys, kind="stable")
    return keys[order], order


def _ended(keys: NDArray[np.uint64]) -> bytes:
    return keys.tobytes() + _LAST_KEY.to_bytes(8, "little")


def _blocks_of(segment: int) -> str:
    return f"row >= {segment << _BLOCK_BITS:d} AND row < {segment + 1 << _BLOCK_BITS:d}"


def _edges(sizes: Sequence[int]) -> Positions:
    return np.cumsum([0, *sizes], dtype=np.intp)
