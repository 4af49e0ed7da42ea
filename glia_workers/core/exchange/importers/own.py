"""Reading our own format: JSON objects that each have a fact's `content`."""

from contextlib import suppress
from itertools import count

from glia_workers.core.errors import InputError
from glia_workers.core.exchange import fact_file
from glia_workers.core.exchange.importers.document import Document
from glia_workers.core.model.fact import Draft
from glia_workers.core.model.validation import draft, drafts


def recognises(document: Document) -> bool:
    first = document.first_object
    return isinstance(first.get("content"), str) or _is_deletion(first)


def facts(document: Document) -> list[Draft]:
    """Return a fact for each object. The deletions in a brain file are skipped."""
    found: list[Draft] = []
    with suppress(InputError):
        rows = fact_file.objects(document.text, document.name, lambda row: row)
        found.extend(drafts(row for row in rows if not _is_deletion(row)))
        return found
    # The fault is after those that were found. Checking the rest one by one names its line.
    numbers, passed = count(), len(found)

    def checked(row: dict[str, object]) -> Draft | None:
        return None if _is_deletion(row) or next(numbers) < passed else draft(row)

    return found + list(filter(None, fact_file.objects(document.text, document.name, checked)))


def _is_deletion(row: dict[str, object]) -> bool:
    return row.get("deleted") is True
