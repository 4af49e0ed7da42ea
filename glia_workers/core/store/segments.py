"""A segment of the search index: how it is laid out, and how a reader finds a term in all of them.

A segment's row holds its glyphs' `traits`, its `terms` in alphabetical order, and their hashed
`keys` in numerical order, each with the `start` of its postings. The postings follow the keys and
are cut into *blocks*, so that a reader loads only those that its queries touch.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import apsw
import numpy as np
from numpy.typing import NDArray

from glia_workers.core.store.database import fetch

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
_BLOCK = 1300  # postings: one block fills a page of a fact store, and four a page of the index
_KEY_BITS = 48  # a reader puts a segment's number above them, to search all segments at once
_LAST_KEY = (1 << _KEY_BITS) - 1  # no term's; it ends each segment's keys
_BLOCK_BITS = 24  # a block's row is its number, below its segment's row

Positions = NDArray[np.intp]


class Inverted(NamedTuple):
    """Postings by term."""

    terms: list[str]
    sizes: NDArray[np.int64]
    entries: NDArray[np.void]


def write(
    connection: apsw.Connection, traits: bytes, terms: Sequence[str], entries: NDArray[np.void]
) -> int:
    """Store a segment, given each posting with its term, and return its row."""
    vocabulary = sorted(set(terms))
    keys = _keys(vocabulary)
    order = np.argsort(keys, kind="stable")
    rank = dict(zip(vocabulary, np.argsort(order).tolist(), strict=True))
    ranks = np.fromiter(map(rank.__getitem__, terms), np.int32, len(terms))
    starts = np.cumsum(np.bincount(ranks + 1, minlength=1)).astype("<u4")
    connection.execute(
        "INSERT INTO segments VALUES (NULL, ?, ?, ?, ?)",
        (traits, _ended(keys[order]), starts.tobytes(), " ".join(vocabulary)),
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
    keys = _keys(vocabulary)
    order = np.argsort(keys, kind="stable")
    query = f"SELECT data FROM blocks WHERE {_blocks_of(segment)} ORDER BY row"
    entries = np.frombuffer(b"".join(data for (data,) in fetch(connection, query)), POSTING)
    edges = np.frombuffer(starts, "<u4").astype(np.int64)
    if stored != _ended(keys[order]) or (edges[0], edges[-1]) != (0, len(entries)):
        raise ValueError(f"segment {segment} does not match its terms")
    terms = [vocabulary[at] for at in order.tolist()]
    return np.frombuffer(traits, TRAITS), Inverted(terms, np.diff(edges), entries)


def delete(connection: apsw.Connection, segment: int) -> None:
    connection.execute(f"DELETE FROM blocks WHERE {_blocks_of(segment)}")
    connection.execute("DELETE FROM segments WHERE row = ?", (segment,))


class _Head(NamedTuple):
    """What a reader keeps of one segment, as views of the arrays of all."""

    traits: Mapping[str, NDArray[Any]]
    keys: NDArray[np.uint64]
    starts: NDArray[np.uint32]


class Sealed:
    """A store's segments as one. Those that an `earlier` one has read are not read again."""

    def __init__(
        self, connection: apsw.Connection, rows: Sequence[int], earlier: "Sealed | None" = None
    ) -> None:
        self.rows = rows
        known = earlier._heads() if earlier else {}
        heads = [known.get(row) or _head(connection, row) for row in rows]
        self.traits = {
            name: _joined([head.traits[name] for head in heads], TRAITS[name])
            for name in TRAITS.names or ()
        }
        self._keys = _joined([head.keys for head in heads], np.uint64)
        self._starts = _joined([head.starts for head in heads], np.uint32)
        self._numbers = np.arange(len(rows), dtype=np.uint64) << np.uint64(_KEY_BITS)
        self._first_key = _edges([len(head.keys) for head in heads])
        self._first_slot = _edges([len(head.traits["glyph"]) for head in heads])
        for at, number in enumerate(self._numbers):
            keys = self._keys[self._first_key[at] : self._first_key[at + 1]]
            keys &= np.uint64(_LAST_KEY)
            keys |= number
        blocks = [-(-int(head.starts[-1]) // _BLOCK) for head in heads]
        self._first_block = _edges(blocks)
        self._is_loaded = np.zeros(sum(blocks), bool)
        # The system gives these their memory page by page, as blocks arrive.
        self._slots = np.empty(sum(blocks) * _BLOCK, np.uint16)
        self._counts = np.empty(sum(blocks) * _BLOCK, np.uint8)
        self._terms: dict[int, bytes] = (
            {row: t for row, t in earlier._terms.items() if row in rows} if earlier else {}
        )

    def postings(
        self, connection: apsw.Connection, term: str
    ) -> tuple[Positions, NDArray[np.uint8]] | None:
        """The positions that hold a term, removed glyphs included, and how often each does."""
        wanted = self._numbers | np.uint64(_key(term))
        found = self._keys.searchsorted(wanted)
        (having,) = (self._keys[found] == wanted).nonzero()
        if not len(having):
            return None
        found, base = found[having], self._first_block[having] * _BLOCK
        starts, ends = base + self._starts[found], base + self._starts[found + 1]
        sizes = ends - starts
        ahead = sizes.cumsum()
        entries = (ends - ahead).repeat(sizes) + np.arange(ahead[-1])
        if not (is_loaded := self._is_loaded[blocks := entries // _BLOCK]).all():
            self._load(connection, np.flatnonzero(np.bincount(blocks[~is_loaded])))
        return self._first_slot[having].repeat(sizes) + self._slots[entries], self._counts[entries]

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
        entries = np.frombuffer(data, POSTING).reshape(len(blocks), _BLOCK)
        self._slots.reshape(-1, _BLOCK)[blocks] = entries["slot"]
        self._counts.reshape(-1, _BLOCK)[blocks] = entries["count"]
        self._is_loaded[blocks] = True

    def _heads(self) -> dict[int, _Head]:
        heads = {}
        for at, row in enumerate(self.rows):
            slots, keys = (
                slice(*self._first_slot[at : at + 2]),
                slice(*self._first_key[at : at + 2]),
            )
            traits = {name: column[slots] for name, column in self.traits.items()}
            heads[row] = _Head(traits, self._keys[keys], self._starts[keys])
        return heads


def _head(connection: apsw.Connection, row: int) -> _Head:
    query = "SELECT traits, keys, starts FROM segments WHERE row = ?"
    traits, keys, starts = connection.execute(query, (row,)).get
    columns = np.frombuffer(traits, TRAITS)
    return _Head(
        {name: columns[name] for name in TRAITS.names or ()},
        np.frombuffer(keys, "<u8"),
        np.frombuffer(starts, "<u4"),
    )


def _key(term: str) -> int:
    digest = hashlib.blake2s(term.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest) % _LAST_KEY


def _keys(terms: Sequence[str]) -> NDArray[np.uint64]:
    return np.fromiter(map(_key, terms), "<u8", len(terms))


def _ended(keys: NDArray[np.uint64]) -> bytes:
    return keys.tobytes() + _LAST_KEY.to_bytes(8, "little")


def _blocks_of(segment: int) -> str:
    return f"row >= {segment << _BLOCK_BITS:d} AND row < {segment + 1 << _BLOCK_BITS:d}"


def _edges(sizes: Sequence[int]) -> Positions:
    return np.cumsum([0, *sizes], dtype=np.intp)


def _joined(arrays: Sequence[NDArray[Any]], dtype: Any) -> NDArray[Any]:
    return np.concatenate([np.empty(0, dtype), *arrays])
