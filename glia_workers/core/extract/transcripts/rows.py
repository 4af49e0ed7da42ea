"""What the reader of each client's format is given, and what it yields."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

Row = dict[str, Any]  # one line of a transcript; any part of it may be missing or of another type

HEAD_BYTES = 700  # a row says what it is within so many bytes, if its client wrote it
_END_BYTES = 2000
_NEXT_TEXT = re.compile(rb'\}, ?\{"t(?:ype": ?"t)?ext"')


class Said(NamedTuple):
    """A message as its row has it, before it is cleaned and redacted."""

    speaker: str
    text: str
    at: object = None  # ISO 8601, or milliseconds since 1970
    id: object = None  # the client's, which a copy of the row keeps
    files: Sequence[object] = ()


class Undone(NamedTuple):
    """That the message with this id was taken back, with all after it."""

    id: str


@dataclass(slots=True)
class State:
    """What a transcript's rows so far say of those to come. It is kept in the bookmark."""

    client: str
    session: str
    folder: str | None = None
    branch: str | None = None
    is_subagent: bool = False  # its "user" is another agent, so none of it is kept
    is_fork: bool = False
    has_header: bool = False
    at: int = 0  # the time of the last message
    trail: str = ""  # a hash of all that was said, which stands in for the ids that rows lack
    echo: str = ""  # a hash of the last message, for a client that writes each in two forms


class Format(Protocol):
    """A module that reads one client's transcripts, which have a JSON object on each line."""

    CLIENT: str

    def recognises(self, row: Row) -> bool:
        """Return whether a row shows that its file is in this format."""

    def begin(self, path: Path) -> State:
        """Return what is known of a transcript before its first row."""

    def may_matter(self, line: bytes) -> bool:
        """Return False if a line surely has nothing to keep. Most bytes are never parsed."""

    def read(self, row: Row, state: State) -> Iterator[Said | Undone]:
        """Yield what a row says, and note in `state` what it says of later rows."""


def words_of(content: object) -> str:
    """Return a message's words, from a string or from the text blocks of a list."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    return "\n\n".join(
        block["text"]
        for block in content
        if isinstance(block, dict)
        and isinstance(block.get("text"), str)
        and block.get("type", "text") in ("text", "Text")
        and not any(map(block.get, ("thought", "synthetic", "ignored")))
    )


def text_or_none(value: object) -> str | None:
    """Return a value if it is a text that is not empty, in a form that can be stored."""
    return value.encode(errors="replace").decode() if isinstance(value, str) and value else None


def is_only_tool_output(line: bytes) -> bool:
    """Return whether a row's content is one block, which is a tool's result.

    A quotation mark inside a JSON string is escaped, so these can only be keys and values. What
    the user adds to a result is a second block, which is looked for near the two ends of the row.
    """
    if line.find(b'"tool_result"', 0, HEAD_BYTES) < 0:
        return False
    return not (
        _NEXT_TEXT.search(line, 0, _END_BYTES) or _NEXT_TEXT.search(line, len(line) - _END_BYTES)
    )
