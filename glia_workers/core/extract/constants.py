"""Finding where a constant or a variable is set. It uses no parser, so that recall can call it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from glia_workers.core.extract import fingerprint
from glia_workers.core.model.chunk import Chunk

# Modifiers and a type. A single colon ends them, as what follows it is a type and not the name.
_WORDS_BEFORE = r"(?:\w[\w<>\[\],.&*?()]*+(?:::[\w<>\[\],:.&*?()]*+)?[ \t]++){0,8}?"
_ASSIGNED = r"(?!\.)[^=(]*+(?<![!<])(?<!\s>)=(?![=>])"
_WORD = re.compile(r"\w+")
_OPENERS = ("(", "[", "{", "\\")
_CONDITIONAL = re.compile(r"\s*#\s*(?:if|el|endif)")  # of the C preprocessor


class _Line(NamedTuple):
    """One line of a file, with the chunk that holds it."""

    chunk: Chunk
    number: int
    text: str
    code: str  # the text without comments, and with its strings emptied

    @property
    def indent(self) -> int:
        return len(self.code) - len(self.code.lstrip())


class Constants:
    """The statements of one file that set a name. The file is lexed once, when first asked."""

    def __init__(self, path: str, chunks: Sequence[Chunk]) -> None:
        self._path = path
        self._chunks = chunks

    def declarations(self, symbol: str) -> list[Chunk]:
        """Return the statements that set `NAME` outside definitions, or `Owner.NAME` in `Owner`."""
        owner, _, name = symbol.rpartition(".")
        by_word = (self._by_word.get(word, {}).get(owner, []) for word in _words(name))
        if not name or not (candidates := min(by_word, key=len)):
            return []
        named = re.escape(name) + r"\b"
        sets = re.compile(
            rf"\s*+(?:#\s*define\s+{named}|{_WORDS_BEFORE}[$*]?{named}{_ASSIGNED}|{named}:\s)"
        )
        lines = self._lines
        starts = [n for n in candidates if sets.match(lines[n].code)]
        least = min((lines[n].indent for n in starts), default=0)  # a deeper one may be an argument
        return [_statement(symbol, lines, n) for n in starts if lines[n].indent == least]

    def mentioning(self, name: str) -> set[str]:
        """Return the symbols of the chunks that may set a name, since they have its rarest word."""
        rarest = min((self._by_word.get(word, {}) for word in _words(name)), key=len)
        return set(rarest)

    @cached_property
    def _lines(self) -> list[_Line]:
        return _lines(self._path, self._chunks)

    @cached_property
    def _by_word(self) -> dict[str, dict[str, list[int]]]:
        """The positions of the lines that have each word, by the symbol of their chunk."""
        found: dict[str, dict[str, list[int]]] = defaultdict(dict)
        for position, line in enumerate(self._lines):
            for word in _words(line.code):
                found[word].setdefault(line.chunk.symbol, []).append(position)
        return found


def _words(text: str) -> set[str]:
    """Return a text's words, and the empty word, so that a name without any is found too."""
    return {"", *_WORD.findall(text)}


def _lines(path: str, chunks: Sequence[Chunk]) -> list[_Line]:
    """Return the lines of all chunks, since a value may hold definitions with their own chunks."""
    written = [
        (chunk, number, text)
        for chunk in chunks
        for number, text in enumerate(chunk.content.split("\n"), chunk.lines[0])
    ]
    if not written:
        return []
    bare = fingerprint.without_words(path, "\n".join(text for *_, text in written)).split("\n")
    return [_Line(*line, code.rstrip()) for line, code in zip(written, bare, strict=True)]


def _statement(symbol: str, lines: Sequence[_Line], start: int) -> Chunk:
    """Return the statement that starts at the line in position `start`, as a chunk.

    Indentation shows its end. Brackets cannot be counted, as chunks leave out a lone closing one.
    """
    first = last = lines[start]
    end = start + 1
    for at in range(start + 1, len(lines)):
        line = lines[at]
        if not line.code or _CONDITIONAL.match(line.code):
            continue
        is_bracket = line.indent == first.indent and line.code.lstrip()[0] in ")]}{"
        is_item = first.code.endswith(_OPENERS) and last.code.endswith((*_OPENERS, ","))
        if not (is_bracket or is_item or line.indent > first.indent):
            break
        last, end = line, at + 1
    content = "\n".join(line.text for line in lines[start:end])
    return Chunk(first.chunk.id, symbol, (first.number, last.number), content)
