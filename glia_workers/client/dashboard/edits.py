"""What the page can change. Each is a job in the queue, like any other write."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial

from glia_workers.client.dashboard.routes import Json
from glia_workers.client.memory import Memory
from glia_workers.core.errors import ConflictError
from glia_workers.core.store.facts.records import Learned
from glia_workers.tasks.queue.ledger import JobReport


class Edits:
    """The changes that the page can make.

    Each public method is the route `POST /api/NAME`. A page may be out of date, so a change that
    could undo another's work names a revision.
    """

    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def add(self, content: str, tags: str, layer: str, scope: str) -> Learned:
        """Learn a new fact. `tags` are separated by commas."""
        return self._memory.learn(content, tags=tags, layer=layer, scope=scope)

    def save(
        self,
        id: str,
        scope: str,
        revision: int,
        content: str | None = None,
        tags: str | None = None,
        layer: str | None = None,
    ) -> Json:
        """Save an edit to a fact that is still at `revision`. Only changed fields are given."""
        write = self._memory.relabel if content is None else partial(self._memory.learn, content)
        with _unless_changed("Someone changed this fact while you were editing it."):
            done = write(id=id, tags=tags, layer=layer, scope=scope, if_revision=revision)
        return self._with_can_undo(done, scope)

    def pin(self, id: str, scope: str, pinned: bool) -> Json:
        return self._with_can_undo(self._memory.pin(id, pinned, scope=scope), scope)

    def confirm(self, id: str, scope: str) -> Json:
        return self._with_can_undo(self._memory.confirm(id, scope=scope), scope)

    def forget(self, id: str, scope: str) -> Json:
        """Forget a fact, and return the result with the revision that `undo` must name."""
        self._memory.forget(id, scope=scope)
        last = self._memory.history(id, scope=scope)[-1]
        return self._with_can_undo(
            Learned(id, last.event, last.revision if last.ends_it else None), scope
        )

    def undo(self, id: str, scope: str, revision: int) -> list[str]:
        """Take back a fact's last change, if the fact is still at `revision`."""
        with _unless_changed("This fact has changed since, so nothing was undone."):
            return self._memory.undo(id, scope=scope, if_revision=revision)

    def supersede(self, id: str, scope: str, by: str) -> Json:
        """Resolve a conflict by marking the fact `id` as superseded by the fact `by`."""
        return self._with_can_undo(self._memory.supersede(id, by=by, scope=scope), scope)

    def both_hold(self, id: str, scope: str, others: list[str]) -> Json:
        """Resolve a conflict by recording that the fact and the `others` are all true."""
        return self._with_can_undo(self._memory.both_hold(id, *others, scope=scope), scope)

    def retry(self, id: str | None = None) -> list[JobReport]:
        """Retry one failed job, or all of them, and return those that failed again."""
        return self._memory.retry_jobs() if id is None else self._memory.retry_jobs(id)

    def back_up(self) -> str:
        """Back up the project's facts, and return the backup's path."""
        return self._memory.backup().path

    def _with_can_undo(self, done: Learned, scope: str) -> Json:
        """Return a write's result, with whether the page may offer to undo it.

        It may not if the write changed nothing, as an undo would take back the change before it.
        """
        own = [e for e in self._memory.history(done.id, scope=scope) if e.revision == done.revision]
        return asdict(done) | {"can_undo": any(event.fact or event.ends_it for event in own)}


@contextmanager
def _unless_changed(message: str) -> Iterator[None]:
    """Replace the message of a ConflictError with one that suits the page."""
    try:
        yield
    except ConflictError:
        raise ConflictError(message) from None
