"""Associations of the best hits, found by unbinding the regions that they are part of.

The search index says which regions mention a name. Which name is bound to which, and how, is read
from each region's sum, with the names that occur in that region as the clean-up memory.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from glia_workers.core.hdm import binding
from glia_workers.core.hdm.regions import Region
from glia_workers.core.model.glyph import Field
from glia_workers.core.model.glyph_builder import exact_name, link_term
from glia_workers.core.recall.rank import code, fusion
from glia_workers.core.recall.rank.evidence import Scores, Source
from glia_workers.core.recall.rank.experience import Experience, locate
from glia_workers.core.recall.rank.fusion import Candidate
from glia_workers.core.store.base import Snapshot
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.store.facts.usage import TOGETHER
from glia_workers.core.store.search.segments import Positions

_SEEDS = 4
_BOUND = 0.55  # between the 0 of an unbound pair and the 1 of a bound one; noise is about 0.15
_HUB = 12  # a name defined or mentioned in more places than this, like `len`, leads nowhere
_READ = 6  # of the places that mention a name, how many are unbound
_UNMATCHED = 0.2  # what an association is worth if it has none of the query's words
_NEW_FILE = 2.0  # the reader will see the rest of a file that is already among the hits
_USED_WITH = 2.0  # someone has needed both, which a mere call does not show
# How the association relates to the hit that it was reached from, along and against each kind.
_RELATIONS = {
    "calls": ("called by", "calls"),
    "imports": ("imported by", "imports"),
    "inherits": ("inherited by", "inherits"),
    "contains": ("member of", "contains"),
    "links": ("linked from", "links to"),
}


class Association(NamedTuple):
    candidate: Candidate
    seed: Candidate
    relation: str


class Reached(NamedTuple):
    source: Source[Snapshot]
    positions: Positions  # all that the name may mean
    relation: str


def associations(
    hits: Sequence[Candidate],
    scores: dict[Source[Snapshot], Scores],
    count: int,
    experience: Experience,
) -> list[Association]:
    """The most promising glyphs one relationship away from the first hits, and not among them."""
    shown = {(hit.source, hit.position) for hit in hits}
    files = {(hit.source, hit.glyph.owner) for hit in hits if hit.is_code}
    best = {source: max(float(values.max(initial=0)), 1e-9) for source, values in scores.items()}
    found = []
    for seed in hits[:_SEEDS]:
        for source, positions, relation in reached(seed, scores, experience):
            for position in positions[source.mask[positions]].tolist():
                is_code = isinstance(source.snapshot, IndexSnapshot)
                file = int(source.corpus.group[position]) if is_code else 0
                worth = seed.score * (_UNMATCHED + scores[source][position] / best[source])
                worth *= (1 if (source, file) in files else _NEW_FILE) / len(positions) ** 0.5
                worth *= _USED_WITH if relation == TOGETHER else 1
                found.append((float(worth), source, position, file, seed, relation))
    taken: list[Association] = []
    seen_files = set()
    for worth, source, position, file, seed, relation in sorted(found, key=lambda row: -row[0]):
        if len(taken) < count and (source, position) not in shown and file not in seen_files:
            shown.add((source, position))
            seen_files.update([file] if file else [])
            (candidate,) = fusion.read(source, np.array([position]))
            # Below every hit, so that the list stays in order of score.
            candidate.parts = {"association": hits[-1].score * worth / (1 + worth)}
            taken.append(Association(candidate, seed, relation))
    return taken


def reached(
    seed: Candidate, scores: dict[Source[Snapshot], Scores], experience: Experience
) -> list[Reached]:
    """What is one relationship away. Among too many, those with the best scores are taken."""
    with seed.source.snapshot.guard():
        bound = list(
            _of_code(seed, scores[seed.source]) if seed.is_code else _of_fact(seed, list(scores))
        )
    return [*bound, *_partners(seed, list(scores), experience)]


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


def _of_code(seed: Candidate, scores: Scores) -> Iterator[Reached]:
    source, glyph = seed.source, seed.glyph
    for region in source.snapshot.regions_naming(glyph.owner, glyph.id):
        for kind, name in targets(region, glyph.id):
            places = _definitions(source, name, glyph.owner)
            if kind == "imports" and not len(places):
                places = _module(source, name, scores)
            if len(places) <= _HUB:
                yield Reached(source, places, _RELATIONS[kind][0])
    own = exact_name(glyph.symbol.rsplit(".", 1)[-1])
    if own and len(source.postings(Field.DEFINES + own).positions) <= _HUB:
        yield from _mentioning(source, Field.MENTIONS + own, own, scores)
    module = exact_name(code.module_name(source.place(glyph.owner)))
    yield from _mentioning(source, Field.MENTIONS + module, module, scores, only="imports")


def _of_fact(seed: Candidate, everywhere: Sequence[Source[Snapshot]]) -> Iterator[Reached]:
    id = seed.glyph.id
    linked = [n for r in seed.source.snapshot.regions(seed.glyph.owner) for _, n in targets(r, id)]
    for source in everywhere:
        if not isinstance(source.snapshot, IndexSnapshot):
            for name in linked:
                places = source.postings(link_term(name, Field.DEFINES)).positions
                yield Reached(source, places, _RELATIONS["links"][0])
            yield from _mentioning(source, link_term(id), id, source.zeros())


def _partners(
    seed: Candidate, everywhere: Sequence[Source[Snapshot]], experience: Experience
) -> Iterator[Reached]:
    if store := experience.store_of(seed.source):
        with store.guard():
            ids = [id for r in store.cognition.bindings(seed.id) for _, id in targets(r, seed.id)]
        for source in (s for s in everywhere if experience.store_of(s) is store):
            yield from (Reached(source, locate(source, id)[0], TOGETHER) for id in ids)


def _definitions(source: Source[Snapshot], name: str, file: int) -> Positions:
    """A definition in the same file hides all others."""
    places = source.postings(Field.DEFINES + exact_name(name)).positions
    local = places[source.corpus.group[places] == file]
    return local if len(local) else places


def _module(source: Source[Snapshot], name: str, scores: Scores) -> Positions:
    """The best chunk of each file that an import may mean."""
    corpus, paths = source.corpus, code.module_files(source, name)
    rows = [
        row
        for row, path in paths.items()
        if f"/{code.module_name(path)}".endswith(f"/{name.lower()}")
    ]
    chunks = [np.flatnonzero(corpus.alive & (corpus.group == row)) for row in rows[: _HUB + 1]]
    return np.array([where[scores[where].argmax()] for where in chunks], np.intp)


def _mentioning(
    source: Source[Snapshot], term: str, name: str, scores: Scores, only: str | None = None
) -> Iterator[Reached]:
    places = source.postings(term).positions
    places = places[source.mask[places]]
    if len(places) > 4 * _HUB:
        return
    for found in fusion.read(source, places[np.argsort(-scores[places], kind="stable")[:_READ]]):
        for region in source.snapshot.regions_naming(found.glyph.owner, found.glyph.id):
            spellings = {
                r.target for r in region.relationships if name in (r.target, exact_name(r.target))
            }
            for kind, id in sources(region, sorted(spellings)) if spellings else ():
                if id == found.glyph.id and only in (None, kind):
                    relation = _RELATIONS[kind][1] + " the file of" * bool(only)
                    yield Reached(source, np.array([found.position]), relation)
