"""What earlier use adds to a recall."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from glia_workers.core.cognition import activation
from glia_workers.core.cognition.confidence import confidence
from glia_workers.core.cognition.usage import FULL_WEIGHT, Usage
from glia_workers.core.hdm.regions import UNIT_MAGNITUDE
from glia_workers.core.recall.rank.evidence import Evidence, Shares, spread
from glia_workers.core.recall.rank.ranker import Ranker
from glia_workers.core.recall.rank.searchable import Candidate, Searchable
from glia_workers.core.store.facts.snapshot import FactSnapshot

# A cue is a term of an earlier query that led to a memory.
_MOST_CUED = 40  # memories that are read for the query's cues
_LEAST_COVER = 0.5  # the share of the query's rarity that cues must cover to count
_UNHELPFUL = 0.8  # the share of its score that a memory can lose for a query it did not help with
_FILE_USES = 20  # the number of uses from which a file gains all that it can


class Experience:
    """The record of earlier use, in the fact stores that one query reads."""

    def __init__(self, snapshots: Sequence[FactSnapshot]) -> None:
        self._by_scope = {snapshot.scope: snapshot for snapshot in snapshots}

    def usage_of(self, store: Searchable) -> FactSnapshot | None:
        """Return the fact store that records the use of a store's hits, if any has been used."""
        if snapshot := self._by_scope.get(store.scope):
            with snapshot.guard():
                return snapshot if snapshot.cognition.has_usage else None
        return None

    def has_priors(self, store: Searchable) -> bool:
        """Return whether `weigh` may move a store's hits. Being learned is a prior too."""
        return store.kind == "fact" or self.usage_of(store) is not None

    def add_cues(
        self, store: Searchable, evidence: Evidence, shares: Shares, ranker: Ranker
    ) -> None:
        """Raise the glyphs that the query's words have led to before, and their files."""
        snapshot = self.usage_of(store)
        if snapshot is None:
            return
        with snapshot.guard():
            cued = snapshot.cognition.cued(shares, _MOST_CUED)
        if not cued:
            return
        places = {id: store.locate(id) for id in cued}
        is_cued = np.zeros_like(store.mask)
        is_cued[np.concatenate([where for where, _ in places.values()])] = True
        evidence.include(is_cued)
        among, files = evidence.among, store.corpus.groups
        covered, in_file = np.zeros(len(among)), np.zeros(len(files.keys))
        for id, (where, file) in places.items():
            covered[among.searchsorted(where)] = _cover(cued[id].cues, shares)
            in_file[files.keys == file] += cued[id].uses
        # Queries that merely share a few words are mostly about something else.
        strength = np.clip((np.abs(covered) - _LEAST_COVER) / (1 - _LEAST_COVER), 0, 1) ** 2
        strength *= ranker.cues
        # In proportion to the best match, since facts and code are scored on different scales.
        best = max(float((evidence.total() * store.mask[among]).max(initial=0)), 1.0)
        evidence.parts["cues"] = best * strength * (covered > 0)
        if (covered < 0).any():
            lost = spread(_UNHELPFUL * strength * (covered < 0), among, len(store.mask))
            evidence.factors["cues"] = lambda where: 1 - lost[where]
        file_use = np.minimum(np.log1p(in_file) / math.log1p(_FILE_USES), 1)
        file_factor = 1 + ranker.file_use * file_use
        evidence.factors["file use"] = lambda where: file_factor[files.of[where]]
        evidence.credit_at_least(strength * (covered > 0))

    def weigh(self, ranked: Sequence[Candidate], ranker: Ranker) -> None:
        """Apply priors from use. They are bounded and come last, so they reorder only near ties."""
        for store in dict.fromkeys(candidate.store for candidate in ranked):
            if (snapshot := self._by_scope.get(store.scope)) and self.has_priors(store):
                named = {c.id: c for c in ranked if c.store is store}
                with snapshot.guard():
                    used, born = (
                        snapshot.cognition.usage(named),
                        snapshot.cognition.learned_ticks(named),
                    )
                for id in used.keys() | born.keys():
                    priors = _priors(used.get(id, Usage()), born.get(id), snapshot.cognition.tick)
                    for name, value in priors.items():
                        named[id].multiply(name, 1 + ranker.weight(name) * value)


def _cover(cues: Mapping[str, int], shares: Shares) -> float:
    """Return the share of the query that has led to a memory, from -1 (unhelpful) to 1."""
    return sum(s * max(min(cues.get(t, 0) / FULL_WEIGHT, 1), -1) for t, s in shares.items())


def _priors(usage: Usage, born: int | None, now: int) -> dict[str, float]:
    """Return a memory's priors by the names of their signals. Each is at most 1.

    Being learned activates a fact too, so the newer wins a tie.
    """
    ticks = usage.ticks if born is None else (born, *usage.ticks)
    return {
        "activation": activation.prior(ticks, now),
        "confidence": confidence(usage),
        # Above 1 it adds nothing to the other two. Below 1 it alone tells of unhelpful hits.
        "magnitude": min(math.log(usage.magnitude / UNIT_MAGNITUDE, 4), 0),
    }
