"""The part of a long hit that is worth showing."""

from collections.abc import Sequence

from glia_workers.core.hdm import tokens
from glia_workers.core.recall.query.parser import tidied


def best_window(lines: Sequence[str], query: str, size: int) -> int:
    """Return the start of the `size` lines that show the most terms of a query.

    A tie goes to the signature after a long comment, and then to the earliest start.
    """
    terms = set(tokens.terms(tidied(query))) - tokens.STOP_TERMS
    found = [terms.intersection(tokens.terms(line)) for line in lines]
    last = max(len(lines) - size, 0)
    signature = min(comment, last) if (comment := comment_lines(lines)) > size // 2 else 0
    starts = (signature, *range(last + 1))
    return max(starts, key=lambda start: len(set().union(*found[start : start + size])))


def comment_lines(lines: Sequence[str]) -> int:
    """Count the lines of a documentation comment before the code, or 0 if no code follows."""
    if not lines or not lines[0].lstrip().startswith(("/*", "//")):
        return 0
    code = (n for n, line in enumerate(lines) if not line.lstrip().startswith(("/*", "//", "*")))
    return next(code, 0)
