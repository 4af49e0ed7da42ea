"""Ties: what a fact's code said when the fact was stated, kept to be compared later.

A tie is stored as one short JSON array in `Fact.ties`. It holds words and values, and no code.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from glia_workers.core import limits
from glia_workers.core.hdm.memo import clearable_lru
from glia_workers.core.model.fact import Fact

SURE = 0.7  # the weight from which a fact counts as being about a place
KEPT = 2  # ties for each fact, so that a confirmation on one branch does not spoil another
_LONGEST = limits.LABEL_CHARACTERS - 10  # which leaves room for the brain file's prefix


@dataclass(frozen=True, slots=True)
class TiedPlace:
    """A definition or a file, and what it had in common with a fact."""

    path: str
    symbol: str
    is_whole: bool  # whether the place includes its members, or for a file its definitions
    weight: float  # how surely the fact is about it; 1 for the fact's `about`
    shape: str  # a hash of its words, without comments
    sample: str  # short hashes of a few of its terms, which show how much of it is left
    own: tuple[str, ...]  # the fact's terms that were in it
    near: tuple[str, ...]  # those that were only in the helpers and constants that it uses
    local: tuple[str, ...]  # those that were only in the names of variables
    values: dict[str, str]  # the literals that were set there or one step away, by name

    @property
    def about(self) -> str:
        """The place as a fact's `about` would name it."""
        return f"{self.path}:{self.symbol}" if self.symbol else self.path

    def covers(self, path: str, symbol: str) -> bool:
        """Return whether a chunk with this path and symbol is a part of the place."""
        is_member = self.is_whole and (not self.symbol or symbol.startswith(f"{self.symbol}."))
        return path == self.path and (symbol == self.symbol or is_member)


@dataclass(frozen=True, slots=True)
class Tie:
    """All that one statement of a fact was tied to."""

    statement: str  # a hash of the fact's text, since a tie says nothing of another text
    digest: str = ""  # of `files`; while it is the same, there is nothing to compare
    files: tuple[str, ...] = ()
    places: tuple[TiedPlace, ...] = ()  # the surest first
    # The names in the fact that the code had, each with whether a source file did.
    names: dict[str, bool] = field(default_factory=dict)
    paths: tuple[str, ...] = ()  # the files and folders that the fact names
    # The packages and tools that it names, each with its declared version if the fact gives that.
    dependencies: dict[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.places or self.names or self.paths or self.dependencies)

    def encoded(self) -> str:
        """Return the tie as it is stored. One that is too long loses its least sure parts."""
        places = [
            [
                *(self.files.index(p.path), p.symbol, int(p.is_whole), p.weight, p.shape, p.sample),
                *(" ".join(p.own), " ".join(p.near), " ".join(p.local), p.values),
            ]
            for p in self.places
        ]
        names = {name: int(is_source) for name, is_source in self.names.items()}
        row = [self.statement, self.digest, self.files, places, names, self.paths]
        row += [self.dependencies] if self.dependencies else []
        text = json.dumps(row, ensure_ascii=False, separators=(",", ":"))
        return text if len(text) <= _LONGEST else self._smaller().encoded()

    def _smaller(self) -> "Tie":
        if len(self.places) > 1:
            return replace(self, places=self.places[:-1])
        needed = tuple(place.path for place in self.places)
        if self.files != needed:  # with no digest, it is compared every time
            return replace(self, digest="", files=needed)
        if self.names or self.paths:
            return replace(self, names=dict(list(self.names.items())[:-1]), paths=self.paths[:-1])
        return Tie(self.statement)


def statement_of(content: str) -> str:
    """Return the hash by which a tie names the text that it was made for."""
    return hashlib.sha256(content.encode(errors="replace")).hexdigest()[:6]


def ties_of(content: str, stored: Sequence[str]) -> list[Tie]:
    """Decode the ties that were made for this text, leaving out any that cannot be read."""
    statement = statement_of(content) if stored else ""
    return [tie for tie in map(_decoded, stored) if tie is not None and tie.statement == statement]


def renewed(content: str, old: Sequence[str], new: Sequence[str]) -> list[str]:
    """Return the ties to store when a fact is stated again: the latest few for its text."""
    both = [*(text for text in old if text not in new), *new]
    return [text for text in both if ties_of(content, [text])][-KEPT:]


def sure_places(ties: Iterable[Tie]) -> list[TiedPlace]:
    """Return the places that a fact is surely about, according to these ties."""
    return list({p.about: p for tie in ties for p in tie.places if p.weight >= SURE}.values())


def has_finished_tie(fact: Fact) -> bool:
    """Return whether a fact has a tie with a digest. One made before the first scan has none."""
    return any(tie.digest for tie in ties_of(fact.content, fact.ties))


@clearable_lru(4096)
def _decoded(text: str) -> Tie | None:
    """Parse a stored tie. It may have been edited by hand, or come from a later release."""
    try:
        statement, digest, files, places, names, paths, *more = json.loads(text)
        return Tie(
            str(statement),
            str(digest),
            tuple(map(str, files)),
            tuple(_place(files, row) for row in places),
            {name: bool(is_source) for name, is_source in names.items()},
            tuple(map(str, paths)),
            {name: str(version) for name, version in more[0].items()} if more else {},
        )
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        return None


def _place(files: Any, row: Any) -> TiedPlace:
    file, symbol, is_whole, weight, shape, sample, own, near, local, values = row
    return TiedPlace(
        str(files[file]),
        str(symbol),
        bool(is_whole),
        min(max(0.0, float(weight)), 1.0),
        str(shape),
        str(sample),
        tuple(own.split()),
        tuple(near.split()),
        tuple(local.split()),
        {name: str(value) for name, value in values.items()},
    )
