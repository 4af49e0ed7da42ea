"""A conversation as a person reads it: turn by turn, in pages of equal length."""

from typing import NamedTuple

from glia_workers.core.errors import InputError
from glia_workers.core.model.conversation import Turn, turn_id
from glia_workers.core.recall.past.conversations import pages, selection
from glia_workers.core.recall.past.conversations.selection import KeptConversation
from glia_workers.core.store.conversations.snapshot import ConversationSnapshot


class Dialogue(NamedTuple):
    """One page of a conversation."""

    conversation: KeptConversation
    turns: list[Turn]
    offset: int  # how many turns come before them
    named: int | None  # the position of the turn that the id names


class Editing(NamedTuple):
    """A conversation that edited a file."""

    id: str  # of the last turn that did
    title: str
    at: str


def page(snapshot: ConversationSnapshot, id: str, offset: int | None, size: int) -> Dialogue:
    """Return the page that starts after `offset` turns, or else the one with the turn so named."""
    conversation = pages.locate(snapshot, id)
    if conversation is None:
        raise missing(id)
    named = pages.turn_named(id)
    start = min((named or 1) - 1 if offset is None else offset, conversation.turns - 1)
    start = max(start, 0) // size * size
    turns = snapshot.turns(conversation.row, start + 1, start + size)
    return Dialogue(selection.described(snapshot, conversation), turns, start, named)


def missing(id: str) -> InputError:
    """Return the error for an id that names no conversation."""
    return InputError(f"there is no conversation {id!r}; it may have been forgotten")


def editing(snapshot: ConversationSnapshot, path: str) -> list[Editing]:
    """Return the conversations that edited a file, the latest first."""
    last = {edit.conversation: edit for edit in snapshot.edits() if edit.path == path}
    held = snapshot.by_row(last)
    return [
        Editing(turn_id(held[row], position), held[row].title, selection.iso(at))
        for row, position, _, at in sorted(last.values(), key=lambda edit: -edit.at)
    ]
