"""Reading the search index as arrays. A glyph's *position* is its index in those arrays."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import apsw
import numpy as np
from numpy.typing import NDArray

from glia_workers.core.store.database import fetch
from glia_workers.core.store.postings import POSTING, TRAITS, split_terms

Positions = NDArray[np.intp]


class Postings(NamedTuple):
    positions: Positions
    counts: NDArray[np.float64]


class Groups(NamedTuple):
    """The files of an index, or the sessions of a fact store, numbered from 0."""

    of: Positions  # each glyph's
    keys: NDArray[np.int64]
    relative_length: NDArray[np.float64]
    alive: int


class _Tail(NamedTuple):
    """A pending row, parsed. Terms are compared by this process's own 64-bit string hash."""

    traits: bytes
    terms: str
    hashes: bytes
    counts: bytes


@dataclass(slots=True)
class Parts:
    """What stays valid from one revision to the next, within an epoch."""

    segments: dict[int, bytes] = field(default_factory=dict)
    pending: dict[int, _Tail] = field(default_factory=dict)


class Corpus:
    """The search index at one revision. Building the next reads only what is new."""

    def __init__(self, connection: apsw.Connection, parts: Parts) -> None:
        self.connection = connection  # set again by each snapshot that reuses this revision
        liveness = fetch(connection, "SELECT * FROM liveness ORDER BY segment")
        _refresh(connection, parts, [segment for segment, _ in liveness])
        self._tail = list(parts.pending.values())
        sizes = [len(blob) // TRAITS.itemsize for blob in parts.segments.values()]
        self._starts = dict(zip(parts.segments, np.cumsum([0, *sizes]).tolist(), strict=False))
        blobs = [*parts.segments.values(), *(row.traits for row in self._tail)]
        traits = np.frombuffer(b"".join(blobs), TRAITS)
        self.glyph: NDArray[np.int64] = traits["glyph"]
        self.group: NDArray[np.int64] = traits["group"].copy()
        self.order: NDArray[np.int64] = traits["order"]
        self.at: NDArray[np.int64] = traits["at"]
        self.expires: NDArray[np.int64] = traits["expires"]
        self.role: NDArray[np.uint8] = traits["role"].copy()
        self.alive = np.ones(len(traits), bool)
        bits = np.frombuffer(b"".join(bits for _, bits in liveness), np.uint8)
        self.alive[: sum(sizes)] = np.unpackbits(bits)
        self.length: NDArray[np.float64] = traits["length"] * self.alive.astype(np.float64)
        self.size = int(self.alive.sum())
        self.mean_length = max(float(self.length.sum()) / max(self.size, 1), 1.0)

        self._tail_hashes = np.frombuffer(b"".join(row.hashes for row in self._tail), np.int64)
        self._tail_counts = np.frombuffer(b"".join(row.counts for row in self._tail), np.uint8)
        self._tail_ends = np.cumsum([len(row.counts) for row in self._tail])
        self._tail_start = sum(sizes)

    def postings(self, term: str) -> Postings:
        """The live glyphs that hold a term, and how often each does."""
        rows = fetch(
            self.connection,
            "SELECT p.segment, data FROM liveness l CROSS JOIN postings p"
            " ON p.segment = l.segment AND term = ?",
            (term,),
        )
        sealed = np.frombuffer(b"".join(data for _, data in rows), POSTING)
        starts = np.array([self._starts[segment] for segment, _ in rows], np.intp)
        sizes = [len(data) // POSTING.itemsize for _, data in rows]
        found = np.flatnonzero(self._tail_hashes == hash(term))
        recent = np.searchsorted(self._tail_ends, found, side="right") + self._tail_start
        positions = np.concatenate([np.repeat(starts, sizes) + sealed["slot"], recent])
        counts = np.concatenate([sealed["count"], self._tail_counts[found]])
        live = self.alive[positions]
        return Postings(positions[live], counts[live].astype(np.float64))

    def vocabulary(self, prefixes: Sequence[str]) -> set[str]:
        """The terms that start with one of these. Some may belong only to removed glyphs."""
        sealed = self.connection.execute(
            "SELECT group_concat(term, ' ') FROM liveness l CROSS JOIN json_each(?)"
            " CROSS JOIN postings p ON p.segment = l.segment"
            " AND term >= value AND term < value || char(0x10ffff)",
            (json.dumps(prefixes),),
        ).get
        starts = tuple(prefixes)
        recent = (term for term in self._tail_vocabulary if term.startswith(starts))
        return {*split_terms(sealed or ""), *recent}

    @cached_property
    def groups(self) -> Groups:
        """A glyph with no group is one by itself."""
        keys = np.where(self.group == 0, -self.glyph, self.group)
        # Neighbours nearly always share a group, so only the first of each run need be sorted.
        starts = np.flatnonzero(np.diff(keys, prepend=keys[:1] + 1))
        distinct, of_run = np.unique(keys[starts], return_inverse=True)
        of = np.repeat(of_run, np.diff(starts, append=len(keys)))
        count = int(np.count_nonzero(np.bincount(of, self.alive)))
        length = np.bincount(of, self.length, len(distinct))
        return Groups(of, distinct, length / max(length.sum() / max(count, 1), 1), count)

    @cached_property
    def _tail_vocabulary(self) -> set[str]:
        return set(split_terms(" ".join(row.terms for row in self._tail)))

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


def _refresh(connection: apsw.Connection, parts: Parts, segments: list[int]) -> None:
    parts.segments = {
        row: parts.segments.get(row)
        or connection.execute("SELECT traits FROM segments WHERE row = ?", (row,)).get
        for row in segments
    }
    glyphs = json.loads(connection.execute("SELECT json_group_array(glyph) FROM pending").get)
    known = parts.pending
    missing = json.dumps([glyph for glyph in glyphs if glyph not in known])
    query = "SELECT * FROM pending WHERE glyph IN (SELECT value FROM json_each(?))"
    for glyph, traits, terms, counts in fetch(connection, query, (missing,)):
        hashes = np.fromiter(map(hash, split_terms(terms)), np.int64, len(counts))
        known[glyph] = _Tail(traits, terms, hashes.tobytes(), counts)
    parts.pending = {glyph: known[glyph] for glyph in sorted(glyphs)}
