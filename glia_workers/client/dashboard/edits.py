"""What the page can change. Each is a job in the queue, like any other write."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from glia_workers.client.dashboard.views import Json
from glia_workers.client.memory import Memory
from glia_workers.core.errors import ConflictError
from glia_workers.core.store.facts.records import Learned
from glia_workers.tasks.queue.ledger import JobReport


class Edits:
    """A page may be out of date, so whatever could undo another's work names a revision."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def add(self, content: str, tags: str, layer: str, scope: str) -> Learned:
        return self._memory.learn(content, tags=tags.split(","), layer=layer, scope=scope)

    def save(
        self,
        id: str,
        scope: str,
        revision: int,
        content: str | None = None,
        tags: str | None = None,
        layer: str | None = None,
    ) -> Json:
        """Only what was changed is given."""
        listed = None if tags is None else tags.split(",")
        with _unless_changed("Someone changed this fact while you were editing it."):
            if content is None:
                done = self._memory.relabel(
                    id, tags=listed, layer=layer, scope=scope, if_revision=revision
                )
            else:
                done = self._memory.learn(
                    content, id=id, tags=listed, layer=layer, scope=scope, if_revision=revision
                )
        return self._told(done, scope)

    def pin(self, id: str, scope: str, pinned: bool) -> Json:
        return self._told(self._memory.pin(id, pinned, scope=scope), scope)

    def confirm(self, id: str, scope: str) -> Json:
        return self._told(self._memory.confirm(id, scope=scope), scope)

    def forget(self, id: str, scope: str) -> Json:
        self._memory.forget(id, scope=scope)
        last = self._memory.history(id, scope=scope)[-1]
        return self._told(Learned(id, last.event, last.revision if last.ends_it else None), scope)

    def undo(self, id: str, scope: str, revision: int) -> list[str]:
        with _unless_changed("This fact has changed since, so nothing was undone."):
            return self._memory.undo(id, scope=scope, if_revision=revision)

    def supersede(self, id: str, scope: str, by: str) -> Json:
        return self._told(self._memory.supersede(id, by=by, scope=scope), scope)

    def both_hold(self, id: str, scope: str, others: list[str]) -> Json:
        return self._told(self._memory.both_hold(id, *others, scope=scope), scope)

    def retry(self, id: str | None = None) -> list[JobReport]:
        """One failed job, or all. Returns those that failed again."""
        return self._memory.retry_jobs() if id is None else self._memory.retry_jobs(id)

    def back_up(self) -> str:
        return self._memory.backup().path

    def _told(self, done: Learned, scope: str) -> Json:
        """If it changed nothing, an undo would take back the change before it."""
        own = [e for e in self._memory.history(done.id, scope=scope) if e.revision == done.revision]
        return asdict(done) | {"can_undo": any(event.fact or event.ends_it for event in own)}


@contextmanager
def _unless_changed(message: str) -> Iterator[None]:
    try:
        yield
    except ConflictError:
        raise ConflictError(message) from None
