"""Transcripts as each client writes them, made from a few words.

A talk is a list of turns: `("user", text)`, `("assistant", text)` or `("edit", path)`. Every writer
adds that client's tool output, reasoning and injected context, which all contain the word NOISE.
"""

import json
import re
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import apsw

START = datetime(2026, 3, 2, 9, tzinfo=UTC)
OURS = "<glia-notes>\nFrom this project's memory. NOISE\n</glia-notes>"
TALK = [
    ("user", "Why do the walrus uploads time out?"),
    ("edit", "src/upload.py"),
    ("assistant", "The socket was never flushed. I added a flush before the retry."),
]


def append(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def _timed(talk, start, first=0):
    for number, (kind, text) in enumerate(talk, first):
        yield number, (start + timedelta(minutes=number)).isoformat(), kind, text


def claude_rows(session, folder, talk, *, start=START, first=0, branch="main"):
    rows = []
    for number, at, kind, text in _timed(talk, start, first):
        base = {"sessionId": session, "cwd": str(folder), "gitBranch": branch, "timestamp": at}

        def row(speaker, content, tag="", base=base, id=f"{session}-{number}", **more):
            message = {"role": speaker, "content": content}
            return {**base, "type": speaker, "uuid": id + tag, "message": message, **more}

        if kind == "user":
            reminder = {"type": "text", "text": "<system-reminder>NOISE</system-reminder>"}
            rows += [
                row("user", "<command-name>/NOISE</command-name>", "c"),
                row("user", "NOISE", "m", isMeta=True),
                row("user", [reminder, {"type": "text", "text": text}]),
                {**base, "type": "attachment", "attachment": {"content": [OURS]}},
                {**base, "type": "api-request-blob", "message": {"content": "NOISE"}},
            ]
        elif kind == "edit":
            read = {"type": "tool_use", "name": "Read", "input": {"file_path": f"{folder}/NOISE"}}
            edit = {"type": "tool_use", "name": "Edit", "input": {"file_path": f"{folder}/{text}"}}
            result = {"type": "tool_result", "content": [{"type": "text", "text": "NOISE"}]}
            rows += [row("assistant", [read, edit]), row("user", [result], "r")]
        else:
            rows += [
                row("assistant", [{"type": "thinking", "thinking": "NOISE"}], "t"),
                row("assistant", [{"type": "text", "text": "NOISE"}], "s", isSidechain=True),
                row("assistant", [{"type": "text", "text": text}]),
                row("user", "NOISE", "z", isCompactSummary=True),
            ]
    return rows


def claude_code(home, session, folder, talk, **how):
    slug = re.sub(r"\W", "-", str(folder))
    path = home / ".claude" / "projects" / slug / f"{session}.jsonl"
    return append(path, claude_rows(session, folder, talk, **how))


def codex(home, session, folder, talk, *, start=START, **header):
    header = {"id": session, "cwd": str(folder), "git": {"branch": "main"}, **header}
    rows = [{"type": "session_meta", "payload": header}]
    for _, at, kind, text in _timed(talk, start):
        if kind == "edit":
            events = [{"type": "patch_apply_end", "changes": {f"{folder}/{text}": {}}}]
        else:
            name = "user" if kind == "user" else "agent"
            item = {"type": f"{name.title()}Message", "content": [{"type": "text", "text": text}]}
            events = [
                {"type": f"{name}_message", "message": text},
                {"type": "item_completed", "item": item},
                {"type": "agent_reasoning", "text": "NOISE"},
            ]
        rows += [{"timestamp": at, "type": "event_msg", "payload": event} for event in events]
        rows += [
            {"type": "response_item", "payload": {"type": "agent_message", "message": "NOISE"}}
        ]
    return append(home / ".codex/sessions/2026/03/02" / f"rollout-{session}.jsonl", rows)


def gemini_rows(session, folder, talk):
    rows = [{"sessionId": session, "projectHash": "0", "kind": "main"}]
    for number, at, kind, text in _timed(talk, START):
        base = {"id": f"{session}-{number}", "timestamp": at, "type": "gemini", "content": ""}
        if kind == "user":
            content = [{"text": text}, {"text": f"<hook_context>{OURS}</hook_context>"}]
            rows += [base | {"type": "user", "content": content}]
        elif kind == "edit":
            call = {"name": "replace", "args": {"file_path": text}, "result": "NOISE"}
            rows += [base | {"toolCalls": [call]}]
        else:
            rows += [base | {"content": "NOISE"}, base | {"content": text, "thoughts": ["NOISE"]}]
    return rows


def gemini(home, session, folder, talk):
    project = home / ".gemini" / "tmp" / re.sub(r"\W", "-", Path(folder).name)
    path = append(
        project / "chats" / f"session-{session}.jsonl", gemini_rows(session, folder, talk)
    )
    (project / ".project_root").write_text(str(folder), "utf-8")
    return append(path, [{"$set": {"summary": "NOISE"}}])


def cursor(home, session, folder, talk):
    rows = []
    for kind, text in talk:
        block = {"type": "text", "text": text}
        if kind == "user":
            block["text"] = f"<open_files>NOISE</open_files>\n<user_query>\n{text}\n</user_query>"
        elif kind == "edit":
            block = {
                "type": "tool_use",
                "name": "StrReplace",
                "input": {"path": f"{folder}/{text}"},
            }
        rows += [
            {"role": "user" if kind == "user" else "assistant", "message": {"content": [block]}}
        ]
    project = home / ".cursor" / "projects" / re.sub(r"[^A-Za-z0-9]+", "-", str(folder)).strip("-")
    path = project / "agent-transcripts" / session / f"{session}.jsonl"
    return append(path, [*rows, {"type": "turn_ended", "status": "NOISE"}])


def vscode(home, session, folder, talk):
    rows = [{"type": "session.start", "data": {"sessionId": session}}]
    for number, at, kind, text in _timed(talk, START):
        base = {"id": f"{session}-{number}", "timestamp": at}
        if kind == "edit":
            arguments = {"filePath": f"{folder}/{text}", "newString": "NOISE"}
            data = {"toolName": "replace_string_in_file", "arguments": arguments}
            rows += [base | {"type": "tool.execution_start", "data": data}]
            rows += [{"type": "tool.execution_complete", "data": {"content": "NOISE"}}]
        else:
            data = {"content": text, "reasoningText": "NOISE"}
            rows += [base | {"type": f"{kind}.message", "data": data}]
    storage = home / ".vscode-server/data/User/workspaceStorage" / session
    path = append(storage / "GitHub.copilot-chat" / "transcripts" / f"{session}.jsonl", rows)
    (storage / "workspace.json").write_text(json.dumps({"folder": Path(folder).as_uri()}))
    return path


def opencode(home, session, folder, talk, *, version=1, parent=None, first=0):
    path = home / ".local" / "share" / "opencode" / "opencode.db"
    path.parent.mkdir(parents=True, exist_ok=True)
    times = "time_created, time_updated, data"
    with closing(apsw.Connection(str(path))) as database, database:
        database.execute(
            f"""CREATE TABLE IF NOT EXISTS session (id UNIQUE, parent_id, directory);
            CREATE TABLE IF NOT EXISTS session_v2 (id UNIQUE, parent_id, directory);
            CREATE TABLE IF NOT EXISTS message (id, session_id, {times});
            CREATE TABLE IF NOT EXISTS part (id, session_id, {times}, message_id);
            CREATE TABLE IF NOT EXISTS session_message (id, session_id, {times}, type, seq)"""
        )

        def insert(table, *values):
            values = [json.dumps(each) if isinstance(each, dict) else each for each in values]
            marks = ", ".join("?" * len(values))
            database.execute(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", values)

        insert("session" if version == 1 else "session_v2", session, parent, str(folder))
        for number, at, kind, text in _timed(talk, START, first):
            id, moment = f"{session}-{number}", int(datetime.fromisoformat(at).timestamp() * 1000)
            row, role = (id, session, moment, moment), "user" if kind == "user" else "assistant"
            parts = [
                {"type": "reasoning", "text": "NOISE"},
                {"type": "text", "text": OURS, "synthetic": True},
                {"type": "patch", "files": [f"{folder}/{text}"]}
                if kind == "edit"
                else {"type": "text", "text": text},
            ]
            if version == 1:
                insert("message", *row, {"role": role})
                for part in parts:
                    insert("part", *row, part, id)
            else:
                data = {"user": {"text": text}, "edit": {"snapshot": {"files": [text]}}}
                insert("session_message", *row, data.get(kind, {"content": parts}), role, number)
                insert("session_message", *row, {"text": "NOISE"}, "synthetic", number)
    return path


def opencode_2(*arguments, **how):
    return opencode(*arguments, version=2, **how)


WRITERS = [
    ("claude-code", claude_code),
    ("codex", codex),
    ("gemini", gemini),
    ("cursor", cursor),
    ("vscode", vscode),
    ("opencode", opencode),
    ("opencode", opencode_2),
]


def stored(memory):
    """Return each conversation's turns as a talk, by its session."""
    if not (store := memory._stores.conversations).exists():
        return {}
    with store.read() as snapshot:
        return {
            each.session: [
                (turn.speaker, turn.text) if turn.text else ("edit", *turn.files)
                for turn in snapshot.turns(each.row)
            ]
            for each in snapshot.conversations()
        }
