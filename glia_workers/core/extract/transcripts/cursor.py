"""Cursor's agent transcripts. Their rows have no id, time, folder or branch."""

from collections.abc import Iterator
from pathlib import Path

from glia_workers.core.extract.transcripts import edits, rows
from glia_workers.core.extract.transcripts.rows import Row, Said, State
from glia_workers.core.model.conversation import USER

CLIENT = "cursor"


def recognises(row: Row) -> bool:
    match row:
        case {"role": "user" | "assistant", "message": {"content": _}}:
            return True
    return False


def begin(path: Path) -> State:
    return State(CLIENT, path.name.partition(".")[0], is_subagent=path.parent.name == "subagents")


def may_matter(line: bytes) -> bool:
    return not rows.is_only_tool_output(line)


def read(row: Row, state: State) -> Iterator[Said]:
    if recognises(row):
        content = row["message"]["content"]
        text = rows.words_of(content)
        if row["role"] == USER and "<user_query>" in text:  # the rest is context
            text = text.partition("<user_query>")[2].rsplit("</user_query>", 1)[0]
        yield Said(row["role"], text, row.get("timestamp"), None, edits.edited_in_blocks(content))
