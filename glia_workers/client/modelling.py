"""The part of `Memory` that uses the optional models."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from glia_workers.client.reading import Reading
from glia_workers.core.errors import InputError
from glia_workers.core.recall.query.filters import FilterKeywords

if TYPE_CHECKING:
    from glia_workers.core.recall.views.answers import Answer
    from glia_workers.tasks.jobs.embed import Embeddings


class Modelling(Reading):
    def ask(self, question: str, **filters: Unpack[FilterKeywords]) -> Answer:
        """An answer that cites its hits: by the configured LLM, or else quoted from them."""
        from glia_workers.tasks.llm import ask

        found = self.recall(question, explain=True, **filters)
        answer = ask.answer(self._project, question, found.hits)
        return replace(answer, notes=[*found.notes, *answer.notes])

    def embeddings(
        self,
        action: str = "status",
        *,
        model: str | None = None,
        weights: str | None = None,
        pooling: str | None = None,
        query_prefix: str | None = None,
        passage_prefix: str | None = None,
    ) -> Embeddings:
        """Turn semantic recall "on" or "off". Workers, or `think`, then do the embedding."""
        from glia_workers.tasks.jobs import embed
        from glia_workers.tasks.upkeep import model_jobs

        how = {"weights": weights, "pooling": pooling}
        how |= {"query_prefix": query_prefix, "passage_prefix": passage_prefix}
        if action not in ("on", "off", "status"):
            raise InputError(f"there is no action {action!r}; choose from on, off, status")
        if action != "on" and any(value is not None for value in (model, *how.values())):
            raise InputError("a model and its options go only with `on`")
        if action == "on":
            self._pipeline.initialise()
            embed.turn_on(self._live, model, **how)
            model_jobs.queue_embedding(self._pipeline)
        elif action == "off":
            embed.turn_off(self._live)
        return embed.state(self._stores)
