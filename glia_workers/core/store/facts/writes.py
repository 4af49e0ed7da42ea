"""Writing changes to facts into the tables, under the write lock."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import apsw

from glia_workers.core.cognition.usage import RESET, Use
from glia_workers.core.hdm import tokens
from glia_workers.core.hdm.regions import MAX_GLYPHS
from glia_workers.core.model.fact import Draft
from glia_workers.core.model.glyph import Glyph
from glia_workers.core.model.glyph_builder import fact_glyphs
from glia_workers.core.store import glyphs
from glia_workers.core.store.base import Basis
from glia_workers.core.store.facts import claims, usage
from glia_workers.core.store.facts.cognition import Cognition
from glia_workers.core.store.facts.records import FactChange, FactRow, Version, encode_record
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.search import postings
from glia_workers.core.store.sqlite.rows import IN_LIST, column, put

_REFILLED_REGIONS = 8  # how many partly empty regions one commit reads to find room


def apply(snapshot: FactSnapshot, changes: Sequence[FactChange]) -> list[FactChange]:
    """Write each change that is new and whose basis still holds. Return the outdated ones."""
    rejected: list[FactChange] = []
    rows: dict[str, int] = {}
    new: dict[str, Glyph] = {}
    connection, purged = snapshot.connection, False
    for change in _current(snapshot, changes, rejected):
        id = change.outcome.id
        if change.event == "purged":
            query = "SELECT record FROM history WHERE fact = ? AND record NOT NULL"
            said = " ".join(column(connection, query, id))
            usage.erase_cues(connection, set(tokens.terms(said.replace("\\n", " "))))
            connection.execute("DELETE FROM history WHERE fact = ?", (id,))
            purged = True
        _record_outcome(connection, change)
        if change.version:
            row = write_version(connection, change.version)
            if change.glyph or not change.version.live:
                rows[id] = row
                new.pop(id, None)
            if change.glyph:
                new[id] = change.glyph
            if change.claims is not None:
                claims.write(connection, row, change.claims)
            if change.revives:
                usage.make_active(connection, [id])
        if change.is_activity:
            connection.execute("UPDATE activity SET tick = tick + 1")
        use = Use(RESET, (id,)) if change.event == "purged" else change.use
        if use:
            usage.record(connection, use, Cognition(connection).tick)
    place(connection, rows, list(new.values()))
    if purged:
        postings.scrub(connection)
    return rejected


def _current(
    snapshot: FactSnapshot, changes: Sequence[FactChange], rejected: list[FactChange]
) -> Iterator[FactChange]:
    """Yield each new change with those that go along with it, if the basis of them all holds.

    Each is judged only once those before it are written. The others are added to `rejected`.
    """

    def holds(change: FactChange) -> bool:
        query, id = "SELECT writes FROM facts WHERE id = ?", change.outcome.id
        writes = snapshot.connection.execute(query, (id,)).get
        is_current = change.basis == Basis(snapshot.epoch, writes or 0)
        return is_current and (change.condition is None or change.condition())

    for change in changes:
        if snapshot.outcome(change.job):
            continue
        if holds(change) and all(map(holds, change.along)):
            yield change
            yield from change.along
        else:
            rejected.append(change)


def derive(connection: apsw.Connection, versions: Mapping[int, Version]) -> None:
    """Write the claims and glyphs of facts that were copied in, given their versions by row."""
    from glia_workers.core.cognition.claims import extraction  # slow to import; readers need none

    for row, version in versions.items():
        claims.write(connection, row, extraction.claims(version.fact) if version.live else ())
    new = fact_glyphs([(v.fact, v.first_stamp) for v in versions.values() if v.live])
    place(connection, {version.fact.id: row for row, version in versions.items()}, new)


def place(connection: apsw.Connection, rows: Mapping[str, int], new: Sequence[Glyph]) -> None:
    """Superpose these facts' new glyphs, if any, into shared regions, in place of their old ones.

    This happens under the write lock, so that facts which merely share a region never conflict.
    """
    if not rows:
        return
    query = (  # the regions that they are in, and the fullest of those that have room
        f"SELECT region FROM glyphs WHERE owner {IN_LIST}"
        " UNION SELECT * FROM (SELECT row FROM regions WHERE owner = ? AND glyph_count < ?"
        " ORDER BY glyph_count DESC LIMIT ?)"
    )
    owners, most = json.dumps(list(rows.values())), min(len(new), _REFILLED_REGIONS)
    found = column(connection, query, owners, glyphs.SHARED, MAX_GLYPHS, most)
    regions = glyphs.read_regions(connection, found)
    used = usage.read(connection, rows)
    new = [replace(g, magnitude=used[g.id].magnitude) if g.id in used else g for g in new]
    edit = glyphs.plan(glyphs.read_placed(connection, rows.values()), regions, new)
    glyphs.write(connection, edit, glyphs.SHARED, rows)
    links = {glyph.id: glyph.links for glyph in new}
    for id, row in rows.items():  # links have regions of their own, as a file's relationships do
        if (own := glyphs.owned_regions(connection, row)) or links.get(id):
            glyphs.write(connection, glyphs.plan({}, own, [], links.get(id, ())), row, {})


def write_version(connection: apsw.Connection, version: Version) -> int:
    """Insert or replace a fact's row, and return its row id, which a fact keeps for good."""
    fact = version.fact
    row = connection.execute("SELECT row FROM facts WHERE id = ?", (fact.id,)).get
    counts = (fact.revision, fact.confirmations, version.first_stamp, version.stamp, version.writes)
    state = (version.live, " ".join(version.ancestors), version.published, version.tick)
    likeness = Draft(**fact.record()).likeness if fact.content else ""
    new = FactRow(row, fact.id, *counts, *state, likeness, encode_record(fact))
    return put(connection, "facts", new)


def _record_outcome(connection: apsw.Connection, change: FactChange) -> None:
    """Record that a job is done and how it ended, and add its event to the history."""
    id, status, revision = change.outcome.id, change.outcome.status, change.outcome.revision
    query = "INSERT INTO applied VALUES (?, ?, ?, ?)"
    connection.execute(query, (change.job, id, status, revision))
    connection.execute("UPDATE meta SET stamp = max(stamp, ?)", (change.stamp,))
    if change.event:
        text = encode_record(change.recorded) if change.recorded else None
        query = "INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?)"
        connection.execute(query, (id, revision, change.event, change.stamp, change.job, text))
