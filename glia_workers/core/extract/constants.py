"""Finding where a constant or a variable is set. It uses no parser, so that recall can call it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from glia_workers.core.extract import fingerprint
from glia_workers.core.model.chunk import Chunk

# Modifiers and a type. A single colon ends them, as what follows it is a type and not the name.
_WORDS_BEFORE = r"(?:\w[\w<>\[\],.&*?()]*+(?:::[\w<>\[\],:.&*?()]*+)?[ \t]++){0,8}?"
_ASSIGNED = r"(?!\.)[^=(]*+(?<![!<])(?<!\s>)=(?![=>])"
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


def declarations(path: str, symbol: str, chunks: Sequence[Chunk]) -> list[Chunk]:
    """Return the statements that set `NAME` outside any definition, or `Owner.NAME` in `Owner`."""
    owner, _, name = symbol.rpartition(".")
    if not name or not any(chunk.symbol == owner and name in chunk.content for chunk in chunks):
        return []
    named = re.escape(name) + r"\b"
    sets = re.compile(
        rf"\s*+(?:#\s*define\s+{named}|{_WORDS_BEFORE}[$*]?{named}{_ASSIGNED}|{named}:\s)"
    )
    lines = _lines(path, chunks)
    starts = [n for n, x in enumerate(lines) if x.chunk.symbol == owner and sets.match(x.code)]
    least = min((lines[n].indent for n in starts), default=0)  # a deeper one may be an argument
    return [_statement(symbol, lines[n:]) for n in starts if lines[n].indent == least]


def _lines(path: str, chunks: Sequence[Chunk]) -> list[_Line]:
    """Return the lines of all chunks, since a value may hold definitions with their own chunks."""
    written = [
        (chunk, number, text)
        for chunk in chunks
        for number, text in enumerate(chunk.content.split("\n"), chunk.lines[0])
    ]
    bare = fingerprint.without_words(path, "\n".join(text for *_, text in written)).split("\n")
    return [_Line(*line, code.rstrip()) for line, code in zip(written, bare, strict=True)]


def _statement(symbol: str, lines: Sequence[_Line]) -> Chunk:
    """Return the statement that starts at the first of these lines, as a chunk.

    Indentation shows its end. Brackets cannot be counted, as chunks leave out a lone closing one.
    """
    first = last = lines[0]
    count = 1
    for at, line in enumerate(lines[1:], 2):
        if not line.code or _CONDITIONAL.match(line.code):
            continue
        is_bracket = line.indent == first.indent and line.code.lstrip()[0] in ")]}{"
        is_item = first.code.endswith(_OPENERS) and last.code.endswith((*_OPENERS, ","))
        if not (is_bracket or is_item or line.indent > first.indent):
            break
        last, count = line, at
    content = "\n".join(line.text for line in lines[:count])
    return Chunk(first.chunk.id, symbol, (first.number, last.number), content)
