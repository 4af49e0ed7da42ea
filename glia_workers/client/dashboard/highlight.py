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

_LINES, _WIDTH = 8, 1000  # of an excerpt
_MOST_LEXED = 50_000  # characters; a whole generated file is not worth colouring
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
    """Code is coloured by its path. The words of the query are marked."""
    return _marked(_coloured(text, path), query)


def excerpt(text: str, path: str | None, query: str) -> tuple[int, list[Line], int]:
    """The lines that match best: how many come before, they, and how many are left out."""
    every = text.split("\n")
    start = best_window(every, query, _LINES)
    upto = [
        line if len(line) <= _WIDTH else f"{line[:_WIDTH]}…" for line in every[: start + _LINES]
    ]
    shown = _marked(_coloured("\n".join(upto), path)[start:], query)
    return start, shown, len(every) - len(shown)


def _coloured(text: str, path: str | None) -> list[Line]:
    found: list[Line] = [[]]
    for piece, kind in _lexed(text, path):
        for number, part in enumerate(piece.split("\n")):
            found += [[]] if number else []
            if found[-1] and found[-1][-1][1] == kind:
                part = found[-1].pop()[0] + part
            found[-1] += [(part, kind)] if part else []
    return found[: text.count("\n") + 1]


def _lexed(text: str, path: str | None) -> list[Piece]:
    if path and len(text) <= _MOST_LEXED:
        lexed = _lexer(path.rpartition("/")[2]).get_tokens_unprocessed(f"{text}\n")
        pieces = [(piece, _class(kind)) for _, kind, piece in lexed]
        if "".join(piece for piece, _ in pieces) == f"{text}\n":  # some lexers drop or add text
            return pieces
    return [(text, "")]


@lru_cache(maxsize=256)
def _class(kind: tuple[str, ...]) -> str:
    return next((name for family, name in _CLASSES if kind[: len(family)] == family), "")


def _lexer(name: str) -> Lexer:
    stem, _, suffix = name.rpartition(".")
    return _lexer_of(f"a.{suffix}" if stem else name)


@lru_cache(maxsize=256)
def _lexer_of(name: str) -> Lexer:
    try:
        return get_lexer_for_filename(name)
    except ClassNotFound:
        plain: Lexer = TextLexer()
        return plain


def _marked(found: list[Line], query: str) -> list[Line]:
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
    text, kind = piece
    done = 0
    for word in _WORD.finditer(text):
        if matches(word[0]):
            yield from [(text[done : word.start()], kind)] if word.start() > done else []
            yield word[0], f"{kind} match"
            done = word.end()
    if done < len(text):
        yield text[done:], kind
