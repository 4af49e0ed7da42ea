"""What the sources of a review read from."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from glia_workers.core.model.fact import Fact
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.views import listing
from glia_workers.core.recall.views.review.instructions.checkout import Checkout
from glia_workers.core.recall.views.review.items import Pointer
from glia_workers.core.stores import Stores


@dataclass
class Material:
    """One read of a memory, with what several sources need worked out once."""

    stores: Stores
    reader: Reader
    is_counting: bool = False  # if so, a source may leave out detail, and search less far
    window: slice | None = None  # of each store's facts, newest first; None for all of them
    unfinished: set[str] = field(default_factory=set)  # the kinds whose source stopped early
    only: Pointer | None = None  # if given, a source need find no other item than this

    @property
    def is_of_project(self) -> bool:
        """Whether the project is under review, and not only the global facts."""
        return self.reader.filters.scope != "global"

    @cached_property
    def examined(self) -> dict[tuple[str, str], Fact]:
        """The facts under review as they are stored, by scope and id."""
        reader = self.reader
        if only := self.only:
            return {
                (only.scope, f.id): f for id in only.facts if (f := self._stored(only.scope, id))
            }
        if self.window is None:
            for conflicts in reader.annotator.conflicts.values():
                conflicts.all()  # at once, and not fact by fact
            return {(f.scope, f.id): f for f in listing.facts(reader.facts, reader.filters)}
        found: list[Fact] = []
        for store in reader.searchable_facts:
            live = np.flatnonzero(store.mask)
            found += store.facts_at(live[np.argsort(-store.corpus.order[live])][self.window])
        return {(fact.scope, fact.id): fact for fact in found}

    @cached_property
    def facts(self) -> dict[tuple[str, str], Fact]:
        """Those of them that someone here could decide about, with their doubts."""
        facts = map(self.reader.annotator.fact, self.examined.values())
        return {(fact.scope, fact.id): fact for fact in facts if not _needs_no_decision(fact)}

    def fact(self, scope: str, id: str) -> Fact | None:
        """Return a fact that could be decided about, even if it is outside the window."""
        if (self.window is None and not self.only) or (scope, id) in self.examined:
            return self.facts.get((scope, id))
        stored = self._stored(scope, id)
        fact = self.reader.annotator.fact(stored) if stored else None
        return None if fact is None or _needs_no_decision(fact) else fact

    def _stored(self, scope: str, id: str) -> Fact | None:
        conflicts = self.reader.annotator.conflicts.get(scope)
        version = conflicts.standing(id) if conflicts else None
        return version.fact if version else None

    @cached_property
    def checkout(self) -> Checkout:
        return Checkout(self.stores.project.root)

    @cached_property
    def instructions(self) -> dict[str, str]:
        """The text of each instruction file, such as AGENTS.md, by its path."""
        paths = self.checkout.instruction_files() if self.is_of_project else []
        return {path: self.checkout.text(path) for path in paths}


def _needs_no_decision(fact: Fact) -> bool:
    return bool(fact.outdated or fact.superseded_by or fact.unmerged)
