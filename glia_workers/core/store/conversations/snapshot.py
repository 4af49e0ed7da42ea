"""Reading stored conversations. This needs only SQLite, so that a hook can afford it."""

import json
from collections.abc import Iterable
from typing import Any

import apsw

from glia_workers.core.errors import DamagedError
from glia_workers.core.model.conversation import USER, Bookmark, Conversation, Edit, Turn
from glia_workers.core.store.sqlite.rows import IN_LIST, column, fetch, select

_END_OF_TIME = 2**62
_SHORTEST_START = 8  # characters of an id that can stand for all of it
_EDITS = "SELECT conversation, position, at, files FROM turns WHERE files != '[]' AND "


class ConversationSnapshot:
    """One consistent read of the conversation store. Times are in seconds since 1970."""

    def __init__(self, connection: apsw.Connection) -> None:
        self.connection = connection
        meta = fetch(connection, "SELECT epoch, revision FROM meta")
        if len(meta) != 1:
            raise DamagedError("its revision is missing")
        self.epoch: str = meta[0][0]
        self.revision: int = meta[0][1]

    def conversations(
        self,
        *,
        branch: str | None = None,
        since: int = 0,
        until: int = _END_OF_TIME,
        limit: int = -1,
    ) -> list[Conversation]:
        """Return the conversations that overlap a period, the latest to end first.

        With `branch`, only those that have a turn on that branch.
        """
        source = """conversations AS c WHERE ended >= ?1 AND started <= ?2 AND (
            ?3 IS NULL OR EXISTS (SELECT 1 FROM turns WHERE branch = ?3 AND conversation = c.row)
        ) ORDER BY ended DESC, row DESC LIMIT ?4"""
        return list(select(self.connection, Conversation, source, since, until, branch, limit))

    def by_row(self, rows: Iterable[int]) -> dict[int, Conversation]:
        """Return the conversations with these rows, which is how turns and edits name them."""
        source = f"conversations WHERE row {IN_LIST}"
        found = select(self.connection, Conversation, source, json.dumps(list(rows)))
        return {conversation.row: conversation for conversation in found}

    def named(self, name: str) -> list[Conversation]:
        """Return the conversations that have this id or session, or else one that starts so."""
        source = "conversations WHERE id BETWEEN ?1 AND ?2 OR session BETWEEN ?1 AND ?2"
        found = list(select(self.connection, Conversation, source, name, name))
        if found or len(name) < _SHORTEST_START:
            return found
        return list(select(self.connection, Conversation, source, name, name + "\U0010ffff"))

    def turns(self, conversation: int, first: int = 1, last: int = _END_OF_TIME) -> list[Turn]:
        """Return a conversation's turns between two positions, in order."""
        where = "conversation = ? AND position BETWEEN ? AND ? ORDER BY position"
        return self._turns(where, conversation, first, last)

    def last_position_on(self, conversation: int, branch: str) -> int:
        """Return the position of a conversation's last turn on a branch, or 0."""
        query = """SELECT position FROM turns INDEXED BY turns_by_branch
            WHERE branch = ? AND conversation = ? ORDER BY row DESC LIMIT 1"""
        return int(self.connection.execute(query, (branch, conversation)).get or 0)

    def turns_by_row(self, rows: Iterable[int]) -> dict[int, Turn]:
        return {turn.row: turn for turn in self._turns(f"row {IN_LIST}", json.dumps(list(rows)))}

    def mark(self) -> int:
        """Return the row of the turn that was stored last, or 0."""
        return int(self.connection.execute("SELECT coalesce(max(row), 0) FROM turns").get)

    def added_after(self, mark: int) -> tuple[int, int]:
        """Return how many conversations have turns stored after a mark, and how many turns."""
        query = "SELECT count(DISTINCT conversation), count(*) FROM turns WHERE row > ?"
        ((conversations, turns),) = fetch(self.connection, query, (mark,))
        return conversations, turns

    def files(self, conversation: int, first: int = 1, last: int = _END_OF_TIME) -> list[str]:
        """Return the files that a conversation edited between two positions, each once."""
        where = "conversation = ? AND position BETWEEN ? AND ? ORDER BY position"
        edits = self._edits(where, conversation, first, last)
        return list(dict.fromkeys(edit.path for edit in edits))

    def files_near(self, conversation: int, position: int) -> list[str]:
        """Return all the files that a conversation edited, those nearest to a position first."""
        query = """SELECT files FROM turns WHERE conversation = ? AND files != '[]'
            GROUP BY files ORDER BY min(abs(position - ?))"""
        lists = column(self.connection, query, conversation, position)
        return list(dict.fromkeys(path for paths in lists for path in _paths(paths)))

    def last_reply(self, conversation: int, position: int) -> str:
        """Return the last words of the assistant between a position and the user's next turn."""
        query = """SELECT text FROM turns WHERE conversation = ?1 AND text != '' AND position > ?2
            AND position < coalesce((
                SELECT min(position) FROM turns
                WHERE conversation = ?1 AND position > ?2 AND speaker = ?3
            ), ?4) ORDER BY position DESC LIMIT 1"""
        return "".join(column(self.connection, query, conversation, position, USER, _END_OF_TIME))

    def edits(self, since: int = 0, until: int = _END_OF_TIME) -> list[Edit]:
        """Return every conversation's edits within a period, oldest first."""
        return self._edits("at BETWEEN ? AND ? ORDER BY at", since, until)

    def rows_on_branch(self, branch: str) -> list[int]:
        """Return the rows of the turns that were on a branch."""
        return column(self.connection, "SELECT row FROM turns WHERE branch = ?", branch)

    def bookmark(self, source: str) -> Bookmark:
        """Return how far a transcript has been read."""
        found = list(select(self.connection, Bookmark, "bookmarks WHERE source = ?", source))
        return found[0] if found else Bookmark()

    def forgotten_among(self, sources: Iterable[str]) -> int:
        """Return how many of these transcripts hold a conversation that was forgotten."""
        query = f"""SELECT count(*) FROM bookmarks
            WHERE source {IN_LIST} AND conversation IN (SELECT id FROM forgotten)"""
        return int(self.connection.execute(query, (json.dumps(list(sources)),)).get)

    def sources_of(self, ids: Iterable[str]) -> list[str]:
        """Return the transcripts that these conversations were read from."""
        query = f"SELECT source FROM bookmarks WHERE conversation {IN_LIST}"
        return column(self.connection, query, json.dumps(list(ids)))

    def has_ended_before(self, time: int) -> bool:
        query = "SELECT 1 FROM conversations WHERE ended < ? LIMIT 1"
        return bool(column(self.connection, query, time))

    def count(self, table: str) -> int:
        return int(self.connection.execute(f"SELECT count(*) FROM {table}").get)

    def _turns(self, where: str, *values: Any) -> list[Turn]:
        rows = fetch(
            self.connection, f"SELECT {', '.join(Turn._fields)} FROM turns WHERE {where}", values
        )
        return [Turn._make((*row[:-1], _paths(row[-1]))) for row in rows]

    def _edits(self, where: str, *values: Any) -> list[Edit]:
        return [
            Edit(conversation, position, path, at)
            for conversation, position, at, files in fetch(self.connection, _EDITS + where, values)
            for path in _paths(files)
        ]


def _paths(stored: str) -> list[str]:
    try:
        return [] if stored == "[]" else list(json.loads(stored))
    except (ValueError, TypeError) as error:
        raise DamagedError("a turn's list of files is garbled") from error
