"""The search index of commits: for each key, the commits that have it.

A key is a term, a file's path after `FILE`, or an author after `AUTHOR`. A posting is one 32-bit
number: a commit's row times 16, plus a strength from 1 to 15. A query reads one short blob for each
of its terms and adds them up with numpy, in about a tenth of the time that FTS5 takes to rank.
"""

import json
import re
from array import array
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import partial
from typing import NamedTuple

import apsw
import numpy as np
from numpy.typing import NDArray

from glia_workers.core.errors import DamagedError
from glia_workers.core.hdm import tokens
from glia_workers.core.hdm.memo import memo
from glia_workers.core.store.sqlite.rows import IN_LIST, fetch
from glia_workers.core.system.git_log import Commit

FILE, AUTHOR = "/", "@"  # no term starts with either
FULL = 15  # the strength of a term in a commit's subject
# What a commit did to a file. These take the place of the strength under a file's key.
CHANGED, ADDED, MOVED_HERE, MOVED_AWAY = 1, 2, 3, 4

_IN_BODY = 12  # the strength of a term that is only in a short body
_SHORT_BODY = 40  # terms; in a longer body each says less of what the commit is about
_IN_FILE_NAME = 7
_FEW_FILES = 8  # the names of more files than this say nothing of what a commit is about
_OF_A_MERGE = 0.7  # a merge mostly repeats the words of the commits that did the work
_BLOCK = 16_384  # rows whose postings share a blob, so that adding one rewrites little
_TRAILER = re.compile(r"^(?:[\w-]+-by|change-id|git-svn-id): .*\n?", re.IGNORECASE | re.MULTILINE)

Rows = NDArray[np.intp]


class Postings(NamedTuple):
    """The commits that have one key. Some may since have been removed."""

    rows: Rows
    strengths: NDArray[np.integer]


def subject_and_body(message: str) -> tuple[str, str]:
    """Return a message's first line, and the rest without trailers such as `Signed-off-by`."""
    subject, _, body = message.partition("\n")
    return subject, _TRAILER.sub("", body) if ": " in body else body


def inverted(commits: Mapping[int, Commit], into: "defaultdict[str, array[int]]") -> None:
    """Add the postings of commits, which are given by their rows, to those in `into`."""
    for row, commit in commits.items():
        start = row * 16
        for key, strength in _keys(commit).items():
            into[key].append(start + strength)


def empty() -> "defaultdict[str, array[int]]":
    """Return a collection of postings that has none yet."""
    return defaultdict(partial(array, "I"))


def _keys(commit: Commit) -> dict[str, int]:
    """Return each key of a commit with its strength."""
    subject, body = subject_and_body(commit.message)
    scale = _OF_A_MERGE if commit.is_merge else 1
    keys = {f"{AUTHOR}{commit.author}\n{commit.email}": FULL}
    if len(commit.files) <= _FEW_FILES:
        for path in commit.files:
            keys.update(_name_terms(path))
    if body:
        terms = set(tokens.terms(body))
        brevity = min(_SHORT_BODY / (len(terms) + 1), 1) ** 0.3
        keys.update(dict.fromkeys(terms, max(round(_IN_BODY * brevity * scale), 1)))
    keys.update(dict.fromkeys(tokens.terms(subject), round(FULL * scale)))
    for path, earlier in commit.renamed.items():
        keys[FILE + earlier], keys[FILE + path] = MOVED_AWAY, MOVED_HERE
    for path in commit.files:
        keys.setdefault(FILE + path, ADDED if path in commit.added else CHANGED)
    return keys


@memo(1 << 12)
def _name_terms(path: str) -> dict[str, int]:
    """Return the terms of a file's name without its suffix, each with its strength."""
    name = path.rpartition("/")[2]
    return dict.fromkeys(tokens.terms(name.rpartition(".")[0] or name), _IN_FILE_NAME)


def add(connection: apsw.Connection, postings: Mapping[str, "array[int]"], last_row: int) -> None:
    """Append postings to the stored ones. `last_row` is the highest row among them."""
    query = """INSERT INTO postings VALUES (?, ?, ?)
        ON CONFLICT DO UPDATE SET data = CAST(data || excluded.data AS BLOB)"""
    block = last_row // _BLOCK
    connection.executemany(query, ((key, block, postings[key]) for key in sorted(postings)))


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
