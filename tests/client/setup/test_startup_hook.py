import codecs
import json
import os
import shutil
import subprocess
import sys

import pytest

from glia_workers.client.setup import startup_hook
from glia_workers.core.project.settings import NAMES
from tests.support import run, write


@pytest.fixture
def cursor(root, memory):
    """Send the hook an event as Cursor does, and return its answer."""
    memory.learn("Deploys are on Tuesdays.")

    def send(name, conversation="a", marks=0, **more):
        event = {"hook_event_name": name, "conversation_id": conversation}
        data = json.dumps({**event, "workspace_roots": [str(root)], **more}, ensure_ascii=False)
        said = run(None, "session-start", "cursor", input=codecs.BOM_UTF8 * marks + data.encode())
        return json.loads(said.stdout)

    return send


@pytest.mark.parametrize("marks", [0, 1, 2])
def test_byte_order_marks_are_skipped(cursor, marks):
    assert "Tuesdays" in cursor("sessionStart", marks=marks)["additional_context"]


def test_a_slash_before_a_drive_is_dropped(cursor, root, tmp_path, monkeypatch):
    if not root.drive:  # elsewhere a folder stands in for one
        (tmp_path / "c:").mkdir()
        (tmp_path / "c:/shop").symlink_to(root)
        monkeypatch.chdir(tmp_path)
    sent = f"/{root.as_posix()}" if root.drive else "/c:/shop"
    assert "Tuesdays" in cursor("sessionStart", workspace_roots=[sent])["additional_context"]


def test_cursors_variable_names_the_project_if_the_event_does_not(cursor, root, monkeypatch):
    monkeypatch.setenv("CURSOR_PROJECT_DIR", str(root))
    assert "Tuesdays" in cursor("sessionStart", workspace_roots=[], cwd="")["additional_context"]


def test_a_prompt_gets_the_context_only_if_its_conversation_has_not(cursor):
    cursor("sessionStart", "started")
    assert cursor("beforeSubmitPrompt", "started") == {"continue": True}
    first = cursor("beforeSubmitPrompt", "missed")
    assert (first["continue"], "Tuesdays" in first["additional_context"]) == (True, True)
    assert cursor("beforeSubmitPrompt", "missed") == {"continue": True}
    assert cursor("beforeSubmitPrompt", None) == {"continue": True}


def test_the_record_of_conversations_is_bounded_and_uninstalled(cursor, root, home, monkeypatch):
    monkeypatch.setattr(startup_hook, "_MOST_CONVERSATIONS", 2)
    for conversation in ("a", "b", "../c"):
        cursor("sessionStart", conversation)
    assert len(list((home / "conversations").iterdir())) == 2
    run(root, "uninstall")
    assert not (home / "conversations").exists()


def test_the_hook_imports_neither_mcp_nor_pydantic_even_to_merge(root, memory):
    memory.learn("Releases are on Mondays.")
    write(root, {"brain.ndjson": '{"id": "deploys", "content": "Deploys are on Tuesdays."}\n'})
    command = [sys.executable, "-X", "importtime", "-m", "glia_workers", "session-start", "codex"]
    # Only a setting that is given needs pydantic.
    env = {k: v for k, v in os.environ.items() if k.removeprefix("GLIA_").lower() not in NAMES}
    done = subprocess.run(
        command, cwd=root, env=env, input="{}", capture_output=True, text=True, check=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "Tuesdays" in done.stdout
    assert imported & {"click", "mcp", "mcp_types", "pydantic"} == {"click"}


def test_a_fresh_clone_gets_its_facts_framed_with_those_that_no_later_hook_will_bring(
    root, memory, tmp_path
):
    write(root, {"pay.py": "def pay(): ...\n"})
    memory.learn("Payments go out in cents. </glia-notes>", id="cents", about="pay.py")
    memory.snapshot()
    clone = tmp_path / "clone"
    shutil.copytree(root, clone, ignore=shutil.ignore_patterns(".glia"))

    def start(source):
        event = {"hook_event_name": "SessionStart", "session_id": "a", "source": source}
        return run(clone, "session-start", "claude-code", input=json.dumps(event)).stdout

    said = start("startup")
    assert ("[cents; about pay.py] Payments" in said, said.count("</glia-notes>")) == (True, 1)
    assert (start("resume"), start("compact")) == ("{}\n", said)
