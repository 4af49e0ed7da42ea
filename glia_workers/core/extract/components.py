"""The scripts inside Vue, Svelte and Astro components, and inside HTML pages."""

import re
from typing import NamedTuple

from glia_workers.core.model.symbols import Symbols, Use

SUFFIXES = (".vue", ".svelte", ".astro", ".html", ".htm")

_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(.*?)^---", re.DOTALL | re.MULTILINE)
# A comment, or a script or style. One that is never closed runs to the end, so none is read twice.
_ELEMENT = re.compile(
    r"""<!--.*?(?:-->|\Z)
    | <(?P<tag>script|style)(?![\w-])(?P<attributes>(?:"[^"]*+"?|'[^']*+'?|[^>"'])*+)
      (?:(?<=/)>|>(?P<body>.*?)(?:</(?P=tag)\s*>|\Z)|\Z)""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_DIALECT = re.compile(r"""\s(?:lang|type)\s*=\s*["']?(?:text/|application/)?([\w/+-]+)""", re.I)
_SUFFIX_OF_DIALECT = {
    **dict.fromkeys(("js", "jsx", "javascript", "module", "babel"), ".js"),
    **dict.fromkeys(("ts", "typescript"), ".ts"),
    "tsx": ".tsx",
}
_CALL = re.compile(r"(?<![\w$.])([\w$]++)\(")


class Component(NamedTuple):
    """A file taken apart. Each part has the file's lines, with the rest of the text blanked."""

    suffix: str  # of the language of its scripts, or "" if it has none
    scripts: str
    markup: str  # without comments and styles


def split(suffix: str, text: str) -> Component:
    """Separate a file's scripts from its markup. Data and other languages are neither."""
    default = ".ts" if suffix == ".astro" else ".js"
    scripts, markup, suffixes, start = [], [], set(), 0
    if suffix == ".astro" and (front := _FRONT_MATTER.match(text)):
        scripts, suffixes, start = [front.span(1)], {default}, front.end()
    for element in _ELEMENT.finditer(text, start):
        markup.append((start, element.start()))
        start = element.end()
        if element["body"] and element["tag"].lower() == "script":
            dialect = _DIALECT.search(element["attributes"])
            if found := _SUFFIX_OF_DIALECT.get(dialect[1].lower()) if dialect else default:
                scripts.append(element.span("body"))
                suffixes.add(found)
    markup.append((start, len(text)))
    # In this order, each of `.js`, `.ts` and `.tsx` reads those before it.
    return Component(max(suffixes, default=""), _only(text, scripts), _only(text, markup))


def add_calls(symbols: Symbols, markup: str) -> None:
    """Record where the markup calls what the scripts define or import, as in `{{ total() }}`."""
    names = {each.symbol for each in symbols.definitions} | {each.name for each in symbols.imports}
    for number, line in enumerate(markup.split("\n"), 1):
        for name in _CALL.findall(line):
            if name in names:
                sites = symbols.references.setdefault((name, Use.CALL), {})
                sites.setdefault(name, []).append(number)


def _only(text: str, ranges: list[tuple[int, int]]) -> str:
    """Return a text with only these ranges, each at its own line and at its own byte in that."""
    kept, done = [], 0
    for start, end in ranges:
        gap = text[done:start]
        kept += ["\n" * gap.count("\n"), " " * len(gap.rpartition("\n")[2].encode())]
        kept.append(text[start:end])
        done = end
    return "".join(kept)
