"""Typos, corrected by resonance against the vocabulary, and unfinished words.

A word's vector superposes its letter triples, so a mistyped word still resonates with the right
one. Nonsense resonates with something too, so a correction must also be just one slip away: a
letter that is swapped, added, dropped or replaced. A word that is in the English dictionary is no
typo, however near it is to another.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from string import ascii_lowercase

import numpy as np

from glia_workers.core.hdm import encoding, tokens
from glia_workers.core.recall.query.dictionary import is_english
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.rank import vocabulary
from glia_workers.core.recall.rank.matcher import Matcher, holder_count
from glia_workers.core.recall.rank.ranker import Ranker

_SHORTEST = 6  # letters in a word that is corrected; most slips in a shorter one make another word
_MOST_WORDS = 4  # that are corrected, to bound the time spent on a query full of new names
_LONGEST_UNFINISHED = 80  # characters; no term is longer
_PROPOSALS = 12  # the terms that resonate most with a word, and are checked for a slip
_WEIGHED, _COMPLETIONS = 60, 2  # how many completions of an unfinished word are counted, and kept
# How American spelling becomes British, and the reverse.
_SPELLINGS = (
    (r"(?<=...o)r", "ur"),
    (r"(?<=...o)ur", "r"),
    (r"(?<=...[iy])z(?=[eai])", "s"),
    (r"(?<=...[iy])s(?=[eai])", "z"),
)


def corrected(
    query: Query, matchers: Sequence[Matcher], ranker: Ranker
) -> tuple[Query, dict[str, str]]:
    """Return the query with its unknown words corrected, and the correction of each word."""
    if not ranker.spelling:
        return query, {}
    unknown = [
        (typed, term)
        for word in query.words
        if word.isalpha()
        and _SHORTEST <= len(typed := tokens.fold(word)) <= vocabulary.LONGEST_WORD
        if (term := tokens.word_terms(word)[-1]) in query.terms and not holder_count(matchers, term)
    ]
    if not unknown:
        return query, {}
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
    own = tokens.word_terms(word) if 2 <= len(word) <= _LONGEST_UNFINISHED else ()
    if not own or not query.text.endswith(word) or holder_count(matchers, own[-1]):
        return query
    typed = tokens.fold(word).replace("_", "")
    longer = sorted(vocabulary.starting_with(matchers, typed), key=lambda term: (len(term), term))
    stems = [typed[:-cut] for cut in range(1, 6) if len(typed) - cut >= _SHORTEST]
    held = {term: holder_count(matchers, term) for term in longer[:_WEIGHED] or stems}
    best = sorted(filter(held.get, held), key=lambda term: -held[term])[:_COMPLETIONS]
    kept = {term: weight for term, weight in query.terms.items() if term != own[-1]}
    return replace(query, terms=dict.fromkeys(best, 1 / len(best)) | kept) if best else query


def _correction(typed: str, matchers: Sequence[Matcher]) -> tuple[str, str] | None:
    """Return the known term that is one slip from what was typed, and a word written for it.

    Most slips spare the first two letters, so terms that start with those are tried first.
    """
    if is_english(typed):
        return _among_few(_other_spellings(typed), matchers)
    alike = vocabulary.starting_with(matchers, typed[:2])
    # Terms are stems, so the right one may be much shorter than the word, but not longer.
    terms = sorted(t for t in alike if len(typed) // 2 <= len(t) <= len(typed) + 1)
    # A slip brings at most one new letter, and stemming may change the last.
    own = set(typed)
    proposed = _resonating(typed, [term for term in terms if len(set(term[:-1]) - own) <= 1])
    letters = "".join(sorted(set(ascii_lowercase if typed.isascii() else "".join(proposed))))
    slips = _slips(typed, letters, reach=len(typed) + 1)  # a last letter may be missing too
    found = _likeliest(proposed, slips, matchers)
    return found or _among_few(_slips(typed, letters, reach=2), matchers)


def _other_spellings(word: str) -> list[str]:
    """Return how an English word may be spelled in Britain or in America, as `flavour` is."""
    spellings = (re.sub(ending, other, word) for ending, other in _SPELLINGS)
    return [spelling for spelling in spellings if spelling != word]


def _among_few(slips: list[str], matchers: Sequence[Matcher]) -> tuple[str, str] | None:
    """Return the likeliest term and its word, for slips that are few enough to look each up."""
    terms = {term for slip in slips for term in tokens.word_terms(slip)[-1:]}
    return _likeliest(terms, slips, matchers)


def _likeliest(
    terms: Iterable[str], slips: list[str], matchers: Sequence[Matcher]
) -> tuple[str, str] | None:
    """Return the commonest of these terms that a slip gives, with a word that is written for it."""
    held = sorted(((holder_count(matchers, term), term) for term in terms), reverse=True)
    for term in (term for count, term in held if count):
        if word := _written_word(term, slips, matchers):
            return term, word
    return None


def _written_word(term: str, slips: list[str], matchers: Sequence[Matcher]) -> str | None:
    """Return the word that somebody wrote for a term: one of the slips, or else a form of one.

    A stemmer also stems what is no word, such as `inned` to `in`. So the slip of a short term
    counts only if it is written or is in the dictionary.
    """
    if not any(_words_with_term(term, slips)):
        return None
    written = []
    for use in vocabulary.uses(matchers, term):
        if tokens.fold(use.word).replace("_", "") in slips:
            return use.word.lower()
        written.append(use.word.lower())
    meant = (w for w in _words_with_term(term, slips) if len(term) >= _SHORTEST or is_english(w))
    if not written or not (slip := next(meant, None)):
        return None
    if vocabulary.is_written(matchers, term, slip):
        return slip
    return max(written, key=lambda word: vocabulary.shared_start(word, slip))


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


def _words_with_term(term: str, words: Sequence[str]) -> Iterator[str]:
    """Yield those of these words that are indexed as this term."""
    stem = term[:-1]  # stemming may change the last letter
    similar = (word for word in words if word.startswith(stem))
    return (word for word in similar if tokens.word_terms(word)[-1:] == (term,))
