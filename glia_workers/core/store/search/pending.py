"""A reader's copy of the pending glyphs, which it keeps from one revision to the next."""

import json
from itertools import chain
from typing import Any

import apsw
import numpy as np
from numpy.typing import NDArray

from glia_workers.core.store.search.merged import Found, Merged
from glia_workers.core.store.search.segments import TRAITS, Positions
from glia_workers.core.store.sqlite.rows import IN_LIST, fetch

# The glyphs' traits, all their terms' keys and counts, and how many terms each glyph has.
_Arrays = tuple[NDArray[Any], NDArray[Any], NDArray[Any], NDArray[Any]]
_NONE: _Arrays = np.zeros(0, TRAITS), np.zeros(0, "<u8"), np.zeros(0, "u1"), np.zeros(0, np.intp)


class PendingGlyphs:
    """The glyphs that are in no segment yet, in order of row. Positions count from the first."""

    def __init__(self, connection: apsw.Connection, earlier: "PendingGlyphs | None") -> None:
        """Read the glyphs, but for those that an `earlier` revision has. A row is never reused."""
        query = "SELECT group_concat(glyph) FROM (SELECT glyph FROM pending ORDER BY glyph)"
        rows = np.fromstring(connection.execute(query).get or "", np.int64, sep=",")
        traits, keys, counts, sizes = earlier._only(rows) if earlier else _NONE
        new = np.delete(rows, rows.searchsorted(traits["glyph"]))
        if len(new) and len(traits) and new[0] < traits["glyph"][-1]:  # a segment has dissolved
            (traits, keys, counts, sizes), new = _NONE, rows
        query = f"SELECT traits, keys, counts FROM pending WHERE glyph {IN_LIST} ORDER BY glyph"
        read = fetch(connection, query, (json.dumps(new.tolist()),))
        self.traits, self._keys, self._counts = (
            np.frombuffer(b"".join(chain([old.tobytes()], (row[n] for row in read))), old.dtype)
            for n, old in enumerate((traits, keys, counts))
        )
        self._sizes = np.append(sizes, np.array([len(row[2]) for row in read], np.intp))
        self._ends = self._sizes.cumsum()  # of each glyph's keys
        if len(self.traits) != len(rows) or len(self._keys) != len(self._counts):
            raise ValueError("a pending row has the wrong length")
        self._low_bits = self._keys.astype(np.uint16)  # which are quicker to scan
        self._merged: Merged | None = None

    @property
    def is_merged(self) -> bool:
        return self._merged is not None

    def merge(self) -> None:
        """Sort the postings by term, so that finding a term no longer scans them."""
        positions = np.arange(len(self.traits)).repeat(self._sizes)
        self._merged = Merged(self._keys, np.ones_like(positions), positions, self._counts)

    def postings(self, key: int) -> Found | None:
        """Return the positions that hold a term, and how often each does."""
        if self._merged:
            return self._merged.postings(key)
        (found,) = (self._low_bits == key & 0xFFFF).nonzero()
        if len(found):
            found = found[self._keys[found] == key]
        if not len(found):
            return None
        return self._ends.searchsorted(found, side="right"), self._counts[found]

    def holders(self, keys: NDArray[np.uint64]) -> tuple[Positions, list[int], list[int]]:
        """Return the positions that hold some terms, and where each term's start and end."""
        is_wanted = np.zeros(1 << 16, bool)
        is_wanted[keys.astype(np.uint16)] = True
        (found,) = is_wanted.take(self._low_bits).nonzero()
        found = found[self._keys[found].argsort(kind="stable")]
        in_order = self._keys[found]
        firsts, lasts = in_order.searchsorted(keys), in_order.searchsorted(keys, side="right")
        return self._ends.searchsorted(found, side="right"), firsts.tolist(), lasts.tolist()

    def _only(self, rows: NDArray[np.int64]) -> _Arrays:
        """Return the arrays of those of its glyphs that have one of these rows."""
        stays = np.isin(self.traits["glyph"], rows, assume_unique=True)
        if stays.all():
            return self.traits, self._keys, self._counts, self._sizes
        kept = stays.repeat(self._sizes)
        return self.traits[stays], self._keys[kept], self._counts[kept], self._sizes[stays]
