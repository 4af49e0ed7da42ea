"""Conversations between a user and a coding agent. Times are in seconds since 1970."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

USER, ASSISTANT = "user", "assistant"
SPEAKERS = (USER, ASSISTANT)
ID_PREFIX = "conv-"
# Those whose transcripts can be read, as `glia setup` names them.
CLIENTS = ("claude-code", "codex", "gemini", "cursor", "vscode", "opencode")


class Conversation(NamedTuple):
    """A stored conversation, without its turns."""

    row: int
    id: str  # ours
    client: str  # as `glia setup` names it
    session: str  # the client's own id of the conversation
    folder: str | None  # where the client was working
    branch: str | None  # that of its latest turn
    started: int
    ended: int  # the time of its latest turn
    title: str  # the start of what the user first said
    turns: int


class Turn(NamedTuple):
    """One stored message. Its text is empty if the assistant only edited files."""

    row: int  # grows with every turn that is stored, and so marks how far a reader has come
    conversation: int  # its conversation's row
    position: int  # within the conversation, from 1
    speaker: str
    at: int
    branch: str | None
    text: str
    files: list[str]  # those that it edited; relative to the checkout, if they are in one


class Edit(NamedTuple):
    """That a conversation edited a file."""

    conversation: int
    position: int
    path: str
    at: int


class Message(NamedTuple):
    """A turn as it was read from a transcript: redacted, and not yet stored."""

    session: str
    speaker: str
    text: str
    at: int
    slot: bytes  # names it within its conversation; a later message with this slot replaces it
    mark: bytes  # is the same in every copy of it, such as a forked conversation has
    # Set if the mark does not come from an id, so that it may match another's by chance.
    is_weak: bool = False
    has_own_time: bool = True  # unset if `at` would be different in a copy
    branch: str | None = None
    files: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Rewind:
    """That the user undid a message, and all that came after it."""

    session: str
    slot: bytes


class Bookmark(NamedTuple):
    """How far a transcript has been read."""

    offset: int = 0  # in bytes; for a database, the time of the latest change that was read
    proof: str = ""  # tells whether the file is still the one that was read
    state: str = "{}"  # JSON: what the rows so far say of those to come
    unreadable: int = 0  # lines that were skipped for being damaged or too long


@dataclass(frozen=True, slots=True)
class Reading:
    """What one stretch of a transcript holds. It is stored only if `start` is still current."""

    source: str  # the transcript's path, with the session if that is a database
    start: Bookmark
    end: Bookmark
    client: str
    folder: str | None
    events: list[Message | Rewind]


def conversation_id(client: str, session: str) -> str:
    """Return our id of a client's conversation. It is the same on every machine."""
    return ID_PREFIX + digest(client, session).hex()[:10]


def turn_id(conversation: Conversation, position: int) -> str:
    """Return the id of one turn, as a hit has it and `show` takes it."""
    return f"{conversation.id}#{position}"


def digest(*parts: str) -> bytes:
    """Return a short hash of some texts."""
    return hashlib.blake2b("\0".join(parts).encode(errors="replace"), digest_size=12).digest()
