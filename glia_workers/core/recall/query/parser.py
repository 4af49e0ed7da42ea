"""What a query says, worked out once and without any store."""

import re
from dataclasses import dataclass
from itertools import pairwise

from glia_workers.core import limits
from glia_workers.core.hdm import tokens
from glia_workers.core.model.glyph_builder import exact_name
from glia_workers.core.recall.query import dates, languages

# The most distinct words to search. They come from both ends, where a traceback says most.
_MOST_WORDS = 256
_MOST_TERMS = 2048  # likewise, since one word of an unspaced script can have any number
_MOST_LITERALS = 8  # numbers, and again tags; the first ones in the query are kept
_LONGEST_NUMBER = 80  # characters
_MOST_PATHS = 32  # the last ones in the query are kept
# These patterns start only where a word does, or one long word would take quadratic time.
_NAME = re.compile(r"\b\w++(?:[-.@]\w++)++")
_PATH = re.compile(r"(?<![\w@+-])[\w@+-]++(?:[./\\]++[\w@+-]++)++")
_JOINED = re.compile(r"(?<![0-9a-z])[0-9a-z]++(?:(?:[-./]|::?)[0-9a-z]++)++")
_HASH_TAG = re.compile(r"(?<!\S)#(\w[\w./-]*+)")
_FILTER = re.compile(
    r"(?<![^\s(])(?:--)?(tags?|author|path|kind|layer|scope|branch|since|until)[:=]"
    r"""("[^"]{1,200}"|[^\s:="()]{1,200})""",
    re.IGNORECASE,
)
_MARK = r"(?:[^\w\x00-\x7f]|[\uff9e\uff9f])"  # any sign beyond ASCII, and two letters that combine
_MANY_MARKS = re.compile(f"({_MARK}{{30}}){_MARK}++")
_BLANK = re.compile(r"""[\s*"']*+""")
_QUALIFIED = re.compile(r"\b(\w++)(?:\.|::|#|->)(\w++)(?!(?:\.|::|#|->)\w)")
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
    qualified: list[tuple[str, str]]  # the last two parts of each name like `A.b` or `A::b`
    has_code_words: bool
    is_english: bool  # whether its common words show that it is
    names: list[str]  # words and pairs of words that could be an author's name
    paths: list[str]  # what looks like a file or a module
    periods: list[dates.Period]
    numbers: list[str]  # versions, addresses, tickets and dates, in lower case
    tags: list[str]  # those written as `tag:todo` or `#todo`
    filters: dict[str, str]  # what is written like a filter, as `author:ann` is, by its name


def is_blank(text: str) -> bool:
    """Return whether a query asks for everything, by being empty or only `*`."""
    return bool(_BLANK.fullmatch(text))


def tidied(text: str) -> str:
    """Return a query without invalid characters, and with each very long run of accents cut.

    Normalising a run of combining marks takes time in the square of its length.
    """
    return _MANY_MARKS.sub(r"\1 ", text.encode(errors="replace").decode())


def parse(text: str) -> Query:
    """Parse a query. Raises InputError if it is too long."""
    limits.require_within("the query", len(text), limits.QUERY_CHARACTERS)
    text = tidied(text)
    written = tokens.words(text)
    words = _both_ends(written, _MOST_WORDS)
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
    known, filters = set(kept), _written_filters(text)
    tags = [*filters.get("tags", "").split(","), *_HASH_TAG.findall(text)]
    return Query(
        text,
        words,
        terms=dict.fromkeys(_both_ends(_without_single_characters(kept), _MOST_TERMS), 1.0),
        compounds=[term for term in dict.fromkeys(joined) if term not in known],
        symbols=list(dict.fromkeys(map(exact_name, words if len(words) == 1 else code_words))),
        qualified=_qualified(text, words),
        has_code_words=bool(code_words),
        is_english=languages.of_text(text) == ["english"],
        names=list(dict.fromkeys(names))[:_MOST_WORDS],
        paths=list(dict.fromkeys(_PATH.findall(text)))[-_MOST_PATHS:],
        periods=dates.periods(text),
        numbers=_numbers(text),
        tags=list(dict.fromkeys(filter(None, (tag.strip("#. ") for tag in tags))))[:_MOST_LITERALS],
        filters=filters,
    )


def _both_ends(items: list[str], most: int) -> list[str]:
    """Return the distinct items or, if there are more than `most`, the first and the last ones."""
    distinct = list(dict.fromkeys(items))
    return distinct if len(distinct) <= most else distinct[: most // 2] + distinct[-most // 2 :]


def _qualified(text: str, words: list[str]) -> list[tuple[str, str]]:
    """Return each owner and member that are written as one name, if both words are searched."""
    searched = set(words)
    pairs = (pair for pair in dict.fromkeys(_QUALIFIED.findall(text)) if searched >= set(pair))
    return list(pairs)[:_MOST_PATHS]


def _numbers(text: str) -> list[str]:
    """Return the words that have a digit and are joined by punctuation. `v1.2` gives `1.2`."""
    joined = (word for word in _JOINED.findall(text.lower()) if len(word) <= _LONGEST_NUMBER)
    numbers = (re.sub(r"^v(?=\d)", "", word) for word in joined if re.search(r"\d", word))
    return list(dict.fromkeys(numbers))[:_MOST_LITERALS]


def _written_filters(text: str) -> dict[str, str]:
    """Return what a text writes like a filter, by the filter's name. Tags are joined by commas."""
    found, tags = {}, []
    for name, value in _FILTER.findall(text):
        if name.lower().startswith("tag"):
            tags.append(value.strip('",'))
        else:
            found[name.lower()] = value.strip('",')
    return found | {"tags": ",".join(tags[:_MOST_LITERALS])} if tags else found


def _without_single_characters(terms: list[str]) -> list[str]:
    """Drop each character of an unspaced script that is also in a two-character term.

    In such scripts a pair of characters is a word, and one alone matches too much.
    """
    pairs = [term for term in terms if len(term) == 2 and tokens.is_unspaced(term[0])]
    paired = set("".join(pairs))
    return [term for term in terms if term not in paired]
