"""The part of `Memory` that learns from use, resolves conflicts and ages."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from glia_workers.client.reading import Reading
from glia_workers.core.errors import InputError
from glia_workers.core.store.facts.records import Learned

if TYPE_CHECKING:
    from glia_workers.tasks.pipeline.pipeline import Progress
    from glia_workers.tasks.upkeep.think import Thought

_VERDICTS = ("helpful", "unhelpful", "fetched", "reset")


class Adapting(Reading):
    def feedback(
        self,
        ids: str | Iterable[str],
        verdict: str = "helpful",
        *,
        query: str | None = None,
        beside: Iterable[str] = (),
        scope: str | None = None,
        wait: bool = True,
    ) -> list[Learned]:
        """Judge facts or chunks as hits for a query. They are bound to each other, and to `beside`.

        "fetched" is a use with no judgement, and "reset" takes back all that use has done to them.
        """
        from glia_workers.tasks.facts import feedback

        if verdict not in _VERDICTS:
            raise InputError(f"there is no verdict {verdict!r}; choose from {', '.join(_VERDICTS)}")
        hits = [self.fetch(id, scope=scope) for id in ([ids] if isinstance(ids, str) else ids)]
        others = [self.fetch(id) for id in beside]
        return feedback.reinforce(self._pipeline, verdict, hits, query, others, wait=wait)

    def supersede(self, id: str, *, by: str | None = None, scope: str | None = None) -> Learned:
        """Mark a fact as outdated by another: by default, the newest that it conflicts with."""
        from glia_workers.tasks.facts import conflicts

        return conflicts.supersede(self._pipeline, id, by, scope)

    def both_hold(self, *ids: str, scope: str | None = None) -> Learned:
        """Dismiss a conflict, until one of its facts is reworded."""
        from glia_workers.tasks.facts import conflicts

        return conflicts.settle(self._pipeline, ids, scope)

    def think(self, *, progress: Progress | None = None) -> Thought:
        """Finish queued facts, merge the snapshot, place facts in tiers, and find duplicates."""
        from glia_workers.tasks.upkeep import think

        return think.think(self._pipeline, progress)
