"""Configuration files, by section or by key.

These go by layout instead of parsing values, which keeps line numbers and comments, and works on
templates and on files that are being edited.
"""

import re

from glia_workers.core.extract.chunks import PASSAGE_CHARACTERS, Span

_SECTION = re.compile(r"\[\[?([^\[\]=,]+)\]\]?\s*([#;].*)?")
_KEY = re.compile(r"""(\s*)("[^"]+"|'[^']+'|[\w$@][\w$@./<>-]*)\s*:(\s|$|(?<=":))""")
_COMMENT = re.compile(r"\s*(#|;|//)")
_MAX_DEPTH = 4  # keys nested deeper stay in the chunk of the key around them


def sections(lines: list[str]) -> list[Span]:
    """Return a span for each section of a TOML or INI file."""
    starts = [
        (_with_comments(lines, number, 0), match[1])
        for number, line in enumerate(lines)
        if (match := _SECTION.fullmatch(line))
    ]
    ends = [line - 1 for line, _ in starts[1:]] + [len(lines) - 1]
    return [Span(name, first, last) for (first, name), last in zip(starts, ends, strict=False)]


def keys(lines: list[str]) -> list[Span]:
    """Return spans for the keys of a YAML or JSON file. A long value is cut by its own keys."""
    return _keys(lines, 0, len(lines), ())


def _keys(lines: list[str], start: int, end: int, parents: tuple[str, ...]) -> list[Span]:
    """Return spans for the least indented keys from line `start` up to `end`."""
    found = [(at, match) for at in range(start, end) if (match := _KEY.match(lines[at]))]
    indent = min((len(match[1]) for _, match in found), default=0)
    level = [(number, match[2].strip("'\"")) for number, match in found if len(match[1]) == indent]
    firsts = [_with_comments(lines, number, start) for number, _ in level]
    spans = []
    for (number, key), first, stop in zip(level, firsts, [*firsts[1:], end], strict=False):
        # Neighbouring one-line keys stay together: alone, each says too little to rank.
        if not any(re.search(r"\w", line) for line in lines[number + 1 : stop]):
            continue
        path = (*parents, key)
        spans.append(Span(".".join(path), first, stop - 1))
        if sum(map(len, lines[first:stop])) > PASSAGE_CHARACTERS and len(path) < _MAX_DEPTH:
            spans += _keys(lines, number + 1, stop, path)
    return spans


def _with_comments(lines: list[str], line: int, floor: int) -> int:
    """Return the first line of the comments directly above a line, going no higher than `floor`."""
    while line > floor and _COMMENT.match(lines[line - 1]):
        line -= 1
    return line
