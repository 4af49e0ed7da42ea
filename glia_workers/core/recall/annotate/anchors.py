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
_HINTS = 3  # the longest words of a file that are kept in its fingerprint


class Place(NamedTuple):
    """A file or a definition that a fact can be about, as the index has it now."""

    path: str
    symbol: str  # empty for the whole file
    lines: tuple[int, int]
    # A hash of the code's shape. A file's is followed by its longest words, to find it if it moves.
    fingerprint: str

    @property
    def about(self) -> str:
        """The place as a fact's `about` names it."""
        return f"{self.path}:{self.symbol}" if self.symbol else self.path


class Anchors:
    """Finds the code that facts are about in one snapshot of the index, and tells if it changed."""

    def __init__(self, index: IndexSnapshot, root: Path) -> None:
        self._index = index
        self._root = root
        self._found: dict[tuple[str, str], list[Place]] = {}

    def resolve(self, path: str, symbol: str) -> Place:
        """Return the place that a user named, or raise InputError with the near matches."""
        file = self._index.file(path)
        if file is None or file.state.skipped:
            why = f"is not indexed ({file.state.skipped})" if file else "is no indexed file"
            hint = _did_you_mean(path, [each.path for each in self._index.files()])
            raise InputError(f"{path} {why}{hint}")
        places = self._places_named(path, symbol)
        if len(places) == 1:
            return places[0]
        if places:
            choices = ", ".join(place.symbol for place in places)
            raise InputError(f"{symbol} is ambiguous in {path}; choose from {choices}")
        symbols = sorted({chunk.symbol for chunk in self._index.chunks(file.row)} - {""})
        listed = [*symbols[:5], "…"] if len(symbols) > 5 else symbols
        some = f"; it has {', '.join(listed)}" if symbols else ""
        raise InputError(f"{path} defines no {symbol}{_did_you_mean(symbol, symbols) or some}")

    def locate(self, fact: Fact) -> Place | None:
        """Return where a fact's code is now, changed or not, or None if it cannot be found."""
        path, symbol = split_anchor(fact.about or "")
        with self._index.guard():
            # A copy elsewhere does not excuse a change in the place that the fact names.
            if here := [each for each in self._places_named(path, symbol) if each.symbol == symbol]:
                return here[0]
            places = list(self._places_elsewhere(symbol, fact.anchors))
        if unchanged := [place for place in places if place.fingerprint in fact.anchors]:
            return unchanged[0]
        namesakes = [place for place in places if symbol and place.symbol == symbol]
        return namesakes[0] if len(namesakes) == 1 else None

    def staleness(self, fact: Fact) -> str | None:
        """Say how a fact's code has changed, or return None if it has not.

        Code counts as unchanged if it is as it was at any time when the fact was confirmed.
        """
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
        """Return the chunks that a place consists of."""
        file = self._index.file(place.path)
        return parts_of(place.path, place.symbol, self._index.chunks(file.row)) if file else []

    def _places_named(self, path: str, symbol: str) -> list[Place]:
        """Return the places in one file that a symbol may refer to."""
        if (path, symbol) not in self._found:
            file = self._index.file(path)
            named = _parts_by_name(path, symbol, self._index.chunks(file.row)) if file else {}
            self._found[path, symbol] = [place_of(path, name, named[name]) for name in named]
        return self._found[path, symbol]

    def _places_elsewhere(self, symbol: str, fingerprints: list[str]) -> Iterator[Place]:
        """Yield the places that code may have moved to, by its name or its file's longest words."""
        name, corpus = symbol.rsplit(".", 1)[-1], self._index.corpus
        hints = [each.split()[1:] for each in fingerprints]
        searches = [[Field.DEFINES + exact_name(name)]] if name else hints
        rows: set[int] = set()
        for terms in filter(None, searches):
            holders = (np.unique(corpus.group[corpus.postings(term).positions]) for term in terms)
            rows |= set.intersection(*(set(files.tolist()) for files in holders))
        for path in sorted(self._index.places(sorted(rows)).values())[:_MOST_CANDIDATES]:
            yield from self._places_named(path, name)


def parts_of(path: str, symbol: str, chunks: Sequence[Chunk]) -> list[Chunk]:
    """Return the chunks of a definition and its members, or the statements of a constant.

    An empty symbol gives all the chunks.
    """
    parts = [c for c in chunks if not symbol or f"{c.symbol}.".startswith(f"{symbol}.")]
    return parts or declarations(path, symbol, chunks)


def _parts_by_name(path: str, symbol: str, chunks: Sequence[Chunk]) -> dict[str, list[Chunk]]:
    """Return the parts of each thing that a symbol may refer to, by its full name.

    That is the file if the symbol is empty, else each definition so named, else each constant.
    """
    defined = sorted({chunk.symbol for chunk in chunks} - {""})
    is_exact = not symbol or symbol in defined
    if names := [symbol] if is_exact else [n for n in defined if n.endswith(f".{symbol}")]:
        return {name: parts_of(path, name, chunks) for name in names}
    if at_top_level := declarations(path, symbol, chunks):
        return {symbol: at_top_level}
    within = (f"{owner}.{symbol}" for owner in defined)
    return {name: parts for name in within if (parts := declarations(path, name, chunks))}


def place_of(path: str, symbol: str, parts: Sequence[Chunk]) -> Place:
    """Build the place that consists of these chunks, with its fingerprint."""
    lines = (parts[0].lines[0], parts[-1].lines[1]) if parts else (1, 1)
    words = fingerprint.tokens(path, "\n".join(chunk.content for chunk in parts))
    terms = set() if symbol else set(tokens.terms(" ".join(words)))
    hints = sorted(terms, key=lambda term: (-len(term), term))[:_HINTS]
    return Place(path, symbol, lines, " ".join([fingerprint.digest(words), *hints]))


def _did_you_mean(wanted: str, choices: list[str]) -> str:
    """Return the end of an error message that suggests near matches, if there are any."""
    from difflib import get_close_matches

    last = wanted.rsplit("/", 1)[-1]
    near = get_close_matches(wanted, choices, 5) or [c for c in choices if last in c][:5]
    return f"; did you mean {', '.join(near)}?" if near else ""
