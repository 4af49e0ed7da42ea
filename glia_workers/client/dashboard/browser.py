"""What the dashboard reads beyond `Memory`. It is no part of the public API."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack

from glia_workers.client.dashboard.curator import Curator
from glia_workers.client.dashboard.delivery_judge import DeliveryJudge
from glia_workers.client.dashboard.explorer import Explorer
from glia_workers.core.recall.query.filters import FilterKeywords, Filters
from glia_workers.core.recall.views import paging
from glia_workers.core.recall.views.drift import Drift, drift
from glia_workers.core.recall.views.paging import Census, Page


class Browser(Explorer, Curator, DeliveryJudge):
    """A memory with the further ways of reading that the dashboard needs."""

    def page(
        self,
        *,
        offset: int = 0,
        limit: int = 25,
        stale: bool = False,
        **filters: Unpack[FilterKeywords],
    ) -> Page:
        """Return one page of the facts that `list` gives, newest first, reading only those."""
        wanted = paging.window(offset, limit)
        with self._read(filters) as reader:
            return paging.live(reader, wanted, stale=stale)

    def forgotten(self, *, offset: int = 0, limit: int = 25) -> Page:
        """Return one page of the facts that `undo` can bring back, last forgotten first."""
        with self._read({"kind": "fact"}) as reader:
            return paging.forgotten(reader.facts, paging.window(offset, limit))

    def census(self, **filters: Unpack[FilterKeywords]) -> Census:
        """Count the facts by scope, layer, tier, tag and day, each under the other filters."""
        with self._read({"kind": "fact"}) as reader:
            return paging.census(reader.facts, Filters(**filters))

    def drift(self, id: str) -> Drift | None:
        """Return the code that a fact is about, if any: as it is, and as it was if it changed."""
        fact = self._fact(id, "project")
        fact = replace(fact, about=self._stores.locate(id, "project").fact.about)  # before any move
        with self._read({"kind": "code"}) as reader:
            anchors = reader.annotator.anchors
            return drift(fact, anchors, self.root) if anchors and fact.about else None

    def revisions(self, *, kind: str | None = None) -> tuple[object, ...]:
        """Return a cache key that changes with the facts and the code, or with only one `kind`."""
        with self._read({"kind": kind}) as reader:
            stores = [*reader.facts, *([reader.code] if reader.code and kind != "fact" else [])]
            return tuple((store.epoch, store.revision) for store in stores)

    def skipped(self) -> dict[str, str]:
        """Return why each file that no rule ignores was left out of the index, by its path."""
        with self._read({"kind": "code"}) as reader:
            return reader.code.skipped() if reader.code else {}

    def _for_caller(self, notes: Iterable[str]) -> list[str]:
        """Keep the notes' codes, by which a view chooses among them."""
        return list(notes)
