"""The rows of claims, which find the facts that speak of the same thing."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Any

import apsw

from glia_workers.core.cognition.claims.claim import RELATION, Claim
from glia_workers.core.cognition.consistency import RIVALS, FactClaim
from glia_workers.core.errors import DamagedError
from glia_workers.core.store.sqlite.rows import fetch

_SELECT = "SELECT c.stamp, id, c.row, claim FROM claims c JOIN facts f ON f.row = c.fact"
_IS_RELATION = f"""instr(claim, '","{RELATION}","')"""  # the sort follows the key
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode

Encoded = list[tuple[int, str]]  # the hash of a key, and the claim as JSON


def write(connection: apsw.Connection, fact: int, claims: Sequence[Claim]) -> None:
    """Replace the claims of the fact with this row."""
    connection.execute("DELETE FROM claims WHERE fact = ?", (fact,))
    add(connection, [(fact, encoded(claims))])


def encoded(claims: Sequence[Claim]) -> Encoded:
    """Return claims as they are stored: once for each of their keys."""
    return [(_hash(key), _to_json(claim)) for claim in claims for key in claim.keys]


def add(connection: apsw.Connection, by_fact: Iterable[tuple[int, Encoded]]) -> None:
    """Store the claims of facts that have none, each given with the fact's row."""
    query = "INSERT INTO claims SELECT NULL, ?1, row, stamp, ?2 FROM facts WHERE row = ?3"
    connection.executemany(query, ((*claim, fact) for fact, own in by_fact for claim in own))


def contestable(connection: apsw.Connection, id: str) -> list[FactClaim]:
    """Return those of a fact's claims that could be in a conflict.

    Another fact must speak of the same thing. A relation also needs another claim at each end, or
    it is on no cycle.
    """
    others = "SELECT 1 FROM claims o WHERE o.key = c.key AND o.fact != c.fact"
    own = _parse(fetch(connection, f"{_SELECT} WHERE id = ? AND EXISTS ({others})", (id,)))
    second = "SELECT 1 FROM claims WHERE key = ? LIMIT 1 OFFSET 1"
    return [
        each
        for each in own
        if all(fetch(connection, second, (_hash(key),)) for key in each.claim.keys)
    ]


def connected(connection: apsw.Connection, start: str) -> list[FactClaim]:
    """Return the claims about a key and about all that relations join to it, newest first.

    Each key gives all of its relations, and its newest `RIVALS` other claims.
    """
    relations = f"{_SELECT} WHERE key = ? AND {_IS_RELATION}"
    newest = f"{_SELECT} WHERE key = ? AND NOT {_IS_RELATION} ORDER BY c.stamp DESC, c.row DESC"
    rows, waiting, seen = [], [start], {start}
    while waiting:
        key = (_hash(waiting.pop()),)
        related = fetch(connection, relations, key)
        rows += related + fetch(connection, f"{newest} LIMIT {RIVALS}", key)
        further = {key for each in _parse(related) for key in each.claim.keys} - seen
        seen |= further
        waiting += further
    return _parse(rows)


def shared(connection: apsw.Connection) -> list[FactClaim]:
    """Return every claim about something that another fact speaks of too, newest first."""
    several = "SELECT key FROM claims GROUP BY key HAVING min(fact) < max(fact)"
    return _parse(fetch(connection, f"{_SELECT} WHERE key IN ({several})"))


def _parse(rows: Iterable[Any]) -> list[FactClaim]:
    """Turn rows of `_SELECT` into claims, newest first and without repeats."""
    found = []
    for _, id, _, text in sorted(rows, reverse=True):
        try:
            parts: list[Any] = [tuple(p) if isinstance(p, list) else p for p in json.loads(text)]
            found.append(FactClaim(id, Claim(*parts)))
        except (ValueError, TypeError) as error:
            raise DamagedError(f"a claim of {id!r} cannot be read") from error
    return list(dict.fromkeys(found))


def _hash(key: str) -> int:
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:6], signed=True)
