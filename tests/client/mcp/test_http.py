import json
import re
import subprocess
from contextlib import AsyncExitStack, asynccontextmanager

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp_types import Implementation

from glia_workers.tasks.process import presence
from tests.client.mcp.agents import call, eventually, recalled, refusal
from tests.support import is_alive, repository, run

pytestmark = pytest.mark.anyio


@pytest.fixture
def served(start, monkeypatch):
    monkeypatch.setenv("GLIA_WORKERS", "1")
    server = start("mcp", "--http", "--port", 0, stderr=subprocess.PIPE, text=True)
    token, url = (server.stderr.readline().split()[-1] for _ in range(2))
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/mcp", url)
    return server, url, token


def web(token):
    return httpx2.AsyncClient(
        headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60
    )


@asynccontextmanager
async def remote(url, token, name):
    async with web(token) as http:
        transport = streamable_http_client(url, http_client=http)
        async with Client(transport, client_info=Implementation(name=name, version="1")) as client:
            yield client


async def test_four_remote_agents_share_facts_and_not_working_memory(served, project, memory):
    server, url, token = served

    async def work(number, client):
        await call(client, "learn", content=f"Plan {number}.", id="plan", layer="working")
        await call(client, "learn", content=f"Walrus {number}.")

    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(remote(url, token, "bot")) for _ in range(4)]
        async with anyio.create_task_group() as group:
            for pair in enumerate(clients):
                group.start_soon(work, *pair)
        for number, client in enumerate(clients):
            assert len(await recalled(client, "walrus", kind="fact")) == 4
            assert await recalled(client, "plan", kind="fact") == [f"Plan {number}."]
    assert [fact.author for fact in memory.list()] == ["default/bot"] * 4
    assert memory.stats().facts == 4
    running = await eventually(lambda: presence.running(project))
    server.terminate()
    await eventually(lambda: not any(is_alive(process.pid) for process in running))


async def test_only_a_live_token_from_a_known_origin_gets_in(served, root, memory):
    _, url, token = served
    memory.learn("A walrus.", id="walrus")
    memory.learn("A private walrus.", scope="global")
    reader = run(root, "token", "add", "ci", "--read-only").stdout.strip()
    assert not any(reader in path.read_text() for path in (root / ".glia/tokens").iterdir())
    async with remote(url, reader, "ci") as client:
        assert "glia_learn" not in [tool.name for tool in (await client.list_tools()).tools]
        assert await recalled(client, "walrus", kind="fact") == ["A walrus."]
        assert "only read" in await refusal(client, "forget", id="walrus")
    run(root, "token", "remove", "ci")

    async def status(secret, headers, size=0):
        hello = {"capabilities": {}, "clientInfo": {"name": "x" * size, "version": "1"}}
        params = {"protocolVersion": "2025-06-18", **hello}
        message = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}
        async with web(secret) as http:
            accept = {"Accept": "application/json, text/event-stream"}
            return (await http.post(url, json=message, headers=accept | headers)).status_code

    assert await status(token, {}) == 200
    assert await status(reader, {}) == await status(token, {"Authorization": ""}) == 401
    assert await status(token, {"Origin": "http://elsewhere.example"}) == 403
    assert await status(token, {"Host": "elsewhere.example"}) == 421
    assert await status(token, {}, 5 * 2**20) == 413


async def test_a_token_serves_no_other_project(served, root, tmp_path, memory):
    _, url, token = served
    memory.learn("A walrus.")
    others = [repository(tmp_path / "other", {}), repository(root / "nested", {})]
    async with remote(url, token, "bot") as client:
        assert await recalled(client, "walrus", project=str(root)) == ["A walrus."]
        for name in (*map(str, others), "../other", "missing"):
            assert "only for" in await refusal(client, "learn", content="x", project=name)
    assert not any((other / ".glia").exists() for other in others)


async def test_half_an_emoji_is_stored_as_a_replacement_character(served, memory):
    _, url, token = served
    hello = {"capabilities": {}, "clientInfo": {"name": "raw", "version": "1"}}
    learn = {"name": "glia_learn", "arguments": {"content": "Long " * 15_000 + "\ud83e"}}
    headers = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
    async with web(token) as http:

        async def send(method, params):
            message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            return await http.post(url, content=json.dumps(message), headers=headers)

        opened = await send("initialize", {"protocolVersion": "2025-06-18", **hello})
        headers["mcp-session-id"] = opened.headers["mcp-session-id"]
        assert not (await send("tools/call", learn)).json()["result"]["isError"]
    assert memory.list()[0].content.endswith("Long \ufffd")


# A server in which the query "slow" stays in its snapshot until a line comes on stdin.
HOLDING = """
import sys
from glia_workers.client import cli
from glia_workers.client.facade import reading

def search(query, *rest, real=reading.search):
    if query == "slow":
        print("held", flush=True)
        sys.stdin.readline()
    return real(query, *rest)

reading.search = search
cli.main(["-C", sys.argv[1], "mcp", "--http", "--port", "0"])
"""


async def test_a_slow_recall_holds_up_no_other_call(memory, start, monkeypatch):
    memory.learn("A walrus.")
    monkeypatch.setenv("GLIA_WORKERS", "1")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    server = start(script=HOLDING, text=True, **pipes)
    token, url = (server.stderr.readline().split()[-1] for _ in range(2))
    async with (
        remote(url, token, "slow") as slow,
        remote(url, token, "quick") as quick,
        anyio.create_task_group() as group,
    ):
        group.start_soon(recalled, slow, "slow")
        assert await anyio.to_thread.run_sync(server.stdout.readline) == "held\n"
        assert await recalled(quick, "walrus") == ["A walrus."]
        await call(quick, "learn", content="A narwhal.", id="narwhal")
        assert await recalled(quick, "narwhal") == ["A narwhal."]
        print(file=server.stdin, flush=True)
