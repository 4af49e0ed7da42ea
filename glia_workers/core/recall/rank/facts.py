"""How facts are scored, named and explored from."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from glia_workers.core.hdm import tokens
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.glyph import Field
from glia_workers.core.model.glyph_builder import ASKS, link_term, speaker_term
from glia_workers.core.recall.query.dates import Period, days_of_year
from glia_workers.core.recall.query.filters import Filters
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.rank.evidence import Evidence, Scores, rarity, saturated, shares_of
from glia_workers.core.recall.rank.matcher import Matcher, rarities
from glia_workers.core.recall.rank.ranker import Ranker
from glia_workers.core.recall.rank.searchable import Candidate, Reached, Searchable
from glia_workers.core.recall.rank.unbinding import RELATIONS, mentioning, targets
from glia_workers.core.recall.results import Hit, Via, fact_hit
from glia_workers.core.store.base import Stored
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.search.segments import Positions

_K1, _B = 1.2, 0.3  # a longer fact usually says more, and is not merely wordier
_SESSION_B = 0.5
# The share of a match that passes to the next two facts of a session, and to the two before.
_FORWARD, _BACKWARD = (0.6, 0.3), (0.4, 0.15)
_AFTER_A_QUESTION = 1.75  # the next fact is then probably its answer
_NAME_AS_A_WORD = 0.3  # an author's name in a text is mostly someone addressing them
_CUE = 0.6  # how much of a query a named author or date stands for, when weighed against code
_AUTHOR_ALONE = 0.05  # enough to list an author's facts when nothing else matches
_REPORTED_WITHIN_DAYS = 7  # things are told some days after they happen
_ASKS_WHEN = re.compile(
    r"\b(when|how long|(what|which) (year|month|week|date|day))\b", re.IGNORECASE
)
_TELLS_WHEN = dict.fromkeys(
    tokens.terms(
        "yesterday today tonight tomorrow ago last next recently since week weekend month year "
        "monday tuesday wednesday thursday friday saturday sunday"
    ),
    1.0,
)


class SearchableFacts(Searchable):
    """One fact store, as a query searches it."""

    kind, plural, weight = "fact", "facts", 1.0
    free_repeats = True  # two facts that are alike may be opposites
    snapshot: FactSnapshot

    def __init__(
        self, snapshot: FactSnapshot, filters: Filters, annotate: Callable[[Fact], Fact]
    ) -> None:
        super().__init__(snapshot, filters.facts(snapshot), filters.visible(snapshot))
        self.scope, self._annotate = snapshot.scope, annotate

    def evidence(self, query: Query, ranker: Ranker, peers: Sequence[Searchable]) -> Evidence:
        # Authors and rarity are counted across all fact stores, so that their scores compare.
        names = [
            name
            for name in (query.names if ranker.author else ())
            if any(len(peer.postings(speaker_term(name)).positions) for peer in peers)
        ]
        in_names = {term for name in names for term in tokens.terms(name)}
        terms = {t: w * (_NAME_AS_A_WORD if t in in_names else 1) for t, w in query.terms.items()}
        return _evidence(self, query, ranker, rarities(peers, terms), names)

    def rescore(self, query: Query, ranker: Ranker, best: list[Candidate]) -> dict[str, Scores]:
        # Terms know no order and no "not", which is all that tells some facts from their opposites.
        asked = tokens.terms(query.text)
        is_same = [
            len(asked) == self.corpus.length[c.position] and asked == tokens.terms(c.glyph.content)
            for c in best
        ]
        return {"verbatim": ranker.verbatim * np.array(is_same)}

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

    def reached(self, seed: Candidate, scores: dict[Searchable, Scores]) -> Iterator[Reached]:
        regions = self.snapshot.regions(seed.glyph.owner)
        linked = [id for region in regions for _, id in targets(region, seed.id)]
        for store in (store for store in scores if store.kind == self.kind):
            yield from (Reached(store, store.locate(id)[0], RELATIONS["links"][0]) for id in linked)
            yield from mentioning(store, link_term(seed.id), seed.id, store.zeros())


def _evidence(
    matcher: Matcher, query: Query, ranker: Ranker, weights: Mapping[str, float], names: list[str]
) -> Evidence:
    """Score one store, given each term's rarity and the authors that the query names."""
    shares = shares_of(weights)
    text, neighbours = _text_and_neighbours(matcher, shares)
    parts = {
        "fact text": text,
        "label": matcher.holding(shares, Field.NAME),
        "neighbours": neighbours,
    }
    found = Evidence(
        np.arange(len(text)), {name: ranker.weight(name) * p for name, p in parts.items()}
    )
    if names:
        is_theirs = np.minimum(matcher.holding(dict.fromkeys(map(speaker_term, names), 1.0)), 1)
        found.credit = _CUE * is_theirs
        found.parts["author"] = _AUTHOR_ALONE * is_theirs
        found.factors["author"] = (1 + ranker.author * is_theirs).take
    if query.periods and ranker.date:
        within = _within(matcher, query.periods)
        # A date counts like one more word: the fewer facts it covers, the more.
        rare = rarity(max(int(within.sum()), 1), max(matcher.corpus.size, 1))
        found.parts["date"] = 2 * ranker.date * within * rare / (rare + sum(weights.values()))
        found.credit = (
            _CUE * within if found.credit is None else np.minimum(found.credit + _CUE * within, 1)
        )
        found.factors["date"] = (1 + ranker.date * within).take
    found.parts["session"] = ranker.session * _sessions(matcher, shares) * (found.total() > 0)
    if _ASKS_WHEN.search(query.text):
        tells = np.minimum(matcher.holding(_TELLS_WHEN), 1)
        found.factors["when"] = (1 + ranker.when * tells).take
    return found


def _text_and_neighbours(matcher: Matcher, shares: Mapping[str, float]) -> tuple[Scores, Scores]:
    """BM25, and what a fact gains from words that it lacks and its neighbours have."""
    corpus = matcher.corpus
    before, after = corpus.adjacent
    asks = 1 + (_AFTER_A_QUESTION - 1) * matcher.holding({ASKS: 1.0})
    text, (neighbours, lent) = matcher.zeros(), np.zeros((2, len(before)))
    for term, share in shares.items():
        where, counts = matcher.postings(term)
        own = share * saturated(counts, corpus.length[where] / corpus.mean_length, _K1, _B)
        text[where] += own
        passes = [
            pair
            for step, (near, far), boost in ((after, _FORWARD, asks[where]), (before, _BACKWARD, 1))
            for pair in ((step[where], own * near * boost), (step[step[where]], own * far))
        ]
        for to, passed in passes:
            lent[to] = np.maximum(lent[to], passed)
        lent[where] = np.maximum(lent[where] - own, 0)
        for to, _ in passes:  # only what was touched, so that the cost follows the postings
            neighbours[to] += lent[to]
            lent[to] = 0
    return text, neighbours[:-1]


def _sessions(matcher: Matcher, shares: Mapping[str, float]) -> Scores:
    """BM25 with each session as one text."""
    sessions = matcher.corpus.groups
    scores = np.zeros(len(sessions.keys))
    for term, share in shares.items():
        having, counts = matcher.by_group(term)
        scores[having] += share * saturated(
            counts, sessions.relative_length[having], _K1, _SESSION_B
        )
    return scores[sessions.of]


def _within(matcher: Matcher, periods: Sequence[Period]) -> Scores:
    """1 inside a period, and fading over the days after it."""
    days = matcher.corpus.at // 86_400
    scores = matcher.zeros()
    for period in periods:
        day = days_of_year(days) if period.yearly else days
        late = np.maximum(day - period.last, 0) / _REPORTED_WITHIN_DAYS
        scores = np.maximum(
            scores, (day >= period.first) * (late < 3) * np.exp(-np.minimum(late, 3))
        )
    return scores * matcher.corpus.alive
