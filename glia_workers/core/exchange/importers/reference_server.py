"""Reading the MCP reference memory server's graph: its JSONL file, or what `read_graph` returns."""

from glia_workers.core.errors import InputError
from glia_workers.core.exchange.importers.document import (
    Document,
    Record,
    convert_list,
    folded,
    list_in,
    text_in,
)
from glia_workers.core.model.fact import Draft
from glia_workers.core.model.validation import draft

_SOURCE = "mcp-memory-server"


def recognises(document: Document) -> bool:
    first = folded(document.first_object)
    has_its_keys = "entitytype" in first or "relationtype" in first
    return has_its_keys or _is_graph(first) or _kind(first) in ("entity", "relation")


def facts(document: Document) -> list[Draft]:
    """Return a fact for each observation and each relation."""
    return document.convert_objects(_facts_in)


def _is_graph(record: Record) -> bool:
    return "entities" in record and "relations" in record


def _kind(record: Record) -> str:
    return str(record.get("type")).strip().lower()


def _facts_in(record: Record) -> list[Draft]:
    if _is_graph(record):
        entities = convert_list(record, "entities", _entity)
        return entities + convert_list(record, "relations", _relation)
    if _kind(record) == "entity":
        return _entity(record)
    if _kind(record) == "relation":
        return _relation(record)
    raise InputError('"type" must be "entity" or "relation"')


def _entity(entity: Record) -> list[Draft]:
    """Return each observation under the entity's name, or the name alone if there is none."""
    name, kind = text_in(entity, "name"), str(entity.get("entitytype") or "").strip()
    subject = f"{name} ({kind})" if kind else name
    texts = []
    for observation in list_in(entity, "observations"):
        if not isinstance(observation, str):
            raise InputError('each of the "observations" must be text')
        if observation.strip():
            texts.append(f"{subject}: {observation.strip()}")
    labels = {"tags": [kind], "source": _SOURCE}
    return [draft({"content": text, **labels}) for text in texts or [subject]]


def _relation(relation: Record) -> list[Draft]:
    verb = text_in(relation, "relationType").replace("_", " ")
    text = f"{text_in(relation, 'from')} {verb} {text_in(relation, 'to')}"
    return [draft({"content": text, "source": _SOURCE})]
