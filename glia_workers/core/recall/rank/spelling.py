"""Typos, corrected by resonance against the vocabulary, and unfinished words.

A word's vector superposes its letter triples, so a mistyped word still resonates with the right
one. Nonsense resonates with something too, so a correction must also be just one slip away: a
letter that is swapped, added, dropped or replaced.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import ascii_lowercase

import numpy as np

from glia_workers.core.hdm import encoding, tokens
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.rank.matcher import Matcher, holder_count
from glia_workers.core.recall.rank.ranker import Ranker

_SHORTEST = 6  # letters in a word that is corrected; most slips in a shorter one make another word
_MOST_WORDS = 4  # that are corrected, to bound the time spent on a query full of new names
_PROPOSALS = 12  # the terms that resonate most with a word, and are checked for a slip
_WEIGHED, _COMPLETIONS = 60, 2  # how many completions of an unfinished word are counted, and kept


def corrected(
    query: Query, matchers: Sequence[Matcher], ranker: Ranker
) -> tuple[Query, dict[str, str]]:
    """Return the query with its unknown words corrected, and the correction of each word."""
    if not ranker.spelling:
        return query, {}
    unknown = [
        (typed, term)
        for word in query.words
        if word.isalpha() and len(typed := tokens.fold(word)) >= _SHORTEST
        if (term := tokens.word_terms(word)[-1]) in query.terms and not holder_count(matchers, term)
    ]
    terms, taken = dict(query.terms), {}
    for typed, term in unknown[:_MOST_WORDS]:
        is_correctable = term in terms and not tokens.is_unspaced(typed[0])
        if is_correctable and (found := _correction(typed, matchers)):
            del terms[term]
            terms.setdefault(found[0], ranker.spelling)
            taken[typed] = found[1]
    return replace(query, terms=terms), taken


def completed(query: Query, matchers: Sequence[Matcher]) -> Query:
    """Replace an unknown last word with the commonest terms that it may be the start of."""
    word = next(reversed(tokens.words(query.text)), "")
    own = tokens.word_terms(word) if word else ()
    if len(word) < 2 or not own or not query.text.endswith(word) or holder_count(matchers, own[-1]):
        return query
    typed = tokens.fold(word).replace("_", "")
    longer = sorted(_vocabulary(matchers, typed), key=lambda term: (len(term), term))
    stems = [typed[:-cut] for cut in range(1, 6) if len(typed) - cut >= _SHORTEST]
    held = {term: holder_count(matchers, term) for term in longer[:_WEIGHED] or stems}
    best = sorted(filter(held.get, held), key=lambda term: -held[term])[:_COMPLETIONS]
    kept = {term: weight for term, weight in query.terms.items() if term != own[-1]}
    return replace(query, terms=dict.fromkeys(best, 1 / len(best)) | kept) if best else query


def _vocabulary(matchers: Sequence[Matcher], prefix: str) -> set[str]:
    """Return the terms in these stores that start with a prefix."""
    found: set[str] = set()
    for matcher in matchers:
        with matcher.snapshot.guard():
            found |= matcher.corpus.vocabulary(prefix)
    return found


def _correction(typed: str, matchers: Sequence[Matcher]) -> tuple[str, str] | None:
    """Return the known term, and its word, that is one slip from what was typed, if any.

    Most slips spare the first two letters, so terms that start with those are tried first.
    """
    vocabulary = _vocabulary(matchers, typed[:2])
    # Terms are stems, so the right one may be much shorter than the word, but not longer.
    terms = sorted(t for t in vocabulary if len(typed) // 2 <= len(t) <= len(typed) + 1)
    proposed = _resonating(typed, terms)
    letters = "".join(sorted(set(ascii_lowercase if typed.isascii() else "".join(proposed))))
    slips = _slips(typed, letters, reach=len(typed) + 1)  # a last letter may be missing too
    meant = {term: word for term in proposed if (word := _word_with_term(term, slips))}
    return _commonest(meant, matchers) or _commonest(_early_slips(typed, letters), matchers)


def _early_slips(typed: str, letters: str) -> dict[str, str]:
    """Return, by term, the words that are one slip away within the first two letters.

    They are few enough to look each up.
    """
    words = reversed(_slips(typed, letters, reach=2))
    return {terms[-1]: word for word in words if (terms := tokens.word_terms(word))}


def _commonest(words: Mapping[str, str], matchers: Sequence[Matcher]) -> tuple[str, str] | None:
    """Return the term that most glyphs hold, with its word, or None if none is held."""
    holders, term = max(((holder_count(matchers, term), term) for term in words), default=(0, ""))
    return (term, words[term]) if holders else None


def _resonating(typed: str, terms: Sequence[str]) -> list[str]:
    """Return the terms whose letters resonate most with those of the typed word."""
    if not terms:
        return []
    probe = encoding.superpose(dict.fromkeys(_triples(typed), 1.0))
    # Resonance is linear: a word's is the sum of its triples', so each triple is compared once.
    of_terms = [_triples(term) for term in terms]
    numbered: dict[str, int] = {}
    rows = [numbered.setdefault(each, len(numbered)) for triples in of_terms for each in triples]
    strengths = 2 * (encoding.patterns(list(numbered)).astype(np.float32) @ probe) - probe.sum()
    sizes = np.array([len(triples) for triples in of_terms])
    scores = np.add.reduceat(strengths[rows], np.cumsum(sizes) - sizes) / np.sqrt(sizes)
    return [terms[row] for row in np.argsort(-scores, kind="stable")[:_PROPOSALS]]


def _triples(word: str) -> list[str]:
    """Return a word's letter triples, and its letters, which survive a swap in a short word."""
    marked = f"<{word}>"
    return [marked[start : start + 3] for start in range(len(word))] + sorted(set(word))


def _slips(word: str, letters: str, reach: int) -> list[str]:
    """Return what a word may have been before one slip at any of its first `reach` places."""
    found = []
    for cut in range(reach):
        head, tail = word[:cut], word[cut:]
        found += [head + tail[1:2] + tail[:1] + tail[2:], head + tail[1:]]
        found += [head + letter + rest for rest in (tail, tail[1:]) for letter in letters]
    return found


def _word_with_term(term: str, words: Sequence[str]) -> str | None:
    """Return the first of these words that is indexed as this term."""
    stem = term[:-1]  # stemming may change the last letter
    similar = (word for word in words if word.startswith(stem))
    return next((word for word in similar if tokens.word_terms(word)[-1:] == (term,)), None)
