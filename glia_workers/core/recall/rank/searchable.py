"""What a store must provide to be searched. A new kind of hit is a new `Searchable`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

from glia_workers.core.errors import DamagedError
from glia_workers.core.hdm import encoding
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.rank.evidence import Evidence, Scores
from glia_workers.core.recall.rank.matcher import Matcher
from glia_workers.core.recall.rank.ranker import Ranker
from glia_workers.core.recall.results import Hit, Via
from glia_workers.core.store.base import Stored
from glia_workers.core.store.search.segments import Positions


class Searchable(Matcher, ABC):
    """One store as one query searches it. Ranking uses only this, whatever the kind of hit."""

    kind: ClassVar[str]  # the `kind` of its hits
    plural: ClassVar[str]  # what a message calls its glyphs
    weight: ClassVar[float]  # of its best hit, against an equally good hit of another kind
    free_repeats: ClassVar[bool]  # whether the first near-copy of a hit escapes the discount
    scope = "project"  # names the fact store that records how its hits have been used

    @abstractmethod
    def evidence(self, query: Query, ranker: Ranker, peers: Sequence["Searchable"]) -> Evidence:
        """Score its glyphs from the search index alone. `peers` are all the stores of its kind."""

    def rescore(self, query: Query, ranker: Ranker, best: Positions) -> dict[str, Scores]:
        """Return further parts of the scores of the best hundred or so, whose texts it may read."""
        return {}

    @abstractmethod
    def documents(self, positions: Positions | int) -> Positions:
        """Return the document, such as a file, that each glyph is part of. 0 means none."""

    @abstractmethod
    def id_of(self, glyph: Stored) -> str:
        """Return the id that users know a glyph by."""

    @abstractmethod
    def locate(self, id: str) -> tuple[Positions, int | None]:
        """Return the position of the glyph with this id, if it is there, and its document."""

    @abstractmethod
    def hit(self, glyph: Stored, score: float, via: Via | None) -> Hit:
        """Build the result for one of its glyphs."""

    @abstractmethod
    def reached(self, seed: "Candidate", scores: dict["Searchable", Scores]) -> Iterator["Reached"]:
        """Yield what is one relationship away from one of its glyphs, in any of these stores."""

    def read(self, positions: Positions) -> list["Candidate"]:
        """Read the glyphs at these positions."""
        with self.snapshot.guard():
            glyphs = self.snapshot.glyphs(self.corpus.glyph[positions].tolist())
            if not all(encoding.is_packed(glyph.vector) for glyph in glyphs):
                raise DamagedError(f"a vector does not have {encoding.DIMENSION} dimensions")
        self.places({glyph.owner for glyph in glyphs})  # in one query, not one for each
        rows = zip(positions.tolist(), glyphs, strict=True)
        return [Candidate(self, position, glyph, {}) for position, glyph in rows]


@dataclass(slots=True, eq=False)
class Candidate:
    """A glyph that has been read, and may become a hit."""

    store: Searchable
    position: int
    glyph: Stored
    parts: dict[str, float]  # they add up to the score
    coverage: float = 0.0  # the share of the query's rarity that it holds

    @property
    def score(self) -> float:
        return sum(self.parts.values())

    @property
    def id(self) -> str:
        return self.store.id_of(self.glyph)

    @property
    def document(self) -> int:
        """The document, such as a file, that it is part of, or 0 if it has none."""
        return int(self.store.documents(self.position))

    def multiply(self, name: str, factor: float) -> None:
        """Scale the score, and record the difference as a part with this name."""
        self.parts[name] = self.parts.get(name, 0) + self.score * (factor - 1)

    def hit(self, via: Via | None = None, *, explain: bool = False) -> Hit:
        """Build its result. With `explain`, that lists the parts of its score, largest first."""
        found = self.store.hit(self.glyph, round(self.score, 4), via)
        if not explain:
            return found
        parts = sorted(self.parts.items(), key=lambda part: -part[1])
        return replace(found, explain={name: n for name, part in parts if (n := round(part, 4))})


class Reached(NamedTuple):
    """The glyphs at the far end of one relationship."""

    store: Searchable
    positions: Positions  # every glyph that the name may refer to
    relation: str
