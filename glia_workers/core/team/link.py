"""One connection to PostgreSQL: the only place that opens it, waits for it and drops it."""

import os
import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from glia_workers.core.errors import BusyError, GliaError, UnreachableError
from glia_workers.core.project.team_settings import Team

Rows = list[Any]
Values = Mapping[str, object]  # a script's parameters, by name

# How long to wait for an answer: longer than the wait for a lock, and short enough for a learn.
WAIT_SECONDS = 6.0
_IDLE = psycopg.pq.TransactionStatus.IDLE  # a connection that is in no transaction
_DEFAULTS = {"connect_timeout": "3", "fallback_application_name": "glia", "keepalives_idle": "30"}
# After a failure, calls fail at once for this many times as long as that failure took.
_BACKOFF_FACTOR = 3


class Link:
    """A connection to the team's server, which is opened when needed and again after a fault.

    Only one thread may use it at a time. `on_connecting` is called for each new connection.
    """

    def __init__(self, team: Team, on_connecting: Callable[[], None]) -> None:
        self._team = team
        self._on_connecting = on_connecting
        self._connection: psycopg.Connection[Any] | None = None
        self._pid = 0
        self.in_transaction = False
        self._failure = ("", 0.0)  # the last failure's message, and when to try again

    def run(
        self, script: str, values: Values | None = None, patience: float = WAIT_SECONDS
    ) -> Rows:
        """Send statements in one round trip, and return the rows of the last that has any."""
        if self._pid != os.getpid():  # after a fork the socket is the parent's
            self._connection, self._pid = None, os.getpid()
        if time.monotonic() < self._failure[1]:
            raise UnreachableError(self._failure[0])
        started = time.monotonic()
        try:
            if self._connection and not self.in_transaction:
                try:
                    return _exchange(self._connection, script, values, patience)
                except psycopg.OperationalError:
                    if not self._connection.broken:
                        raise
                    self.close()  # it died while idle, as when the server restarts
            return _exchange(self._connection or self._connect(), script, values, patience)
        except (psycopg.Error, TimeoutError, UnicodeError) as error:
            self.close()
            raise self._translate(error, time.monotonic() - started) from None

    @contextmanager
    def transaction(self, begin: str, values: Values) -> Iterator[Rows]:
        """Run a script that begins a transaction, and yield its rows. The caller commits.

        Without a commit it is rolled back. Any error closes the connection, which rolls it back
        too.
        """
        try:
            rows = self.run(begin, values)
            self.in_transaction = True
            yield rows
            if self._connection and self._connection.info.transaction_status != _IDLE:
                self.run("ROLLBACK")
        except BaseException:
            self.close()
            raise
        finally:
            self.in_transaction = False

    def close(self) -> None:
        if self._connection and self._pid == os.getpid():
            self._connection.close()
        self._connection = None

    def _connect(self) -> psycopg.Connection[Any]:
        if self.in_transaction:
            raise psycopg.OperationalError("the connection was lost")
        options: dict[str, Any] = {**_DEFAULTS, **conninfo_to_dict(self._team.url)}
        options["client_encoding"] = "UTF8"
        # Values are bound by the client, which lets statements share a round trip, and suits a
        # pooler that does not keep prepared statements.
        self._connection = psycopg.connect(
            autocommit=True, cursor_factory=psycopg.ClientCursor, **options
        )
        self._on_connecting()
        return self._connection

    def _translate(self, error: Exception, took: float) -> GliaError:
        """Return our own error for the driver's, and back off if the server is out of reach."""
        server, said = self._team.server, self._team.scrubbed(str(error))
        if isinstance(error, psycopg.errors.LockNotAvailable):
            return BusyError(f"another machine holds the project's write lock on {server}")
        if isinstance(error, psycopg.DataError):
            return GliaError(f"{server} cannot store this: {said}")
        cause = said.rpartition(" failed: ")[2]  # what comes before only repeats the address
        message = f"{server} cannot be used ({cause})"
        self._failure = message, time.monotonic() + _BACKOFF_FACTOR * took
        return UnreachableError(message)


def _exchange(
    connection: psycopg.Connection[Any], script: str, values: Values | None, patience: float
) -> Rows:
    """Run a script and return its last rows. Raise TimeoutError after `patience` seconds.

    The driver would wait for ever on a server that has stopped without closing the socket, so a
    timer shuts the socket down.
    """
    timed_out = threading.Event()

    def hang_up() -> None:
        timed_out.set()
        with (
            suppress(OSError, psycopg.Error),
            socket.fromfd(connection.fileno(), socket.AF_INET, socket.SOCK_STREAM) as duplicate,
        ):
            duplicate.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(patience, hang_up)
    timer.daemon = True
    timer.start()
    try:
        cursor = connection.execute(script, values)
        rows: Rows = []
        while True:
            rows = cursor.fetchall() if cursor.description else rows
            if not cursor.nextset():
                return rows
    except psycopg.OperationalError:
        if timed_out.is_set():
            raise TimeoutError(f"no answer within {patience:.0f} s") from None
        raise
    finally:
        timer.cancel()
