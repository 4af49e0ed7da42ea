"""One consistent read of a fact store."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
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
    LATE,
    Event,
    FactRow,
    Learned,
    Version,
    decode_record,
    record_text,
)
from glia_workers.core.store.sqlite.rows import IN_LIST, column, fetch, select
from glia_workers.core.text import times

_STATING_EVENTS = ("created", "updated", "confirmed")  # in which someone says that a fact holds


class FactSnapshot(Snapshot):
    """One consistent read of a fact store."""

    embedded_tokens = 256
    scope = "project"

    def version(self, id: str) -> Version | None:
        """Return the fact with this id, whether it is live or not."""
        return next(iter(self._versions("id = ?", id).values()), None)

    def starting_with(self, start: str, most: int, *, live: bool) -> list[Version]:
        """Return the first lasting facts whose ids start so, and with `live` only live ones."""
        condition = f"""id > ?1 AND id < ?1 || char(0x10FFFF) AND live >= ?2 AND likeness != ''
            AND NOT instr(record, '"layer":"working"') ORDER BY id LIMIT {most:d}"""
        return list(self._versions(condition, start, live).values())

    def every_wording(self) -> Iterator[Fact]:
        """Yield each state that any fact has had, including facts that are forgotten."""
        query = "SELECT fact, record, revision, stamp FROM history WHERE record NOT NULL"
        for id, text, revision, stamp in self.connection.execute(query):
            yield self._fact(id, text, revision, 0, stamp, stamp)

    def with_likeness(self, likeness: str) -> list[Version]:
        """Return the facts, live or not, that have this `Draft.likeness`, oldest first."""
        versions = self._versions("likeness = ?", likeness).values()
        return sorted(versions, key=lambda version: version.first_stamp)

    def versions(self, rows: Iterable[int]) -> dict[int, Version]:
        """Return the facts with these rows, by row."""
        return self._versions(f"row {IN_LIST}", json.dumps(list(rows)))

    def every_version(self, *, live: bool = True) -> Iterator[tuple[int, Version]]:
        """Yield each live fact, or each fact, with its row, in order of id and one at a time."""
        for row in select(self.connection, FactRow, "facts WHERE live >= ? ORDER BY id", live):
            yield row.row, self._version(row)

    def written_after(self, stamp: int) -> list[Version]:
        """Return the facts, live or not, that were last written after this stamp."""
        return list(self._versions("stamp > ?", stamp).values())

    def history(self, id: str) -> list[Event]:
        """Return a fact's events, oldest first."""
        query = "SELECT event, revision, stamp, record FROM history WHERE fact = ? ORDER BY row"
        events = []
        for event, revision, stamp, text in fetch(self.connection, query, (id,)):
            fact = text and self._fact(id, text, revision, 0, stamp, stamp)
            events.append(Event(event, revision, times.from_stamp(stamp, exact=True), stamp, fact))
        return events

    def before_revision(self, id: str, revision: int) -> Fact | None:
        """Return a fact as it was just before one of its revisions, if its history says."""
        query = (
            "SELECT record, revision, stamp FROM history WHERE fact = ? AND revision < ?"
            " AND record IS NOT NULL AND event != ? ORDER BY row DESC LIMIT 1"
        )
        rows = fetch(self.connection, query, (id, revision, LATE))
        return next((self._fact(id, text, n, 0, stamp, stamp) for text, n, stamp in rows), None)

    def last_stated(self, id: str) -> int | None:
        """Return the stamp at which a fact was last created, updated or confirmed."""
        query = "SELECT max(stamp) FROM history WHERE fact = ? AND event IN (?, ?, ?)"
        stamp: int | None = self.connection.execute(query, (id, *_STATING_EVENTS)).get
        return stamp

    def forgotten(self) -> list[tuple[int, str, str]]:
        """Return the stamp, batch and id of each fact that is gone because of a `forget`.

        Only the jobs of a `forget` name a batch, so a deletion that came by a merge is left out.
        """
        rows = fetch(
            self.connection,
            "SELECT h.stamp, job, id FROM facts f JOIN history h ON h.fact = f.id"
            " AND h.revision = f.revision WHERE NOT live AND event = 'forgotten'"
            " AND instr(job, '/')",
        )
        return [(stamp, job.split("/")[0], id) for stamp, job, id in rows]

    def working(self) -> list[Version]:
        """Return the live working facts, even those that have expired."""
        marked = self._versions("""live AND instr(record, '"layer":"working"')""").values()
        return [version for version in marked if version.fact.layer == "working"]

    def last_working(self, most: int) -> list[Version]:
        """Return the latest working facts that are live or were cleared, but not forgotten."""
        condition = f"""instr(record, '"layer":"working"') AND (live OR EXISTS (
            SELECT 1 FROM history AS h
            WHERE h.fact = id AND h.revision = facts.revision AND event = 'cleared'
        )) ORDER BY stamp DESC LIMIT {most:d}"""
        return [each for each in self._versions(condition).values() if each.fact.layer == "working"]

    def distilled_from(self, ids: Sequence[str]) -> list[Fact]:
        """Return the live facts that a model drew from any of these facts."""
        condition = """live AND instr(record, '"distilled_from":')"""
        found = (version.fact for version in self._versions(condition).values())
        return [fact for fact in found if fact.distilled_from in ids]

    def live_revisions(self, before: int, most: int) -> list[tuple[int, str, int]]:
        """Return the row, id and revision of up to `most` live facts, newest first.

        Only rows below `before` are read, so a caller can go through the store in pages.
        """
        query = "SELECT row, id, revision FROM facts WHERE live AND row < ? ORDER BY row DESC"
        return fetch(self.connection, f"{query} LIMIT ?", (before, most))

    def live_among(self, ids: Sequence[str]) -> set[str]:
        """Return which of these ids belong to live facts."""
        query = f"SELECT id FROM facts WHERE live AND id {IN_LIST}"
        return set(column(self.connection, query, json.dumps(ids)))

    def live_count(self) -> int:
        return int(self.connection.execute("SELECT count(*) FROM facts WHERE live").get)

    @cached_property
    def cognition(self) -> Cognition:
        """The store's usage, claims and tiers."""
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
        """Return one field of every live fact that has it, by the row of the fact's glyph."""
        value = field if field in ("confirmations", "stamp") else f"record ->> '{field}'"
        query = f"SELECT g.row, {value} FROM facts f JOIN glyphs g ON g.owner = f.row"
        return dict(fetch(self.connection, f"{query} WHERE {value} != 0"))

    def outcome(self, job: str) -> Learned | None:
        """Return how a job ended, or None if it has not been applied."""
        query = "SELECT fact, status, revision FROM applied WHERE job = ?"
        found = fetch(self.connection, query, (job,))
        return Learned(*found[0]) if found else None

    def jobs(self) -> list[str]:
        """Return the ids of the jobs that are in any fact's history."""
        return column(self.connection, "SELECT job FROM history")

    def latest(self, most: int) -> list[Fact]:
        """Return the live, shareable facts that the last `most` events were about."""
        recent = "live AND id IN (SELECT fact FROM history ORDER BY row DESC LIMIT ?)"
        return [v.fact for v in self._versions(recent, most).values() if v.fact.is_shared]

    def texts_to_embed(self, stored: Sequence[Stored], *, code_in_words: bool) -> list[str]:
        return [glyph.content for glyph in stored]

    def derive_glyphs(self) -> Iterator[tuple[int, int, Sequence[Glyph]]]:
        for row, version in self.every_version():
            glyph = fact_glyph(version.fact, version.first_stamp)
            if set(self.relationships(row)) != set(glyph.links):
                raise DamagedError(f"the links of {glyph.id!r} are not bound")
            yield row, glyphs.SHARED, [glyph]

    def knowledge(self) -> Iterator[str]:
        shared = (version.fact for _, version in self.every_version() if version.fact.is_shared)
        return (record_text(replace(fact, ties=[])) for fact in shared)  # they depend on the index

    def check_own_tables(self) -> None:
        for _, version in self.every_version(live=False):
            self.history(version.fact.id)  # which verifies each record's checksum
        self.cognition.check()

    def _versions(self, condition: str, *values: object) -> dict[int, Version]:
        """Return the facts that meet an SQL condition, by row."""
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
        """Build a fact from its stored record and its row's fields, or raise DamagedError."""
        try:
            return Fact(
                **{"content": "", **decode_record(text)},
                revision=revision,
                confirmations=confirmations,
                learned_at=times.from_stamp(first),
                updated_at=times.from_stamp(stamp),
                scope=self.scope,
            )
        except (ValueError, TypeError, OverflowError) as error:
            raise DamagedError(f"the fact {id!r} cannot be read") from error
