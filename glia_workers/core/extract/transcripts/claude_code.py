"""Claude Code's transcripts, in which each row names its session, folder and branch."""

from collections.abc import Iterator
from pathlib import Path

from glia_workers.core.extract.transcripts import edits, injected, rows
from glia_workers.core.extract.transcripts.rows import Row, Said, State
from glia_workers.core.model.conversation import SPEAKERS

CLIENT = "claude-code"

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


def may_matter(line: bytes) -> bool:
    head = line[: rows.HEAD_BYTES]
    if b'"type":"progress"' in head or head.startswith(b'{"type":"file-history-snapshot"'):
        return False
    if b'"role":"assistant","content":[' in head:  # most only think, read or run a command
        return b'"text"' in line or b'Edit"' in line or b'"Write"' in line
    return not rows.is_only_tool_output(line)


def read(row: Row, state: State) -> Iterator[Said]:
    message = row.get("message")
    if row.get("type") not in SPEAKERS or not isinstance(message, dict):
        return
    if any(map(row.get, _NOT_SPOKEN)) or message.get("model") == "<synthetic>":
        return
    if isinstance(origin := row.get("origin"), dict) and origin.get("kind", "human") != "human":
        return  # it is from a finished task, or another agent
    content = message.get("content")
    if isinstance(content, list) and len(content) > 1:  # one block may be all the client's own
        content = [block for block in content if not _is_injected(rows.words_of([block]))]
    text, files = rows.words_of(content), edits.edited_in_blocks(content)
    if not (text or files):
        return
    state.session = rows.text_or_none(row.get("sessionId")) or state.session
    state.folder = state.folder or rows.text_or_none(row.get("cwd"))
    branch = rows.text_or_none(row.get("gitBranch"))
    state.branch = None if branch == "HEAD" else branch
    fork = row.get("forkedFrom")
    id = fork.get("messageUuid") if isinstance(fork, dict) else None
    yield Said(row["type"], text, row.get("timestamp"), id or row.get("uuid"), files)


def _is_injected(text: str) -> bool:
    return text == "Tool loaded." or bool(text and not injected.own_words(text))
