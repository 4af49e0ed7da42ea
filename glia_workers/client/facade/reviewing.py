"""The methods of `Memory` that list what needs a decision, and take things off that list."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from glia_workers.client.facade.base import Base
from glia_workers.core.errors import InputError
from glia_workers.core.stores import BackupStores

if TYPE_CHECKING:
    from glia_workers import results
    from glia_workers.tasks.pipeline.pipeline import Progress


class Reviewing(Base):
    """Lists what needs a decision, and dismisses it."""

    def review(
        self,
        *,
        kinds: Collection[str] = (),
        scope: str | None = None,
        limit: int | None = None,
        propose: bool = False,
        scan: bool = True,
        read_only: bool = False,
        progress: Progress | None = None,
    ) -> list[results.ReviewItem]:
        """Return what needs a decision, most urgent first, each with the ways to settle it.

        The `kinds` are "doubt", "conflict", "duplicate", "instruction" and "proposal". With
        `propose`, the configured LLM suggests verdicts. Unless `read_only`, the brain file is
        merged first, and with `scan` the code is indexed, so a fresh clone needs nothing else.
        """
        from glia_workers.core.recall.views.review import agenda, waiting
        from glia_workers.core.recall.views.review.material import Material
        from glia_workers.tasks.admin import review
        from glia_workers.tasks.llm import verdicts

        if limit is not None and limit < 1:
            raise InputError("the limit must be at least 1")
        kinds = agenda.known_kinds([kinds] if isinstance(kinds, str) else kinds)
        endpoint = verdicts.required_endpoint(self._project) if propose else None
        may_write = not read_only and not isinstance(self._stores, BackupStores)
        if may_write and scope != "global" and review.can_refresh(self._stores):
            review.refresh(self._pipeline, scanning=scan and "doubt" in kinds, progress=progress)
        with self._read({"kind": "fact", "scope": scope}) as reader:
            material = Material(self._stores, reader)
            items = agenda.items(material, kinds)
            if may_write and scope is None and len(kinds) == len(agenda.SOURCES):
                waiting.replace_tally(self._stores, reader, items)
            items = agenda.with_diffs(material, items[:limit])
        return verdicts.with_suggestions(endpoint, items) if endpoint else items

    def dismiss(self, *ids: str, scope: str | None = None) -> list[str]:
        """Take items off the review's list without deciding them, and return their ids.

        An item comes back only if its facts or its line are reworded, or its doubt has a new
        reason. A proposal never does. If an id names no item, none is dismissed.
        """
        from glia_workers.core.recall.views.review import agenda
        from glia_workers.core.recall.views.review.material import Material
        from glia_workers.tasks.admin import review

        with self._read({"kind": "fact", "scope": scope}) as reader:
            named = agenda.named(Material(self._stores, reader), ids)
        for item in named:
            review.dismiss(self._pipeline_for(item.scope), item)
        return [item.id for item in named]

    def waiting(self, *, scope: str | None = None) -> results.Waiting:
        """Count what a review would list, without writing, and in about a second at most."""
        from glia_workers.core.recall.views.review import waiting

        with self._read({"kind": "fact", "scope": scope}) as reader:
            return waiting.count(self._stores, reader)

    def review_notes(self) -> list[str]:
        """Return what a review cannot see here, such as the history that a shallow clone lacks."""
        from glia_workers.core.recall.views.review.instructions import lines

        return lines.notes(self.root)
