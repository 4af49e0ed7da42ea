"""What a reader asks about a fact's ties: which they are, and what doubt they cast."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from glia_workers.core.model.doubt import ABOUT_GONE, DOUBTFUL, Doubt, together
from glia_workers.core.model.fact import Fact, split_anchor
from glia_workers.core.model.ties import Tie, has_finished_tie, ties_of
from glia_workers.core.recall.annotate.anchors import Anchors
from glia_workers.core.recall.annotate.ties.later_commits import doubt_from_commits
from glia_workers.core.recall.annotate.ties.versions import version_of
from glia_workers.core.store.commits.store import CommitIndex
from glia_workers.core.store.search.corpus import Corpus

if TYPE_CHECKING:
    from glia_workers.core.recall.annotate.ties.code import Code

# Verdicts last as long as one revision of the index, so a warm reader judges a fact once.
_verdicts: WeakKeyDictionary[Corpus, dict[tuple[object, ...], Doubt | None]] = WeakKeyDictionary()


class TiedCode:
    """Judges facts by the code as it is now. It lasts for one read."""

    def __init__(self, anchors: Anchors, commits: CommitIndex | None = None) -> None:
        self._commits = commits
        self._anchors = anchors
        self._files = anchors.files
        self._index = anchors.files.index

    def stored(self, fact: Fact) -> list[str]:
        """Return a fact's own ties or, if it has no finished one, the tie that was made later."""
        if fact.scope == "project" and not has_finished_tie(fact):
            with self._index.guard():
                if (tables := self._index.ties) and (late := tables.of(fact)):
                    return [late]
        return fact.ties

    def facts_with(self, terms: Sequence[str]) -> list[str]:
        """Return the ids of the facts whose later ties have any of these anchor terms."""
        with self._index.guard():
            return tables.facts_with(terms) if (tables := self._index.ties) else []

    def has_later_ties(self) -> bool:
        """Return whether `facts_with` can find anything. It loads the index's search arrays."""

        def look() -> bool:
            return bool((tables := self._index.ties) and tables.has_terms())

        with self._index.guard():
            return self._index.corpus.derived.get((TiedCode, "later ties"), look)

    def doubt(self, fact: Fact, staleness: str | None) -> Doubt | None:
        """Return the doubt that changes to code cast on a fact, whose `ties` are from `stored`.

        A fact that was stated more than once is judged by the statement that fits best. An episode
        is history, which no change makes untrue.
        """
        if fact.layer == "episodic":
            return None
        if not (ties := ties_of(fact.content, fact.ties)):
            if staleness:
                return Doubt(DOUBTFUL if self._anchors.locate(fact) else ABOUT_GONE, staleness)
            return None if fact.about else self._from_commits(fact)
        with self._index.guard():
            versions = [version_of(tie.files, self._files) for tie in ties]
            changed = [
                (tie, version)
                for tie, version in zip(ties, versions, strict=True)
                if version != tie.digest or not all(map(self._exists, tie.paths))
            ]
            if len(changed) < len(ties):
                return None
            found = [self._verdict(fact, *each, is_stale=bool(staleness)) for each in changed]
        least = min(found, key=lambda doubt: doubt.value if doubt else 0)
        return least and together([least, self._from_commits(fact)])

    def _from_commits(self, fact: Fact) -> Doubt | None:
        return doubt_from_commits(fact, self._commits) if self._commits else None

    def _exists(self, path: str) -> bool:
        return os.path.exists(self._files.root / path)  # noqa: PTH110 (it never raises)

    def _verdict(self, fact: Fact, tie: Tie, version: str, *, is_stale: bool) -> Doubt | None:
        from glia_workers.core.recall.annotate.ties import judging  # most reads need none of it

        known = _verdicts.setdefault(self._index.corpus, {})
        key = (fact.id, tie.encoded(), version, is_stale, *map(self._exists, tie.paths))
        if key not in known:
            if not all(map(self._anchors.can_judge, (*tie.files, *tie.paths))):
                return None
            place = self._anchors.locate(fact) if fact.about and fact.anchors else None
            about = judging.About(
                split_anchor(place.about) if place else None, bool(fact.anchors) and not is_stale
            )
            found = judging.judge(fact.content, tie, self._code, about)
            if self._files.unread:  # so much has changed that some of it could not be read
                return found
            known[key] = found
        return known[key]

    @cached_property
    def _code(self) -> "Code":
        from glia_workers.core.recall.annotate.ties.code import Code

        return Code(self._files)
