"""Postings sorted by term in memory, so that finding a term's takes one search and no copy."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.store.search.segments import Positions

Counts = NDArray[np.uint8]
Found = tuple[NDArray[np.integer], Counts]  # positions in ascending order, and their counts


class Merged:
    """The postings of some terms, from many segments or from the pending glyphs."""

    def __init__(
        self, keys: NDArray[np.uint64], sizes: Positions, positions: Positions, counts: Counts
    ) -> None:
        """Merge runs of postings. Each run has one of the `keys`, and one of the `sizes`."""
        order = keys.argsort(kind="stable")
        keys, starts, sizes = keys[order], (sizes.cumsum() - sizes)[order], sizes[order]
        entries = spans(starts, sizes)
        self._positions, self._counts = positions.astype(np.int32)[entries], counts[entries]
        is_first = np.ones(len(keys), bool)
        is_first[1:] = keys[1:] != keys[:-1]
        edges = np.append((sizes.cumsum() - sizes)[is_first], len(entries))
        # As memory views, which give Python's own integers several times faster than arrays do.
        self._keys, self._edges = keys[is_first].astype(np.uint64).data, edges.data

    def postings(self, key: int) -> Found | None:
        """Return the positions that hold a term, and how often each does."""
        at = bisect_left(self._keys, key)
        if at == len(self._keys) or self._keys[at] != key:
            return None
        span = slice(self._edges[at], self._edges[at + 1])
        return self._positions[span], self._counts[span]


def spans(starts: Positions, sizes: Positions) -> Positions:
    """Return `start`, `start + 1` and so on, `size` numbers in all, for each pair in turn."""
    ends = sizes.cumsum()
    numbers: Positions = (starts + sizes - ends).repeat(sizes)
    numbers += np.arange(len(numbers))
    return numbers
