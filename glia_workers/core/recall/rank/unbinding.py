"""Reading relationships back out of the regions that they are bound into.

The search index says which regions mention a name. Which name is bound to which, and how, is read
from each region's sum, with the names that occur in that region as the clean-up memory.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from glia_workers.core.hdm import binding
from glia_workers.core.hdm.regions import Region
from glia_workers.core.model.glyph_builder import exact_name
from glia_workers.core.recall.rank.evidence import Scores
from glia_workers.core.recall.rank.searchable import Reached, Searchable

_BOUND = 0.55  # between the 0 of an unbound pair and the 1 of a bound one; noise is about 0.15
HUB = 12  # a name defined or mentioned in more places than this, like `len`, leads nowhere
_READ = 6  # of the places that mention a name, how many are unbound
# How the association relates to the hit that it was reached from, along and against each kind.
RELATIONS = {
    "calls": ("called by", "calls"),
    "imports": ("imported by", "imports"),
    "inherits": ("inherited by", "inherits"),
    "contains": ("member of", "contains"),
    "links": ("linked from", "links to"),
}


def targets(region: Region, source: str) -> list[tuple[str, str]]:
    """The kinds and names that `source` is bound to."""
    names = sorted({r.target for r in region.relationships})
    kinds = sorted({r.kind for r in region.relationships})
    pairs = [(kind, name) for kind in kinds for name in names]
    known, candidates = binding.source_spectra([source]), binding.target_spectra(pairs)
    strengths = binding.unbind(region.bound_part(), known, candidates)[0]
    return [pairs[row] for row in np.flatnonzero(strengths > _BOUND)]


def sources(region: Region, names: Sequence[str]) -> list[tuple[str, str]]:
    """The kinds and sources that are bound to any of these names."""
    ids = sorted({r.source for r in region.relationships})
    pairs = [
        (kind, name) for kind in sorted({r.kind for r in region.relationships}) for name in names
    ]
    known, candidates = binding.target_spectra(pairs), binding.source_spectra(ids)
    strengths = binding.unbind(region.bound_part(), known, candidates)
    return [(pairs[row][0], ids[column]) for row, column in np.argwhere(strengths > _BOUND)]


def mentioning(
    store: Searchable, term: str, name: str, scores: Scores, only: str | None = None
) -> Iterator[Reached]:
    """Yield the best glyphs that hold a term and are bound to this name, by `only` one kind."""
    places = store.postings(term).positions
    places = places[store.mask[places]]
    if len(places) > 4 * HUB:
        return
    for found in store.read(places[np.argsort(-scores[places], kind="stable")[:_READ]]):
        for region in store.snapshot.regions_naming(found.glyph.owner, found.glyph.id):
            spellings = {
                r.target for r in region.relationships if name in (r.target, exact_name(r.target))
            }
            for kind, id in sources(region, sorted(spellings)) if spellings else ():
                if id == found.glyph.id and only in (None, kind):
                    relation = RELATIONS[kind][1] + " the file of" * bool(only)
                    yield Reached(store, np.array([found.position]), relation)
