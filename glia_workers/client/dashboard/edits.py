"""What the page can change. Each is a job in the queue, like any other write."""

from glia_workers.client.memory import Memory
from glia_workers.core.errors import ConflictError
from glia_workers.core.store.records import Learned
from glia_workers.tasks.ledger import JobReport


class Edits:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def save(
        self,
        content: str,
        tags: str,
        layer: str,
        scope: str,
        id: str | None = None,
        revision: int | None = None,
    ) -> Learned:
        """A new fact, or the one with this id if it is still at the revision that was shown."""
        try:
            return self._memory.learn(
                content,
                id=id,
                tags=tags.split(","),
                layer=layer,
                scope=scope,
                if_revision=revision if id else None,
            )
        except ConflictError:
            raise ConflictError("Someone changed this fact while you were editing it.") from None

    def pin(self, id: str, scope: str, pinned: bool) -> Learned:
        return self._memory.pin(id, pinned, scope=scope)

    def confirm(self, id: str, scope: str) -> Learned:
        return self._memory.confirm(id, scope=scope)

    def forget(self, id: str, scope: str) -> list[str]:
        return self._memory.forget(id, scope=scope).ids

    def undo(self, id: str, scope: str) -> list[str]:
        return self._memory.undo(id, scope=scope)

    def supersede(self, id: str, scope: str, by: str) -> Learned:
        return self._memory.supersede(id, by=by, scope=scope)

    def both_hold(self, ids: list[str], scope: str) -> Learned:
        return self._memory.both_hold(*ids, scope=scope)

    def retry(self, id: str | None = None) -> list[JobReport]:
        """One failed job, or all. Returns those that failed again."""
        return self._memory.retry_jobs() if id is None else self._memory.retry_jobs(id)

    def back_up(self) -> str:
        return self._memory.backup().path
