"""Reading our own format: JSON objects that each have a fact's `content`."""

from glia_workers.core.exchange import fact_file
from glia_workers.core.exchange.importers.document import Document
from glia_workers.core.model.fact import Draft
from glia_workers.core.model.validation import draft


def recognises(document: Document) -> bool:
    first = document.first_object
    return isinstance(first.get("content"), str) or _is_deletion(first)


def facts(document: Document) -> list[Draft]:
    """Return a fact for each object. The deletions in a brain file are skipped."""
    found = fact_file.objects(
        document.text, document.name, lambda row: None if _is_deletion(row) else draft(row)
    )
    return [fact for fact in found if fact]


def _is_deletion(row: dict[str, object]) -> bool:
    return row.get("deleted") is True
