"""The terms of an issue, weighed by the part that has them and by how often it does."""

from collections import Counter
from typing import NamedTuple

from glia_workers.core.hdm import tokens
from glia_workers.core.recall.issue.parts import Issue
from glia_workers.core.recall.query.parser import Query, parse
from glia_workers.core.recall.rank.evidence import Shares, rarity
from glia_workers.core.recall.rank.matcher import Matcher

_IN_TITLE, _IN_CODE = 3.0, 0.4  # what one use counts, against 1 in the prose
# How many uses take a term half of the way to its greatest weight, in the whole and in one part.
_HALFWAY_IN_ALL, _HALFWAY_IN_A_PART = 8.0, 1.5
_MOST_TERMS = 96  # of the whole or of one part; the weightiest and rarest are kept
_MOST_UNKNOWN = 24


class Terms(NamedTuple):
    """What to look for, with weights that do not yet include rarity."""

    whole: Shares
    unknown: Shares  # a few that the code lacks, which a commit's message may have
    title: Shares
    code: Shares
    queries: tuple[Query, Query, Query]  # the title, the prose and the code, each as parsed


def terms_of(issue: Issue, code: Matcher) -> Terms:
    """Weigh an issue's terms."""
    title, prose = parse(issue.title), parse("\n".join(issue.prose))
    snippets = parse("\n".join(issue.code))
    in_title, in_code = _uses(title) | Counter(title.compounds), _uses(snippets)
    in_all: dict[str, float] = dict(_uses(prose) | Counter(prose.compounds))
    for uses, weight in ((in_title, _IN_TITLE), (in_code, _IN_CODE)):
        for term, count in uses.items():
            in_all[term] = in_all.get(term, 0) + weight * count
    lacked = (term for term in in_all if not len(code.postings(term).positions))
    unknown = sorted(lacked, key=lambda term: (-in_all[term], term))[:_MOST_UNKNOWN]
    return Terms(
        _weighed(in_all, _HALFWAY_IN_ALL, code),
        {term: _weight(in_all[term], _HALFWAY_IN_ALL) for term in unknown},
        _weighed(in_title, _HALFWAY_IN_A_PART, code),
        _weighed(in_code, _HALFWAY_IN_A_PART, code),
        (title, prose, snippets),
    )


def _uses(part: Query) -> Counter[str]:
    """Count the terms of one part. A single letter or a number is only an example's."""
    counts = Counter(tokens.terms(part.text))
    telling = (t for t in part.terms if not t.isdigit() and (len(t) > 1 or not t.isascii()))
    return Counter({term: counts[term] for term in telling})


def _weight(uses: float, halfway: float) -> float:
    return uses * (halfway + 1) / (uses + halfway)


def _weighed(uses: Shares, halfway: float, code: Matcher) -> Shares:
    weights, worth = {}, {}
    for term, count in uses.items():
        if holders := len(code.postings(term).positions):
            weights[term] = _weight(count, halfway)
            worth[term] = weights[term] * rarity(holders, code.corpus.size)
    best = sorted(worth, key=lambda term: (-worth[term], term))[:_MOST_TERMS]
    return {term: weights[term] for term in best}
