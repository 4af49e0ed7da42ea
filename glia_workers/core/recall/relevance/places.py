"""The code that a fact is anchored to or tied to, and what that code has of a prompt."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from glia_workers.core.model.fact import Fact, split_anchor
from glia_workers.core.model.glyph import Field
from glia_workers.core.model.glyph_builder import exact_name
from glia_workers.core.recall.rank.matcher import Matcher, held

_MOST_NAMESAKES = 200  # a name with more definitions than this is not looked for


class Place(NamedTuple):
    """A definition, or with no symbol a file."""

    path: str
    symbol: str


def of(fact: Fact) -> list[Place]:
    """Return the places that a fact was about when it was stated."""
    return [Place(*split_anchor(fact.about))] if fact.about else []


def worth_in_code(
    places: Sequence[Place], worth: Mapping[str, float], code: Matcher | None
) -> float:
    """Return the worth of those terms that are in the definitions at some places.

    A long definition has many words by chance, so the sum is divided by the root of its chunks.
    """
    if not code or not worth or not (chunks := _chunks(places, code)):
        return 0.0
    where = np.array(chunks)
    found = sum(each for t, each in worth.items() if held(code.postings(t).positions, where).any())
    return float(found / len(chunks) ** 0.5)


def _chunks(places: Sequence[Place], code: Matcher) -> list[int]:
    """Return the positions of the chunks that define these places."""
    found = []
    for path, symbol in (place for place in places if place.symbol):
        where = code.postings(Field.DEFINES + exact_name(symbol.rpartition(".")[2])).positions
        if len(where) <= _MOST_NAMESAKES:
            files = code.corpus.group[where].tolist()
            paths = code.places(set(files))
            found += [
                at for at, row in zip(where.tolist(), files, strict=True) if paths[row] == path
            ]
    return found
