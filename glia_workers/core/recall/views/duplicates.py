"""Facts of one store that could be merged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from glia_workers.core.cognition import duplicates
from glia_workers.core.cognition.updates.screening import may_repeat, may_update
from glia_workers.core.cognition.updates.verdict import Verdict, compare
from glia_workers.core.hdm import encoding
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.glyph_builder import fact_glyph
from glia_workers.core.recall.annotate.updates import Updates
from glia_workers.core.recall.query.filters import Filters

_MOST_PROPOSALS = 100
_MOST_JUDGED = 10_000  # of the closest pairs, since reading one takes most of a millisecond
_AT_ONCE = 4096  # glyphs that are read in one query


@dataclass(frozen=True, slots=True)
class Duplicate:
    """Two facts that say nearly the same thing."""

    ids: list[str]  # the one to keep, and the one that it could supersede
    scope: str
    similarity: float
    contents: list[str]


def near_duplicates(updates: Updates, only: Sequence[str] | None = None) -> list[Duplicate]:
    """Return the pairs of semantic or procedural facts that could be merged, closest first.

    A pair is left out if the two conflict, are about different code, have been declared to hold
    both, or one was distilled from the other. With `only`, just that pair of ids is judged.
    """
    conflicts, found = updates.conflicts, []
    candidates = [(1.0, list(only))] if only else _candidates(updates)
    for similarity, ids in sorted(candidates, key=lambda pair: -pair[0])[:_MOST_JUDGED]:
        facts = [version.fact for id in ids if (version := conflicts.standing(id))]
        if len(facts) < 2 or facts[0].about != facts[1].about or not say_the_same(*facts):
            continue
        is_disputed = any(facts[1].id in group.ids for group in conflicts.of(facts[0].id))
        if not is_disputed and updates.are_comparable(*facts):
            facts.sort(key=lambda fact: (not fact.pinned, -len(fact.content)))
            pair_ids, contents = [fact.id for fact in facts], [fact.content for fact in facts]
            found.append(Duplicate(pair_ids, updates.store.scope, round(similarity, 2), contents))
            if len(found) == _MOST_PROPOSALS:
                break
    return found


def say_the_same(one: Fact, other: Fact) -> bool:
    """Return whether one fact rewords another, or has nearly all of its words in the same order."""
    is_near = may_repeat(one.content, other.content) or may_update(one.content, other.content)
    verdict = compare(one.content, other.content) if is_near else Verdict.APART
    if verdict == Verdict.REWORDED:
        return True
    if verdict.is_update or not duplicates.may_merge(one.content, other.content):
        return False
    return bool(duplicates.pairs(np.array([fact_glyph(fact, 0).vector for fact in (one, other)])))


def _candidates(updates: Updates) -> Iterator[tuple[float, list[str]]]:
    """Yield the cosine and ids of the pairs that have close vectors, or most of their terms."""
    store, corpus = updates.store, updates.store.corpus
    rows = np.sort(corpus.glyph[Filters().facts(store) & updates.lookalikes.lasting]).tolist()
    if len(rows) < 2:
        return
    number = {row: at for at, row in enumerate(rows)}
    vectors, ids = np.empty((len(rows), encoding.DIMENSION), np.int8), []
    reworded = set()
    for at in range(0, len(rows), _AT_ONCE):
        glyphs = store.glyphs(rows[at : at + _AT_ONCE])
        vectors[at : at + _AT_ONCE] = encoding.unpack([glyph.vector for glyph in glyphs])
        ids += [glyph.id for glyph in glyphs]
        for glyph in glyphs:
            others = (row for row in updates.lookalikes.rewordings(glyph.content) if row in number)
            reworded |= {tuple(sorted((number[glyph.row], number[row]))) for row in others}
    cosines = duplicates.pairs(vectors)
    for one, other in sorted(reworded - cosines.keys()):
        if one != other:
            cosines[one, other] = float(
                encoding.resonance(vectors[one].astype(np.float32), vectors[[other]])[0]
            )
    yield from ((cosine, [ids[row] for row in pair]) for pair, cosine in cosines.items())
