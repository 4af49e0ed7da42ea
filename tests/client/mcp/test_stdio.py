import json
import signal
import subprocess
from contextlib import AsyncExitStack
from pathlib import Path

import anyio
import psutil
import pytest
from mcp_types import ListRootsResult, Root

from glia_workers.core.recall.views.context import estimate_tokens
from glia_workers.tasks.process import presence
from tests.client.mcp.agents import agent, call, eventually, recalled, refusal
from tests.support import git, is_alive, modules, repository, run, sources, until, write
from tests.systems import needs_signals

AUTH = "def issue_token(session):\n    return session.key\n"


def family(project):
    found = presence.running(project)
    return found if sorted(p.role for p in found) == ["supervisor", "watcher", "worker"] else None


@pytest.mark.anyio
async def test_four_agents_write_at_once_share_one_watcher_and_leave_no_process(root, project):
    write(root, {"auth.py": AUTH})
    names = ["ann", "bob", "cyd", "dee"]

    async def work(name, client):
        await call(client, "learn", content=f"A plan of {name}.", id="plan", layer="working")
        for number in range(10):
            await call(client, "learn", content=f"Walrus {number} was seen by {name}.")

    async with AsyncExitStack() as stack:
        clients = {name: await stack.enter_async_context(agent(root, name)) for name in names}
        async with anyio.create_task_group() as group:
            for pair in clients.items():
                group.start_soon(work, *pair)
        running = await eventually(lambda: family(project))
        for name, client in clients.items():
            hits = (await call(client, "recall", query="walrus", top_k=50))["hits"]
            assert sorted(hit["author"] for hit in hits) == sorted(names * 10)
            assert await recalled(client, "plan") == [f"A plan of {name}."]
    await eventually(lambda: not any(is_alive(process.pid) for process in running))
    assert presence.running(project) == []
    assert "40 facts" in run(root, "status").stdout


@pytest.mark.anyio
async def test_a_whole_conversation(root, memory):
    write(root, {"auth.py": AUTH, **modules(20)})
    async with agent(root) as client:
        tools = (await client.list_tools()).tools
        listed = json.dumps([t.model_dump(exclude_none=True, by_alias=True) for t in tools])
        assert (len(tools), len(listed) < 6000) == (8, True)
        hints = {tool.name: tool.annotations for tool in tools}
        assert hints["glia_status"].read_only_hint and hints["glia_forget"].destructive_hint

        assert (await call(client, "scan"))["finished"]
        found = await call(client, "recall", query="task order")
        assert (len(found["hits"]), estimate_tokens(json.dumps(found)) < 1000) == (5, True)
        assert (await call(client, "show", id="auth.py#issue_token"))["content"] == AUTH.strip()

        said = {"id": "expiry", "about": "auth.py:issue_token", "tags": ["auth"]}
        assert (await call(client, "learn", content="In seconds.", **said))["revision"] == 1
        assert "conflict" in await refusal(client, "learn", content="x", id="expiry", if_revision=7)
        write(root, {"auth.py": AUTH.replace("key", "secret")})
        await eventually(lambda: memory.show("expiry").stale)
        assert (await call(client, "recall", query="seconds", tags=["auth"]))["hits"][0]["stale"]
        await call(client, "feedback", id="expiry", verdict="confirm")
        assert not memory.show("expiry").stale
        assert "In seconds." in (await call(client, "context"))["text"]

        await call(client, "learn", content="1. Tag it.", id="release", layer="procedural")
        await call(client, "feedback", id="release", verdict="failure")
        assert memory.show("release").failures == 1
        await call(client, "forget", id="release")
        assert (await call(client, "status"))["facts"] == 1

        await call(client, "learn", content="A note.", id="expiry", layer="working")
        await call(client, "learn", content="In minutes.", id="expiry")
        await call(client, "learn", content="I like tea.", id="drink", scope="global")
        await call(client, "learn", content="I like coffee.", id="drink")
        assert [fact.content for fact in memory.list()] == ["In minutes.", "I like coffee."]

        await call(client, "learn", content="The port is 80.", id="old")
        assert (await call(client, "learn", content="The port is 81."))["conflicts"] == ["old"]
        await call(client, "feedback", id="old", verdict="outdated")
        assert memory.conflicts() == []
        await call(client, "recall", query="port zeppelin", adapt=True)
        await call(client, "show", id="old")
        await call(client, "feedback", id="old", verdict="helpful")
        await eventually(lambda: memory.show("old").uses == 3)
        assert "The port is 80." in await recalled(client, "zeppelin")

        long = " ".join(f"narwhal{number}" for number in range(4000))
        await call(client, "learn", content=long, id="long")
        assert "glia_show" in (await call(client, "recall", query="narwhal7"))["notes"][0]
        pages = [await call(client, "show", id="long")]
        while "next_offset" in pages[-1]:
            pages.append(await call(client, "show", id="long", offset=pages[-1]["next_offset"]))
        assert "".join(page["content"] for page in pages) == long

        assert "outside the project" in await refusal(client, "scan", path="..")
        assert "outside the project" in await refusal(client, "learn", content="x", about="../a.py")
        assert "top_k" in await refusal(client, "recall", query="x", top_k="many")
        assert "no memory 'nope'" in await refusal(client, "show", id="nope")


def test_another_agent_takes_over_from_a_killed_one_and_the_last_leaves_nothing(
    root, project, memory, start, monkeypatch
):
    monkeypatch.setenv("GLIA_WORKERS", "1")
    first = start("mcp", stdin=subprocess.PIPE)
    old = until(lambda: family(project))
    second = start("mcp", stdin=subprocess.PIPE)
    first.kill()
    until(lambda: not any(is_alive(process.pid) for process in old))
    write(root, {"auth.py": AUTH})
    until(lambda: sources(memory, "issue_token") == ["auth.py"])
    until(lambda: family(project))
    children = psutil.Process(second.pid).children(recursive=True)
    second.kill()
    until(lambda: not any(is_alive(child.pid) for child in children))


@needs_signals
def test_processes_that_the_user_starts_outlast_the_agent(
    root, project, memory, start, monkeypatch
):
    monkeypatch.setenv("GLIA_WORKERS", "1")
    server = start("mcp", stdin=subprocess.PIPE)
    until(lambda: family(project))
    theirs = memory.up()
    try:
        server.send_signal(signal.SIGTERM)
        assert server.wait() == 0
        assert {process.pid for process in family(project)} == {process.pid for process in theirs}
    finally:
        memory.down()


def test_a_raw_client_gets_only_protocol_and_may_send_half_an_emoji(root, memory, start):
    write(root, {"glia.toml": "exclude = 3"})  # so that indexing waits
    noisy = (
        "import logging, sys; logging.basicConfig(level=0);"
        "from glia_workers.client.cli import main; main(['-C', sys.argv[1], 'mcp'])"
    )
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    server = start(script=noisy, fresh=True, text=True, **pipes)

    def ask(id, method, params):
        message = {"jsonrpc": "2.0", "id": id, "method": method, "params": params}
        print(json.dumps(message), file=server.stdin, flush=True)
        return json.loads(server.stdout.readline())["result"]

    hello = {"capabilities": {}, "clientInfo": {"name": "raw", "version": "1"}}
    assert ask(1, "initialize", {"protocolVersion": "2025-06-18", **hello})["instructions"]
    reply = ask(2, "tools/call", {"name": "glia_recall", "arguments": {"query": "x"}})
    assert "catching up" in reply["content"][0]["text"]
    assert "catching up" in reply["structuredContent"]["notes"][0]
    cut = {"id": "cut", "content": "A whole \U0001f986 and a half \ud83e"}
    ask(3, "tools/call", {"name": "glia_learn", "arguments": cut})
    assert memory.show("cut").content == "A whole \U0001f986 and a half \ufffd"
    assert (server.communicate()[0], server.returncode) == ("", 0)


def test_closing_stdin_leaves_no_child(root, project, start, monkeypatch):
    monkeypatch.setenv("GLIA_WORKERS", "1")
    server = start("mcp", stdin=subprocess.PIPE)
    running = until(lambda: family(project))
    server.stdin.close()
    assert server.wait() == 0
    until(lambda: not any(is_alive(process.pid) for process in running))


def made_in_home():
    """What is in the home folder, but for Windows's folder of temporary files."""
    return [path for path in Path.home().iterdir() if path.name != "AppData"]


@pytest.mark.anyio
async def test_one_entry_serves_each_worktree_its_own_code(root, tmp_path):
    repository(root, {"auth.py": AUTH})
    git(root, "worktree", "add", "-q", tmp_path / "branch")
    write(tmp_path / "branch", {"auth.py": AUTH.replace("key", "secret")})
    Path.home().mkdir()

    async def roots(_):
        return ListRootsResult(roots=[Root(uri=root.as_uri())])

    async with (
        agent(None, cwd=tmp_path / "branch") as there,
        agent(None, cwd=Path.home(), list_roots_callback=roots, mode="legacy") as here,
    ):
        for client, word in ((here, "key"), (there, "secret")):
            await call(client, "scan")
            assert word in (await recalled(client, "issue_token"))[0]
        await call(there, "learn", content="Tokens are signed.")
        assert await recalled(here, "signed") == ["Tokens are signed."]
    assert made_in_home() == []


@pytest.mark.anyio
async def test_a_folder_that_is_no_project_is_not_indexed_by_accident(root):
    write(root, {"diary.txt": "private"})
    async with agent(None, cwd=root) as client:
        assert "glia_scan" in str((await call(client, "recall", query="private"))["notes"])
    assert [path.name for path in root.iterdir()] == ["diary.txt"]


@pytest.mark.anyio
async def test_a_server_that_was_started_elsewhere_serves_the_project_that_a_call_names(
    root, tmp_path, memory
):
    repository(root, {"src/auth.py": AUTH})
    other, plain = repository(tmp_path / "other", {}), tmp_path / "plain"
    write(plain, {"diary.txt": "private"})
    Path.home().mkdir()
    async with agent(None, cwd=Path.home()) as client:
        assert "`project`" in await refusal(client, "status")
        await call(client, "scan", project=str(root / "src"))
        await call(client, "learn", content="Tokens are signed.", project=str(root))
        await call(client, "learn", content="A plan.", layer="working", project=str(root))
        assert await recalled(client, "issue_token", project=str(root), kind="code")
        assert await recalled(client, "signed", project=str(other)) == []
        for folder in (plain, Path.home(), tmp_path):
            assert "glia init" in await refusal(client, "learn", content="x", project=str(folder))
        for name in (str(root / "missing"), str(plain / "diary.txt"), "a\0b", "~nobody-at-all"):
            assert "not a folder" in await refusal(client, "scan", project=name)
    assert (memory.stats().facts, memory.list()[0].content) == (1, "Tokens are signed.")
    assert [path.name for path in (*plain.iterdir(), *made_in_home())] == ["diary.txt"]
