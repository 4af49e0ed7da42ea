"""Finding a term in all of a store's segments.

A reader that answers one query searches every segment's keys, and loads only the blocks that it
touches. One that goes on answering merges the segments' postings, a range of keys at a time, after
which a term takes one search and no SQL.
"""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import apsw
import numpy as np
from numpy.typing import NDArray

from glia_workers.core.store.search.merged import Found, Merged, spans
from glia_workers.core.store.search.segments import (
    BLOCK,
    BLOCK_BITS,
    KEY_BITS,
    LAST_KEY,
    POSTING,
    TRAITS,
    Positions,
)
from glia_workers.core.store.sqlite.rows import IN_LIST, column

_COLUMNS = TRAITS.names or ()
_PER_RANGE = 400_000  # postings in a range of keys; merging them takes as long as a few queries
_MOST_RANGES = 50  # that are merged, which take about 130 MB
_STEP = 4096  # bytes of sorted terms, which are quicker to scan than to halve
_OPENING = 2  # letters at the start of a term, by which the vocabulary is kept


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
        self._numbers = np.arange(len(rows), dtype=np.uint64) << np.uint64(KEY_BITS)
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
            np.bitwise_and(old.keys, np.uint64(LAST_KEY), out=new.keys)
            new.keys[:] |= self._numbers[at]
            new.starts[:] = old.starts
        totals = self._starts[self._first_key[1:] - 1].tolist()
        self._first_block = _edges([-(-total // BLOCK) for total in totals])
        self._forget_blocks()
        self._ranges = sum(totals) // _PER_RANGE + 1  # how many, each with as many possible keys
        self._merged: list[Merged] = []  # the first of those
        self._terms: dict[int, bytes] = {}
        self._by_opening: dict[str, bytes] = {}

    def merge_more(self, connection: apsw.Connection) -> None:
        """Merge the postings of the next range of keys, if one is left."""
        if not self.rows or (done := len(self._merged)) == min(self._ranges, _MOST_RANGES):
            return
        bounds = (min(-((-n << KEY_BITS) // self._ranges), LAST_KEY) for n in (done, done + 1))
        first, end = (self._keys.searchsorted(self._numbers | np.uint64(key)) for key in bounds)
        base = self._first_block[:-1] * BLOCK
        starts, ends = base + self._starts[first], base + self._starts[end]
        firsts = starts // BLOCK
        blocks = -(-ends // BLOCK) - firsts
        loaded = self._read_blocks(connection, spans(firsts, blocks)).reshape(-1)
        offsets = (blocks.cumsum() - blocks) * BLOCK + starts % BLOCK
        entries = spans(offsets, ends - starts)
        positions = self._first_slot[:-1].repeat(ends - starts) + loaded["slot"][entries]
        found = spans(first, end - first)
        sizes = self._starts[found + 1].astype(np.intp) - self._starts[found]
        keys = self._keys[found] & np.uint64(LAST_KEY)
        self._merged.append(Merged(keys, sizes, self._checked(positions), loaded["count"][entries]))
        if len(self._merged) == self._ranges:
            self._forget_blocks()

    @property
    def is_merged(self) -> bool:
        """Whether every term's postings are merged."""
        return not self.rows or len(self._merged) == self._ranges

    def postings(self, connection: apsw.Connection, key: int) -> Found | None:
        """Return the positions that hold a term, even removed ones, and how often each does."""
        if (number := key * self._ranges >> KEY_BITS) < len(self._merged):
            return self._merged[number].postings(key)
        wanted = self._numbers | np.uint64(key)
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
        base = self._first_block[segments] * BLOCK
        starts, ends = base + self._starts[found], base + self._starts[found + 1]
        sizes = ends - starts
        entries = spans(starts, sizes)
        blocks = entries // BLOCK
        if (places := self._place[blocks]).min() < 0:
            self._load(connection, np.flatnonzero(np.bincount(blocks[places < 0])))
            places = self._place[blocks]
        entries += (places - blocks) * BLOCK
        slots = self._loaded.reshape(-1)["slot"][entries]
        return self._checked(self._first_slot[segments].repeat(sizes) + slots), entries, sizes

    def vocabulary(self, connection: apsw.Connection, prefix: str) -> set[str]:
        """Return the terms in any segment that start with a prefix."""
        opening = prefix[:_OPENING]
        if opening not in self._by_opening:
            own = (self._terms_of(connection, row) for row in self.rows)
            found = {term for terms in own for term in _starting_with(terms, opening)}
            if not found:  # which is not kept, so that what is kept is bounded by the vocabulary
                return set()
            self._by_opening[opening] = f" {' '.join(sorted(found))} ".encode()
        return set(_starting_with(self._by_opening[opening], prefix))

    def _terms_of(self, connection: apsw.Connection, row: int) -> bytes:
        """Return a segment's terms in order, with a space on each side of each."""
        if row not in self._terms:
            query = "SELECT CAST(' ' || terms || ' ' AS BLOB) FROM segments WHERE row = ?"
            self._terms[row] = connection.execute(query, (row,)).get
        return self._terms[row]

    def _checked(self, positions: Positions) -> Positions:
        """Return these positions, or raise ValueError if no glyph has one of them."""
        if positions.max(initial=0) >= self._first_slot[-1]:
            raise ValueError("a posting belongs to no glyph")
        return positions

    def _forget_blocks(self) -> None:
        self._loaded = np.empty((self._first_block[-1], BLOCK), POSTING)  # in the order read
        self._place = np.full(self._first_block[-1], -1)  # each block's index there, or -1

    def _load(self, connection: apsw.Connection, blocks: Positions) -> None:
        """Read these blocks into `_loaded`."""
        first = int(self._place.max()) + 1
        room = self._loaded[first : first + len(blocks)].view(np.uint8)
        room[:] = self._read_blocks(connection, blocks).view(np.uint8)
        self._place[blocks] = np.arange(first, first + len(blocks))

    def _read_blocks(self, connection: apsw.Connection, blocks: Positions) -> NDArray[np.void]:
        """Return the postings of these blocks, which are numbered across all segments."""
        segments = self._first_block.searchsorted(blocks, side="right") - 1
        rows = (np.array(self.rows)[segments] << BLOCK_BITS) + blocks - self._first_block[segments]
        query = f"SELECT data FROM blocks WHERE row {IN_LIST} ORDER BY row"
        found = column(connection, query, json.dumps(rows.tolist()))
        data = b"".join(block.ljust(BLOCK * POSTING.itemsize) for block in found)
        return np.frombuffer(data, POSTING).reshape(len(blocks), BLOCK)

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


def _starting_with(terms: bytes, prefix: str) -> list[str]:
    """Return those that start with a prefix, of sorted terms that each lie between spaces."""
    mark = f" {prefix}".encode()

    def start_at(offset: int) -> bytes:
        space = terms.rindex(b" ", 0, offset + 1)
        return terms[space : space + len(mark)]

    steps = range(0, len(terms) - 1, _STEP)
    low = max(bisect_left(steps, mark, key=start_at) - 1, 0) * _STEP
    high = bisect_right(steps, mark, low // _STEP, key=start_at) * _STEP + len(mark)
    if (first := terms.find(mark, low, high)) < 0:
        return []
    end = terms.index(b" ", terms.rindex(mark, first, high) + 1)
    return terms[first + 1 : end].decode().split(" ")


def _edges(sizes: Sequence[int]) -> Positions:
    """Return where each part starts if parts of these sizes are joined, and where the last ends."""
    return np.cumsum([0, *sizes], dtype=np.intp)
