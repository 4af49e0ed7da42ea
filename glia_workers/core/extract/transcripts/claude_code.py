"""Claude Code's transcripts, in which each row names its session, folder and branch."""

from collections.abc import Iterator
from pathlib import Path

from glia_workers.core.extract.transcripts import edits, injected, rows
from glia_workers.core.extract.transcripts.rows import Row, Said, State
from glia_workers.core.model.conversation import SPEAKERS

CLIENT = "claude-code"
may_matter = rows.has_more_than_tool_output

_NOT_SPOKEN = ("isMeta", "isCompactSummary", "isSidechain", "isApiErrorMessage")


def recognises(row: Row) -> bool:
    match row:
        case {"type": "user" | "assistant", "message": dict()}:
            return "sessionId" in row or "uuid" in row
        case {"type": "summary", "leafUuid": _} | {"type": "file-history-snapshot"}:
            return True
        case {"type": str(), "sessionId": str()}:
            return "parentUuid" in row or row["type"] == "queue-operation"
    return False


def begin(path: Path) -> State:
    return State(CLIENT, path.name.partition(".")[0], is_subagent=path.parent.name == "subagents")


def read(row: Row, state: State) -> Iterator[Said]:
    message = row.get("message")
    if row.get("type") not in SPEAKERS or not isinstance(message, dict):
        return
    if any(map(row.get, _NOT_SPOKEN)) or message.get("model") == "<synthetic>":
        return
    match row.get("origin"):
        case {"kind": kind} if kind != "human":  # a finished task, or another agent
            return
    content = message.get("content")
    # An editor's or a hook's context comes as a block of its own.
    blocks = ([block] for block in content) if isinstance(content, list) else [content]
    text = "\n\n".join(filter(injected.own_words, map(rows.words_of, blocks)))
    files = edits.edited_in_blocks(content)
    if not (text or files):
        return
    state.session = rows.text_or_none(row.get("sessionId")) or state.session
    state.folder = state.folder or rows.text_or_none(row.get("cwd"))
    branch = rows.text_or_none(row.get("gitBranch"))
    state.branch = None if branch == "HEAD" else branch
    match row:
        case {"forkedFrom": {"messageUuid": id}} | {"uuid": id}:
            yield Said(row["type"], text, row.get("timestamp"), id, files)
        case _:
            yield Said(row["type"], text, row.get("timestamp"), None, files)
