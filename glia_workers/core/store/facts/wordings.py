"""The texts of facts and when they were said, read without building each whole fact."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import apsw

from glia_workers.core.model.fact import Fact
from glia_workers.core.store.facts.records import LATE, MERGE_JOB
from glia_workers.core.store.sqlite.rows import IN_LIST, fetch


class Wording(NamedTuple):
    """A live fact's text."""

    glyph: int  # the row of its glyph
    id: str
    content: str
    first_stamp: int
    stamp: int  # of its last write
    is_dated_otherwise: bool  # it has a date of its own, or may have come from the brain file


class Origin(NamedTuple):
    """When a fact got its present text, and what has happened to that since."""

    stamp: int
    is_merged: bool  # the text came from the brain file
    confirmations: list[int]  # their stamps


def of_glyphs(connection: apsw.Connection, rows: Sequence[int]) -> list[Wording]:
    """Return the texts of the facts with these glyphs, in no particular order."""
    query = (
        "SELECT g.row, f.id, content, first_stamp, stamp, published OR record ->> 'at' NOT NULL"
        f" FROM glyphs g JOIN facts f ON f.row = g.owner WHERE g.row {IN_LIST}"
    )
    return [Wording(*row) for row in fetch(connection, query, (json.dumps(rows),))] if rows else []


def origin(connection: apsw.Connection, fact: Fact) -> Origin:
    """Read a fact's history back to the event that gave it its text."""
    query = (
        "SELECT event, stamp, job, record ->> 'content' = ?2 FROM history"
        " WHERE fact = ?1 AND event != ?3 ORDER BY row DESC"
    )
    first, job, confirmations = 0, "", []
    for event, stamp, by, has_text in fetch(connection, query, (fact.id, fact.content, LATE)):
        if has_text == 0:
            break
        if event == "confirmed":
            confirmations.append(stamp)
        if has_text:
            first, job = stamp, by
        if event == "created":  # it may have been forgotten before, and this is a new start
            break
    return Origin(first, job.startswith(MERGE_JOB), confirmations[::-1])


def sources(connection: apsw.Connection, rows: Sequence[int]) -> dict[int, str]:
    """Return the source of each fact with one of these glyphs, if it has one, by glyph row."""
    query = (
        "SELECT g.row, record ->> 'source' AS source FROM glyphs g JOIN facts f ON f.row = g.owner"
        f" WHERE g.row {IN_LIST} AND source NOT NULL"
    )
    return dict(fetch(connection, query, (json.dumps(rows),)))
