"""Between a fact store's tables and the server's rows, in both directions."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import apsw

from glia_workers.core.cognition.claims import extraction
from glia_workers.core.cognition.usage import Usage
from glia_workers.core.model.glyph_builder import fact_glyph
from glia_workers.core.store.facts import claims, usage
from glia_workers.core.store.facts.records import unsealed
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.facts.writes import place
from glia_workers.core.store.search import postings
from glia_workers.core.store.sqlite.rows import fetch
from glia_workers.core.team.rows import EVENT, FACT, JOB, KINDS, TIER, USAGE, Commit, Counters, Row

_FACT = "id revision confirmations first_stamp stamp writes live ancestors published tick likeness"
# Each kind's source, the field that is its key, and its fields. The fields are the server's format.
_SOURCES = {
    FACT: ("facts", "id", [*_FACT.split(), "record"]),
    EVENT: ("history", "job", ["job", "fact", "revision", "event", "stamp", "record"]),
    JOB: ("applied", "job", ["job", "fact", "status", "revision"]),
    USAGE: ("usage", "id", ["id", "record"]),
    TIER: ("tiers JOIN facts ON facts.row = fact", "id", ["id", "tier"]),
}
# For each table, its kind, a changed row's key, and the fact that it is about.
_WATCHED = {
    "facts": (FACT, "{}.id", "{}.id"),
    "history": (EVENT, "{}.job", "{}.fact"),
    "applied": (JOB, "{}.job", "{}.fact"),
    "usage": (USAGE, "{}.id", "{}.id"),
    "tiers": (TIER, *["(SELECT id FROM facts WHERE row = {}.fact)"] * 2),
}
_KEPT = ("meta", "activity", "upstream", "sqlite_sequence")
_PAGE_ROWS, _PAGE_CHARACTERS = 2000, 4 * 2**20
_DERIVED_AT_ONCE = 512


def upstream(connection: apsw.Connection) -> Commit:
    return Commit(*connection.execute("SELECT revision, mark FROM upstream").get)


def set_upstream(connection: apsw.Connection, commit: Commit) -> None:
    connection.execute("UPDATE upstream SET revision = ?, mark = ?", commit)


def counters(connection: apsw.Connection) -> Counters:
    return Counters(*connection.execute("SELECT stamp, tick, thought FROM meta, activity").get)


def set_counters(connection: apsw.Connection, new: Counters) -> None:
    query = "UPDATE meta SET stamp = max(stamp, ?); UPDATE activity SET tick = ?, thought = ?"
    connection.execute(query, new)


def watch(connection: apsw.Connection) -> None:
    """Note which rows change from now on, so that the code that changes them need not know."""
    if not connection.table_exists("temp", "touched"):
        connection.execute("CREATE TEMP TABLE touched (kind, key, fact)")
        for table, (kind, *fields) in _WATCHED.items():
            for action, row in (("INSERT", "new"), ("UPDATE", "new"), ("DELETE", "old")):
                key, fact = (field.format(row) for field in fields)
                connection.execute(
                    f"CREATE TEMP TRIGGER {table}_{action} AFTER {action} ON main.{table}"
                    f" BEGIN INSERT INTO touched VALUES ('{kind}', {key}, {fact}); END"
                )
    if fetch(connection, "SELECT 1 FROM touched LIMIT 1"):
        connection.execute("DELETE FROM touched")


def changed(connection: apsw.Connection) -> list[Row]:
    """Since `watch`."""
    rows = []
    for kind, key, fact in dict.fromkeys(fetch(connection, "SELECT kind, key, fact FROM touched")):
        source, name, fields = _SOURCES[kind]
        query = f"SELECT {', '.join(fields)} FROM {source} WHERE {name} = ?"
        found = fetch(
            connection,
            *((f"{query} AND fact = ?", (key, fact)) if kind == EVENT else (query, (key,))),
        )
        gone = {"job": key, "fact": fact} if kind == EVENT else {name: key}
        rows.append(_row(kind, dict(zip(fields, found[0], strict=True)) if found else gone))
    return rows


def everything(connection: apsw.Connection) -> Iterator[Row]:
    for kind in KINDS:
        source, _, fields = _SOURCES[kind]
        order = {FACT: "ORDER BY stamp", EVENT: "ORDER BY row"}.get(kind, "")
        for values in connection.execute(f"SELECT {', '.join(fields)} FROM {source} {order}"):
            yield _row(kind, dict(zip(fields, values, strict=True)))


def paged(rows: Iterable[Row]) -> Iterator[list[Row]]:
    page: list[Row] = []
    size = 0
    for row in rows:
        page.append(row)
        if (size := size + len(row.value)) > _PAGE_CHARACTERS or len(page) == _PAGE_ROWS:
            yield page
            page, size = [], 0
    yield from [page] if page else []


def checksum(rows: Iterable[Row]) -> int:
    """Of what exists, in any order."""
    live = (row for row in rows if len(json.loads(row.value)) == len(_SOURCES[row.kind][2]))
    return sum(int.from_bytes(hashlib.sha256(row.value.encode()).digest()) for row in live)


def clear(connection: apsw.Connection) -> None:
    for (table,) in fetch(connection, "SELECT name FROM main.sqlite_schema WHERE type = 'table'"):
        if table not in _KEPT:
            connection.execute(f"DELETE FROM {table}")
    connection.execute("UPDATE meta SET epoch = lower(hex(randomblob(8)))")


class Arrivals:
    """Rows from the server. They are stored at once, and what follows from them later, because a
    writer should not do that while the whole team waits for its lock.
    """

    def __init__(self, snapshot: FactSnapshot, alive: Callable[[], object]) -> None:
        self._alive = alive
        self._snapshot, self._connection = snapshot, snapshot.connection
        self._facts: dict[str, None] = {}
        self._is_purged = False

    def store(self, pages: Iterable[Sequence[Row]]) -> None:
        """Raises ValueError, KeyError or TypeError if a row is not what a writer sent."""
        tiers = []
        for kind, _, text in (row for page in pages for row in page):
            self._alive()
            value = json.loads(text)
            if kind in (FACT, EVENT) and value.get("record"):
                unsealed(value["record"])
            if kind == TIER:  # its fact may have changed since, and so come after it
                tiers.append((value["id"], value.get("tier")))
            elif kind == USAGE:
                self._use(value["id"], value.get("record"))
            elif kind == EVENT and "event" not in value:
                query = "DELETE FROM history WHERE fact = :fact AND job = :job"
                self._connection.execute(query, value)
                self._is_purged = True
            else:
                self._insert(kind, value)
        self._connection.executemany(
            "DELETE FROM tiers WHERE fact = (SELECT row FROM facts WHERE id = ?)",
            [(id,) for id, _ in tiers],
        )
        self._connection.executemany(
            "INSERT INTO tiers SELECT row, ?2 FROM facts WHERE id = ?1 AND ?2", tiers
        )

    def derive(self) -> None:
        """Glyphs, regions, postings and claims, by the code that a local store uses."""
        connection, ids = self._connection, iter(self._facts)
        while batch := list(islice(ids, _DERIVED_AT_ONCE)):
            rows = {
                id: connection.execute("SELECT row FROM facts WHERE id = ?", (id,)).get
                for id in batch
            }
            versions = self._snapshot.versions(rows.values())
            new = []
            for row, version in ((row, versions[row]) for row in rows.values()):
                claims.write(
                    connection, row, extraction.claims(version.fact) if version.live else ()
                )
                new += [fact_glyph(version.fact, version.first_stamp)] if version.live else []
            place(connection, rows, new)
            postings.seal(connection)
            self._alive()
        if self._is_purged:
            postings.scrub(connection)

    def _insert(self, kind: str, value: dict[str, Any]) -> None:
        table, _, fields = _SOURCES[kind]
        query = f"INSERT INTO {table} ({', '.join(fields)}) VALUES ({', '.join('?' * len(fields))})"
        if kind == FACT:
            self._facts[value["id"]] = None
            query += (
                f" ON CONFLICT DO UPDATE SET {', '.join(f'{f} = excluded.{f}' for f in fields)}"
            )
        self._connection.execute(query, [value[field] for field in fields])

    def _use(self, id: str, record: str | None) -> None:
        old = usage.read(self._connection, [id]).get(id, Usage())
        usage.write(self._connection, id, old, usage.parsed(id, record) if record else Usage())


def _row(kind: str, value: dict[str, Any]) -> Row:
    key = hashlib.sha256(value[_SOURCES[kind][1]].encode()).hexdigest()[:32]
    return Row(kind, key, json.dumps(value, ensure_ascii=False, separators=(",", ":")))
