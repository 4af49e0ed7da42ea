"""Writing many new facts at once. The rows are those that `writes` gives for them one by one.

All that does not depend on the store is worked out beforehand, so the write lock is held only for
the inserts, and two processes can import side by side.
"""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import apsw

from glia_workers.core.cognition.claims.claim import Claim
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.glyph_builder import fact_glyphs
from glia_workers.core.store import glyphs
from glia_workers.core.store.facts import claims
from glia_workers.core.store.facts.records import encode_record
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.sqlite.rows import IN_LIST, column


class NewFact(NamedTuple):
    """A fact that the store has never had, with the job that creates it."""

    job: str
    stamp: int
    fact: Fact
    likeness: str
    claims: Sequence[Claim]


class Creations:
    """New facts that are ready to be written. They get regions of their own."""

    def __init__(self, snapshot: FactSnapshot, new: Sequence[NewFact]) -> None:
        self._epoch, self._tick, self._new = snapshot.epoch, snapshot.cognition.tick, new
        self._records = [encode_record(each.fact) for each in new]
        self._claims = [claims.encoded(each.claims) for each in new]
        made = fact_glyphs([(each.fact, each.stamp) for each in new])
        self._edit = glyphs.plan({}, [], made)
        self._links = {g.id: glyphs.plan({}, [], [], g.links) for g in made if g.links}

    def write(self, snapshot: FactSnapshot) -> None:
        """Write all the facts, or none if the store has met any of their ids or jobs meanwhile."""
        connection, new = snapshot.connection, self._new
        ids, jobs = [each.fact.id for each in new], [each.job for each in new]
        if snapshot.epoch != self._epoch or known_ids(connection, ids) or applied(connection, jobs):
            return
        first = (connection.execute("SELECT max(row) FROM facts").get or 0) + 1
        rows = range(first, first + len(new))
        stamps, likenesses = [each.stamp for each in new], [each.likeness for each in new]
        connection.executemany(
            "INSERT INTO facts (row, id, first_stamp, stamp, likeness, record, tick,"
            " revision, confirmations, writes, live, ancestors, published)"
            f" VALUES (?1, ?2, ?3, ?3, ?4, ?5, {self._tick:d}, 1, 0, 1, 1, '', 0)",
            zip(rows, ids, stamps, likenesses, self._records, strict=True),
        )
        connection.executemany(
            "INSERT INTO history VALUES (NULL, ?, 1, 'created', ?, ?, ?)",
            zip(ids, stamps, jobs, self._records, strict=True),
        )
        query = "INSERT INTO applied VALUES (?, ?, 'created', 1)"
        connection.executemany(query, zip(jobs, ids, strict=True))
        connection.execute("UPDATE meta SET stamp = max(stamp, ?)", (max(stamps),))
        claims.add(connection, zip(rows, self._claims, strict=True))
        row_of = dict(zip(ids, rows, strict=True))
        glyphs.write(connection, self._edit, glyphs.SHARED, row_of)
        for id, edit in self._links.items():
            glyphs.write(connection, edit, row_of[id], {})


def known_ids(connection: apsw.Connection, ids: Sequence[str]) -> set[str]:
    """Return those of these ids that a fact has had, or whose use is recorded."""
    return _found(connection, "facts", "id", ids) | _found(connection, "usage", "id", ids)


def known_likenesses(connection: apsw.Connection, likenesses: Iterable[str]) -> set[str]:
    """Return those of these likenesses that a fact has, whether it is live or not."""
    return _found(connection, "facts", "likeness", likenesses)


def applied(connection: apsw.Connection, jobs: Iterable[str]) -> set[str]:
    """Return those of these jobs that have had their effect."""
    return _found(connection, "applied", "job", jobs)


def count_outcomes(connection: apsw.Connection, jobs: Sequence[str]) -> Counter[str]:
    """Count those of these jobs that have had their effect, by how they ended."""
    query = f"SELECT status FROM applied WHERE job {IN_LIST}"
    return Counter(column(connection, query, json.dumps(jobs)))


def _found(connection: apsw.Connection, table: str, name: str, values: Iterable[str]) -> set[str]:
    query = f"SELECT {name} FROM {table} WHERE {name} {IN_LIST}"
    return set(column(connection, query, json.dumps(list(values))))
