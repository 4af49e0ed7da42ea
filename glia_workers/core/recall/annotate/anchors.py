"""Facts tied to code. Staleness is worked out when reading, from this checkout's index."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from glia_workers.core.errors import InputError, UnknownSymbolError
from glia_workers.core.model.chunk import Chunk
from glia_workers.core.model.fact import Fact, split_anchor
from glia_workers.core.model.glyph import Field
from glia_workers.core.model.glyph_builder import exact_name
from glia_workers.core.recall.annotate.places import FilePlaces, Place
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.system import git

__all__ = ["GONE", "Anchors", "Place", "parts_of"]

GONE = "gone"  # the fingerprint of code that is not there, once someone has confirmed that
_MOST_CANDIDATES = 100  # files looked at to find where something moved


class _Candidates:
    """The places that code of one name may have moved to, in order of path."""

    def __init__(self, places: Sequence[Place]) -> None:
        self._by_fingerprint: dict[str, tuple[int, Place]] = {}
        self._by_symbol: dict[str, list[Place]] = defaultdict(list)
        for order, place in enumerate(places):
            self._by_fingerprint.setdefault(place.fingerprint, (order, place))
            self._by_symbol[place.symbol].append(place)

    def best(self, symbol: str, fingerprints: Sequence[str]) -> Place | None:
        """Return the first place with one of these fingerprints, or else the only namesake."""
        if unchanged := [
            found for each in fingerprints if (found := self._by_fingerprint.get(each))
        ]:
            return min(unchanged)[1]
        namesakes = self._by_symbol.get(symbol, []) if symbol else []
        return namesakes[0] if len(namesakes) == 1 else None


class Anchors:
    """Finds the code that facts are about in one snapshot of the index, and tells if it changed."""

    def __init__(self, index: IndexSnapshot, root: Path) -> None:
        self._index = index
        self._root = root
        self._files: dict[str, FilePlaces | None] = {}
        self._candidates: dict[tuple[str, ...], _Candidates] = {}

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
        hint = _did_you_mean(symbol, symbols) or some
        raise UnknownSymbolError(f"{path} defines no {symbol}{hint}")

    def locate(self, fact: Fact) -> Place | None:
        """Return where a fact's code is now, changed or not, or None if it cannot be found."""
        path, symbol = split_anchor(fact.about or "")
        with self._index.guard():
            # A copy elsewhere does not excuse a change in the place that the fact names.
            if here := [each for each in self._places_named(path, symbol) if each.symbol == symbol]:
                return here[0]
            if self.is_out_of_sight(fact):
                return None
            return self._elsewhere(symbol, fact.anchors).best(symbol, fact.anchors)

    def is_out_of_sight(self, fact: Fact) -> bool:
        """Return whether a sparse checkout leaves out the file that a fact is about."""
        path = split_anchor(fact.about or "")[0]
        is_absent = self._file(path) is None and not os.path.lexists(self._root / path)
        return is_absent and path in self._left_out

    def staleness(self, fact: Fact) -> str | None:
        """Say how a fact's code has changed, or return None if it has not.

        Code counts as unchanged if it is as it was at any time when the fact was confirmed.
        """
        if not fact.about or not fact.anchors:
            return None
        path = split_anchor(fact.about)[0]
        if self._file(path) is None and os.path.lexists(self._root / path):
            return None  # not scanned yet, so there is nothing to judge by
        if self.is_out_of_sight(fact):
            return None
        place = self.locate(fact)
        if (place.fingerprint if place else GONE) in fact.anchors:
            return None
        if place is None:
            return f"{fact.about} no longer exists"
        return f"{fact.about} has changed; see {place.path}:{place.lines[0]}-{place.lines[1]}"

    def parts(self, place: Place) -> list[Chunk]:
        """Return the chunks that a place consists of."""
        file = self._file(place.path)
        return file.parts(place.symbol) if file else []

    @cached_property
    def _left_out(self) -> set[str]:
        return git.outside_sparse_checkout(self._root)

    def _file(self, path: str) -> FilePlaces | None:
        """Return the places of a file, which is read only once, or None if it is not indexed."""
        if path not in self._files:
            with self._index.guard():
                if file := self._index.file(path):
                    chunks, is_old = self._index.chunks(file.row), file.state.hash.startswith("1-")
                    self._files[path] = FilePlaces(path, chunks, by_first_release=is_old)
                else:
                    self._files[path] = None
        return self._files[path]

    def _places_named(self, path: str, symbol: str) -> list[Place]:
        """Return the places in one file that a symbol may refer to."""
        file = self._file(path)
        return file.named(symbol) if file else []

    def _elsewhere(self, symbol: str, fingerprints: list[str]) -> _Candidates:
        """Return where code may have moved to, going by its name or its file's longest words."""
        name, corpus = symbol.rsplit(".", 1)[-1], self._index.corpus
        key = (name,) if name else ("", *fingerprints)
        if key in self._candidates:
            return self._candidates[key]
        hints = [each.split()[1:] for each in fingerprints]
        searches = [[Field.DEFINES + exact_name(name)]] if name else hints
        rows: set[int] = set()
        for terms in filter(None, searches):
            holders = (np.unique(corpus.group[corpus.postings(term).positions]) for term in terms)
            rows |= set.intersection(*(set(files.tolist()) for files in holders))
        paths = sorted(self._index.places(sorted(rows)).values())[:_MOST_CANDIDATES]
        places = [place for path in paths for place in self._places_named(path, name)]
        self._candidates[key] = _Candidates(places)
        return self._candidates[key]


def parts_of(path: str, symbol: str, chunks: Sequence[Chunk]) -> list[Chunk]:
    """Return the chunks of a definition and its members, or the statements of a constant.

    An empty symbol gives all the chunks.
    """
    return FilePlaces(path, chunks).parts(symbol)


def _did_you_mean(wanted: str, choices: list[str]) -> str:
    """Return the end of an error message that suggests near matches, if there are any."""
    from difflib import get_close_matches

    last = wanted.rsplit("/", 1)[-1]
    near = get_close_matches(wanted, choices, 5) or [c for c in choices if last in c][:5]
    return f"; did you mean {', '.join(near)}?" if near else ""
