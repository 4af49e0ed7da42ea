"""A text that is being imported, and what the importers share in reading it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from glia_workers.core.errors import InputError
from glia_workers.core.exchange import fact_file
from glia_workers.core.model.fact import Draft

JSON_SUFFIXES = (".ndjson", ".jsonl", ".json")
CONFLICT_MARKER = "<<<<<<< "
# A line that belongs to JSON: it opens an object, or holds one of its keys.
JSON_LINE = re.compile(r"""^[ \t\[,]*+(?:\{[ \t]*+(?:["']|$)|"[^"\n]*+"[ \t]*+:)""", re.MULTILINE)
# Markdown may also start with a bracket, of a link, or with a template's `{{` or `{%`.
_JSON_START = re.compile(r"""[\s,\ufeff\x1a\[\]]*+(?:\Z|\{(?![{%])|(?<=\[)")""")

Record = dict[str, object]  # an object of another tool, with its keys folded


@dataclass(frozen=True)
class Document:
    """The decoded text of one file, or of stdin."""

    text: str
    name: str  # for messages
    path: Path | None = None
    origin: str | None = None  # the file's lasting name, which becomes the source of a note

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower() if self.path else ""

    @cached_property
    def is_json(self) -> bool:
        """Whether the text is meant as JSON, valid or not. No other format may then claim it."""
        return self.suffix in JSON_SUFFIXES or bool(_JSON_START.match(self.text))

    @cached_property
    def first_object(self) -> dict[str, object]:
        """The first JSON object, which tells whose export this is. Empty if there is none."""
        return next(fact_file.objects(self.text, self.name, dict), {}) if self.is_json else {}

    def convert_objects(self, convert: Callable[[Record], list[Draft]]) -> list[Draft]:
        """Return the facts that `convert` finds in each of the JSON objects."""
        found = fact_file.objects(self.text, self.name, lambda row: convert(folded(row)))
        return [fact for facts in found for fact in facts]

    @contextmanager
    def at_line(self, line: int) -> Iterator[None]:
        """Add the document's name and a line number to any InputError."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.name}, line {line}: {error}") from None


def fold(key: str) -> str:
    """Return one spelling for `created_at`, `createdAt` and `Created At`."""
    return re.sub(r"[\s_\ufeff-]", "", key).casefold()


def folded(row: object) -> Record:
    """Return an object with its keys folded, or raise InputError if it is not an object."""
    if not isinstance(row, Mapping):
        raise InputError(f"expected an object, not {type(row).__name__}")
    return {fold(key): value for key, value in row.items()}


def text_in(record: Record, key: str) -> str:
    """Return a field that must hold some text."""
    value = record.get(fold(key))
    if not isinstance(value, str) or not value.strip():
        raise InputError(f'"{key}" must be some text')
    return value.strip()


def list_in(record: Record, key: str) -> list[object]:
    """Return a field that must be a list if it is given."""
    value = record.get(fold(key)) or []
    if not isinstance(value, list):
        raise InputError(f'"{key}" must be a list')
    return value


def convert_list(
    record: Record, key: str, convert: Callable[[Record], Iterable[Draft]]
) -> list[Draft]:
    """Return the facts in a field that lists objects. An InputError says which one is bad."""
    facts: list[Draft] = []
    for number, row in enumerate(list_in(record, key), 1):
        try:
            facts += convert(folded(row))
        except InputError as error:
            raise InputError(f'item {number} of "{key}": {error}') from None
    return facts
