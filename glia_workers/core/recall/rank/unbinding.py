"""Reading relationships back out of the regions that they are bound into.

The search index says which regions mention a name. Which name is bound to which, and how, is read
from each region's sum, with the names that occur in that region as the clean-up memory.
"""

from collections.abc import Iterator

import numpy as np

from glia_workers.core.hdm import binding
from glia_workers.core.hdm.regions import Region
from glia_workers.core.model.glyph_builder import exact_name
from glia_workers.core.recall.rank.evidence import Scores
from glia_workers.core.recall.rank.searchable import Reached, Searchable

# The strength from which a pair counts as bound. Bound is 1, unbound is 0, and noise is about 0.15.
_BOUND = 0.55
HUB = 12  # a name defined or mentioned in more places than this, like `len`, leads nowhere
_MOST_READ = 6  # how many of the glyphs that mention a name are read and unbound
# How the association relates to the hit that it was reached from, along and against each kind.
RELATIONS = {
    "calls": ("called by", "calls"),
    "imports": ("imported by", "imports"),
    "inherits": ("inherited by", "inherits"),
    "contains": ("member of", "contains"),
    "links": ("linked from", "links to"),
}


def targets(region: Region, source: str) -> list[tuple[str, str]]:
    """Return the kind and the target of each relationship that starts at `source`."""
    pairs = _pairs(region, {r.target for r in region.relationships})
    known, candidates = binding.source_spectra([source]), binding.target_spectra(pairs)
    strengths = binding.unbind(region.bound_part(), known, candidates)[0]
    return [pairs[row] for row in np.flatnonzero(strengths > _BOUND)]


def _sources(region: Region, names: set[str]) -> list[tuple[str, str]]:
    """Return the kind and the source of each relationship that ends at one of these names."""
    ids = sorted({r.source for r in region.relationships})
    pairs = _pairs(region, names)
    known, candidates = binding.target_spectra(pairs), binding.source_spectra(ids)
    strengths = binding.unbind(region.bound_part(), known, candidates)
    return [(pairs[row][0], ids[column]) for row, column in np.argwhere(strengths > _BOUND)]


def mentioning(store: Searchable, term: str, name: str, scores: Scores) -> Iterator[Reached]:
    """Yield the best glyphs that hold a term and are bound to a name."""
    places = store.passing(term)
    if len(places) > 4 * HUB:
        return
    for found in store.read(places[np.argsort(-scores[places], kind="stable")[:_MOST_READ]]):
        for region in store.snapshot.regions_naming(found.glyph.owner, found.glyph.id):
            named = {r.target for r in region.relationships}
            spellings = {target for target in named if name in (target, exact_name(target))}
            for kind, id in _sources(region, spellings) if spellings else ():
                if id == found.glyph.id:
                    yield Reached(store, np.array([found.position]), RELATIONS[kind][1])


def _pairs(region: Region, names: set[str]) -> list[tuple[str, str]]:
    """Pair each kind of relationship in a region with each of these names."""
    kinds = sorted({r.kind for r in region.relationships})
    return [(kind, name) for kind in kinds for name in sorted(names)]
