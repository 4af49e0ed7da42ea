"""`--explore`: adding what is one relationship away from the best hits."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from glia_workers.core.recall.rank.evidence import Scores
from glia_workers.core.recall.rank.experience import Experience
from glia_workers.core.recall.rank.related_code import IMPORTS_ITS_FILE
from glia_workers.core.recall.rank.searchable import Candidate, Reached, Searchable
from glia_workers.core.recall.rank.unbinding import targets
from glia_workers.core.store.facts.usage import TOGETHER

_SEEDS = 4  # how many of the first hits are explored from
_UNMATCHED = 0.2  # what an association is worth if it has none of the query's words
_NEW_FILE = 2.0  # the factor for a file that is not among the hits, which the asker would not open
# Having been used together says more than a call does, and sharing a module's import says less.
_FACTORS = {TOGETHER: 2.0, IMPORTS_ITS_FILE: 0.25}


class Association(NamedTuple):
    """A glyph that was reached from a hit, and how the two are related."""

    candidate: Candidate
    seed: Candidate
    relation: str


def associations(
    hits: Sequence[Candidate], scores: dict[Searchable, Scores], count: int, experience: Experience
) -> list[Association]:
    """Return the most promising glyphs that are one relationship away from the first hits."""
    shown = {(hit.store, hit.position) for hit in hits}
    files = {(hit.store, hit.document) for hit in hits if hit.document}
    best = {store: max(float(values.max(initial=0)), 1e-9) for store, values in scores.items()}
    found = []
    for seed in hits[:_SEEDS]:
        for store, positions, relation in reached(seed, scores, experience):
            for position in positions[store.mask[positions]].tolist():
                file = int(store.documents(position))
                worth = seed.score * (_UNMATCHED + scores[store][position] / best[store])
                worth *= (1 if (store, file) in files else _NEW_FILE) / len(positions) ** 0.5
                worth *= _FACTORS.get(relation, 1)
                found.append((float(worth), store, position, file, seed, relation))
    ranked = sorted(found, key=lambda row: -row[0])
    taken: list[tuple[float, Association]] = []
    seen_files = set()
    # Each file gets one place before any gets a second.
    for again in (False, True):
        for worth, store, position, file, seed, relation in ranked:
            is_repeat = bool(file) and (store, file) in seen_files
            if (store, position) not in shown and (again or not is_repeat) and len(taken) < count:
                shown.add((store, position))
                seen_files.add((store, file))
                (candidate,) = store.read(np.array([position]))
                # Below every hit, so that the list stays in order of score.
                candidate.parts = {"association": hits[-1].score * worth / (1 + worth)}
                taken.append((worth, Association(candidate, seed, relation)))
    return [association for _, association in sorted(taken, key=lambda pair: -pair[0])]


def reached(
    seed: Candidate, scores: dict[Searchable, Scores], experience: Experience
) -> list[Reached]:
    """Return what a glyph is bound to, and what it has been used together with."""
    with seed.store.snapshot.guard():
        found = list(seed.store.reached(seed, scores))
    return found + used_with(seed, scores, experience)


def used_with(
    seed: Candidate, stores: Iterable[Searchable], experience: Experience
) -> list[Reached]:
    """Return the glyphs in these stores that a glyph has been used together with."""
    if not (snapshot := experience.usage_of(seed.store)):
        return []
    with snapshot.guard():
        regions = snapshot.cognition.bindings(seed.id)
    partners = [id for region in regions for _, id in targets(region, seed.id)]
    own = (store for store in stores if store.scope == snapshot.scope)
    return [Reached(store, store.locate(id)[0], TOGETHER) for store in own for id in partners]
