import json
import shutil
import subprocess
from pathlib import Path

import pytest

from glia_workers.client.hooks import events
from glia_workers.client.setup import hook_entries
from tests.support import report, run, write


def installed():
    return json.loads((Path.home() / ".claude/settings.json").read_text())["hooks"]


def findings(root):
    found = report(root, "doctor")["findings"]
    return [(each["level"], each["detail"]) for each in found if each["check"] == "hooks"]


@pytest.mark.parametrize("client", events.CLIENTS)
def test_every_event_and_tool_that_is_hooked_is_understood(client):
    for name in hook_entries.event_names(client):
        for tool in hook_entries._tools(client, ()):
            assert events.Event(client, {"hook_event_name": name, "tool_name": tool}).kind


def test_a_kind_that_is_off_loses_its_hook_until_setup_runs_again(root):
    run(root, "setup", "claude-code")
    whole = installed()
    assert list(whole) == ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"]
    run(root, "setup", "claude-code", "--without", "read", "--without", "prompt")
    (after_tool,) = installed()["PostToolUse"]
    assert list(installed()) == ["SessionStart", "PostToolUse", "Stop"]
    assert "Read" not in after_tool["matcher"]
    assert after_tool["hooks"][0]["command"].endswith("--without prompt --without read")
    run(root, "setup", "claude-code", "--no-hook")
    assert not (Path.home() / ".claude/settings.json").exists()
    run(root, "setup", "claude-code")
    assert installed() == whole


def test_doctor_says_which_hooks_are_installed_and_when_each_ran(root, home, monkeypatch):
    assert "not installed" in findings(root)[0][1]
    line = "GLIA_HOME=/h /gone/python -P -m glia_workers session-start claude-code"
    old = {"hooks": [{"command": line}]}
    write(Path.home(), {".claude/settings.json": json.dumps({"hooks": {"SessionStart": [old]}})})
    warnings = [detail for level, detail in findings(root) if level == "warning"]
    assert ("release 0.1" in warnings[0], "/gone/python" in warnings[1]) == (True, True)
    run(root, "setup", "claude-code")
    run(root, "event", "claude-code", input='{"hook_event_name": "Stop"}')
    assert {level for level, _ in findings(root)} == {"ok"}
    assert ["last ran at 2" in detail for _, detail in findings(root)] == [0, 0, 0, 1]
    run(root, "setup", "claude-code", "--remove")
    assert not (home / "hooks").exists()


def test_opencode_keeps_the_users_arguments_and_anothers_plugin(root):
    folder = Path.home() / ".config/opencode"
    entry = {"type": "local", "command": ["glia", "-C", "/shop", "mcp"]}
    write(folder, {"opencode.jsonc": json.dumps({"mcp": {"glia": entry}}), "plugins/glia.js": "x"})
    assert "another program's plugin" in run(root, "setup", "opencode", code=1).stderr
    run(root, "setup", "opencode", "--no-hook")
    command = json.loads((folder / "opencode.jsonc").read_text())["mcp"]["glia"]["command"]
    assert command[-4:] == ["glia_workers", "-C", "/shop", "mcp"]
    assert (folder / "plugins/glia.js").read_text() == "x"


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
def test_opencodes_plugin_adds_the_answer_to_a_message(root, memory, tmp_path):
    memory.learn("Never push to main.", pinned=True)
    run(root, "setup", "opencode")
    shutil.copy(Path.home() / ".config/opencode/plugins/glia.js", tmp_path / "glia.mjs")
    script = """
        const hooks = await (await import("./glia.mjs")).default.server({ directory: process.argv[1] });
        const parts = [{ id: "prt_1", type: "text", text: "Hello." }];
        await hooks["chat.message"]({ sessionID: "one" }, { message: { id: "m" }, parts });
        console.log(parts[1].text);
    """  # noqa: E501
    command = ["node", "--input-type=module", "-e", script, root]
    assert "Never push" in subprocess.check_output(command, cwd=tmp_path, text=True)
