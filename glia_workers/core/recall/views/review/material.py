"""What the sources of a review read from."""

from dataclasses import dataclass, field
from functools import cached_property

from glia_workers.core.model.fact import Fact
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.views import listing
from glia_workers.core.recall.views.review.instructions.checkout import Checkout
from glia_workers.core.stores import Stores


@dataclass
class Material:
    """One read of a memory, with what several sources need worked out once."""

    stores: Stores
    reader: Reader
    is_counting: bool = False  # if so, a source may leave out detail, and search less far
    unfinished: set[str] = field(default_factory=set)  # the kinds whose source stopped early

    @property
    def is_of_project(self) -> bool:
        """Whether the project is under review, and not only the global facts."""
        return self.reader.filters.scope != "global"

    @cached_property
    def facts(self) -> dict[tuple[str, str], Fact]:
        """The facts that someone here could decide about, with their doubts, by scope and id."""
        reader = self.reader
        for conflicts in reader.annotator.conflicts.values():
            conflicts.all()  # at once, and not fact by fact
        facts = map(reader.annotator.fact, listing.facts(reader.facts, reader.filters))
        return {(f.scope, f.id): f for f in facts if not _needs_no_decision(f)}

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
