"""How facts are scored, named and explored from."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from glia_workers.core.hdm import tokens
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.glyph import Field
from glia_workers.core.model.glyph_builder import ASKS, link_term, speaker_term
from glia_workers.core.recall.query.dates import Period, days_of_year
from glia_workers.core.recall.query.filters import Filters
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.rank.evidence import (
    Evidence,
    Scores,
    Shares,
    rarity,
    saturated,
    shares_of,
)
from glia_workers.core.recall.rank.matcher import Matcher, holder_count, rarities
from glia_workers.core.recall.rank.ranker import Ranker
from glia_workers.core.recall.rank.searchable import Candidate, Reached, Searchable
from glia_workers.core.recall.rank.unbinding import RELATIONS, mentioning, targets
from glia_workers.core.recall.results import Hit, Via, fact_hit
from glia_workers.core.store.base import Stored
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.search.segments import Positions

_K1 = 1.2  # BM25: how soon repeating a term stops adding to a score
# BM25: how much length is penalised. A longer fact usually says more, and is not merely wordier.
_B, _SESSION_B = 0.3, 0.5
# The share of a match that passes to the next two facts of a session, and to the two before.
_FORWARD, _BACKWARD = (0.6, 0.3), (0.4, 0.15)
_AFTER_A_QUESTION = 1.75  # the factor for the fact after a question, which is probably its answer
_NAME_AS_A_WORD = 0.3  # the weight of an author's name in a text, which mostly just addresses them
_NAMED_CREDIT = 0.6  # the share of a query that a named author or date answers, against code
_AUTHOR_ALONE = 0.05  # a score that is enough to list an author's facts when nothing else matches
_REPORTED_WITHIN_DAYS = 7  # how fast a date's match fades; events are reported days later
_ASKS_WHEN = re.compile(
    r"\b(when|how long|(what|which) (year|month|week|date|day))\b", re.IGNORECASE
)
_TELLS_WHEN = tokens.terms(
    "yesterday today tonight tomorrow ago last next recently since week weekend month year "
    "monday tuesday wednesday thursday friday saturday sunday"
)


class SearchableFacts(Searchable):
    """One fact store, as a query searches it."""

    kind, plural, weight = "fact", "facts", 1.0
    free_repeats = True  # two facts that are alike may be opposites
    snapshot: FactSnapshot

    def __init__(
        self, snapshot: FactSnapshot, filters: Filters, annotate: Callable[[Fact], Fact]
    ) -> None:
        visible = filters.visible(snapshot)
        mask = filters.facts(snapshot) if filters.narrows_facts else visible
        super().__init__(snapshot, mask, None if visible is snapshot.corpus.alive else visible)
        self.scope, self._annotate = snapshot.scope, annotate

    def evidence(self, query: Query, ranker: Ranker, peers: Sequence[Searchable]) -> Evidence:
        factors: dict[str, Callable[[Positions], Scores]] = {}
        if _ASKS_WHEN.search(query.text):
            factors["when"] = (1 + ranker.when * self.holds_any(_TELLS_WHEN)).take
        # Authors and rarity are counted across all fact stores, so that their scores compare.
        names = query.names if ranker.author else ()
        authors = [name for name in names if holder_count(peers, speaker_term(name))]
        if not (authors or query.periods or self._has_any(query.terms)):
            return Evidence(np.zeros(0, np.intp), {"fact text": np.zeros(0)}, factors)
        in_names = {term for name in authors for term in tokens.terms(name)}
        terms = {t: w * (_NAME_AS_A_WORD if t in in_names else 1) for t, w in query.terms.items()}
        weights = rarities(peers, terms)
        shares = shares_of(weights)
        text, neighbours = _text_and_neighbours(self, shares)
        found = Evidence(np.arange(len(text)), {"fact text": ranker.fact_text * text})
        found.parts["label"] = ranker.label * self.holding(shares, Field.NAME)
        found.parts["neighbours"] = ranker.neighbours * neighbours
        if authors:
            is_theirs = self.holds_any(map(speaker_term, authors))
            found.credit = _NAMED_CREDIT * is_theirs
            found.parts["author"] = _AUTHOR_ALONE * is_theirs
            found.factors["author"] = (1 + ranker.author * is_theirs).take
        if query.periods and ranker.date:
            within = _period_scores(self, query.periods)
            # A date counts like one more word: the fewer facts it covers, the more.
            rare = rarity(max(int(within.sum()), 1), max(self.corpus.size, 1))
            found.parts["date"] = 2 * ranker.date * within * rare / (rare + sum(weights.values()))
            credit = _NAMED_CREDIT * within
            found.credit = credit if found.credit is None else np.minimum(found.credit + credit, 1)
            found.factors["date"] = (1 + ranker.date * within).take
        is_match = found.total() > 0
        found.parts["session"] = ranker.session * _session_scores(self, shares) * is_match
        found.factors |= factors
        return found

    def _has_any(self, terms: Shares) -> bool:
        """Return whether any visible fact has one of these terms, in its text or its labels."""
        looked_up = (field + term for field in (Field.BODY, Field.NAME) for term in terms)
        return any(len(self.postings(term).positions) for term in looked_up)

    def rescore(self, query: Query, ranker: Ranker, best: Positions) -> dict[str, Scores]:
        # Matching by terms ignores word order and "not", which alone set some opposites apart.
        asked = tokens.terms(query.text)
        is_same = self.corpus.length[best] == len(asked)
        if is_same.any():
            with self.snapshot.guard():
                as_long = self.snapshot.glyphs(self.corpus.glyph[best[is_same]].tolist())
            is_same[is_same.copy()] = [tokens.terms(glyph.content) == asked for glyph in as_long]
        return {"verbatim": ranker.verbatim * is_same}

    def documents(self, positions: Positions | int) -> Positions:
        return np.zeros_like(positions)

    def id_of(self, glyph: Stored) -> str:
        return glyph.id

    def locate(self, id: str) -> tuple[Positions, int | None]:
        return self.postings(link_term(id, Field.DEFINES)).positions, None

    def hit(self, glyph: Stored, score: float, via: Via | None) -> Hit:
        with self.snapshot.guard():
            fact = self.snapshot.versions([glyph.owner])[glyph.owner].fact
        return fact_hit(self._annotate(fact), score, via)

    def facts_at(self, positions: Positions) -> list[Fact]:
        """Return the stored facts at these positions, in the same order."""
        if not len(positions):
            return []
        with self.snapshot.guard():
            glyphs = self.snapshot.glyphs(self.corpus.glyph[positions].tolist())
            versions = self.snapshot.versions([glyph.owner for glyph in glyphs])
        return [versions[glyph.owner].fact for glyph in glyphs]

    def reached(self, seed: Candidate, scores: dict[Searchable, Scores]) -> Iterator[Reached]:
        regions = self.snapshot.regions(seed.glyph.owner)
        linked = [id for region in regions for _, id in targets(region, seed.id)]
        for store in (store for store in scores if store.kind == self.kind):
            yield from (Reached(store, store.locate(id)[0], RELATIONS["links"][0]) for id in linked)
            yield from mentioning(store, link_term(seed.id), seed.id, store.zeros())


def _text_and_neighbours(matcher: Matcher, shares: Shares) -> tuple[Scores, Scores]:
    """Return each fact's BM25, and its gain from terms that its neighbours match better."""
    corpus = matcher.corpus
    if not corpus.group.any():  # no fact has a session
        return matcher.bm25(shares, _K1, _B, None), matcher.zeros()
    before, after = corpus.adjacent
    asks = 1 + (_AFTER_A_QUESTION - 1) * matcher.holding({ASKS: 1.0})
    # `neighbours` and `lent` have one more position than there are facts, for "no neighbour".
    text, neighbours, lent = matcher.zeros(), np.zeros(len(before)), np.zeros(len(before))
    for term, share in shares.items():
        where, counts = matcher.postings(term)
        if not len(where):
            continue
        own = share * saturated(counts, corpus.length[where] / corpus.mean_length, _K1, _B)
        text[where] += own
        passes = [
            (after[where], own * _FORWARD[0] * asks[where]),
            (after[after[where]], own * _FORWARD[1]),
            (before[where], own * _BACKWARD[0]),
            (before[before[where]], own * _BACKWARD[1]),
        ]
        for to, passed in passes:
            lent[to] = np.maximum(lent[to], passed)
        lent[where] = np.maximum(lent[where] - own, 0)
        for to, _ in passes:  # only what was touched, so that the cost follows the postings
            neighbours[to] += lent[to]
            lent[to] = 0
    return text, neighbours[:-1]


def _session_scores(matcher: Matcher, shares: Shares) -> Scores:
    """Return, for each fact, the BM25 of its whole session as one text."""
    sessions = matcher.corpus.groups
    scores = np.zeros(len(sessions.keys))
    for term, share in shares.items():
        having, counts = matcher.group_postings(term)
        if len(having):
            lengths = sessions.relative_length[having]
            scores[having] += share * saturated(counts, lengths, _K1, _SESSION_B)
    return scores[sessions.of]


def _period_scores(matcher: Matcher, periods: Sequence[Period]) -> Scores:
    """Score each fact's date: 1 inside a period, and fading over the days after it."""
    days = matcher.corpus.at // 86_400
    scores = matcher.zeros()
    for period in periods:
        day = days_of_year(days) if period.yearly else days
        late = np.maximum(day - period.last, 0) / _REPORTED_WITHIN_DAYS
        counts = (day >= period.first) & (late < 3)
        scores = np.maximum(scores, counts * np.exp(-np.minimum(late, 3)))
    return scores * matcher.corpus.alive
