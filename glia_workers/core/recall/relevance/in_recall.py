"""What the bar does in a recall: it keeps facts among the first hits, and tells if none is good."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from glia_workers.core.model.doubt import DOUBTFUL
from glia_workers.core.model.note import Note, NoteCode
from glia_workers.core.recall.rank.facts import SearchableFacts
from glia_workers.core.recall.rank.searchable import Candidate
from glia_workers.core.recall.relevance.bar import BAR, Relevance
from glia_workers.core.recall.results import Hit

# The latest place, counted from 1, of the best fact, the second and the third. In a large index
# some chunks always hold more of a question's words than the short fact that answers it.
_PLACES = (3, 4, 5)
_NEAR = -BAR / 2  # the margin of a fact that is worth such a place: one telling word in common
_MOST_OF_THE_QUERY = 0.75  # a hit with this share of the query's rarity is good, however short
JUDGED = 5  # how many hits of each kind are looked at


class Verdict:
    """Judges the first hits of each kind. `known` is the share of the query that any text has."""

    def __init__(
        self, ranked: Sequence[Candidate], relevance: Callable[[], Relevance], *, known: float
    ) -> None:
        self._make_relevance, self._known = relevance, known
        self._facts = [each for each in ranked if each.store.kind == "fact"][:JUDGED]
        self._code = [each for each in ranked if each.store.kind == "code"][:JUDGED]
        self._margins: dict[Candidate, float] = {}

    def is_good(self, hits: Sequence[Hit]) -> bool:
        """Return whether there are hits, and any of the first facts or chunks matched well."""
        return bool(hits) and (
            self._covers(self._code) or self._has_good_fact or self._has_good_code
        )

    def notes(self, hits: Sequence[Hit]) -> list[Note]:
        """Say if nothing matched well, or if only code did and facts were found by their words."""
        if hits and not self.is_good(hits):
            return [Note("nothing matched well; these hits are only the nearest", NoteCode.QUERY)]
        if any(hit.kind == "fact" and not hit.via for hit in hits) and not self._has_good_fact:
            return [Note("no fact matched well; those shown are only the nearest", NoteCode.QUERY)]
        return []

    def with_facts_forward(self, hits: list[Hit], *, explain: bool) -> list[Hit]:
        """Move the best facts up among the first five hits, if they are sound and near the bar.

        They must clear it if some code holds the whole query, which then probably asks for code.
        """
        if not self._code:
            return hits
        least, placed = 0 if self._covers(self._code) else _NEAR, list(hits)
        places = [place for place in _PLACES if place <= len(hits)]
        for fact in self._facts if places else ():
            key = ("fact", fact.store.scope, fact.id)
            at = next((n for n, h in enumerate(placed) if (h.kind, h.scope, h.id) == key), None)
            if at is not None and at < places[0]:
                del places[0]
            elif self._margin(fact) >= least:
                hit = fact.hit(explain=explain) if at is None else placed[at]
                if _is_sound(hit):
                    del placed[-1 if at is None else at]
                    place = places.pop(0) - 1
                    placed.insert(place, _lifted(hit, hits[place].score))
            if not places:
                break
        return placed

    @cached_property
    def _relevance(self) -> Relevance:
        return self._make_relevance()  # many recalls never need it

    @cached_property
    def _has_good_fact(self) -> bool:
        return self._covers(self._facts) or any(self._margin(fact) >= 0 for fact in self._facts)

    @cached_property
    def _has_good_code(self) -> bool:
        chunks = np.array([chunk.position for chunk in self._code], np.intp)
        return bool(self._code) and (
            self._covers(self._code) or self._relevance.has_relevant_code(chunks)
        )

    def _covers(self, candidates: Sequence[Candidate]) -> bool:
        """Return whether one has most of the query. A cue need not be a word of any text."""
        return any(
            each.coverage * (1 if each.parts.get("cues", 0) > 0 else self._known)
            >= _MOST_OF_THE_QUERY
            for each in candidates
        )

    def _margin(self, fact: Candidate) -> float:
        if fact not in self._margins:
            assert isinstance(fact.store, SearchableFacts)
            (judged,) = self._relevance.judge(fact.store, np.array([fact.position]))
            self._margins[fact] = judged.margin
        return self._margins[fact]


def _is_sound(hit: Hit) -> bool:
    """Return whether a fact is in good standing, or leads to a newer one that will go before it."""
    return not hit.unmerged and (hit.doubt < DOUBTFUL or bool(hit.superseded_by or hit.updated_by))


def _lifted(hit: Hit, score: float) -> Hit:
    """Give a hit the score of the one whose place it takes, and explain the difference."""
    lift = round(score - hit.score + (hit.explain or {}).get("reserved place", 0), 4)
    return replace(hit, score=score, explain=hit.explain and hit.explain | {"reserved place": lift})
