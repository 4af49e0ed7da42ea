"""All that one memory is associated with, whatever the query."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from glia_workers.core.model.glyph_builder import label_terms
from glia_workers.core.recall.rank import explore
from glia_workers.core.recall.rank.experience import Experience
from glia_workers.core.recall.rank.searchable import Reached, Searchable
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.results import Hit, Via, fact_hit
from glia_workers.core.recall.views import listing

_MOST_PER_RELATION = 12
_MOST_BY_TAG = 6


def neighbours(centre: Hit, reader: Reader) -> list[Hit]:
    """Return all that a hit is related to, each once, with `via` saying how."""
    no_scores = {store: store.zeros() for store in reader.searchables}
    found = list(_anchored(centre, reader))
    reached: list[Reached] = []
    for home in (s for s in reader.searchables if (s.kind, s.scope) == (centre.kind, centre.scope)):
        for seed in home.read(home.locate(centre.id)[0]):
            reached += _disagreeing(centre, home)
            reached += explore.reached(seed, no_scores, Experience(reader.facts))
            reached.append(_sharing_tags(centre, home, seed.position))
    for store, positions, relation in reached:
        visible = store.read(positions[store.mask[positions]])
        found += [each.hit(Via(relation, centre.id)) for each in visible]
    kept, counts = {(centre.scope, centre.id): centre}, Counter[Via | None]()
    for hit in found:
        if (hit.scope, hit.id) not in kept and counts[hit.via] < _MOST_PER_RELATION:
            kept[hit.scope, hit.id] = hit
            counts[hit.via] += 1
    return list(kept.values())[1:]


def _anchored(centre: Hit, reader: Reader) -> Iterator[Hit]:
    """Yield the facts about a chunk, or the code that a fact is about."""
    stores, index, filters, annotator = reader.facts, reader.code, reader.filters, reader.annotator
    if centre.kind == "code":
        for fact in annotator.about(centre, filters):
            yield fact_hit(annotator.fact(fact), 0, Via("about", centre.id))
    elif centre.about and index and annotator.anchors:
        version = next(s for s in stores if s.scope == centre.scope).version(centre.id)
        if version and (place := annotator.anchors.locate(version.fact)):
            for part in annotator.anchors.parts(place)[:1]:
                if hit := listing.chunk(index, f"{place.path}#{part.id}"):
                    yield replace(hit, score=0, via=Via("subject of", centre.id))


def _disagreeing(centre: Hit, home: Searchable) -> Iterator[Reached]:
    """Yield the facts that contradict or supersede a hit."""
    for id in centre.conflicts:
        yield Reached(home, home.locate(id)[0], "contradicts")
    if centre.superseded_by:
        yield Reached(home, home.locate(centre.superseded_by)[0], "supersedes")


def _sharing_tags(centre: Hit, home: Searchable, position: int) -> Reached:
    """Return the facts that share a hit's rarest tags, preferring the newest."""
    shared = home.zeros()
    for term in label_terms(centre.tags, None):
        where = home.postings(term).positions
        shared[where] += 1 / max(len(where), 1)
    shared[position] = 0
    where = np.flatnonzero(shared)
    best = np.lexsort((-home.corpus.order[where], -shared[where]))[:_MOST_BY_TAG]
    return Reached(home, where[best], "shares a tag with")
