"""Facts tied to code. Staleness is worked out when reading, from this checkout's index."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from glia_workers.core.errors import InputError
from glia_workers.core.extract import fingerprint
from glia_workers.core.extract.constants import declarations
from glia_workers.core.hdm import tokens
from glia_workers.core.model.chunk import Chunk
from glia_workers.core.model.fact import Fact, split_anchor
from glia_workers.core.model.glyph import Field
from glia_workers.core.model.glyph_builder import exact_name
from glia_workers.core.store.code_index.store import IndexSnapshot

GONE = "gone"  # the fingerprint of code that is not there, once someone has confirmed that
_MOST_CANDIDATES = 100  # files looked at to find where something moved
_HINTS = 3


class Place(NamedTuple):
    path: str
    symbol: str  # empty for the whole file
    lines: tuple[int, int]
    # A hash of the code's shape. A file's is followed by its longest words, to find it if it moves.
    fingerprint: str

    @property
    def about(self) -> str:
        return f"{self.path}:{self.symbol}" if self.symbol else self.path


class Anchors:
    def __init__(self, index: IndexSnapshot, root: Path) -> None:
        self._index = index
        self._root = root
        self._found: dict[tuple[str, str], list[Place]] = {}

    def resolve(self, path: str, symbol: str) -> Place:
        """What a user named. Raises InputError, with near matches, if it is not one thing."""
        file = self._index.file(path)
        if file is None or file.state.skipped:
            why = f"is not indexed ({file.state.skipped})" if file else "is no indexed file"
            raise InputError(f"{path} {why}{_near(path, [f.path for f in self._index.files()])}")
        places = self._places(path, symbol)
        if len(places) == 1:
            return places[0]
        if places:
            choices = ", ".join(place.symbol for place in places)
            raise InputError(f"{symbol} is ambiguous in {path}; choose from {choices}")
        symbols = sorted({chunk.symbol for chunk in self._index.chunks(file.row)} - {""})
        some = f"; it has {', '.join(symbols[:5])}" + ", …" * (len(symbols) > 5) if symbols else ""
        raise InputError(f"{path} defines no {symbol}{_near(symbol, symbols) or some}")

    def locate(self, fact: Fact) -> Place | None:
        """Where a fact's code is now, changed or not."""
        path, symbol = split_anchor(fact.about or "")
        with self._index.guard():
            # A copy elsewhere does not excuse a change in the place that the fact names.
            if here := [place for place in self._places(path, symbol) if place.symbol == symbol]:
                return here[0]
            places = list(self._elsewhere(symbol, fact.anchors))
        namesakes = [place for place in places if symbol and place.symbol == symbol]
        same = [place for place in places if place.fingerprint in fact.anchors]
        return same[0] if same else namesakes[0] if len(namesakes) == 1 else None

    def staleness(self, fact: Fact) -> str | None:
        """What has changed. None if the code is as it was at any time the fact was confirmed."""
        if not fact.about or not fact.anchors:
            return None
        path = split_anchor(fact.about)[0]
        if self._index.file(path) is None and os.path.lexists(self._root / path):
            return None  # not scanned yet, so there is nothing to judge by
        place = self.locate(fact)
        if (place.fingerprint if place else GONE) in fact.anchors:
            return None
        if place is None:
            return f"{fact.about} no longer exists"
        return f"{fact.about} has changed; see {place.path}:{place.lines[0]}-{place.lines[1]}"

    def parts(self, place: Place) -> list[Chunk]:
        file = self._index.file(place.path)
        return parts_of(place.path, place.symbol, self._index.chunks(file.row)) if file else []

    def _places(self, path: str, symbol: str) -> list[Place]:
        if (path, symbol) not in self._found:
            self._found[path, symbol] = self._read(path, symbol)
        return self._found[path, symbol]

    def _read(self, path: str, symbol: str) -> list[Place]:
        file = self._index.file(path)
        named = _named(path, symbol, self._index.chunks(file.row)) if file else {}
        return [place_of(path, name, parts) for name, parts in named.items()]

    def _elsewhere(self, symbol: str, fingerprints: list[str]) -> Iterator[Place]:
        name, corpus = symbol.rsplit(".", 1)[-1], self._index.corpus
        searches = (
            [[Field.DEFINES + exact_name(name)]] if name else [f.split()[1:] for f in fingerprints]
        )
        rows: set[int] = set()
        for terms in filter(None, searches):
            holders = (np.unique(corpus.group[corpus.postings(term).positions]) for term in terms)
            rows |= set.intersection(*(set(files.tolist()) for files in holders))
        for path in sorted(self._index.places(sorted(rows)).values())[:_MOST_CANDIDATES]:
            yield from self._places(path, name)


def parts_of(path: str, symbol: str, chunks: Sequence[Chunk]) -> list[Chunk]:
    """A definition's chunks, with its members', or a constant's statements. All, for no symbol."""
    parts = [c for c in chunks if not symbol or f"{c.symbol}.".startswith(f"{symbol}.")]
    return parts or declarations(path, symbol, chunks)


def _named(path: str, symbol: str, chunks: Sequence[Chunk]) -> dict[str, list[Chunk]]:
    """The parts of the file, or of each definition with this name, or else of each constant."""
    defined = sorted({chunk.symbol for chunk in chunks} - {""})
    is_exact = not symbol or symbol in defined
    if names := [symbol] if is_exact else [n for n in defined if n.endswith(f".{symbol}")]:
        return {name: parts_of(path, name, chunks) for name in names}
    if at_top_level := declarations(path, symbol, chunks):
        return {symbol: at_top_level}
    within = (f"{owner}.{symbol}" for owner in defined)
    return {name: parts for name in within if (parts := declarations(path, name, chunks))}


def place_of(path: str, symbol: str, parts: Sequence[Chunk]) -> Place:
    lines = (parts[0].lines[0], parts[-1].lines[1]) if parts else (1, 1)
    words = fingerprint.tokens(path, "\n".join(chunk.content for chunk in parts))
    terms = set() if symbol else set(tokens.terms(" ".join(words)))
    hints = sorted(terms, key=lambda term: (-len(term), term))[:_HINTS]
    return Place(path, symbol, lines, " ".join([fingerprint.digest(words), *hints]))


def _near(wanted: str, choices: list[str]) -> str:
    from difflib import get_close_matches

    last = wanted.rsplit("/", 1)[-1]
    near = get_close_matches(wanted, choices, 5) or [c for c in choices if last in c][:5]
    return f"; did you mean {', '.join(near)}?" if near else ""
