"""Reading CSV and TSV: a fact for each row below a header that names a `content` column."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from glia_workers.core import limits
from glia_workers.core.errors import InputError
from glia_workers.core.exchange.importers import notes
from glia_workers.core.exchange.importers.document import CONFLICT_MARKER, JSON_LINE, Document, fold
from glia_workers.core.model.fact import Draft
from glia_workers.core.model.validation import draft

_SUFFIXES = (".csv", ".tsv")
_DELIMITERS = ",;\t|"
_HEADER_LINES = 30  # the header is among this many lines that are not empty
_FIELDS = {fold(name): name for name in Draft.__slots__}
# Other names of a field's column, which count if no column has the field's own name.
_ALIASES = {
    "content": ("text", "memory", "fact", "note"),
    "tags": ("tag", "categories", "category"),
    "at": ("date", "createdat", "created", "timestamp"),
}
_KNOWN = {*_FIELDS, *(alias for aliases in _ALIASES.values() for alias in aliases)}
_TOTAL = re.compile(r"(grand |sub)?totals?:?", re.IGNORECASE)
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True, slots=True)
class _Header:
    """A line that could be the header, when split at one delimiter."""

    start: int  # its position in the text
    delimiter: str
    names: list[str]

    @property
    def known(self) -> int:
        """The number of its columns whose names mean something to us."""
        return len(_KNOWN.intersection(map(fold, self.names)))


def recognises(document: Document) -> bool:
    """Go by a table's name, or else by its header. Refuse a text that is as likely Markdown."""
    if document.is_json or document.suffix in notes.SUFFIXES:
        return False
    if document.suffix in _SUFFIXES:
        return True
    header = _find_header(document.text)
    if header and header.known == 1 and notes.has_structure(document):
        raise InputError(f"{document.name} could be a table or Markdown; name it .csv or .md")
    return header is not None


def facts(document: Document) -> list[Draft]:
    """Return a fact for each row. Empty rows, and whatever is above the header, are skipped."""
    header = _find_header(document.text)
    if header is None:
        wanted = 'the column with the facts\' text must be named "content"'
        raise InputError(f"{document.name} has no header in its first lines: {wanted}")
    rows = _rows(document, header)
    line, names = next(rows)
    with document.at_line(line):
        columns = _columns(names)
    found = []
    for line, cells in rows:
        # Tables that were joined repeat the header, and a pasted one may end in a code fence.
        if "".join(cells) not in ("", "```") and cells != names:
            with document.at_line(line):
                found.append(_fact(columns, cells))
    return found


def _find_header(text: str) -> _Header | None:
    """Return the line that names a column for the text, and the most other known columns."""
    candidates = []
    for _, line in zip(range(_HEADER_LINES), re.finditer(r".+", text), strict=False):
        if JSON_LINE.match(line[0]):
            break
        if line[0].startswith("|") or len(line[0]) > 100_000:  # a Markdown table, or no header
            continue
        for delimiter in _DELIMITERS:
            names = next(csv.reader([line[0]], delimiter=delimiter, skipinitialspace=True))
            if {"content", *_ALIASES["content"]}.intersection(map(fold, names)):
                # In a table of one column, a comma or a semicolon is part of the text.
                candidates.append(_Header(line.start(), delimiter if names[1:] else "\x1f", names))
    return max(candidates, key=lambda h: (h.known, "content" in map(fold, h.names)), default=None)


def _rows(document: Document, header: _Header) -> Iterator[tuple[int, list[str]]]:
    """Yield the first line's number and the trimmed cells of each row, from the header on."""
    # The limit is the whole process's, and by default far below that of a fact.
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.FACT_CHARACTERS))
    table = io.StringIO(document.text[header.start :].rstrip("\x1a\n"))
    reader = csv.reader(table, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    first = line = document.text.count("\n", 0, header.start) + 1
    try:
        for cells in reader:
            yield line, [cell.strip().lstrip("\ufeff") for cell in cells]
            line = first + reader.line_num
    except csv.Error as error:
        with document.at_line(line):
            raise InputError(f"not valid CSV ({error}); check the row's quotes") from None


def _columns(names: list[str]) -> list[str]:
    """Return the field that each column fills, which is empty for a column with no name."""
    keys = [fold(name) for name in names]
    for key, count in Counter(keys).items():
        if key and count > 1:
            raise InputError(f"{count} columns are named {key!r}; rename all but one")
    columns = [_FIELDS.get(fold(name), name.lower()) for name in names]
    for field, aliases in _ALIASES.items():
        places = [place for place, key in enumerate(keys) if key in aliases]
        if places and field not in columns:
            if len(places) > 1:
                choices = " or ".join(repr(names[place]) for place in places)
                raise InputError(f'it is ambiguous whether {choices} is "{field}"; rename one so')
            columns[places[0]] = field
    return columns


def _fact(columns: list[str], cells: list[str]) -> Draft:
    if cells[0].startswith(CONFLICT_MARKER):
        raise InputError("a git conflict marker; resolve the merge first")
    if any(cells[len(columns) :]):
        counts = f"the row has {len(cells)} cells and the header {len(columns)}"
        raise InputError(f"{counts}; put quotes around a text that holds the separator")
    fields: dict[str, object] = {}
    for place, (column, cell) in enumerate(zip(columns, cells, strict=False)):
        if cell and not column and place > 0:  # a first column with no name numbers the rows
            raise InputError(f"column {place + 1} holds {cell[:40]!r} but has no name; give it one")
        if cell and column:
            is_truth = column in ("pinned", "local")
            fields[column] = _TRUTHS.get(cell.lower(), cell) if is_truth else cell
    if _TOTAL.fullmatch(str(fields.get("content"))):
        raise InputError("the row looks like a spreadsheet's total and not a fact; remove it")
    return draft(fields)
