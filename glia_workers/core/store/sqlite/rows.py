"""Reading and writing rows by the names of their columns, so that a migration may add more."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

import apsw

Row = TypeVar("Row", bound=NamedTuple)
# An SQL test against a list, which is bound as one JSON array and so may have any length.
IN_LIST = "IN (SELECT value FROM json_each(?))"


def fetch(connection: apsw.Connection, query: str, values: Any = ()) -> list[Any]:
    """Return every row of a query. A cursor that is left half read would stop checkpoints."""
    return connection.execute(query, values).fetchall()


def column(connection: apsw.Connection, query: str, *values: Any) -> list[Any]:
    """Return the values of a query that selects one column."""
    return [value for (value,) in connection.execute(query, values)]


def select(
    connection: apsw.Connection, kind: type[Row], source: str, *values: Any
) -> Iterator[Row]:
    """Yield the columns that a named tuple has fields for. `source` is the SQL after FROM."""
    query = f"SELECT {', '.join(kind._fields)} FROM {source}"
    return map(kind._make, connection.execute(query, values))


def put(connection: apsw.Connection, table: str, row: NamedTuple) -> int:
    """Insert or replace a row, whose fields name its columns, and return its row id."""
    columns, marks = ", ".join(row._fields), ", ".join("?" * len(row))
    connection.execute(f"INSERT OR REPLACE INTO {table} ({columns}) VALUES ({marks})", row)
    return connection.last_insert_rowid()
