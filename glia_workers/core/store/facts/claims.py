"""The rows of claims, which find the facts that speak of the same thing."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Any

import apsw

from glia_workers.core.cognition.claims.claim import Claim
from glia_workers.core.cognition.consistency import RIVALS, FactClaim
from glia_workers.core.errors import DamagedError
from glia_workers.core.store.sqlite.rows import fetch

_MOST_KEYS = 512  # how many subjects `around` follows from one fact
_SELECT = "SELECT c.stamp, id, c.row, claim FROM claims c JOIN facts f ON f.row = c.fact"


def write(connection: apsw.Connection, fact: int, claims: Sequence[Claim]) -> None:
    """Replace the claims of the fact with this row. Each is stored once for each of its keys."""
    connection.execute("DELETE FROM claims WHERE fact = ?", (fact,))
    rows = [
        (_hash(key), fact, json.dumps(claim, ensure_ascii=False, separators=(",", ":")))
        for claim in claims
        for key in claim.keys
    ]
    query = "INSERT INTO claims SELECT NULL, ?1, row, stamp, ?3 FROM facts WHERE row = ?2"
    connection.executemany(query, rows)


def around(connection: apsw.Connection, id: str) -> list[FactClaim]:
    """Return the claims that are connected to a fact by shared keys, newest first.

    The fact's own are among them, unless no other fact speaks of the same thing.
    """
    has_rival = "SELECT 1 FROM claims o WHERE o.key = c.key AND o.fact != c.fact"
    own = fetch(connection, f"{_SELECT} WHERE id = ? AND EXISTS ({has_rival})", (id,))
    rows = set(own)
    keys = list(dict.fromkeys(key for each in _parse(own) for key in each.claim.keys))
    for key in keys:  # the list grows as the loop finds more
        query = f"{_SELECT} WHERE key = ? ORDER BY c.stamp DESC, c.row DESC LIMIT {RIVALS}"
        found = fetch(connection, query, (_hash(key),))
        rows.update(found)
        further = (k for each in _parse(found) for k in each.claim.keys if k not in keys)
        keys += list(dict.fromkeys(further))[: max(_MOST_KEYS - len(keys), 0)]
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
