"""The transcripts of Copilot Chat in VS Code."""

from collections.abc import Iterator
from pathlib import Path

from glia_workers.core.extract.transcripts import edits, rows
from glia_workers.core.extract.transcripts.rows import Row, Said, State
from glia_workers.core.model.conversation import ASSISTANT, USER

CLIENT = "vscode"

_KINDS = ("session.start", "user.message", "assistant.message", "tool.execution_start")
_QUOTED_KINDS = tuple(f'"{kind}"'.encode() for kind in _KINDS)


def recognises(row: Row) -> bool:
    return row.get("type") in _KINDS and isinstance(row.get("data"), dict)


def begin(path: Path) -> State:
    return State(CLIENT, path.name.partition(".")[0])


def may_matter(line: bytes) -> bool:
    return any(kind in line for kind in _QUOTED_KINDS)


def read(row: Row, state: State) -> Iterator[Said]:
    if not recognises(row) or row["data"].get("parentToolCallId"):  # that is a sub-agent's
        return
    data, at, id = row["data"], row.get("timestamp"), row.get("id")
    match row["type"]:
        case "session.start":
            state.session = rows.text_or_none(data.get("sessionId")) or state.session
            if isinstance(context := data.get("context"), dict):
                state.folder = rows.text_or_none(context.get("cwd"))
                state.branch = rows.text_or_none(context.get("branch"))
        case "user.message":
            yield Said(USER, rows.words_of(data.get("content")), at, id)
        case "assistant.message":
            yield Said(ASSISTANT, rows.words_of(data.get("content")), at, id)
        case _:
            files = list(edits.edited_by(data.get("toolName"), data.get("arguments")))
            yield Said(ASSISTANT, "", at, id, files)
