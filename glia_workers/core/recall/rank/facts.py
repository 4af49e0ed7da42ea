"""The evidence for each fact."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from glia_workers.core.hdm import tokens
from glia_workers.core.model.glyph import Field
from glia_workers.core.model.glyph_builder import ASKS, speaker_term
from glia_workers.core.recall.query.dates import Period, days_of_year
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.rank.evidence import (
    Evidence,
    Scores,
    Source,
    rarities,
    rarity,
    saturated,
    shares_of,
)
from glia_workers.core.recall.rank.ranker import WEIGHTS
from glia_workers.core.store.facts.snapshot import FactSnapshot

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


def evidence(sources: Sequence[Source[FactSnapshot]], query: Query) -> list[Evidence]:
    """One for each store. Rarity is counted across them all, so that their scores compare."""
    names = [
        name
        for name in (query.names if WEIGHTS["author"] else ())
        if any(len(source.postings(speaker_term(name)).positions) for source in sources)
    ]
    in_names = {term for name in names for term in tokens.terms(name)}
    terms = {t: w * (_NAME_AS_A_WORD if t in in_names else 1) for t, w in query.terms.items()}
    weights = rarities(sources, terms)
    return [_evidence(source, query, weights, names) for source in sources]


def _evidence(
    source: Source[FactSnapshot], query: Query, weights: Mapping[str, float], names: Sequence[str]
) -> Evidence:
    shares = shares_of(weights)
    text, neighbours = _text_and_neighbours(source, shares)
    parts = {
        "fact text": text,
        "label": source.holding(shares, Field.NAME),
        "neighbours": neighbours,
    }
    found = Evidence(np.arange(len(text)), {name: WEIGHTS[name] * p for name, p in parts.items()})
    if names:
        is_theirs = np.minimum(source.holding(dict.fromkeys(map(speaker_term, names), 1.0)), 1)
        found.credit = _CUE * is_theirs
        found.parts["author"] = _AUTHOR_ALONE * is_theirs
        found.factors["author"] = (1 + WEIGHTS["author"] * is_theirs).take
    if query.periods and WEIGHTS["date"]:
        within = _within(source, query.periods)
        # A date counts like one more word: the fewer facts it covers, the more.
        rare = rarity(max(int(within.sum()), 1), max(source.corpus.size, 1))
        found.parts["date"] = 2 * WEIGHTS["date"] * within * rare / (rare + sum(weights.values()))
        found.credit = (
            _CUE * within if found.credit is None else np.minimum(found.credit + _CUE * within, 1)
        )
        found.factors["date"] = (1 + WEIGHTS["date"] * within).take
    found.parts["session"] = WEIGHTS["session"] * _sessions(source, shares) * (found.total() > 0)
    if _ASKS_WHEN.search(query.text):
        tells = np.minimum(source.holding(_TELLS_WHEN), 1)
        found.factors["when"] = (1 + WEIGHTS["when"] * tells).take
    return found


def _text_and_neighbours(
    source: Source[FactSnapshot], shares: Mapping[str, float]
) -> tuple[Scores, Scores]:
    """BM25, and what a fact gains from words that it lacks and its neighbours have."""
    corpus = source.corpus
    before, after = corpus.adjacent
    asks = 1 + (_AFTER_A_QUESTION - 1) * source.holding({ASKS: 1.0})
    text, (neighbours, lent) = source.zeros(), np.zeros((2, len(before)))
    for term, share in shares.items():
        where, counts = source.postings(term)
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


def _sessions(source: Source[FactSnapshot], shares: Mapping[str, float]) -> Scores:
    """BM25 with each session as one text."""
    sessions = source.corpus.groups
    scores = np.zeros(len(sessions.keys))
    for term, share in shares.items():
        having, counts = source.by_group(term)
        scores[having] += share * saturated(
            counts, sessions.relative_length[having], _K1, _SESSION_B
        )
    return scores[sessions.of]


def _within(source: Source[FactSnapshot], periods: Sequence[Period]) -> Scores:
    """1 inside a period, and fading over the days after it."""
    days = source.corpus.at // 86_400
    scores = source.zeros()
    for period in periods:
        day = days_of_year(days) if period.yearly else days
        late = np.maximum(day - period.last, 0) / _REPORTED_WITHIN_DAYS
        scores = np.maximum(
            scores, (day >= period.first) * (late < 3) * np.exp(-np.minimum(late, 3))
        )
    return scores * source.corpus.alive
