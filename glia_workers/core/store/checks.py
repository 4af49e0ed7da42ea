"""Checking a store against itself: everything derived is derived again and compared."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from glia_workers.core.cognition.usage import Usage
from glia_workers.core.errors import DamagedError
from glia_workers.core.hdm import encoding
from glia_workers.core.hdm.regions import validate
from glia_workers.core.model.glyph import Glyph
from glia_workers.core.model.glyph_builder import chunk_glyphs, fact_glyph
from glia_workers.core.store import glyphs
from glia_workers.core.store.base import Snapshot
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.store.facts.records import record_text
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.search import postings, segments
from glia_workers.core.store.sqlite.database import check_pages, fetch

_REGIONS_AT_ONCE = 256


def check_everything(snapshot: FactSnapshot | IndexSnapshot) -> None:
    check_pages(snapshot.connection)
    check_regions(snapshot)
    check_glyphs(snapshot)
    if isinstance(snapshot, FactSnapshot):
        for _, version in snapshot.every_version(live=False):
            snapshot.history(version.fact.id)  # which verifies each record's checksum
        _check_usage(snapshot)


def _check_usage(snapshot: FactSnapshot) -> None:
    """Cues, bindings and magnitudes against the usage that they follow from."""
    connection, used = snapshot.connection, snapshot.cognition.usage()
    snapshot.cognition.claims()
    cues = fetch(connection, "SELECT id, term, weight FROM cues LEFT JOIN usage ON row = usage")
    if set(cues) != {(id, *cue) for id, usage in used.items() for cue in usage.cues.items()}:
        raise DamagedError("its cues do not match its usage")
    for id, usage in used.items():
        bound = {
            r.target for region in snapshot.cognition.bindings(id) for r in region.relationships
        }
        if bound != usage.partners.keys():
            raise DamagedError(f"the partners of {id!r} are not bound")
    for id, magnitude in connection.execute("SELECT id, magnitude FROM glyphs"):
        if magnitude != used.get(id, Usage()).magnitude:
            raise DamagedError(f"the magnitude of {id!r} does not match its usage")


def check_regions(snapshot: Snapshot) -> None:
    """Every region's exact sum, and that every glyph is in one."""
    connection = snapshot.connection
    rows = iter(fetch(connection, "SELECT row FROM regions"))
    while batch := [row for (row,) in islice(rows, _REGIONS_AT_ONCE)]:
        validate(glyphs.read_regions(connection, batch))
    counted = connection.execute("SELECT total(glyph_count) FROM regions").get
    if counted != snapshot.count("glyphs"):
        raise DamagedError("a glyph is in no region")


def check_glyphs(snapshot: FactSnapshot | IndexSnapshot) -> None:
    """Each glyph's vector and search terms against its text, and each fact against its glyph."""
    searchable = _searchable(snapshot)
    derived = _of_facts(snapshot) if isinstance(snapshot, FactSnapshot) else _of_files(snapshot)
    query = "SELECT id, row, fingerprint, vector, content FROM glyphs WHERE owner = ?"
    count = 0
    for owner, file, expected in derived:
        stored = {id: rest for id, *rest in snapshot.connection.execute(query, (owner,))}
        for glyph in expected:
            row, *found = stored.get(glyph.id, [0])
            if found != [glyphs.fingerprint(glyph), encoding.pack(glyph.vector), glyph.content]:
                raise DamagedError(f"the glyph of {glyph.id!r} does not match its text")
            if searchable.pop(row, None) != _summary(postings.pending_row(row, file, glyph.entry)):
                raise DamagedError(f"the search index is wrong about {glyph.id!r}")
            count += 1
    if searchable or count != snapshot.count("glyphs"):
        raise DamagedError("a glyph or a search entry belongs to nothing")


def digest(index: IndexSnapshot | None, facts: FactSnapshot | None) -> str:
    """A hash of the knowledge alone: the same for the same files and facts, however they came."""
    hasher = hashlib.sha256()
    for file in index.files() if index else ():
        assert index is not None
        if chunks := index.chunks(file.row):
            bound = sorted(r for region in index.regions(file.row) for r in region.relationships)
            hasher.update(json.dumps([file.path, chunks, bound]).encode())
    for _, version in facts.every_version() if facts else ():
        if version.fact.is_shared:
            hasher.update(record_text(version.fact).encode())
    return hasher.hexdigest()


def _of_facts(snapshot: FactSnapshot) -> Iterator[tuple[int, int, Sequence[Glyph]]]:
    for row, version in snapshot.every_version():
        glyph = fact_glyph(version.fact, version.first_stamp)
        if {r for region in snapshot.regions(row) for r in region.relationships} != set(
            glyph.links
        ):
            raise DamagedError(f"the links of {glyph.id!r} are not bound")
        yield row, glyphs.SHARED, [glyph]


def _of_files(snapshot: IndexSnapshot) -> Iterator[tuple[int, int, Sequence[Glyph]]]:
    for file in snapshot.files():
        bound = [r for region in snapshot.regions(file.row) for r in region.relationships]
        chunks = snapshot.chunks(file.row)
        yield file.row, file.row, chunk_glyphs(file.path, file.state.role, chunks, bound)


def _searchable(snapshot: Snapshot) -> dict[int, int]:
    """A summary of what the search index holds for each glyph."""
    connection = snapshot.connection
    try:
        rows = [postings.Pending(*row) for row in connection.execute("SELECT * FROM pending")]
        summaries = {row.glyph: _summary(row) for row in rows}
        live = len(rows)
        for (segment,) in fetch(connection, "SELECT row FROM segments"):
            rows = postings.live_rows(connection, segment)
            summaries.update({row.glyph: _summary(row) for row in rows})
            live += len(rows)
            _check_slots(snapshot, segment, rows)
    except (ValueError, TypeError, IndexError) as error:
        raise DamagedError(f"the search index cannot be read: {error}") from error
    if live != len(summaries) or live != snapshot.count("slots") + snapshot.count("pending"):
        raise DamagedError("the search index holds a glyph twice")
    return summaries


def _check_slots(snapshot: Snapshot, segment: int, rows: Sequence[postings.Pending]) -> None:
    """A wrong slot would make a later removal hide some other glyph."""
    connection = snapshot.connection
    blob = connection.execute("SELECT traits FROM segments WHERE row = ?", (segment,)).get
    in_slot = np.frombuffer(blob, segments.TRAITS)["glyph"].tolist()
    found = fetch(
        connection,
        "SELECT glyph, slot FROM slots"
        " WHERE glyph IN (SELECT value FROM json_each(?)) AND segment = ?",
        (json.dumps([row.glyph for row in rows]), segment),
    )
    if len(found) != len(rows) or any(in_slot[slot] != glyph for glyph, slot in found):
        raise DamagedError(f"the search index has lost track of segment {segment}")


def _summary(row: postings.Pending) -> int:
    terms = postings.split_terms(row.terms)
    keys = memoryview(row.keys).cast("Q")
    return hash((row.traits, frozenset(zip(terms, keys, row.counts, strict=True))))
