import json
import subprocess
import sys

import pytest

from glia_workers.client.hooks import last_runs, thin_client
from glia_workers.client.setup import commands
from tests.client.hooks.shop import PINNED, send
from tests.support import run
from tests.systems import IS_WINDOWS, needs_links


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"[1]",
        b"\xff\xfe\x00",
        b"[" * 100_000,
        b'{"hook_event_name": "Unheard"}',
        b'{"hook_event_name": "SessionStart", "cwd": "/nowhere"}',
        b'{"hook_event_name": "SessionStart", "cwd": "\\u0000", "workspace_roots": 3}',
        b'{"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": [1]}',
    ],
    ids=lambda data: repr(data[-24:]),
)
def test_bad_input_gets_a_silent_answer(root, monkeypatch, data):
    monkeypatch.chdir(root)
    assert run(None, "event", "claude-code", input=data).output == "{}\n"
    assert list(root.iterdir()) == []


def test_an_event_past_the_limit_gets_a_silent_answer(shop, monkeypatch):
    monkeypatch.setattr(thin_client, "MOST_EVENT_BYTES", 1000)
    assert send(shop, "codex", "SessionStart", padding="x" * 1000) == {}
    assert PINNED in str(send(shop, "codex", "SessionStart"))


@needs_links
def test_a_fault_is_silent_and_kept_and_the_next_prompt_makes_up_for_it(shop):
    (link := shop / ".glia/link").symlink_to(shop)
    assert send(shop, "codex", "SessionStart") == {}
    assert "symbolic link" in last_runs.last("codex", "SessionStart").fault
    link.unlink()
    assert PINNED in str(send(shop, "codex", "UserPromptSubmit", prompt="Go on."))
    send(shop, "codex", "SessionStart")
    assert last_runs.last("codex", "SessionStart").fault == ""


def test_a_client_that_never_ends_its_input_is_not_held_up(monkeypatch):
    monkeypatch.setenv("GLIA_HOOK_SECONDS", "0.1")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(commands.hook("codex", ()), **pipes) as hook:
        assert (hook.wait(50), hook.stdout.read().strip(), hook.stderr.read()) == (0, b"{}", b"")


def test_the_agents_server_answers_a_hook_that_imports_almost_nothing(shop, start, monkeypatch):
    monkeypatch.setenv("GLIA_WORKERS", "1")
    server = start("mcp", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
    server.stdin.flush()
    server.stdout.readline()
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(shop / "src")})
    command = [sys.executable, "-X", "importtime", *commands.hook("codex", ())[1:]]
    done = subprocess.run(command, input=event, capture_output=True, text=True, check=True)
    server.stdin.close()
    server.wait()
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert PINNED in done.stdout
    assert imported & {"json", "click", "numpy", "dataclasses"} == {"json"}
    assert ("multiprocessing" in imported) == IS_WINDOWS  # for its named pipes
