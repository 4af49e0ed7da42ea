"""One consistent read of the commit index."""

import json
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Any, TypeVar

import apsw
import numpy as np
from numpy.typing import NDArray

from glia_workers.core.errors import DamagedError
from glia_workers.core.store.commits import postings
from glia_workers.core.store.commits.postings import Postings, Rows
from glia_workers.core.store.commits.tables import State, StoredCommit
from glia_workers.core.store.sqlite.rows import IN_LIST, column, fetch, select

Value = TypeVar("Value")
_MOST_KEPT = 512  # values that are kept for one revision
_BOTH = "hashes JOIN commits USING (row)"


class CommitSnapshot:
    """The commits of one revision of the index. They are named by their rows."""

    def __init__(self, connection: apsw.Connection, state: State, kept: dict[Hashable, Any]):
        self.connection = connection
        self.state = state
        self._kept = kept

    def kept(self, key: Hashable, work_out: Callable[[], Value]) -> Value:
        """Return a value that is worked out once for this revision, whichever snapshot asks."""
        if key not in self._kept:
            if len(self._kept) >= _MOST_KEPT:
                self._kept.clear()
            self._kept[key] = work_out()
        value: Value = self._kept[key]
        return value

    @property
    def size(self) -> int:
        """The length of an array that has a place for every row."""
        query = "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence"
        return self.kept("size", lambda: int(self.connection.execute(query).get))

    @property
    def history(self) -> Rows:
        """The commits that the checkout has, newest first. Those of other branches are left out."""
        return self.kept("history", self._history)

    def _history(self) -> Rows:
        try:
            rows = np.frombuffer(self.connection.execute("SELECT rows FROM history").get, np.uint32)
        except (TypeError, ValueError) as error:
            raise DamagedError("its history cannot be read") from error
        return self._checked(rows.astype(np.intp))

    def mask(self, rows: Rows | Sequence[int]) -> NDArray[np.bool_]:
        """Return an array that is true at these rows."""
        marked = np.zeros(self.size, bool)
        marked[rows] = True
        return marked

    @property
    def places(self) -> Rows:
        """Each row's place in `history`. A commit of another branch comes after them all."""
        return self.kept("places", self._places)

    def _places(self) -> Rows:
        places = np.full(self.size, self.size, np.intp)
        places[self.history] = np.arange(len(self.history))
        return places

    @property
    def times(self) -> NDArray[np.int64]:
        """Each row's time in seconds since 1970, or -1 if its commit is unread or removed."""
        return self.kept("times", self._times)

    def _times(self) -> NDArray[np.int64]:
        query = "SELECT json_group_array(row), json_group_array(at) FROM commits"
        rows, seconds = map(json.loads, fetch(self.connection, query)[0])
        times = np.full(self.size, -1, np.int64)
        times[rows] = seconds
        return times

    def count(self) -> int:
        """Return how many commits have been read, on any branch."""
        return int(self.connection.execute("SELECT count(*) FROM commits").get)

    def commits(self, rows: Sequence[int]) -> list[StoredCommit]:
        """Return those of these commits that have been read, in the same order."""
        source = f"{_BOTH} WHERE row {IN_LIST}"
        found = {c.row: c for c in select(self.connection, StoredCommit, source, json.dumps(rows))}
        return [found[row] for row in rows if row in found]

    def rows_of(self, hashes: Collection[str]) -> dict[str, int]:
        """Return the row of each of these commits that the index knows."""
        query = f"SELECT hash, row FROM hashes WHERE hash {IN_LIST}"
        return dict(fetch(self.connection, query, (json.dumps(list(hashes)),)))

    def starting_with(self, start: str) -> list[int]:
        """Return the commits whose hashes start so."""
        query = f"SELECT row FROM {_BOTH} WHERE hash BETWEEN ?1 AND ?1 || 'g'"
        return column(self.connection, query, start.encode(errors="replace").decode().lower())

    def unread(self, most: int) -> dict[str, int]:
        """Return the rows of the newest commits that are still to be read, by their hashes."""
        query = """SELECT hash, row FROM hashes WHERE row NOT IN (SELECT row FROM commits)
            ORDER BY row DESC LIMIT ?"""
        return dict(fetch(self.connection, query, (most,)))

    def postings(self, keys: Collection[str]) -> dict[str, Postings]:
        """Return the postings of those of these keys that have any."""
        found = postings.of(self.connection, keys)
        for each in found.values():
            self._checked(each.rows)
        return found

    def having(self, sign: str, passes: Callable[[str], bool]) -> NDArray[np.bool_]:
        """Mark the commits that have a file, or an author, that passes a test."""
        every = self.kept(sign, lambda: postings.keys_after(self.connection, sign))
        found = self.postings([sign + key for key in every if passes(key)])
        return self.mask(np.concatenate([each.rows for each in found.values()]) if found else [])

    def reverts(self, rows: Sequence[int]) -> list[tuple[int, int | None, str, str]]:
        """Return the row of each revert, its target's, and their hashes, if either is in `rows`.

        A target that is not indexed has no row, and the hash that the revert's message gives.
        """
        query = """SELECT reverts.row, target, own.hash, coalesce(other.hash, named) AS reverted
            FROM reverts JOIN hashes AS own ON own.row = reverts.row
            LEFT JOIN hashes AS other ON other.row = target
            WHERE (reverts.row IN (SELECT value FROM json_each(?1))
                OR target IN (SELECT value FROM json_each(?1))) AND reverted NOT NULL"""
        return fetch(self.connection, query, (json.dumps(rows),))

    def _checked(self, rows: Rows) -> Rows:
        """Return stored rows, or raise DamagedError if one was never given out."""
        if len(rows) and rows.max() >= self.size:
            raise DamagedError("it names a commit that it never had")
        return rows
