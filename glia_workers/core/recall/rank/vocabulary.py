"""The terms that the stores hold, and the words that people wrote for them."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from glia_workers.core.hdm import tokens
from glia_workers.core.recall.rank.matcher import Matcher

LONGEST_WORD = 40  # letters; anything longer is an identifier or data, and is taken as it is
_SAMPLED = 3  # the newest texts with a term that are read, in each store
_SEARCHED = 30  # the same, when one word is looked for
_MOST_LINES = 20  # of one text, among those that may hold the term
_AROUND = 100  # characters of a line that are kept on each side of a word
_BETWEEN_PARTS = re.compile(r"[_0-9]|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
# What separates words besides spaces: the punctuation of ASCII and of other scripts.
_BETWEEN_WORDS = re.compile(
    r"[\s\x00-/:-@\[-^`{-\xbf\u055d\u0589\u060c\u061b\u061f\u06d4\u0964\u2010-\u206f\u3000-\u303f]+"
)


class Use(NamedTuple):
    """A word as somebody wrote it, with the part of its line that is around it."""

    word: str
    context: str


def starting_with(matchers: Sequence[Matcher], prefix: str) -> set[str]:
    """Return the terms in these stores that start with a prefix."""
    return set().union(*(matcher.vocabulary(prefix) for matcher in matchers))


def shared_start(one: str, other: str) -> int:
    """Count the letters that two words start with in common."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def is_written(matchers: Sequence[Matcher], term: str, word: str) -> bool:
    """Return whether one of the newest texts that hold a term has it as this lower-case word."""
    for matcher in matchers:
        rows = matcher.corpus.glyph[matcher.postings(term).positions[-_SEARCHED:]].tolist()
        with matcher.snapshot.guard():
            texts = matcher.snapshot.texts_containing(word, rows)
        for _, text in texts:
            if any(use.word.lower() == word for use in _uses_in(text, term)):
                return True
    return False


def first_context(matcher: Matcher, term: str) -> str | None:
    """Return the text around a term in the newest glyph that has it. It is quicker than `uses`."""
    if not len(where := matcher.postings(term).positions):
        return None
    with matcher.snapshot.guard():
        text = matcher.snapshot.text(int(matcher.corpus.glyph[where[-1]]))
    return next(_contexts(text, term), None)


def uses(matchers: Sequence[Matcher], term: str) -> Iterator[Use]:
    """Yield the words that are indexed as a term, from a few of the visible texts that hold it."""
    for matcher in matchers:
        for text in _newest_texts(matcher, term):
            yield from _uses_in(text, term)


def _newest_texts(matcher: Matcher, term: str) -> list[str]:
    if not len(where := matcher.postings(term).positions[-_SAMPLED:]):
        return []
    with matcher.snapshot.guard():
        glyphs = matcher.snapshot.glyphs(matcher.corpus.glyph[where].tolist())
    return [glyph.content for glyph in glyphs]


def _uses_in(text: str, term: str) -> Iterator[Use]:
    for context in islice(_contexts(text, term), _MOST_LINES):
        yield from (Use(word, context) for word in _words_with_term(context, term))


def _contexts(text: str, term: str) -> Iterator[str]:
    """Return the part of each line that is around its first likely use of a term."""
    start = term[: max(len(term) - 2, 2)]  # stemming may change the last letters
    places = ((line, tokens.fold(line).replace("_", "").find(start)) for line in text.splitlines())
    return (line[max(at - _AROUND, 0) : at + _AROUND] for line, at in places if at >= 0)


def _words_with_term(text: str, term: str) -> Iterator[str]:
    """Yield the words of a text, and the parts of its identifiers, that are indexed as a term."""
    for word in _BETWEEN_WORDS.split(text):
        if word and term in (terms := tokens.word_terms(word)):
            parts = [word] if terms[-1] == term else filter(None, _BETWEEN_PARTS.split(word))
            yield from (part for part in parts if tokens.word_terms(part)[-1:] == (term,))
