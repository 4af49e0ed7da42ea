"""The commit index: one checkout's history, which can always be read from git again."""

import json
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import apsw
import numpy as np

from glia_workers.core.errors import DamagedError
from glia_workers.core.store.commits import postings, reverts
from glia_workers.core.store.commits.snapshot import CommitSnapshot
from glia_workers.core.store.commits.tables import SCHEMA, State
from glia_workers.core.store.sqlite import copy
from glia_workers.core.store.sqlite.database import Database, check_pages
from glia_workers.core.store.sqlite.rows import IN_LIST, fetch, select
from glia_workers.core.system.git_log import Commit


class CommitIndex:
    """The database of one checkout's commits.

    Each write names the state that it was prepared from, and does nothing if that has moved.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.reader = Database(path, SCHEMA, writable=False)
        self.writer = Database(path, SCHEMA, writable=True)
        self._kept: tuple[State, dict[Hashable, Any]] = (State(), {})

    def exists(self) -> bool:
        return self.path.exists()

    @contextmanager
    def read(self) -> Iterator[CommitSnapshot]:
        """Yield a snapshot of the index, which must exist."""
        with self.reader.read() as connection:
            if self._kept[0] != (state := _state(connection)):
                self._kept = state, {}
            yield CommitSnapshot(connection, *self._kept)

    def state(self) -> State:
        """Return how far the index has followed git. A missing index has an empty state."""
        if not self.exists():
            return State()
        with self.read() as snapshot:
            return snapshot.state

    def create(self) -> State:
        """Create the index if it is missing, and return its state."""
        with self.writer.read() as connection:
            return _state(connection)

    def want(self, state: State, history: Sequence[str | int], others: Sequence[str]) -> None:
        """Record a new state with the commits that it has, and remove all others.

        `history` is the head's and `others` are the other branches', both newest first. In
        `history`, a commit that is already known may be given by its row.
        """
        with self.writer.write() as connection:
            if not _is_at(connection, state):
                return
            hashes = [*(each for each in history if isinstance(each, str)), *others]
            rows = _rows_for(connection, hashes)
            own = [rows[each] if isinstance(each, str) else each for each in history]
            wanted = json.dumps([*own, *(rows[hash] for hash in others)])
            for table in ("hashes", "commits"):
                connection.execute(f"DELETE FROM {table} WHERE row NOT {IN_LIST}", (wanted,))
            connection.execute("UPDATE history SET rows = ?", (np.array(own, np.uint32).tobytes(),))
            _save(connection, state)

    def add(
        self, state: State, commits: Mapping[int, Commit], keys: Iterable[tuple[str, bytes]]
    ) -> None:
        """Store commits that were unread, which are given by their rows, with their postings."""
        records = [
            (row, c.at, c.zone, c.author, c.message, _joined(c.files), _renamed(c))
            for row, c in sorted(commits.items())
        ]
        with self.writer.write() as connection:
            if _is_at(connection, state):
                connection.executemany("INSERT INTO commits VALUES (?, ?, ?, ?, ?, ?, ?)", records)
                postings.add(connection, keys, max(commits))
                reverts.add(connection, commits)
                _save(connection, state)

    def note(self, state: State) -> None:
        """Record a new state that has the same commits, such as one with a problem."""
        with self.writer.write() as connection:
            if _is_at(connection, state):
                _save(connection, state)

    def verify(self) -> None:
        """Raise DamagedError unless the file is sound and its tables agree."""
        with self.read() as snapshot:
            check_pages(snapshot.connection)
            snapshot.postings([key for (key,) in fetch(snapshot.connection, _KEYS)])
            if _unread(snapshot.connection) != snapshot.state.unread:
                raise DamagedError("some commits are missing")
            if (snapshot.times[snapshot.history] < 0).sum() > snapshot.state.unread:
                raise DamagedError("its history names commits that it lacks")

    def discard(self) -> None:
        """Delete the index, so that the next scan reads the commits again."""
        self.close()
        copy.discard(self.writer)

    def close(self) -> None:
        self.reader.close()
        self.writer.close()


_KEYS = "SELECT DISTINCT key FROM postings"


def _state(connection: apsw.Connection) -> State:
    found = list(select(connection, State, "state"))
    if len(found) != 1:
        raise DamagedError("its state is missing")
    return found[0]


def _is_at(connection: apsw.Connection, state: State) -> bool:
    now = _state(connection)
    return (now.epoch, now.revision) == (state.epoch, state.revision)


def _unread(connection: apsw.Connection) -> int:
    query = "SELECT (SELECT count(*) FROM hashes) - (SELECT count(*) FROM commits)"
    return int(connection.execute(query).get)


def _save(connection: apsw.Connection, state: State) -> None:
    """Record a state as the next revision, and link the reverts once every commit is read."""
    state = state._replace(revision=state.revision + 1, unread=_unread(connection))
    connection.execute(f"UPDATE state SET {' = ?, '.join(State._fields)} = ?", state)
    if not state.unread:
        reverts.link(connection)


def _rows_for(connection: apsw.Connection, hashes: Sequence[str]) -> dict[str, int]:
    """Return a row for each hash. Among the new ones, the first gets the highest."""
    query = f"SELECT hash, row FROM hashes WHERE hash {IN_LIST}"
    rows: dict[str, int] = dict(fetch(connection, query, (json.dumps(hashes),)))
    last = connection.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence").get
    new = list(enumerate((hash for hash in reversed(hashes) if hash not in rows), last + 1))
    connection.executemany("INSERT INTO hashes VALUES (?, ?)", new)
    return rows | {hash: row for row, hash in new}


def _joined(paths: Sequence[str]) -> str:
    return "\0".join([*paths, ""])


def _renamed(commit: Commit) -> str | None:
    return json.dumps(commit.renamed) if commit.renamed else None
