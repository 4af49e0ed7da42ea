"""How much of a query a text has in the query's own order. The search index keeps no order."""

from collections.abc import Iterable, Mapping
from itertools import pairwise

from glia_workers.core.hdm import tokens

_LONGEST_TEXT = 20_000  # characters that are read of one turn


def pairs_in(text: str) -> set[tuple[str, str]]:
    """Return each two terms that are neighbours in a text, once stop words are left out."""
    terms = tokens.terms(text[:_LONGEST_TEXT])
    return set(pairwise(term for term in terms if term not in tokens.STOP_TERMS))


def share(wanted: set[tuple[str, str]], texts: Iterable[str], worth: Mapping[str, float]) -> float:
    """Return the share of the wanted pairs that any of the texts has, rare terms counting more."""
    value = {pair: worth.get(pair[0], 0) + worth.get(pair[1], 0) for pair in sorted(wanted)}
    found = {pair for text in texts for pair in wanted & pairs_in(text)}
    return sum(value[pair] for pair in value if pair in found) / (sum(value.values()) or 1)
