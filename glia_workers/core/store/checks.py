"""Checking a store against itself: everything derived is derived again and compared."""

import hashlib
from itertools import islice

from glia_workers.core.errors import DamagedError
from glia_workers.core.hdm import encoding
from glia_workers.core.hdm.regions import validate
from glia_workers.core.store import glyphs
from glia_workers.core.store.base import Snapshot
from glia_workers.core.store.search import postings, verification
from glia_workers.core.store.sqlite.database import check_pages
from glia_workers.core.store.sqlite.rows import column

_REGIONS_AT_ONCE = 256  # how many regions a check holds in memory


def check_everything(snapshot: Snapshot) -> None:
    """Raise DamagedError at the first fault in a store's pages, regions, glyphs or own tables."""
    check_pages(snapshot.connection)
    check_regions(snapshot)
    check_glyphs(snapshot)
    snapshot.check_own_tables()


def check_regions(snapshot: Snapshot) -> None:
    """Raise DamagedError unless every region's sum is exact and every glyph is in a region."""
    connection = snapshot.connection
    rows = iter(column(connection, "SELECT row FROM regions"))
    while batch := list(islice(rows, _REGIONS_AT_ONCE)):
        validate(glyphs.read_regions(connection, batch))
    counted = connection.execute("SELECT total(glyph_count) FROM regions").get
    if counted != snapshot.count("glyphs"):
        raise DamagedError("a glyph is in no region")


def check_glyphs(snapshot: Snapshot) -> None:
    """Raise DamagedError unless the glyphs and their search terms are those that the texts give."""
    indexed = verification.entry_hashes(snapshot.connection)
    query = "SELECT id, row, fingerprint, vector, content FROM glyphs WHERE owner = ?"
    count = 0
    for owner, file, expected in snapshot.derive_glyphs():
        stored = {id: rest for id, *rest in snapshot.connection.execute(query, (owner,))}
        for glyph in expected:
            row, *found = stored.get(glyph.id, [0])
            if found != [glyphs.fingerprint(glyph), encoding.pack(glyph.vector), glyph.content]:
                raise DamagedError(f"the glyph of {glyph.id!r} does not match its text")
            entry = postings.pending_row(row, file, glyph.entry)
            if indexed.pop(row, None) != verification.entry_hash(entry):
                raise DamagedError(f"the search index is wrong about {glyph.id!r}")
            count += 1
    if indexed or count != snapshot.count("glyphs"):
        raise DamagedError("a glyph or a search entry belongs to nothing")


def digest(*snapshots: Snapshot) -> str:
    """Hash what stores know. The same files and facts give the same hash, however they came."""
    hasher = hashlib.sha256()
    for snapshot in snapshots:
        for text in snapshot.knowledge():
            hasher.update(text.encode())
    return hasher.hexdigest()
