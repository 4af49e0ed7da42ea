"""The methods of `Memory` that give facts to an agent unasked, and say what was given."""

from __future__ import annotations

import time
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from glia_workers.client.facade.base import Base
from glia_workers.client.notices import notices
from glia_workers.core.errors import GliaError, InputError
from glia_workers.core.exchange import brain
from glia_workers.core.recall.reader import Reader

if TYPE_CHECKING:
    from glia_workers import results
    from glia_workers.core.model.occasion import Occasion
    from glia_workers.core.store.deliveries import Delivered

_TIME_TO_COUNT = 0.9  # seconds; with less left, as after a merge, the facts themselves come first
_NOTICE_TOKENS = 200  # of a notice that facts are missing, which may hold two long paths


class Delivering(Base):
    """Answering the events of an agent's client."""

    def deliver(self, occasion: Occasion) -> results.Delivery:
        """Return the facts that an agent should be given on an occasion, framed as notes.

        Most often the text is empty. Each fact is given once to a conversation or a sub-agent,
        until it is compacted, and that does not count as using it. Shared facts that are not
        merged yet, as in a fresh clone, are merged first. Where there is no memory, nothing is
        created.
        """
        from glia_workers.core.recall.delivery.deliver import Delivery, deliver

        self._merge_shared_facts(occasion)
        if not (self.exists or self._stores.conversations.exists()):
            return Delivery()
        with self._read({"kind": "fact"}) as reader:
            remarks = partial(self._remarks_at_start, reader, occasion.deadline)
            return deliver(occasion, reader, self._live, self._meaning, remarks)

    def deliveries(self, *, limit: int = 20) -> list[Delivered]:
        """Return what agents were last given unasked, and why, newest first."""
        if limit < 1:
            raise InputError("the limit must be at least 1")
        return self._live.deliveries.latest(limit)

    def _remarks_at_start(self, reader: Reader, deadline: float | None) -> list[str]:
        """Say if facts are missing and, if there is time to count, how many wait for review."""
        from glia_workers.core.recall.delivery import framing
        from glia_workers.core.recall.views.review import waiting

        missing = notices(self._stores, writing=True)[:1]
        remarks = [framing.phrase(note, _NOTICE_TOKENS) for note in missing]
        has_time = deadline is None or deadline - time.time() > _TIME_TO_COUNT
        if has_time and (count := waiting.count_at_start(self._stores, reader)):
            remarks.append(f"To review: {count:,}. glia_status with review=true lists them.")
        return remarks

    def _merge_shared_facts(self, occasion: Occasion) -> None:
        """Merge the brain file if it is new. If it has a bad line, the stored facts will do."""
        from glia_workers.core.recall.delivery.deliver import owe_start

        project = self._live.project
        if brain.exists(project) and not brain.is_merged(
            project, self._stores.facts["project"].epoch()
        ):
            with suppress(GliaError):
                project.make_folders()
                owe_start(occasion, self._stores)
                from glia_workers.tasks.facts import brain_sync  # which is slow already

                self._pipeline.initialise()
                brain_sync.merge_if_possible(self._pipeline)
