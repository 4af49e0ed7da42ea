"""The methods of `Memory` that change a stored fact, or record a verdict on it."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, overload

from glia_workers.client.facade.reading import Reading
from glia_workers.core import limits
from glia_workers.core.errors import InputError
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.validation import draft
from glia_workers.core.store.facts.records import Learned

if TYPE_CHECKING:
    from glia_workers import results
    from glia_workers.core.mutations.amend import Action

_VERDICTS = ("helpful", "unhelpful", "fetched", "reset", "outdated")


class Amending(Reading):
    """Forgets, confirms, relabels and judges facts, and settles their conflicts."""

    def forget(self, *ids: str, purge: bool = False, scope: str | None = None) -> results.Forgotten:
        """Forget facts until `undo`, or with `purge` erase them and their history for good."""
        from glia_workers.core.mutations.amend import Forget
        from glia_workers.tasks.facts import amend

        targets = [amend.locate(self._pipeline, id, scope, live=not purge) for id in ids]
        pipeline = self._pipeline_for(*(scope for scope, _ in targets))
        if purge and targets:
            return amend.purge(pipeline, targets)
        return amend.Forgotten(amend.amend_all(pipeline, targets, Forget()), [])

    def undo(
        self, *ids: str, scope: str | None = None, if_revision: int | None = None
    ) -> list[str]:
        """Take back the last change to these facts or, with none named, the last `forget`.

        Return the ids of the facts that changed. `if_revision` needs exactly one id, and raises
        ConflictError unless that fact is still at that revision.
        """
        from glia_workers.tasks.facts import amend

        return amend.undo(self._pipeline_for(scope), ids, scope, if_revision)

    @overload
    def confirm(self, id: str, *, scope: str | None = None) -> Learned: ...  # type: ignore[overload-overlap]
    @overload
    def confirm(self, id: Iterable[str], *, scope: str | None = None) -> list[Learned]: ...
    def confirm(
        self, id: str | Iterable[str], *, scope: str | None = None
    ) -> Learned | list[Learned]:
        """Record that a fact still holds, for its code as it is now, which ends any doubt.

        Several ids give a list of results. If one of them names no fact, none is confirmed.
        """
        from glia_workers.core.mutations.amend import Confirm
        from glia_workers.tasks.facts import provenance

        named = (self._find(each, scope) for each in ([id] if isinstance(id, str) else id))
        facts = {(fact.scope, fact.id): fact for fact in named}.values()
        actions = [Confirm(**provenance.of_confirmation(self._pipeline, fact)) for fact in facts]
        done = list(map(self._amend, facts, actions))
        return done[0] if isinstance(id, str) else done

    def pin(self, id: str, pinned: bool = True, *, scope: str | None = None) -> Learned:
        """Pin or unpin a fact. Pinned facts come first in the context for starting work."""
        from glia_workers.core.mutations.amend import Pin, Unpin

        return self._amend(self._find(id, scope), Pin() if pinned else Unpin())

    def relabel(
        self,
        id: str,
        *,
        tags: Iterable[str] | None = None,
        layer: str | None = None,
        scope: str | None = None,
        if_revision: int | None = None,
    ) -> Learned:
        """Change a fact's tags or layer. Unlike learning it again, this does not confirm it."""
        from glia_workers.core.mutations.amend import Relabel

        checked = draft({"content": id, "tags": tags, "layer": layer})
        fact = self._find(id, scope)
        if layer and fact.layer == "working":
            raise InputError(f"{id!r} is a working fact; learn it again to make it last")
        action = Relabel(checked.tags, checked.layer, if_revision=if_revision)
        return self._amend(fact, action)

    def link(self, id: str, to: str, *, remove: bool = False, scope: str | None = None) -> Learned:
        """Link a fact to another, or `remove` the link. Exploring follows it in both directions."""
        from glia_workers.core.mutations.amend import Link, Unlink

        fact = self._find(id, scope)
        if remove and to not in fact.links:  # a link can outlast its fact, or never have had one
            with suppress(InputError):
                to = self._find(to, None).id
        elif not remove:
            to = self._find(to, None).id
            limits.require_within("the fact", len({to, *fact.links}), limits.LABELS, "links")
        return self._amend(fact, Unlink(to) if remove else Link(to))

    def outcome(self, id: str, *, worked: bool, scope: str | None = None) -> Learned:
        """Count one success or failure of a procedure."""
        from glia_workers.core.mutations.amend import CountFailure, CountSuccess

        action = CountSuccess() if worked else CountFailure()
        return self._amend(self._find(id, scope), action)

    def end_session(self, session: str) -> list[str]:
        """Clear a session's working facts, and return their ids."""
        from glia_workers.tasks.facts import amend

        if not session:
            raise InputError("name the session to end")
        return amend.end_session(self._pipeline, session)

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
        """Record a verdict on facts or chunks as hits for a query, so that later recalls adapt.

        The verdict is "helpful", "unhelpful", "fetched" (a use with no judgement) or "reset" (take
        back all that use has done to them). Hits that are used together, those in `beside`
        included, are associated with each other.

        "outdated" is for facts, and always waits. It marks each as no longer true, until it is
        confirmed, and as superseded by the fact that updates or contradicts it, if there is one.
        """
        from glia_workers.tasks.facts import conflicts, feedback

        if verdict not in _VERDICTS:
            raise InputError(f"there is no verdict {verdict!r}; choose from {', '.join(_VERDICTS)}")
        names = [ids] if isinstance(ids, str) else ids
        if verdict == "outdated":
            facts = [self._find(id, scope) for id in names]
            return conflicts.outdate(self._pipeline_for(*(fact.scope for fact in facts)), facts)
        hits = [self.fetch(id, scope=scope) for id in names]
        others = [self.fetch(id) for id in beside]
        pipeline = self._pipeline_for(*(hit.scope for hit in hits))
        return feedback.reinforce(pipeline, verdict, hits, query, others, wait=wait)

    def supersede(self, id: str, *, by: str | None = None, scope: str | None = None) -> Learned:
        """Mark a fact as outdated by another: by default, one that updates or contradicts it."""
        from glia_workers.tasks.facts import conflicts

        return conflicts.supersede(self._pipeline_for(scope), id, by, scope)

    def both_hold(self, *ids: str, scope: str | None = None) -> Learned:
        """Say that facts all hold, though they seem to conflict or repeat, until one changes."""
        from glia_workers.tasks.facts import conflicts

        return conflicts.settle(self._pipeline_for(scope), ids, scope)

    def _find(self, id: str, scope: str | None) -> Fact:
        """Return a fact that is about to be changed, even if learning it is still queued."""
        from glia_workers.tasks.facts import amend

        return amend.find(self._pipeline, id, scope)

    def _amend(self, fact: Fact, action: Action) -> Learned:
        """Apply an action to a fact, and wait for the result."""
        from glia_workers.tasks.facts import amend

        return amend.amend(self._pipeline_for(fact.scope), (fact.scope, fact.id), action)
