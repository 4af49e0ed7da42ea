"""The table of the formats that can be imported, and choosing among them."""

from typing import Protocol

from glia_workers.core.errors import InputError
from glia_workers.core.exchange.importers import (
    mem0,
    memory_service,
    notes,
    own,
    reference_server,
    spreadsheet,
)
from glia_workers.core.exchange.importers.document import Document
from glia_workers.core.model.fact import Draft, ForeignDraft


class Importer(Protocol):
    """A module that reads one format."""

    def recognises(self, document: Document) -> bool:
        """Return whether a document is meant to be in this format, even if it is broken."""

    def facts(self, document: Document) -> list[Draft]:
        """Return all of a document's facts, or raise an InputError that says where it is bad."""


# The first that recognises a document reads it. Ours leads, since a fact may have any other key.
IMPORTERS: tuple[Importer, ...] = (own, reference_server, mem0, memory_service, spreadsheet, notes)


def parse(document: Document) -> list[Draft]:
    """Return the facts in a document of any known format."""
    for importer in IMPORTERS:
        if importer.recognises(document):
            drafts = importer.facts(document)
            return drafts if importer is own else [ForeignDraft(**one.given()) for one in drafts]
    try:
        return own.facts(document)  # which says what is wrong with it as JSON
    except InputError as error:
        if document.is_json:
            raise
        others = 'Nor is it CSV with a "content" column, or Markdown (name such a file .md)'
        raise InputError(f"{error}. {others}") from None
