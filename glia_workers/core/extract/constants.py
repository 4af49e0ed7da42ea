"""Where a constant or a variable is given its value. Lexical, so that a reader needs no parser."""

import re
from collections.abc import Sequence

from glia_workers.core.extract.chunks import Chunk

_WORDS_BEFORE = r"(?:\w[\w<>\[\],:.&*?()]*+[ \t]++){0,8}?"  # modifiers and a type
_BLOCK_QUOTES = ('"""', "'''", "`")


def declaration(symbol: str, chunks: Sequence[Chunk]) -> Chunk | None:
    """The statement that sets `NAME` outside any definition, or `Owner.NAME` in that one."""
    owner, _, name = symbol.rpartition(".")
    if not name or not any(chunk.symbol == owner and name in chunk.content for chunk in chunks):
        return None
    lines = [
        (chunk, number, text)
        for chunk in chunks  # its value may hold definitions, which are chunks of their own
        for number, text in enumerate(chunk.content.split("\n"), chunk.lines[0])
        if text.strip()
    ]
    named = re.escape(name) + r"\b"
    sets = re.compile(
        rf"\s*+(?:#\s*define\s+{named}|{_WORDS_BEFORE}[$*]?{named}[^=(.]*+=(?!=)|{named}:\s)"
    )
    found = [
        (_indent(text), at)
        for at, (chunk, _, text) in enumerate(lines)
        if chunk.symbol == owner and sets.match(text)
    ]
    if not found:
        return None
    indent, start = min(found)  # one that is further in may be an argument
    chunk, first, content = lines[start]
    last = first
    for _, number, text in lines[start + 1 :]:
        is_quoted = any(content.count(quote) % 2 for quote in _BLOCK_QUOTES)
        closes = _indent(text) == indent and text.lstrip()[0] in ")]}{"
        if not (is_quoted or closes or _indent(text) > indent):
            break
        content, last = content + "\n" * max(number - last, 1) + text, number
    return Chunk(chunk.id, symbol, (first, last), content)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
