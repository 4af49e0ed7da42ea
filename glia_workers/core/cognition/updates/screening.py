"""Quick checks of whether two texts are worth comparing, which most pairs in a store are not.

They look at terms and a few patterns only, and may let too much through but should refuse little.
"""

import re
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from glia_workers.core.cognition.claims.lexicon import OPPOSITES
from glia_workers.core.cognition.updates import retirements
from glia_workers.core.cognition.updates.verdict import LONGEST_TEXT
from glia_workers.core.hdm import tokens

# A sentence that starts so is about something that the fact may not name.
VAGUE = re.compile(r"(?:This|These|That|It|They) (?!project|repo|codebase|team|app|service)")

_CLAUSE_END = re.compile(r"[.;:!] |\n| \(|, (?:but|so|and|which) | because | [—–-]+ ")
_TELLS_CHANGE = re.compile(
    r"\b(?:now|nowadays|these days|longer|anymore|[Ss]ince|moved|without|rewr\w+)\b|^To "
)
_DENIES = re.compile(r"n't|\b(?:[Nn]ot?|[Nn]ever|cannot|without|un\w+(?:ed|ble))\b")
# A subject: a few words before an auxiliary, or before what looks like a verb and its complement.
_SUBJECT = re.compile(
    r"(?!We |Use |Prefer |\w+ (?:the|a|an) )((?:\S+ ){1,5}?)"
    r"(?:(?:is|are|was|has|have|can|must|does)"
    r"\b|[a-z]+(?:s|ed) (?:an?|the|on|in|at|to|with|after|from|every|\d+)\b|(?<=\d )[a-z]+s )"
)
_CONSTANT = re.compile(r"\(`?\w+_\w+`?\)")  # in brackets, after a sentence that explains it
# How `retirements` expects some phrases.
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
_UNTELLING = tokens.STOP_TERMS | set(tokens.terms("always never anyone everyone"))
_OPPOSITE_TERMS = frozenset(tokens.terms(" ".join(filter(str.isalpha, OPPOSITES))))
_MOST_OWN = 4  # words that one of two clauses has and the other lacks, if one updates the other
_SHORT, _TERSE = 7, 3  # words: sentences this short may have most of them in synonyms


class _Text(NamedTuple):
    """What is quickly seen of a text. Terms are kept in order, as the keys of a dict."""

    clauses: list[dict[str, None]]
    terms: frozenset[str]
    subject: frozenset[str]  # empty if it is not plain to see
    denies: bool
    tells_change: bool


def is_judged(text: str) -> bool:
    """Return whether the rules read a text at all: it is short, and names what it is about."""
    return len(text) <= LONGEST_TEXT and not (VAGUE.match(text) and ". " not in text)


def may_update(older: str, newer: str) -> bool:
    """Return whether a newer text may update an older one."""
    if not (is_judged(older) and is_judged(newer)):
        return False
    old, new = _read(older), _read(newer)
    if any(2 * len(old.terms & each) >= len(each) for each in _given_up(newer)):
        return True
    if "(" in newer and any(match[0].strip("(`)") in older for match in _CONSTANT.finditer(newer)):
        return True
    if has_other_subject(older, newer):
        return False
    is_opposed = old.denies != new.denies or not _OPPOSITE_TERMS.isdisjoint(old.terms ^ new.terms)
    pairs = product(old.clauses, new.clauses)
    return any(_are_close(*pair, old, new, is_opposed) for pair in pairs)


def has_other_subject(older: str, newer: str) -> bool:
    """Return whether each of two short texts has a word in its subject that the other lacks."""
    old, new = _read(older), _read(newer)
    return not new.tells_change and bool(old.subject - new.terms and new.subject - old.terms)


def may_repeat(one: str, other: str) -> bool:
    """Return whether two texts have so many words in common that one may reword the other."""
    if max(len(one), len(other)) > LONGEST_TEXT:
        return False
    first, second = _read(one), _read(other)
    different = first.terms ^ second.terms
    has_other_digits = all(
        any(map(str.isdigit, each.subject & different)) for each in (first, second)
    )
    is_close = len(different) <= min(2 * len(first.terms & second.terms) + _MOST_OWN, 2 * _MOST_OWN)
    return is_close and first.denies == second.denies and not has_other_digits


def _are_close(
    before: dict[str, None], after: dict[str, None], old: _Text, new: _Text, is_opposed: bool
) -> bool:
    """Return whether two clauses of these texts may be about one attribute, and differ in it."""
    shared = len(before.keys() & after.keys())
    fewer, more = sorted((len(before), len(after)))
    if shared == fewer and not is_opposed:
        return False  # one only says more
    # If each starts with a word that the other lacks, it has another subject.
    if not (next(iter(before)) in after or next(iter(after)) in before or new.tells_change):
        return more <= _TERSE and len(old.clauses) == len(new.clauses) == 1
    if before is old.clauses[0] and after is new.clauses[0] and more <= _SHORT:
        return shared >= 2 or fewer <= _TERSE + shared + new.tells_change
    return (
        shared >= 2 and fewer - shared <= min(_MOST_OWN, shared) and more <= 2 * shared + _MOST_OWN
    )


@lru_cache(maxsize=1 << 11)
def _read(text: str) -> _Text:
    text = text.replace("back up", "backup")
    clauses = [terms for clause in _CLAUSE_END.split(text) if (terms := _terms(clause))]
    subject = _SUBJECT.match(text)
    return _Text(
        clauses,
        frozenset().union(*clauses),
        frozenset(_terms(subject[1]) if subject else ()),
        bool(_DENIES.search(text)),
        bool(_TELLS_CHANGE.search(text)),
    )


def _terms(text: str) -> dict[str, None]:
    """Return the term of each word, in order. An identifier counts once, and a stop word not."""
    terms = [each[-1] for each in map(tokens.word_terms, tokens.words(text)) if each]
    return {term: None for term in terms if term not in _UNTELLING}


@lru_cache(maxsize=1 << 11)
def _given_up(text: str) -> list[frozenset[str]]:
    """Return the terms of each thing that a text seems to give up."""
    for phrase, known in _PLAINLY:
        text = text.replace(phrase, known)
    found = (each.old for each in retirements.split(text.rstrip(".!"))[1])
    named = (" ".join(word for word in old.split() if not word.islower()) or old for old in found)
    return [frozenset(terms) for old in named if (terms := _terms(old))]
