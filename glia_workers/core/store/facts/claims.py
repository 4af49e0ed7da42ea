"""The rows of claims, which find the facts that speak of the same thing."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Any

import apsw

from glia_workers.core.cognition.claims.claim import Claim
from glia_workers.core.cognition.consistency import RIVALS, Said
from glia_workers.core.errors import DamagedError
from glia_workers.core.store.sqlite.rows import fetch

_MOST_KEYS = 512  # how far one fact's component is followed
_SELECT = "SELECT c.stamp, id, c.row, claim FROM claims c JOIN facts f ON f.row = c.fact"


def write(connection: apsw.Connection, fact: int, claims: Sequence[Claim]) -> None:
    connection.execute("DELETE FROM claims WHERE fact = ?", (fact,))
    rows = [
        (_hash(key), fact, json.dumps(claim, ensure_ascii=False, separators=(",", ":")))
        for claim in claims
        for key in claim.keys
    ]
    connection.executemany(
        "INSERT INTO claims SELECT NULL, ?1, row, stamp, ?3 FROM facts WHERE row = ?2", rows
    )


def around(connection: apsw.Connection, id: str) -> list[Said]:
    """Newest first: a fact's claims and those that they are connected to, if there are any."""
    own = fetch(
        connection,
        f"{_SELECT} WHERE id = ? AND EXISTS ("
        "SELECT 1 FROM claims o WHERE o.key = c.key AND o.fact != c.fact)",
        (id,),
    )
    rows = set(own)
    keys = list(dict.fromkeys(key for each in _said(own) for key in each.claim.keys))
    for key in keys:
        query = f"{_SELECT} WHERE key = ? ORDER BY c.stamp DESC, c.row DESC LIMIT {RIVALS}"
        found = fetch(connection, query, (_hash(key),))
        rows.update(found)
        joined = (k for each in _said(found) for k in each.claim.keys if k not in keys)
        keys += list(dict.fromkeys(joined))[: max(_MOST_KEYS - len(keys), 0)]
    return _said(rows)


def shared(connection: apsw.Connection) -> list[Said]:
    """Newest first: every claim about something that another fact speaks of too."""
    several = "SELECT key FROM claims GROUP BY key HAVING min(fact) < max(fact)"
    return _said(fetch(connection, f"{_SELECT} WHERE key IN ({several})"))


def _said(rows: Iterable[Any]) -> list[Said]:
    found = []
    for _, id, _, text in sorted(rows, reverse=True):
        try:
            parts: list[Any] = [tuple(p) if isinstance(p, list) else p for p in json.loads(text)]
            found.append(Said(id, Claim(*parts)))
        except (ValueError, TypeError) as error:
            raise DamagedError(f"a claim of {id!r} cannot be read") from error
    return list(dict.fromkeys(found))


def _hash(key: str) -> int:
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:6], signed=True)
