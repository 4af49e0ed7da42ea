"""The methods of `Memory` for what conversations propose as facts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from glia_workers.client.facade.learning import Learning
from glia_workers.core.errors import InputError

if TYPE_CHECKING:
    from glia_workers.core.store.facts.records import Learned


class Proposing(Learning):
    """Accepts proposals, and asks for more. `review` lists them, and `dismiss` declines them."""

    def accept(self, *ids: str, content: str | None = None) -> list[Learned]:
        """Learn these proposals as facts of the project, or one of them in the words `content`.

        If an id names no proposal that waits, none is accepted.
        """
        from glia_workers.core.recall.views.review import agenda, proposals
        from glia_workers.core.recall.views.review.material import Material
        from glia_workers.tasks.admin import review

        if content is not None and len(ids) != 1:
            raise InputError("other words need exactly one id")
        with self._read({"kind": "fact"}) as reader:
            named = agenda.named(Material(self._stores, reader), ids)
        if others := [item.id for item in named if item.kind != proposals.KIND]:
            raise InputError(f"{others[0]!r} is no proposal; `glia review` says how to settle it")
        learned = []
        for item in named:
            origin, text = item.origins[0], item.content if content is None else content
            learned.append(self.learn(text, source=origin.id, author=origin.model or "user"))
            review.dismiss(self._pipeline, item)  # or forgetting the fact would bring it back
        return learned

    def draw_lessons(self, *, to_cloud: bool = False) -> int:
        """Have the configured LLM read the latest conversations, and return how many were new.

        Its lessons become proposals. A model that is not on this machine needs `to_cloud`.
        """
        from glia_workers.tasks.upkeep import lessons

        return lessons.draw(self._pipeline, to_cloud=to_cloud)
