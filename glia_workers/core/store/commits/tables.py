"""The tables of the commit index, and the records in them."""

import re
from datetime import UTC, datetime, timedelta, timezone
from typing import NamedTuple

from glia_workers.core.store.sqlite.migrations import Schema

_TABLES = """
CREATE TABLE state (
    epoch TEXT NOT NULL,
    revision INTEGER NOT NULL,
    head TEXT NOT NULL,
    branches TEXT NOT NULL,
    rules TEXT NOT NULL,
    is_cut INTEGER NOT NULL,
    unread INTEGER NOT NULL,
    problem TEXT
);
INSERT INTO state VALUES (lower(hex(randomblob(8))), 0, '', '', '', 0, 0, NULL);
-- The rows of the commits that the head has, newest first, as 32-bit numbers.
CREATE TABLE history (rows BLOB NOT NULL);
INSERT INTO history VALUES (x'');
-- Every commit that is wanted. One that is not in `commits` yet is unread.
CREATE TABLE hashes (
    row INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, since postings outlive their commit
    hash TEXT NOT NULL UNIQUE
);
CREATE TABLE commits (
    row INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    zone TEXT NOT NULL,
    author TEXT NOT NULL,
    message TEXT NOT NULL,
    files TEXT NOT NULL,
    renamed TEXT
);
CREATE TABLE postings (key TEXT NOT NULL, block INTEGER NOT NULL, data BLOB NOT NULL);
CREATE UNIQUE INDEX postings_by_key ON postings (key, block);
CREATE TABLE reverts (
    row INTEGER NOT NULL,
    named TEXT,    -- the hash that the message gives, or the start of it
    subject TEXT,  -- the subject that it quotes
    target INTEGER -- the row of the commit that was found by either
);
CREATE INDEX reverts_by_row ON reverts (row);
CREATE INDEX reverts_by_target ON reverts (target);
"""

SCHEMA = Schema(
    name="commit index",
    application_id=int.from_bytes(b"GLIh"),
    migrations=(_TABLES,),
    remedy="run `glia doctor --repair` to read the commits again",
    page_size=8192,
    precious=False,
)
_ZONE = re.compile(r"([+-])([01]\d)([0-5]\d)")


class State(NamedTuple):
    """How far the index has followed git."""

    epoch: str = ""
    revision: int = 0
    head: str = ""
    branches: str = ""  # a digest of the other branches' tips
    rules: str = ""  # a digest of all else that decides what is stored; a change starts afresh
    is_cut: bool = False  # whether the limit leaves out older commits
    unread: int = 0
    problem: str | None = None  # why git could not give the commits


class StoredCommit(NamedTuple):
    """A commit as the index has it."""

    row: int
    hash: str
    at: int
    zone: str
    author: str
    message: str
    files: str  # each path is followed by a NUL
    renamed: str | None  # a JSON object with the earlier path of each moved file

    @property
    def paths(self) -> list[str]:
        return self.files.split("\0")[:-1]

    @property
    def date(self) -> str:
        """The time in ISO 8601, in the author's zone."""
        zone = UTC
        if parts := _ZONE.fullmatch(self.zone):
            offset = timedelta(hours=int(parts[2]), minutes=int(parts[3]))
            zone = timezone(offset if parts[1] == "+" else -offset)
        return (datetime.fromtimestamp(0, zone) + timedelta(seconds=self.at)).isoformat()
