"""Splitting a text of the past into sentences, and choosing the few that matter to a query."""

import re
from collections.abc import Mapping

from glia_workers.core.hdm import tokens

_MOST_SENTENCES = 3
_LONGEST_SENTENCE = 240  # characters; a longer one is cut into several
_BREAK = re.compile(r"(?<=\w\w[.!?])\s+|(?<=[。！？])|\n\s*\n|\n(?=\s*(?:[-*#|]|\d+\.) )")
_PIECE = re.compile(rf"\S.{{0,{_LONGEST_SENTENCE}}}(?!\S)|\S{{1,{_LONGEST_SENTENCE}}}")


def split(text: str) -> list[str]:
    """Split a text into its sentences and, at the odd places, what lies between them."""
    return re.split(f"({_BREAK.pattern})", text)


def key_sentences(text: str, worth: Mapping[str, float], most: int = _MOST_SENTENCES) -> str:
    """Return at most `most` sentences of a text, in their order, with "…" where some are left out.

    `worth` says how much each term of the query counts. Each sentence that is taken is the one
    that adds most to those already taken, and a tie goes to the earliest.
    """
    flat = (" ".join(part.split()) for part in _BREAK.split(text))
    sentences = [piece for part in flat for piece in _PIECE.findall(part)]
    if len(sentences) <= most:
        return " ".join(sentences)
    found = {n: worth.keys() & tokens.terms(sentence) for n, sentence in enumerate(sentences)}
    taken: list[int] = []
    seen: set[str] = set()
    for _ in range(most):
        best = max(found, key=lambda n: (sum(worth[t] for t in found[n] - seen), bool(found[n])))
        seen |= found.pop(best)
        taken.append(best)
    parts = [("… " if n and n - 1 not in taken else "") + sentences[n] for n in sorted(taken)]
    return " ".join(parts) + ("" if len(sentences) - 1 in taken else " …")
