"""What earlier use adds to a recall."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from glia_workers.core.cognition import activation
from glia_workers.core.cognition.confidence import confidence
from glia_workers.core.cognition.usage import FULL_WEIGHT, Usage
from glia_workers.core.hdm.regions import UNIT_MAGNITUDE
from glia_workers.core.model.glyph import Field
from glia_workers.core.model.glyph_builder import link_term
from glia_workers.core.recall.rank.evidence import Evidence, Source, spread
from glia_workers.core.recall.rank.fusion import Candidate
from glia_workers.core.recall.rank.ranker import WEIGHTS
from glia_workers.core.store.base import Snapshot
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.search.segments import Positions

_CUED = 40  # memories that the query's words have led to before
_LEAST_CUED = 0.5  # of the query's rarity
_UNHELPFUL = 0.8  # what a memory can lose for a query that it did not help with
_FILE_USES = 20  # from which a file gains all that it can


class Experience:
    def __init__(self, stores: Sequence[FactSnapshot]) -> None:
        self._stores = {store.scope: store for store in stores}

    def store_of(self, source: Source[Snapshot]) -> FactSnapshot | None:
        """Where a source's usage is, if it has any."""
        if store := self._stores.get(_scope(source)):
            with store.guard():
                return store if store.cognition.has_usage else None
        return None

    def add_cues(
        self, source: Source[Snapshot], evidence: Evidence, shares: Mapping[str, float]
    ) -> None:
        """Words that led to a memory lead there again, and to the rest of its file."""
        store = self.store_of(source)
        if store is None:
            return
        with store.guard():
            cued = store.cognition.cued(shares, _CUED)
        if not cued:
            return
        places = {id: locate(source, id) for id in cued}
        is_cued = np.zeros_like(source.mask)
        is_cued[np.concatenate([where for where, _ in places.values()])] = True
        evidence.include(is_cued)
        among, files = evidence.among, source.corpus.groups
        covered, in_file = np.zeros(len(among)), np.zeros(len(files.keys))
        for id, (where, file) in places.items():
            covered[among.searchsorted(where)] = _cover(cued[id].cues, shares)
            in_file[files.keys == file] += cued[id].uses
        # Queries that merely share a few words are mostly about something else.
        same = np.clip((np.abs(covered) - _LEAST_CUED) / (1 - _LEAST_CUED), 0, 1) ** 2
        same *= WEIGHTS["cues"]
        # In proportion to the best match, since facts and code are scored on different scales.
        best = max(float((evidence.total() * source.mask[among]).max(initial=0)), 1.0)
        evidence.parts["cues"] = best * same * (covered > 0)
        if (covered < 0).any():
            lost = spread(_UNHELPFUL * same * (covered < 0), among, len(source.mask))
            evidence.factors["cues"] = lambda where: 1 - lost[where]
        habit = 1 + WEIGHTS["file use"] * np.minimum(np.log1p(in_file) / math.log1p(_FILE_USES), 1)
        evidence.factors["file use"] = lambda where: habit[files.of[where]]
        evidence.credit_at_least(same * (covered > 0))

    def weigh(self, ranked: Sequence[Candidate]) -> None:
        """Priors. They are bounded, and come last, so they reorder near ties and nothing else."""
        for source in dict.fromkeys(candidate.source for candidate in ranked):
            if store := self._stores.get(_scope(source)):
                named = {c.id: c for c in ranked if c.source is source}
                with store.guard():
                    used, born = store.cognition.usage(named), store.cognition.born(named)
                for id in used.keys() | born.keys():
                    priors = _priors(used.get(id, Usage()), born.get(id), store.cognition.tick)
                    for name, value in priors.items():
                        named[id].multiply(name, 1 + WEIGHTS[name] * value)


def _scope(source: Source[Snapshot]) -> str:
    """The usage of code is kept with the project's facts."""
    return source.snapshot.scope if isinstance(source.snapshot, FactSnapshot) else "project"


def locate(source: Source[Snapshot], id: str) -> tuple[Positions, int | None]:
    """A memory's position, if it is still there, and the row of its file."""
    snapshot = source.snapshot
    if not isinstance(snapshot, IndexSnapshot):
        return source.postings(link_term(id, Field.DEFINES)).positions, None
    with snapshot.guard():
        file, row = snapshot.chunk_row(id)
    return np.flatnonzero(source.corpus.glyph == row) if row else np.zeros(0, np.intp), file


def _cover(cues: Mapping[str, int], shares: Mapping[str, float]) -> float:
    """The share of the query that is known to lead here, from -1 to 1."""
    return sum(s * max(min(cues.get(t, 0) / FULL_WEIGHT, 1), -1) for t, s in shares.items())


def _priors(usage: Usage, born: int | None, now: int) -> dict[str, float]:
    """Each is at most 1. Being learned activates a fact too, so the newer wins a tie."""
    ticks = usage.ticks if born is None else (born, *usage.ticks)
    return {
        "activation": activation.prior(ticks, now),
        "confidence": confidence(usage),
        # Above 1 it adds nothing to the other two. Below 1 it alone tells of unhelpful hits.
        "magnitude": min(math.log(usage.magnitude / UNIT_MAGNITUDE, 4), 0),
    }
