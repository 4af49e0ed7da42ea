"""Ordering the glyphs of one kind, with a discount for repeating a better one's text or file.

A discount only grows as hits are taken. So each glyph waits in a heap under its last known score,
which is worked out again only when it comes to the top, and few but the hits are ever read.
"""

import heapq
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from glia_workers.core.hdm.repeats import Repeats
from glia_workers.core.recall.rank.pool import PER_DUPLICATE, PER_SAME_FILE, SIZE, Pool
from glia_workers.core.recall.rank.searchable import Candidate

_LEAST_DISCOUNT = 0.001
_THE_REST = -1  # the index that stands for the rest of a pool


def varied(pools: Sequence[Pool], limit: int) -> list[Candidate]:
    """Return the best `limit` glyphs of some pools of one kind, in order."""
    variety = pools[0].variety
    per_duplicate, per_same_file = PER_DUPLICATE**variety, PER_SAME_FILE**variety
    members: list[_Members] = []
    # Each entry is minus a score, what breaks a tie, the number of a pool and an index into it.
    # An entry with nothing to break a tie comes first among equals, and then gets its own.
    heap: list[tuple[float, tuple[str, ...], int, int]] = []

    def add(pool: Pool) -> None:
        number, own = len(members), _Members(pool, per_same_file)
        members.append(own)
        heap.extend([(-score, (), number, n) for n, score in enumerate(own.scores)])
        if pool.rest:
            heap.append((-pool.rest.most, (), number, _THE_REST))
        heapq.heapify(heap)

    for pool in pools:
        add(pool)
    taken: list[Candidate] = []
    in_file: Counter[int] = Counter()
    said = Repeats()
    while heap and len(taken) < limit:
        negated, tie, number, n = heap[0]
        own = members[number]
        if n == _THE_REST:
            heapq.heappop(heap)
            assert own.pool.rest
            add(own.pool.rest.choose())
            continue
        by_file = per_same_file ** in_file.get(own.files[n], 0)
        discount = max(by_file * per_duplicate ** own.repeats[n], _LEAST_DISCOUNT)
        if own.scores[n] * discount == -negated:  # it is still on top, unless it is a repeat
            if not tie:
                own.read(n, limit - len(taken))
                heapq.heapreplace(heap, (negated, _tie_breaker(own.found[n]), number, n))
                continue
            if repeats := said.count(own.found[n].glyph.vector):
                own.repeats[n] = repeats - own.pool.store.free_repeats
            discount = max(by_file * per_duplicate ** own.repeats[n], _LEAST_DISCOUNT)
        if (score := own.scores[n] * discount) != -negated:
            heapq.heapreplace(heap, (-score, tie, number, n))
            continue
        heapq.heappop(heap)
        own.found[n].multiply("variety", discount)
        if len(taken) < SIZE:  # further down, the cost would grow with the square of the limit
            said.add(own.found[n].glyph.vector)
            in_file[own.files[n]] += bool(own.files[n])
        taken.append(own.found[n])
    return taken


class _Members:
    """What is known of a pool's glyphs, by their indexes in it."""

    def __init__(self, pool: Pool, per_same_file: float) -> None:
        self.pool = pool
        self.scores: list[float] = pool.scores.tolist()
        self.files: list[int] = pool.store.documents(pool.positions).tolist()
        self.repeats = [0] * len(self.scores)  # how many hits each was last found to repeat
        self.found: dict[int, Candidate] = {}  # those that have been read
        in_file: dict[int, int] = {}
        estimates = []
        for n, (score, file) in enumerate(zip(self.scores, self.files, strict=True)):
            before = in_file.get(file, 0)
            in_file[file] = before + bool(file)
            estimates.append((-score * per_same_file**before, n))
        # One that may sink below the rest of the pool is not read until it is needed.
        least = pool.rest.most if pool.rest else 0
        self._likeliest = (n for score, n in sorted(estimates) if -score > least)

    def read(self, n: int, needed: int) -> None:
        """Read a glyph if it is unread, and with it those that are likeliest to be needed next."""
        if n in self.found:
            return
        others = (each for each in self._likeliest if each != n and each not in self.found)
        # The count at least doubles, so that even a pool of equals takes few statements.
        wanted = [n, *islice(others, max(needed, len(self.found)) - 1)]
        self.found.update(zip(wanted, self.pool.read(wanted), strict=True))


def _tie_breaker(candidate: Candidate) -> tuple[str, ...]:
    """Return what orders equal scores, so that the order in which workers wrote them does not."""
    glyph = candidate.glyph
    return glyph.id, glyph.content, candidate.store.place(glyph.owner)
