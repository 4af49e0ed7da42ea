"""Turning a fact store's tables into the server's rows, and those rows back into tables."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any

import apsw

from glia_workers.core.cognition.usage import Usage
from glia_workers.core.store.facts import usage, writes
from glia_workers.core.store.facts.records import decode_record
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.search import postings
from glia_workers.core.store.sqlite.rows import IN_LIST, column, fetch
from glia_workers.core.system import stages
from glia_workers.core.system.garbage import not_collecting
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
_TIER_ID = "(SELECT id FROM facts WHERE row = {}.fact)"
# For each table: its kind, and SQL for a changed row's key and for the fact that it is about.
# A trigger puts `new` or `old` in place of `{}`.
_WATCHED = {
    "facts": (FACT, "{}.id", "{}.id"),
    "history": (EVENT, "{}.job", "{}.fact"),
    "applied": (JOB, "{}.job", "{}.fact"),
    "usage": (USAGE, "{}.id", "{}.id"),
    "tiers": (TIER, _TIER_ID, _TIER_ID),
}
_NEVER_CLEARED = ("meta", "activity", "upstream", "sqlite_sequence")
_PAGE_ROWS, _PAGE_CHARACTERS = 2000, 4 * 2**20  # a page to send ends at either limit
_DERIVED_AT_ONCE = 512  # facts


def upstream(connection: apsw.Connection) -> Commit:
    """Return the server's commit that this replica is a copy of."""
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
    """Return the server's rows for all that was written or deleted since `watch` was called."""
    rows = []
    for kind, key, fact in dict.fromkeys(fetch(connection, "SELECT kind, key, fact FROM touched")):
        source, name, fields = _SOURCES[kind]
        query = f"SELECT {', '.join(fields)} FROM {source} WHERE {name} = ?"
        if kind == EVENT:
            found = fetch(connection, f"{query} AND fact = ?", (key, fact))
        else:
            found = fetch(connection, query, (key,))
        gone = {"job": key, "fact": fact} if kind == EVENT else {name: key}
        rows.append(_row(kind, dict(zip(fields, found[0], strict=True)) if found else gone))
    return rows


def has_purge(rows: Iterable[Row]) -> bool:
    """Return whether any of these rows deletes an event, which only a purge does."""
    return any(row.kind == EVENT and "event" not in json.loads(row.value) for row in rows)


def everything(connection: apsw.Connection) -> Iterator[Row]:
    """Yield the whole store as the server's rows."""
    for kind in KINDS:
        source, _, fields = _SOURCES[kind]
        order = {FACT: "ORDER BY stamp", EVENT: "ORDER BY row"}.get(kind, "")
        for values in connection.execute(f"SELECT {', '.join(fields)} FROM {source} {order}"):
            yield _row(kind, dict(zip(fields, values, strict=True)))


def all_pages(connection: apsw.Connection) -> Iterator[list[Row]]:
    """Yield the whole store in pages, and tell the current stage how many rows have gone."""
    counts = (f"(SELECT count(*) FROM {source})" for source, _, _ in _SOURCES.values())
    done, total = 0, connection.execute(f"SELECT {' + '.join(counts)}").get
    for page in paged(everything(connection)):
        yield page
        stages.advance(done := done + len(page), total)


def paged(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Group rows into pages that are small enough for one round trip."""
    page: list[Row] = []
    size = 0
    for row in rows:
        page.append(row)
        if (size := size + len(row.value)) > _PAGE_CHARACTERS or len(page) == _PAGE_ROWS:
            yield page
            page, size = [], 0
    if page:
        yield page


def checksum(rows: Iterable[Row]) -> int:
    """Return a checksum of rows that does not depend on their order, and ignores deletions."""
    live = (row for row in rows if len(json.loads(row.value)) == len(_SOURCES[row.kind][2]))
    return sum(int.from_bytes(hashlib.sha256(row.value.encode()).digest()) for row in live)


def clear(connection: apsw.Connection) -> None:
    """Empty the replica and give it a new epoch."""
    for table in column(connection, "SELECT name FROM main.sqlite_schema WHERE type = 'table'"):
        if table not in _NEVER_CLEARED:
            connection.execute(f"DELETE FROM {table}")
    connection.execute("UPDATE meta SET epoch = lower(hex(randomblob(8)))")


class Arrivals:
    """Rows from the server on their way into a replica.

    `store` writes them at once. `derive` is a separate step, so that a writer can put it off until
    the team is not waiting for its lock.
    """

    def __init__(self, snapshot: FactSnapshot, heartbeat: Callable[[], object]) -> None:
        self._heartbeat = heartbeat
        self._snapshot, self._connection = snapshot, snapshot.connection
        self._fact_ids: dict[str, None] = {}  # a set that keeps the order of arrival
        self._is_purged = False

    def store(self, pages: Iterable[Sequence[Row]]) -> None:
        """Write rows to their tables.

        Raise ValueError, KeyError or TypeError if a row is not what a writer sent.
        """
        tiers = []
        for kind, _, text in chain.from_iterable(pages):
            self._heartbeat()
            value = json.loads(text)
            if kind in (FACT, EVENT) and value.get("record"):
                decode_record(value["record"])
            if kind == TIER:  # its fact may have changed since, and so come after it
                tiers.append((value["id"], value.get("tier")))
            elif kind == USAGE:
                self._store_usage(value["id"], value.get("record"))
            elif kind == EVENT and "event" not in value:
                query = "DELETE FROM history WHERE fact = :fact AND job = :job"
                self._connection.execute(query, value)
                self._is_purged = True
            else:
                self._insert(kind, value)
        usage.make_active(self._connection, [id for id, _ in tiers])
        query = "INSERT INTO tiers SELECT row, ?2 FROM facts WHERE id = ?1 AND ?2"
        self._connection.executemany(query, tiers)

    @not_collecting()
    def derive(self) -> None:
        """Build the glyphs, regions, postings and claims of the facts that were stored."""
        ids = list(self._fact_ids)
        if len(ids) > _DERIVED_AT_ONCE:
            with stages.stage("Indexing the team's facts"):
                for start in range(0, len(ids), _DERIVED_AT_ONCE):
                    stages.advance(start, len(ids))
                    self._derive(ids[start : start + _DERIVED_AT_ONCE])
        elif ids:
            self._derive(ids)
        if self._is_purged:
            postings.scrub(self._connection)

    def _derive(self, ids: list[str]) -> None:
        query = f"SELECT id, row FROM facts WHERE id {IN_LIST}"
        row_of = dict(fetch(self._connection, query, (json.dumps(ids),)))
        rows = [row_of[id] for id in ids]
        versions = self._snapshot.versions(rows)
        writes.derive(self._connection, {row: versions[row] for row in rows})
        postings.seal(self._connection)
        self._heartbeat()

    def _insert(self, kind: str, value: dict[str, Any]) -> None:
        """Insert an event or a job, or insert or update a fact."""
        if kind == FACT:
            self._fact_ids[value["id"]] = None
        self._connection.execute(_insertion(kind), [value[field] for field in _SOURCES[kind][2]])

    def _store_usage(self, id: str, record: str | None) -> None:
        old = usage.read(self._connection, [id]).get(id, Usage())
        usage.write(self._connection, id, old, usage.parse(id, record) if record else Usage())


@cache
def _insertion(kind: str) -> str:
    """Return the SQL that stores a row of this kind, given its fields."""
    table, _, fields = _SOURCES[kind]
    query = f"INSERT INTO {table} ({', '.join(fields)}) VALUES ({', '.join('?' * len(fields))})"
    updates = ", ".join(f"{field} = excluded.{field}" for field in fields)
    return f"{query} ON CONFLICT DO UPDATE SET {updates}" if kind == FACT else query


def _row(kind: str, value: dict[str, Any]) -> Row:
    """Build the server's row from a table row's fields."""
    key = hashlib.sha256(value[_SOURCES[kind][1]].encode()).hexdigest()[:32]
    return Row(kind, key, json.dumps(value, ensure_ascii=False, separators=(",", ":")))
