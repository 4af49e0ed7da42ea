"""Turning a file's text into chunks and relationships. The result depends on that file alone."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from glia_workers.core.extract import (
    code,
    components,
    config,
    notebooks,
    prose,
    roles,
    sniffing,
    sql,
)
from glia_workers.core.extract.chunks import DEFINITION_CHARACTERS, PASSAGE_CHARACTERS, Span, cut
from glia_workers.core.extract.languages import BY_SUFFIX
from glia_workers.core.extract.symbols import manifests
from glia_workers.core.hdm.binding import Relationship
from glia_workers.core.model.chunk import Chunk
from glia_workers.core.model.glyph import Role
from glia_workers.core.model.symbols import LANGUAGE, Import, Symbols
from glia_workers.core.text.redaction import redact

_MOST_LINES = 500_000  # a longer document is not outlined, which would take a worker minutes
_OUTLINERS: dict[str, Callable[[list[str]], list[Span]]] = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), prose.markdown),
    **dict.fromkeys((".rst", ".rest", ".txt"), prose.restructured),
    ".feature": prose.gherkin,
    **dict.fromkeys((".toml", ".ini", ".cfg", ".conf", ".service"), config.sections),
    **dict.fromkeys((".yaml", ".yml", ".json", ".jsonc", ".json5"), config.keys),
}


class Extraction(NamedTuple):
    """Everything that is indexed of one file."""

    role: Role
    chunks: list[Chunk]
    relationships: list[Relationship]  # each source is a chunk's id
    symbols: Symbols


def extract(path: str, text: str) -> Extraction:
    """Redact a file's text and cut it into chunks, in the way that its kind calls for."""
    suffix = PurePosixPath(path).suffix.lower()
    # Cells are redacted as they were typed: JSON's escapes would hide a secret's syntax.
    notebook = notebooks.read(text) if suffix == ".ipynb" else None
    text = redact(notebook.text if notebook else text)
    lines, role = text.split("\n"), roles.role(path, text)
    spans: list[Span] = []
    outline = None
    if notebook:
        spans = notebooks.spans(notebook, lines)
        outline = _outline(notebook.suffix, notebooks.code(notebook, lines), lines)
    elif suffix in components.SUFFIXES:
        component = components.split(suffix, text)
        if outline := _outline(component.suffix, component.scripts, lines):
            components.add_calls(outline.symbols, component.markup)
    elif suffix in _OUTLINERS:
        spans = _OUTLINERS[suffix](lines) if len(lines) <= _MOST_LINES else []
    else:
        sniffed = sniffing.suffix_of(path, text)
        if (outline := _outline(sniffed, text, lines)) and sniffed != suffix:
            outline.symbols.imports.append(Import(LANGUAGE, "", sniffed, 1))
    if outline:
        chunks = cut(lines, [*spans, *outline.spans], DEFINITION_CHARACTERS)
        return Extraction(role, chunks, _relationships(chunks, outline.mentions), outline.symbols)
    roots = manifests.read(PurePosixPath(path).name, text)
    return Extraction(role, cut(lines, spans, 2 * PASSAGE_CHARACTERS), [], roots)


def _outline(suffix: str, source: str, lines: list[str]) -> code.Outline | None:
    """Return the outline of the code in a file, or None if its language is unknown or it fails."""
    if suffix == ".sql":
        return sql.outline(source, lines)
    return code.outline(BY_SUFFIX[suffix], source, lines) if suffix in BY_SUFFIX else None


def _relationships(chunks: Sequence[Chunk], mentions: Sequence[code.Mention]) -> list[Relationship]:
    """Return the distinct relationships from each chunk to the names that its lines mention."""
    firsts = [chunk.lines[0] for chunk in chunks]
    found = {
        Relationship(chunks[position - 1].id, kind, name): None
        for line, kind, name in mentions
        if (position := bisect_right(firsts, line + 1))
    }
    return list(found)
