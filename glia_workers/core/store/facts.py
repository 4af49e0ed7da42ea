"""The fact store: small, precious, and with its history."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import apsw

from glia_workers.core import times
from glia_workers.core.errors import DamagedError, UnavailableError
from glia_workers.core.fact import Draft, Fact
from glia_workers.core.glyph import Glyph
from glia_workers.core.hdm.regions import MAX_GLYPHS
from glia_workers.core.store import copying, glyphs, schema
from glia_workers.core.store.base import Basis, Cache, Snapshot, Store
from glia_workers.core.store.database import fetch

_REFILLED_REGIONS = 8  # how many partly empty regions one commit reads to find room


@dataclass(frozen=True, slots=True)
class Learned:
    """What a learn did: created, updated, confirmed, unchanged or superseded; or only queued."""

    id: str
    status: str
    revision: int | None = None


class Version(NamedTuple):
    """A fact with the stamps of the first and the latest job that wrote it."""

    fact: Fact
    first_stamp: int
    stamp: int


@dataclass(frozen=True, slots=True)
class FactChange:
    job: str
    stamp: int
    basis: Basis
    outcome: Learned
    version: Version | None = None  # None leaves the fact as it is
    glyph: Glyph | None = None  # None leaves its glyph as it is
    recorded: Fact | None = None  # what the history gains, if anything new was said


class FactSnapshot(Snapshot):
    scope = "project"

    def version(self, id: str) -> Version | None:
        return next(iter(self._versions("id = ?", id).values()), None)

    def places(self, owners: Sequence[int]) -> dict[int, str]:
        return dict.fromkeys(owners, self.scope)

    def confirmations(self) -> dict[int, int]:
        """By glyph row, for the facts that have any."""
        query = "SELECT g.row, confirmations FROM facts f JOIN glyphs g ON g.owner = f.row"
        return dict(fetch(self.connection, f"{query} WHERE confirmations > 0"))

    def alike(self, likeness: str) -> Version | None:
        """The oldest fact that says the same thing."""
        found = self._versions("likeness = ?", likeness).values()
        return min(found, key=lambda version: version.first_stamp, default=None)

    def versions(self, rows: Iterable[int]) -> dict[int, Version]:
        return self._versions("row IN (SELECT value FROM json_each(?))", json.dumps(list(rows)))

    def every_version(self) -> Iterator[tuple[int, Version]]:
        """Every fact with its row, by id, without holding them all."""
        for values in self.connection.execute("SELECT * FROM facts ORDER BY id"):
            yield values[0], self._version(*values[1:])

    def sources(self) -> list[tuple[int, str]]:
        """The glyph row and the source of each fact that has one."""
        return fetch(
            self.connection,
            "SELECT g.row, record ->> 'source' AS source FROM facts f"
            " JOIN glyphs g ON g.owner = f.row WHERE source IS NOT NULL",
        )

    def outcome(self, job: str) -> Learned | None:
        query = "SELECT fact, status, revision FROM applied WHERE job = ?"
        found = fetch(self.connection, query, (job,))
        return Learned(*found[0]) if found else None

    def _versions(self, condition: str, value: str) -> dict[int, Version]:
        rows = fetch(self.connection, f"SELECT * FROM facts WHERE {condition}", (value,))
        return {values[0]: self._version(*values[1:]) for values in rows}

    def _version(
        self, id: str, revision: int, confirmations: int, first: int, stamp: int, _: str, text: str
    ) -> Version:
        try:
            fact = Fact(
                **json.loads(text),
                revision=revision,
                confirmations=confirmations,
                learned_at=times.from_stamp(first),
                updated_at=times.from_stamp(stamp),
                scope=self.scope,
            )
        except (ValueError, TypeError, OverflowError) as error:
            raise DamagedError(f"the fact {id!r} cannot be read") from error
        return Version(fact, first, stamp)


class FactStore(Store[FactSnapshot, FactChange]):
    def __init__(
        self,
        path: Path,
        scope: str = "project",
        back_up: Callable[[Callable[[Path], None]], object] | None = None,
    ) -> None:
        """Before a migration, `back_up` is given a function that copies the store to a path."""
        super().__init__(path, schema.FACTS)
        self.scope = scope
        self._back_up = back_up

    def latest_stamp(self) -> int:
        """0 if the store cannot be read, which is no reason to turn a fact or a restore away."""
        with suppress(DamagedError, UnavailableError), self.read() as snapshot:
            return snapshot.stamp
        return 0

    def copy_to(self, path: Path) -> None:
        with self.reader.connected() as connection:
            copying.copy_out(connection, path)

    def begin_epoch(self, stamp: int) -> None:
        """Tell every reader and writer that the revisions they know mean nothing here."""
        with self.writing() as snapshot:
            changes = "epoch = lower(hex(randomblob(8))), stamp = max(stamp, ?)"
            snapshot.connection.execute(f"UPDATE meta SET {changes}", (stamp,))

    def _before_migration(self, connection: apsw.Connection) -> None:
        if self._back_up:
            self._back_up(partial(copying.copy_out, connection))

    def _view(self, connection: apsw.Connection, cache: Cache) -> FactSnapshot:
        snapshot = FactSnapshot(connection, cache)
        snapshot.scope = self.scope
        return snapshot

    def _apply(self, snapshot: FactSnapshot, changes: Sequence[FactChange]) -> list[FactChange]:
        stale = []
        rows: dict[str, int] = {}
        replaced: dict[str, Glyph] = {}
        for change in changes:
            if snapshot.outcome(change.job):
                continue
            id = change.outcome.id
            found = snapshot.connection.execute("SELECT revision FROM facts WHERE id = ?", (id,))
            if change.basis != Basis(snapshot.epoch, found.get or 0):
                stale.append(change)
                continue
            _record(snapshot.connection, change)
            if change.version:
                row = write_version(snapshot.connection, change.version)
                if change.glyph:
                    rows[id], replaced[id] = row, change.glyph
        place(snapshot.connection, rows, list(replaced.values()))
        return stale


def place(connection: apsw.Connection, rows: Mapping[str, int], new: Sequence[Glyph]) -> None:
    """Superpose facts' glyphs into shared regions, in place of any that they had.

    This happens under the write lock, so that facts which merely share a region never conflict.
    """
    if not new:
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
    edit = glyphs.plan(glyphs.read_placed(connection, rows.values()), regions, new)
    glyphs.write(connection, edit, glyphs.SHARED, rows)
    for glyph in new:  # a fact's links have regions of their own, as a file's relationships do
        own = glyphs.owned_regions(connection, rows[glyph.id])
        if own or glyph.links:
            glyphs.write(connection, glyphs.plan({}, own, [], glyph.links), rows[glyph.id], {})


def record_text(fact: Fact) -> str:
    return json.dumps(fact.record(), ensure_ascii=False, separators=(",", ":"), sort_keys=True)


def write_version(connection: apsw.Connection, version: Version) -> int:
    fact = version.fact
    counts = (fact.revision, fact.confirmations, version.first_stamp, version.stamp)
    row: int = connection.execute(
        "INSERT INTO facts VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (id) DO UPDATE SET"
        " (revision, confirmations, first_stamp, stamp, likeness, record)"
        " = (?2, ?3, ?4, ?5, ?6, ?7) RETURNING row",
        (fact.id, *counts, Draft(**fact.record()).likeness, record_text(fact)),
    ).get
    return row


def _record(connection: apsw.Connection, change: FactChange) -> None:
    id, status, revision = change.outcome.id, change.outcome.status, change.outcome.revision
    connection.execute(
        "INSERT INTO applied VALUES (?, ?, ?, ?)", (change.job, id, status, revision)
    )
    connection.execute("UPDATE meta SET stamp = max(stamp, ?)", (change.stamp,))
    if change.version or change.recorded:
        text = record_text(change.recorded) if change.recorded else None
        connection.execute(
            "INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            (id, revision, status, change.stamp, change.job, text),
        )
