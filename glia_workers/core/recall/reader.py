"""Opening the stores that a query's filters ask for, each as one consistent snapshot."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from glia_workers.core.errors import DamagedError, GliaError
from glia_workers.core.project import links
from glia_workers.core.project.paths import Project
from glia_workers.core.recall.annotate.fact_status import Annotator
from glia_workers.core.recall.query import as_of
from glia_workers.core.recall.query.filters import FilterKeywords, Filters
from glia_workers.core.recall.rank.code import SearchableCode
from glia_workers.core.recall.rank.facts import SearchableFacts
from glia_workers.core.recall.rank.matcher import Matcher
from glia_workers.core.recall.rank.searchable import Searchable
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.store.commits.store import CommitIndex
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.stores import Stores


@dataclass
class Reader:
    """Everything that one read of the memory can see."""

    facts: list[FactSnapshot]
    code: IndexSnapshot | None  # open even if no code is wanted, to tell whether facts are stale
    filters: Filters
    annotator: Annotator
    commits: CommitIndex
    open_usage: Callable[[], list[FactSnapshot]]  # gives the stores that record how hits were used

    @cached_property
    def searchable_facts(self) -> list[SearchableFacts]:
        """The fact stores that have anything to search."""
        filled = (snapshot for snapshot in self.facts if snapshot.corpus.size)
        return [SearchableFacts(snapshot, self.filters, self.annotator.fact) for snapshot in filled]

    @cached_property
    def searchable_code(self) -> SearchableCode | None:
        """The code index, unless it is empty or the filters exclude code."""
        if self.code and self.filters.wants_code and self.code.corpus.size:
            return SearchableCode(self.code, self.filters.chunks(self.code))
        return None

    @cached_property
    def code_words(self) -> Matcher | None:
        """All of the code index, whatever the filters, to tell which words and names it has."""
        if self.searchable_code:
            return self.searchable_code
        with suppress(DamagedError):  # facts can be read without it
            if self.code and self.code.corpus.size:
                return Matcher(self.code, self.code.corpus.alive)
        return None

    @property
    def searchables(self) -> list[Searchable]:
        """The stores that a query searches. A new kind of hit is added here."""
        return [*self.searchable_facts, *filter(None, [self.searchable_code])]


@contextmanager
def open_reader(project: Project, stores: Stores, keywords: FilterKeywords) -> Iterator[Reader]:
    """Open the stores read-only, for as long as the block lasts. It never waits for a writer."""
    filters = Filters(**keywords)
    if filters.path and ((path := Path(filters.path)).is_absolute() or ".." in path.parts):
        inside = links.indexed_path(project, filters.path)
        filters = replace(filters, path=inside and f"./{inside}")
    wanted = [store for store in stores.existing_facts() if filters.wants_facts(store.scope)]
    with ExitStack() as stack:
        present = [stack.enter_context(store.read()) for store in wanted]
        index = stack.enter_context(stores.index.read_if(filters.wants_code))
        past = [
            stack.enter_context(as_of.changed_since(snapshot, filters.stamp))
            for snapshot in (present if filters.as_of else ())
        ]
        annotator = Annotator(present, index, project.root, stores.commits)
        stack.callback(annotator.branches.close)
        if filters.path and not filters.as_of:
            filters = replace(filters, moved=annotator.moved)
        if _may_be_an_ending(filters.path, project) and not filters.path_matches(index, present):
            filters = replace(filters, at_any_depth=True)
        usage = partial(_usage_of_code, stores, stack) if filters.kind == "code" else present.copy
        yield Reader(present + past, index, filters, annotator, stores.commits, usage)


def _usage_of_code(stores: Stores, stack: ExitStack) -> list[FactSnapshot]:
    """Open the project's facts for their record of use. Code can be searched without it."""
    with suppress(GliaError):
        if stores.facts["project"].exists():
            return [stack.enter_context(stores.facts["project"].read_offline())]
    return []


def _may_be_an_ending(path: str | None, project: Project) -> bool:
    """Return whether a path filter may be only the end of a path, as `fares.ts` may.

    It is whole if it starts with `./`, or if the project has such a file, indexed or not.
    """
    if not path or path.startswith(("./", "*")):
        return False
    return not os.path.lexists(project.root / path)
