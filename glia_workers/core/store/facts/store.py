"""The fact store: small, precious, and with its history."""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import apsw

from glia_workers.core.cognition.usage import RESET, Use
from glia_workers.core.errors import DamagedError, GliaError, UnavailableError
from glia_workers.core.hdm import tokens
from glia_workers.core.hdm.regions import MAX_GLYPHS
from glia_workers.core.model.fact import Draft, Fact
from glia_workers.core.model.glyph import Glyph
from glia_workers.core.project.paths import scope_flag
from glia_workers.core.store import glyphs, schema
from glia_workers.core.store.base import Basis, Cache, Snapshot, Store
from glia_workers.core.store.facts import claims, usage
from glia_workers.core.store.facts.cognition import Learning
from glia_workers.core.store.facts.records import (
    Event,
    FactChange,
    Learned,
    Version,
    sealed,
    unsealed,
)
from glia_workers.core.store.search import postings
from glia_workers.core.store.sqlite import copy
from glia_workers.core.store.sqlite.database import fetch
from glia_workers.core.text import times

_SAYINGS = ("created", "updated", "confirmed")
_REFILLED_REGIONS = 8  # how many partly empty regions one commit reads to find room


class FactSnapshot(Snapshot):
    scope = "project"

    def version(self, id: str) -> Version | None:
        """Live or not."""
        return next(iter(self._versions("id = ?", id).values()), None)

    def alike(self, likeness: str) -> list[Version]:
        """The facts that say or said the same thing, oldest first."""
        return sorted(
            self._versions("likeness = ?", likeness).values(), key=lambda v: v.first_stamp
        )

    def versions(self, rows: Iterable[int]) -> dict[int, Version]:
        return self._versions("row IN (SELECT value FROM json_each(?))", json.dumps(list(rows)))

    def every_version(self, *, live: bool = True) -> Iterator[tuple[int, Version]]:
        """Every live fact, or every fact, with its row, by id, without holding them all."""
        for values in self.connection.execute(
            "SELECT * FROM facts WHERE live >= ? ORDER BY id", (live,)
        ):
            yield values[0], self._version(*values[1:])

    def written_after(self, stamp: int) -> list[Version]:
        return list(self._versions("stamp > ?", stamp).values())

    def history(self, id: str) -> list[Event]:
        query = "SELECT event, revision, stamp, record FROM history WHERE fact = ? ORDER BY row"
        return [
            Event(
                event,
                revision,
                times.from_stamp(stamp, exact=True),
                stamp,
                text and self._fact(id, text, revision, 0, stamp, stamp),
            )
            for event, revision, stamp, text in fetch(self.connection, query, (id,))
        ]

    def last_said(self, id: str) -> int | None:
        query = "SELECT max(stamp) FROM history WHERE fact = ? AND event IN (?, ?, ?)"
        stamp: int | None = self.connection.execute(query, (id, *_SAYINGS)).get
        return stamp

    def forgotten(self) -> list[tuple[int, str, str]]:
        """The stamp, batch and id of each fact that a `forget` here took and is still gone."""
        rows = fetch(
            self.connection,
            "SELECT h.stamp, job, id FROM facts f JOIN history h ON h.fact = f.id"
            " AND h.revision = f.revision WHERE NOT live AND event = 'forgotten'"
            " AND instr(job, '/')",
        )
        return [(stamp, job.split("/")[0], id) for stamp, job, id in rows]

    def working(self) -> list[Version]:
        marked = self._versions("""live AND instr(record, '"layer":"working"')""").values()
        return [version for version in marked if version.fact.layer == "working"]

    def distilled_from(self, ids: Sequence[str]) -> list[Fact]:
        condition = """live AND instr(record, '"distilled_from":')"""
        found = (version.fact for version in self._versions(condition).values())
        return [fact for fact in found if fact.distilled_from in ids]

    def live_count(self) -> int:
        return int(self.connection.execute("SELECT count(*) FROM facts WHERE live").get)

    @cached_property
    def learned(self) -> Learning:
        return Learning(self.connection)

    @cached_property
    def variants(self) -> dict[str, list[str]]:
        """For each id, the live facts that disagreed with it in a merge."""
        found: dict[str, list[str]] = {}
        for version in self._versions("""live AND instr(record, '"variant_of":')""").values():
            if version.fact.variant_of:
                found.setdefault(version.fact.variant_of, []).append(version.fact.id)
        return found

    def places(self, owners: Sequence[int]) -> dict[int, str]:
        return dict.fromkeys(owners, self.scope)

    def by_glyph(self, field: str) -> dict[int, Any]:
        """One field of every live fact that has it, by the row of the fact's glyph."""
        value = field if field in ("confirmations", "stamp") else f"record ->> '{field}'"
        query = f"SELECT g.row, {value} FROM facts f JOIN glyphs g ON g.owner = f.row"
        return dict(fetch(self.connection, f"{query} WHERE {value} != 0"))

    def outcome(self, job: str) -> Learned | None:
        query = "SELECT fact, status, revision FROM applied WHERE job = ?"
        found = fetch(self.connection, query, (job,))
        return Learned(*found[0]) if found else None

    def jobs(self) -> Iterator[str]:
        """Those that have changed a fact."""
        return (job for (job,) in fetch(self.connection, "SELECT job FROM history"))

    def latest(self, most: int) -> list[Fact]:
        """The facts of the last so many events, as far as they are live and could be shared."""
        recent = "live AND id IN (SELECT fact FROM history ORDER BY row DESC LIMIT ?)"
        return [v.fact for v in self._versions(recent, most).values() if v.fact.is_shared]

    def _versions(self, condition: str, *values: object) -> dict[int, Version]:
        rows = fetch(self.connection, f"SELECT * FROM facts WHERE {condition}", values)
        return {row[0]: self._version(*row[1:]) for row in rows}

    def _version(self, *row: Any) -> Version:
        id, revision, confirmations, first, stamp, writes, live, ancestors, published, tick = row[
            :10
        ]
        fact = self._fact(id, row[-1], revision, confirmations, first, stamp)
        return Version(
            fact, first, stamp, writes, bool(live), tuple(ancestors.split()), bool(published), tick
        )

    def _fact(
        self, id: str, text: str, revision: int, confirmations: int, first: int, stamp: int
    ) -> Fact:
        try:
            return Fact(
                **{"content": "", **unsealed(text)},
                revision=revision,
                confirmations=confirmations,
                learned_at=times.from_stamp(first),
                updated_at=times.from_stamp(stamp),
                scope=self.scope,
            )
        except (ValueError, TypeError, OverflowError) as error:
            raise DamagedError(f"the fact {id!r} cannot be read") from error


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
                usage.record(connection, use, Learning(connection).tick)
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
