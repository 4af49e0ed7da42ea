"""The code that a fact is about: as it is now and, if git still has it, as it was."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from glia_workers.core.model.chunk import Chunk
from glia_workers.core.model.fact import Fact, split_anchor
from glia_workers.core.recall.annotate.anchors import Anchors
from glia_workers.core.recall.annotate.places import FilePlaces
from glia_workers.core.system import git
from glia_workers.core.text.decoding import decode


@dataclass(frozen=True, slots=True)
class Drift:
    """The code that a fact is about, now and before it changed."""

    path: str
    first_line: int
    now: str | None  # None if it is gone
    before: str | None  # None unless the fact is stale, and was learned on committed code


def drift(fact: Fact, anchors: Anchors, root: Path) -> Drift:
    """Return a fact's code as it is now and, if the fact is stale, as git has it."""
    before = _as_committed(fact, root) if fact.stale else None
    if place := anchors.locate(fact):
        return Drift(place.path, place.lines[0], joined(anchors.parts(place)), before)
    return Drift(split_anchor(fact.about or "")[0], 1, None, before)


def _as_committed(fact: Fact, root: Path) -> str | None:
    """Return a fact's code at the commit where it was learned, or None if git lacks that code."""
    from glia_workers.core.extract.extraction import extract  # imports tree-sitter, which is slow

    path, symbol = split_anchor(fact.about or "")
    if not git.is_hash(fact.commit) or "\0" in path:
        return None
    blob = git.output(root, "cat-file", "blob", f"{fact.commit}:./{path}")
    places = FilePlaces(path, extract(path, decode(blob or b"") or "").chunks)
    parts = places.parts(symbol)
    # The fingerprint proves that this is the code which the fact was about.
    is_same = parts and places.place(symbol, parts).matches(fact.anchors)
    return joined(parts) if is_same else None


def joined(parts: Sequence[Chunk]) -> str:
    """Join chunks, with blank lines for the gaps between them so that line numbers stay right."""
    text, last = [], 0
    for part in parts:
        text += ["\n" * (part.lines[0] - last) if last else "", part.content]
        last = part.lines[1]
    return "".join(text)
