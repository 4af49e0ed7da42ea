"""How well the words of files and chunks match the terms of an issue."""

import math

import numpy as np

from glia_workers.core.hdm import tokens
from glia_workers.core.model.glyph import Field
from glia_workers.core.recall.issue.layout import Layout
from glia_workers.core.recall.issue.terms import Terms
from glia_workers.core.recall.rank.code import file_impacts
from glia_workers.core.recall.rank.evidence import Scores, Shares
from glia_workers.core.recall.rank.matcher import rarities

# BM25's k1 and b. A file that is about a word repeats it, so repeats go on counting there.
_IN_CHUNK = (1.2, 0.75)
_IN_FILE = {Field.BODY: (4.0, 0.8), Field.NAME: (3.0, 0.6), Field.PATH: (0.0, 0.0)}


def of_files(layout: Layout, weights: Shares, field: Field = Field.BODY) -> Scores:
    """Return BM25 of each file's text, of the names that it defines, or of its path."""
    scores = layout.zeros()
    for term, weight in weights.items():
        files, impacts = file_impacts(layout.code, field + term, *_IN_FILE[field])
        if len(files):
            scores[files] += weight * impacts
    return layout.scaled_files(scores)


def of_chunks(layout: Layout, weights: Shares) -> Scores:
    """Return BM25 of each chunk's text."""
    code = layout.code
    return layout.scaled_chunks(code.bm25(rarities([code], weights), *_IN_CHUNK, None))


def of_names(layout: Layout, weights: Shares) -> Scores:
    """Return the worth of the terms that each chunk's symbol has."""
    return layout.scaled_chunks(layout.code.holding(rarities([layout.code], weights), Field.NAME))


def of_identifiers(layout: Layout, terms: Terms) -> Scores:
    """Score each file by the identifiers of several words, such as options, that the prose has.

    Each is worth 1, which the source files that use it share.
    """
    title, prose, _ = terms.queries
    split = (tokens.word_terms(word) for word in (*title.words, *prose.words))
    scores = layout.zeros()
    for whole in sorted({each[-1] for each in split if len(each) > 1 and each[-1].isascii()}):
        files = layout.code.group_postings(whole)[0]
        if len(files := files[layout.is_source[files]]):
            scores[files] += 1 / len(files)
    return np.log1p(scores)


def topical(layout: Layout, weights: Shares) -> Shares:
    """Weigh terms also by how often a source file that has them repeats them.

    "Seems" is as rare in code as "checksum", but only a topic comes in bursts (Church and Gale).
    """
    return {term: weight * _burstiness(layout, term) for term, weight in weights.items()}


def _burstiness(layout: Layout, term: str) -> float:
    def work_out() -> float:
        files, counts = layout.code.group_postings(term)
        counts = counts[layout.is_source[files]]
        return math.log1p(counts.mean() if len(counts) else 1)

    return layout.code.derived(term, "burstiness", work_out)
