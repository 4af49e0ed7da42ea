"""Reading an export of mcp-memory-service, from its script, its dashboard or its web API."""

from glia_workers.core.errors import InputError
from glia_workers.core.exchange.importers.document import Document, Record, convert_list, folded
from glia_workers.core.model.fact import Draft
from glia_workers.core.model.validation import draft


def recognises(document: Document) -> bool:
    return "memories" in folded(document.first_object)


def facts(document: Document) -> list[Draft]:
    """Return a fact for each memory. Hashes and embeddings are left out."""
    return document.convert_objects(_facts_in)


def _facts_in(export: Record) -> list[Draft]:
    if "memories" not in export:
        raise InputError('expected an export with a list of "memories"')
    return convert_list(export, "memories", _memory)


def _memory(memory: Record) -> list[Draft]:
    extra = {"memory_type": memory.get("memorytype"), "metadata": memory.get("metadata")}
    fields = {
        "content": memory.get("content"),
        "tags": memory.get("tags"),
        "at": memory.get("createdat") or memory.get("createdatiso"),
        "source": "mcp-memory-service",
        "extra": {key: value for key, value in extra.items() if value},
    }
    return [draft(fields)]
