"""Reading the search index as arrays. A glyph's *position* is its index in those arrays."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import apsw
import numpy as np
from numpy.typing import NDArray

from glia_workers.core.errors import DamagedError
from glia_workers.core.store.search.segments import TRAITS, Positions, Sealed, key_of
from glia_workers.core.store.sqlite.rows import fetch


class Postings(NamedTuple):
    positions: Positions
    counts: NDArray[np.float64]


_NOWHERE = Postings(np.empty(0, np.intp), np.empty(0))


class Groups(NamedTuple):
    """The files of an index, or the sessions of a fact store, numbered from 0."""

    of: Positions  # each glyph's
    keys: NDArray[np.int64]
    relative_length: NDArray[np.float64]
    alive: int


@dataclass(slots=True)
class Parts:
    """What stays valid from one revision to the next, within an epoch."""

    sealed: Sealed | None = None
    pending: dict[int, tuple[bytes, bytes, bytes]] = field(default_factory=dict)


class Corpus:
    """The search index at one revision. Building the next reads only what is new."""

    def __init__(self, connection: apsw.Connection, parts: Parts) -> None:
        self.connection = connection  # set again by each snapshot that reuses this revision
        liveness = fetch(connection, "SELECT segment, bits FROM liveness ORDER BY segment")
        rows = [segment for segment, _ in liveness]
        if parts.sealed is None or parts.sealed.rows != rows:
            parts.sealed = Sealed(connection, rows, parts.sealed)
        _refresh_pending(connection, parts)
        self._sealed = parts.sealed
        traits, counts, keys = ([row[n] for row in parts.pending.values()] for n in range(3))
        self._tail_traits = np.frombuffer(b"".join(traits), TRAITS)
        self._tail_keys = np.frombuffer(b"".join(keys), "<u8")
        self._tail_hints = self._tail_keys.astype(np.uint16)  # a quarter as much to go through
        self._tail_counts = np.frombuffer(b"".join(counts), np.uint8)
        self._tail_ends = np.cumsum(list(map(len, counts)))
        self._tail_start = len(self._sealed.traits["glyph"])

        self.glyph: NDArray[np.int64] = self._column("glyph")
        self.group: NDArray[np.int64] = self._column("group")
        self.role: NDArray[np.uint8] = self._column("role")
        self.alive = np.ones(len(self.glyph), bool)
        bits = np.frombuffer(b"".join(bits for _, bits in liveness), np.uint8)
        self.alive[: self._tail_start] = np.unpackbits(bits)
        self.length: NDArray[np.int32] = self._column("length") * self.alive
        self.size = int(np.count_nonzero(self.alive))
        self.mean_length = max(int(self.length.sum(dtype=np.int64)) / max(self.size, 1), 1.0)

    @cached_property
    def order(self) -> NDArray[np.int64]:
        return self._column("order")

    @cached_property
    def at(self) -> NDArray[np.int64]:
        return self._column("at")

    @cached_property
    def expires(self) -> NDArray[np.int64]:
        return self._column("expires")

    def postings(self, term: str) -> Postings:
        """The live glyphs that hold a term, in ascending order, and how often each does."""
        try:
            key = key_of(term)
            sealed = self._sealed.postings(self.connection, key) if self._tail_start else None
            recent = self._recent(key)
            if sealed and recent:
                positions = np.concatenate([sealed[0], recent[0]])
                counts = np.concatenate([sealed[1], recent[1]])
            elif found := sealed or recent:
                positions, counts = found
            else:
                return _NOWHERE
            if not (live := self.alive[positions]).all():
                positions, counts = positions[live], counts[live]
        except (ValueError, TypeError, IndexError, AttributeError) as error:
            raise DamagedError(f"its search index cannot be read: {error}") from error
        return Postings(positions, counts.astype(np.float64))

    def vocabulary(self, prefix: str) -> set[str]:
        """The terms that start with this. Some may belong only to removed glyphs."""
        recent = re.findall(f" ({re.escape(prefix)}[^ ]*)", self._tail_terms)
        return self._sealed.vocabulary(self.connection, prefix).union(recent)

    @cached_property
    def groups(self) -> Groups:
        """A glyph with no group is one by itself."""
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
        """The glyph before each and the glyph after each in its session, in the order of stamps.

        One position past the end means none, and leads to itself.
        """
        nowhere = len(self.alive)
        before, after = np.full((2, nowhere + 1), nowhere)
        grouped = np.flatnonzero(self.alive & (self.group != 0))
        line = grouped[np.lexsort((self.order[grouped], self.groups.of[grouped]))]
        joined = self.group[line[1:]] == self.group[line[:-1]]
        before[line[1:][joined]], after[line[:-1][joined]] = line[:-1][joined], line[1:][joined]
        return before, after

    @cached_property
    def _tail_terms(self) -> str:
        query = "SELECT group_concat(terms, ' ') FROM pending"
        return f" {self.connection.execute(query).get or ''}"

    def _column(self, name: str) -> NDArray[Any]:
        return np.concatenate([self._sealed.traits[name], self._tail_traits[name]])

    def _recent(self, key: np.uint64) -> tuple[Positions, NDArray[np.uint8]] | None:
        (found,) = (self._tail_hints == int(key) & 0xFFFF).nonzero()
        if not len(found) or not len(found := found[self._tail_keys[found] == key]):
            return None
        positions = self._tail_ends.searchsorted(found, side="right") + self._tail_start
        return positions, self._tail_counts[found]


def _refresh_pending(connection: apsw.Connection, parts: Parts) -> None:
    glyphs = json.loads(connection.execute("SELECT json_group_array(glyph) FROM pending").get)
    known = parts.pending
    found = fetch(
        connection,
        "SELECT glyph, traits, counts, keys FROM pending"
        " WHERE glyph IN (SELECT value FROM json_each(?))",
        (json.dumps([glyph for glyph in glyphs if glyph not in known]),),
    )
    known |= {row[0]: row[1:] for row in found}
    parts.pending = {glyph: known[glyph] for glyph in sorted(glyphs)}
