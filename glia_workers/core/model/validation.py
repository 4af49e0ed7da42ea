"""Checking and redacting a fact, wherever it comes from."""

import json
import re
from collections.abc import Iterable, Mapping
from datetime import date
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


def draft(given: Mapping[str, object], *, is_merged: bool = False) -> Draft:
    """Check and redact a fact's fields, or raise an InputError that names the field at fault.

    With `is_merged`, the fact comes from the brain file, and its lists may be over the limit.
    """
    fields = {key: value for key, value in given.items() if key not in _DERIVED}
    content = fields.pop("content", None)
    if not isinstance(content, str) or not content.strip():
        raise InputError('a fact needs some text as its "content"')
    if steps := _list("steps", fields.pop("steps", None)):
        content += "".join(f"\n{number}. {step}" for number, step in enumerate(steps, 1))
        fields["layer"] = fields.get("layer") or "procedural"
    limits.require_within("the fact", len(content), limits.FACT_CHARACTERS)
    known: dict[str, Any] = {n: _label(n, fields.pop(n, None)) for n in _LABELS + _REFERENCES}
    lists = ("tags", "links", "anchors", "settled", *ADDED_FIELDS)
    known |= {name: _labels(name, fields.pop(name, None)) for name in lists}
    known = lineage.unshared(known)
    known["claims"] = _claims(fields.pop("claims", None))
    # Confirming adds anchors without end, and a merge unites the tags and links of both sides.
    if not is_merged:
        for name in ("tags", "links", "claims"):
            limits.require_within("the fact", len(known[name] or ()), limits.LABELS, name)
    known |= {name: _moment(name, fields.pop(name, None)) for name in ("at", "expires")}
    known |= {name: _typed(name, fields.pop(name, None), bool) for name in ("pinned", "local")}
    known |= {name: _typed(name, fields.pop(name, None), int) for name in ("successes", "failures")}
    if known["id"] and known["id"] != (id := str(given["id"]).strip()):
        if not is_merged:
            raise InputError("the id looks like a credential; choose another")
        known["id"] = id  # an earlier release let it through, and the file must still merge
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


def has_credential(fact: Fact) -> bool:
    """Return whether today's rules would redact anything in a fact that is already stored."""
    record = fact.record()
    extra = record.pop("extra", {})
    values = (each for v in record.values() for each in (v if isinstance(v, list) else [v]))
    texts = (value for value in values if isinstance(value, str))
    return any(_clean("a fact", text) != text for text in texts) or _redacted(extra, 0) != extra


def _clean(what: str, text: str) -> str:
    """Refuse text that is not valid Unicode, and redact the rest."""
    # Readers import this module and never redact, so they are spared compiling the patterns.
    from glia_workers.core.text.redaction import redact

    if not text.isascii() and re.search("[\ud800-\udfff]", text):
        raise InputError(f"{what} is not valid Unicode; check the encoding that it came in")
    return redact(text)


def _label(name: str, value: object) -> str | None:
    """Return a short field as trimmed and redacted text, or None if it is empty."""
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError(f'"{name}" must be text, not {type(value).__name__}')
    text = str(value).strip()
    limits.require_within(f'"{name}"', len(text), limits.LABEL_CHARACTERS)
    return _clean(f'"{name}"', text) or None


def _labels(name: str, value: object) -> list[str] | None:
    """Return the distinct labels in a list, or in a text that `labels.items_in` can read."""
    if value is None:
        return None
    items = labels.items_in(value) if isinstance(value, str) else _list(name, value)
    return list(dict.fromkeys(label for item in items if (label := _label(name, item))))


def _claims(value: object) -> list[str] | None:
    """Return claims as texts of the form `SUBJECT = VALUE` or `SUBJECT != VALUE`.

    Each may be given as text, or as a mapping with a `subject`, a `value`, and perhaps an
    `attribute`, a `unit` and `negated`.
    """
    if value is None:
        return None
    texts = []
    for item in [value] if isinstance(value, str | Mapping) else _list("claims", value):
        if isinstance(item, Mapping):
            subject = " ".join(str(item[key]) for key in ("subject", "attribute") if item.get(key))
            parts = [str(item[key]) for key in ("value", "unit") if item.get(key) is not None]
            item = f"{subject} {'!=' if item.get('negated') else '='} {' '.join(parts)}"
        if not re.fullmatch(r"[^=]*\w[^=]*=.*\w.*", text := _label("claims", item) or ""):
            raise InputError(f"the claim {text!r} must read SUBJECT = VALUE, or SUBJECT != VALUE")
        texts.append(text)
    return _labels("claims", texts)


def _list(name: str, value: object) -> list[object]:
    """Return an iterable as a list, and None as an empty one. Refuse text and mappings."""
    if isinstance(value, Mapping | str) or not isinstance(value, Iterable | None):
        raise InputError(f'"{name}" must be a list')
    return list(value or ())


def _moment(name: str, value: object) -> str | None:
    """Return a date or a time in ISO 8601, or None if none is given."""
    if value is None or value == "":
        return None
    if not isinstance(value, str | int | float | date):
        raise InputError(f'"{name}" must be a date, not {type(value).__name__}')
    return times.iso(value)


def _typed(name: str, value: object, kind: type) -> object:
    """Check that a value is None or of `kind`, which is bool or int, and return it."""
    if kind is int and (whole := re.fullmatch(r"\s*([0-9]{1,15})(\.0*)?\s*", str(value))):
        return int(whole[1])  # spreadsheets write 3 as 3.0, or as "3"
    if value is not None and (kind is int or type(value) is not kind):
        expected = "true or false" if kind is bool else "a whole number"
        raise InputError(f'"{name}" must be {expected}')
    return value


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
