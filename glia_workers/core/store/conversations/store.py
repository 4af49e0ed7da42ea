"""The conversation store: one private database for a project and all its worktrees.

It is a file of its own, so that nothing which shares or exports facts can reach it. A recall opens
it read-only. Like a fact's, a commit here is synced, since clients delete their transcripts.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from glia_workers.core.model.conversation import Reading
from glia_workers.core.store.conversations.snapshot import ConversationSnapshot
from glia_workers.core.store.conversations.tables import CONVERSATIONS
from glia_workers.core.store.sqlite import copy
from glia_workers.core.store.sqlite.database import Database


class ConversationStore:
    """A project's conversations. Threads may share it, and nothing is opened until it is needed."""

    title = "conversation store"  # what `doctor` calls it

    def __init__(self, path: Path) -> None:
        self.path = path
        self.reader = Database(path, CONVERSATIONS, writable=False)
        self.writer = Database(path, CONVERSATIONS, writable=True)
        self.cache: object = None  # what ranking has worked out, which it checks is current

    def exists(self) -> bool:
        return self.path.exists()

    def create(self) -> None:
        with self.writer.read():
            pass

    @contextmanager
    def read(self) -> Iterator[ConversationSnapshot]:
        """Yield a snapshot. Ask `exists` first: most projects have no conversations."""
        with self.reader.read() as connection:
            yield ConversationSnapshot(connection)

    @contextmanager
    def writing(self) -> Iterator[ConversationSnapshot]:
        """Yield a snapshot under the write lock. All that is written to it is one revision."""
        from glia_workers.core.store.search import postings  # loads numpy

        with self.writer.write() as connection:
            before = connection.total_changes()
            yield ConversationSnapshot(connection)
            if connection.total_changes() != before:
                postings.seal(connection)
                connection.execute("UPDATE meta SET revision = revision + 1")

    def commit(self, readings: Sequence[Reading]) -> list[Reading]:
        """Store what was read, and return the readings that started from an outdated bookmark."""
        from glia_workers.core.store.conversations import proposals, writes

        if not readings:
            return []
        terms = writes.prepare(readings)
        with self.writing() as snapshot:
            mark = snapshot.mark()
            outdated = [each for each in readings if not writes.add(snapshot, each, terms)]
            proposals.add_instructions(snapshot, mark)
        return outdated

    def copy_to(self, destination: Path) -> None:
        """Copy one snapshot to a file, without holding up writers."""
        with self.reader.read() as connection:
            copy.copy_out(connection, destination)

    def close(self) -> None:
        # The writer goes last: only it can fold the WAL into the file.
        self.reader.close()
        self.writer.close()
