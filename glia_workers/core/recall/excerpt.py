"""The part of a long hit that is worth showing."""

from collections.abc import Sequence

from glia_workers.core.hdm import tokens


def best_window(lines: Sequence[str], query: str, size: int) -> int:
    """Where the most query terms are in view. The start wins a tie: it has the signature."""
    terms = set(tokens.terms(query)) - tokens.STOP_TERMS
    found = [terms.intersection(tokens.terms(line)) for line in lines]
    starts = range(max(len(lines) - size, 0) + 1)
    return max(starts, key=lambda start: len(set().union(*found[start : start + size])))
