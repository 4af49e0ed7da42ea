"""The tables of the conversation store. `core/store/schema` says how a format changes."""

from glia_workers.core.store.schema import SEARCH_INDEX
from glia_workers.core.store.sqlite.migrations import Schema

_TABLES = """
CREATE TABLE meta (epoch TEXT NOT NULL, revision INTEGER NOT NULL);
INSERT INTO meta VALUES (lower(hex(randomblob(8))), 0);

CREATE TABLE conversations (
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    client TEXT NOT NULL,
    session TEXT NOT NULL,
    folder TEXT,
    branch TEXT,
    started INTEGER NOT NULL,
    ended INTEGER NOT NULL,
    title TEXT NOT NULL,
    turns INTEGER NOT NULL
);
CREATE INDEX conversations_by_end ON conversations (ended);
CREATE INDEX conversations_by_session ON conversations (session);

CREATE TABLE turns (
    row INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, so readers can cache by it
    conversation INTEGER NOT NULL,
    position INTEGER NOT NULL,
    slot BLOB NOT NULL,
    speaker TEXT NOT NULL,
    at INTEGER NOT NULL,
    branch TEXT,
    files TEXT NOT NULL,       -- JSON
    text TEXT NOT NULL
);
CREATE UNIQUE INDEX turns_in_order ON turns (conversation, position);
CREATE UNIQUE INDEX turns_by_slot ON turns (conversation, slot);
CREATE INDEX turns_by_branch ON turns (branch, conversation) WHERE branch NOT NULL;
CREATE INDEX edits_in_order ON turns (conversation, position, at, files) WHERE files != '[]';
CREATE INDEX edits_by_time ON turns (at, conversation, position, files) WHERE files != '[]';

-- A hash of each turn, by which a copy of it in another conversation is known. Those of a forgotten
-- conversation stay, so that its words do not come back with a fork of it.
CREATE TABLE marks (
    mark BLOB NOT NULL, conversation TEXT NOT NULL, at INTEGER NOT NULL,
    PRIMARY KEY (mark, conversation)
) WITHOUT ROWID;
CREATE TABLE forgotten (id TEXT PRIMARY KEY) WITHOUT ROWID;

-- What could be a fact; proposals.py explains these.
CREATE TABLE proposals (
    turn INTEGER NOT NULL, text TEXT NOT NULL, model TEXT, PRIMARY KEY (turn, text)
) WITHOUT ROWID;
CREATE TABLE decided (gist TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE studied (conversation INTEGER PRIMARY KEY, position INTEGER NOT NULL);
CREATE TRIGGER turn_deleted AFTER DELETE ON turns BEGIN
    DELETE FROM proposals WHERE turn = old.row;
    UPDATE studied SET position = min(position, old.position - 1)
        WHERE conversation = old.conversation;
END;

CREATE TABLE bookmarks (
    source TEXT PRIMARY KEY,
    conversation TEXT NOT NULL,  -- the latest that was read from it
    offset INTEGER NOT NULL,
    proof TEXT NOT NULL,
    state TEXT NOT NULL,
    unreadable INTEGER NOT NULL
) WITHOUT ROWID;
"""

CONVERSATIONS = Schema(
    name="conversation store",
    application_id=int.from_bytes(b"GLIc"),
    migrations=(_TABLES + SEARCH_INDEX,),  # each turn is one glyph of that index
    remedy="run `glia doctor --repair`",
)
