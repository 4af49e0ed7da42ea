"""Only `glia setup` turns the keeping of conversations on, and the turn-end hook carries it on."""

import json

import pytest

from glia_workers.core.model.occasion import Occasion
from glia_workers.tasks.process import children
from tests import transcripts
from tests.support import git, report, repository, run, until
from tests.transcripts import TALK, WRITERS, stored

pytestmark = pytest.mark.usefixtures("checkout")


@pytest.fixture
def checkout(root):
    return repository(root, {"a.py": "x = 1\n"})


@pytest.fixture
def user(tmp_path):
    return tmp_path / "user"


@pytest.fixture
def started(monkeypatch):
    """The commands that would be started in the background."""
    commands = []

    class Child:
        def __init__(self, _project, arguments):
            commands.append(arguments)

        def wait(self):
            pass

    monkeypatch.setattr(children, "spawn_detached", Child)
    return commands


def talk(name):
    return [(kind, text if kind == "edit" else f"{name}: {text}") for kind, text in TALK]


@pytest.mark.parametrize(("client", "writer"), WRITERS)
def test_setup_reads_in_that_clients_conversations_here_and_in_worktrees(
    memory, root, user, tmp_path, client, writer
):
    git(root, "worktree", "add", "-q", tree := tmp_path / "tree")
    (nested := root / "vendor" / ".git").mkdir(parents=True)
    folders = {"here": root, "tree": tree, "nested": nested.parent, "like": f"{root}-old"}
    for name, folder in folders.items():
        writer(user, name, folder, talk(name))
    (transcripts.codex if client != "codex" else transcripts.gemini)(user, "other", root, TALK)
    said = run(root, "setup", client).output
    assert "Read in 2 conversations" in said
    assert f"glia setup {client} --no-conversations" in said
    assert stored(memory) == {"here": talk("here"), "tree": talk("tree")}


@pytest.mark.parametrize("refusal", ["--no-conversations", "--no-hook"])
def test_nothing_is_read_without_setup_or_after_declining(memory, root, user, started, refusal):
    path = transcripts.claude_code(user, "one", root, TALK)
    (root / "glia.toml").write_text('conversations = true\ncapture = ["claude-code"]')
    for flags in (None, ["--print"], [refusal], ["--no-protocol"]):
        if flags:
            run(root, "setup", "claude-code", *flags)
        memory.scan()
        memory.end_turn(Occasion("stop", "claude-code", "one", transcript=str(path)))
        assert (memory.jobs(), stored(memory), started) == ([], {}, [])
    assert report(root, "setup", "claude-code", "--conversations")["conversations"] is True
    assert report(root, "setup", "claude-code")["conversations"] is True
    run(root, "setup", "claude-code", "--remove")
    transcripts.claude_code(user, "two", root, talk("two"))
    memory.scan()
    assert list(stored(memory)) == ["one"]


def test_the_hook_only_queues_and_gives_its_branch_to_a_client_that_names_none(
    memory, root, user, started
):
    for client in ("cursor", "opencode"):
        memory.keep_conversations(client)
    git(root, "checkout", "-qb", "fix")
    path = transcripts.cursor(user, "one", root, TALK)
    transcripts.opencode(user, "two", root, talk("two"), first=10**6)
    foreign = transcripts.claude_code(user, "three", root, talk("three"))
    memory.end_turn(Occasion("stop", "cursor", "one", transcript=str(path)))
    memory.end_turn(Occasion("stop", "opencode", "two"))
    memory.end_turn(Occasion("stop", "cursor", "three", transcript=str(foreign)))
    memory.end_turn(Occasion("stop", "cursor", "four", transcript=str(user / "missing.jsonl")))
    assert (len(memory.jobs()), stored(memory)) == (4, {})
    assert report(root, *started[0]) == []
    assert {each.session: each.branch for each in memory.conversations()} == {
        "one": "fix",
        "two": "fix",
    }


def test_a_scan_reads_in_what_no_hook_reported(memory, root, user):
    memory.keep_conversations("claude-code")
    for first in (0, 3):
        transcripts.claude_code(user, "one", root, TALK, first=first)
        memory.scan()
    assert stored(memory) == {"one": TALK * 2}


def test_a_turn_is_read_in_though_no_worker_is_running(memory, project, root, user):
    run(root, "setup", "claude-code")
    path = transcripts.claude_code(user, "one", root, TALK)
    event = {"hook_event_name": "Stop", "session_id": "one", "cwd": str(root)}
    stop = json.dumps(event | {"transcript_path": str(path)})
    assert run(root, "event", "claude-code", input=stop).stdout.strip() == "{}"
    until(lambda: stored(memory) == {"one": TALK} and memory.conversation_backups())
