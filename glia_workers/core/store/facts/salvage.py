"""Filling a new fact store from a damaged one: the facts are copied and the rest is derived."""

import json
from contextlib import suppress
from itertools import islice

import apsw

from glia_workers.core.cognition.claims import extraction
from glia_workers.core.cognition.usage import Usage
from glia_workers.core.errors import DamagedError
from glia_workers.core.model.fact import Fact
from glia_workers.core.store.facts import usage
from glia_workers.core.store.facts.records import ENDINGS, Version, decode_record, encode_record
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.facts.writes import derive, write_version
from glia_workers.core.store.sqlite.rows import column

_BATCH = 512  # how many facts are held in memory at once


def salvage(damaged: apsw.Connection, snapshot: FactSnapshot) -> None:
    """Copy every fact into an empty store's open write. Raise if any fact cannot be read."""
    connection = snapshot.connection
    for table in ("history", "applied", "facts"):
        _copy_table(damaged, connection, table)
    connection.execute("UPDATE meta SET stamp = (SELECT coalesce(max(stamp), 0) FROM history)")
    ids = iter(column(connection, "SELECT id FROM facts UNION SELECT fact FROM history"))
    while batch := list(islice(ids, _BATCH)):
        versions = [_recover(snapshot, id) for id in batch]
        derive(connection, {write_version(connection, v): v for v in versions})
        connection.execute("UPDATE activity SET rules = ?", (extraction.RULES,))
    _copy_usage(damaged, connection)


def _copy_usage(damaged: apsw.Connection, new: apsw.Connection) -> None:
    """Copy as much usage as can be read. It is worth keeping, but not worth failing a repair."""
    tick = new.execute("SELECT coalesce(max(tick), 0) FROM facts").get
    records: dict[str, str] = {}
    with suppress(apsw.Error, UnicodeError):  # the rows that were read before a fault are kept
        records.update(damaged.execute("SELECT id, record FROM usage NOT INDEXED"))
    for id, text in records.items():
        with suppress(DamagedError, TypeError, AttributeError), new:
            found = usage.parse(id, text)
            usage.write(new, id, Usage(), found)
            tick = max(tick, *found.ticks, 0)
    new.execute("UPDATE activity SET tick = ?", (tick,))


def _copy_table(damaged: apsw.Connection, new: apsw.Connection, table: str) -> None:
    """Copy a table without trusting its indexes, and mark each record that fails its checksum.

    Text is read as bytes, so that one garbled row hides no other.
    """
    columns = column(new, "SELECT name FROM pragma_table_info(?)", table)
    read = ", ".join(f"iif(typeof({c}) = 'text', CAST({c} AS BLOB), {c})" for c in columns)
    for values in damaged.execute(f"SELECT {read} FROM {table} NOT INDEXED"):
        decoded = (v.decode(errors="replace") if isinstance(v, bytes) else v for v in values)
        row = dict(zip(columns, decoded, strict=True))
        try:
            if row.get("record") is not None:
                decode_record(row["record"])
        except (ValueError, TypeError):
            # For a fact without its record, `_recover` turns to the history.
            row |= {"record": ""} if table == "facts" else {"event": "damaged", "record": None}
        new.execute(f"INSERT INTO {table} VALUES (:{', :'.join(columns)})", row)


def _recover(snapshot: FactSnapshot, id: str) -> Version:
    """Return a fact from its own row or, if that is lost, rebuild it from its history."""
    with suppress(DamagedError):
        if (version := snapshot.version(id)) and version.fact.id == id:
            return version
    snapshot.connection.execute(
        """WITH events AS (SELECT * FROM history WHERE fact = ?1 AND event != 'superseded')
        INSERT OR REPLACE INTO facts (id, revision, confirmations, first_stamp, stamp, writes,
            live, ancestors, published, tick, likeness, record)
        SELECT fact, max(revision), 0, min(stamp), max(stamp), 1,
            (SELECT event FROM events ORDER BY row DESC) NOT IN (SELECT value FROM json_each(?2)),
            '', 0, 0, '',
            coalesce((
                -- If the last record is damaged too, an older one must not pass for it.
                SELECT coalesce(record, '') FROM events WHERE record NOT NULL OR event = 'damaged'
                ORDER BY row DESC
            ), ?3)
        FROM events GROUP BY fact""",
        (id, json.dumps(ENDINGS), encode_record(Fact(id, ""))),
    )
    version = snapshot.version(id)
    if version is None or version.fact.id != id:
        raise DamagedError(f"the fact {id!r} cannot be read")
    return version
