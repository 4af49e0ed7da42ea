import codecs
import json
import os
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from glia_workers.client.setup import clients, commands, jsonc
from glia_workers.core.project.paths import Project
from glia_workers.tasks.process import presence
from tests.support import git, glia, is_alive, report, repository, run, write
from tests.systems import needs_links, needs_modes

THEIRS = {
    ".claude.json": '{\n  "numStartups": 4,\n  "mcpServers": {\n    "db": {"command": "x"}\n  }\n}',
    ".claude/settings.json": '{"hooks": {"SessionStart": [{"hooks": [{"command": "date"}]}]}}\n',
    ".codex/config.toml": '# mine\nmodel = "o"\n\n[mcp_servers.db]\ncommand = "x"  # why\n\n'
    '# about it\n[tui]\ntheme = "dark"\n',
    ".cursor/mcp.json": codecs.BOM_UTF8 + b'{\r\n\t"mcpServers": {\r\n\t\t"db": {}\r\n\t}\r\n}\r\n',
    ".gemini/settings.json": '{\n  "theme": "Zoë"\n}\n'.encode("utf-16"),
    ".config/opencode/opencode.jsonc": '{\n  // mine\n  "mcp": {\n    "db": {}\n  }\n}\n',
    ".config/zed/settings.json": '// Zed settings\n{\n  "vim_mode": true, // on\n}\n',
}


def files():
    return {path: path.read_bytes() for path in Path.home().rglob("*") if path.is_file()}


@pytest.mark.parametrize("existing", [THEIRS, {}], ids=["beside theirs", "first"])
@pytest.mark.parametrize("client", clients.CLIENTS)
def test_setup_is_idempotent_and_removal_leaves_every_byte_as_it_was(root, client, existing):
    write(Path.home(), existing)
    before = files()
    assert "glia_workers" in run(root, "setup", client, "--print").stdout
    assert files() == before
    assert "Updated" in run(root, "setup", client).stdout
    once = files()
    assert "already" in run(root, "setup", client).stdout
    assert files() == once != before
    run(root, "setup", client, "--remove")
    assert files() == before


def test_entries_sit_beside_other_servers_and_keep_the_users_additions(root, home, monkeypatch):
    write(Path.home(), THEIRS)
    run(root, "setup", "codex")
    run(root, "setup", "claude")
    codex = tomllib.loads((Path.home() / ".codex/config.toml").read_text())["mcp_servers"]
    assert (codex["db"], codex["glia"]["env"]) == ({"command": "x"}, {"GLIA_HOME": str(home)})
    path = Path.home() / ".claude.json"
    path.write_text(jsonc.put(path.read_text(), ("mcpServers", "glia", "env", "MINE"), "1"))
    path.write_text(path.read_text().replace('"mcp"', '"-C", "/shop", "mcp"'))
    monkeypatch.setattr("sys.executable", "/moved/python")
    run(root, "setup", "claude-code")
    entry = json.loads(path.read_text())["mcpServers"]["glia"]
    assert (entry["command"], entry["env"]["MINE"]) == ("/moved/python", "1")
    assert entry["args"][-3:] == ["-C", "/shop", "mcp"]
    hooks = json.loads((Path.home() / ".claude/settings.json").read_text())["hooks"]["SessionStart"]
    assert ["/moved/python" in str(hook) for hook in hooks] == [False, True]


@pytest.mark.parametrize(
    ("client", "name", "text", "cause"),
    [
        ("claude-code", ".claude/settings.json", '{\n"a": 1\n"b": 2}', "line 3"),
        ("claude-code", ".claude.json", '{"mcpServers": []}', "an object was expected"),
        ("claude-code", ".claude.json", '{"mcpServers": {"glia": {"command": "x"}}}', "another"),
        ("codex", ".codex/config.toml", "[broken\n", "line 1"),
    ],
)
def test_a_file_that_is_not_understood_stops_everything(root, client, name, text, cause):
    write(Path.home(), {name: text})
    before = files()
    refusal = run(root, "setup", client, code=1).stderr
    assert (str(Path(name)) in refusal, cause in refusal, files()) == (True, True, before)


@needs_links
@needs_modes
def test_a_linked_private_file_stays_linked_and_private(root, tmp_path):
    write(tmp_path, {"dotfiles/claude.json": '{"key": "k"}', "user/x": ""})
    (real := tmp_path / "dotfiles/claude.json").chmod(0o600)
    (Path.home() / ".claude.json").symlink_to(real)
    run(root, "setup", "claude-code")
    assert ("glia" in real.read_text(), real.stat().st_mode & 0o777) == (True, 0o600)


@pytest.mark.parametrize("client", ["claude-code", "codex", "cursor", "vscode", "gemini"])
def test_the_installed_hook_injects_the_open_projects_context(root, memory, client, monkeypatch):
    memory.learn("I like tea.", scope="global", pinned=True)
    memory.learn("Deploys are on Tuesdays.", pinned=True)
    (root / "src").mkdir()
    run(root, "setup", client)
    hook = clients.described(client).hooks[0]
    event = {"workspace_roots": [str(root)]} if client == "cursor" else {"cwd": str(root / "src")}
    event["hook_event_name"] = hook.event
    (line,) = hook.commands(hook.path.read_text())
    monkeypatch.delenv("GLIA_HOME")  # a client does not have the shell's variables
    said = subprocess.check_output(
        line, shell=True, cwd=Path.home(), input=json.dumps(event).encode()
    )
    assert all(word in str(json.loads(said).values()) for word in ("Tuesdays", "tea"))


@pytest.mark.parametrize("event", ["", "[1]", '{"cwd": "/nowhere"}', '{"cwd": 3}'])
def test_the_hook_never_fails_a_session(root, monkeypatch, event):
    monkeypatch.chdir(root)
    assert run(None, "session-start", "codex", input=event).stdout == "{}\n"
    assert list(root.iterdir()) == []


def test_the_protocol_goes_where_the_client_reads(root):
    write(root, {"AGENTS.md": "# Rules\n", "CLAUDE.md": "Be brief.\n"})
    run(root, "setup", "claude-code", "--protocol")
    assert ["glia_recall" in (root / n).read_text() for n in ("AGENTS.md", "CLAUDE.md")] == [0, 1]
    for _ in range(2):
        run(root, "setup", "generic", "--protocol")
    assert (root / "AGENTS.md").read_text().count("## Memory") == 1
    assert "mcpServers" in run(root, "setup", "generic").stdout


def test_uninstall_cleans_every_client_and_project_and_keeps_the_facts(root, tmp_path, memory):
    write(Path.home(), THEIRS)
    other, before = repository(tmp_path / "other", {"AGENTS.md": "# Rules\n"}), files()
    memory.learn("Kept.")
    for client in clients.CLIENTS:
        run(other, "setup", client, "--protocol")
    run(other, "hook", "install")
    started = report(other, "up", "--detach", "--workers", "1")["processes"]
    run(root, "uninstall")
    assert not any(is_alive(process["pid"]) for process in started)
    assert (files(), git(other, "status", "--porcelain")) == (before, "")
    assert not (other / ".git/hooks/post-commit").exists()
    assert [fact.content for fact in memory.list()] == ["Kept."]


def test_uninstall_deletes_facts_only_when_told_and_spares_the_originals_store(root, home):
    run(root, "learn", "Gone.")
    write(root, {".glia/memory.db": "theirs"})
    run(root, "uninstall", "--delete-facts", code=1, input="n\n")
    assert "Gone." in run(root, "list").stdout
    run(root, "uninstall", "--delete-facts", "--yes")
    assert sorted(path.name for path in (root / ".glia").iterdir()) == [".gitignore", "memory.db"]
    assert not [path for path in home.rglob("*") if path.is_file()]


def test_a_shell_completes_commands(root):
    assert "_GLIA_COMPLETE" in run(root, "completion", "zsh").stdout
    asking = {"_GLIA_COMPLETE": "bash_complete", "COMP_WORDS": "glia setup cl", "COMP_CWORD": "2"}
    assert glia(None, env=os.environ | asking).stdout == "plain,claude-code\n"


def test_a_protocol_block_is_removed_wherever_it_was_put(root):
    run(root, "setup", "claude-code", "--protocol")
    write(root, {"CLAUDE.md": "Be brief.\n"})
    said = run(root, "setup", "claude-code", "--protocol", "--remove").output
    assert not any("glia" in path.read_text() for path in root.glob("*.md"))
    assert f"Deleted {root / 'AGENTS.md'}" in said


def test_a_damaged_protocol_block_does_not_keep_the_hooks_installed(root):
    repository(root, {"AGENTS.md": "<!-- glia:begin -->\nWith no end.\n"})
    run(root, "hook", "install")
    assert "AGENTS.md" in run(root, "uninstall", code=1).stderr
    assert not any("glia" in path.read_text() for path in root.glob(".git/hooks/post-*"))


def as_first_released(client, home):
    """The files that release 0.1.0 wrote for a client, and after them some of the user's own."""
    server = {"command": sys.executable, "args": ["-P", "-m", "glia_workers", "mcp"]}
    words = [sys.executable, "-P", "-m", "glia_workers", "session-start", client]
    hook = {"command": f"GLIA_HOME={shlex.quote(str(home))} {shlex.join(words)}", "timeout": 15}
    servers = json.dumps({"mcpServers": {"glia": server}})
    grouped = json.dumps({"hooks": {"SessionStart": [{"hooks": [hook]}]}})
    table = "".join(f"{key} = {json.dumps(value)}\n" for key, value in server.items())
    return {
        "claude-code": {".claude.json": servers, ".claude/settings.json": grouped},
        "codex": {
            ".codex/config.toml": f"[mcp_servers.glia]\n{table}\n# my colours\n[tui]\n",
            ".codex/hooks.json": grouped,
        },
        "cursor": {
            ".cursor/mcp.json": servers,
            ".cursor/hooks.json": json.dumps({"version": 1, "hooks": {"sessionStart": [hook]}}),
        },
    }[client]


@pytest.mark.parametrize("is_upgraded", [True, False])
@pytest.mark.parametrize("client", ["claude-code", "codex", "cursor"])
def test_the_first_releases_set_up_is_upgraded_and_removed(root, home, client, is_upgraded):
    def settings():
        parse = {".json": json.loads, ".toml": tomllib.loads}
        return {path: parse[path.suffix](data.decode()) for path, data in files().items()}

    run(root, "setup", client)
    fresh = settings()
    write(Path.home(), as_first_released(client, home))
    if is_upgraded:
        run(root, "setup", client)
        upgraded = settings()
        upgraded.get(Path.home() / ".codex/config.toml", {}).pop("tui", None)
        assert upgraded == fresh
    run(root, "uninstall")
    left = [data.strip() for data in files().values()]
    assert left == ([b"# my colours\n[tui]"] if client == "codex" else [])


def test_claude_code_loads_the_tools_at_once_unless_the_user_says_otherwise(root):
    path, keys = Path.home() / ".claude.json", ("mcpServers", "glia", "alwaysLoad")
    run(root, "setup", "claude-code")
    assert jsonc.get(path.read_text(), keys) is True
    path.write_text(jsonc.put(path.read_text(), keys, False))
    assert "already" in run(root, "setup", "claude-code").stdout


def test_codex_passes_on_our_variables_beside_the_users_and_keeps_their_timeout(root):
    def entry():
        run(root, "setup", "codex")
        return tomllib.loads((Path.home() / ".codex/config.toml").read_text())["mcp_servers"][
            "glia"
        ]

    first = entry()
    assert {"GLIA_DATABASE_URL", "GLIA_PROJECT", "GLIA_LLM"} < set(first["env_vars"])
    assert first["startup_timeout_sec"] == 60
    theirs = 'command = "glia"\nargs = ["mcp"]\nenv_vars = ["MINE"]\nstartup_timeout_sec = 5\n'
    write(Path.home(), {".codex/config.toml": f"[mcp_servers.glia]\n{theirs}"})
    second = entry()
    assert (second["env_vars"], second["startup_timeout_sec"]) == (["MINE", *first["env_vars"]], 5)


def test_a_hooks_line_gives_this_systems_shell_its_words_whole(tmp_path):
    words = [sys.executable, str(tmp_path / "echo.py"), str(tmp_path / "Zoë O'Neil & (co) 100%")]
    write(tmp_path, {"echo.py": "import json, sys; print(json.dumps(sys.argv[1:]))"})
    (given,) = json.loads(subprocess.check_output(commands.quoted(words), shell=True))
    assert Path(given) == Path(words[2])


def test_a_line_for_windows_has_no_backslash_and_does_not_open_with_a_quote():
    words = [r"C:\Program Files\py.exe", "-P", "--home", r"D:\O'Neil&co", r"D:\plain"]
    line = commands.windows_line(words)
    assert line == """C:/"Program Files/py.exe" -P --home D:/"O'Neil&co" D:/plain"""
    assert shlex.split(line) == [word.replace("\\", "/") for word in words]


def test_the_home_option_overrides_the_variable_for_one_command(root, home, tmp_path):
    run(root, "--home", tmp_path / "other", "learn", "--global", "I like tea.")
    assert "tea" in run(root, "--home", tmp_path / "other", "list").stdout
    assert ("tea" in run(root, "list").stdout, os.environ["GLIA_HOME"]) == (False, str(home))


@pytest.mark.parametrize("is_in_team", [True, False])
def test_deleting_facts_covers_every_mode_and_waits_for_the_processes_of_each(
    root, home, monkeypatch, is_in_team
):
    run(root, "learn", "Gone.")
    run(root, "backup")
    alone = Project.find(root)
    monkeypatch.setenv("GLIA_DATABASE_URL", f"postgresql:///unused?host={root.parent}")
    team = Project.find(root)
    team.make_folders()
    write(team.backups("project"), {"old.db.zst": "facts"})
    write(team.home, {"global-queue/.glia/queue.db": "facts"})
    write(root / ".glia", {"team-0123/store.db": "facts", "hand-edits": "[]"})
    if not is_in_team:
        monkeypatch.delenv("GLIA_DATABASE_URL")
    worker = presence.Presence(alone if is_in_team else team, "worker", False, [])
    worker.beat()
    assert "were kept" in run(root, "uninstall", "--delete-facts", "--yes", code=1).stderr
    worker.leave()
    said = run(root, "uninstall", "--delete-facts", "--yes").stdout
    assert ("team's facts stay" in said) == is_in_team
    assert [path for top in (home, root) for path in top.rglob("*") if path.is_file()] == []
