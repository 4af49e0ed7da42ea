"""How the dashboard changes a memory: only as it was seen, and so that it can be undone.

This is no part of the public API.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from glia_workers.client.dashboard.seen import ChangedError, Present, Seen
from glia_workers.client.memory import Memory
from glia_workers.core.errors import ConflictError, DamagedError, FormatError, InputError
from glia_workers.core.model.fact import Fact
from glia_workers.core.project.paths import require_scope
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.views.review import agenda
from glia_workers.core.recall.views.review.evidence import Evidence, evidence
from glia_workers.core.recall.views.review.instructions import dismissed
from glia_workers.core.recall.views.review.items import Pointer, ReviewItem
from glia_workers.core.recall.views.review.material import Material
from glia_workers.core.store.facts.records import Learned
from glia_workers.tasks.admin import review
from glia_workers.tasks.facts import decisions
from glia_workers.tasks.facts.decisions import Effect
from glia_workers.tasks.jobs.decision import Decision, Grounds
from glia_workers.tasks.pipeline.pipeline import Pipeline

Plan = Callable[[Pipeline], Decision]

_NOT_DONE = "Nothing was done, because this has changed since it was shown."
_NOT_UNDONE = "Nothing was done, because this has changed again since."


@dataclass(frozen=True, slots=True)
class Receipt:
    """What an action did. The page keeps it, and sends it back to have the action undone."""

    scope: str
    effects: list[Effect]  # on facts
    dismissed: ReviewItem | None = None  # a proposal or a line that it took off the list
    reopened: ReviewItem | None = None  # or that it put back


class Curator(Memory):
    """A memory that acts on what a person has seen of it."""

    def present(self, id: str, scope: str | None, *, with_code: bool = True) -> Present:
        """Return a fact as it is now, even if it is forgotten."""
        version = self._stores.locate(id, scope, live=False)
        if not (version.live and with_code):
            return Present(version.fact, version.live, Evidence())
        with self._read({"kind": "fact"}) as reader:
            return _with_code(reader.annotator.fact(version.fact), reader)

    def agenda(self) -> list[ReviewItem]:
        """Return what `review` lists, without writing and without the changed lines of facts."""
        with self._read({"kind": "fact"}) as reader:
            return agenda.items(Material(self._stores, reader))

    def agenda_state(self) -> tuple[object, ...]:
        """Return a cache key that changes with the proposals and the dismissed lines."""
        store, revision = self._stores.conversations, None
        if store.exists():
            with suppress(DamagedError, FormatError), store.read() as snapshot:
                revision = snapshot.revision
        return revision, dismissed.ids(self.root)

    def item(self, pointer: Pointer) -> tuple[ReviewItem | None, list[Present]]:
        """Return an item of the review as it is now, if it still waits, and its facts."""
        with self._read({"kind": "fact"}) as reader:
            item = agenda.again(Material(self._stores, reader), pointer)
            stores = [store for store in reader.facts if store.scope == pointer.scope]
            ids = [fact.id for fact in item.facts] if item else []
            versions = filter(None, (store.version(id) for store in stores for id in ids))
            return item, [_with_code(reader.annotator.fact(v.fact), reader) for v in versions]

    def require_waiting(self, seen: ReviewItem) -> ReviewItem:
        """Return an item as it is now. Raise ChangedError unless it waits, and says the same."""
        with self._read({"kind": "fact"}) as reader:
            item = agenda.again(Material(self._stores, reader), Pointer.to(seen))
        if item is None:
            raise ChangedError("Nothing was done, because this no longer waits for a decision.")
        # A fact's item is judged by its facts, and saying a thing again changes no proposal.
        parts = {"proposal": ["content"], "instruction": ["reason", "diff"]}.get(item.kind, [])
        if any(getattr(item, part) != getattr(seen, part) for part in parts):
            raise ChangedError(_NOT_DONE)
        return item

    def decide(
        self, scope: str, seen: Sequence[Seen], plan: Plan
    ) -> tuple[Learned, Receipt | None]:
        """Carry out what `plan` returns, or raise ChangedError if anything differs from `seen`.

        That is checked before planning, so that no plan vouches for other code than was shown, and
        again by the commit.
        """
        pipeline = self._pipeline_for(require_scope(scope))
        grounds = self._grounds(scope, seen)
        try:
            done, effects = decisions.carry_out(pipeline, scope, plan(pipeline), grounds)
        except (ConflictError, InputError) as error:
            self._grounds(scope, seen)  # which says what has changed, if that can be shown
            if isinstance(error, ChangedError | InputError):
                raise
            raise ChangedError(_NOT_DONE) from error
        return done, Receipt(scope, effects) if effects else None

    def set_aside(self, item: ReviewItem) -> None:
        """Take a proposal or a line off the review's list."""
        review.dismiss(self._pipeline, item)

    def take_back(self, receipt: Receipt) -> Receipt:
        """Undo an action, and return the receipt of that. Taking that one back is a redo."""
        scope, effects = require_scope(receipt.scope), receipt.effects
        waiting = self.require_waiting(receipt.reopened) if receipt.reopened else None
        try:
            if effects:
                effects = decisions.take_back(self._pipeline_for(scope), scope, effects)
        except ConflictError as error:
            left = [Seen(effect.id, effect.revision) for effect in effects]
            raise ChangedError(_NOT_UNDONE, self._compared(scope, left)[1]) from error
        if waiting:
            self.set_aside(waiting)
        if receipt.dismissed:
            review.reopen(self._pipeline, receipt.dismissed)
        return replace(receipt, effects=effects, dismissed=waiting, reopened=receipt.dismissed)

    def _grounds(self, scope: str, seen: Sequence[Seen]) -> Grounds:
        """Return what a commit must find unchanged, or raise ChangedError if it is not so now."""
        now, changes = self._compared(scope, seen)
        if changes:
            raise ChangedError(_NOT_DONE, changes)
        hashes = {path: hash for each in now for path, hash in each.evidence.hashes.items()}
        return Grounds({each.fact.id: each.fact.revision for each in now}, hashes)

    def _compared(
        self, scope: str, seen: Sequence[Seen]
    ) -> tuple[list[Present], list[dict[str, object]]]:
        """Return some facts as they are now, and how each differs that is not as it was seen."""
        now = [self.present(each.id, scope, with_code=bool(each.code)) for each in seen]
        return now, [
            present.changes_since(then, self.history(then.id, scope=scope))
            for present, then in zip(now, seen, strict=True)
            if not present.is_as(then)
        ]


def _with_code(annotated: Fact, reader: Reader) -> Present:
    return Present(annotated, True, evidence(annotated, reader.annotator.anchors))
