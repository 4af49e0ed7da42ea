"""Cutting a file into chunks.

Every line that has words is in one, unless it only closes a block.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from glia_workers.core.model.chunk import Chunk

DEFINITION_CHARACTERS = 6000  # about 150 lines; a longer definition is cut into parts
PASSAGE_CHARACTERS = 1500  # prose and loose code are packed, by paragraph, up to this
_SYMBOL_CHARACTERS = 200  # a longer symbol is cut
_MEANINGFUL = re.compile(r"\w")
_CLOSERS = re.compile(r"(?:[\s\W]|end\b|endif\b)*+")  # text that only closes blocks


class Span(NamedTuple):
    """A named range of lines, `first` to `last`, counted from 0.

    Where spans nest, the shared lines belong to the inner one.
    """

    symbol: str
    first: int
    last: int


def cut(lines: Sequence[str], spans: Sequence[Span], limit: int) -> list[Chunk]:
    """Return chunks for the spans and for the lines between them, in the order of the file.

    An outer span must come before those inside it. A span over `limit` characters is split.
    """
    owners = [-1] * len(lines)  # the number of each line's span, or -1
    for number, span in enumerate(spans):
        last = min(span.last, len(lines) - 1)
        owners[span.first : last + 1] = [number] * (last + 1 - span.first)
    chunks: list[Chunk] = []
    seen: Counter[str] = Counter()
    start = 0
    for owner, run in groupby(owners):
        end = start + len(list(run))
        symbol = " ".join(spans[owner].symbol.split())[:_SYMBOL_CHARACTERS] if owner >= 0 else ""
        most = limit if symbol else PASSAGE_CHARACTERS
        for first, last, text in _pieces(lines, start, end, most):
            if not _MEANINGFUL.search(text) or _CLOSERS.fullmatch(text):
                continue
            name = symbol.replace("~", "-") or "@" + hashlib.sha256(text.encode()).hexdigest()[:8]
            seen[name] += 1
            id = name if seen[name] == 1 else f"{name}~{seen[name]}"
            chunks.append(Chunk(id, symbol, (first + 1, last + 1), text))
        start = end
    return chunks


def _pieces(
    lines: Sequence[str], start: int, end: int, limit: int
) -> Iterator[tuple[int, int, str]]:
    """Yield the first line, last line and text of pieces of at most `limit` characters.

    A piece ends at a blank line where there is one.
    """
    while start < end:
        if not lines[start].strip():
            start += 1
            continue
        if len(lines[start]) > limit:
            yield from ((start, start, part) for part in _wrap(lines[start], limit))
            start += 1
            continue
        stop, size, blank = start, 0, None
        while stop < end and (size := size + len(lines[stop]) + 1) <= limit + 1:
            if not lines[stop].strip() and size > limit // 4:
                blank = stop
            stop += 1
        if stop < end and blank is not None:
            stop = blank
        last = stop - 1
        while not lines[last].strip():
            last -= 1
        yield start, last, "\n".join(lines[start : last + 1])
        start = stop


def _wrap(line: str, limit: int) -> Iterator[str]:
    """Split one long line into parts of at most `limit` characters, at a space or punctuation."""
    start = 0
    while start < len(line):
        end = start + limit
        if end < len(line):
            end = max(line.rfind(mark, start + limit // 2, end) for mark in " ,。") + 1 or end
        yield line[start:end]
        start = end
