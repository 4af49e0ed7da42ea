"""One consistent read of a fact store."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from glia_workers.core.errors import DamagedError
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.glyph import Glyph
from glia_workers.core.model.glyph_builder import fact_glyph
from glia_workers.core.store import glyphs
from glia_workers.core.store.base import Snapshot, Stored
from glia_workers.core.store.facts.cognition import Cognition
from glia_workers.core.store.facts.records import (
    Event,
    FactRow,
    Learned,
    Version,
    record_text,
    unsealed,
)
from glia_workers.core.store.sqlite.rows import fetch, select
from glia_workers.core.text import times

_SAYINGS = ("created", "updated", "confirmed")


class FactSnapshot(Snapshot):
    """One consistent read of a fact store."""

    embedded_tokens = 256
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
        for row in select(self.connection, FactRow, "facts WHERE live >= ? ORDER BY id", live):
            yield row.row, self._version(row)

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
    def cognition(self) -> Cognition:
        return Cognition(self.connection)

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

    def texts_to_embed(self, stored: Sequence[Stored]) -> list[str]:
        return [glyph.content for glyph in stored]

    def derive_glyphs(self) -> Iterator[tuple[int, int, Sequence[Glyph]]]:
        for row, version in self.every_version():
            glyph = fact_glyph(version.fact, version.first_stamp)
            if set(self.relationships(row)) != set(glyph.links):
                raise DamagedError(f"the links of {glyph.id!r} are not bound")
            yield row, glyphs.SHARED, [glyph]

    def knowledge(self) -> Iterator[str]:
        return (record_text(v.fact) for _, v in self.every_version() if v.fact.is_shared)

    def check_own_tables(self) -> None:
        for _, version in self.every_version(live=False):
            self.history(version.fact.id)  # which verifies each record's checksum
        self.cognition.check()

    def _versions(self, condition: str, *values: object) -> dict[int, Version]:
        rows = list(select(self.connection, FactRow, f"facts WHERE {condition}", *values))
        return {row.row: self._version(row) for row in rows}

    def _version(self, row: FactRow) -> Version:
        stamps, ancestors = (row.first_stamp, row.stamp), tuple(row.ancestors.split())
        fact = self._fact(row.id, row.record, row.revision, row.confirmations, *stamps)
        live, published = bool(row.live), bool(row.published)
        return Version(fact, *stamps, row.writes, live, ancestors, published, row.tick)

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
