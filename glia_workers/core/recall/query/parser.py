"""What a query says, worked out once and without any store."""

import re
from dataclasses import dataclass
from itertools import pairwise

from glia_workers.core import limits
from glia_workers.core.hdm import tokens
from glia_workers.core.model.glyph_builder import exact_name
from glia_workers.core.recall.query import dates

# The most distinct words to search. They come from both ends, where a traceback says most.
_MOST_WORDS = 256
_MOST_PATHS = 32  # the last ones in the query are kept
# These patterns start only where a word does, or one long word would take quadratic time.
_NAME = re.compile(r"\b\w++(?:[-.@]\w++)++")
_PATH = re.compile(r"(?<![\w@+-])[\w@+-]++(?:[./\\]++[\w@+-]++)++")
_IDENTIFIER_SHAPE = re.compile(r"_|[a-z][A-Z]|[A-Z]{2}[a-z]")
_IN_CODE_PUNCTUATION = re.compile(r"(?<=\w[.#])\w++|(?<=::)\w++|(?<=`)\w++|\b\w++(?=\(|`|\.\w|::)")


@dataclass(frozen=True, slots=True)
class Query:
    """A parsed query: its text, and the parts of it that each ranking signal looks for."""

    text: str
    words: list[str]
    terms: dict[str, float]  # with how much each counts
    compounds: list[str]  # neighbouring words as one identifier
    symbols: list[str]  # words written as code, or the only word
    has_code_words: bool
    names: list[str]  # words and pairs of words that could be an author's name
    paths: list[str]  # what looks like a file or a module
    periods: list[dates.Period]


def parse(text: str) -> Query:
    """Parse a query. Raises InputError if it is too long."""
    limits.require_within("the query", len(text), limits.QUERY_CHARACTERS)
    text = text.encode(errors="replace").decode()
    written = tokens.words(text)
    words = list(dict.fromkeys(written))
    if len(words) > _MOST_WORDS:
        words = words[: _MOST_WORDS // 2] + words[-_MOST_WORDS // 2 :]
    marked = set(_IN_CODE_PUNCTUATION.findall(text))
    every = [term for word in words for term in tokens.word_terms(word)]
    # A stop word counts when it is written as code, like `only()`, or when there is nothing else.
    as_code = {term for word in marked if len(word) > 1 for term in tokens.word_terms(word)[-1:]}
    kept = [term for term in every if term not in tokens.STOP_TERMS or term in as_code] or every
    code_words = [word for word in words if word in marked or _IDENTIFIER_SHAPE.search(word)]
    pairs = list(pairwise(written[:_MOST_WORDS]))
    joinable = [f"{a}_{b}" for a, b in pairs if (a + b).isalpha() and (a + b).isascii()]
    joined = [tokens.word_terms(identifier)[-1] for identifier in joinable]
    names = [*words, *_NAME.findall(text), *map(" ".join, pairs)]
    return Query(
        text,
        words,
        terms=dict.fromkeys(_without_single_characters(kept), 1.0),
        compounds=[term for term in dict.fromkeys(joined) if term not in kept],
        symbols=list(dict.fromkeys(map(exact_name, words if len(words) == 1 else code_words))),
        has_code_words=bool(code_words),
        names=list(dict.fromkeys(names))[:_MOST_WORDS],
        paths=list(dict.fromkeys(_PATH.findall(text)))[-_MOST_PATHS:],
        periods=dates.periods(text),
    )


def _without_single_characters(terms: list[str]) -> list[str]:
    """Drop each character of an unspaced script that is also in a two-character term.

    In such scripts a pair of characters is a word, and one alone matches too much.
    """
    pairs = [term for term in terms if len(term) == 2 and tokens.is_unspaced(term[0])]
    paired = set("".join(pairs))
    return [term for term in terms if term not in paired]
