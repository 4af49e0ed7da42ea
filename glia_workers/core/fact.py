"""Facts: what a writer gives (`Draft`), and what the store holds (`Fact`)."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from glia_workers.core import limits, times
from glia_workers.core.errors import InputError

LAYERS = ("semantic", "episodic", "procedural", "working")  # their positions are stored
# Keys that output adds. They are dropped on input, so that output can be imported again.
_DERIVED = {"revision", "scope", "confirmations", "learned_at", "updated_at", "conflicts"}
_DERIVED |= {"stale", "stale_reason", "version", "ancestors", "uses", "confidence", "tier"}
_LABELS: tuple[str, ...] = (
    "id",
    "source",
    "layer",
    "author",
    "session",
    "about",
    "outcome",
    "branch",
    "commit",
)
_LABELS += ("variant_of", "superseded_by", "distilled_from")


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
    about: str | None = None  # PATH or PATH:SYMBOL
    anchors: list[str] | None = None  # that code's fingerprint each time the fact was confirmed
    expires: str | None = None
    pinned: bool | None = None
    outcome: str | None = None  # of an episode
    successes: int | None = None  # of a procedure
    failures: int | None = None
    branch: str | None = None
    commit: str | None = None
    local: bool | None = None  # never exported or shared
    variant_of: str | None = None  # the id of the fact that this one disagreed with in a merge
    claims: list[str] | None = None  # SUBJECT = VALUE, beside those that its text makes
    superseded_by: str | None = None
    settled: list[str] | None = None  # hashes of the groups of texts that were said to all hold
    distilled_from: str | None = None  # the id of the raw text that a model read it in
    extra: dict[str, Any] | None = None  # keys of other tools, kept as they came

    @property
    def likeness(self) -> str:
        """Equal for two facts that say the same thing in the same place."""
        layer = self.layer or LAYERS[0]
        occasion = [self.session, self.at] if layer in ("working", "episodic") else []
        text = unicodedata.normalize("NFC", self.content.replace("\r\n", "\n")).strip()
        said = json.dumps([text, layer, *occasion, *filter(None, [self.about])])
        return hashlib.sha256(said.encode()).hexdigest()[:32]

    def over(self, fact: "Fact") -> "Fact":
        """The fact, with the fields that are given here."""
        given = {name: getattr(self, name) for name in self.__slots__}
        # An empty text clears a field.
        changes: dict[str, Any] = {
            k: None if v == "" else v for k, v in given.items() if v is not None
        }
        return replace(fact, **changes)

    def as_fact(self, id: str = "") -> "Fact":
        return self.over(Fact(id, ""))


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
    about: str | None = None
    anchors: list[str] = field(default_factory=list)
    expires: str | None = None
    pinned: bool = False
    outcome: str | None = None
    successes: int = 0
    failures: int = 0
    branch: str | None = None
    commit: str | None = None
    local: bool = False
    variant_of: str | None = None
    claims: list[str] = field(default_factory=list)
    superseded_by: str | None = None
    settled: list[str] = field(default_factory=list)
    distilled_from: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)
    revision: int = 0
    confirmations: int = 0
    learned_at: str = ""
    updated_at: str = ""
    scope: str = "project"
    stale: bool = False
    stale_reason: str | None = None
    conflicts: list[str] = field(default_factory=list)
    uses: int = 0
    confidence: float = 0.0
    tier: str = "active"

    @property
    def is_shared(self) -> bool:
        return self.layer != "working" and not self.local

    def record(self) -> dict[str, Any]:
        """The knowledge alone, without what one store has counted or timed."""
        return {name: value for name in Draft.__slots__ if (value := getattr(self, name))}


def draft(given: Mapping[str, object]) -> Draft:
    """Check and redact a fact from any source. Raises InputError, naming the field at fault."""
    fields = {key: value for key, value in given.items() if key not in _DERIVED}
    content = fields.pop("content", None)
    if not isinstance(content, str) or not content.strip():
        raise InputError('a fact needs some text as its "content"')
    if steps := _list("steps", fields.pop("steps", None)):
        content += "".join(f"\n{number}. {step}" for number, step in enumerate(steps, 1))
        fields["layer"] = fields.get("layer") or "procedural"
    limits.require_within("the fact", len(content), limits.FACT_CHARACTERS)
    known: dict[str, Any] = {name: _label(name, fields.pop(name, None)) for name in _LABELS}
    lists = ("tags", "links", "anchors", "settled")
    known |= {name: _labels(name, fields.pop(name, None)) for name in lists}
    known["claims"] = _claims(fields.pop("claims", None))
    known |= {name: _moment(name, fields.pop(name, None)) for name in ("at", "expires")}
    known |= {name: _typed(name, fields.pop(name, None), bool) for name in ("pinned", "local")}
    known |= {name: _typed(name, fields.pop(name, None), int) for name in ("successes", "failures")}
    if known["id"] and known["id"] != str(given["id"]).strip():
        raise InputError("the id looks like a credential; choose another")
    layer = known["layer"] = known["layer"] and known["layer"].lower()
    if layer and layer not in LAYERS:
        raise InputError(f"there is no layer {layer!r}; choose from {', '.join(LAYERS)}")
    if layer == "working" and not known["session"]:
        raise InputError("a working fact is visible only to its session, so it needs one")
    if isinstance(nested := fields.get("extra"), dict):
        del fields["extra"]
        fields = nested | fields
    extra = _redacted(fields, 0)
    limits.require_within("the fact's other data", len(json.dumps(extra)), limits.FACT_CHARACTERS)
    return Draft(_clean("the fact", content), **known, extra=extra or None)


def split_anchor(about: str) -> tuple[str, str]:
    """`PATH:SYMBOL` as its two parts. The symbol of a whole file is empty."""
    drive = len(about) > 2 and about[1] == ":" and about[2] in "/\\"
    path, _, symbol = about[2 * drive :].partition(":")
    return about[: 2 * drive] + path, symbol.lstrip(":")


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
    items = re.split("[,;]", value) if isinstance(value, str) else _list(name, value)
    labels = list(dict.fromkeys(label for item in items if (label := _label(name, item))))
    limits.require_within("the fact", len(labels), limits.LABELS, name)
    return labels


def _claims(value: object) -> list[str] | None:
    """Each is text, or has a `subject`, a `value`, and perhaps an `attribute` and `negated`."""
    if value is None:
        return None
    texts = []
    for item in [value] if isinstance(value, str | Mapping) else _list("claims", value):
        if isinstance(item, Mapping):
            subject = " ".join(str(item[key]) for key in ("subject", "attribute") if item.get(key))
            said = " ".join(
                str(item[key]) for key in ("value", "unit") if item.get(key) is not None
            )
            item = f"{subject} {'!=' if item.get('negated') else '='} {said}"
        if not re.fullmatch(r"[^=]*\w[^=]*=.*\w.*", text := _label("claims", item) or ""):
            raise InputError(f"the claim {text!r} must read SUBJECT = VALUE, or SUBJECT != VALUE")
        texts.append(text)
    return _labels("claims", texts)


def _list(name: str, value: object) -> list[object]:
    if isinstance(value, Mapping | str) or not isinstance(value, Iterable | None):
        raise InputError(f'"{name}" must be a list')
    return list(value or ())


def _moment(name: str, value: object) -> str | None:
    if value is None or value == "":
        return None
    if not isinstance(value, str | int | float | date):
        raise InputError(f'"{name}" must be a date, not {type(value).__name__}')
    return times.iso(value)


def _typed(name: str, value: object, kind: type) -> object:
    if kind is int and (whole := re.fullmatch(r"\s*([0-9]{1,15})(\.0*)?\s*", str(value))):
        return int(whole[1])  # spreadsheets write 3 as 3.0, or as "3"
    if value is not None and (kind is int or type(value) is not kind):
        raise InputError(
            f'"{name}" must be {"true or false" if kind is bool else "a whole number"}'
        )
    return value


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
