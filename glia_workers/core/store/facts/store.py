"""The fact store, which holds one scope's facts and their history. It cannot be rebuilt."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import apsw

from glia_workers.core.errors import DamagedError, GliaError, UnavailableError
from glia_workers.core.model.fact import Fact
from glia_workers.core.project.paths import scope_flag
from glia_workers.core.store import schema
from glia_workers.core.store.base import Cache, Store
from glia_workers.core.store.facts import writes
from glia_workers.core.store.facts.records import FactChange, Membership
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.sqlite import copy
from glia_workers.core.system import files

Copier = Callable[[Path], None]  # writes a consistent copy of a store to the given empty file
Keeper = Callable[[Copier], object]  # saves such a copy, and returns where


class FactStore(Store[FactSnapshot, FactChange]):
    """The facts of one scope, kept on this machine.

    In team mode a `TeamStore` stands in for it. Callers need not know which they have: the methods
    about the server are here too, and give the answers that are true without one.
    """

    is_shared = False  # whether the facts live on a team's server
    fault: GliaError | None = None  # why this machine's copy may be behind the server

    def __init__(self, path: Path, scope: str = "project", back_up: Keeper | None = None) -> None:
        """Set up the store at a path. `back_up` is called before any migration."""
        remedy = schema.FACTS.remedy.replace("latest", "latest" + scope_flag(scope))
        super().__init__(path, replace(schema.FACTS, remedy=remedy), self._before_migration)
        self.scope, self.title = scope, f"{scope} facts"
        self._back_up = back_up
        self.heartbeat: Callable[[], object] = lambda: None  # called all through a long download

    @property
    def has_upgraded_server(self) -> bool:
        """Whether this very store has migrated the team's server from an earlier format."""
        return False

    def refresh(self) -> None:
        """Fetch teammates' changes, and set `fault` if that fails."""

    def require_current(self) -> None:
        """Fetch teammates' changes, and raise an error if that fails."""

    def require_writable(self) -> None:
        """Raise RefusedError if a write could never succeed, so that none is queued."""

    def is_reachable(self, *, ask_now: bool = False) -> bool:
        """Return whether writes can be applied. After a fault, ask the server now and then."""
        return True

    def first_fault(self) -> GliaError | None:
        """Return `fault`, after asking the server if this process has not yet done so."""
        return None

    def membership(self) -> Membership | None:
        """Describe the server that the facts live on, if they do."""
        return None

    def copies_elsewhere(self) -> list[str]:
        """List the places, beyond this store and its backups, where a purged text may remain."""
        return []

    def verify(self) -> None:
        """Raise DamagedError unless this machine's copy has exactly the server's rows."""

    def share_image(self) -> None:
        """Give the server a copy for new checkouts to start from, if it needs one. Never raise."""

    def read_offline(self) -> AbstractContextManager[FactSnapshot]:
        """Read what this machine has, without asking any server for more."""
        return self.read()

    def repair(self, keep_damaged: Keeper) -> str:
        """Derive everything again from the facts, and return a sentence on what was done."""
        from glia_workers.core.store.facts.salvage import salvage  # a recall need not load it

        kept = []
        with self.scratch_store() as new:

            def fill() -> None:
                """Salvage the facts into the new store, once nobody else can write to the old."""
                with self.reader.read() as damaged, new.writing() as snapshot:
                    salvage(damaged, snapshot)
                kept.append(keep_damaged(self.copy_to))

            new.path.unlink()
            new.create()
            try:
                copy.overwrite(self.writer, new.path, fill)
            except DamagedError as error:
                raise DamagedError(
                    f"{self.path} cannot be repaired without risking a fact ({error.detail}), and "
                    f"is unchanged; run `glia restore latest{scope_flag(self.scope)}`"
                ) from error
        return f"rebuilt the {self.scope} store from its facts; the damaged one is {kept[0]}"

    @contextmanager
    def scratch_store(self) -> Iterator["FactStore"]:
        """Yield a store at an empty file beside this one, which is removed afterwards."""
        with (
            files.reporting(f"write to {self.path.parent}"),
            files.large_scratch(self.path.parent) as path,
            closing(FactStore(path, self.scope)) as store,
        ):
            yield store

    def latest_stamp(self) -> int:
        """Return the newest job stamp, or 0 if the store cannot be read.

        An unreadable store is no reason to refuse a fact or a restore.
        """
        with suppress(DamagedError, UnavailableError), self.read() as snapshot:
            return snapshot.stamp
        return 0

    def epoch(self) -> str:
        """Return the epoch of this machine's copy, or an empty text if it cannot be read."""
        with suppress(DamagedError, UnavailableError), self.read_offline() as snapshot:
            return snapshot.epoch
        return ""

    def peek(self, id: str) -> Fact | None:
        """Return a live fact, or None if there is none or the store cannot be read."""
        with suppress(DamagedError, UnavailableError), self.read() as snapshot:
            version = snapshot.version(id)
            return version.fact if version and version.is_live_at(time.time_ns() // 1000) else None
        return None

    def copy_to(self, path: Path) -> None:
        """Write a consistent copy of the store to an empty file."""
        with self.reader.connected() as connection:
            copy.copy_out(connection, path)

    def replace_with(self, incoming: "FactStore", when_locked: Callable[[], None]) -> Path | None:
        """Take on another store's contents, in one commit.

        `when_locked` runs once nobody else can write, so `read_offline` shows all that will go.
        If this store is too damaged to overwrite, it is set aside and its new path is returned.
        """
        stamp = self.latest_stamp()
        with incoming.writing() as snapshot:  # a new epoch makes readers drop their caches
            changes = "epoch = lower(hex(randomblob(8))), stamp = max(stamp, ?)"
            snapshot.connection.execute(f"UPDATE meta SET {changes}", (stamp,))
        incoming.close()
        try:
            copy.overwrite(self.writer, incoming.path, when_locked)
        except DamagedError:
            self.close()
            return copy.set_aside(self.writer, incoming.path)
        return None

    def _before_migration(self, connection: apsw.Connection) -> None:
        if self._back_up:
            self._back_up(partial(copy.copy_out, connection))

    def _view(self, connection: apsw.Connection, cache: Cache) -> FactSnapshot:
        snapshot = FactSnapshot(connection, cache)
        snapshot.scope = self.scope
        return snapshot

    def _apply(self, snapshot: FactSnapshot, changes: Sequence[FactChange]) -> list[FactChange]:
        return writes.apply(snapshot, changes)
