"""Facts of one store that could be merged."""

from dataclasses import dataclass

import numpy as np

from glia_workers.core.cognition import duplicates
from glia_workers.core.hdm import encoding
from glia_workers.core.model.fact import LAYERS
from glia_workers.core.recall.annotate.conflicts import Conflicts
from glia_workers.core.recall.query.filters import Filters
from glia_workers.core.store.facts.snapshot import FactSnapshot

_MOST_PROPOSALS = 100
_AT_ONCE = 4096  # glyphs that are read in one query


@dataclass(frozen=True, slots=True)
class Duplicate:
    """Two facts that say nearly the same thing."""

    ids: list[str]  # the one to keep, and the one that it could supersede
    scope: str
    similarity: float
    contents: list[str]


def near_duplicates(snapshot: FactSnapshot, conflicts: Conflicts) -> list[Duplicate]:
    """Return the pairs of semantic or procedural facts that could be merged, closest first.

    A pair is left out if the two conflict, are about different code, or one was distilled from the
    other.
    """
    corpus = snapshot.corpus
    is_lasting = np.isin(corpus.role, [LAYERS.index("semantic"), LAYERS.index("procedural")])
    rows = np.sort(corpus.glyph[Filters().facts(snapshot) & is_lasting]).tolist()
    if len(rows) < 2:
        return []
    vectors, ids = np.empty((len(rows), encoding.DIMENSION), np.int8), []
    for at in range(0, len(rows), _AT_ONCE):
        glyphs = snapshot.glyphs(rows[at : at + _AT_ONCE])
        vectors[at : at + _AT_ONCE] = encoding.unpack([glyph.vector for glyph in glyphs])
        ids += [glyph.id for glyph in glyphs]
    found: list[Duplicate] = []
    for pair, similarity in sorted(duplicates.pairs(vectors).items(), key=lambda item: -item[1]):
        facts = [v.fact for row in pair if (v := conflicts.standing(ids[row]))]
        if len(facts) < 2 or not duplicates.may_merge(facts[0].content, facts[1].content):
            continue
        is_disputed = any(facts[1].id in group.ids for group in conflicts.of(facts[0].id))
        is_its_source = bool({f.id for f in facts} & {f.distilled_from for f in facts})
        if not is_disputed and not is_its_source and facts[0].about == facts[1].about:
            facts.sort(key=lambda fact: (not fact.pinned, -len(fact.content)))
            pair_ids, contents = [fact.id for fact in facts], [fact.content for fact in facts]
            found.append(Duplicate(pair_ids, snapshot.scope, round(similarity, 2), contents))
            if len(found) == _MOST_PROPOSALS:
                break
    return found
