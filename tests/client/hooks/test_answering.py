import codecs
import json
from pathlib import Path

import pytest

from tests.client.hooks.shop import ASKED, AUTH, ON_FILE, PINNED, PROMPT, reading, send
from tests.support import repository, run, write

# Each client's events for a start, a prompt, a tool and a turn's end; and how it reads a file.
DIALECTS = {
    "claude-code": ("SessionStart UserPromptSubmit PostToolUse Stop", "Read", "file_path"),
    "codex": ("SessionStart UserPromptSubmit PostToolUse Stop", "Bash", "command"),
    "gemini": ("SessionStart BeforeAgent AfterTool AfterAgent", "read_file", "file_path"),
    "cursor": ("sessionStart beforeSubmitPrompt postToolUse stop", "Read", "file_path"),
    "vscode": ("SessionStart UserPromptSubmit PostToolUse Stop", "read_file", "filePath"),
    "opencode": (
        "session.created chat.message tool.execute.after session.idle",
        "read",
        "filePath",
    ),
}


def test_each_client_gets_each_delivery_in_its_own_shape(shop):
    for client, (names, tool, key) in DIALECTS.items():
        start, prompt, after, stop = names.split()
        read = reading("cat auth.py" if tool == "Bash" else shop / "auth.py", tool, key)
        for name, fields, fact in (
            (start, {}, PINNED),
            (prompt, {"prompt": PROMPT}, ASKED),
            (after, read, ON_FILE),
        ):
            said = send(shop, client, name, **fields, session_id=f"{client} {name}")
            if client == "cursor":
                assert said.pop("continue", None) is (True if name == prompt else None)
                assert fact in said.pop("additional_context")
            else:
                specific = said.pop("hookSpecificOutput")
                assert (specific["hookEventName"], len(specific)) == (name, 2)
                assert fact in specific["additionalContext"]
            assert not said or (client, name) == ("vscode", start)  # Codex rejects other keys
        assert send(shop, client, stop) == {}


def test_an_edit_that_casts_doubt_says_so(shop):
    write(shop, {"auth.py": AUTH.replace("3600", "60")})
    given = {"file_path": "auth.py", "old_string": "3600", "new_string": "60"}
    said = send(shop, "claude-code", "PostToolUse", tool_name="Edit", tool_input=given)
    assert "DOUBTFUL" in str(said)


def test_a_sub_agent_and_a_compacted_conversation_get_a_fact_again(shop):
    def is_given(**fields):
        read = reading(shop / "auth.py")
        return ON_FILE in str(send(shop, "claude-code", "PostToolUse", **read, **fields))

    assert [is_given(), is_given(), is_given(agent_id="a")] == [True, False, True]
    said = send(shop, "claude-code", "SessionStart", "--without", "start", source="compact")
    assert (said, is_given()) == ({}, True)


def test_geminis_check_before_every_request_is_no_compaction(shop):
    send(shop, "gemini", "SessionStart")
    for trigger, is_given_again in (("auto", False), ("manual", True)):
        assert send(shop, "gemini", "PreCompress", trigger=trigger) == {}
        said = send(shop, "gemini", "BeforeAgent", prompt="Go on.")
        assert (PINNED in str(said)) is is_given_again


def test_each_kind_can_be_turned_off(shop):
    read, edit = reading(shop / "auth.py"), reading(shop / "auth.py", "Write")
    for kind, name, fields in (
        ("start", "SessionStart", {}),
        ("prompt", "UserPromptSubmit", {"prompt": PROMPT}),
        ("read", "PostToolUse", read),
        ("edit", "PostToolUse", edit),
    ):
        assert send(shop, "codex", name, "--without", kind, **fields, session_id=kind) == {}
        assert send(shop, "codex", name, "--without", "stop", **fields, session_id=kind)


def test_cursors_first_prompt_brings_the_start_even_if_prompts_are_off(shop):
    fields = {"prompt": PROMPT, "cwd": "", "workspace_roots": [str(shop)]}
    first = send(shop, "cursor", "beforeSubmitPrompt", "--without", "prompt", **fields)
    assert PINNED in first["additional_context"]
    second = send(shop, "cursor", "beforeSubmitPrompt", "--without", "prompt", **fields)
    assert second == {"continue": True}


def test_of_cursors_open_folders_the_one_with_the_file_answers(shop, tmp_path):
    roots = [str(repository(tmp_path / "other", {})), str(shop)]
    said = send(shop, "cursor", "postToolUse", workspace_roots=roots, **reading(shop / "auth.py"))
    assert ON_FILE in said["additional_context"]


@pytest.mark.parametrize(
    ("client", "mark"),
    [
        ("cursor", {"cursor_version": "3"}),
        ("vscode", {"transcript_path": "/GitHub.copilot-chat/t"}),
    ],
)
def test_claude_codes_hook_serves_an_editor_only_if_that_has_none_of_its_own(shop, client, mark):
    assert PINNED in str(send(shop, "claude-code", "SessionStart", **mark))
    run(shop, "setup", client)
    assert send(shop, "claude-code", "SessionStart", **mark, session_id="two") == {}
    assert PINNED in str(send(shop, client, "SessionStart", **mark, session_id="two"))


def test_an_event_is_read_in_any_encoding_that_windows_gives_it(shop):
    for number, encode in enumerate(
        (lambda text: codecs.BOM_UTF8 * 2 + text.encode(), lambda text: text.encode("utf-16"))
    ):
        event = {"hook_event_name": "sessionStart", "cwd": str(shop), "session_id": f"{number}"}
        data = encode(json.dumps(event, ensure_ascii=False))
        assert PINNED in run(None, "event", "cursor", input=data).stdout


def test_nothing_is_created_where_glia_is_not_used(root, tmp_path):
    repository(root, {"auth.py": AUTH})
    Path.home().mkdir()
    for has_global_fact in (False, True):
        if has_global_fact:
            run(repository(tmp_path / "other", {}), "learn", "I like tea.", "--global", "--pin")
        assert ("tea" in str(send(root, "codex", "SessionStart"))) is has_global_fact
        assert send(root, "codex", "PostToolUse", **reading(root / "auth.py")) == {}
        assert send(root, "codex", "Stop") == send(Path.home(), "codex", "SessionStart") == {}
        assert sorted(path.name for path in root.iterdir()) == [".git", "auth.py"]


def test_a_fresh_clone_gives_its_shared_facts(root):
    repository(root, {"brain.ndjson": json.dumps({"id": "a", "content": PINNED, "pinned": True})})
    assert PINNED in str(send(root, "claude-code", "SessionStart"))
