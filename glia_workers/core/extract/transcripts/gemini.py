"""Gemini CLI's chats. An older one is a single JSON object, which is read as one row."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from glia_workers.core.extract.transcripts import edits, rows
from glia_workers.core.extract.transcripts.rows import Row, Said, State, Undone
from glia_workers.core.model.conversation import ASSISTANT, USER

CLIENT = "gemini"


def recognises(row: Row) -> bool:
    if row.get("type") == "gemini":  # its header may be damaged, and its rows could pass for facts
        return "id" in row and "timestamp" in row
    marks = ("projectHash", "startTime", "messages")
    is_header = "sessionId" in row and "type" not in row and "content" not in row
    return is_header and any(mark in row for mark in marks)


def begin(path: Path) -> State:
    return State(CLIENT, path.name.partition(".")[0], folder_of(path.parent.parent))


def folder_of(project: Path) -> str | None:
    """Return the folder whose chats Gemini CLI keeps in one of its own project folders."""
    with suppress(OSError):
        if (named := project / ".project_root").is_file():
            return named.read_text("utf-8", "replace").strip() or None
    return None


def may_matter(line: bytes) -> bool:
    return not line.startswith(b'{"$set"')


def read(row: Row, state: State) -> Iterator[Said | Undone]:
    match row:
        case {"$rewindTo": str(id)}:
            yield Undone(id)
        case {"type": "user"}:
            text = rows.words_of(row.get("displayContent") or row.get("content"))
            yield Said(USER, text, row.get("timestamp"), row.get("id"))
        case {"type": "gemini" | "model"}:
            text, files = rows.words_of(row.get("content")), _edited(row.get("toolCalls"))
            yield Said(ASSISTANT, text, row.get("timestamp"), row.get("id"), files)
        case {"sessionId": session}:
            state.session = rows.text_or_none(session) or state.session
            state.is_subagent = row.get("kind") == "subagent"
            for message in row["messages"] if isinstance(row.get("messages"), list) else ():
                if isinstance(message, dict) and "type" in message:
                    yield from read(message, state)


def _edited(calls: object) -> list[object]:
    return [
        path
        for call in (calls if isinstance(calls, list) else ())
        if isinstance(call, dict) and call.get("status") not in ("error", "cancelled")
        for path in edits.edited_by(call.get("name"), call.get("args"))
    ]
