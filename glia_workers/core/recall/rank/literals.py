"""Matching what a query means literally: a version, address, ticket or date, or a named tag.

The search index holds `1.2.3` as three digits in no order. So the texts that have all of a
number's parts are searched for the number itself, which then counts as one more term.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from glia_workers.core.hdm import tokens
from glia_workers.core.model.glyph import Field
from glia_workers.core.model.glyph_builder import label_terms, link_term
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.rank.evidence import Scores
from glia_workers.core.recall.rank.matcher import Matcher
from glia_workers.core.recall.rank.ranker import Ranker

# How many uses of a word a match counts as. With this many, the length of a text matters little.
_EXACT = 10.0
_CONTINUED = 0.5  # the same for the start of a longer number, as `1.2` is of `1.2.3`
_CONTINUES = re.compile(r"\.\d|-[0-9a-z]|(?!t\d\d)[a-z]")  # a date's time does not continue it
_MOST_SEARCHED = 50_000  # texts of one store, the newest, for one number


def with_literals(query: Query, matchers: Sequence[Matcher], ranker: Ranker) -> Query:
    """Return the query with a term for each of its numbers and tags that some store holds."""
    for number in query.numbers if ranker.number else ():
        counts = [_number_counts(matcher, number) for matcher in matchers]
        query = _with_term(query, number, ranker.number, matchers, counts)
    for tag in query.tags if ranker.named_tag else ():
        counts = [_EXACT * matcher.holds_any(label_terms([tag], None)) for matcher in matchers]
        query = _with_term(query, f"tag:{tag}", ranker.named_tag, matchers, counts)
    return query


def _with_term(
    query: Query, literal: str, weight: float, matchers: Sequence[Matcher], counts: list[Scores]
) -> Query:
    """Add a literal as a term, given how often each glyph of each store holds it.

    The terms that it is written with then count as one word between them.
    """
    if not any(each.any() for each in counts):
        return query
    term = f"literal {literal}"  # no stored term has a space
    for matcher, each in zip(matchers, counts, strict=True):
        matcher.define(term, each)
    parts = set(tokens.terms(literal))
    terms = {t: min(w, 1 / len(parts)) if t in parts else w for t, w in query.terms.items()}
    return replace(query, terms=terms | {term: weight})


def _number_counts(matcher: Matcher, number: str) -> Scores:
    """Return how much each glyph holds a number: in its text, or as a fact's tag or id."""
    spellings = [number, f"v{number}", number.upper()]
    labels = [*label_terms(spellings, None), *(link_term(id, Field.DEFINES) for id in spellings)]
    counts = _EXACT * matcher.holds_any(labels)
    where = matcher.holding_all(_parts(number))[-_MOST_SEARCHED:]
    positions = dict(zip(matcher.corpus.glyph[where].tolist(), where.tolist(), strict=True))
    with matcher.snapshot.guard():
        for row, text in matcher.snapshot.texts_containing(number, list(positions)):
            counts[positions[row]] += _count_in(text.lower(), number)
    return counts


def _parts(number: str) -> Counter[str]:
    """Return the terms that every text with this number has, with how often it has each."""
    words = [word for word in tokens.words(number) if word.isalpha()]
    return Counter(tokens.terms(" ".join(words + re.findall("[0-9]+", number))))


def _count_in(text: str, number: str) -> float:
    """Return how much a text holds a number. `11.2.3`, `0.1.2.3` and `1.2.30` are other numbers."""
    # What may not come before is tested last, since a pattern that starts with text is far quicker.
    written = re.escape(number)
    before = (r"\d", r"\d\.") if number[0].isdigit() else ("[0-9a-z]",)
    after = r"(?!\d)" if number[-1].isdigit() else "(?![a-z])"
    pattern = written + "".join(f"(?<!{each}{written})" for each in before) + after
    ends = [match.end() for match in re.finditer(pattern, text)]
    return max((_CONTINUED if _CONTINUES.match(text, end) else _EXACT for end in ends), default=0)
