"""Finding the secrets in a column of a Markdown, CSV or SQL table, whose header names them."""

import re
from collections.abc import Iterator

from glia_workers.core.text.credentials.literals import Bare, is_code, secret_at
from glia_workers.core.text.credentials.names import Name, suspicion_of
from glia_workers.core.text.credentials.values import JUDGED, Span, Suspicion, is_secret

_LONGEST_HEADER = 300
_END_OF_CELL = re.compile(r"""["*]{0,2}[ ]{0,40}+(?:[|\t]|[,;](?=["\w])|\r?\n)""")
_HEADER = re.compile(rf"""([\w "*|,;\t()/-]{{3,{_LONGEST_HEADER}}}+)\r?\n""")
_LIST_IN_CODE = re.compile(r"^\s|[,;] |[()]|[,;]$")
_REST_OF_COLUMNS = re.compile(r"""[\w\s,"`]{0,300}+\)\s{0,40}+(?i:values)\s{0,40}+\(\s{0,40}+""")
_SQL_VALUE = r"(?:'[^'\n]{0,300}+'|[\w.:?$-]{1,40}+(?:\(\))?)"
_NEXT_ROW = re.compile(rf"(?:,\s*+{_SQL_VALUE}){{0,40}}+\s*+\),\s*+\(")
_ROW = re.compile(r"(.+)\n?")


def find(text: str, names: list[Name]) -> Iterator[Span]:
    """Yield the secrets below those of the names, which are in order, that head a column."""
    done = 0
    for name in names:
        if name.start >= done and (rest := _REST_OF_COLUMNS.match(text, name.end)):
            for span in _inserted(text, name, rest):
                yield span
                done = span[1]
        if name.start < done or not _END_OF_CELL.match(text, name.end):
            continue
        start = text.rfind("\n", max(name.start - _LONGEST_HEADER, 0), name.start) + 1
        header = _HEADER.match(text, start)
        if not header or header.end() < name.end:
            continue
        done = header.end()
        separator = max("|,;\t", key=header[1].count)
        titles = header[1].split(separator)
        if len(titles) == 1 or (separator != "|" and _LIST_IN_CODE.search(header[1])):
            continue
        columns = [suspicion_of(title) for title in titles]
        while (row := _ROW.match(text, done)) and row[1].count(separator) == len(titles) - 1:
            yield from _in_row(row[1].split(separator), done, columns)
            done = row.end()


def _inserted(text: str, name: Name, columns: re.Match[str]) -> Iterator[Span]:
    """Yield the secrets that an INSERT gives to a column. `columns` is the rest of their list."""
    before = text[max(name.start - _LONGEST_HEADER, 0) : name.start].rpartition("(")[2]
    skipped = re.compile(rf"(?:{_SQL_VALUE},\s*+){{{before.count(',')}}}")
    place = columns.end()
    while found := skipped.match(text, place):
        span = secret_at(text, found.end(), name.suspicion, Bare.CODE)
        if not span:
            return
        yield span
        if not (next_row := _NEXT_ROW.match(text, span[1] + 1)):
            return
        place = next_row.end()


def _in_row(cells: list[str], start: int, columns: list[Suspicion | None]) -> Iterator[Span]:
    """Yield the secrets among the cells of the row at `start`."""
    for cell, suspicion in zip(cells, columns, strict=True):
        value = cell.strip(' \r"`*')
        is_suspect = suspicion and is_secret(value, min(suspicion, Suspicion.LIKELY))
        if is_suspect and not is_code(value[:JUDGED]):
            yield start + cell.index(value), start + cell.index(value) + len(value)
        start += len(cell) + 1
