"""What the bar does in a recall: it keeps facts among the first hits, and tells if none is good."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from glia_workers.core.model.note import Note, NoteCode
from glia_workers.core.recall.rank.facts import SearchableFacts
from glia_workers.core.recall.rank.searchable import Candidate
from glia_workers.core.recall.relevance.bar import BAR, Relevance

# The latest place, counted from 1, of the best fact, the second and the third. In a large index
# some chunks always hold more of a question's words than the short fact that answers it.
_PLACES = (3, 4, 5)
_NEAR = -BAR / 2  # the margin of a fact that is worth such a place: one telling word in common
_MOST_OF_THE_QUERY = 0.75  # a hit with this share of the query's rarity is good, however short
_FIRST = 3  # how many hits of each kind are looked at


class Verdict:
    """Judges the first hits of each kind. `known` is the share of the query that any text has."""

    def __init__(
        self, ranked: Sequence[Candidate], relevance: Callable[[], Relevance], *, known: float
    ) -> None:
        self._relevance, self._known = cache(relevance), known  # many recalls never need it
        self._facts = [each for each in ranked if each.store.kind == "fact"][:_FIRST]
        self._code = [each for each in ranked if each.store.kind == "code"][:_FIRST]
        self._margins: dict[Candidate, float] = {}

    def notes(self, shown: Sequence[Candidate]) -> list[Note]:
        """Say if nothing matched well, or if only code did and facts are shown all the same."""
        has_facts = any(each.store.kind == "fact" for each in shown)
        if not shown or (self._has_good_fact() if has_facts else self._has_good_code()):
            return []
        if has_facts and self._has_good_code():
            return [Note("no fact matched well; those shown are only the nearest", NoteCode.QUERY)]
        if not has_facts and self._has_good_fact():
            return []
        return [Note("nothing matched well; these hits are only the nearest", NoteCode.QUERY)]

    def bring_facts_forward(self, ranked: list[Candidate]) -> None:
        """Move the best facts up among the first five hits, if they are near the bar.

        They must clear it if some code holds the whole query, which then probably asks for code.
        """
        least = 0 if self._covers(self._code) else _NEAR
        if all(
            ranked.index(fact) < place for fact, place in zip(self._facts, _PLACES, strict=False)
        ):
            return
        worthy = [fact for fact in self._facts if self._margin(fact) >= least]
        for fact, place in zip(worthy, _PLACES, strict=False):
            if ranked.index(fact) >= place:
                ranked.remove(fact)
                lift = ranked[place - 1].score - fact.score
                fact.parts["reserved place"] = fact.parts.get("reserved place", 0) + lift
                ranked.insert(place - 1, fact)

    def _has_good_fact(self) -> bool:
        return self._covers(self._facts) or any(self._margin(fact) >= 0 for fact in self._facts)

    def _has_good_code(self) -> bool:
        chunks = np.array([chunk.position for chunk in self._code], np.intp)
        return bool(self._code) and (
            self._covers(self._code) or self._relevance().has_relevant_code(chunks)
        )

    def _covers(self, candidates: Sequence[Candidate]) -> bool:
        return any(each.coverage * self._known >= _MOST_OF_THE_QUERY for each in candidates)

    def _margin(self, fact: Candidate) -> float:
        if fact not in self._margins:
            assert isinstance(fact.store, SearchableFacts)
            (judged,) = self._relevance().judge(fact.store, np.array([fact.position]))
            self._margins[fact] = judged.margin
        return self._margins[fact]
