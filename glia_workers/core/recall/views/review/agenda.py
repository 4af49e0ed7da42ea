"""The list of what needs a decision, from each of its sources, most urgent first."""

from collections.abc import Callable, Iterable

from glia_workers.core.recall.views.review import fact_items
from glia_workers.core.recall.views.review.items import ReviewItem
from glia_workers.core.recall.views.review.material import Material

# Each kind of item, with the function that finds those that nobody has settled or dismissed.
SOURCES: dict[str, Callable[[Material], Iterable[ReviewItem]]] = {
    "doubt": fact_items.doubts,
}


def items(material: Material) -> list[ReviewItem]:
    """Return all that needs a decision, most urgent first."""
    found = [item for source in SOURCES.values() for item in source(material)]
    return sorted(found, key=lambda item: -item.urgency)
