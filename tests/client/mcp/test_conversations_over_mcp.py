"""An agent on stdio gets the hand-off and settles proposals. One over HTTP sees neither."""

import subprocess
import sys
from contextlib import closing
from functools import partial

import pytest

from glia_workers import InputError, Occasion
from glia_workers.client.mcp.tools import TOOLS
from glia_workers.client.mcp.workspace import Agent, Workspace
from tests import transcripts
from tests.support import repository

RULE = "always use pnpm here"


@pytest.fixture
def workspace(project, memory, root, tmp_path, monkeypatch):
    repository(root, {"a.py": "a = 1"})
    talk = [*transcripts.TALK, ("user", RULE), ("user", "Never force-push.")]
    memory.import_facts(transcripts.codex(tmp_path, "one", root, talk))
    monkeypatch.setattr(Workspace, "keep_current", lambda _: None)
    with closing(Workspace(project, named=True)) as opened:
        yield opened


def call(workspace, tool, session="mcp-1", is_remote=False, **given):
    agent = Agent(workspace, session, "bot", is_remote=is_remote)
    return TOOLS[f"glia_{tool}"].model_validate(given).run(agent)


def test_the_hand_off_has_the_notes_of_a_closed_session_and_stays_off_http(workspace, memory):
    call(workspace, "learn", content="Next: the retry", id="plan", layer="working")
    assert "Next: the retry" not in call(workspace, "context", "mcp-2").text
    workspace.end_session("mcp-1")
    text = call(workspace, "context", "mcp-2").text
    assert "walrus" in text and "Next: the retry" in text
    assert call(workspace, "context", "mcp-2", is_remote=True).data["text"] == ""
    memory.deliver(Occasion("prompt", "codex", "one"))  # so it is the one that asks
    assert "walrus" not in call(workspace, "context", "mcp-2").text


def test_proposals_are_listed_and_settled_on_stdio_only(workspace, memory):
    first, second = call(workspace, "status", review=True).data["review"]
    assert call(workspace, "status", review=True, is_remote=True).data["review"] == []
    for verdict in ("accept", "dismiss"):
        with pytest.raises(InputError, match="only in the checkout"):
            call(workspace, "feedback", id=first["id"], verdict=verdict, is_remote=True)
    for item, verdict in ((first, "dismiss"), (second, "accept")):
        call(workspace, "feedback", id=item["id"], verdict=verdict)
    assert ([fact.content for fact in memory.list()], memory.review()) == ([RULE], [])


def test_the_notes_of_a_server_that_died_are_handed_on(memory, root):
    script = """import os, sys
from glia_workers.client.mcp.workspace import Project, Workspace
Workspace.keep_current = lambda _: None
memory = Workspace(Project.find(sys.argv[1]), named=True).memory
memory.learn("Next: the retry", layer="working", session="mcp-1")
os._exit(0)"""
    subprocess.run([sys.executable, "-c", script, root], check=True)
    assert "Next: the retry" in memory.deliver(Occasion("start", "codex", "new")).text


def test_feedback_on_the_past_is_refused_with_the_reason(workspace, memory):
    memory.scan()
    for kind in ("commit", "conversation"):
        (hit,) = memory.recall("*", kind=kind).hits
        for refused in (
            partial(memory.feedback, hit.id),
            partial(memory.confirm, hit.id),
            partial(call, workspace, "feedback", id=hit.id, verdict="helpful"),
        ):
            with pytest.raises(InputError, match=f"a {kind}'s id, not a fact's"):
                refused()
    with pytest.raises(InputError, match="there is no fact, commit or conversation"):
        memory.show("conv-0000000000")
