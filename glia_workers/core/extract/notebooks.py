"""Reading a Jupyter notebook as the text that was typed into its cells.

Jupyter writes each line of a cell on a line of the file, and a cell keeps those line numbers. In a
file that is written more tightly, a cell starts on the first line that the one before leaves free.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from glia_workers.core.extract import fingerprint, prose, sniffing
from glia_workers.core.extract.chunks import Span

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_SOURCE = re.compile(rf'"source"\s*+:\s*+({_STRING}|\[\s*+(?:{_STRING}[\s,]*+)*+\])')
_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")  # which JSON can spell
_KERNELS = {"javascript": ".js", "typescript": ".ts", "sql": ".sql", "java": ".java", "go": ".go"}
_KERNELS |= {"c++": ".cpp", "c#": ".cs", "rust": ".rs"}
# IPython's magics. A cell that starts with `%%` is in another language, but for these few.
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!(?:time|timeit|capture|prun|debug)\b)")
_MAGIC = re.compile(r"^([ \t]*+)(?:%%?(?=[A-Za-z])|!(?!=)|\?)", re.MULTILINE)
_SHELL_OR_HELP = re.compile(r"(?<== )(?:!(?!=)|%(?=[a-z])).*+|(?<=\w)\?\??$", re.MULTILINE)
_TIMED = re.compile(r"^([ \t]*+)%time(?:it)? +(?=\w)", re.MULTILINE)


class Cell(NamedTuple):
    """One cell: its type, and its first and last line, counted from 0."""

    kind: str
    first: int
    last: int


class Notebook(NamedTuple):
    """A notebook without its outputs and metadata."""

    suffix: str  # of its kernel's language, or "" if that is unknown
    text: str  # the cells at their lines, with blank lines between
    cells: list[Cell]


def read(text: str) -> Notebook | None:
    """Return the notebook that a file holds, or None if it holds none of format 4."""
    try:
        document = json.loads(text)
        kinds = [cell["cell_type"] for cell in document["cells"]]
        sources = [cell.get("source") or "" for cell in document["cells"]]
        typed = ["".join(source) for source in sources]
        suffix = _suffix(document.get("metadata") or {})
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        return None
    lines: list[str] = []
    cells = []
    for kind, content, line in zip(kinds, typed, _first_lines(text, sources), strict=True):
        if content.strip():
            lines += [""] * max(line - len(lines), 1 if lines else 0)
            first = len(lines)
            lines += re.split(r"\r\n?|\n", _UNSTORABLE.sub("\ufffd", content.rstrip()))
            cells.append(Cell(kind, first, len(lines) - 1))
    return Notebook(suffix, "\n".join(lines), cells)


def code(notebook: Notebook, lines: list[str]) -> str:
    """Return what a parser should see of a notebook's lines: its code, with magics as comments."""
    kept = [""] * len(lines)
    for kind, first, last in notebook.cells:
        text = "\n".join(lines[first : last + 1])
        if kind != "code" or _OTHER_LANGUAGE.match(text):
            continue
        if notebook.suffix == ".py":
            text = _MAGIC.sub(r"\1#", _TIMED.sub(r"\1", text))
            text = _SHELL_OR_HELP.sub(lambda found: "" if found[0][0] == "?" else "None", text)
        if not _is_unfinished(notebook.suffix, text):
            kept[first : last + 1] = text.split("\n")
    return "\n".join(kept)


def spans(notebook: Notebook, lines: list[str]) -> list[Span]:
    """Return a span with no name for each cell, and one for each section of a Markdown cell."""
    found = []
    for kind, first, last in notebook.cells:
        found.append(Span("", first, last))
        sections = prose.markdown(lines[first : last + 1]) if kind == "markdown" else []
        found += [Span(each.symbol, first + each.first, first + each.last) for each in sections]
    return found


def _is_unfinished(suffix: str, cell: str) -> bool:
    """Return whether a cell leaves a bracket open, which would swallow the cells after it."""
    bare = fingerprint.without_words(f"cell{suffix}", cell)
    return sum(map(bare.count, "([{")) > sum(map(bare.count, ")]}"))


def _suffix(metadata: dict[str, Any]) -> str:
    kernel, language = metadata.get("kernelspec") or {}, metadata.get("language_info") or {}
    name = (kernel.get("language") or language.get("name") or "python").lower()
    return _KERNELS.get(name.rstrip("0123456789")) or sniffing.suffix_of_program(name)


def _first_lines(text: str, sources: list[Any]) -> Iterator[int]:
    """Yield the line of the file on which each cell's source starts, counted from 0."""
    written = _SOURCE.finditer(text)
    line = counted = 0
    for source in sources:
        # An output may have a key named `source` too.
        found = (
            next((each for each in written if _holds(each[1], source)), None) if source else None
        )
        if found:
            start = text.index('"', found.start(1))
            line, counted = line + text.count("\n", counted, start), start
        yield line


def _holds(written: str, source: Any) -> bool:
    try:
        return bool(json.loads(written) == source)
    except ValueError:  # the match began inside a string
        return False
