"""The queue's table. A job stays in it until it is acknowledged; taking one only leases it."""

import json
import os
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import apsw

from glia_workers.core.errors import DamagedError
from glia_workers.core.store.sqlite.database import Database, check_pages
from glia_workers.core.store.sqlite.migrations import Schema
from glia_workers.core.store.sqlite.rows import fetch
from glia_workers.core.text import times
from glia_workers.tasks.queue.job import Job

SCHEMA = Schema(
    name="job queue",
    application_id=int.from_bytes(b"GLIq"),
    migrations=(
        """
        CREATE TABLE clock (epoch TEXT NOT NULL, stamp INTEGER NOT NULL, done INTEGER NOT NULL);
        INSERT INTO clock VALUES (lower(hex(randomblob(8))), 0, 0);
        CREATE TABLE jobs (
            stamp INTEGER PRIMARY KEY,
            uuid TEXT NOT NULL UNIQUE,
            kind TEXT NOT NULL,
            key TEXT NOT NULL,
            priority INTEGER NOT NULL,
            ordered INTEGER NOT NULL,
            weight INTEGER NOT NULL,
            attempts INTEGER NOT NULL DEFAULT 0,
            leased_until REAL NOT NULL DEFAULT 0,  -- also delays a retry; 0 if never leased
            holder INTEGER,
            dead INTEGER NOT NULL DEFAULT 0,
            error TEXT,
            payload TEXT NOT NULL
        );
        CREATE INDEX jobs_in_order ON jobs (priority DESC, stamp) WHERE NOT dead;
        CREATE INDEX jobs_by_key ON jobs (key, kind);
        """,
    ),
    remedy="run `glia doctor --repair` to start a new one",
)

_BATCH_BYTES = 256 * 1024  # a few tenths of a second of work, so urgent jobs never wait long
_SUSPECT_ATTEMPTS = 2  # a job tried this often runs alone, so that it cannot fail others
_LONGEST_LEASE = 600  # a lease further off than this was written before the clock was set back
_SHORT_PATIENCE = 1.0  # seconds to wait for the lock if giving up only means a redelivery
_COLUMNS = """stamp, uuid, kind, key, priority, ordered, weight,
    attempts, leased_until, holder, dead, error, payload"""
_INSERT = f"INSERT OR IGNORE INTO jobs ({_COLUMNS}) VALUES ({', '.join('?' * 13)})"
_to_json = json.JSONEncoder(ensure_ascii=False).encode
_SELECT_JOBS = "SELECT kind, key, payload, priority, ordered, weight, uuid, stamp FROM jobs"
# A job is free if it has no current lease, and is not waiting for a retry.
_FREE = f"(leased_until <= :now OR leased_until > :now + {_LONGEST_LEASE})"
# Offline, the jobs that would change the project's facts must wait. Global facts need no server.
_WANTED = """kind IN (SELECT value FROM json_each(:kinds))
    AND NOT (key || ':' GLOB 'project:*' AND kind IN (SELECT value FROM json_each(:held_back)))"""
_LISTED = "uuid IN (SELECT value FROM json_each(:uuids))"
_STAMPED = "stamp IN (SELECT value FROM json_each(:stamps))"
_STATE = f"""CASE WHEN dead THEN 'failed' WHEN holder IS NOT NULL AND NOT {_FREE} THEN 'running'
    WHEN error IS NOT NULL THEN 'retrying' ELSE 'waiting' END"""


@dataclass(frozen=True, slots=True)
class JobReport:
    """A job that is not done, as `glia jobs` shows it."""

    id: str
    kind: str
    about: str
    state: str  # waiting, running, retrying or failed
    attempts: int
    queued_at: str
    error: str | None
    content: str | None  # a fact's whole text, so that it can be rescued


@dataclass(frozen=True, slots=True)
class Backlog:
    """The number of jobs in each state."""

    waiting: int = 0
    running: int = 0
    retrying: int = 0
    failed: int = 0

    @property
    def unfinished(self) -> int:
        return self.waiting + self.running + self.retrying


class Kind(Protocol):
    """What the ledger must know of a kind of job. `tasks.jobs.kind.JobKind` explains each."""

    @property
    def name(self) -> str: ...
    @property
    def needs_server(self) -> bool: ...
    @property
    def least_priority(self) -> int: ...
    @property
    def batch(self) -> int: ...


class Ledger:
    """The table of jobs. Methods that take `kinds` take their names."""

    def __init__(self, path: Path, kinds: Collection[Kind], *, writable: bool = True) -> None:
        self.database = Database(path, SCHEMA, writable=writable)
        self._least_priority = {kind.name: kind.least_priority for kind in kinds}
        self._batch = {kind.name: kind.batch for kind in kinds}
        self._needing_server = json.dumps([kind.name for kind in kinds if kind.needs_server])

    def add(self, jobs: Sequence[Job], *, after: int = 0, lease: float = 0) -> None:
        """Queue all the jobs or none, with stamps later than `after`.

        With `lease`, they start out leased to this process for that many seconds.
        """
        # Only facts are synced. A lost file job costs nothing: the next scan makes it again.
        with self.database.write(sync=any(job.ordered for job in jobs)) as connection:
            last = connection.execute("SELECT stamp FROM clock").get
            stamp = max(time.time_ns() // 1000, last, after)
            held = (1, time.time() + lease, os.getpid()) if lease else (0, 0, None)
            for job in jobs:
                payload = _to_json(job.payload)
                if not job.ordered and _merge_into_twin(connection, job, payload):
                    continue
                stamp += 1
                what = (stamp, job.uuid, job.kind, job.key, job.priority, job.ordered, job.weight)
                connection.execute(_INSERT, (*what, *held, False, None, payload))
            connection.execute("UPDATE clock SET stamp = ?", (stamp,))

    def reserve(
        self, kinds: Collection[str], lease: float, max_attempts: int, *, offline: bool = False
    ) -> list[Job]:
        """Lease the most urgent job, and with it those like it that fit one commit."""
        with self.database.read() as connection:  # an idle worker takes no lock
            if not self._ready(connection, kinds, offline, 1).fetchall():
                return []
        with self.database.write(sync=False) as connection:
            with closing(self._ready(connection, kinds, offline)) as ready:
                stamps = json.dumps(_first_batch(ready, self._batch))
            # Attempts are counted here, so a job that kills its worker runs out of them too.
            died = "dead = 1, holder = NULL, error = 'its worker died or hung on every attempt'"
            leased = "attempts = attempts + 1, leased_until = :until, holder = :holder"
            connection.execute(
                f"UPDATE jobs SET {died} WHERE {_STAMPED} AND attempts >= {max_attempts:d};"
                f" UPDATE jobs SET {leased} WHERE {_STAMPED} AND NOT dead",
                {"stamps": stamps, "until": time.time() + lease, "holder": os.getpid()},
            )
            return _jobs(connection, f"{_STAMPED} AND NOT dead", stamps=stamps)

    def with_predecessors(self, job: Job) -> list[Job]:
        """Return a job and the earlier ordered jobs of its key, oldest first.

        Jobs that another process holds are included, and failed ones are not.
        """
        condition = """key = :key AND ordered AND NOT dead
            AND stamp <= (SELECT stamp FROM jobs WHERE uuid = :uuid)"""
        return self._find(condition, key=job.key, uuid=job.uuid)

    def ack(self, uuids: Sequence[str]) -> None:
        """Remove jobs from the queue, and count them as done."""
        with self.database.write(sync=False, patience=_SHORT_PATIENCE) as connection:
            connection.execute(f"DELETE FROM jobs WHERE {_LISTED}", {"uuids": json.dumps(uuids)})
            connection.execute("UPDATE clock SET done = done + changes()")

    def renew(self, uuids: Sequence[str], lease: float) -> None:
        """Extend this process's leases on these jobs."""
        self._update_held(uuids, "leased_until = :now + :lease", lease=lease)

    def postpone(self, uuids: Sequence[str], delay: float, error: str | None) -> None:
        """Give jobs back without using up an attempt: the fault was not theirs."""
        changes = "attempts = max(attempts - 1, 0), leased_until = :now + :delay, holder = NULL"
        self._update_held(uuids, f"{changes}, error = :error", delay=delay, error=error)

    def fail(self, uuids: Sequence[str], error: str, max_attempts: int, wait: float = 0) -> None:
        """Record a failed attempt, and delay the retry by moving the lease.

        The delay grows with each attempt, and a job that has used up its attempts is marked failed.
        """
        delay = f"min(max(0.1 * (1 << min(attempts, 8)), :wait * attempts), {_LONGEST_LEASE - 1})"
        changes = f"leased_until = :now + {delay}, holder = NULL, error = :error"
        changes += ", dead = attempts >= :most"
        self._update_held(uuids, changes, error=error, most=max_attempts, wait=wait)

    def payload(self, uuid: str) -> dict[str, Any] | None:
        """Return a job's payload as it is stored now, or None if the job is gone."""
        found = self._find("uuid = :uuid", uuid=uuid)
        return found[0].payload if found else None

    def save(self, uuid: str, payload: dict[str, Any]) -> bool:
        """Replace a job's payload durably. Return False if the job is gone."""
        with self.database.write(patience=_LONGEST_LEASE) as connection:
            text = json.dumps(payload, ensure_ascii=False)
            connection.execute("UPDATE jobs SET payload = ? WHERE uuid = ?", (text, uuid))
            return connection.changes() > 0

    def has(self, key: str) -> bool:
        """Return whether a job with this key is queued and has not failed."""
        return bool(self._fetch("SELECT 1 FROM jobs WHERE key = :key AND NOT dead", key=key))

    def release(self, kind: str) -> None:
        """Give back the jobs of a kind that this process holds, as it is about to stop."""
        if held := self._find("kind = :kind AND holder = :us", kind=kind, us=os.getpid()):
            self.postpone([job.uuid for job in held], 0, None)

    def holders(self) -> dict[int, list[str]]:
        """Map each process's id to the keys of the unordered jobs that it has leased."""
        held: dict[int, list[str]] = {}
        query = "SELECT holder, key FROM jobs WHERE holder IS NOT NULL AND NOT ordered"
        for holder, key in self._fetch(query):
            held.setdefault(holder, []).append(key)
        return held

    def expire(self, holder: int) -> None:
        """End the leases of a process that is known to be dead."""
        with self.database.write(sync=False, patience=_SHORT_PATIENCE) as connection:
            query = "UPDATE jobs SET leased_until = 1, holder = NULL WHERE holder = ?"
            connection.execute(query, (holder,))

    def revive(self, uuids: Sequence[str]) -> None:
        """Give those of these jobs that have failed a fresh set of attempts."""
        with self.database.write() as connection:
            changes = "dead = 0, attempts = 0, leased_until = 1, holder = NULL, error = NULL"
            _update(connection, changes, uuids, where="dead")

    def erase(self, keys: Sequence[tuple[str, str]]) -> None:
        """Delete ordered jobs, failed ones too. A pair is a key and a prefix of numbered keys."""
        query = "DELETE FROM jobs WHERE ordered AND (key = ?1 OR key BETWEEN ?2 AND ?2 || ':')"
        with self.database.write() as connection:
            connection.executemany(query, keys)

    def clock(self) -> tuple[str, int]:
        """Return this queue file's epoch and its latest stamp."""
        epoch, stamp = self._fetch("SELECT epoch, stamp FROM clock")[0]
        return epoch, stamp

    def unfinished(
        self, kinds: Collection[str], up_to: int = 2**62, within: float = 1e9, offline: bool = False
    ) -> int:
        """Count the jobs up to a stamp, leaving out retries more than `within` seconds away."""
        query = f"""SELECT count(*) FROM jobs WHERE NOT dead AND stamp <= :up_to AND {_WANTED}
            AND (holder NOT NULL OR leased_until <= :now + :within)"""
        rows = self._fetch(query, up_to=up_to, within=within, **self._wanted(kinds, offline))
        return int(rows[0][0])

    def done(self) -> int:
        """Return how many jobs have left this queue."""
        return int(self._fetch("SELECT done FROM clock")[0][0])

    def backlog(self) -> Backlog:
        counts = self._fetch(f"SELECT {_STATE}, count(*) FROM jobs GROUP BY 1", now=time.time())
        return Backlog(**dict(counts))

    def reports(self, state: str | None = None, limit: int = -1) -> list[JobReport]:
        """Describe the jobs: failed ones first, then retries, then the rest as they will run."""
        query = f"""SELECT uuid, kind, key, {_STATE} AS state, attempts, stamp, error,
                iif(json_valid(payload), payload ->> '$.fact.content', payload)
            FROM jobs WHERE state = coalesce(:state, state)
            ORDER BY dead DESC, error IS NULL, priority DESC, stamp LIMIT :limit"""
        rows = self._fetch(query, now=time.time(), state=state, limit=limit)
        return [self._report(*row) for row in rows]

    def verify(self) -> None:
        """Raise DamagedError if the queue's file is damaged."""
        with self.database.read() as connection:
            check_pages(connection)

    def readable_facts(self) -> list[Any]:
        """Return the rows of the ordered jobs that a damaged queue still yields.

        The table is read from both ends, to get the rows on either side of the damage.
        """
        rows = {}
        for order in ("ASC", "DESC"):
            query = f"SELECT {_COLUMNS} FROM jobs NOT INDEXED WHERE ordered ORDER BY stamp {order}"
            with suppress(DamagedError), self.database.read() as connection:
                for row in connection.execute(query):
                    rows[row[0]] = row
        return list(rows.values())

    def put_back(self, rows: Sequence[Any]) -> None:
        """Queue the rows that `readable_facts` rescued, with the stamps that they had."""
        with self.database.write() as connection:
            connection.executemany(_INSERT, rows)
            connection.execute(
                "UPDATE clock SET stamp = (SELECT coalesce(max(stamp), 0) FROM jobs)"
            )

    def _fetch(self, query: str, **values: Any) -> list[Any]:
        with self.database.read() as connection:
            return fetch(connection, query, values)

    def _find(self, condition: str, **values: Any) -> list[Job]:
        with self.database.read() as connection:
            return _jobs(connection, condition, **values)

    def _wanted(self, kinds: Collection[str], offline: bool) -> dict[str, object]:
        """Return the values that `_WANTED` and `_FREE` are bound to."""
        held_back = self._needing_server if offline else "[]"
        return {"kinds": json.dumps(list(kinds)), "held_back": held_back, "now": time.time()}

    def _ready(
        self, connection: apsw.Connection, kinds: Collection[str], offline: bool, limit: int = -1
    ) -> apsw.Cursor:
        """Select the jobs that are free and have no earlier one to wait for, most urgent first."""
        # The bound keeps whoever wants only facts from looking through a scan's backlog.
        least = min(self._least_priority[kind] for kind in kinds)
        query = f"""SELECT stamp, kind, priority, attempts, weight
            FROM jobs j INDEXED BY jobs_in_order WHERE NOT dead
            AND priority >= {least:d} AND {_FREE} AND {_WANTED}
            AND NOT (ordered AND EXISTS (
                SELECT 1 FROM jobs e INDEXED BY jobs_by_key
                WHERE e.key = j.key AND e.ordered AND e.stamp < j.stamp AND NOT e.dead
            )) ORDER BY priority DESC, stamp LIMIT {limit:d}"""
        return connection.execute(query, self._wanted(kinds, offline))

    def _report(self, *row: Any) -> JobReport:
        uuid, kind, key, state, attempts, stamp, error, text = row
        if kind not in self._least_priority:
            error = "this release does not know this kind of job; it waits for a newer one"
        return JobReport(uuid, kind, key, state, attempts, times.from_stamp(stamp), error, text)

    def _update_held(self, uuids: Sequence[str], changes: str, **values: object) -> None:
        """Update those of these jobs that this process holds.

        A job whose lease has passed to another process is left to that process.
        """
        with self.database.write(sync=False, patience=_SHORT_PATIENCE) as connection:
            _update(connection, changes, uuids, where="holder = :us", us=os.getpid(), **values)


def _merge_into_twin(connection: apsw.Connection, job: Job, payload: str) -> bool:
    """Let an identical queued job stand for this one, and return whether there was one.

    A twin that was ever leased does not count, since it may already have read its input. Failed
    jobs of the same key and kind are deleted.
    """
    connection.execute("DELETE FROM jobs WHERE key = ? AND kind = ? AND dead", (job.key, job.kind))
    connection.execute(
        "UPDATE jobs SET priority = max(priority, ?)"
        " WHERE key = ? AND kind = ? AND payload = ? AND leased_until = 0",
        (job.priority, job.key, job.kind, payload),
    )
    return connection.changes() > 0


def _first_batch(ready: Iterable[Any], most: Mapping[str, int]) -> list[int]:
    """Return the stamps of the first ready job and of those that can share its commit."""
    batch: list[int] = []
    total, first = 0, None
    for stamp, kind, priority, attempts, weight in ready:
        total += weight
        first = first or (kind, priority)
        is_suspect = attempts >= _SUSPECT_ATTEMPTS
        if batch and ((kind, priority) != first or is_suspect or total > _BATCH_BYTES):
            break
        batch.append(stamp)
        if is_suspect or len(batch) == most[kind]:
            break
    return batch


def _update(
    connection: apsw.Connection, changes: str, uuids: Sequence[str], where: str, **values: Any
) -> None:
    """Apply an SQL `SET` clause to those of these jobs that meet `where`."""
    bound = {"now": time.time(), "uuids": json.dumps(uuids), **values}
    connection.execute(f"UPDATE jobs SET {changes} WHERE {_LISTED} AND {where}", bound)


def _jobs(connection: apsw.Connection, condition: str, **values: str) -> list[Job]:
    """Return the jobs that meet an SQL condition, oldest first."""
    rows = connection.execute(f"{_SELECT_JOBS} WHERE {condition} ORDER BY stamp", values)
    return [Job(kind, key, _parse_payload(text), *rest) for kind, key, text, *rest in rows]


def _parse_payload(text: str) -> dict[str, Any]:
    """Parse a payload. An unreadable one becomes empty, so its job fails and blocks nothing."""
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError):
        return {}
