"""The rows of usage, with the cues, bindings and magnitudes that follow from them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace

import apsw

from glia_workers.core.cognition.usage import RESET, Usage, Use, applied
from glia_workers.core.errors import DamagedError
from glia_workers.core.hdm.binding import Relationship
from glia_workers.core.hdm.regions import Region
from glia_workers.core.store import glyphs
from glia_workers.core.store.sqlite.rows import IN_LIST, column, fetch

TOGETHER = "used with"  # the relationship between a memory and each of its partners


def read(connection: apsw.Connection, ids: Iterable[str] | None = None) -> dict[str, Usage]:
    """Return the usage of these memories, or of all. One that was never used is left out."""
    query = "SELECT id, record FROM usage"
    if ids is None:
        return {id: parse(id, text) for id, text in connection.execute(query)}
    rows = fetch(connection, f"{query} WHERE id {IN_LIST}", (json.dumps([*ids]),))
    return {id: parse(id, text) for id, text in rows}


def parse(id: str, text: str) -> Usage:
    """Parse a stored usage record, or raise DamagedError."""
    try:
        fields = json.loads(text)
        return Usage(**{**fields, "ticks": tuple(fields["ticks"])})
    except (ValueError, TypeError, KeyError) as error:
        raise DamagedError(f"the usage of {id!r} cannot be read") from error


def cued(connection: apsw.Connection, shares: Mapping[str, float], most: int) -> list[str]:
    """Return the ids of the memories with the most weight, for or against, on these terms."""
    query = (
        "SELECT u.id FROM json_each(?) q CROSS JOIN cues ON term = q.key"
        " CROSS JOIN usage u ON u.row = usage"
        " GROUP BY usage ORDER BY total(abs(weight) * q.value) DESC, u.id LIMIT ?"
    )
    return column(connection, query, json.dumps(shares), most)


def bindings(connection: apsw.Connection, id: str) -> list[Region]:
    """Return the regions that bind a memory to its partners. Their owner is minus its row."""
    row = connection.execute("SELECT row FROM usage WHERE id = ?", (id,)).get
    return glyphs.owned_regions(connection, -row) if row else []


def make_active(connection: apsw.Connection, ids: Iterable[str]) -> None:
    """Move facts to the active tier, which is to have no row in `tiers`."""
    query = "DELETE FROM tiers WHERE fact = (SELECT row FROM facts WHERE id = ?)"
    connection.executemany(query, [(id,) for id in ids])


def record(connection: apsw.Connection, use: Use, tick: int) -> None:
    """Apply one use to the memories that it names.

    This runs under the write lock, so that two uses of one memory never conflict.
    """
    ids = [*use.ids, *use.beside]
    if use.signal == RESET:
        if not read(connection, ids):
            return
        # Search every record: a memory may have dropped a partner that still names it.
        query = "SELECT id FROM usage WHERE instr(record, ?)"
        ids += [id for own in use.ids for id in column(connection, query, json.dumps(own))]
    before = dict.fromkeys(ids, Usage()) | read(connection, ids)
    for id, after in applied(use, before, tick).items():
        write(connection, id, before[id], after)
        if after.uses > before[id].uses:
            make_active(connection, [id])


def erase_cues(connection: apsw.Connection, terms: set[str]) -> None:
    """Remove a purged text's terms from every memory's cues, since queries repeat its words."""
    query = f"SELECT id FROM usage WHERE row IN (SELECT usage FROM cues WHERE term {IN_LIST})"
    ids = column(connection, query, json.dumps([*terms]))
    for id, old in read(connection, ids).items():
        kept = {term: weight for term, weight in old.cues.items() if term not in terms}
        write(connection, id, old, replace(old, cues=kept))


def write(connection: apsw.Connection, id: str, old: Usage, new: Usage) -> None:
    """Store a memory's new usage, and update its cues, bindings and magnitude to match."""
    if old == new:
        return
    row = connection.execute(
        "INSERT INTO usage VALUES (NULL, ?1, ?2)"
        " ON CONFLICT DO UPDATE SET record = ?2 RETURNING row",
        (id, json.dumps(asdict(new), separators=(",", ":"))),
    ).get
    gone = [(term, row) for term in old.cues if term not in new.cues]
    connection.executemany("DELETE FROM cues WHERE term = ? AND usage = ?", gone)
    changed = [(term, row, w) for term, w in new.cues.items() if w != old.cues.get(term)]
    connection.executemany("INSERT OR REPLACE INTO cues VALUES (?, ?, ?)", changed)
    if new.partners.keys() != old.partners.keys():
        bound = [Relationship(id, TOGETHER, partner) for partner in new.partners]
        edit = glyphs.plan({}, glyphs.owned_regions(connection, -row), [], bound)
        glyphs.write(connection, edit, -row, {})
    if new.magnitude != old.magnitude:
        query = "SELECT g.row FROM facts f JOIN glyphs g ON g.owner = f.row WHERE f.id = ?"
        if glyph := connection.execute(query, (id,)).get:
            glyphs.reweigh(connection, glyph, new.magnitude)
    if new == Usage():
        connection.execute("DELETE FROM usage WHERE row = ?", (row,))
