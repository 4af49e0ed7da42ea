"""The fact store: small, precious, and with its history."""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import apsw

from glia_workers.core.cognition.usage import RESET, Use
from glia_workers.core.errors import DamagedError, GliaError, UnavailableError
from glia_workers.core.hdm import tokens
from glia_workers.core.hdm.regions import MAX_GLYPHS
from glia_workers.core.model.fact import Draft, Fact
from glia_workers.core.model.glyph import Glyph
from glia_workers.core.project.paths import scope_flag
from glia_workers.core.store import glyphs, schema
from glia_workers.core.store.base import Basis, Cache, Store
from glia_workers.core.store.facts import claims, usage
from glia_workers.core.store.facts.cognition import Cognition
from glia_workers.core.store.facts.records import (
    FactChange,
    Version,
    sealed,
)
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.search import postings
from glia_workers.core.store.sqlite import copy
from glia_workers.core.store.sqlite.database import fetch

_REFILLED_REGIONS = 8  # how many partly empty regions one commit reads to find room


class FactStore(Store[FactSnapshot, FactChange]):
    """On this machine alone. `TeamStore` gives meaning to the methods that do nothing here."""

    fault: GliaError | None = None  # why what is held may be behind

    def __init__(
        self,
        path: Path,
        scope: str = "project",
        back_up: Callable[[Callable[[Path], None]], object] | None = None,
    ) -> None:
        """Before a migration, `back_up` is given a function that copies the store to a path."""
        remedy = schema.FACTS.remedy.replace("latest", "latest" + scope_flag(scope))
        super().__init__(path, replace(schema.FACTS, remedy=remedy))
        self.scope = scope
        self._back_up = back_up

    def refresh(self) -> None:
        """Fetch what other machines have written, or else set `fault`."""

    def require_current(self) -> None:
        """The same, but raises the fault."""

    def held(self) -> AbstractContextManager[FactSnapshot]:
        """What this machine has, without asking any server for more."""
        return self.read()

    def require_writable(self) -> None:
        """Raises RefusedError if a write could never succeed, so that none is queued."""

    def latest_stamp(self) -> int:
        """0 if the store cannot be read, which is no reason to turn a fact or a restore away."""
        with suppress(DamagedError, UnavailableError), self.read() as snapshot:
            return snapshot.stamp
        return 0

    def epoch(self) -> str:
        """Empty if the store cannot be read."""
        with suppress(DamagedError, UnavailableError), self.held() as snapshot:
            return snapshot.epoch
        return ""

    def peek(self, id: str) -> Fact | None:
        """A live fact, if there is one and the store can be read."""
        with suppress(DamagedError, UnavailableError), self.read() as snapshot:
            version = snapshot.version(id)
            return version.fact if version and version.is_live_at(time.time_ns() // 1000) else None
        return None

    def copy_to(self, path: Path) -> None:
        with self.reader.connected() as connection:
            copy.copy_out(connection, path)

    def replace_with(self, incoming: "FactStore", when_locked: Callable[[], None]) -> Path | None:
        """Take on another store's contents, in one commit.

        `when_locked` runs once nobody else can write, and finds in `held` all that will go.
        Returns where this store was set aside, if it was too damaged for that.
        """
        stamp = self.latest_stamp()
        with incoming.writing() as snapshot:  # the revisions that readers know mean nothing there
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
        stale = []
        rows: dict[str, int] = {}
        new: list[Glyph] = []
        connection, purged = snapshot.connection, False
        for change in changes:
            if snapshot.outcome(change.job):
                continue
            id = change.outcome.id
            writes = connection.execute("SELECT writes FROM facts WHERE id = ?", (id,)).get
            if change.basis != Basis(snapshot.epoch, writes or 0):
                stale.append(change)
                continue
            if change.event == "purged":
                query = "SELECT record FROM history WHERE fact = ? AND record NOT NULL"
                said = " ".join(text for (text,) in fetch(connection, query, (id,)))
                usage.erase_cues(connection, set(tokens.terms(said.replace("\\n", " "))))
                connection.execute("DELETE FROM history WHERE fact = ?", (id,))
                purged = True
            _record(connection, change)
            if change.version:
                row = write_version(connection, change.version)
                if change.glyph or not change.version.live:
                    rows[id] = row
                    new += filter(None, [change.glyph])
                if change.claims is not None:
                    claims.write(connection, row, change.claims)
                if change.revives:
                    connection.execute("DELETE FROM tiers WHERE fact = ?", (row,))
            if change.is_activity:
                connection.execute("UPDATE activity SET tick = tick + 1")
            if use := Use(RESET, (id,)) if change.event == "purged" else change.use:
                usage.record(connection, use, Cognition(connection).tick)
        place(connection, rows, new)
        if purged:
            postings.scrub(connection)
        return stale


def place(connection: apsw.Connection, rows: Mapping[str, int], new: Sequence[Glyph]) -> None:
    """Superpose these facts' new glyphs, if any, into shared regions, in place of their old ones.

    This happens under the write lock, so that facts which merely share a region never conflict.
    """
    if not rows:
        return
    found = connection.execute(
        "SELECT region FROM glyphs WHERE owner IN (SELECT value FROM json_each(?))"
        " UNION SELECT * FROM (SELECT row FROM regions WHERE owner = ? AND glyph_count < ?"
        " ORDER BY glyph_count DESC LIMIT ?)",
        (
            json.dumps(list(rows.values())),
            glyphs.SHARED,
            MAX_GLYPHS,
            min(len(new), _REFILLED_REGIONS),
        ),
    )
    regions = glyphs.read_regions(connection, [row for (row,) in found])
    used = usage.read(connection, rows)
    new = [replace(g, magnitude=used[g.id].magnitude) if g.id in used else g for g in new]
    edit = glyphs.plan(glyphs.read_placed(connection, rows.values()), regions, new)
    glyphs.write(connection, edit, glyphs.SHARED, rows)
    links = {glyph.id: glyph.links for glyph in new}
    for id, row in rows.items():  # links have regions of their own, as a file's relationships do
        if (own := glyphs.owned_regions(connection, row)) or links.get(id):
            glyphs.write(connection, glyphs.plan({}, own, [], links.get(id, ())), row, {})


def write_version(connection: apsw.Connection, version: Version) -> int:
    fact = version.fact
    counts = (fact.revision, fact.confirmations, version.first_stamp, version.stamp, version.writes)
    state = (version.live, " ".join(version.ancestors), version.published, version.tick)
    likeness = Draft(**fact.record()).likeness if fact.content else ""
    connection.execute(
        "INSERT OR REPLACE INTO facts"
        " VALUES ((SELECT row FROM facts WHERE id = ?1), ?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (fact.id, *counts, *state, likeness, sealed(fact)),
    )
    return connection.last_insert_rowid()


def _record(connection: apsw.Connection, change: FactChange) -> None:
    id, status, revision = change.outcome.id, change.outcome.status, change.outcome.revision
    connection.execute(
        "INSERT INTO applied VALUES (?, ?, ?, ?)", (change.job, id, status, revision)
    )
    connection.execute("UPDATE meta SET stamp = max(stamp, ?)", (change.stamp,))
    if change.event:
        text = sealed(change.recorded) if change.recorded else None
        connection.execute(
            "INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            (id, revision, change.event, change.stamp, change.job, text),
        )
