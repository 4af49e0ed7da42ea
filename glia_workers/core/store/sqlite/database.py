"""One SQLite file: the only place that opens it, begins, commits and rolls back."""

import os
import random
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import apsw

from glia_workers.core.errors import (
    BusyError,
    DamagedError,
    FormatError,
    StatementError,
    UnavailableError,
)
from glia_workers.core.store.sqlite.migrations import Schema
from glia_workers.core.store.sqlite.rows import fetch
from glia_workers.core.system import files

# How long to wait for a lock. A learn waits for the queue and then for the store, and must have
# given its answer within ten seconds.
PATIENCE = 3.5
_CACHE_KB = 4_000
_WAL_LIMIT = 8 * 2**20  # a WAL that grew past this is cut back when it is next reset


class Database:
    """A lazily opened connection that threads may share.

    It follows its path: if the file is deleted or replaced, the next transaction uses the new one.
    A writable database creates and migrates its file, and a read-only one never does.
    """

    def __init__(
        self,
        path: Path,
        schema: Schema,
        *,
        writable: bool,
        before_migration: Callable[[apsw.Connection], object] | None = None,
    ) -> None:
        self.path = path
        self.schema = schema
        self._writable = writable
        self._before_migration = before_migration
        self._lock = threading.RLock()
        self._connection: apsw.Connection | None = None
        self._identity: tuple[int, int] | None = None
        self._deadline = 0.0
        _OPEN.add(self)

    @contextmanager
    def read(self) -> Iterator[apsw.Connection]:
        """One consistent snapshot. It neither waits for a writer nor holds one up."""
        with self._lock, self.connected() as connection:
            if connection.in_transaction:
                yield connection
                return
            connection.transaction_mode = "DEFERRED"
            with connection:
                self.require_current_format(connection)
                yield connection

    @contextmanager
    def write(self, *, patience: float = PATIENCE, sync: bool = True) -> Iterator[apsw.Connection]:
        """One transaction. Unless `sync` is off, a precious commit survives a power cut."""
        with self.connected(patience) as connection:
            full = sync and self.schema.precious
            connection.execute(f"PRAGMA synchronous={'FULL' if full else 'NORMAL'}")
            # A deferred transaction that later needs the lock fails at once, whatever the timeout.
            connection.transaction_mode = "IMMEDIATE"
            with connection:
                self.require_current_format(connection)
                yield connection
            if _identity(self.path) != self._identity:
                raise UnavailableError(f"{self.path} was removed during a write; try again")

    @contextmanager
    def connected(self, patience: float = PATIENCE) -> Iterator[apsw.Connection]:
        """The connection outside any transaction, with SQLite's errors translated."""
        deadline = time.monotonic() + patience
        if not self._lock.acquire(timeout=patience):
            raise self._translate(apsw.BusyError())
        try:
            self._deadline = deadline
            with self.guard():
                yield self._connect()
        finally:
            self._lock.release()

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Give a fault this file's path and remedy, if the code that found it knew neither."""
        try:
            yield
        except apsw.Error as error:
            raise self._translate(error) from error
        except StatementError as error:  # an inner guard's file is sound, but this one may not be
            if self._has_its_tables():
                raise
            raise self.damaged(error.__cause__) from error
        except UnicodeDecodeError as error:
            raise self.damaged("some stored text is garbled") from error
        except DamagedError as error:
            if error.detail != str(error):
                raise
            raise self.damaged(error) from error

    def compact(self) -> bool:
        """Rewrite the file without what was deleted. False if a reader holds on to the WAL."""
        with self.connected(patience=30) as connection:
            self.require_current_format(connection)
            connection.execute("VACUUM")
            self._deadline = time.monotonic() + PATIENCE
            return not fetch(connection, "PRAGMA wal_checkpoint(TRUNCATE)")[0][0]

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                self._connection.close(force=True)
                self._connection = None

    def _connect(self) -> apsw.Connection:
        if self._connection is not None and (
            self._connection.in_transaction
            or (self._identity is not None and self._identity == _identity(self.path))
        ):
            return self._connection
        self.close()
        if self._writable and not self.path.exists():
            _create(self.path, self.schema)
        self._identity = _identity(self.path)
        try:
            self._connection = self._open(str(self.path))
        except (apsw.CantOpenError, apsw.ReadOnlyError, apsw.IOError, apsw.FullError):
            if self._writable or size_of(self.path, "-wal"):
                raise
            # In a folder that is read-only or full, SQLite cannot create the WAL's side files.
            # Without a WAL nobody has the file open and it is complete, so read it as it is, and
            # open it afresh for each snapshot.
            self._connection = self._open(f"{self.path.as_uri()}?immutable=1")
            self._identity = None
        return self._connection

    def _open(self, name: str) -> apsw.Connection:
        mode = apsw.SQLITE_OPEN_READWRITE if self._writable else apsw.SQLITE_OPEN_READONLY
        connection = apsw.Connection(name, flags=mode | apsw.SQLITE_OPEN_URI)
        try:
            # The handler is weak so that a forgotten Database is collected and closed.
            wait = weakref.WeakMethod(self._wait_for_lock)
            connection.set_busy_handler(lambda tries: bool((live := wait()) and live(tries)))
            connection.execute("PRAGMA trusted_schema=OFF")
            if connection.pragma("application_id") != self.schema.application_id:
                raise self.damaged(f"it is empty, or not a glia {self.schema.name}")
            connection.pragma("cache_size", -_CACHE_KB)
            if self._writable:
                connection.pragma("journal_size_limit", _WAL_LIMIT)
                connection.pragma("fullfsync", 1)  # on macOS a plain sync stops at the disk's cache
                connection.pragma("secure_delete", int(self.schema.precious))
                self._migrate(connection)
        except BaseException:
            connection.close(force=True)
            raise
        return connection

    def _wait_for_lock(self, tries: int) -> bool:
        # Jitter and a low ceiling: with long sleeps, whoever has waited longest is served last.
        time.sleep(random.uniform(0, min(0.0005 * 2 ** min(tries, 8), 0.008)))
        return time.monotonic() < self._deadline

    def _migrate(self, connection: apsw.Connection) -> None:
        if connection.pragma("user_version") < len(self.schema.migrations):
            if self._before_migration:
                self._before_migration(connection)
            self.schema.migrate(connection)

    def require_current_format(self, connection: apsw.Connection) -> None:
        # Checked in every transaction: a newer release may migrate the file while we run.
        found, known = connection.execute("PRAGMA user_version").get, len(self.schema.migrations)
        if found > known:
            raise FormatError(
                f"{self.path} has format {found} and this glia knows format {known} at most; "
                "upgrade glia-workers and restart this process"
            )
        if found < known:
            raise OutdatedError(f"{self.path} has an older format; run `glia init` to upgrade it")

    def damaged(self, detail: object) -> DamagedError:
        return DamagedError(f"{self.path} is damaged ({detail}); {self.schema.remedy}", str(detail))

    def _translate(self, error: apsw.Error) -> BaseException:
        """Return our own error for one of SQLite's."""
        # On a full disk SQLite rolls back by itself. apsw's rollback then fails, hiding why.
        if "cannot rollback" in str(error) and (cause := error.__context__):
            return self._translate(cause) if isinstance(cause, apsw.Error) else cause
        if isinstance(error, apsw.BusyError | apsw.LockedError | apsw.ProtocolError):
            return BusyError(f"another process holds the write lock on {self.path}")
        if isinstance(error, apsw.FullError):
            return UnavailableError(f"the disk is full; cannot write to {self.path}")
        if isinstance(error, apsw.ReadOnlyError | apsw.CantOpenError | apsw.PermissionsError):
            verb = "write to" if self._writable else "open"
            return UnavailableError(f"cannot {verb} {self.path}; check its folder and permissions")
        if isinstance(error, apsw.IOError):
            return UnavailableError(f"{self.path}: {error}; check the disk and its free space")
        # SQLite has one error for a wrong statement, a lost table and a garbled JSON value.
        is_statement = isinstance(error, apsw.SQLError | apsw.BindingsError)
        if is_statement and "JSON" not in str(error) and self._has_its_tables():
            return StatementError(f"glia has a fault of its own: its SQL failed ({error})")
        return self.damaged(error)

    def _has_its_tables(self) -> bool:
        """Return whether the file's tables and indexes are those of its format."""
        with (
            suppress(apsw.Error, UnicodeError),
            closing(apsw.Connection(str(self.path), flags=apsw.SQLITE_OPEN_READONLY)) as other,
        ):
            return self.schema.matches(other)
        return False


class OutdatedError(FormatError):
    """A read-only connection met a file that a writable one would migrate."""


def check_pages(connection: apsw.Connection, *, quick: bool = False) -> None:
    """SQLite's own check of its trees and, unless `quick`, of its indexes against them."""
    verdict = connection.execute(f"PRAGMA {'quick' if quick else 'integrity'}_check(1)").get
    if verdict != "ok":
        raise DamagedError(" ".join(verdict.split()))


def size_of(path: Path, suffix: str = "") -> int:
    try:
        return Path(f"{path}{suffix}").stat().st_size
    except FileNotFoundError:
        return 0


@contextmanager
def vacated(path: Path) -> Iterator[None]:
    """Hold the right to put a new file at a database's path."""
    with files.exclusive(path.with_name(f"{path.name}.lock"), PATIENCE):
        yield


def install(source: Path, path: Path) -> None:
    """Move a closed database to a path with no file. Call it inside `vacated`."""
    # Side files of a deleted database may still be in use. Sharing them would corrupt the new one.
    for suffix in ("-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    files.publish(source, path)


def _create(path: Path, schema: Schema) -> None:
    """Build the file aside, so that what stands at `path` is always complete."""
    with files.reporting(f"create {path}"), vacated(path):
        if path.exists():
            return
        with files.scratch(path.parent) as draft:
            connection = apsw.Connection(str(draft))
            try:
                connection.pragma("synchronous", 0)
                connection.pragma("page_size", schema.page_size)
                connection.pragma("application_id", schema.application_id)
                schema.migrate(connection)
                connection.pragma("journal_mode", "wal")
            finally:
                connection.close()
            install(draft, path)


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


# A forked child inherits SQLite's belief that it holds file locks, but not the locks, and would
# then lose commits. So every connection is closed across a fork, and reopens when next used.
_OPEN: "weakref.WeakSet[Database]" = weakref.WeakSet()
_HELD: list[Database] = []


def _before_fork() -> None:
    while True:
        for database in list(_OPEN):
            if not database._lock.acquire(timeout=0.05):
                _after_fork()  # its thread may be waiting for one that we hold
                break
            _HELD.append(database)
            database.close()
        else:
            return


def _after_fork() -> None:
    while _HELD:
        _HELD.pop()._lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork
    )
