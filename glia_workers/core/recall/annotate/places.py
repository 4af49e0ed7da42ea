"""The things in one file that a fact can be about, found by name."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from glia_workers.core.extract import fingerprint
from glia_workers.core.extract.constants import Constants
from glia_workers.core.hdm import tokens
from glia_workers.core.model.chunk import Chunk

_HINTS = 3  # the longest words of a file that are kept in its fingerprint
_PLACES_KEPT = 128  # so that a warm process does not lex the same code again for every hook


class Place(NamedTuple):
    """A file or a definition that a fact can be about, as the index has it now."""

    path: str
    symbol: str  # empty for the whole file
    lines: tuple[int, int]
    # A hash of the code's shape. A file's is followed by its longest words, to find it if it moves.
    fingerprint: str
    # Empty, unless the fingerprint misreads this code. Then it is that hash and a better one.
    correction: str = ""

    @property
    def anchors(self) -> list[str]:
        """What a fact about this place stores. Release 0.1.0 knows only the first of them."""
        return [self.fingerprint, self.correction] if self.correction else [self.fingerprint]

    def matches(self, anchors: Sequence[str]) -> bool:
        """Return whether this is the code that any of a fact's `anchors` were taken from."""
        hashes = [each.partition(" ")[0] for each in anchors]
        return fingerprint.is_among(self.correction or self.fingerprint.partition(" ")[0], hashes)

    @property
    def about(self) -> str:
        """The place as a fact's `about` names it."""
        return f"{self.path}:{self.symbol}" if self.symbol else self.path


class FilePlaces:
    """One file's chunks, arranged so that finding a place costs no more than the place's size."""

    def __init__(
        self, path: str, chunks: Sequence[Chunk], *, by_first_release: bool = False
    ) -> None:
        """`by_first_release` says that release 0.1.0 cut these chunks, and so lexed them."""
        self._path = path
        self._chunks = chunks
        self._text = "\n".join(chunk.content for chunk in chunks)
        self._lexed_as = fingerprint.lexed_as(path, self._text, by_first_release=by_first_release)
        self._constants = Constants(self._lexed_as, chunks)
        self._found: dict[str, list[Place]] = {}
        self.defined = {chunk.symbol for chunk in chunks} - {""}
        # `A.b.c` is a part of `A`, `A.b` and `A.b.c`, and its short names are `b.c` and `c`.
        self._parts: dict[str, list[Chunk]] = defaultdict(list)
        self._full_names: dict[str, set[str]] = defaultdict(set)
        for chunk in chunks:
            names = chunk.symbol.split(".")
            self._parts[chunk.symbol].append(chunk)
            for at in range(1, len(names)):
                self._parts[".".join(names[:at])].append(chunk)
                self._full_names[".".join(names[at:])].add(chunk.symbol)

    def parts(self, symbol: str) -> list[Chunk]:
        """Return the chunks of a definition and its members, or the statements of a constant.

        An empty symbol gives all the chunks.
        """
        if not symbol:
            return list(self._chunks)
        return self._parts.get(symbol) or self._constants.declarations(symbol)

    def named(self, symbol: str) -> list[Place]:
        """Return the places that a symbol may refer to.

        That is the file if the symbol is empty, else each definition so named, else each constant.
        """
        if symbol not in self._found:
            named = self._parts_by_name(symbol)
            self._found[symbol] = [self.place(name, named[name]) for name in named]
        return self._found[symbol]

    def at(self, symbol: str) -> Place | None:
        """Return the place that has this whole symbol, if there is one."""
        owner = symbol.rpartition(".")[0]
        if owner and owner not in self._parts and owner not in self._text:
            return None  # without lexing the file for a constant
        return next((place for place in self.named(symbol) if place.symbol == symbol), None)

    def called(self, name: str) -> list[Place]:
        """Return every place whose symbol is or ends in a name, even if one is just that name."""
        members = sorted(self._full_names.get(name, ())) if name in self.defined else []
        return [*self.named(name), *filter(None, map(self.at, members))]

    def place(self, symbol: str, parts: Sequence[Chunk]) -> Place:
        """Build the place that consists of these chunks, with its fingerprint."""
        lines = (parts[0].lines[0], parts[-1].lines[1]) if parts else (1, 1)
        text = "\n".join(chunk.content for chunk in parts)
        return Place(self._path, symbol, lines, *_fingerprints(self._lexed_as, text, not symbol))

    def _parts_by_name(self, symbol: str) -> dict[str, list[Chunk]]:
        """Return the parts of each thing that a symbol may refer to, by its full name."""
        is_exact = not symbol or symbol in self.defined
        if names := [symbol] if is_exact else sorted(self._full_names.get(symbol, ())):
            return {name: self.parts(name) for name in names}
        if at_top_level := self._constants.declarations(symbol):
            return {symbol: at_top_level}
        if "." in symbol:
            owner, _, name = symbol.rpartition(".")
            owners = [
                full
                for full in self._full_names.get(owner, ())
                if full.removesuffix(f".{owner}") in self.defined
            ]
        else:
            name, owners = symbol, list(self._constants.mentioning(symbol) - {""})
        within = (f"{owner}.{name}" for owner in sorted(owners))
        return {full: parts for full in within if (parts := self._constants.declarations(full))}


@lru_cache(_PLACES_KEPT)
def _fingerprints(lexed_as: str, text: str, is_file: bool) -> tuple[str, str]:
    """Return the `fingerprint` and the `correction` of a place that has this text."""
    words = fingerprint.tokens(lexed_as, text)
    terms = set(tokens.terms(" ".join(words))) if is_file else set()
    hints = sorted(terms, key=lambda term: (-len(term), term))[:_HINTS]
    taken = " ".join([fingerprint.digest(words), *hints])
    return taken, fingerprint.correction(lexed_as, text, words)
