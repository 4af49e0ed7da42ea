"""The items of a review that are about facts."""

from collections.abc import Iterator

from glia_workers.core.model.doubt import DOUBTFUL
from glia_workers.core.recall.views.review import remedies
from glia_workers.core.recall.views.review.items import ReviewedFact, ReviewItem
from glia_workers.core.recall.views.review.material import Material


def doubts(material: Material) -> Iterator[ReviewItem]:
    """Yield an item for each doubtful fact."""
    for fact in material.facts.values():
        if fact.doubt >= DOUBTFUL:
            yield ReviewItem(
                fact.id,
                "doubt",
                fact.doubt,
                fact.doubt_reason or "",
                fact.content,
                fact.scope,
                [ReviewedFact(fact.id, fact.content, fact.at or fact.updated_at)],
                remedies=[remedies.confirm(fact), remedies.replace(fact), remedies.retire(fact)],
            )
