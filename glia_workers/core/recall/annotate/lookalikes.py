"""Finding the facts that share rare words with a text, from the search index alone."""

import math
from collections.abc import Iterable
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary, proxy

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.cognition.updates import rivals
from glia_workers.core.hdm import tokens
from glia_workers.core.model.fact import LAYERS
from glia_workers.core.store.search.corpus import Corpus
from glia_workers.core.store.search.segments import Positions
from glia_workers.core.store.search.sets import distinct

Mask = NDArray[np.bool_]
Scores = NDArray[np.float64]

_MOST_CHARACTERS, _MOST_TERMS = 600, 20  # of a text: its start says what it is about
# Of a term that more facts have, only the latest count. That bounds the cost of a look-up, and so
# common a term says little.
_MOST_HOLDERS = 2000
_MOST_CACHED_TERMS, _MOST_CACHED_TEXTS = 10_000, 2000
_FEW_TERMS = 3  # a text this short may share nothing with its update but a product's kind
# The least share of a fact that is similar, that may update, and that may reword.
_SIMILAR, _UPDATE, _REWORDING = 0.1, 0.15, 0.5
_UPDATE_PER_TERM = 0.04
_MOST_SIMILAR = 5  # more than are shown, since the one that is updated may not be the first
_MOST_COMPARED = 3  # of the most alike, and as many of those that may end something
# If this many facts are about as like a text, they follow one pattern, each for its own subject.
# An update then has to score this many times as much as they do.
_CROWD, _STANDING_OUT = 8, 1.1
_QUICKLY_SORTED = 100  # scores
_SHORT, _LONG = 12, 60  # words
_WORDS_PER_TERM = 2  # beyond a short sentence, an update has this many for each that it shares
_HOLDERS_OF_A_NAME = 80  # a term that more facts have does not name one thing
_EPISODE = 0.5  # the factor for an episode, since a lasting fact does not replace history
# One of these is in nearly every sentence that gives something up by its name.
_ENDING_TERMS = tokens.terms(
    "switched moved migrated replaced renamed longer stopped dropped removed deleted deprecated "
    "retired gone history abolished discontinued decommissioned ditched"
)
# These tell of a change too, but only in a sentence that also names its subject.
_CHANGING_TERMS = tokens.terms("instead rather now rewrote rewritten rewriting")


class Lookalikes:
    """Looks texts up in one revision of a fact store's search index. Get one with `of`.

    A fact's *share* is how much it has of a text's terms, with rare ones counting more.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._corpus: Corpus = proxy(corpus)
        self._terms: dict[str, tuple[Positions, float]] = {}
        self._updates: dict[str, list[int]] = {}

    def expect(self, texts: Iterable[str]) -> None:
        """Look up the terms of several texts at once, which is quicker than text by text."""
        new = (text for text in texts if text not in self._updates)
        self._holders(term for text in new for term in meaningful_terms(text))

    def similar(self, text: str, *, prefers_lasting: bool) -> list[int]:
        """Return the glyph rows of the facts most like a text, best first, but no working one."""
        shared, total = self._shared(meaningful_terms(text))
        (found,) = (shared > _SIMILAR * total).nonzero()
        found = found[self._corpus.role[found] != LAYERS.index("working")]
        # Of two that share as much, the shorter is about less else.
        scores = shared[found] / (_LONG + np.minimum(self._corpus.length[found], _LONG))
        if prefers_lasting:
            scores[~self.lasting[found]] *= _EPISODE
        return self._best(found, scores, _MOST_SIMILAR + 1)  # and itself

    def rewordings(self, text: str) -> list[int]:
        """Return the glyph rows of the few lasting facts that may say what a text says."""
        terms = meaningful_terms(text)
        shared, total = self._shared(terms)
        return self._alike(shared, total, len(terms), _REWORDING)

    def updates(self, text: str) -> list[int]:
        """Return the glyph rows of the few lasting facts that may update or reword a text."""
        if (found := self._updates.get(text)) is None:
            if len(self._updates) >= _MOST_CACHED_TEXTS:
                self._updates.clear()
            found = self._updates[text] = self._find_updates(meaningful_terms(text))
        return found

    def _find_updates(self, terms: list[str]) -> list[int]:
        shared, total = self._shared(terms)
        # The changed value is a smaller part of a longer text.
        share = min(max(_UPDATE, len(terms) * _UPDATE_PER_TERM), _REWORDING)
        alike = self._alike(shared, total, len(terms), share)
        endings, length, least = self._endings
        weights = shared[endings]
        (found,) = (weights > np.minimum(least, _UPDATE * total)).nonzero()
        if not len(found):
            return alike
        ending = self._best(endings[found], weights[found] / length[found], _MOST_COMPARED)
        return list(dict.fromkeys(alike + ending))

    @cached_property
    def lasting(self) -> Mask:
        """Marks the semantic and procedural facts, which say how things are."""
        role = self._corpus.role
        is_lasting: Mask = (role == LAYERS.index("semantic")) | (role == LAYERS.index("procedural"))
        return is_lasting

    @cached_property
    def _endings(self) -> tuple[Positions, Scores, Scores]:
        """The lasting facts with a word such as "switched", their lengths, and a weight for each.

        To share that weight is enough, whatever the share. A short sentence may end a thing by its
        name alone, so for one of those it is the weight of a term that few facts have.
        """
        ending, changing = (
            np.concatenate([holders for holders, _ in self._holders(terms)])
            for terms in (_ENDING_TERMS, _CHANGING_TERMS)
        )
        found = distinct(ending, changing)
        found = found[self.lasting[found]]
        length = self._corpus.length[found].astype(float)
        one_name = math.log(1 + self._corpus.size / _HOLDERS_OF_A_NAME)
        is_plain = (length <= _SHORT) & np.isin(found, ending, kind="table")
        return found, length, np.where(is_plain, one_name, np.inf)

    def _shared(self, terms: list[str]) -> tuple[Scores, float]:
        """Return the weight that each fact has of some terms, and the weight of them all."""
        held = self._holders(terms)
        total = sum(weight for _, weight in held)
        if len(terms) <= _FEW_TERMS:
            held += self._holders(rivals.terms_of_rivals(terms))
        shared = np.zeros(len(self._corpus.glyph))
        for holders, weight in held:
            shared[holders] += weight
        return shared, total

    def _alike(self, shared: Scores, total: float, terms: int, least: float) -> list[int]:
        """Return the best lasting facts that have a share of a text, and say not much more."""
        (found,) = (shared > least * total).nonzero()
        if len(found) > 1:  # more than itself
            room = _SHORT + shared[found] * (_WORDS_PER_TERM * terms / total)
            found = found[self.lasting[found] & (self._corpus.length[found] <= room)]
        scores = shared[found]
        if len(found) > _CROWD:
            stands_out = scores > np.partition(scores, -_CROWD)[-_CROWD] * _STANDING_OUT
            found, scores = found[stands_out], scores[stands_out]
        return self._best(found, scores, _MOST_COMPARED + 1)

    def _best(self, positions: Positions, scores: Scores, most: int) -> list[int]:
        """Return the glyph rows of those that score best. Of equals, the later comes first."""
        if len(positions) > _QUICKLY_SORTED:
            is_good = scores >= np.partition(scores, -most)[-most]
            positions, scores = positions[is_good], scores[is_good]
        if len(positions) > 1:
            positions = positions[scores.argsort(kind="stable")[: -most - 1 : -1]]
        rows: list[int] = self._corpus.glyph[positions].tolist()
        return rows

    def _holders(self, terms: Iterable[str]) -> list[tuple[Positions, float]]:
        """Return, for each term, the positions of the live facts that have it, and its weight."""
        if len(self._terms) >= _MOST_CACHED_TERMS:
            self._terms = {}
        known, wanted = self._terms, dict.fromkeys(terms)
        if new := [term for term in wanted if term not in known]:
            for term, holders in zip(new, self._corpus.holders(new), strict=True):
                weight = math.log(1 + self._corpus.size / (len(holders) or 1))
                known[term] = holders[-_MOST_HOLDERS:], weight
        return [known[term] for term in wanted]


_BY_CORPUS: WeakKeyDictionary[Corpus, Lookalikes] = WeakKeyDictionary()


def of(corpus: Corpus) -> Lookalikes:
    """Return the finder for a revision of a search index, whose caches last as long as that."""
    if corpus not in _BY_CORPUS:
        _BY_CORPUS[corpus] = Lookalikes(corpus)
    return _BY_CORPUS[corpus]


@lru_cache(maxsize=256)
def meaningful_terms(text: str) -> list[str]:
    """Return the first few terms of a text, without repeats and stop words."""
    terms = dict.fromkeys(tokens.terms(text[:_MOST_CHARACTERS]))
    return [term for term in terms if term not in tokens.STOP_TERMS][:_MOST_TERMS]
