"""The tables of both stores.

A released migration is never edited: a change of format appends another. A new key in any JSON here
needs a migration too, even one with no SQL, so that an older process stops and does not report
damage.
"""

from glia_workers.core.store.sqlite.migrations import Schema

# The search index, which the conversation store has too. search/postings.py explains it.
SEARCH_INDEX = """
CREATE TABLE pending (
    glyph INTEGER PRIMARY KEY,
    traits BLOB NOT NULL,
    counts BLOB NOT NULL,
    keys BLOB NOT NULL,
    terms TEXT NOT NULL
);
CREATE TABLE segments (
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    traits BLOB NOT NULL,
    keys BLOB NOT NULL,
    starts BLOB NOT NULL,
    terms TEXT NOT NULL
);
CREATE TABLE blocks (row INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE liveness (segment INTEGER PRIMARY KEY, bits BLOB NOT NULL);
CREATE TABLE slots (glyph INTEGER PRIMARY KEY, segment INTEGER NOT NULL, slot INTEGER NOT NULL);
"""

# Derived from facts or files, and rebuilt by `glia doctor --repair`. An `owner` is a row of
# `files` or `facts`; the regions that facts share have owner 0.
_GLYPHS = """
CREATE TABLE meta (
    epoch TEXT NOT NULL,       -- new at each creation or restore, which reuse revision numbers
    revision INTEGER NOT NULL,
    stamp INTEGER NOT NULL,    -- the latest job stamp seen
    encoder TEXT NOT NULL
);
INSERT INTO meta VALUES (lower(hex(randomblob(8))), 0, 0, 'hash-1');

CREATE TABLE regions (
    row INTEGER PRIMARY KEY,
    owner INTEGER NOT NULL,
    glyph_count INTEGER NOT NULL,
    relationships TEXT NOT NULL,
    total BLOB NOT NULL
);
CREATE INDEX regions_by_owner ON regions (owner, glyph_count);

CREATE TABLE glyphs (
    row INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, so readers can cache by it
    owner INTEGER NOT NULL,
    region INTEGER NOT NULL,
    id TEXT NOT NULL,
    symbol TEXT NOT NULL,
    first_line INTEGER NOT NULL,
    last_line INTEGER NOT NULL,
    magnitude INTEGER NOT NULL,
    fingerprint BLOB NOT NULL,
    vector BLOB NOT NULL,
    content TEXT NOT NULL
);
CREATE INDEX glyphs_by_owner ON glyphs (owner);
CREATE INDEX glyphs_by_region ON glyphs (region);
"""

_FILES = """
CREATE TABLE files (
    row INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL,
    signature TEXT NOT NULL,   -- of its stat; empty if the next scan must read it again
    hash TEXT NOT NULL,
    role INTEGER NOT NULL,
    skipped TEXT
);
CREATE TABLE changes (
    row INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    event TEXT NOT NULL,
    stamp INTEGER NOT NULL,
    added INTEGER NOT NULL,
    removed INTEGER NOT NULL
);
"""

_FACTS = """
CREATE TABLE facts (
    row INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL,
    confirmations INTEGER NOT NULL,
    first_stamp INTEGER NOT NULL,
    stamp INTEGER NOT NULL,
    writes INTEGER NOT NULL,   -- counts bookkeeping too; what a change names as its basis
    live INTEGER NOT NULL,     -- a forgotten fact keeps its row, for undo and for snapshots
    ancestors TEXT NOT NULL,   -- see lineage.py
    published INTEGER NOT NULL,
    tick INTEGER NOT NULL,     -- when its text was learned; see cognition/usage.py
    likeness TEXT NOT NULL,
    record TEXT NOT NULL       -- JSON with a checksum
);
CREATE INDEX facts_by_likeness ON facts (likeness);
CREATE INDEX working ON facts (id) WHERE live AND instr(record, '"layer":"working"');
CREATE INDEX variants ON facts (id) WHERE live AND instr(record, '"variant_of":');

CREATE TABLE history (
    row INTEGER PRIMARY KEY,
    fact TEXT NOT NULL,
    revision INTEGER NOT NULL,
    event TEXT NOT NULL,
    stamp INTEGER NOT NULL,
    job TEXT NOT NULL,
    record TEXT                -- null if the event ended the fact, or changed nothing in it
);
CREATE INDEX history_by_fact ON history (fact);

-- Written in a mutation's own transaction, which is what makes a redelivered job harmless.
CREATE TABLE applied (
    job TEXT PRIMARY KEY, fact TEXT NOT NULL, status TEXT NOT NULL, revision INTEGER
) WITHOUT ROWID;
"""

_COGNITION = """
CREATE TABLE activity (
    tick INTEGER NOT NULL,     -- learns and uses so far
    thought INTEGER NOT NULL,  -- the tick at which facts were last placed
    rules INTEGER NOT NULL     -- the version of the rules that read the claims
);
INSERT INTO activity VALUES (0, 0, 1);

-- In team mode, the server's commit that this file is a replica of.
CREATE TABLE upstream (revision INTEGER NOT NULL, mark TEXT NOT NULL);
INSERT INTO upstream VALUES (0, '');

-- Of facts and of chunks, so that it outlives an index and is the same in every worktree.
-- The bindings to its partners are in regions whose owner is minus its row.
CREATE TABLE usage (row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, record TEXT NOT NULL);

-- The rest is derived.
CREATE TABLE cues (
    term TEXT NOT NULL, usage INTEGER NOT NULL, weight INTEGER NOT NULL, PRIMARY KEY (term, usage)
) WITHOUT ROWID;
CREATE TABLE claims (
    row INTEGER PRIMARY KEY,
    key INTEGER NOT NULL,
    fact INTEGER NOT NULL,
    stamp INTEGER NOT NULL,    -- the fact's, since rows come in another order in each replica
    claim TEXT NOT NULL
);
CREATE INDEX claims_by_key ON claims (key, stamp);
CREATE INDEX claims_by_fact ON claims (fact);
CREATE TABLE tiers (fact INTEGER PRIMARY KEY, tier INTEGER NOT NULL);  -- none for an active one
"""

# For navigation; code_index/symbols.py explains them. A `row` has its file's row in its high bits.
_SYMBOLS = """
CREATE TABLE definitions (row INTEGER PRIMARY KEY, name TEXT NOT NULL, record TEXT NOT NULL);
CREATE INDEX definitions_by_name ON definitions (name);
CREATE TABLE imports (
    row INTEGER PRIMARY KEY,
    stem TEXT NOT NULL,        -- the last part of the module's name
    name TEXT NOT NULL,
    module TEXT NOT NULL,
    member TEXT,
    line INTEGER NOT NULL
);
CREATE INDEX imports_by_stem ON imports (stem);
CREATE INDEX imports_by_member ON imports (member) WHERE member NOT NULL;
CREATE TABLE refs (
    row INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    use TEXT NOT NULL,
    sites TEXT NOT NULL        -- JSON: pairs of an expression and the lines that have it
);
CREATE INDEX refs_by_name ON refs (name);
"""

# For facts that came without a tie; code_index/ties.py explains them.
_TIES = """
CREATE TABLE ties (
    fact TEXT PRIMARY KEY, revision INTEGER NOT NULL, confirmations INTEGER NOT NULL, tie TEXT
) WITHOUT ROWID;
CREATE TABLE tie_terms (term TEXT, fact TEXT, PRIMARY KEY (term, fact)) WITHOUT ROWID;
CREATE INDEX tie_terms_by_fact ON tie_terms (fact);
CREATE TABLE ties_made (mark TEXT);
INSERT INTO ties_made VALUES (NULL);
"""

# A record may have the `ADDED_FIELDS` of `core/model/fact`. The index is for the hand-off.
_ADDED_FIELDS = """
CREATE INDEX working_by_age ON facts (stamp) WHERE instr(record, '"layer":"working"');
"""

INDEX = Schema(
    name="code index",
    application_id=int.from_bytes(b"GLIx"),
    migrations=(_GLYPHS + SEARCH_INDEX + _FILES, _SYMBOLS + _TIES),
    remedy="run `glia doctor --repair` to rebuild it",
    page_size=16384,  # a region's row is about 3 KB, which would leave smaller pages half empty
    precious=False,
    oldest_readable=1,  # so a recall needs no lock, and works in a read-only folder
)
FACTS = Schema(
    name="fact store",
    application_id=int.from_bytes(b"GLIf"),
    migrations=(_GLYPHS + SEARCH_INDEX + _FACTS + _COGNITION, _ADDED_FIELDS),
    remedy="run `glia doctor --repair`, or `glia restore latest`",
    oldest_readable=1,
)
