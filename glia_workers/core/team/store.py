"""The fact store of team mode. The server decides what is committed, and a replica is read.

A commit takes the project's lock on the server, brings the replica up to date, applies the changes
to it exactly as a `FactStore` would, sends the rows that changed, and commits on the server and
then here. If the server's answer is lost, the replica rolls back. When the job comes again, its
record has arrived from the server if the commit happened, so it takes effect once either way.
"""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from glia_workers.core.backup.shelf import AUTOMATIC, BEFORE_MIGRATION, Shelf
from glia_workers.core.errors import (
    BusyError,
    DamagedError,
    GliaError,
    RefusedError,
    UnavailableError,
    UnreachableError,
)
from glia_workers.core.project.paths import Project
from glia_workers.core.store.checks import digest
from glia_workers.core.store.facts.records import Membership
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.facts.store import FactStore, Keeper
from glia_workers.core.store.sqlite import copy
from glia_workers.core.system import stages
from glia_workers.core.system.extras import needing_extra
from glia_workers.core.team import image, replica
from glia_workers.core.team.replica import Arrivals
from glia_workers.core.team.rows import Commit, State

if TYPE_CHECKING:
    from glia_workers.core.team.server import Server

_RETRY_SECONDS = 1.0  # between attempts to reach a server that has failed
_THREAD_WAIT_SECONDS = 7  # how long a thread waits for another to be done with the server
_log = logging.getLogger(__name__)


class TeamStore(FactStore):
    """The project's facts on a team's server, read through a replica on this machine."""

    is_shared = True

    def __init__(self, project: Project, shelf: Shelf) -> None:
        assert project.team
        back_up = partial(shelf.take, reason=BEFORE_MIGRATION)
        super().__init__(project.store("project"), "project", back_up)
        remedy = "run `glia doctor --repair` to copy it from the server again"
        self.reader.schema = self.writer.schema = replace(self.reader.schema, remedy=remedy)
        self.team, self._project, self._shelf = project.team, project, shelf
        self._known_aliases: list[str] = []
        self._server: Server | None = None
        self._server_lock = threading.RLock()
        self._has_asked = False
        self._next_try = 0.0
        self._trusts_image = True

    @property
    def has_upgraded_server(self) -> bool:
        return bool(self._server and self._server.has_upgraded)

    def exists(self) -> bool:
        return self.path.exists() or bool(self._aliases())

    def create(self) -> None:
        if not self.path.exists():
            self._project.make_folders()
        super().create()

    @contextmanager
    def read(self) -> Iterator[FactSnapshot]:
        """Yield a snapshot that is up to date with the server.

        If the server cannot be used, it shows what was last fetched, and `fault` says why.
        """
        self.refresh()
        with self.read_offline() as snapshot:
            yield snapshot

    @contextmanager
    def read_offline(self) -> Iterator[FactSnapshot]:
        if not self.path.exists():
            self.create()
        with super().read() as snapshot:
            yield snapshot

    def refresh(self) -> None:
        with self.read_offline() as snapshot:
            ours = replica.upstream(snapshot.connection)
        with suppress(UnavailableError, _BadRowError), self._use_server() as server:
            if (state := server.state(ours)).head != ours:
                if self._trusts_image:
                    image.start_from(server, self, ours, state)
                with super().writing() as snapshot, server.snapshot():
                    self._catch_up_and_derive(server, snapshot)

    def require_current(self) -> None:
        self.refresh()
        if isinstance(self.fault, BusyError):
            raise UnreachableError(str(self.fault))
        if self.fault:
            raise self.fault

    def require_writable(self) -> None:
        if isinstance(self.fault, RefusedError):
            raise self.fault
        if self._server and not self.fault and not self._server.may_write:
            with self._server_lock, suppress(BusyError, UnreachableError):
                self._server.require_writable()

    def is_reachable(self, *, ask_now: bool = False) -> bool:
        if self.fault and (ask_now or time.monotonic() >= self._next_try):
            self.refresh()
            self._next_try = time.monotonic() + _RETRY_SECONDS
        return self.fault is None

    def first_fault(self) -> GliaError | None:
        if not self._has_asked and self.exists():
            with suppress(GliaError):  # whatever reads the store next will meet the same error
                self.refresh()
        return self.fault

    def membership(self) -> Membership:
        name = self._server.name if self._server else self.team.name
        return Membership(self.team.server, name, str(self.fault) if self.fault else None)

    def copies_elsewhere(self) -> list[str]:
        places = [f"{self.team.server}: its WAL, dead rows and backups; teammates' files"]
        alone = replace(self._project, team=None)  # as it was before a `team push`
        if alone.store("project").exists():
            places.append(str(alone.store("project")))
        return places + [each.path for each in Shelf(alone.backups("project"), "project").listed()]

    def repair(self, keep_damaged: Keeper) -> str:
        """Set the replica aside, and derive it again from the server's rows.

        The damage may have come with the image, so that is not used, and is replaced.
        """
        self.close()
        kept = copy.set_aside(self.writer)
        self._trusts_image = False
        try:
            self.require_current()
            self.share_image()
        finally:
            self._trusts_image = True
        return f"copied the project's facts from the server again; the damaged copy is {kept}"

    def share_image(self) -> None:
        if self.fault:
            return
        try:
            with self._use_server() as server:
                state = server.state(Commit())
                is_due = server.may_write and image.is_due(server, state, self._trusts_image)
            if is_due:
                with closing(self._new_server()) as own:  # so that other threads need not wait
                    own.state(Commit())
                    image.share(own, self, self._shelf)
        except GliaError as error:
            _log.info("no image was shared: %s", error)

    @contextmanager
    def writing(self) -> Iterator[FactSnapshot]:
        """Yield a snapshot under the server's lock, and commit its changes there and then here."""
        self.create()
        with self._use_server() as server, server.locked(), super().writing() as snapshot:
            connection = snapshot.connection
            arrivals, state = self._catch_up(server, snapshot)
            replica.watch(connection)
            before = replica.counters(connection)
            yield self._view(connection, snapshot.cache)  # anew, as the epoch may have changed
            rows, after = replica.changed(connection), replica.counters(connection)
            if rows or after != before:
                is_purge = replica.has_purge(rows)
                commit = server.commit(state.head, replica.paged(rows), after, is_purge=is_purge)
                replica.set_upstream(connection, commit)
            arrivals.derive()

    def replace_with(self, incoming: FactStore, when_locked: Callable[[], None]) -> None:
        """Replace the whole team's facts with another store's.

        They are read back from the server first, and committed only if their digest is the same.
        """
        self.refresh()
        with self._use_server() as server, server.locked(for_long=True), incoming.read() as source:
            with suppress(_BadRowError), super().writing() as snapshot:
                self._catch_up_and_derive(server, snapshot)
            when_locked()
            state, counters = server.state(Commit()), replica.counters(source.connection)
            counters = counters._replace(stamp=max(counters.stamp, state.counters.stamp))
            with stages.stage("Sending rows to the server"):
                server.replace_rows(state.head, replica.all_pages(source.connection))
            with stages.stage("Verifying what the server has"), super().writing() as snapshot:
                connection, arrivals = snapshot.connection, Arrivals(snapshot, self.heartbeat)
                replica.clear(connection)
                self._receive(server, arrivals, 0)
                if digest(snapshot) != digest(source):
                    raise GliaError(
                        f"the facts came back from {self.team.server} with another digest, "
                        "so nothing was changed"
                    )
                replica.set_counters(connection, counters)
                replica.set_upstream(connection, server.commit(state.head, iter(()), counters))
                arrivals.derive()
        self.share_image()

    def verify(self) -> None:
        self.require_current()
        with self._use_server() as server, super().writing() as snapshot, server.snapshot():
            self._catch_up_and_derive(server, snapshot)
            theirs = replica.checksum(row for page in server.rows(0) for row in page)
            is_same = theirs == replica.checksum(replica.everything(snapshot.connection))
        if not is_same:
            raise self.reader.damaged("it differs from the server")

    def close(self) -> None:
        with self._server_lock:
            if self._server:
                self._server.close()
        super().close()

    def _aliases(self) -> list[str]:
        """Return the names by which the server may know this project."""
        cache = self.path.with_name("first-commit")
        self._known_aliases = self._known_aliases or self.team.aliases(self._project.root, cache)
        return self._known_aliases

    @contextmanager
    def _use_server(self) -> Iterator[Server]:
        """Yield the server for this thread alone, and set or clear `fault` by how that ends."""
        self._has_asked = True
        if not self._server_lock.acquire(timeout=_THREAD_WAIT_SECONDS):
            self.fault = UnreachableError(f"{self.team.server} is slow to answer")
            raise self.fault
        try:
            self._server = self._server or self._new_server()
            yield self._server
            self.fault = None
        except (UnavailableError, _BadRowError) as error:
            self.fault = error
            raise
        finally:
            self._server_lock.release()

    def _new_server(self) -> Server:
        """Build the `Server`, or raise RefusedError if the driver or a project name is missing."""
        try:
            with needing_extra("postgres"):
                from glia_workers.core.team.server import Server
        except GliaError as error:
            raise RefusedError(f"a database_url is set, and {error}") from None
        if not (aliases := self._aliases()):
            raise RefusedError(
                f"{self._project.root} has no git commit or remote by which {self.team.server} "
                "could know it; set GLIA_PROJECT"
            )
        return Server(self.team, aliases, partial(self.team.new_name, self._project.owner, aliases))

    def _catch_up_and_derive(self, server: Server, snapshot: FactSnapshot) -> None:
        arrivals, _ = self._catch_up(server, snapshot)
        arrivals.derive()

    def _catch_up(self, server: Server, snapshot: FactSnapshot) -> tuple[Arrivals, State]:
        """Store the rows that the replica lacks, and return them with the server's state.

        The caller must call `derive` on them before it commits.
        """
        connection, arrivals = snapshot.connection, Arrivals(snapshot, self.heartbeat)
        ours = replica.upstream(connection)
        state = server.state(ours)
        if state.head == ours:
            return arrivals, state
        if not state.has_ours:
            self._keep_what_the_server_lost()
        is_afresh = not state.has_ours or ours.revision < state.replaced
        if is_afresh:
            replica.clear(connection)
        self._receive(server, arrivals, 0 if is_afresh else ours.revision)
        replica.set_counters(connection, state.counters)
        replica.set_upstream(connection, state.head)
        return arrivals, state

    def _receive(self, server: Server, arrivals: Arrivals, after: int) -> None:
        """Store the server's rows that changed after a revision."""
        try:
            arrivals.store(server.rows(after))
        except (ValueError, KeyError, TypeError, AttributeError, DamagedError) as error:
            raise _BadRowError(
                f"a row on {self.team.server} is damaged ({error}); run `glia restore latest`"
            ) from error

    def _keep_what_the_server_lost(self) -> None:
        """Back up the replica, which may be the only copy left of some facts.

        The server was restored to an earlier state or emptied, or it is another server.
        """
        with closing(FactStore(self.path)) as committed:
            kept = self._shelf.take(committed.copy_to, AUTOMATIC)
        if kept.facts:
            self._shelf.note_lost(kept)


class _BadRowError(GliaError):
    """A row on the server is damaged. The replica is not at fault."""
