"""What the page can ask. Nothing here writes."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from glia_workers.client.dashboard import differences
from glia_workers.client.dashboard.browser import Browser
from glia_workers.client.dashboard.code_views import CodeViews
from glia_workers.client.dashboard.delivery_routes import DeliveryViews
from glia_workers.client.dashboard.past_views import PastViews
from glia_workers.client.dashboard.review_views import ReviewViews, shown_code
from glia_workers.client.dashboard.routes import PREVIEW, Json, Offset
from glia_workers.client.dashboard.search_views import SearchViews
from glia_workers.core.errors import InputError
from glia_workers.core.model.fact import Fact
from glia_workers.core.mutations.amend import earlier_state
from glia_workers.core.project.paths import SCOPES
from glia_workers.core.text import times

Value = TypeVar("Value")

_FACTS, _REVIEWS, _ROWS = 25, 10, 12  # how many of each a page holds
_TAGS = 200  # the most tags that the census lists
_KEPT_SECONDS = 600  # the longest that a cached result is used


class Views(SearchViews, CodeViews, PastViews, ReviewViews, DeliveryViews):
    """The questions that the page can ask. Each public method is the route `GET /api/NAME`.

    The page no longer asks for `stale`, `conflicts` or `chunk`, but release 0.1.0 promised them.
    """

    def __init__(self, memory: Browser, background: Browser) -> None:
        super().__init__(memory, background)
        self._cache: dict[str, tuple[object, Any]] = {}
        self._cache_lock = threading.Lock()

    def project(self) -> Json:
        """Return the project's name and path, and the notes about its memory."""
        root = self._memory.root
        return {"name": root.name, "path": str(root), "notes": self._memory.notes()}

    def facts(
        self,
        offset: Offset = 0,
        show: str | None = None,
        scope: str | None = None,
        layer: str | None = None,
        tier: str | None = None,
        tags: str = "",
    ) -> Json:
        """Return a page of facts, newest first. `show` may be "pinned" or "forgotten"."""
        if show == "forgotten":
            page = self._memory.forgotten(offset=offset, limit=_FACTS)
        else:
            page = self._memory.page(
                offset=offset,
                limit=_FACTS,
                pinned=show == "pinned",
                scope=scope,
                layer=layer,
                tier=tier,
                tags=tags,
            )
        return {"facts": list(map(_preview, page.facts)), "total": page.total, "size": _FACTS}

    def census(
        self,
        scope: str | None = None,
        layer: str | None = None,
        tier: str | None = None,
        tags: str = "",
        pinned: bool = False,
    ) -> object:
        """Return how many facts there are of each sort, under the other filters."""
        count = partial(
            self._background.census, scope=scope, layer=layer, tier=tier, tags=tags, pinned=pinned
        )
        is_filtered = scope or layer or tier or tags or pinned
        counted = count() if is_filtered else self._cached("census", "fact", count)
        # Pairs, because JavaScript would move a tag such as "404" to the front of an object.
        return asdict(counted) | {"tags": list(islice(counted.tags.items(), _TAGS))}

    def fact(self, id: str, scope: str | None = None, offset: Offset = 0) -> Json:
        """Return one fact, live or forgotten, with its code and a page of its history."""
        # Read first, so that an action is refused if anything below shows a later state.
        present = self._memory.present(id, scope)
        fact, is_gone = present.fact, not present.is_live
        if not fact.content:
            raise InputError(f"the text of {id!r} was purged")
        events = self._memory.history(fact.id, scope=fact.scope)
        has_expired = fact.expires and times.seconds(fact.expires) <= time.time()
        return shown_code(present) | {
            "fact": fact,
            "state": "forgotten" if is_gone else "expired" if has_expired else "live",
            "can_undo": earlier_state(events) is not None,
            "code": None if is_gone else _code_of(fact, self._memory),
            "history": differences.history(events, offset, _ROWS),
            "total": len(events),
            "size": _ROWS,
        }

    def stale(self, offset: Offset = 0) -> Json:
        """Return a page of stale facts, each with the change to its code."""
        every = partial(self._background.page, limit=10**9, stale=True)
        found = self._cached("stale", None, every).facts
        items = [
            {"fact": _preview(fact), "code": _code_of(fact, self._background)}
            for fact in found[offset : offset + _REVIEWS]
        ]
        return {"items": items, "total": len(found), "size": _REVIEWS}

    def conflicts(self, offset: Offset = 0) -> Json:
        """Return a page of conflicts, with the words that differ marked."""
        found = self._cached("conflicts", "fact", self._background.conflicts)
        items = [
            asdict(replace(each, facts=list(map(_preview, each.facts))))
            | {"marked": differences.side_by_side(each.facts)}
            for each in found[offset : offset + _REVIEWS]
        ]
        return {"items": items, "total": len(found), "size": _REVIEWS}

    def status(self) -> Json:
        """Return what `glia status` reports, and some of the failed jobs."""
        failed = self._memory.jobs(state="failed", limit=_ROWS)
        shortened = [replace(job, content=job.content and job.content[:PREVIEW]) for job in failed]
        return asdict(self._memory.status(review=False)) | {"failed": shortened}

    def storage(self) -> Json:
        """Return the counts and sizes of the stores, and the backups, newest first."""
        backups = [b for scope in SCOPES for b in self._background.backups(scope=scope)]
        backups.sort(key=lambda backup: backup.created_at, reverse=True)
        return {"stats": self._background.stats(), "backups": backups}

    def skipped(self, offset: Offset = 0, reason: str | None = None) -> Json:
        """Return a page of the files left out of the index, and how many each reason covers."""
        files = self._memory.skipped()
        chosen = [pair for pair in files.items() if reason in (None, pair[1])]
        return {
            "files": chosen[offset : offset + _ROWS],
            "reasons": Counter(files.values()).most_common(),
            "total": len(chosen),
            "size": _ROWS,
        }

    def _cached(self, name: str, kind: str | None, compute: Callable[[], Value]) -> Value:
        """Return a cached result, or compute it if the facts or code have changed.

        With `kind` "fact", only the facts count. A result also lapses after `_KEPT_SECONDS`,
        because a fact may have expired.
        """
        with self._cache_lock:
            key = self._memory.revisions(kind=kind), time.monotonic() // _KEPT_SECONDS
            if self._cache.get(name, (None,))[0] != key:
                self._cache[name] = key, compute()
            value: Value = self._cache[name][1]
            return value


def _code_of(fact: Fact, memory: Browser) -> Json | None:
    """Return the code that a project's fact is about, with its changes, or None if it has none."""
    drift = memory.drift(fact.id) if fact.about and fact.scope == "project" else None
    return differences.code(drift) if drift else None


def _preview(fact: Fact) -> Fact:
    """Return a fact with its text shortened for a list."""
    text = fact.content
    return fact if len(text) <= PREVIEW else replace(fact, content=f"{text[:PREVIEW]}…")
