"""The code that an issue quotes: the text of an error message, or pasted lines."""

import re

import numpy as np

from glia_workers.core.hdm import tokens
from glia_workers.core.recall.issue.layout import Layout, best_few
from glia_workers.core.recall.issue.parts import Issue
from glia_workers.core.recall.rank.evidence import Scores
from glia_workers.core.recall.rank.matcher import rarities
from glia_workers.core.store.search.segments import Positions

_QUOTED = re.compile(r"""["“'`]([^"“”`\n]{15,200})["”'`]""")
_MOST_MESSAGES = 8  # the last ones, and errors before other quotations
_MOST_WORDS = 60  # of a message
_MOST_TERMS = 12  # the rarest of a message, by which its chunks are found
_READ_FOR_A_MESSAGE = 6  # chunks
_FULL_MESSAGE = 4  # shared runs of three words that leave no doubt
_PER_LENGTH = 0.05  # a long chunk holds a message's words by chance more often
_READ_FOR_LINES = 80  # the chunks that match best, in which pasted lines are looked for
_SHORTEST_LINE, _FULL_PASTE = 20, 2  # characters in a telling line, and lines that leave no doubt


def quoted(layout: Layout, issue: Issue, by_text: Scores) -> Scores:
    """Score each chunk from 0 to 1 by how surely the issue quotes it."""
    scores = layout.code.zeros()
    lines = {line.strip(" \t>+-") for line in (*issue.code, *issue.prose)}
    if lines := {line for line in lines if len(line) >= _SHORTEST_LINE}:
        best = best_few(by_text * layout.chunk_factors, _READ_FOR_LINES)
        pasted = [sum(x.strip() in lines for x in t.split("\n")) for t in _texts(layout, best)]
        scores[best] = np.minimum(np.array(pasted) / _FULL_PASTE, 1)
    quotations = _QUOTED.findall("\n".join([issue.title, *issue.prose]))
    messages = [each for each in dict.fromkeys(quotations + issue.errors) if _triples(each)]
    for message in messages[-_MOST_MESSAGES:]:
        where, sureness = _source_of(layout, " ".join(tokens.words(message)[:_MOST_WORDS]))
        scores[where] = np.maximum(scores[where], sureness)
    return scores


def _source_of(layout: Layout, message: str) -> tuple[Positions, float]:
    """Return the chunks of source that have the most of a message, and how sure that is.

    Values were filled in when it was printed, so runs of three words are compared.
    """
    code = layout.code
    known = (term for term in tokens.terms(message) if len(code.postings(term).positions))
    worth = rarities([code], dict.fromkeys(known, 1.0))
    rarest = sorted(worth, key=lambda term: -worth[term])[:_MOST_TERMS]
    held = code.holding({term: worth[term] for term in rarest})
    where = layout.in_source(np.flatnonzero(held))
    lengths = code.corpus.length[where] / code.corpus.mean_length
    where = where[best_few(held[where] / (1 + _PER_LENGTH * lengths), _READ_FOR_A_MESSAGE)]
    wanted = _triples(message)
    shared = np.array([len(wanted & _triples(text)) for text in _texts(layout, where)])
    most = int(shared.max(initial=0))
    where = where[shared == most]
    return where, min(most / _FULL_MESSAGE, 1) / max(len(where), 1) ** 0.5


def _triples(text: str) -> set[tuple[str, str, str]]:
    words = tokens.words(text.lower())
    return set(zip(words, words[1:], words[2:], strict=False))


def _texts(layout: Layout, positions: Positions) -> list[str]:
    return [found.glyph.content for found in layout.code.read(positions)]
