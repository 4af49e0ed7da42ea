"""Filling a new fact store from a damaged one: the facts are copied and the rest is derived."""

from contextlib import suppress
from itertools import islice

import apsw

from glia_workers.core.errors import DamagedError
from glia_workers.core.indexing import fact_glyph
from glia_workers.core.store.database import fetch
from glia_workers.core.store.facts import FactSnapshot, FactStore, Version, place, write_version

_BATCH = 512


def salvage(damaged: apsw.Connection, new: FactStore) -> None:
    """Raises, leaving `new` empty, unless every fact is there afterwards."""
    with new.writing() as snapshot:
        connection = snapshot.connection
        # A broken index must not hide a row, so each table is read directly.
        for table, columns in (("history", 7), ("applied", 4), ("facts", 8)):
            rows = damaged.execute(f"SELECT * FROM {table} NOT INDEXED")
            connection.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * columns)})", rows)
        connection.execute("UPDATE meta SET stamp = (SELECT coalesce(max(stamp), 0) FROM history)")
        query = "SELECT id FROM facts UNION SELECT fact FROM history"
        ids = (id for (id,) in fetch(connection, query))
        while batch := list(islice(ids, _BATCH)):
            versions = [_recovered(snapshot, id) for id in batch]
            owners = {v.fact.id: write_version(connection, v) for v in versions}
            place(connection, owners, [fact_glyph(v.fact, v.first_stamp) for v in versions])


def _recovered(snapshot: FactSnapshot, id: str) -> Version:
    """A fact from its own row or, if that is lost, from its history."""
    with suppress(DamagedError):
        if (version := snapshot.version(id)) and version.fact.id == id:
            return version
    snapshot.connection.execute(
        """INSERT OR REPLACE INTO facts
        SELECT NULL, fact, max(revision), 0, min(stamp), max(stamp), '', coalesce((
            SELECT record FROM history WHERE fact = ?1 AND record IS NOT NULL
            AND event != 'superseded' ORDER BY row DESC LIMIT 1
        ), '') FROM history WHERE fact = ?1 GROUP BY fact""",
        (id,),
    )
    version = snapshot.version(id)
    if version is None or version.fact.id != id:
        raise DamagedError(f"the fact {id!r} cannot be read")
    return version
