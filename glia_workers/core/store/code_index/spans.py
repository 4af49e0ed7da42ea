"""Reading where chunks are and what they are called, without their texts."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import apsw

from glia_workers.core.errors import DamagedError
from glia_workers.core.store.sqlite.rows import IN_LIST, fetch


class Span(NamedTuple):
    """A chunk's symbol, which may be empty, and its lines."""

    symbol: str
    first_line: int
    last_line: int


def spans_of(connection: apsw.Connection, rows: Sequence[int]) -> list[Span]:
    """Return the spans of the chunks with these glyph rows, in the same order."""
    query = f"SELECT row, symbol, first_line, last_line FROM glyphs WHERE row {IN_LIST}"
    found = {row[0]: Span(*row[1:]) for row in fetch(connection, query, (json.dumps(rows),))}
    if len(found) < len(set(rows)):
        raise DamagedError("its search index names a glyph that is not there")
    return [found[row] for row in rows]
