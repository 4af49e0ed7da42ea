"""What conversations propose as facts, and what the user has decided about that.

A proposal goes with its turn. A decision outlasts it, as a gist, which has no words.
"""

from collections.abc import Iterable
from typing import NamedTuple

from glia_workers.core.model.conversation import USER, Conversation, Turn
from glia_workers.core.store.conversations.snapshot import ConversationSnapshot
from glia_workers.core.store.sqlite.rows import column, fetch


class Proposed(NamedTuple):
    """One time that something was said which could be a fact."""

    text: str
    model: str | None  # the LLM that drew this lesson; None for the user's own words
    conversation: int  # its row
    position: int
    at: int
    branch: str | None


def every(snapshot: ConversationSnapshot) -> list[Proposed]:
    """Return all that is proposed, decided or not, the latest first."""
    query = """SELECT p.text, model, conversation, position, at, branch
        FROM proposals AS p CROSS JOIN turns ON turns.row = p.turn ORDER BY at DESC, turn DESC"""
    return list(map(Proposed._make, fetch(snapshot.connection, query)))


def decided(snapshot: ConversationSnapshot) -> list[str]:
    """Return the keys of the gists that were accepted or dismissed."""
    return column(snapshot.connection, "SELECT gist FROM decided")


def decide(snapshot: ConversationSnapshot, keys: Iterable[str]) -> None:
    """Note that these gists are never to be proposed again."""
    rows = [(key,) for key in keys]
    snapshot.connection.executemany("INSERT OR IGNORE INTO decided VALUES (?)", rows)


def reopen(snapshot: ConversationSnapshot, key: str) -> None:
    """Take back the decision about a gist, so that it is proposed again."""
    snapshot.connection.execute("DELETE FROM decided WHERE gist = ?", (key,))


def add_instructions(snapshot: ConversationSnapshot, mark: int) -> None:
    """Propose the standing instructions that the user typed in the turns stored after a mark."""
    from glia_workers.core.cognition.instructions import spotting  # compiles many patterns

    query = "SELECT row, text FROM turns WHERE row > ? AND speaker = ?"
    said = fetch(snapshot.connection, query, (mark, USER))
    rows = [(row, text) for row, message in said for text in spotting.instructions(message)]
    snapshot.connection.executemany("INSERT OR IGNORE INTO proposals VALUES (?, ?, NULL)", rows)


def add_lessons(
    snapshot: ConversationSnapshot, lessons: Iterable[tuple[Turn, str]], model: str, last: Turn
) -> None:
    """Propose what a model drew from turns up to `last`, unless they were deleted meanwhile."""
    run = snapshot.connection.execute
    for turn, text in lessons:
        query = "INSERT OR IGNORE INTO proposals SELECT row, ?, ? FROM turns WHERE row = ?"
        run(query, (text, model, turn.row))
    query = "INSERT OR REPLACE INTO studied SELECT conversation, position FROM turns WHERE row = ?"
    run(query, (last.row,))


def studied_to(snapshot: ConversationSnapshot, conversation: Conversation) -> int:
    """Return the position of the last turn that a model has read for lessons, or 0."""
    query = "SELECT position FROM studied WHERE conversation = ?"
    return int(snapshot.connection.execute(query, (conversation.row,)).get or 0)
