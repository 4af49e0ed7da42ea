"""Codex's rollouts. Only events are read: its other rows repeat them, among injected context."""

from collections.abc import Iterator
from pathlib import Path

from glia_workers.core.extract.transcripts import rows
from glia_workers.core.extract.transcripts.rows import Row, Said, State
from glia_workers.core.model.conversation import ASSISTANT, USER, digest

CLIENT = "codex"

_SPEAKERS = {
    "user_message": USER,
    "UserMessage": USER,
    "agent_message": ASSISTANT,
    "AgentMessage": ASSISTANT,
}


def recognises(row: Row) -> bool:
    kinds = ("session_meta", "event_msg", "response_item", "turn_context")
    return row.get("type") in kinds and isinstance(row.get("payload"), dict)


def begin(path: Path) -> State:
    return State(CLIENT, path.name.partition(".")[0])


def may_matter(line: bytes) -> bool:
    return b'"event_msg"' in line or b'"session_meta"' in line


def read(row: Row, state: State) -> Iterator[Said]:
    match row:
        case {"type": "session_meta", "payload": dict(header)}:
            _read_header(header, state)
        case {"type": "event_msg", "payload": {"type": "item_completed", "item": dict(event)}}:
            yield from _read_event(event, row.get("timestamp"), state)
        case {"type": "event_msg", "payload": dict(event)}:
            yield from _read_event(event, row.get("timestamp"), state)


def _read_header(header: Row, state: State) -> None:
    session = rows.text_or_none(header.get("id")) or state.session
    if state.has_header and session != state.session:  # a fork copies its parent's header too
        state.is_fork = True
        return
    state.session, state.has_header = session, True
    state.folder = state.folder or rows.text_or_none(header.get("cwd"))
    state.is_fork |= bool(header.get("forked_from_id"))
    match header:
        case {"source": {"subagent": _} | "subagent"} | {"thread_source": "subagent"}:
            state.is_subagent = True
        case {"git": {"branch": branch}}:
            state.branch = rows.text_or_none(branch)


def _read_event(event: Row, at: object, state: State) -> Iterator[Said]:
    kind = str(event.get("type"))
    if kind in _SPEAKERS:
        said = Said(
            _SPEAKERS[kind], rows.words_of(event.get("message") or event.get("content")), at
        )
    elif kind in ("patch_apply_end", "FileChange") and isinstance(event.get("changes"), dict):
        if event.get("success") is False or event.get("status") in ("failed", "declined"):
            return
        changes = event["changes"]
        moved = [each.get("move_path") for each in changes.values() if isinstance(each, dict)]
        said = Said(ASSISTANT, "", at, None, [*changes, *moved])
    else:
        return
    # Some versions write a message both as an event and as an item.
    last_kind, _, last = state.echo.partition(" ")
    words = digest(said.speaker, said.text, *map(str, said.files)).hex()
    is_echo = words == last and kind != last_kind
    state.echo = "" if is_echo else f"{kind} {words}"
    if not is_echo:
        yield said
