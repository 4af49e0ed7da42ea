"""Whether a fact states a literal of the code, or names what the literal is given to."""

import re
from collections.abc import Iterable

from glia_workers.core.hdm import tokens
from glia_workers.core.recall.annotate.ties.literals import amount_of, is_duration
from glia_workers.core.recall.annotate.ties.mentions import NUMBER, Mentions

SWITCHES = {"True", "False", "true", "false", "None", "null", "nil"}
_BY_CHANCE = 0.5  # the factor for a name of one plain word, such as `error`
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")


def by_name(values: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Group literals by name, each once."""
    found: dict[str, list[str]] = {}
    for name, value in values:
        if value not in (known := found.setdefault(name, [])):
            known.append(value)
    return found


def is_stated(value: str, said: Mentions) -> bool:
    """Return whether a fact gives this value, perhaps in words or in another unit."""
    if (amount := amount_of(value)) is not None:
        if is_duration(value):
            is_written = not said.seconds and not said.numbers.isdisjoint(NUMBER.findall(value))
            return is_written or round(amount, 6) in said.seconds
        return value in said.numbers or (amount != 0 and round(amount, 6) in said.amounts)
    if is_verbatim(value, said):
        return True
    if numbers := [n for n in NUMBER.findall(value) if len(n) > 1]:  # a version, or a port
        return any(f"{n}.".startswith(f"{start}.") for n in numbers for start in said.numbers)
    if any(len(span) > 3 and span in value for span in said.quoted):
        return True
    terms = set(tokens.terms(value))
    return bool(terms) and terms.issubset(said.terms)


def is_verbatim(value: str, said: Mentions) -> bool:
    """Return whether a literal is a URL, a path or a format that a fact gives."""
    return value.strip('"') in said.verbatim


def is_telling_number(value: str) -> bool:
    """Return whether a literal is a number, other than those that any code has."""
    return amount_of(value.strip('":')) not in (None, 0, 1, -1)


def is_stated_number(name: str, value: str, said: Mentions) -> bool:
    """Return whether a fact gives a number and some of its name, as "Python 3.7" does."""
    return bool(NUMBER.search(value) and share_named(name, said)) and is_stated(value, said)


def share_named(name: str, said: Mentions) -> float:
    """Return the share of a name's parts that a fact has."""
    if name in said.names or (name.isupper() and name in said.words):
        return 1.0
    parts = tokens.terms(" ".join(parts_of(name)))
    if not parts or name == "return":
        return 0.0
    share = sum(part in said.terms for part in parts) / len(parts)
    return share * _BY_CHANCE if len(parts) == 1 else share


def parts_of(name: str) -> list[str]:
    """Split a name such as `max_age`, `maxAge` or `max-age` into its words."""
    return _PART.findall(name)


def are_equal(one: str, other: str) -> bool:
    """Return whether two literals mean the same, however they are written."""
    amount = amount_of(one)
    return one == other or (amount is not None and amount == amount_of(other))
