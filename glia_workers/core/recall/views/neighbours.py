"""All that one memory is associated with, whatever the query."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from glia_workers.core.model.glyph_builder import label_terms, link_term
from glia_workers.core.recall.navigation.reach import Reach, reach_of
from glia_workers.core.recall.rank import explore
from glia_workers.core.recall.rank.experience import Experience
from glia_workers.core.recall.rank.searchable import Reached, Searchable
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.results import Hit, Via
from glia_workers.core.recall.views import listing
from glia_workers.core.recall.views.code.opening import Opened
from glia_workers.core.recall.views.code.relations import Place, relations

# Each relation's neighbours that are read unless others are asked for. Release 0.1.0 gave as many.
_FIRST = slice(12)


@dataclass(frozen=True, slots=True)
class RelatedCode(Hit):
    """A definition or a file that a reference leads to or comes from."""

    line: int = 1  # where it starts, or where it calls or imports
    in_test: bool = False


class Neighbours(NamedTuple):
    """Some of what a memory is related to, and how much there is."""

    hits: list[Hit]  # each with `via` saying how
    totals: dict[str, int]  # by relation


class _Glyph(NamedTuple):
    """A neighbour that has not been read yet."""

    store: Searchable
    position: int


def neighbours(centre: Hit | Opened, reader: Reader, wanted: Mapping[str, slice]) -> Neighbours:
    """Return the first neighbours in each relation of a fact or some code, or those `wanted`."""
    hit = centre if isinstance(centre, Hit) else centre.code
    related: dict[str, list[Hit | Place | _Glyph]] = defaultdict(list)
    reach = reach_of(reader.code) if reader.code else None
    if isinstance(centre, Hit):
        related["subject of"] += _subject(centre, reader)
    else:
        related["about"] += centre.shown.facts
        for relation, places in (relations(centre, reach) if reach else {}).items():
            related[relation] += places
    for relation, glyph in _glyphs(hit, reader):
        related[relation].append(glyph)

    def read(each: Hit | Place | _Glyph) -> Hit:
        if isinstance(each, _Glyph):
            return each.store.read(np.array([each.position]))[0].hit(None)
        if isinstance(each, Place):
            assert reach
            return _code_at(each, reach)
        return each

    hits = [
        replace(read(each), score=0, via=Via(relation, hit.id))
        for relation, every in related.items()
        for each in every[wanted.get(relation, _FIRST)]
    ]
    return Neighbours(hits, {relation: len(every) for relation, every in related.items() if every})


def _code_at(place: Place, reach: Reach) -> RelatedCode:
    """Describe a place, with the text of the chunk at its line."""
    (path, symbol, line), graph = place, reach.graph
    chunk = listing.chunk(graph.files.index, f"{path}:{line}")
    target = graph.definition(path, symbol) if symbol else None
    name = f"{path}:{symbol}" if symbol else path
    id = chunk.id if chunk and symbol and chunk.symbol == symbol else name
    content, lines = chunk.content if chunk else "", target.lines if target else [line, line]
    in_test = graph.is_test(path)
    return RelatedCode(id, "code", content, 0, path, lines, symbol, line=line, in_test=in_test)


def _subject(fact: Hit, reader: Reader) -> Iterator[Hit]:
    """Yield the definition or the file that a fact is about."""
    index, anchors = reader.code, reader.annotator.anchors
    if fact.about and index and anchors:
        version = next(s for s in reader.facts if s.scope == fact.scope).version(fact.id)
        if version and (place := anchors.locate(version.fact)):
            for part in anchors.parts(place)[:1]:
                if hit := listing.chunk(index, f"{place.path}#{part.id}"):
                    yield hit if place.symbol else replace(hit, id=place.path, symbol=None)


def _glyphs(centre: Hit, reader: Reader) -> Iterator[tuple[str, _Glyph]]:
    """Yield each glyph that the stores relate to a hit, once, with the first such relation."""
    stores, experience = reader.searchables, Experience(reader.facts)
    for home in (s for s in stores if (s.kind, s.scope) == (centre.kind, centre.scope)):
        for seed in home.read(home.locate(centre.id)[0]):
            if centre.kind == "code":
                reached = explore.used_with(seed, stores, experience)
            else:
                reached = [
                    *_disagreeing(centre, home),
                    *(Reached(s, s.passing(link_term(centre.id)), "links to") for s in stores),
                    *explore.reached(seed, {store: store.zeros() for store in stores}, experience),
                    _sharing_tags(centre, home),
                ]
            seen = {_Glyph(home, seed.position)}
            for store, positions, relation in reached:
                for position in positions[store.mask[positions]].tolist():
                    if (glyph := _Glyph(store, position)) not in seen:
                        seen.add(glyph)
                        yield relation, glyph


def _disagreeing(centre: Hit, home: Searchable) -> Iterator[Reached]:
    """Yield the facts that contradict or supersede a hit."""
    for id in centre.conflicts:
        yield Reached(home, home.locate(id)[0], "contradicts")
    if centre.superseded_by:
        yield Reached(home, home.locate(centre.superseded_by)[0], "supersedes")


def _sharing_tags(centre: Hit, home: Searchable) -> Reached:
    """Return the facts that share a tag with a hit: the rarest tags first, and then the newest."""
    shared = home.zeros()
    for term in label_terms(centre.tags, None):
        where = home.postings(term).positions
        shared[where] += 1 / max(len(where), 1)
    where = np.flatnonzero(shared)
    order = np.lexsort((-home.corpus.order[where], -shared[where]))
    return Reached(home, where[order], "shares a tag with")
