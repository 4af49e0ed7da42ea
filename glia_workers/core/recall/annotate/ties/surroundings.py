"""A place in the code, with the helpers and constants that are one step away from it."""

import re
import zlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

from glia_workers.core.hdm import tokens
from glia_workers.core.hdm.memo import memo
from glia_workers.core.model.glyph import Role
from glia_workers.core.recall.annotate.ties.code import Code
from glia_workers.core.recall.annotate.ties.pieces import Piece

_MOST_HELPERS, _MOST_CONSTANTS = 16, 8
_LARGEST = 12_000  # characters; so much code uses too many things for one of them to matter
_SAMPLED = 8  # terms, which tell what share of a place is left to within a fifth or so
_HASH = re.compile("...")
_CALLED = re.compile(r"\b([^\W\d]\w{2,})(?:\(|\.(?:call|bind|apply)\()|@(\w+)")
_NOT_CALLED = re.compile(r"\b([a-z]++[_A-Z]\w++)(?!\()|[A-Z]\[['\"](\w++)")
_SETS = re.compile(r"['\"\]]* *(?:\w+ )?[:=](?!=)| \d|['\"], ")
_CONSTANT = re.compile(r"[A-Z][A-Z0-9_]{2,}")
_COMPOUND = re.compile(r"[a-z]_[a-z]|[a-z][A-Z]|^_[a-z]")


class Surroundings:
    """What a place and its helpers say. Helpers are found by name, which suits every language."""

    def __init__(self, pieces: Sequence[Piece], code: Code) -> None:
        self.pieces = pieces
        self._code = code
        self.words = {word: None for piece in pieces for word in piece.reading.words}
        self.own = _terms_of(pieces)

    @cached_property
    def near(self) -> set[str]:
        """The terms of its helpers, and of the values of its constants."""
        return _terms_of(self._helpers) | self._in_constants

    @cached_property
    def _in_constants(self) -> set[str]:
        return set(tokens.terms(" ".join(v for _, name, v in self._constants if name.isupper())))

    @cached_property
    def _further(self) -> "Surroundings":
        return Surroundings(self._helpers, self._code)

    def has_further(self, term: str, *, was_near: bool) -> bool:
        """Return whether a term is where extracting a helper or a constant may have put it."""
        return term in (self._further.near if was_near else self._further._in_constants)

    @cached_property
    def distant_values(self) -> list[tuple[str, str, str]]:
        """The file, name and value of its helpers' constants, and of such as `limits.maxItems`."""
        code = "\n".join(piece.reading.code for piece in self.pieces) if self._is_followed else ""
        names = list(dict.fromkeys(map("".join, _NOT_CALLED.findall(code))))[:_MOST_CONSTANTS]
        found = [each for name in names for each in islice(settings_of(name, self._code), 1)]
        found += self._further._constants
        return found + [
            (p.path, *each) for p in self._further._helpers for each in p.reading.values
        ]

    def constant_given_to(self, name: str) -> list[str]:
        """Return the values of the constants that stand where a name had a literal."""
        given = re.compile(rf"{re.escape(name)} ?[:=<>]=? ?(?:\w+\.)?(\w+)")
        used = {word for piece in self.pieces for word in given.findall(piece.reading.code)}
        return [value for _, constant, value in self._constants if constant in used]

    def has(self, term: str) -> bool:
        """Return whether it or a helper has a term."""
        return term in self.own or term in self.near

    def has_lasting(self, term: str, *, nearby: bool) -> bool:
        """Return whether it, or with `nearby` a helper, has a term outside its variables' names."""
        pieces, terms = (self._helpers, self.near) if nearby else (self.pieces, self.own)
        if nearby and term in self._in_constants:
            return True
        return term in terms and any(term in piece.reading.lasting_terms for piece in pieces)

    def only_says(self, term: str) -> bool:
        """Return whether it and its helpers have a term only in messages for people."""
        return not any(
            term in piece.reading.acting_terms for piece in (*self.pieces, *self._helpers)
        )

    @cached_property
    def values(self) -> list[tuple[str, str]]:
        """The literals by name: its own, those of the constants that it uses, and its helpers'."""
        own = [each for piece in self.pieces for each in piece.reading.values]
        used = [(name, value) for _, name, value in self._constants]
        return [*own, *used, *(each for piece in self._helpers for each in piece.reading.values)]

    @property
    def files(self) -> list[str]:
        """The files that all of this was read from."""
        paths = [piece.path for piece in (*self.pieces, *self._helpers)]
        return list(dict.fromkeys([*paths, *(path for path, *_ in self._constants)]))

    @property
    def shape(self) -> str:
        """A hash of its own words."""
        return f"{zlib.crc32(' '.join(self.words).encode(errors='replace')) & 0xFFFF:04x}"

    @property
    def sample(self) -> str:
        """The smallest hashes of its own terms, which are a fair sample of those terms."""
        return "".join(sorted(_hashes(self.own))[:_SAMPLED])

    def share_left(self, sample: str) -> float:
        """Return the share of an earlier `sample` that is here or in a helper."""
        old = set(_HASH.findall(sample))
        return len(old & _hashes(self.own | self.near)) / len(old) if old else 1.0

    def overlap(self, sample: str) -> float:
        """Estimate the Jaccard index of its terms and an earlier place's (Broder's bottom-k)."""
        old, new = set(_HASH.findall(sample)), _hashes(self.own)
        if len(old) == _SAMPLED:
            new = {each for each in new if each <= max(old)}
        return len(old & new) / (len(old | new) or 1)

    @cached_property
    def _is_followed(self) -> bool:
        size = sum(len(piece.reading.code) for piece in self.pieces)
        return 0 < size <= _LARGEST and self.pieces[0].role in (Role.SOURCE, Role.TEST)

    @cached_property
    def _helpers(self) -> list[Piece]:
        if not self._is_followed:
            return []
        calls = (call for piece in self.pieces for call in _CALLED.findall(piece.reading.code))
        called = list(map("".join, calls))
        if (path := self.pieces[0].path).endswith(".rb"):  # where a call needs no brackets
            beside = (each.symbol for each in self._code.place(path, "", is_whole=True))
            members = (symbol.rpartition(".")[2] for symbol in beside)
            called += [name for name in members if name in self.words and name.islower()]
        own = {piece.symbol.rpartition(".")[2] for piece in self.pieces}
        names = (name for name in dict.fromkeys(called) if name not in own)
        found = filter(None, map(self._definition, names))
        return [piece for pieces in islice(found, _MOST_HELPERS) for piece in pieces]

    def _definition(self, name: str) -> list[Piece]:
        """Return what a call may lead to: namesakes in the same file, or else the only one."""
        place = self.pieces[0]
        if name.startswith("__") or not (found := self._code.defining(name)):
            return []
        found = [piece for piece in found if piece.role in (place.role, Role.SOURCE)]
        if beside := [piece for piece in found if piece.path == place.path]:
            return beside
        # A plain word such as `get` may well be a library's, unless it is called with no object.
        is_ours = _COMPOUND.search(name) or any(
            f".{name}(" not in p.reading.code for p in self.pieces if name in p.reading.words
        )
        return found if is_ours and len({piece[:3] for piece in found}) <= 2 else []

    @cached_property
    def _constants(self) -> list[tuple[str, str, str]]:
        """The file, name and value of each thing that it uses and that is set outside it."""
        if not self._is_followed:
            return []
        path, owner = self.pieces[0].path, self.pieces[0].symbol.rpartition(".")[0]
        around = [owner, f"{owner}.__init__", f"{owner}.constructor"] if owner else []
        found = [
            (path, name, value)
            for symbol in ("", *around)
            for piece in self._code.place(path, symbol, is_whole=False)
            for name, value in piece.reading.values
            if name in self.words and _is_set_in(piece, name) and piece not in self.pieces
        ]
        known = {name for _, name, _ in found}
        others = [word for word in self.words if _CONSTANT.fullmatch(word) and word not in known]
        for word in others[:_MOST_CONSTANTS]:
            found += islice(settings_of(word, self._code), 1)
        return found


def settings_of(name: str, code: Code) -> Iterable[tuple[str, str, str]]:
    """Yield the file, name and value wherever a name is given a literal, outside tests."""
    for piece in islice(code.holding(name, (Role.SOURCE, Role.CONFIG)), _MOST_CONSTANTS):
        if _is_set_in(piece, name):
            yield from ((piece.path, *each) for each in piece.reading.values if each[0] == name)


def _is_set_in(piece: Piece, name: str) -> bool:
    """Return whether a name is given a value in a chunk, and not only used."""
    return any(map(_SETS.match, piece.reading.code.split(name)[1:]))


def _terms_of(pieces: Iterable[Piece]) -> set[str]:
    return set().union(*(piece.reading.terms for piece in pieces))


def _hashes(terms: Iterable[str]) -> set[str]:
    return set(map(_hash, terms))


@memo(1 << 14)
def _hash(term: str) -> str:
    return f"{zlib.crc32(term.encode(errors='replace')) & 0xFFF:03x}"
