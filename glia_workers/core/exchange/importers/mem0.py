"""Reading mem0's memories, as its libraries, its CLI, its plugin and OpenMemory write them."""

import re

from glia_workers.core.exchange.importers import front_matter
from glia_workers.core.exchange.importers.document import (
    Document,
    Record,
    convert_list,
    fold,
    folded,
    list_in,
    text_in,
)
from glia_workers.core.model.fact import Draft
from glia_workers.core.model.validation import draft

_SOURCE = "mem0"
_LISTS = ("results", "memories", "data")  # the keys under which memories are listed
_KEPT = ("metadata", "agent_id", "app_id", "run_id", "type", "files")  # as the fact's other data
# The plugin's export is Markdown, in which each memory follows front matter of its own.
_PLUGIN_HEADER = re.compile(
    r"^---\n(id:.*\ncreated_at:.*\n(?:\w+:.*\n){0,8}?categories:.*\n)---$", re.MULTILINE | re.I
)


def recognises(document: Document) -> bool:
    if not document.is_json:
        return bool(_PLUGIN_HEADER.match(document.text.lstrip()))
    first = folded(document.first_object)
    if "memory" in first or _is_openmemory(first) or "results" in first:
        return True
    rows = (rows[0] for key in _LISTS if isinstance(rows := first.get(key), list) and rows)
    return any(isinstance(row, dict) and "memory" in folded(row) for row in rows)


def facts(document: Document) -> list[Draft]:
    """Return a fact for each memory, and for each relation of a graph memory."""
    return document.convert_objects(_facts_in) if document.is_json else _plugin_facts(document)


def _is_openmemory(record: Record) -> bool:
    return "exportmeta" in record and "memories" in record


def _facts_in(record: Record) -> list[Draft]:
    """Return the facts in one memory, or in an object that lists them."""
    if _is_openmemory(record):
        return _openmemory_facts(record)
    key = next((key for key in _LISTS if isinstance(record.get(key), list)), None)
    if key is None:
        return _memory(record)
    return convert_list(record, key, _memory) + convert_list(record, "relations", _relation)


def _memory(memory: Record) -> list[Draft]:
    """Return a memory's fact, under an id that lets a later export update it."""
    if memory.get("state") == "deleted" or memory.get("event") == "DELETE":
        return []
    metadata, last_day = memory.get("metadata"), memory.get("expirationdate")
    own_tags = metadata.get("tags") if isinstance(metadata, dict) else None
    is_day = isinstance(last_day, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", last_day)
    fields = {
        "content": text_in(memory, "memory"),
        "id": f"{_SOURCE}-{memory['id']}" if memory.get("id") else None,
        "tags": memory.get("categories") or own_tags,
        "author": memory.get("userid"),
        "at": memory.get("createdat"),
        "expires": f"{last_day}T23:59:59Z" if is_day else last_day,
        "source": _SOURCE,
        "extra": {key: memory[fold(key)] for key in _KEPT if memory.get(fold(key))},
    }
    return [draft(fields)]


def _relation(relation: Record) -> list[Draft]:
    keys = ("source", "relationship", "target" if "target" in relation else "destination")
    text = " ".join(text_in(relation, key) for key in keys).replace("_", " ")
    return [draft({"content": text, "source": _SOURCE})]


def _openmemory_facts(backup: Record) -> list[Draft]:
    """Read the `memories.json` of a backup, which names the user and the categories by ids."""
    categories = map(folded, list_in(backup, "categories"))
    names = {str(category.get("id")): category.get("name") for category in categories}
    user = folded(backup.get("user") or {}).get("userid")

    def convert(memory: Record) -> list[Draft]:
        tags = [names.get(str(id)) for id in list_in(memory, "category_ids")]
        named = {"memory": memory.get("content"), "categories": tags, "userid": user}
        return _memory(memory | named)

    return convert_list(backup, "memories", convert)


def _plugin_facts(document: Document) -> list[Draft]:
    before, *parts = _PLUGIN_HEADER.split(document.text)
    found, line = [], 1 + before.count("\n")
    for header, text in zip(parts[::2], parts[1::2], strict=True):
        with document.at_line(line):
            found += _memory({**front_matter.fields(header.split("\n")), "memory": text})
        line += 1 + header.count("\n") + text.count("\n")
    return found
