"""Access to one SQLite file. Only this module opens one, or begins and ends its transactions."""

import os
import random
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

import apsw

from glia_workers.core.errors import (
    BusyError,
    DamagedError,
    FormatError,
    GliaError,
    StatementError,
    UnavailableError,
)
from glia_workers.core.store.sqlite import wal
from glia_workers.core.store.sqlite.migrations import Schema, Step
from glia_workers.core.store.sqlite.rows import fetch
from glia_workers.core.system import deletions, files, stages

# How long to wait for a lock. A learn waits for the queue and then for the store, and must have
# given its answer within ten seconds.
LOCK_SECONDS = 3.5
_CACHE_KB = 4_000  # the size of each connection's page cache


class Database:
    """A lazily opened connection that threads may share.

    It follows its path: if the file is deleted or replaced, the next transaction uses the new one.
    A writable database creates and migrates its file, and a read-only one never does.
    """

    def __init__(
        self, path: Path, schema: Schema, *, writable: bool, before_migration: Step | None = None
    ) -> None:
        self.path = path
        self.schema = schema
        self._writable = writable
        self._before_migration = before_migration
        self._lock = threading.RLock()
        self._connection: apsw.Connection | None = None
        self._identity: tuple[int, int] | None = None
        self._deadline = 0.0
        _DATABASES.add(self)

    @contextmanager
    def read(self) -> Iterator[apsw.Connection]:
        """Yield the connection in one snapshot, which never waits for a writer."""
        with self._lock, self.connected() as connection:
            if connection.in_transaction:
                yield connection
                return
            connection.transaction_mode = "DEFERRED"
            with connection:
                self.require_current_format(connection)
                yield connection

    @contextmanager
    def write(
        self, *, patience: float = LOCK_SECONDS, sync: bool = True
    ) -> Iterator[apsw.Connection]:
        """Yield the connection in one write transaction, after at most `patience` seconds.

        If the schema is `precious`, the commit survives a power cut, unless `sync` is off.
        """
        with self.connected(patience) as connection:
            full = sync and self.schema.precious
            connection.execute(f"PRAGMA synchronous={'FULL' if full else 'NORMAL'}")
            # A deferred transaction that later needs the lock fails at once, whatever the timeout.
            connection.transaction_mode = "IMMEDIATE"
            with connection:
                self.require_current_format(connection)
                logged = size_of(self.path, "-wal")
                yield connection
            if _identity(self.path) != self._identity:
                raise UnavailableError(f"{self.path} was removed during a write; try again")
            if wal.has_outgrown(logged, size_of(self.path, "-wal")):
                self.shorten_wal()

    def shorten_wal(self) -> None:
        """Let a long WAL start again. A job that reads for seconds calls this after each read.

        It never raises: a commit before it has succeeded, and the next write reports any fault.
        """
        if size_of(self.path, "-wal") >= wal.LONG_BYTES:
            with suppress(GliaError), self.connected(wal.WAIT_SECONDS) as connection:
                wal.restart(connection, self._deadline)

    @contextmanager
    def connected(self, patience: float = LOCK_SECONDS) -> Iterator[apsw.Connection]:
        """Yield the connection without starting a transaction, and translate SQLite's errors."""
        deadline = time.monotonic() + patience
        if not self._lock.acquire(timeout=patience):
            raise self._translate(apsw.BusyError())
        try:
            self._deadline = deadline
            with self.guard():
                yield self._connect()
        except DamagedError:
            # The error's traceback can keep a half-read cursor alive, and with it the damaged
            # snapshot, which this connection would go on reading after a repair.
            if self._connection and not self._connection.in_transaction:
                self.close()
            raise
        finally:
            self._lock.release()

    def guard(self) -> AbstractContextManager[None]:
        """Turn a fault inside the block into an error with this file's path and remedy.

        An error that already names a file passes unchanged.
        """
        return _Guard(self)

    def _explain(self, error: BaseException) -> None:
        """Raise the error that `guard` turns a fault into, if there is one."""
        if isinstance(error, apsw.Error):
            raise self._translate(error) from error
        # An inner guard found its own file sound, but the statement may have run on this one.
        if isinstance(error, StatementError) and not self._has_its_tables():
            raise self.damaged(error.__cause__) from error
        if isinstance(error, UnicodeDecodeError):
            raise self.damaged("some stored text is garbled") from error
        if isinstance(error, DamagedError) and error.detail == str(error):  # it names no file yet
            raise self.damaged(error) from error

    def compact(self) -> bool:
        """Rewrite the file without deleted data. Return False if a reader keeps the WAL in use."""
        with self.connected(patience=30) as connection:
            self.require_current_format(connection)
            connection.execute("VACUUM")
            self._deadline = time.monotonic() + LOCK_SECONDS
            ((was_blocked, *_),) = fetch(connection, "PRAGMA wal_checkpoint(TRUNCATE)")
            return not was_blocked

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                self._connection.close(force=True)
                self._connection = None

    def _connect(self) -> apsw.Connection:
        """Return the open connection, or a new one if the file at the path has been replaced."""
        if self._connection is not None and (
            self._connection.in_transaction
            or (self._identity is not None and self._identity == _identity(self.path))
        ):
            return self._connection
        self.close()
        deletions.before_creating(self.path)  # even a reader creates the WAL's side files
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
        """Open and configure a connection, and migrate the file if it is writable."""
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
                connection.pragma("journal_size_limit", wal.KEPT_BYTES)
                connection.pragma("fullfsync", 1)  # on macOS a plain sync stops at the disk's cache
                connection.pragma("secure_delete", int(self.schema.precious))
                self._migrate(connection)
        except BaseException:
            connection.close(force=True)
            raise
        return connection

    def _wait_for_lock(self, tries: int) -> bool:
        """Sleep briefly for SQLite's busy handler, and return whether to try again."""
        # Sleeps are random and short. With long ones, whoever has waited longest is served last.
        time.sleep(random.uniform(0, min(0.0005 * 2 ** min(tries, 8), 0.008)))
        return time.monotonic() < self._deadline

    def _migrate(self, connection: apsw.Connection) -> None:
        if connection.pragma("user_version") < len(self.schema.migrations):
            with stages.stage(f"Upgrading the {self.schema.name}"):
                if self._before_migration:
                    self._before_migration(connection)
                self.schema.migrate(connection)

    def require_current_format(self, connection: apsw.Connection) -> None:
        """Raise FormatError unless this connection can use the file's format.

        Every transaction checks this, because a newer release may migrate the file while we run.
        """
        found, known = connection.execute("PRAGMA user_version").get, len(self.schema.migrations)
        if found > known:
            raise FormatError(
                f"{self.path} has format {found} and this glia knows format {known} at most; "
                "upgrade glia-workers and restart this process"
            )
        if found < (known if self._writable else self.schema.oldest_readable or known):
            raise OutdatedError(f"{self.path} has an older format; run `glia init` to upgrade it")

    def damaged(self, detail: object) -> DamagedError:
        """Return an error that says that this file is damaged, and what to run."""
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
        if isinstance(error, apsw.IOError):  # during a copy, its own text is "not an error"
            advice = "check the disk and its free space"
            return UnavailableError(f"{self.path}: disk I/O error; {advice}")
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


class _Guard:
    """`Database.guard` as a class. A recall enters hundreds, and a generator costs much more."""

    __slots__ = ("_database",)

    def __init__(self, database: Database) -> None:
        self._database = database

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is not None:
            self._database._explain(error)


class OutdatedError(FormatError):
    """A file has an older format, and a read-only connection cannot migrate it."""


def check_pages(connection: apsw.Connection, *, quick: bool = False) -> None:
    """Run SQLite's own check of a file's trees, and raise DamagedError if it fails.

    Unless `quick` is set, it also compares the indexes with their tables.
    """
    verdict = connection.execute(f"PRAGMA {'quick' if quick else 'integrity'}_check(1)").get
    if verdict != "ok":
        raise DamagedError(" ".join(verdict.split()))


def size_of(path: Path, suffix: str = "") -> int:
    """Return the size of a database, or of its side file with this suffix, or 0 if missing."""
    try:
        return Path(f"{path}{suffix}").stat().st_size
    except FileNotFoundError:
        return 0


def replacement_lock(path: Path) -> AbstractContextManager[object]:
    """Return the lock that must be held to put a new file at a database's path."""
    return files.exclusive(path.with_name(f"{path.name}.lock"), LOCK_SECONDS)


def install(source: Path, path: Path) -> None:
    """Move a closed database to a path with no file. The caller holds `replacement_lock`."""
    # Side files of a deleted database may still be in use. Sharing them would corrupt the new one.
    for suffix in ("-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    files.publish(source, path)


def _create(path: Path, schema: Schema) -> None:
    """Create a database under a temporary name, so that a file at `path` is always complete."""
    with files.reporting(f"create {path}"), replacement_lock(path):
        if path.exists():
            return
        with files.scratch(path.parent) as draft:
            with closing(apsw.Connection(str(draft))) as connection:
                connection.pragma("synchronous", 0)
                connection.pragma("journal_mode", "memory")  # a draft that fails is thrown away
                connection.pragma("page_size", schema.page_size)
                connection.pragma("application_id", schema.application_id)
                schema.migrate(connection)
                connection.pragma("journal_mode", "wal")
            install(draft, path)


def _identity(path: Path) -> tuple[int, int] | None:
    """Return a file's device and inode, which tell whether it was replaced, or None if missing."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


# A forked child inherits SQLite's belief that it holds file locks, but not the locks, and would
# then lose commits. So every connection is closed across a fork, and reopens when next used.
_DATABASES: "weakref.WeakSet[Database]" = weakref.WeakSet()
_LOCKED_FOR_FORK: list[Database] = []


def _close_all() -> None:
    """Lock and close every database. If one is in use, release them all and start again."""
    while True:
        for database in list(_DATABASES):
            if not database._lock.acquire(timeout=0.05):
                _unlock_all()  # the thread that has it may be waiting for a lock that we hold
                break
            _LOCKED_FOR_FORK.append(database)
            database.close()
        else:
            return


def _unlock_all() -> None:
    while _LOCKED_FOR_FORK:
        _LOCKED_FOR_FORK.pop()._lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_close_all, after_in_parent=_unlock_all, after_in_child=_unlock_all)
