"""All that one memory is associated with, whatever the query."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from glia_workers.core.model.glyph_builder import label_terms
from glia_workers.core.recall import search
from glia_workers.core.recall.annotate.fact_status import Annotator
from glia_workers.core.recall.query.filters import Filters
from glia_workers.core.recall.rank import explore, fusion
from glia_workers.core.recall.rank.evidence import Source
from glia_workers.core.recall.rank.experience import Experience, locate
from glia_workers.core.recall.rank.explore import Reached
from glia_workers.core.recall.results import Hit, Via, fact_hit
from glia_workers.core.recall.views import listing
from glia_workers.core.store.base import Snapshot
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.store.facts.snapshot import FactSnapshot

_NAMESAKES = 3  # a name with more definitions than this says too little about which is meant
_EACH = 12  # for one relation
_BY_TAG = 6


def neighbours(
    centre: Hit,
    stores: Sequence[FactSnapshot],
    index: IndexSnapshot | None,
    filters: Filters,
    annotator: Annotator,
) -> list[Hit]:
    """Each once, with `via` saying how it relates to the centre."""
    of_facts, of_code = search.sources_of(stores, index, filters)
    sources: list[Source[Snapshot]] = [*of_facts, *of_code]
    homes = of_code if centre.lines else [s for s in of_facts if s.snapshot.scope == centre.scope]
    found = list(_anchored(centre, stores, index, filters, annotator))
    reached: list[Reached] = []
    for home in homes:
        for seed in fusion.read(home, locate(home, centre.id)[0]):
            reached += _disagreeing(centre, home)
            bound = explore.reached(seed, {s: s.zeros() for s in sources}, Experience(stores))
            reached += [each for each in bound if len(each.positions) <= _NAMESAKES]
            reached += _sharing_tags(centre, home, seed.position)
    for source, positions, relation in reached:
        visible = fusion.read(source, positions[source.mask[positions]])
        found += [search.hit(each, annotator, Via(relation, centre.id)) for each in visible]
    kept, counts = {(centre.scope, centre.id): centre}, Counter[Via | None]()
    for hit in found:
        if (hit.scope, hit.id) not in kept and counts[hit.via] < _EACH:
            kept[hit.scope, hit.id] = hit
            counts[hit.via] += 1
    return list(kept.values())[1:]


def _anchored(
    centre: Hit,
    stores: Sequence[FactSnapshot],
    index: IndexSnapshot | None,
    filters: Filters,
    annotator: Annotator,
) -> Iterator[Hit]:
    if centre.lines:
        for fact in annotator.about(centre, filters):
            yield fact_hit(annotator.fact(fact), 0, Via("about", centre.id))
    elif centre.about and index and annotator.anchors:
        version = next(s for s in stores if s.scope == centre.scope).version(centre.id)
        if version and (place := annotator.anchors.locate(version.fact)):
            for part in annotator.anchors.parts(place)[:1]:
                if hit := listing.chunk(index, f"{place.path}#{part.id}"):
                    yield replace(hit, score=0, via=Via("subject of", centre.id))


def _disagreeing(centre: Hit, home: Source[Snapshot]) -> Iterator[Reached]:
    for id in centre.conflicts:
        yield Reached(home, locate(home, id)[0], "contradicts")
    if centre.superseded_by:
        yield Reached(home, locate(home, centre.superseded_by)[0], "supersedes")


def _sharing_tags(centre: Hit, home: Source[Snapshot], position: int) -> Iterator[Reached]:
    """Those that share the rarest tags, and of those the newest."""
    shared = home.zeros()
    for term in label_terms(centre.tags, None):
        where = home.postings(term).positions
        shared[where] += 1 / max(len(where), 1)
    shared[position] = 0
    where = np.flatnonzero(shared)
    best = np.lexsort((-home.corpus.order[where], -shared[where]))[:_BY_TAG]
    yield Reached(home, where[best], "shares a tag with")
