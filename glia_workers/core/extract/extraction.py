"""Turning a file's text into chunks and relationships. The result depends on that file alone."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from glia_workers.core.extract import code, config, prose, roles
from glia_workers.core.extract.chunks import DEFINITION_CHARACTERS, PASSAGE_CHARACTERS, Span, cut
from glia_workers.core.extract.languages import BY_SUFFIX
from glia_workers.core.extract.symbols import manifests
from glia_workers.core.hdm.binding import Relationship
from glia_workers.core.model.chunk import Chunk
from glia_workers.core.model.glyph import Role
from glia_workers.core.model.symbols import Symbols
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
    """Redact a file's text and cut it into chunks, in the way that its suffix calls for."""
    text = redact(text)
    lines = text.split("\n")
    role, suffix = roles.role(path, text), PurePosixPath(path).suffix.lower()
    if suffix in BY_SUFFIX and (outline := code.outline(BY_SUFFIX[suffix], text, lines)):
        chunks = cut(lines, outline.spans, DEFINITION_CHARACTERS)
        return Extraction(role, chunks, _relationships(chunks, outline.mentions), outline.symbols)
    spans = _OUTLINERS[suffix](lines) if suffix in _OUTLINERS and len(lines) <= _MOST_LINES else []
    roots = manifests.read(PurePosixPath(path).name, text)
    return Extraction(role, cut(lines, spans, 2 * PASSAGE_CHARACTERS), [], roots)


def _relationships(chunks: Sequence[Chunk], mentions: Sequence[code.Mention]) -> list[Relationship]:
    """Return the distinct relationships from each chunk to the names that its lines mention."""
    firsts = [chunk.lines[0] for chunk in chunks]
    found = {
        Relationship(chunks[position - 1].id, kind, name): None
        for line, kind, name in mentions
        if (position := bisect_right(firsts, line + 1))
    }
    return list(found)
