"""Checking and redacting a fact, wherever it comes from."""

import json
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from datetime import date
from itertools import islice
from typing import Any

from glia_workers.core import limits
from glia_workers.core.errors import InputError
from glia_workers.core.model import labels, lineage
from glia_workers.core.model.fact import ADDED_FIELDS, LAYERS, Draft, Fact
from glia_workers.core.text import times

# Keys that output adds. They are dropped on input, so that output can be imported again.
_DERIVED = {"revision", "scope", "confirmations", "learned_at", "updated_at", "conflicts"}
_DERIVED |= {"stale", "stale_reason", "version", "ancestors", "uses", "confidence", "tier"}
_DERIVED |= {"doubt", "doubt_reason", "unmerged", "tied_to", "outdated", "updated_by"}
_LABELS = ("id", "source", "layer", "author", "session", "about", "outcome", "branch", "commit")
_REFERENCES = ("variant_of", "superseded_by", "distilled_from")
_LONGEST_KEY = 100  # characters at the end of a JSON key that are judged with each of its values
_SEARCHED_AT_ONCE = 256  # facts whose texts are joined, to be searched for credentials
_SHORT = 2000  # characters; a longer text gains nothing by being joined to others


def draft(given: Mapping[str, object], *, is_merged: bool = False) -> Draft:
    """Check and redact a fact's fields, or raise an InputError that names the field at fault.

    With `is_merged`, the fact comes from the brain file, and its lists may be over the limit.
    """
    return _draft(given, is_merged, ())


def drafts(facts: Iterable[Mapping[str, object]]) -> Iterator[Draft]:
    """Yield the `draft` of each fact. To search many for credentials at once is faster."""
    from glia_workers.core.text.redaction import redact_each

    copies = (dict(fact.items()) for fact in facts)  # the caller may fill one mapping again
    while batch := list(islice(copies, _SEARCHED_AT_ONCE)):
        texts = list({text for fact in batch for text in _texts(fact) if len(text) <= _SHORT})
        safe = {text for text, left in zip(texts, redact_each(texts), strict=True) if text == left}
        for fact in batch:
            yield _draft(fact, False, safe)


def _draft(given: Mapping[str, object], is_merged: bool, safe: Container[str]) -> Draft:
    """Make a `draft`. The texts in `safe` are known to have no credential."""
    fields = {key: value for key, value in given.items() if key not in _DERIVED}
    content = fields.pop("content", None)
    if not isinstance(content, str) or not content.strip():
        raise InputError('a fact needs some text as its "content"')
    if "steps" in fields and (steps := _list("steps", fields.pop("steps"))):
        content += "".join(f"\n{number}. {step}" for number, step in enumerate(steps, 1))
        fields["layer"] = fields.get("layer") or "procedural"
    limits.require_within("the fact", len(content), limits.FACT_CHARACTERS)
    known: dict[str, Any] = {}
    for name in [name for name in fields if name in _CHECKS]:
        if (value := fields.pop(name)) is not None:
            known[name] = _CHECKS[name](name, value, safe)
    if "anchors" in known:
        known = lineage.unshared(known)
    # Confirming adds anchors without end, and a merge unites the tags and links of both sides.
    for name in () if is_merged else ("tags", "links", "claims"):
        if name in known:
            limits.require_within("the fact", len(known[name]), limits.LABELS, name)
    if known.get("id") and known["id"] != (id := str(given["id"]).strip()):
        if not is_merged:
            raise InputError("the id looks like a credential; choose another")
        known["id"] = id  # an earlier release let it through, and the file must still merge
    layer = known["layer"] = known.get("layer") and known["layer"].lower()
    if layer and layer not in LAYERS:
        raise InputError(f"there is no layer {layer!r}; choose from {', '.join(LAYERS)}")
    if layer == "working" and not known.get("session"):
        raise InputError("a working fact is visible only to its session, so it needs one")
    if isinstance(nested := fields.get("extra"), dict):
        del fields["extra"]
        fields = nested | fields
    if fields:
        known["extra"] = _redacted(fields, 0)
        size = len(json.dumps(known["extra"]))
        limits.require_within("the fact's other data", size, limits.FACT_CHARACTERS)
    return Draft(_clean("the fact", content, safe), **known)


def has_credential(fact: Fact) -> bool:
    """Return whether today's rules would redact anything in a fact that is already stored."""
    record = fact.record()
    extra = record.pop("extra", {})
    is_changed = any(_clean("a fact", text) != text for text in _texts(record))
    return is_changed or _redacted(extra, 0) != extra


def _texts(fields: Mapping[str, object]) -> list[str]:
    """Return the fields that are texts, and the texts in those that are lists."""
    values = [each for v in fields.values() for each in (v if isinstance(v, list) else (v,))]
    return [value for value in values if isinstance(value, str)]


def _clean(what: str, text: str, safe: Container[str] = ()) -> str:
    """Refuse text that is not valid Unicode, and redact the rest unless it is known to be safe."""
    if not text.isascii() and re.search("[\ud800-\udfff]", text):
        raise InputError(f"{what} is not valid Unicode; check the encoding that it came in")
    if text in safe:
        return text
    # Readers import this module and never redact, so they are spared compiling the patterns.
    from glia_workers.core.text.redaction import redact

    return redact(text)


def _label(name: str, value: object, safe: Container[str]) -> str | None:
    """Return a short field as trimmed and redacted text, or None if it is empty."""
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError(f'"{name}" must be text, not {type(value).__name__}')
    text = str(value).strip()
    limits.require_within(f'"{name}"', len(text), limits.LABEL_CHARACTERS)
    return _clean(f'"{name}"', text, safe) or None


def _labels(name: str, value: object, safe: Container[str]) -> list[str]:
    """Return the distinct labels in a list, or in a text that `labels.items_in` can read."""
    items = labels.items_in(value) if isinstance(value, str) else _list(name, value)
    return list(dict.fromkeys(label for item in items if (label := _label(name, item, safe))))


def _claims(name: str, value: object, safe: Container[str]) -> list[str]:
    """Return claims as texts of the form `SUBJECT = VALUE` or `SUBJECT != VALUE`.

    Each may be given as text, or as a mapping with a `subject`, a `value`, and perhaps an
    `attribute`, a `unit` and `negated`.
    """
    texts = []
    for item in [value] if isinstance(value, str | Mapping) else _list(name, value):
        if isinstance(item, Mapping):
            subject = " ".join(str(item[key]) for key in ("subject", "attribute") if item.get(key))
            parts = [str(item[key]) for key in ("value", "unit") if item.get(key) is not None]
            item = f"{subject} {'!=' if item.get('negated') else '='} {' '.join(parts)}"
        if not re.fullmatch(r"[^=]*\w[^=]*=.*\w.*", text := _label(name, item, safe) or ""):
            raise InputError(f"the claim {text!r} must read SUBJECT = VALUE, or SUBJECT != VALUE")
        texts.append(text)
    return _labels(name, texts, safe)


def _list(name: str, value: object) -> list[object]:
    """Return an iterable as a list, and None as an empty one. Refuse text and mappings."""
    if isinstance(value, Mapping | str) or not isinstance(value, Iterable | None):
        raise InputError(f'"{name}" must be a list')
    return list(value or ())


def _moment(name: str, value: object, _safe: object) -> str | None:
    """Return a date or a time in ISO 8601, or None if none is given."""
    if value == "":
        return None
    if not isinstance(value, str | int | float | date):
        raise InputError(f'"{name}" must be a date, not {type(value).__name__}')
    return times.iso(value)


def _flag(name: str, value: object, _safe: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f'"{name}" must be true or false')
    return value


def _count(name: str, value: object, _safe: object) -> int:
    """Return a whole number, which spreadsheets write as 3, 3.0 or "3"."""
    if not (whole := re.fullmatch(r"\s*([0-9]{1,15})(\.0*)?\s*", str(value))):
        raise InputError(f'"{name}" must be a whole number')
    return int(whole[1])


# How each field is checked. A function takes its name, its value and the texts that are safe.
_CHECKS: dict[str, Callable[[str, object, Container[str]], object]] = {
    **dict.fromkeys(_LABELS + _REFERENCES, _label),
    **dict.fromkeys(("tags", "links", "anchors", "settled", *ADDED_FIELDS), _labels),
    "claims": _claims,
    **dict.fromkeys(("at", "expires"), _moment),
    **dict.fromkeys(("pinned", "local"), _flag),
    **dict.fromkeys(("successes", "failures"), _count),
}


def _redacted(value: object, depth: int, key: str = "") -> Any:
    """Return JSON data with every key and text redacted. `key` is the one that holds `value`."""
    limits.require_within("the fact", depth, limits.JSON_DEPTH, "levels of nesting")
    if isinstance(value, dict):
        return {_clean("a key", k): _redacted(v, depth + 1, k) for k, v in value.items()}
    if isinstance(value, list):
        return [_redacted(item, depth + 1, key) for item in value]
    if isinstance(value, str):
        return _redacted_beside(key[-_LONGEST_KEY:], value)
    return value


def _redacted_beside(key: str, value: str) -> str:
    """Redact a value together with its key, which is what shows it to be a password."""
    from glia_workers.core.text.redaction import MARK

    prefix = f'{key}="'
    line = re.sub('["\n]', "_", value)  # either would end the value early
    judged = _clean("a value", f'{prefix}{line}"')
    left = judged[len(prefix) : -1]
    if judged.startswith(prefix) and (line == value or left == MARK):
        return left
    return _clean("a value", value)
