"""The search index of commits: for each key, the commits that have it.

A key is a term, a file's path after `FILE`, or an author after `AUTHOR`. A posting is one 32-bit
number: a commit's row times 16, plus a strength from 1 to 15. A query reads one short blob for each
of its terms and adds them up with numpy, in about a tenth of the time that FTS5 takes to rank.
"""

import json
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

import apsw
import numpy as np
from numpy.typing import NDArray

from glia_workers.core.errors import DamagedError
from glia_workers.core.store.sqlite.rows import IN_LIST, fetch

FILE, AUTHOR = "/", "@"  # no term starts with either
FULL = 15  # the strength of a term in a commit's subject
# What a commit did to a file. These take the place of the strength under a file's key.
CHANGED, MOVED_AWAY, ADDED, MOVED_HERE = 1, 2, 3, 4

_BLOCK = 16_384  # rows whose postings share a blob, so that adding one rewrites little
_TRAILER = re.compile(r"^(?:[\w-]+-by|change-id|git-svn-id): .*\n?", re.IGNORECASE | re.MULTILINE)
_MAY_HAVE_A_TRAILER = re.compile(r"-(?:[Bb]y|[Ii]d): ")  # far quicker to look for

Rows = NDArray[np.intp]


class Postings(NamedTuple):
    """The commits that have one key. Some may since have been removed."""

    rows: Rows
    strengths: NDArray[np.integer]


def subject_and_body(message: str) -> tuple[str, str]:
    """Return a message's first line, and the rest without trailers such as `Signed-off-by`."""
    subject, _, body = message.partition("\n")
    return subject, _TRAILER.sub("", body) if _MAY_HAVE_A_TRAILER.search(body) else body


def add(connection: apsw.Connection, postings: Iterable[tuple[str, bytes]], last_row: int) -> None:
    """Append postings to the stored ones. `last_row` is the highest row among them."""
    query = """INSERT INTO postings VALUES (?, ?, ?)
        ON CONFLICT DO UPDATE SET data = CAST(data || excluded.data AS BLOB)"""
    block = last_row // _BLOCK
    connection.executemany(query, ((key, block, data) for key, data in postings))


def of(connection: apsw.Connection, keys: Collection[str]) -> dict[str, Postings]:
    """Return the postings of those of these keys that have any."""
    query = f"SELECT key, data FROM postings WHERE key {IN_LIST}"
    return _decoded(fetch(connection, query, (json.dumps(list(keys)),)))


def keys_after(connection: apsw.Connection, sign: str) -> list[str]:
    """Return every file or every author, given `FILE` or `AUTHOR`."""
    query = "SELECT DISTINCT substr(key, 2) FROM postings WHERE key > ? AND key < ?"
    return [key for (key,) in fetch(connection, query, (sign, chr(ord(sign) + 1)))]


def _decoded(stored: list[tuple[str, bytes]]) -> dict[str, Postings]:
    blobs: dict[str, bytes] = {}
    try:
        for key, data in stored:
            blobs[key] = blobs.get(key, b"") + data
        numbers = {key: np.frombuffer(data, np.uint32) for key, data in blobs.items()}
    except (TypeError, ValueError) as error:
        raise DamagedError("its search index cannot be read") from error
    return {key: Postings((n >> 4).astype(np.intp), n & 15) for key, n in numbers.items()}
