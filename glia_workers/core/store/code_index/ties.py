"""The ties that were worked out later, for facts that came without any.

They are derived from git or from the checkout, so they live in the code index, and the facts
themselves are not rewritten.
"""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import apsw

from glia_workers.core.model.fact import Fact
from glia_workers.core.model.ties import ties_of
from glia_workers.core.store.sqlite.rows import IN_LIST, column, fetch


class LateTie(NamedTuple):
    """What was found for one revision of a fact. The fields are the columns of `ties`."""

    fact: str
    revision: int
    confirmations: int  # one more makes the tie outdated
    tie: str | None  # None if the fact needs none, or no code fits it


class TieTables:
    """Reads and writes the index's tables of ties."""

    def __init__(self, connection: apsw.Connection) -> None:
        self._connection = connection

    def mark(self) -> str | None:
        """Return the fact store's state at the last whole pass, or None before the first scan."""
        mark: str | None = self._connection.execute("SELECT mark FROM ties_made").get
        return mark

    def of(self, fact: Fact) -> str | None:
        """Return the tie that was made for a fact, unless it was reworded or confirmed since."""
        query = "SELECT tie FROM ties WHERE fact = ? AND confirmations = ?"
        tie: str | None = self._connection.execute(query, (fact.id, fact.confirmations)).get
        return tie if tie and ties_of(fact.content, [tie]) else None

    def revisions(self, ids: Sequence[str]) -> dict[str, int]:
        """Return the revision of each of these facts when it was looked at, if it ever was."""
        query = f"SELECT fact, revision FROM ties WHERE fact {IN_LIST}"
        return dict(fetch(self._connection, query, (json.dumps(ids),)))

    def ids(self, after: str, most: int) -> list[str]:
        """Return up to `most` ids of facts that were looked at, in order, starting past `after`."""
        query = "SELECT fact FROM ties WHERE fact > ? ORDER BY fact LIMIT ?"
        return column(self._connection, query, after, most)

    def has_terms(self) -> bool:
        """Return whether any fact is tied to a place."""
        return bool(self._connection.execute("SELECT EXISTS (SELECT 1 FROM tie_terms)").get)

    def facts_with(self, terms: Sequence[str]) -> list[str]:
        """Return the ids of the facts that are tied to a place with one of these anchor terms."""
        query = f"SELECT DISTINCT fact FROM tie_terms WHERE term {IN_LIST}"
        return column(self._connection, query, json.dumps(terms))

    def write(self, found: Iterable[tuple[LateTie, list[str]]], gone: list[str], mark: str) -> None:
        """Store ties with their anchor terms, and remove those of facts that are gone."""
        execute = self._connection.execute
        for id in gone:
            execute(
                "DELETE FROM ties WHERE fact = ?; DELETE FROM tie_terms WHERE fact = ?", (id, id)
            )
        for late, terms in found:
            execute("INSERT OR REPLACE INTO ties VALUES (?, ?, ?, ?)", late)
            execute("DELETE FROM tie_terms WHERE fact = ?", (late.fact,))
            for term in set(terms):
                execute("INSERT INTO tie_terms VALUES (?, ?)", (term, late.fact))
        execute("UPDATE ties_made SET mark = ?", (mark,))
