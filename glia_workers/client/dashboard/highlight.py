"""Text as lines of `[text, classes]` pieces, so that the page colours it and parses no markup."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from pygments.lexer import Lexer
from pygments.lexers import TextLexer, get_lexer_for_filename
from pygments.token import Token
from pygments.util import ClassNotFound

from glia_workers.core.hdm import tokens
from glia_workers.core.recall.query.parser import parse
from glia_workers.core.recall.views.excerpt import best_window

Piece = tuple[str, str]
Line = list[Piece]

_LINES, _WIDTH = 8, 1000  # the most lines in an excerpt, and the most characters in each
_MOST_LEXED = 150_000  # the most characters to colour; a whole generated file is not worth it
# The CSS class for each family of tokens. The first family that matches wins.
_CLASSES = (
    (Token.Comment, "comment"),
    (Token.Literal.String.Doc, "comment"),
    (Token.Literal.String, "string"),
    (Token.Literal.Number, "number"),
    (Token.Keyword, "keyword"),
    (Token.Operator.Word, "keyword"),
    (Token.Name.Function, "name"),
    (Token.Name.Class, "name"),
    (Token.Name.Decorator, "name"),
    (Token.Name.Tag, "name"),
    (Token.Generic.Heading, "name"),
    (Token.Generic.Subheading, "name"),
)
_WORD = re.compile(r"\w+")


def lines(text: str, path: str | None, query: str = "") -> list[Line]:
    """Return a text's lines, with the query's words marked, and coloured if it has a path."""
    return marked(_coloured(text, path), query)


def excerpt(text: str, path: str | None, query: str) -> tuple[int, list[Line], int]:
    """Return the lines that best match a query, coloured and marked.

    The result is how many lines come before them, the lines, and how many are left out in all.
    """
    every = text.split("\n")
    start = best_window(every, query, _LINES)
    needed = every[: start + _LINES]  # the lines before the excerpt decide how it is coloured
    upto = [line if len(line) <= _WIDTH else f"{line[:_WIDTH]}…" for line in needed]
    shown = marked(_coloured("\n".join(upto), path)[start:], query)
    return start, shown, len(every) - len(shown)


def _coloured(text: str, path: str | None) -> list[Line]:
    """Split a text into lines of coloured pieces, joining neighbours of the same class."""
    found: list[Line] = [[]]
    for piece, kind in _lexed(text, path):
        for number, part in enumerate(piece.split("\n")):
            if number:
                found.append([])
            if found[-1] and found[-1][-1][1] == kind:
                part = found[-1].pop()[0] + part
            if part:
                found[-1].append((part, kind))
    return found[: text.count("\n") + 1]


def _lexed(text: str, path: str | None) -> list[Piece]:
    """Split code into pieces with their classes. Other text, or very long code, is one piece."""
    if path and len(text) <= _MOST_LEXED:
        lexed = _lexer(path.rpartition("/")[2]).get_tokens_unprocessed(f"{text}\n")
        pieces = [(piece, _css_class(kind)) for _, kind, piece in lexed]
        if "".join(piece for piece, _ in pieces) == f"{text}\n":  # some lexers drop or add text
            return pieces
    return [(text, "")]


@lru_cache(maxsize=256)
def _css_class(kind: tuple[str, ...]) -> str:
    return next((name for family, name in _CLASSES if kind[: len(family)] == family), "")


def _lexer(name: str) -> Lexer:
    """Return the lexer for a file's name. Files with one suffix share an entry in the cache."""
    stem, _, suffix = name.rpartition(".")
    return _lexer_of(f"a.{suffix}" if stem else name)


@lru_cache(maxsize=256)
def _lexer_of(name: str) -> Lexer:
    try:
        return get_lexer_for_filename(name)
    except ClassNotFound:
        plain: Lexer = TextLexer()
        return plain


def marked(found: list[Line], query: str) -> list[Line]:
    """Add the class `match` to the words that match a query, whose last word may be unfinished."""
    if not query.strip():
        return found
    terms, last = parse(query).terms.keys(), tokens.fold("".join(_WORD.findall(query)[-1:]))
    is_typing = len(last) > 1 and query[-1].isalnum() and last not in tokens.STOP_TERMS

    def matches(word: str) -> bool:
        own = tokens.word_terms(word)
        starts = is_typing and any(t.startswith(last) for t in (tokens.fold(word), *own))
        return starts or not terms.isdisjoint(own)

    return [[part for piece in line for part in _split(piece, matches)] for line in found]


def _split(piece: Piece, matches: Callable[[str], bool]) -> Iterator[Piece]:
    """Split a piece so that each matching word is a piece of its own."""
    text, kind = piece
    done = 0
    for word in _WORD.finditer(text):
        if matches(word[0]):
            if word.start() > done:
                yield text[done : word.start()], kind
            yield word[0], f"{kind} match"
            done = word.end()
    if done < len(text):
        yield text[done:], kind
