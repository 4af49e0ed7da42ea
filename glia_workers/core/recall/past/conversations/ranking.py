"""Scoring conversations against a query, from the search index alone.

Work is described in one message, talked over in one exchange, or spread through a conversation. So
BM25 (Robertson and Zaragoza, 2009) is taken at each of these sizes. For a unit with length L that
has a term f times, the term gives

    rarity × f / (f + k × (1 - b + b × L / mean L))

and a conversation's score is a weighted mean of the parts, each as a share of the query's rarity.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.hdm import tokens
from glia_workers.core.model.conversation import SPEAKERS, USER
from glia_workers.core.model.glyph import Field
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.store.search.corpus import Corpus, Postings

Numbers = NDArray[np.float64]
Positions = NDArray[np.intp]

_MOST_TERMS = 32  # of a query, the rarest; the cost grows with each


@dataclass(frozen=True, slots=True)
class Weights:
    """How much each part counts. `benchmarks.conversations` switches each off in turn."""

    turn: float = 4.5  # the best single message
    exchange: float = 2.5  # the best request, with all the replies to it
    whole: float = 3.0
    asked: float = 2.0  # all that the user said
    edited: float = 1.5  # the paths of the files that it edited
    # The index cannot tell these two, so they are added only for the best conversations.
    phrases: float = 2.5  # words in the query's order; see `phrases`
    named: float = 2.0  # the names of the edited files, which say more than their folders do

    @property
    def total(self) -> float:
        """The sum of the parts that the index gives."""
        return self.turn + self.exchange + self.whole + self.asked + self.edited


class Scores(NamedTuple):
    """The scores of one query, each from 0 to 1."""

    conversations: Numbers  # in the order of `Layout.conversations`
    turns: Numbers  # by position in the corpus


class Layout:
    """Which exchange and conversation each turn of a corpus is in, and how long those are."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.conversations, self.conversation_of = corpus.groups.keys, corpus.groups.of
        self.is_users = corpus.role == SPEAKERS.index(USER)
        # The turns, one conversation after another, and where each conversation starts there.
        self.in_order = order = np.lexsort((corpus.order, self.conversation_of))
        is_first = np.diff(self.conversation_of[order], prepend=-1) != 0
        self.starts = np.append(np.flatnonzero(is_first), len(order))
        opens = is_first | (self.is_users & corpus.alive)[order]
        self.exchange_of = np.empty(len(order), np.intp)
        self.exchange_of[order] = np.cumsum(opens) - 1
        self.first_exchanges = self.exchange_of[order[is_first]]
        length = corpus.length.astype(np.float64)
        # A word that a whole conversation repeats says more than one repeated in a message.
        self.turn_norm = _norm(length, k=1.2, b=0.75)
        self.exchange_norm = _norm(np.bincount(self.exchange_of, length), k=1.2, b=0.5)
        self.whole_norm = _norm(np.bincount(self.conversation_of, length), k=3, b=0.75)
        asked = np.bincount(self.conversation_of, length * self.is_users)
        self.asked_norm = _norm(asked, k=1.2, b=0.5)

    def turns_of(self, conversation: int) -> Positions:
        """Return the positions of the turns of the conversation with this number, in order."""
        return self.in_order[self.starts[conversation] : self.starts[conversation + 1]]


class _Matches(NamedTuple):
    """The postings of several terms, end to end."""

    terms: Positions
    positions: Positions
    counts: Numbers


class Matching:
    """Where a query's terms are, among the turns that a mask lets pass."""

    def __init__(self, layout: Layout, query: Query, mask: NDArray[np.bool_] | None) -> None:
        self._layout, self._mask = layout, mask
        corpus, terms = layout.corpus, list(query.terms)
        found = {term: corpus.postings(term) for term in terms}
        rarity = {term: _rarity(len(found[term].positions), corpus.size) for term in terms}
        if len(terms) > _MOST_TERMS:
            terms = sorted(terms, key=lambda term: (not len(found[term].positions), -rarity[term]))
            del terms[_MOST_TERMS:]
        shares = _shares_of_their_words(query.words)
        value = {term: rarity[term] * shares.get(term, 1) for term in terms}
        total = sum(value.values())
        self.worth = {term: value[term] / total for term in terms}  # its share of the query
        self._worth = np.array(list(self.worth.values()))
        self._said = _joined([found[term] for term in terms], mask)
        # The share of the query that each turn has, however long the turn is.
        self.coverage = self._by_turn(self._worth[self._said.terms])

    def scores(self, weights: Weights) -> Scores:
        """Score every conversation and every turn."""
        layout, said, of = self._layout, self._said, self._layout.conversation_of
        saturated = said.counts / (said.counts + layout.turn_norm[said.positions])
        turns = self._by_turn(self._worth[said.terms] * saturated)
        exchanges = self._bm25(said, layout.exchange_of[said.positions], layout.exchange_norm)
        asked = said._replace(counts=said.counts * layout.is_users[said.positions])
        speaking = of[said.positions]
        total = (
            weights.turn * np.maximum.reduceat(turns[layout.in_order], layout.starts[:-1])
            + weights.exchange * np.maximum.reduceat(exchanges, layout.first_exchanges)
            + weights.whole * self._bm25(said, speaking, layout.whole_norm)
            + weights.asked * self._bm25(asked, speaking, layout.asked_norm)
        )
        if weights.edited:
            paths = [layout.corpus.postings(Field.PATH + term) for term in self.worth]
            edited = _joined(paths, self._mask)
            total += weights.edited * self._bm25(edited, of[edited.positions], np.ones(len(total)))
            turns[edited.positions] += 1e-6  # so that an edit is the hit where no words match
        return Scores(total / weights.total, turns)

    def _by_turn(self, values: Numbers) -> Numbers:
        sums = np.bincount(self._said.positions, values, len(self._layout.conversation_of))
        return sums.astype(np.float64, copy=False)

    def _bm25(self, matches: _Matches, units: Positions, norm: Numbers) -> Numbers:
        """Return the score of each unit, given the unit that each posting is in."""
        cells, shape = matches.terms * len(norm) + units, (len(self._worth), len(norm))
        counts = np.bincount(cells, matches.counts, shape[0] * shape[1]).reshape(shape)
        sums: Numbers = np.einsum("t,tu->u", self._worth, counts / (counts + norm))
        return sums


def _joined(postings: list[Postings], mask: NDArray[np.bool_] | None) -> _Matches:
    positions, counts = (np.concatenate(part) for part in zip(*postings, strict=True))
    terms = np.repeat(np.arange(len(postings)), [len(each) for each, _ in postings])
    if mask is None:
        return _Matches(terms, positions, counts)
    passing = mask[positions]
    return _Matches(terms[passing], positions[passing], counts[passing])


def _shares_of_their_words(words: list[str]) -> dict[str, float]:
    """Return how much of a word each term is. `CodeRabbit` has three terms, and is one word."""
    shares: dict[str, float] = {}
    for terms in map(tokens.word_terms, filter(str.isascii, words)):
        for term in terms:
            shares[term] = max(shares.get(term, 0), 1 / len(terms))
    return shares


def _rarity(holders: int, size: int) -> float:
    """Return a term's inverse document frequency. One that no turn has counts as the rarest."""
    holders = max(holders, 1)
    return math.log(1 + (size - holders + 0.5) / (holders + 0.5))


def _norm(lengths: NDArray[Any], *, k: float, b: float) -> Numbers:
    mean = max(lengths.sum() / max(np.count_nonzero(lengths), 1), 1)
    norm: Numbers = k * (1 - b + b * lengths / mean)
    return norm
