"""Reading the search index as arrays. A glyph's *position* is its index in those arrays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import apsw
import numpy as np
from numpy.typing import NDArray

from glia_workers.core.errors import DamagedError
from glia_workers.core.store.search.derived import Derived
from glia_workers.core.store.search.pending import PendingGlyphs
from glia_workers.core.store.search.sealed import Sealed
from glia_workers.core.store.search.segments import Positions, key_of, keys_of
from glia_workers.core.store.sqlite.rows import fetch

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


@dataclass(slots=True)
class Reusable:
    """The parts of a corpus that stay valid from one revision to the next, within an epoch."""

    sealed: Sealed | None = None
    queries: int = 0  # that have been asked since the segments changed
    pending: PendingGlyphs | None = None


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
        self._pending = reusable.pending = PendingGlyphs(connection, reusable.pending)
        self._reusable, self._sealed = reusable, reusable.sealed
        self.derived = Derived()
        self._queries = 0  # that have been asked of this revision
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
                self._pending.merge()
        except _UNREADABLE as error:
            raise DamagedError(f"its search index cannot be read: {error}") from error

    def postings(self, term: str) -> Postings:
        """Return the live glyphs that hold a term, in ascending order, and how often each does."""
        try:
            key = key_of(term)
            sealed = self._sealed.postings(self.connection, key) if self._pending_start else None
            if recent := self._pending.postings(key):
                recent = recent[0] + self._pending_start, recent[1]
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
        if self._pending.is_merged and self._sealed.is_merged:
            return [self.postings(term).positions for term in terms]
        keys = np.frombuffer(keys_of(terms), "<u8")
        try:
            sealed, ends = np.zeros(0, np.intp), [0] * len(terms)
            if self._pending_start:
                sealed, ends = self._sealed.holders(self.connection, keys)
            recent, firsts, lasts = self._pending.holders(keys)
            recent += self._pending_start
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
        length = np.bincount(of_run, np.add.reduceat(self.length, starts, dtype=np.int32))
        alive = np.bincount(of_run, np.logical_or.reduceat(self.alive, starts))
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
        return np.concatenate([self._sealed.traits[name], self._pending.traits[name]])
