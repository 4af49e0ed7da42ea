"""The rows of usage, with the cues, bindings and magnitudes that follow from them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace

import apsw

from glia_workers.core.cognition.usage import RESET, Usage, Use, applied
from glia_workers.core.errors import DamagedError
from glia_workers.core.hdm.binding import Relationship
from glia_workers.core.store import glyphs
from glia_workers.core.store.sqlite.rows import fetch

TOGETHER = "used with"


def read(connection: apsw.Connection, ids: Iterable[str] | None = None) -> dict[str, Usage]:
    """Of those that have been used, among these or all."""
    query = "SELECT id, record FROM usage"
    if ids is None:
        return {id: parsed(id, text) for id, text in connection.execute(query)}
    query += " WHERE id IN (SELECT value FROM json_each(?))"
    return {id: parsed(id, text) for id, text in fetch(connection, query, (json.dumps([*ids]),))}


def parsed(id: str, text: str) -> Usage:
    try:
        fields = json.loads(text)
        return Usage(**{**fields, "ticks": tuple(fields["ticks"])})
    except (ValueError, TypeError, KeyError) as error:
        raise DamagedError(f"the usage of {id!r} cannot be read") from error


def cued(connection: apsw.Connection, shares: Mapping[str, float], most: int) -> list[str]:
    """The memories with the most weight, for or against, on these terms."""
    rows = connection.execute(
        "SELECT u.id FROM json_each(?) q CROSS JOIN cues ON term = q.key"
        " CROSS JOIN usage u ON u.row = usage"
        " GROUP BY usage ORDER BY total(abs(weight) * q.value) DESC, u.id LIMIT ?",
        (json.dumps(shares), most),
    )
    return [id for (id,) in rows]


def owner(connection: apsw.Connection, id: str) -> int | None:
    """Of the regions that bind a memory to its partners."""
    found: int | None = connection.execute("SELECT -row FROM usage WHERE id = ?", (id,)).get
    return found


def record(connection: apsw.Connection, use: Use, tick: int) -> None:
    """Under the write lock, like a glyph's place: uses of one memory never conflict."""
    ids = [*use.ids, *use.beside]
    if use.signal == RESET:
        if not read(connection, ids):
            return
        query = "SELECT id FROM usage WHERE instr(record, ?)"  # a partner may have been dropped
        ids += [id for own in use.ids for (id,) in fetch(connection, query, (json.dumps(own),))]
    before = dict.fromkeys(ids, Usage()) | read(connection, ids)
    for id, after in applied(use, before, tick).items():
        write(connection, id, before[id], after)
        if after.uses > before[id].uses:
            query = "DELETE FROM tiers WHERE fact = (SELECT row FROM facts WHERE id = ?)"
            connection.execute(query, (id,))


def erase_cues(connection: apsw.Connection, terms: set[str]) -> None:
    """Queries repeat the words of a text, so its purge takes them from every memory."""
    query = (
        "SELECT id FROM usage WHERE row IN"
        " (SELECT usage FROM cues WHERE term IN (SELECT value FROM json_each(?)))"
    )
    ids = [id for (id,) in fetch(connection, query, (json.dumps([*terms]),))]
    for id, old in read(connection, ids).items():
        kept = {term: weight for term, weight in old.cues.items() if term not in terms}
        write(connection, id, old, replace(old, cues=kept))


def write(connection: apsw.Connection, id: str, old: Usage, new: Usage) -> None:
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
