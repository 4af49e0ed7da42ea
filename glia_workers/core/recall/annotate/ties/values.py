"""Whether a fact states a literal of the code, or names what the literal is given to."""

import math
import re
from collections.abc import Iterable

from glia_workers.core.hdm import tokens
from glia_workers.core.recall.annotate.ties.mentions import NUMBER, Mentions

SWITCHES = {"True", "False", "true", "false", "None", "null", "nil"}
_BY_CHANCE = 0.5
_PRODUCT = re.compile(r"-?[\d_.]{1,18}(?: ?\* ?[\d_.]{1,18})*")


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
        is_written = value in said.numbers
        return is_written or (amount != 0 and round(amount, 6) in said.amounts)
    if numbers := [n for n in NUMBER.findall(value) if len(n) > 1]:  # a version, or a port
        return not said.numbers.isdisjoint(numbers)
    if any(len(span) > 3 and span in value for span in said.quoted):
        return True
    terms = set(tokens.terms(value))
    return bool(terms) and terms.issubset(said.terms)


def is_stated_number(name: str, value: str, said: Mentions) -> bool:
    """Return whether a fact gives a number and some of its name, as "Python 3.7" does."""
    return bool(NUMBER.search(value) and share_named(name, said)) and is_stated(value, said)


def share_named(name: str, said: Mentions) -> float:
    """Return the share of a name's parts that a fact has."""
    parts = [term for word in tokens.words(name) for term in tokens.word_terms(word)]
    if name in said.names:
        return 1.0
    if len(parts) == 1:  # a plain word, such as `error`, may be there by chance
        return _BY_CHANCE * (parts[0] in said.terms)
    parts = parts[:-1] if len(parts) > 2 and name.isidentifier() else parts  # the last is the whole
    return sum(part in said.terms for part in parts) / len(parts) if parts else 0.0


def amount_of(value: str) -> float | None:
    """Return the number that a literal such as `60 * 60` or `10_000` is, if it is one."""
    if not _PRODUCT.fullmatch(value):
        return None
    try:
        return math.prod(float(factor) for factor in value.split("*"))
    except ValueError:  # a version, such as 1.2.3
        return None


def are_equal(one: str, other: str) -> bool:
    """Return whether two literals mean the same, however they are written."""
    amount = amount_of(one)
    return one == other or (amount is not None and amount == amount_of(other))
