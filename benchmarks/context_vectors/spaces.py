"""Context vectors by random indexing (Kanerva et al. 2000; Sahlgren 2005).

A term's vector is the weighted sum of the hashed ±1 patterns of the terms that it occurs with. So
two terms that keep the same company get similar vectors, even if they never meet.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.hdm import encoding, tokens

Floats = NDArray[np.float32]
Neighbours = dict[str, float]  # terms, each with its cosine

_FEWEST_TEXTS = 3  # that must have a term; less shows nothing of its company
_MOST_TERMS = 8000  # the commonest are kept, so that the table of their pairs fits in memory
_WINDOW = 4  # terms on each side; a nearer one counts for more
_SMOOTHING = 0.75  # keeps PMI from favouring rare company (Levy, Goldberg and Dagan 2015)
_COMMON_DIRECTIONS = 2  # principal components that mostly tell frequency (Mu and Viswanath 2018)
_KEPT_DIRECTIONS = 200  # when the vectors are also reduced, as in latent semantic analysis
_NEIGHBOURS = 5  # of one term


@dataclass
class Space:
    """A unit vector for each term that was seen often enough."""

    terms: list[str]
    rows: dict[str, int]
    rarity: Floats
    vectors: Floats
    _known: dict[str, Neighbours] = field(default_factory=dict)

    def neighbours(self, terms: Collection[str]) -> dict[str, Neighbours]:
        """Return the nearest few terms to each of these that has a vector."""
        new = [term for term in terms if term in self.rows and term not in self._known]
        cosines = self.vectors[[self.rows[term] for term in new]] @ self.vectors.T
        for term, row in zip(new, cosines, strict=True):
            self._known[term] = self._best(row, _NEIGHBOURS, [term])
        return {term: self._known[term] for term in terms if term in self._known}

    def near_text(self, terms: Collection[str], most: int) -> Neighbours:
        """Return the other terms that are nearest to these, taken together."""
        return self._best(self.vectors @ self.of_text(terms), most, terms)

    def of_text(self, terms: Iterable[str]) -> Floats:
        """Return the unit vector of a text, in which rare terms weigh more."""
        rows = [self.rows[term] for term in terms if term in self.rows]
        return _unit(self.rarity[rows] @ self.vectors[rows])

    def _best(self, cosines: Floats, most: int, but: Iterable[str]) -> Neighbours:
        cosines[[self.rows[term] for term in but if term in self.rows]] = 0
        best = np.argpartition(-cosines, most)[:most].tolist()
        return {self.terms[row]: float(cosines[row]) for row in best if cosines[row] > 0}


def learn(texts: Iterable[str]) -> dict[str, Space]:
    """Learn a space from these texts in each of twelve ways, and return them by name."""
    split = [content_terms(text) for text in dict.fromkeys(texts)]
    holders = Counter(term for text in split for term in dict.fromkeys(text))
    terms = [term for term, count in holders.most_common(_MOST_TERMS) if count >= _FEWEST_TEXTS]
    rows = {term: row for row, term in enumerate(terms)}
    rarity = np.log(len(split) / np.array([holders[term] for term in terms], np.float32))
    numbered = [np.array([rows[term] for term in text if term in rows], int) for text in split]
    patterns = encoding.patterns(terms).astype(np.float32) * 2 - 1
    spaces = {}
    for context, count in {"window": _pairs_in_windows, "text": _pairs_in_texts}.items():
        pairs = count(numbered, len(terms))
        np.fill_diagonal(pairs, 0)
        for weighting, weights in {"rarity": np.sqrt(pairs) * rarity, "PPMI": _ppmi(pairs)}.items():
            for cleaning, vectors in _cleaned(_unit(weights @ patterns)):
                spaces[f"{context}, {weighting}, {cleaning}"] = Space(terms, rows, rarity, vectors)
    return spaces


def content_terms(text: str) -> list[str]:
    """Return a text's terms in order, without stop words, numbers and single letters."""
    every = tokens.terms(text)
    return [t for t in every if len(t) > 1 and t not in tokens.STOP_TERMS and not t.isdigit()]


def _pairs_in_windows(texts: list[NDArray[np.intp]], size: int) -> Floats:
    pairs, terms = np.zeros(size * size, np.float32), np.concatenate(texts)
    text_of = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    for gap in range(1, _WINDOW + 1):
        within = text_of[:-gap] == text_of[gap:]
        first, second = terms[:-gap][within], terms[gap:][within]
        np.add.at(
            pairs, np.append(first * size + second, second * size + first), np.float32(1 / gap)
        )
    return pairs.reshape(size, size)


def _pairs_in_texts(texts: list[NDArray[np.intp]], size: int) -> Floats:
    pairs = np.zeros((size, size), np.float32)
    for text in map(np.unique, texts):
        pairs[np.ix_(text, text)] += 1
    return pairs


def _ppmi(pairs: Floats) -> Floats:
    """Return max(0, ln P(company | term) / P(company)) for each pair."""
    totals = np.maximum(pairs.sum(axis=1), 1e-9)
    usual = totals**_SMOOTHING / (totals**_SMOOTHING).sum()
    ratios = pairs / totals[:, None]
    ratios /= usual
    return np.log(np.maximum(ratios, 1, out=ratios), out=ratios)


def _cleaned(vectors: Floats) -> Iterator[tuple[str, Floats]]:
    """Yield the vectors as they are, without what all have in common, and reduced as well."""
    yield "as summed", vectors
    centred = vectors - vectors.mean(axis=0)
    directions = np.linalg.eigh(centred.T @ centred).eigenvectors[:, ::-1]
    own = centred @ directions[:, _COMMON_DIRECTIONS:]
    yield "centred", _unit(own)
    yield "reduced", _unit(own[:, :_KEPT_DIRECTIONS])


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
