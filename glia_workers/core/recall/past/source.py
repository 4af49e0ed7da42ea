"""What recall asks of a store of the past. A new kind of past implements `PastSource`."""

from typing import Protocol

from glia_workers.core.recall.query.filters import Filters
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.results import Hit, ShownPast


class PastSource(Protocol):
    """A searchable record of one kind of past, such as commits.

    Each method opens its store read-only, and finds nothing if the store does not exist.
    """

    kind: str  # one of `PAST_KINDS`

    def find(self, query: Query, filters: Filters, limit: int, least: float) -> list[Hit]:
        """Return the best hits that pass the filters and score at least `least`, best first.

        A score is from 0 to 1, and is roughly the share of the query that the hit has, with rare
        terms counting more. A hit's content is only the few sentences that matter.
        """

    def newest(self, filters: Filters, limit: int) -> list[Hit]:
        """Return the latest hits that pass the filters, for a query with no words."""

    def show(self, id: str) -> ShownPast | None:
        """Return all that is known of the hit with this id, or None if it is not one of ours."""
