"""The methods of `Memory` that list, forget, back up and restore conversations."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from glia_workers.client.facade.base import Base, PathLike
from glia_workers.core.backup import archive
from glia_workers.core.backup.shelf import MANUAL
from glia_workers.core.errors import DamagedError, InputError, ProjectError
from glia_workers.core.model.conversation import CLIENTS
from glia_workers.core.project import capture
from glia_workers.core.recall.query.filters import FilterKeywords

if TYPE_CHECKING:
    from glia_workers import results
    from glia_workers.core.model.occasion import Occasion
    from glia_workers.tasks.pipeline.pipeline import Progress


class Conversing(Base):
    """Looks after the conversations. `import_facts` reads them in, and `recall` finds them."""

    def conversations(self, **filters: Unpack[FilterKeywords]) -> list[results.KeptConversation]:
        """Return the conversations that pass the filters, oldest first."""
        from glia_workers.core.recall.past.conversations.source import ConversationPast

        with self._read(filters) as reader:
            return ConversationPast(self._stores.conversations).listed(reader.filters)

    def is_conversation(self, id: str) -> bool:
        """Return whether an id names a conversation or a part of one, and no fact."""
        from glia_workers.core.recall.past.conversations import pages

        if not self._stores.conversations.exists():
            return False
        with suppress(InputError):
            return not self._stores.locate(id, None, live=False)
        with suppress(DamagedError), self._stores.conversations.read() as snapshot:
            return pages.locate(snapshot, id) is not None
        return False

    def keep_conversations(
        self, client: str, keep: bool = True, *, progress: Progress | None = None
    ) -> results.ImportedConversations:
        """Read in a client's conversations in this project and its worktrees, now and from now on.

        New ones arrive by the hook that `glia setup` installs, or with a scan. With `keep=False`
        no more are read, and those that are stored stay.
        """
        from glia_workers.tasks.conversations import reading_in

        if client not in CLIENTS:
            raise InputError(f"there is no client {client!r}; choose from {', '.join(CLIENTS)}")
        if keep:
            return reading_in.turn_on(self._pipeline, client, progress)
        capture.turn_off(self._live.project, client)
        return reading_in.ImportedConversations()

    def end_turn(self, occasion: Occasion) -> None:
        """Queue the reading of a conversation's new turns, if its client's are kept.

        A short process is started, which runs the job unless a worker gets there first.
        """
        if occasion.client in capture.clients(self._live.project):
            from glia_workers.tasks.conversations import turn_end

            turn_end.queue_reading(self._project, occasion)

    def forget_conversations(self, *ids: str, every: bool = False) -> results.Forgotten:
        """Erase conversations, or `every` one, here and in their backups. There is no undo.

        An id is ours or the client's. A forgotten conversation is never read in again.
        """
        from glia_workers.tasks.conversations import forgetting

        return forgetting.forget(self._pipeline, ids, every=every)

    def backup_conversations(self, dest: PathLike | None = None) -> results.Backup:
        """Save the conversations to a folder or a new file, or beside their automatic backups."""
        if not self._live.conversations.exists():
            raise ProjectError("there are no conversations to back up; `glia import` reads some in")
        named = None if dest is None else os.fspath(dest)
        return self._live.conversation_backups.take(MANUAL, named)

    def conversation_backups(self) -> list[results.Backup]:
        """Return the backups of the conversations, newest first. `facts` counts conversations."""
        listed = self._live.conversation_backups.shelf.listed()
        return [replace(backup, intact=archive.is_intact(backup)) for backup in listed]

    def restore_conversations(self, file: PathLike = "latest") -> results.Restored:
        """Replace the conversations with those of a backup. What was forgotten stays so."""
        from glia_workers.tasks.admin import conversation_upkeep

        shelf = self._live.conversation_backups.shelf
        if file == "latest":
            if not (latest := shelf.latest()):
                raise InputError(f"there is no backup in {shelf.folder}")
            file = latest.path
        return conversation_upkeep.restore(self._live, self._live.find_backup(file, "project"))
