"""Reading the search index as arrays. A glyph's *position* is its index in those arrays."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import apsw
import numpy as np
from numpy.typing import NDArray

from glia_workers.core.errors import DamagedError
from glia_workers.core.store.search.derived import Derived
from glia_workers.core.store.search.merged import Found, Merged
from glia_workers.core.store.search.sealed import Sealed
from glia_workers.core.store.search.segments import TRAITS, Positions, key_of, keys_of
from glia_workers.core.store.sqlite.rows import IN_LIST, fetch

# How many queries show that a reader stays, so that it pays to merge the segments; and how many
# show that a revision does, so that it pays to sort its pending postings.
_STAYING_READER, _STAYING_REVISION = 3, 10


class Postings(NamedTuple):
    """The positions of the glyphs that hold one term, and how often each holds it."""

    positions: Positions
    counts: NDArray[np.float64]


_NO_POSTINGS = Postings(np.empty(0, np.intp), np.empty(0))
_UNREADABLE = (ValueError, TypeError, IndexError, AttributeError)  # what damaged arrays cause


class Groups(NamedTuple):
    """The files of an index, or the sessions of a fact store, numbered from 0."""

    of: Positions  # the number of each glyph's group
    keys: NDArray[np.int64]  # each group's value in `Corpus.group`
    relative_length: NDArray[np.float64]  # each group's length, as a multiple of the mean
    alive: int  # how many groups have a live glyph


class _Pending(NamedTuple):
    """The pending glyphs in order of row, with the data of them all joined."""

    rows: str = ""  # each followed by a comma, which is quicker to compare than a list
    traits: bytes = b""
    counts: bytes = b""
    keys: bytes = b""
    low_bits: bytes = b""  # of each key, which are quicker to scan
    ends: bytes = b""  # where each glyph's keys end


@dataclass(slots=True)
class Reusable:
    """The parts of a corpus that stay valid from one revision to the next, within an epoch."""

    sealed: Sealed | None = None
    queries: int = 0  # that have been asked since the segments changed
    # The traits, counts and keys of each pending glyph, by its row.
    pending: dict[int, tuple[bytes, bytes, bytes]] = field(default_factory=dict)
    joined: _Pending = field(default_factory=_Pending)


class Corpus:
    """The search index at one revision, as arrays with one item for each glyph.

    The glyphs of the sealed segments come first, and then the pending ones. Building the next
    revision's corpus reads only what is new.
    """

    def __init__(self, connection: apsw.Connection, reusable: Reusable) -> None:
        self.connection = connection  # set again by each snapshot that reuses this revision
        liveness = fetch(connection, "SELECT segment, bits FROM liveness ORDER BY segment")
        rows = [segment for segment, _ in liveness]
        if reusable.sealed is None or reusable.sealed.rows != rows:
            reusable.sealed = Sealed(connection, rows, reusable.sealed)
            reusable.queries = 0
        pending = reusable.joined = _refresh_pending(connection, reusable)
        self._reusable, self._sealed = reusable, reusable.sealed
        self.derived = Derived()
        self._queries = 0  # that have been asked of this revision
        self._pending_merged: Merged | None = None
        self._pending_traits = np.frombuffer(pending.traits, TRAITS)
        self._pending_keys = np.frombuffer(pending.keys, "<u8")
        self._pending_low_bits = np.frombuffer(pending.low_bits, np.uint16)
        self._pending_counts = np.frombuffer(pending.counts, np.uint8)
        self._pending_ends = np.frombuffer(pending.ends, np.int64)
        self._pending_start = len(self._sealed.traits["glyph"])

        self.glyph: NDArray[np.int64] = self._column("glyph")
        self.group: NDArray[np.int64] = self._column("group")
        self.role: NDArray[np.uint8] = self._column("role")
        self.alive = np.ones(len(self.glyph), bool)
        bits = np.frombuffer(b"".join(bits for _, bits in liveness), np.uint8)
        self.alive[: self._pending_start] = np.unpackbits(bits)
        self.length: NDArray[np.int32] = self._column("length") * self.alive
        self.size = int(np.count_nonzero(self.alive))
        self.mean_length = max(int(self.length.sum(dtype=np.int64)) / max(self.size, 1), 1.0)

    @cached_property
    def order(self) -> NDArray[np.int64]:
        """Each fact's first stamp."""
        return self._column("order")

    @cached_property
    def at(self) -> NDArray[np.int64]:
        """The time that each fact is about, or was first learned, in seconds since 1970."""
        return self._column("at")

    @cached_property
    def expires(self) -> NDArray[np.int64]:
        """When each fact expires, in seconds since 1970, or 0 for never."""
        return self._column("expires")

    def expect_query(self) -> None:
        """Count a query and, if it is not among the first, do a little to make later ones quick."""
        self._queries += 1
        self._reusable.queries += 1
        try:
            if self._reusable.queries >= _STAYING_READER:
                self._sealed.merge_more(self.connection)
            if self._queries == _STAYING_REVISION:
                sizes = np.diff(self._pending_ends, prepend=0)
                positions = np.arange(self._pending_start, len(self.alive)).repeat(sizes)
                keys, counts = self._pending_keys, self._pending_counts
                self._pending_merged = Merged(keys, np.ones_like(positions), positions, counts)
        except _UNREADABLE as error:
            raise DamagedError(f"its search index cannot be read: {error}") from error

    def postings(self, term: str) -> Postings:
        """Return the live glyphs that hold a term, in ascending order, and how often each does."""
        try:
            key = key_of(term)
            sealed = self._sealed.postings(self.connection, key) if self._pending_start else None
            recent = self._pending_postings(key)
            if sealed and recent:
                positions = np.concatenate([sealed[0], recent[0]], dtype=np.intp)
                counts = np.concatenate([sealed[1], recent[1]], dtype=np.float64)
            elif found := sealed or recent:
                positions, counts = found[0].astype(np.intp), found[1].astype(np.float64)
            else:
                return _NO_POSTINGS
            if self.size < len(self.alive) and not (live := self.alive[positions]).all():
                positions, counts = positions[live], counts[live]
        except _UNREADABLE as error:
            raise DamagedError(f"its search index cannot be read: {error}") from error
        return Postings(positions, counts)

    def holders(self, terms: Sequence[str]) -> list[Positions]:
        """Return the positions that `postings` gives, for many distinct terms at once."""
        if self._pending_merged and self._sealed.is_merged:
            return [self.postings(term).positions for term in terms]
        keys = np.frombuffer(keys_of(terms), "<u8")
        try:
            sealed, ends = np.zeros(0, np.intp), [0] * len(terms)
            if self._pending_start:
                sealed, ends = self._sealed.holders(self.connection, keys)
            recent, firsts, lasts = self._pending_holders(keys)
            found = [
                np.concatenate([sealed[start:end], recent[first:last]])
                for start, end, first, last in zip([0, *ends], ends, firsts, lasts, strict=False)
            ]
            return found if self.size == len(self.alive) else [f[self.alive[f]] for f in found]
        except _UNREADABLE as error:
            raise DamagedError(f"its search index cannot be read: {error}") from error

    def vocabulary(self, prefix: str) -> set[str]:
        """Return the terms that start with a prefix. Some may belong only to removed glyphs."""
        recent = re.findall(f" ({re.escape(prefix)}[^ ]*)", self._pending_terms)
        return self._sealed.vocabulary(self.connection, prefix).union(recent)

    @cached_property
    def groups(self) -> Groups:
        """The glyphs' files or sessions. A glyph that has neither is a group by itself."""
        keys = self.group if self.group.all() else np.where(self.group, self.group, -self.glyph)
        # Neighbours nearly always share a group, so only the first of each run need be sorted.
        starts = np.append(0, np.flatnonzero(keys[1:] != keys[:-1]) + 1)[: len(keys)]
        distinct, of_run = np.unique(keys[starts], return_inverse=True)
        alive, length = (
            np.bincount(of_run, np.add.reduceat(values, starts, dtype=np.int64), len(distinct))
            for values in (self.alive, self.length)
        )
        count = int(np.count_nonzero(alive))
        of = np.repeat(of_run, np.diff(starts, append=len(keys)))
        return Groups(of, distinct, length / max(length.sum() / max(count, 1), 1), count)

    @cached_property
    def adjacent(self) -> tuple[Positions, Positions]:
        """The positions of the glyphs before and after each glyph in its session, by stamp.

        The position one past the end means that there is none, and is its own neighbour.
        """
        end = len(self.alive)
        before, after = np.full((2, end + 1), end)
        grouped = np.flatnonzero(self.alive & (self.group != 0))
        ordered = grouped[np.lexsort((self.order[grouped], self.groups.of[grouped]))]
        joined = self.group[ordered[1:]] == self.group[ordered[:-1]]
        earlier, later = ordered[:-1][joined], ordered[1:][joined]
        before[later], after[earlier] = earlier, later
        return before, after

    @cached_property
    def _pending_terms(self) -> str:
        """The terms of all pending glyphs, each with a space before it."""
        query = "SELECT group_concat(terms, ' ') FROM pending"
        return f" {self.connection.execute(query).get or ''}"

    def _column(self, name: str) -> NDArray[Any]:
        """Return one of the `TRAITS` for every glyph."""
        return np.concatenate([self._sealed.traits[name], self._pending_traits[name]])

    def _pending_postings(self, key: int) -> Found | None:
        """Return the positions and counts of a term among the pending glyphs, if any has it."""
        if self._pending_merged:
            return self._pending_merged.postings(key)
        (found,) = (self._pending_low_bits == key & 0xFFFF).nonzero()
        if len(found):
            found = found[self._pending_keys[found] == key]
        if not len(found):
            return None
        positions = self._pending_ends.searchsorted(found, side="right") + self._pending_start
        return positions, self._pending_counts[found]

    def _pending_holders(self, keys: NDArray[np.uint64]) -> tuple[Positions, list[int], list[int]]:
        """Return the pending glyphs that hold some terms, and where each term's start and end."""
        is_wanted = np.zeros(1 << 16, bool)
        is_wanted[keys.astype(np.uint16)] = True
        (found,) = is_wanted.take(self._pending_low_bits).nonzero()
        found = found[self._pending_keys[found].argsort(kind="stable")]
        in_order = self._pending_keys[found]
        positions = self._pending_ends.searchsorted(found, side="right") + self._pending_start
        firsts, lasts = in_order.searchsorted(keys), in_order.searchsorted(keys, side="right")
        return positions, firsts.tolist(), lasts.tolist()


def _refresh_pending(connection: apsw.Connection, reusable: Reusable) -> _Pending:
    """Bring the cached pending rows up to date, reading only those that are new, and join them.

    If rows were only added, as by a learn, they are appended to what was joined before.
    """
    known, joined = reusable.pending, reusable.joined
    query = "SELECT json_group_array(glyph) FROM (SELECT glyph FROM pending ORDER BY glyph)"
    listed = connection.execute(query).get[1:-1] + ","
    if not listed.startswith(joined.rows):
        joined = _Pending()
    added = json.loads(f"[{listed[len(joined.rows) : -1]}]")
    if not joined.rows:
        known = {row: known[row] for row in added if row in known}
    new = json.dumps([glyph for glyph in added if glyph not in known])
    query = f"SELECT glyph, traits, counts, keys FROM pending WHERE glyph {IN_LIST}"
    known |= {row[0]: row[1:] for row in fetch(connection, query, (new,))}
    reusable.pending = known
    traits, counts, keys = ([known[glyph][n] for glyph in added] for n in range(3))
    ends = np.cumsum(list(map(len, counts)), dtype=np.int64) + len(joined.counts)
    new_keys = b"".join(keys)
    return _Pending(
        listed.lstrip(","),
        b"".join([joined.traits, *traits]),
        b"".join([joined.counts, *counts]),
        joined.keys + new_keys,
        joined.low_bits + np.frombuffer(new_keys, "<u8").astype(np.uint16).tobytes(),
        joined.ends + ends.tobytes(),
    )
