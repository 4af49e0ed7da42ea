"""The methods of `Memory` that list what needs a decision."""

from __future__ import annotations

from typing import TYPE_CHECKING

from glia_workers.client.facade.base import Base

if TYPE_CHECKING:
    from glia_workers.core.recall.views.review.items import ReviewItem


class Reviewing(Base):
    """Lists what needs a decision."""

    def review(self, *, scope: str | None = None) -> list[ReviewItem]:
        """Return what needs a decision, most urgent first."""
        from glia_workers.core.recall.views.review import agenda
        from glia_workers.core.recall.views.review.material import Material

        with self._read({"kind": "fact", "scope": scope}) as reader:
            return agenda.items(Material(self._stores, reader))
