"""How a newer fact's text stands to an older one's. It is a guess, from English words alone.

The rules take a while to load and to run, so this module asks them only when it has to.
"""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import product

from glia_workers.core.cognition.updates import retirements
from glia_workers.core.hdm import tokens

_Words = dict[str, None]  # an ordered set

LONGEST_TEXT = 600  # characters; the rules read no longer text

_CLAUSE_END = re.compile(r"[.;:!] |\n| \(|, (?:but|so|and|which) | because | [—–-]+ ")
_TELLS_CHANGE = re.compile(
    r"\b(?:now|nowadays|days|longer|anymore|[Ss]ince|moved|without|rewr\w+)\b|^To "
)
_PLAINLY = (
    ("no longer exists", "is gone"),
    ("no more", "gone"),
    ("no longer", "now not"),
    (" in favo", "; in favo"),
    (" because", "; because"),
    ("n't", " not"),
    ("'ve", " have"),
    (". ", "; "),
)
_CONSTANT = re.compile(r"\(`?\w+_\w+`?\)")  # in brackets, after a sentence that explains it
_MOST_OWN = 4  # words that one of two clauses has and the other lacks, if one updates the other
_SHORT, _TERSE = 7, 3  # words: sentences this short may have most of them in synonyms
_UNTELLING = tokens.STOP_TERMS | set(tokens.terms("always never anyone everyone"))


class Verdict(IntEnum):
    """How a newer fact stands to an older one, from the weakest sign to the strongest."""

    APART = 0  # they are about different things, even if they look alike
    SAME_SUBJECT = 1
    MAY_UPDATE = 2  # one subject, and a sign of change that may concern something else about it
    REWORDED = 3
    CHANGED = 4  # it gives another value
    DENIED = 5  # one denies what the other affirms
    RETIRED = 6  # it names what the older relies on, as given up

    @property
    def is_update(self) -> bool:
        """Whether the newer fact evidently updates the older."""
        return self >= Verdict.CHANGED


@lru_cache(maxsize=1 << 11)
def compare(older: str, newer: str) -> Verdict:
    """Return how a newer fact's text stands to an older one's."""
    if max(len(older), len(newer)) > LONGEST_TEXT:
        return Verdict.APART
    from glia_workers.core.cognition.updates import comparison

    return comparison.compare(older, newer)


def may_update_or_repeat(older: str, newer: str) -> bool:
    """Return quickly whether two texts are worth a `compare` for REWORDED or more."""
    if max(len(older), len(newer)) > LONGEST_TEXT:
        return False
    olds, news = _clauses(older), _clauses(newer)
    tells_change = bool(_TELLS_CHANGE.search(newer))
    for before, after in product(olds, news):
        shared = len(before.keys() & after.keys())
        fewer, more = sorted((len(before), len(after)))
        # If each starts with a word that the other lacks, it has another subject.
        opens_alike = next(iter(before)) in after or next(iter(after)) in before
        if (
            before is olds[0]
            and after is news[0]
            and more <= _SHORT
            and (opens_alike or tells_change or more <= _TERSE)
        ):
            return True
        is_close = fewer - shared <= min(_MOST_OWN, shared) and more - shared <= shared + _MOST_OWN
        if shared >= 2 and is_close and (opens_alike or tells_change):
            return True
    if any(match[0].strip("(`)") in older for match in _CONSTANT.finditer(newer)):
        return True
    return any(word in before for word in _given_up(newer) for before in olds)


@lru_cache(maxsize=1 << 11)
def _clauses(text: str) -> list[_Words]:
    return [words for clause in _CLAUSE_END.split(text) if (words := _words(clause))]


def _words(text: str) -> _Words:
    """Return the term of each word, in order. An identifier counts once, and a stop word not."""
    terms = (tokens.word_terms(word)[-1:] for word in tokens.words(text))
    return {term: None for each in terms for term in each if term not in _UNTELLING}


@lru_cache(maxsize=1 << 11)
def _given_up(text: str) -> list[str]:
    """Return the terms of what a text seems to give up."""
    plain = text
    for phrase, known in _PLAINLY:
        plain = plain.replace(phrase, known)
    return [term for each in retirements.split(plain.rstrip(".!"))[1] for term in _words(each.old)]
