"""The delivery log: what each conversation was given and why, and which files it touched.

It holds ids, paths and a few words of each fact, and no prompt. Losing it only means that a fact
may be given twice, so it is written directly and not through the queue.
"""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import apsw

from glia_workers.core.errors import DamagedError
from glia_workers.core.model.occasion import Occasion
from glia_workers.core.store.sqlite import copy
from glia_workers.core.store.sqlite.database import Database
from glia_workers.core.store.sqlite.migrations import Schema
from glia_workers.core.store.sqlite.rows import IN_LIST, column, fetch, put, select
from glia_workers.core.text import times

SCHEMA = Schema(
    name="delivery log",
    application_id=int.from_bytes(b"GLId"),
    migrations=(
        """
        CREATE TABLE listeners (  -- a conversation, or one of its sub-agents
            listener TEXT PRIMARY KEY,
            kind TEXT NOT NULL,  -- of its last occasion
            stamp INTEGER NOT NULL,
            start TEXT NOT NULL
        ) WITHOUT ROWID;
        CREATE INDEX listeners_by_age ON listeners (stamp);
        CREATE TABLE given (
            listener TEXT NOT NULL,
            key TEXT NOT NULL,  -- of a fact's wording, of a doubt about it, or of an aside
            PRIMARY KEY (listener, key)
        ) WITHOUT ROWID;
        CREATE TABLE touches (
            listener TEXT NOT NULL,
            client TEXT NOT NULL,
            conversation TEXT NOT NULL,
            agent TEXT NOT NULL,
            checkout TEXT NOT NULL,
            path TEXT NOT NULL,
            edited INTEGER NOT NULL,
            stamp INTEGER NOT NULL,
            PRIMARY KEY (listener, checkout, path, edited)
        ) WITHOUT ROWID;
        CREATE INDEX touches_by_age ON touches (stamp);
        CREATE TABLE sessions (  -- those on this machine that have had working facts
            session TEXT PRIMARY KEY,
            holder INTEGER NOT NULL,  -- the process with which it ends, or 0
            stamp INTEGER NOT NULL
        ) WITHOUT ROWID;
        CREATE TABLE deliveries (
            row INTEGER PRIMARY KEY,
            stamp INTEGER NOT NULL,
            kind TEXT NOT NULL,
            client TEXT NOT NULL,
            conversation TEXT NOT NULL,
            agent TEXT NOT NULL,
            tokens INTEGER NOT NULL,
            facts TEXT NOT NULL
        );
        """,
    ),
    remedy="it is started afresh",
    precious=False,
)
_PATIENCE = 0.5  # seconds to wait for the lock; a hook must not keep its client waiting
DELIVERIES_KEPT = 1000
_KEPT_FOR = 30 * 86_400 * 10**6  # microseconds; most clients delete a conversation after 30 days

Answer = TypeVar("Answer")


@dataclass(frozen=True, slots=True)
class Given:
    """One fact of a delivery, and why it was chosen."""

    id: str
    scope: str
    why: str
    grounds: list[str] = field(default_factory=list)  # those that a user can reject


@dataclass(frozen=True, slots=True)
class Delivered:
    """One entry of the delivery log."""

    at: str
    kind: str  # of the occasion
    client: str
    conversation: str
    agent: str
    tokens: int
    facts: list[Given]


class Touched(NamedTuple):
    """The last time that a conversation or a sub-agent read a file, or edited it."""

    listener: str
    client: str
    conversation: str
    agent: str
    checkout: str  # the project's root, which differs between worktrees
    path: str  # relative to that
    edited: bool
    stamp: int


class Listener(NamedTuple):
    """What is known of a conversation or a sub-agent."""

    listener: str
    kind: str = ""  # of its last occasion
    stamp: int = 0
    start: str = ""  # the start-up context is "given", "owed" after a compaction, or neither


class Entry:
    """The log as one occasion changes it, under the write lock."""

    def __init__(self, connection: apsw.Connection, occasion: Occasion) -> None:
        self._connection = connection
        self._occasion = occasion
        self._key = _listener_key(occasion)
        self.stamp = time.time_ns() // 1000
        self.before = _listener(connection, occasion)

    def given(self) -> set[str]:
        """Return the keys of all that the listener was given since it was last compacted."""
        return set(column(self._connection, "SELECT key FROM given WHERE listener = ?", self._key))

    def forget_given(self) -> None:
        self._connection.execute("DELETE FROM given WHERE listener = ?", (self._key,))

    def note_occasion(self, start: str) -> None:
        """Record this occasion as the listener's last, and drop listeners that are long gone."""
        if not self._occasion.conversation:
            return
        put(
            self._connection,
            "listeners",
            Listener(self._key, self._occasion.kind, self.stamp, start),
        )
        if not self.before.stamp:
            old = "listener IN (SELECT listener FROM listeners WHERE stamp < ?)"
            for table in ("given", "touches", "listeners"):
                self._connection.execute(
                    f"DELETE FROM {table} WHERE {old}", (self.stamp - _KEPT_FOR,)
                )

    def note_touches(self, checkout: Path, paths: Iterable[str]) -> None:
        """Record that the occasion read or edited these files."""
        who, edited = _names(self._occasion), self._occasion.kind == "edit"
        for path in paths if self._occasion.conversation else ():
            touch = Touched(self._key, *who, _text(checkout), _text(path), edited, self.stamp)
            put(self._connection, "touches", touch)

    def note_delivery(self, facts: Sequence[Given], keys: Iterable[str], tokens: int) -> None:
        """Record what was delivered. `given` will return the `keys`."""
        run = self._connection.execute
        for key in keys if self._occasion.conversation else ():
            run("INSERT OR REPLACE INTO given VALUES (?, ?)", (self._key, key))
        listed = json.dumps([asdict(fact) for fact in facts])
        values = (self.stamp, self._occasion.kind, *_names(self._occasion), tokens, listed)
        run("INSERT INTO deliveries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values)
        run("DELETE FROM deliveries WHERE row <= last_insert_rowid() - ?", (DELIVERIES_KEPT,))


class DeliveryLog:
    """The database of deliveries. Threads may share it, and reading it creates nothing."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.database = Database(path, SCHEMA, writable=True)

    @contextmanager
    def entry(self, occasion: Occasion) -> Iterator[Entry]:
        """Yield an occasion's entry. Of two processes with one event, the second sees the first."""
        with self._mending(), self.database.write(patience=_PATIENCE) as connection:
            yield Entry(connection, occasion)

    def listener(self, occasion: Occasion) -> Listener:
        """Return what is known of an occasion's conversation or sub-agent."""
        return self._read(partial(_listener, occasion=occasion)) or Listener(
            _listener_key(occasion)
        )

    def given(self, occasion: Occasion) -> set[str]:
        """Return the keys of what an occasion's listener has, as `Entry.given` does."""
        return self._read(lambda connection: Entry(connection, occasion).given()) or set()

    def touched_by(self, occasion: Occasion, most: int) -> list[Touched]:
        """Return the files that an occasion's listener touched last, newest first."""
        return self._touches("listener = ?", _listener_key(occasion), most)

    def touched_since(self, stamp: int, most: int = -1) -> list[Touched]:
        """Return the files that any listener has touched since a time, newest first."""
        return self._touches("stamp >= ?", stamp, most)

    def latest(self, most: int) -> list[Delivered]:
        """Return the last deliveries, newest first."""
        query = """SELECT stamp, kind, client, conversation, agent, tokens, facts
            FROM deliveries ORDER BY row DESC LIMIT ?"""
        rows = self._read(lambda connection: fetch(connection, query, (most,))) or []
        found = []
        for stamp, kind, client, conversation, agent, tokens, listed in rows:
            at, facts = times.from_stamp(stamp), [Given(**fact) for fact in json.loads(listed)]
            found.append(Delivered(at, kind, client, conversation, agent, tokens, facts))
        return found

    def conversation_active_since(self, stamp: int) -> str:
        """Return the conversation that had the last occasion after a time, or ""."""
        source = "listeners WHERE stamp > ? ORDER BY stamp DESC LIMIT 1"
        found = self._read(lambda db: list(select(db, Listener, source, stamp)))
        return str(json.loads(found[0].listener)[0]) if found else ""

    def note_session(self, session: str, holder: int) -> None:
        """Record that a session has working facts, and the process with which it ends, or 0."""
        now = time.time_ns() // 1000
        with self._mending(), self.database.write(patience=_PATIENCE) as connection:
            connection.execute("DELETE FROM sessions WHERE stamp < ?", (now - _KEPT_FOR,))
            connection.execute(
                "INSERT OR REPLACE INTO sessions VALUES (?, ?, ?)", (session, holder, now)
            )

    def session_holders(self) -> dict[str, int]:
        """Return what `note_session` has recorded."""
        return dict(self._read(lambda db: fetch(db, "SELECT session, holder FROM sessions")) or ())

    def erase(self, ids: Sequence[str]) -> bool:
        """Remove the deliveries of these facts, and return whether there was a log."""
        if not self.path.exists():
            return False
        of_them = f"SELECT 1 FROM json_each(facts) AS fact WHERE fact.value ->> 'id' {IN_LIST}"
        with suppress(DamagedError), self._mending(), self.database.write() as connection:
            connection.execute(
                f"DELETE FROM deliveries WHERE EXISTS ({of_them})", (json.dumps(ids),)
            )
        return True

    def close(self) -> None:
        self.database.close()

    def _touches(self, condition: str, value: object, most: int) -> list[Touched]:
        source = f"touches WHERE {condition} ORDER BY stamp DESC LIMIT ?"
        return self._read(lambda db: list(select(db, Touched, source, value, most))) or []

    def _read(self, ask: Callable[[apsw.Connection], Answer]) -> Answer | None:
        """Ask the log something. Return None if there is no log, or it was damaged."""
        if self.path.exists():
            with suppress(DamagedError), self._mending(), self.database.read() as connection:
                return ask(connection)
        return None

    @contextmanager
    def _mending(self) -> Iterator[None]:
        """Delete the log if it turns out to be damaged, or no hook would ever speak again."""
        try:
            yield
        except DamagedError:
            copy.discard(self.database)
            raise


def _listener(connection: apsw.Connection, occasion: Occasion) -> Listener:
    key = _listener_key(occasion)
    found = list(select(connection, Listener, "listeners WHERE listener = ?", key))
    return found[0] if found else Listener(key)


def _listener_key(occasion: Occasion) -> str:
    """Name a conversation or sub-agent. The client is left out, since two may run one hook."""
    return json.dumps([occasion.conversation, occasion.agent])


def _names(occasion: Occasion) -> tuple[str, str, str]:
    return _text(occasion.client), _text(occasion.conversation), _text(occasion.agent)


def _text(name: object) -> str:
    """Return a name or a path as text that SQLite can store."""
    return str(name).encode(errors="replace").decode()
