"""Facts: what a writer gives (`Draft`), and what the store holds (`Fact`)."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from glia_workers.core import limits, times
from glia_workers.core.errors import InputError

LAYERS = ("semantic", "episodic", "procedural", "working")  # their positions are stored
# Keys that output adds. They are dropped on input, so that output can be imported again.
_DERIVED = {"revision", "scope", "confirmations", "learned_at", "updated_at"}


@dataclass(frozen=True, slots=True)
class Draft:
    """A checked and redacted fact on its way to the store. None means "not given"."""

    content: str
    id: str | None = None
    tags: list[str] | None = None
    source: str | None = None
    layer: str | None = None
    author: str | None = None
    session: str | None = None
    at: str | None = None
    links: list[str] | None = None  # the ids of related facts
    extra: dict[str, Any] | None = None  # keys of other tools, kept as they came

    @property
    def likeness(self) -> str:
        """Equal for two facts that say the same thing in the same place."""
        layer = self.layer or LAYERS[0]
        occasion = [self.session, self.at] if layer in ("working", "episodic") else []
        text = unicodedata.normalize("NFC", self.content.replace("\r\n", "\n")).strip()
        return hashlib.sha256(json.dumps([text, layer, *occasion]).encode()).hexdigest()[:32]


@dataclass(frozen=True, slots=True)
class Fact:
    id: str
    content: str
    tags: list[str] = field(default_factory=list)
    source: str | None = None
    layer: str = LAYERS[0]
    author: str | None = None
    session: str | None = None
    at: str | None = None
    links: list[str] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)
    revision: int = 0
    confirmations: int = 0
    learned_at: str = ""
    updated_at: str = ""
    scope: str = "project"

    def record(self) -> dict[str, Any]:
        """The knowledge alone, without what one store has counted or timed."""
        return {name: value for name in Draft.__slots__ if (value := getattr(self, name))}


def draft(given: Mapping[str, object]) -> Draft:
    """Check and redact a fact from any source. Raises InputError, naming the field at fault."""
    fields = {key: value for key, value in given.items() if key not in _DERIVED}
    content = fields.pop("content", None)
    if not isinstance(content, str) or not content.strip():
        raise InputError('a fact needs some text as its "content"')
    limits.require_within("the fact", len(content), limits.FACT_CHARACTERS)
    id, source, layer, author, session = (
        _label(name, fields.pop(name, None))
        for name in ("id", "source", "layer", "author", "session")
    )
    if id and id != str(given["id"]).strip():
        raise InputError("the id looks like a credential; choose another")
    if layer and (layer := layer.lower()) not in LAYERS:
        raise InputError(f"there is no layer {layer!r}; choose from {', '.join(LAYERS)}")
    if layer == "working" and not session:
        raise InputError("a working fact is visible only to its session, so it needs one")
    tags, links = (_labels(name, fields.pop(name, None)) for name in ("tags", "links"))
    at = _at(fields.pop("at", None))
    if isinstance(nested := fields.get("extra"), dict):
        del fields["extra"]
        fields = nested | fields
    extra = _redacted(fields, 0)
    limits.require_within("the fact's other data", len(json.dumps(extra)), limits.FACT_CHARACTERS)
    return Draft(
        _clean("the fact", content),
        id,
        tags,
        source,
        layer,
        author,
        session,
        at,
        links,
        extra or None,
    )


def _clean(what: str, text: str) -> str:
    from glia_workers.core.redaction import redact  # readers import this module, and never redact

    if not text.isascii() and re.search("[\ud800-\udfff]", text):
        raise InputError(f"{what} is not valid Unicode; check the encoding that it came in")
    return redact(text)


def _label(name: str, value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError(f'"{name}" must be text, not {type(value).__name__}')
    text = str(value).strip()
    limits.require_within(f'"{name}"', len(text), limits.LABEL_CHARACTERS)
    return _clean(f'"{name}"', text) or None


def _labels(name: str, value: object) -> list[str] | None:
    if value is None:
        return None
    if isinstance(value, str):
        value = re.split("[,;]", value)
    if isinstance(value, Mapping) or not isinstance(value, Iterable):
        raise InputError(f'"{name}" must be a list, or text with commas')
    labels = list(dict.fromkeys(label for item in value if (label := _label(name, item))))
    limits.require_within("the fact", len(labels), limits.LABELS, name)
    return labels


def _at(value: object) -> str | None:
    if value is None or value == "":
        return None
    if not isinstance(value, str | int | float | date):
        raise InputError(f'"at" must be a date, not {type(value).__name__}')
    return times.iso(value)


def _redacted(value: object, depth: int, key: str = "") -> Any:
    limits.require_within("the fact", depth, limits.JSON_DEPTH, "levels of nesting")
    if isinstance(value, dict):
        return {_clean("a key", k): _redacted(v, depth + 1, k) for k, v in value.items()}
    if isinstance(value, list):
        return [_redacted(item, depth + 1, key) for item in value]
    if isinstance(value, str):
        # The key is what shows a value to be a password, so they are judged together.
        prefix = f'{key[-20:]}="'
        judged = _clean("a value", f'{prefix}{value}"')
        return judged[len(prefix) : -1] if judged.startswith(prefix) else _clean("a value", value)
    return value
