from contextlib import closing

import pytest

from glia_workers import InputError
from glia_workers.client.mcp.tools import TOOLS
from glia_workers.client.mcp.workspace import Agent, Workspace
from tests.support import git, repository, write

CODE = "def cache_page():\n    return store(max_age=3600)\n\n\ndef retry():\n    run(tries=3)\n"


@pytest.fixture
def call(root, project, memory, monkeypatch):
    """Run a tool in this process, on a memory in which five things need a decision."""
    repository(root, {"a.py": CODE, "old.py": "x = 1\n", "AGENTS.md": "Read old.py first.\n"})
    memory.scan()
    memory.learn("cache_page has a max_age of 3600.", id="age", about="a.py:cache_page")
    memory.learn("retry runs with 3 tries.", id="tries", about="a.py:retry")
    memory.learn("We use Jest for unit tests.", id="jest")
    memory.learn("We switched from Jest to Vitest for unit tests.", id="vitest")
    memory.learn("Walruses migrate in spring.", scope="global")
    memory.learn("The walruses migrate in spring.", scope="global")
    write(root, {"a.py": CODE.replace("3600", "7200").replace("=3)", "=5)")})
    git(root, "rm", "-q", "old.py")
    monkeypatch.setattr(Workspace, "keep_current", lambda _: None)
    monkeypatch.setattr(Workspace, "index_notes", lambda _: [])
    with closing(Workspace(project, named=True)) as workspace:

        def run(tool, is_remote=False, **given):
            agent = Agent(workspace, "mcp-1", "bot", is_remote=is_remote)
            return TOOLS[tool].model_validate(given).run(agent).data

        yield run


def test_an_agent_fetches_the_list_and_settles_every_kind_of_item(call):
    assert call("glia_status")["to_review"] == 5
    items = {item["id"]: item for item in call("glia_status", review=True)["review"]}
    assert "+ return store(max_age=7200)" in items["age"]["diff"]
    with pytest.raises(InputError, match="gone"):
        call("glia_feedback", id="age,gone", verdict="confirm")
    assert call("glia_feedback", id="age, tries", verdict="confirm")["ids"] == ["age", "tries"]
    others = [item for item in items.values() if item["kind"] != "doubt"]
    assert sorted(item["kind"] for item in others) == ["conflict", "duplicate", "instruction"]
    for item in others:
        call(item["remedies"][0]["tool"], **item["remedies"][0]["arguments"])
    assert call("glia_status", review=True)["review"] == []


def test_an_agent_over_http_sees_no_global_item_and_writes_no_file(call):
    items = call("glia_status", is_remote=True, review=True)["review"]
    assert (len(items), call("glia_status", is_remote=True)["to_review"]) == (4, 4)
    (line,) = (item["id"] for item in items if item["kind"] == "instruction")
    with pytest.raises(InputError, match="only in the checkout"):
        call("glia_feedback", is_remote=True, id=line, verdict="dismiss")
