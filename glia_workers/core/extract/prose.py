"""The sections of Markdown and reStructuredText, and the scenarios of Gherkin."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any

from glia_workers.core.extract.chunks import Span

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock

_ADORNMENT = re.compile(r"""([-=~^"'`#*+_.:])\1{2,}\s*""")
# Links' targets and marks of emphasis. The search for a target's end stops at the next target.
_MARKUP = re.compile(r"\]\((?:(?!\]\().)*?\)|\]\[.*?\]|[`*\[\]]")
# The Markdown parser looks at an ordinary line once or twice. From each block quote, though, it
# looks ahead to the next blank line, which is quadratic for many quotes with none between them.
_LOOKS_AT_A_LINE, _SPARE_LOOKS = 8, 10_000


class _TooMuchWorkError(Exception):
    """The Markdown parser has used up its looks."""


def markdown(lines: list[str]) -> list[Span]:
    """Return a span for each section of a Markdown file, or none if it is too much work."""
    budget = {"looks": _LOOKS_AT_A_LINE * len(lines) + _SPARE_LOOKS}
    try:
        tokens = _markdown_parser().parse("\n".join(_without_front_matter(lines)), budget)
    except _TooMuchWorkError:
        return []
    headings = [
        (token.map[0], tokens[position + 1].content)
        for position, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    ]
    return _sections(headings, lines)


def restructured(lines: list[str]) -> list[Span]:
    """Return a span for each section of a reStructuredText file."""
    headings = []
    for number, title in enumerate(lines[:-1]):
        under = lines[number + 1].rstrip()
        if not title.strip() or not _ADORNMENT.fullmatch(under) or _ADORNMENT.fullmatch(title):
            continue
        above = lines[number - 1].rstrip() if number else ""
        if above == under:
            headings.append((number - 1, title))
        elif not above and not title[0].isspace() and len(under) >= min(len(title.rstrip()), 4):
            headings.append((number, title))
    return _sections(headings, lines)


def gherkin(lines: list[str]) -> list[Span]:
    """Return a span for each part of a feature, or none if the file does not parse."""
    from gherkin.errors import ParserError
    from gherkin.parser import Parser

    try:
        feature: Any = Parser().parse("\n".join(lines) + "\n").get("feature")
    except ParserError:
        return []
    headings = []
    for node in _scenarios(feature) if feature else ():
        line = min(part["location"]["line"] for part in (node, *node.get("tags", ())))
        headings.append((line - 1, node["name"] or node["keyword"]))
    return _sections(headings, lines, join_empty=False)


def _scenarios(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield a Gherkin node and every rule, background and scenario inside it."""
    yield node
    for child in node.get("children", ()):
        for inner in child.values():
            yield from _scenarios(inner)


def _sections(
    headings: Sequence[tuple[int, str]], lines: list[str], *, join_empty: bool = True
) -> list[Span]:
    """Return a span from each heading to the next.

    With `join_empty`, a heading with no text of its own becomes part of the section below it.
    """
    spans = []
    ends = [line for line, _ in headings[1:]] + [len(lines)]
    opened = None
    for (line, title), end in zip(headings, ends, strict=False):
        first = line if opened is None else opened
        lines_with_words = sum(bool(re.search(r"\w", text)) for text in lines[line:end])
        opened = first if join_empty and lines_with_words <= 1 and end < len(lines) else None
        if opened is None:
            spans.append(Span(_MARKUP.sub("", title), first, end - 1))
    return spans


def _without_front_matter(lines: list[str]) -> list[str]:
    """Blank out YAML front matter, whose closing `---` would make a heading of the line above."""
    fences = (number for number, line in enumerate(lines) if line.rstrip() == "---")
    if lines[0].rstrip() == "---" and (end := next(islice(fences, 1, None), 0)):
        return [""] * (end + 1) + lines[end + 1 :]
    return lines


@cache
def _markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt().disable("inline")
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("code", "count", _count_look, {"alt": interrupts})
    return parser


def _count_look(state: "StateBlock", _first: int, _end: int, _is_probe: bool) -> bool:
    """Count one look at a line. It is a rule of the Markdown parser that never matches."""
    state.env["looks"] -= 1
    if state.env["looks"] < 0:
        raise _TooMuchWorkError
    return False
