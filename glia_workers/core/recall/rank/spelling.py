"""Typos, corrected by resonance against the vocabulary, and unfinished words.

A word's vector superposes its letter triples, so a mistyped word still resonates with the right
one. Resonance proposes, and a count of slips decides: nonsense resonates with something too.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import ascii_lowercase

import numpy as np

from glia_workers.core.hdm import encoding, tokens
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.rank.matcher import Matcher
from glia_workers.core.recall.rank.ranker import Ranker

_SHORTEST = 6  # most slips in a shorter word make another word
_MOST_WORDS = 4  # bounds the time spent on a query full of names that are simply new
_PROPOSALS = 12
_WEIGHED, _COMPLETIONS = 60, 2  # of the terms that start like an unfinished word


def corrected(
    query: Query, matchers: Sequence[Matcher], ranker: Ranker
) -> tuple[Query, dict[str, str]]:
    """The query with its unknown words corrected, and what each was taken for."""
    if not ranker.spelling:
        return query, {}
    unknown = [
        (typed, term)
        for word in query.words
        if word.isalpha() and len(typed := tokens.fold(word)) >= _SHORTEST
        if (term := tokens.word_terms(word)[-1]) in query.terms and not _holders(matchers, term)
    ]
    terms, taken = dict(query.terms), {}
    for typed, term in unknown[:_MOST_WORDS]:
        if (
            term in terms
            and not tokens.is_unspaced(typed[0])
            and (found := _nearest(typed, matchers))
        ):
            del terms[term]
            terms.setdefault(found[0], ranker.spelling)
            taken[typed] = found[1]
    return replace(query, terms=terms), taken


def completed(query: Query, matchers: Sequence[Matcher]) -> Query:
    """An unknown last word stands for the commonest terms that it may be the start of."""
    word = next(reversed(tokens.words(query.text)), "")
    own = tokens.word_terms(word) if word else ()
    if len(word) < 2 or not own or not query.text.endswith(word) or _holders(matchers, own[-1]):
        return query
    typed = tokens.fold(word).replace("_", "")
    longer = sorted(_vocabulary(matchers, typed), key=lambda term: (len(term), term))
    stems = [typed[:-cut] for cut in range(1, 6) if len(typed) - cut >= _SHORTEST]
    held = {term: _holders(matchers, term) for term in longer[:_WEIGHED] or stems}
    best = sorted(filter(held.get, held), key=lambda term: -held[term])[:_COMPLETIONS]
    kept = {term: weight for term, weight in query.terms.items() if term != own[-1]}
    return replace(query, terms=dict.fromkeys(best, 1 / len(best)) | kept) if best else query


def _vocabulary(matchers: Sequence[Matcher], prefix: str) -> set[str]:
    found: set[str] = set()
    for matcher in matchers:
        with matcher.snapshot.guard():
            found |= matcher.corpus.vocabulary(prefix)
    return found


def _nearest(typed: str, matchers: Sequence[Matcher]) -> tuple[str, str] | None:
    """A term, and the word that gives it. Most slips spare the first two letters."""
    vocabulary = _vocabulary(matchers, typed[:2])
    # Terms are stems, so the right one may be much shorter than the word, but not longer.
    terms = sorted(t for t in vocabulary if len(typed) // 2 <= len(t) <= len(typed) + 1)
    proposed = _resonating(typed, terms)
    letters = "".join(sorted(set(ascii_lowercase if typed.isascii() else "".join(proposed))))
    slips = _slips(typed, letters, reach=len(typed))
    meant = {term: word for term in proposed if (word := _giving(term, slips))}
    return _commonest(meant, matchers) or _commonest(_early_slips(typed, letters), matchers)


def _early_slips(typed: str, letters: str) -> dict[str, str]:
    """Those within the first two letters are few enough to look each up."""
    words = reversed(_slips(typed, letters, reach=2))
    return {terms[-1]: word for word in words if (terms := tokens.word_terms(word))}


def _commonest(words: Mapping[str, str], matchers: Sequence[Matcher]) -> tuple[str, str] | None:
    holders, term = max(((_holders(matchers, term), term) for term in words), default=(0, ""))
    return (term, words[term]) if holders else None


def _resonating(typed: str, terms: Sequence[str]) -> list[str]:
    if not terms:
        return []
    probe = encoding.superpose(dict.fromkeys(_triples(typed), 1.0))
    # Resonance is linear: a word's is the sum of its triples', so each triple is compared once.
    of_terms = [_triples(term) for term in terms]
    numbered: dict[str, int] = {}
    rows = [
        numbered.setdefault(triple, len(numbered)) for triples in of_terms for triple in triples
    ]
    strengths = 2 * (encoding.patterns(list(numbered)).astype(np.float32) @ probe) - probe.sum()
    sizes = np.array([len(triples) for triples in of_terms])
    scores = np.add.reduceat(strengths[rows], np.cumsum(sizes) - sizes) / np.sqrt(sizes)
    return [terms[row] for row in np.argsort(-scores, kind="stable")[:_PROPOSALS]]


def _triples(word: str) -> list[str]:
    """With the single letters as well, which survive a swap in a short word."""
    marked = f"<{word}>"
    return [marked[start : start + 3] for start in range(len(word))] + sorted(set(word))


def _slips(word: str, letters: str, reach: int) -> list[str]:
    """What a word may have been, but for one slip within its first `reach` letters."""
    found = []
    for cut in range(reach + (reach == len(word))):
        head, tail = word[:cut], word[cut:]
        found += [head + tail[1:2] + tail[:1] + tail[2:], head + tail[1:]]
        found += [head + letter + rest for rest in (tail, tail[1:]) for letter in letters]
    return found


def _giving(term: str, words: Sequence[str]) -> str | None:
    stem = term[:-1]  # stemming may change the last letter
    return next(
        (w for w in words if w.startswith(stem) and tokens.word_terms(w)[-1:] == (term,)), None
    )


def _holders(matchers: Sequence[Matcher], term: str) -> int:
    return sum(len(matcher.postings(term).positions) for matcher in matchers)
