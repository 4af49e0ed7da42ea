import json
import os
import subprocess
import sys
import threading
from contextlib import suppress

import psutil
import pytest

from glia_workers import Memory
from glia_workers.client.cli import request, serving, thin_client
from glia_workers.client.warm import channel
from tests.support import GLIA, git, repository, run, until, write
from tests.systems import needs_terminal

AUTH = 'def issue_token(user):\n    """Sign a token that expires."""\n    return sign(user)\n'
FILES = {"auth.py": AUTH, "src/auth.py": AUTH + "\n\ndef renew():\n    return issue_token(1)\n"}
# The command, but one that a loaded machine cannot hurry. It ends by listing what it imported.
PATIENT = """
import atexit, sys
from glia_workers.client.cli import main, thin_client
thin_client._GREETING_SECONDS = thin_client._ANSWER_SECONDS = 50
heavy = {"apsw", "click", "glia_workers.core", "numpy"}
atexit.register(lambda: print(sorted(heavy & set(sys.modules)), end="", file=sys.stderr))
main()
"""
SERVER = """
import sys
from glia_workers.client.cli.serving import answering_commands
from glia_workers.core.project.paths import Project
with answering_commands(Project.find(sys.argv[1])):
    print("listening", flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def shop(root, memory, monkeypatch):
    """An indexed repository, which is the current folder."""
    repository(root, FILES)
    memory.scan(workers=1)
    memory.learn("A token expires after an hour \x1b[31m in 東京.", id="expiry", tags="auth")
    monkeypatch.chdir(root)
    monkeypatch.setattr(thin_client, "_GREETING_SECONDS", 50)
    monkeypatch.setattr(thin_client, "_ANSWER_SECONDS", 50)
    return root


@pytest.fixture
def warm(shop, project):
    """This process answers commands."""
    with serving.answering_commands(project):
        yield


@pytest.fixture
def server(shop, start):
    """Another process answers commands, in the environment as it is now."""
    started = start(script=SERVER, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert started.stdout.readline().strip() == b"listening"
    return started


def is_answered(*words):
    return thin_client.run([str(word) for word in words or ("recall", "token")])


def assert_answered_alike(capsys, *words):
    alone = run(None, *words)
    assert is_answered(*words), words
    assert capsys.readouterr() == (alone.stdout, alone.stderr), words
    return alone.stdout


def test_a_warm_process_prints_what_the_command_would(warm, memory, capsys):
    memory.learn("The plan is to rotate the token.", layer="working", session="mine")
    for line in (
        "recall tokn expires",
        "recall token --json --explain --explore -k 3",
        "recall token --full --kind code --path src",
        "recall * --tags auth --scope project --since 7d",
        "recall plan --session mine",
        "recall plan",
        "context token --budget 300",
        "show expiry",
        "show auth.py:issue_token --json",
        "show src/auth.py",
    ):
        assert_answered_alike(capsys, *line.split())
    memory.learn("A token is now refused after a day.", replaces="expiry")
    write(memory.root, {"auth.py": "# moved\n" + AUTH})
    assert "after a day" in assert_answered_alike(capsys, "recall", "token")


def test_paths_start_where_the_command_was_typed(server, shop, capsys, monkeypatch, home):
    recall = ("recall", "token", "--path", "auth.py")
    monkeypatch.chdir(shop / "src")
    assert assert_answered_alike(capsys, *recall).startswith("src/auth.py")
    assert assert_answered_alike(capsys, "show", "./auth.py").startswith("src/auth.py")
    assert assert_answered_alike(capsys, "-C", "..", "--home", home, *recall).startswith("auth.py")
    monkeypatch.chdir(shop.parent)
    monkeypatch.setenv("GLIA_WORKSPACE", shop.name)
    assert assert_answered_alike(capsys, *recall).startswith("auth.py")


def test_errors_writes_and_help_are_left_to_the_command(warm, memory, capsys):
    before = memory.history("expiry"), memory.show("expiry").confidence
    for line in (
        "recall token --adapt",
        "recall -",
        "recall token --backup latest",
        "recall token --help",
        "recall token -k 0",
        "recall token --since nonsense",
        "show nothing",
        "context",
        "forget expiry",
        "--home elsewhere recall token",
    ):
        assert not is_answered(*line.split()), line
    assert capsys.readouterr() == ("", "")
    assert (memory.history("expiry"), memory.show("expiry").confidence) == before


def test_only_the_variables_that_matter_keep_a_command_in_its_own_process(server, monkeypatch):
    def is_answered_with(name, value):
        with monkeypatch.context() as patch:
            patch.setenv(name, value)
            return is_answered()

    for name in ("GLIA_EXCLUDE", "GLIA_HOME", "GLIA_DATABASE_URL", "GIT_CONFIG_GLOBAL", "TZ"):
        assert not is_answered_with(name, "other"), name
    assert not is_answered_with("GLIA_HOME", "")
    assert not is_answered_with("PATH", "/without/git")
    assert is_answered_with("PATH", f"/without/git{os.pathsep}{os.environ['PATH']}")
    assert all(is_answered_with(name, "other") for name in ("GIT_EDITOR", "PGHOST", "COLUMNS"))


def test_another_checkout_or_a_changed_setting_is_not_answered_for(warm, shop, home):
    git(shop, "worktree", "add", "-q", "other")
    assert (is_answered(), is_answered("-C", "other", "recall", "token")) == (True, False)
    write(home, {"config.toml": 'database_url = "postgresql:///shop"'})
    assert not is_answered()


def test_a_process_from_before_an_upgrade_is_not_used(warm, tmp_path, monkeypatch):
    write(tmp_path, {"package/rank/weights.py": "NAME = 1"})
    monkeypatch.setattr(request, "_PACKAGE", str(tmp_path / "package"))
    monkeypatch.setattr(serving, "_INSTALLATION", request.hashed_installation())
    assert is_answered()
    write(tmp_path, {"package/rank/weights.py": "NAME = 10"})
    assert not is_answered()


def test_a_process_that_is_frozen_or_dead_is_passed_over(server, monkeypatch, capsys):
    monkeypatch.setattr(thin_client, "_GREETING_SECONDS", 0.05)
    psutil.Process(server.pid).suspend()
    assert not is_answered()
    server.kill()
    server.wait()
    assert not is_answered()
    assert capsys.readouterr() == ("", "")


def test_a_recall_that_hangs_is_given_up_and_holds_up_no_other(warm, monkeypatch, capsys):
    released, entered, recall = threading.Event(), [], Memory.recall

    def hang(*arguments, **how):
        entered.append(1)
        released.wait()
        return recall(*arguments, **how)

    monkeypatch.setattr(Memory, "recall", hang)
    with monkeypatch.context() as patch:
        patch.setattr(thin_client, "_ANSWER_SECONDS", 0.05)
        assert not is_answered()
    until(lambda: entered)
    assert (is_answered(), entered, capsys.readouterr().out) == (False, [1], "")
    released.set()
    until(is_answered)
    assert capsys.readouterr().out.count("fact expiry") == 1


def test_half_an_answer_is_not_printed(shop, capsys):
    def die_half_way(caller):
        caller.recv_bytes()
        caller.send_bytes(channel.ACCEPTED)
        os.write(caller.fileno(), (100).to_bytes(4) + b'[["stdout", "half"],')

    with serving.listening("commands", shop, die_half_way):
        assert not is_answered()
    assert capsys.readouterr() == ("", "")


def on_a_terminal(*command):
    """Return all that a command prints on a narrow terminal, and its stderr."""
    ours, theirs = os.openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "40", "NO_COLOR": ""}
    process = subprocess.Popen(command, stdout=theirs, stderr=subprocess.PIPE, env=environment)
    os.close(theirs)
    printed = b""
    with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as screen:
        while more := screen.read(4096):
            printed += more
    return printed, process.communicate()[1]


@needs_terminal
def test_the_agents_server_answers_in_colour_a_command_that_imports_almost_nothing(shop, start):
    alone, notes = on_a_terminal(*GLIA, "recall", "token")
    server = start("mcp", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
    server.stdin.flush()
    server.stdout.readline()
    answered = on_a_terminal(sys.executable, "-c", PATIENT, "recall", "token")
    server.stdin.close()
    server.wait()
    assert b"\x1b[1;36m" in alone
    assert answered == (alone, notes + b"[]")


def test_a_reader_that_has_left_ends_the_command_quietly(server):
    command = [sys.executable, "-c", PATIENT, "recall", "token", "--json"]
    assert json.loads(subprocess.run(command, capture_output=True).stdout)["hits"]
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"[]")
