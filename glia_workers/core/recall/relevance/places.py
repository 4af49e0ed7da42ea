"""The code that a fact is anchored to or tied to, and what that code has of a prompt."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from glia_workers.core.model.fact import Fact, split_anchor
from glia_workers.core.model.glyph import Field
from glia_workers.core.model.glyph_builder import exact_name
from glia_workers.core.model.ties import Tie, sure_places, ties_of
from glia_workers.core.recall.annotate.fact_status import Annotator
from glia_workers.core.recall.rank.matcher import Matcher, held
from glia_workers.core.store.code_index.store import IndexSnapshot

_SHORT_DEFINITION = 10  # terms


class Place(NamedTuple):
    """A definition, or with no symbol a file."""

    path: str
    symbol: str

    @property
    def about(self) -> str:
        """The place as a fact's `about` would name it."""
        return f"{self.path}:{self.symbol}" if self.symbol else self.path


def ties(fact: Fact, annotator: Annotator) -> list[Tie]:
    """Return a fact's ties, including one that was made later."""
    return ties_of(
        fact.content, annotator.tied_code.stored(fact) if annotator.tied_code else fact.ties
    )


def of(fact: Fact, annotator: Annotator) -> list[Place]:
    """Return the places that a fact was surely about when it was stated."""
    found = [Place(*split_anchor(fact.about))] if fact.about else []
    found += [Place(place.path, place.symbol) for place in sure_places(ties(fact, annotator))]
    return list(dict.fromkeys(found))


def worth_in_code(
    places: Sequence[Place], worth: Mapping[str, float], code: Matcher | None
) -> float:
    """Return the worth of those terms that are in the definitions at some places.

    A long definition has many words by chance, so each counts for less there.
    """
    if not code or not worth or not (chunks := chunks_of(places, code)):
        return 0.0
    where = np.array(chunks)
    by_chance = math.log(max(int(code.corpus.length[where].sum()) / _SHORT_DEFINITION, 1))
    there = (term for term in worth if held(code.postings(term).positions, where).any())
    return sum(max(worth[term] - by_chance, 0) for term in there)


def chunks_of(places: Sequence[Place], code: Matcher) -> list[int]:
    """Return the positions of the chunks that define these places."""
    found: list[int] = []
    assert isinstance(code.snapshot, IndexSnapshot)
    for path, symbol in (place for place in places if place.symbol):
        where = code.postings(Field.DEFINES + exact_name(symbol.rpartition(".")[2])).positions
        with code.snapshot.guard():
            file = code.snapshot.file(path) if len(where) else None
        found += where[code.corpus.group[where] == file.row].tolist() if file else []
    return found
