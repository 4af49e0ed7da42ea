"""What the page can do to facts, and to the items of a review."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial

from glia_workers.client.dashboard import typed_tags
from glia_workers.client.dashboard.curator import Curator, Plan, Receipt
from glia_workers.client.dashboard.routes import Json
from glia_workers.client.dashboard.seen import ChangedError, Seen
from glia_workers.core.errors import ConflictError, InputError
from glia_workers.core.model.fact import Draft, Fact
from glia_workers.core.model.validation import draft
from glia_workers.core.mutations.amend import Action, Confirm, Forget, Pin, Relabel, Undo, Unpin
from glia_workers.core.mutations.decision import state_at
from glia_workers.core.recall.views.review.items import ReviewItem
from glia_workers.tasks.admin import review
from glia_workers.tasks.facts import amend, anchors, conflicts, learn, provenance, replacing
from glia_workers.tasks.jobs.decision import Decision
from glia_workers.tasks.pipeline.pipeline import Pipeline

Shown = list[Seen] | None  # the facts that were on the screen, in the scope of the action


class FactEdits:
    """The routes that change facts.

    Each is refused if anything differs from what was `seen`. Its result has a `receipt`, with which
    `take_back` undoes it.
    """

    def __init__(self, memory: Curator) -> None:
        self._memory = memory

    def add(
        self,
        content: str,
        tags: str,
        layer: str,
        scope: str,
        replaces: str | None = None,
        seen: Shown = None,
    ) -> Json:
        """Learn a new fact. One that `replaces` another is about the same code, if that exists."""
        given = {"content": content, "tags": typed_tags.parse(tags), "layer": layer}

        def plan(pipeline: Pipeline, checked: Draft) -> Decision:
            about = self._lasting_place(pipeline, replaces, scope) if replaces else None
            stated = provenance.with_provenance(pipeline, checked, scope, about, None)
            new, olds = replacing.checked(pipeline, stated, replaces, scope)
            return Decision(draft=new, replaces=olds)

        return self._write(scope, seen, given, plan)

    def save(
        self,
        id: str,
        scope: str,
        revision: int,
        content: str | None = None,
        tags: str | None = None,
        layer: str | None = None,
        claims: list[str] | None = None,
        seen: Shown = None,
    ) -> Json:
        """Save an edit to a fact that is still at `revision`. Only changed fields are given.

        A refusal has `tags`: the fact's present ones, with this edit's changes to them.
        """
        events = self._memory.history(id, scope=scope)
        edited = state_at(events, revision)[0] or Fact(id, id)  # which will be refused
        typed = None if tags is None else typed_tags.parse(tags, edited.tags)
        given = {"id": id, "content": edited.content if content is None else content}
        labels = {
            "tags": typed,
            "layer": layer,
            "claims": edited.claims if claims is None else claims,
        }

        def plan(pipeline: Pipeline, checked: Draft) -> Decision:
            fact = amend.find(pipeline, id, scope)
            if layer and fact.layer == "working":
                raise InputError(f"{id!r} is a working fact; learn it again to make it last")
            if content is None and claims is None:
                return Decision([(fact.id, Relabel(checked.tags, checked.layer))])
            if not pipeline.stores.facts[scope].peek(fact.id):
                raise ConflictError(f"{id!r} has expired")
            return Decision(draft=provenance.with_provenance(pipeline, checked, scope, None, None))

        try:
            return self._write(scope, seen or [Seen(id, revision)], given | labels, plan)
        except ChangedError as error:
            theirs = self._memory.present(id, scope, with_code=False).fact.tags
            ours = edited.tags if typed is None else typed
            error.details["tags"] = typed_tags.merged(edited.tags, ours, theirs)
            raise

    def pin(self, id: str, scope: str, pinned: bool, seen: Shown = None) -> Json:
        return self._amend(id, scope, seen, lambda *_: Pin() if pinned else Unpin())

    def confirm(self, id: str, scope: str, seen: Shown = None) -> Json:
        return self._amend(id, scope, seen, lambda *to: Confirm(**provenance.of_confirmation(*to)))

    def forget(self, id: str, scope: str, seen: Shown = None) -> Json:
        return self._amend(id, scope, seen, lambda *_: Forget())

    def outdate(self, id: str, scope: str, seen: Shown = None) -> Json:
        """Mark a fact as no longer true."""
        return self._amend(id, scope, seen, lambda p, fact: conflicts.outdating(p.stores, fact))

    def supersede(self, id: str, scope: str, by: str, seen: Shown = None) -> Json:
        """Resolve a conflict, or merge duplicates, by marking `id` as superseded by `by`."""
        return self._amend(id, scope, seen, partial(conflicts.superseding, by=by))

    def both_hold(self, id: str, scope: str, others: list[str], seen: Shown = None) -> Json:
        """Resolve a conflict by recording that the fact and the `others` are all true."""

        def plan(pipeline: Pipeline) -> Decision:
            return Decision(list(conflicts.settling(pipeline, [id, *others], scope)[1].items()))

        return self._decide(scope, seen, plan)

    def step_back(self, id: str, scope: str, seen: list[Seen]) -> Json:
        """Take back a fact's last change, whoever made it. That restores a forgotten fact."""
        return self._decide(scope, seen, lambda _: Decision([(id, Undo())]))

    def dismiss(self, item: ReviewItem, seen: list[Seen]) -> Json:
        """Take an item off the review's list without deciding it."""

        def plan(_: Pipeline) -> Decision:
            now = self._memory.require_waiting(item)
            return Decision([(now.facts[0].id, review.dismissing(now))])

        if item.facts:
            return self._decide(item.scope, seen, plan)
        self._memory.set_aside(now := self._memory.require_waiting(item))
        return {"status": "dismissed", "receipt": Receipt(now.scope, [], dismissed=now)}

    def accept(self, item: ReviewItem, content: str | None = None, tags: str = "") -> Json:
        """Learn a proposal as a fact, in its own words or in `content`."""
        if item.kind != "proposal":
            raise InputError(f"{item.id!r} is no proposal")
        now = self._memory.require_waiting(item)
        origin, text = now.origins[0], now.content if content is None else content
        given = {"content": text, "source": origin.id, "author": origin.model or "user"}

        def plan(pipeline: Pipeline, new: Draft) -> Decision:
            return Decision(draft=provenance.with_provenance(pipeline, new, now.scope, None, None))

        done = self._write(now.scope, None, {**given, "tags": typed_tags.parse(tags)}, plan)
        self._memory.set_aside(now)  # or forgetting the fact would bring the proposal back
        if isinstance(receipt := done["receipt"], Receipt):
            done["receipt"] = replace(receipt, dismissed=now)
        return done

    def undo(self, id: str, scope: str, revision: int) -> list[str]:
        """Take back a fact's last change, if the fact is still at `revision`."""
        return self._memory.undo(id, scope=scope, if_revision=revision)

    def _amend(
        self, id: str, scope: str, seen: Shown, action: Callable[[Pipeline, Fact], Action]
    ) -> Json:
        def plan(pipeline: Pipeline) -> Decision:
            fact = amend.find(pipeline, id, scope)
            return Decision([(fact.id, action(pipeline, fact))])

        return self._decide(scope, seen, plan)

    def _write(
        self,
        scope: str,
        seen: Shown,
        given: Mapping[str, object],
        plan: Callable[[Pipeline, Draft], Decision],
    ) -> Json:
        """Check and redact what was typed, and decide with it. `redacted` tells of any loss."""
        checked = draft(given)
        done = self._decide(scope, seen, lambda pipeline: plan(pipeline, checked))
        return done | {"redacted": next(iter(learn.redaction_notes(given, checked)), None)}

    def _decide(self, scope: str, seen: Shown, plan: Plan) -> Json:
        done, receipt = self._memory.decide(scope, seen or [], plan)
        return asdict(done) | {"can_undo": receipt is not None, "receipt": receipt}

    def _lasting_place(self, pipeline: Pipeline, id: str, scope: str) -> str | None:
        """Return the code that a fact is about, as it is now called, unless it is gone."""
        if about := self._memory.present(id, scope).fact.about:
            with suppress(InputError):
                return str(anchors.resolve(pipeline, about, scope)["about"])
        return None
