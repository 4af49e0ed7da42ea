"""The tables of definitions, imports and references, which a file's own job writes.

A row's number is its file's row, followed by its position in that file. So one file's rows are a
range, which is read or deleted without an index.
"""

import json
import re
from operator import attrgetter
from typing import Any, NamedTuple

import apsw

from glia_workers.core.errors import DamagedError
from glia_workers.core.model.symbols import ROOT, Definition, Expression, Import, Symbols
from glia_workers.core.store.sqlite.rows import column, fetch

_POSITION_BITS = 28
_OF_FILE = f"row >= ?1 << {_POSITION_BITS} AND row < ?1 + 1 << {_POSITION_BITS}"
_FILE = f"row >> {_POSITION_BITS}"
_FIELDS = attrgetter(*Definition.__slots__)
_encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, check_circular=False).encode


class Rows(NamedTuple):
    """One file's rows for each table, without their numbers. The fields are the tables' names."""

    definitions: list[tuple[Any, ...]]
    imports: list[tuple[Any, ...]]
    refs: list[tuple[Any, ...]]


class References(NamedTuple):
    """All the places where one file uses one name in one way."""

    file: int
    name: str
    use: str
    sites: list[tuple[Expression, list[int]]]


def rows_of(symbols: Symbols) -> Rows:
    """Encode a file's symbols. This is done before the write lock is taken."""
    references = symbols.references.items()
    return Rows(
        [(each.name, _encode(_FIELDS(each))) for each in symbols.definitions],
        [(ROOT if i.name.startswith(ROOT) else stem_of(i.module), *i) for i in symbols.imports],
        [(name, use, _encode(list(sites.items()))) for (name, use), sites in references],
    )


def write(connection: apsw.Connection, file: int, rows: Rows, *, is_new: bool) -> None:
    """Replace a file's rows."""
    for table, new in zip(rows._fields, rows, strict=True):
        if not is_new:
            connection.execute(f"DELETE FROM {table} WHERE {_OF_FILE}", (file,))
        if new:
            numbered = [(n, *row) for n, row in enumerate(new, file << _POSITION_BITS)]
            connection.executemany(f"INSERT INTO {table} VALUES (?{', ?' * len(new[0])})", numbered)


def stem_of(module: str) -> str:
    """Return the last part of a module's name or path: `b` for `a.b`, `a::b` or `./a/b.test.js`."""
    if "/" in module:
        return module.rstrip("/").rpartition("/")[2].partition(".")[0]
    return re.split(r"[.:\\]", module)[-1]


class SymbolTables:
    """Reads the tables within one snapshot. Files are named by their rows."""

    def __init__(self, connection: apsw.Connection) -> None:
        self._connection = connection

    def definitions(self, file: int) -> list[Definition]:
        """Return a file's definitions, in the order by which expressions refer to them."""
        query = f"SELECT record FROM definitions WHERE {_OF_FILE} ORDER BY row"
        records = _decode(f"[{','.join(column(self._connection, query, file))}]")
        try:
            return [Definition(*record) for record in records]
        except TypeError as error:
            raise DamagedError("a definition cannot be read") from error

    def imports(self, file: int) -> list[Import]:
        return [found for _, found in self._imports(_OF_FILE, file)]

    def references(self, file: int) -> list[References]:
        return self._references(_OF_FILE, file)

    def files_defining(self, name: str) -> list[int]:
        query = f"SELECT DISTINCT {_FILE} FROM definitions WHERE name = ?"
        return column(self._connection, query, name)

    def references_to(self, name: str) -> list[References]:
        return self._references("name = ?", name)

    def imports_of_stem(self, stem: str) -> list[tuple[int, Import]]:
        """Return each import, with its file, of a module whose name has this last part."""
        return self._imports("stem = ?", stem)

    def imports_of_member(self, member: str) -> list[tuple[int, Import]]:
        """Return each import, with its file, that takes this name from some module."""
        return self._imports("member = ?", member)

    def _imports(self, condition: str, value: object) -> list[tuple[int, Import]]:
        query = f"SELECT {_FILE}, {', '.join(Import._fields)} FROM imports WHERE {condition}"
        return [(file, Import(*rest)) for file, *rest in fetch(self._connection, query, (value,))]

    def _references(self, condition: str, value: object) -> list[References]:
        query = f"SELECT {_FILE}, name, use, sites FROM refs WHERE {condition}"
        rows = fetch(self._connection, query, (value,))
        return [References(file, name, use, _decode(sites)) for file, name, use, sites in rows]


def _decode(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise DamagedError("its tables of symbols cannot be read") from error
