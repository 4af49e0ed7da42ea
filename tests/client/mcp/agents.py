"""Agents: the SDK's own client, on the real server."""

import os
import sys
from contextlib import asynccontextmanager
from functools import partial
from subprocess import PIPE
from unittest.mock import patch

import anyio.to_thread
from mcp import Client, StdioServerParameters
from mcp.client import stdio
from mcp.server.stdio import stdio_server
from mcp_types import Implementation

from tests.support import until

# The SDK would kill a server that is slow to stop. On Windows that leaves it no time to tidy up.
stdio.PROCESS_TERMINATION_TIMEOUT = 55


def agent(root, name="tester", *, cwd=None, fresh=False, **options):
    """The server of a named project is forked on Linux, unless `fresh`. The SDK starts others."""
    environment = {**os.environ, "GLIA_WORKERS": "1"}
    arguments = ["-m", "glia_workers.mcp_server", *(["-C", str(root)] if root else [])]
    command = StdioServerParameters(
        command=sys.executable, args=arguments, env=environment, cwd=cwd
    )
    server = _forked(root) if root and not fresh and sys.platform == "linux" else command
    return Client(server, client_info=Implementation(name=name, version="1"), **options)


@asynccontextmanager
async def _forked(root):
    from tests.forked import Forked

    with patch.dict(os.environ, GLIA_WORKERS="1"):
        server = Forked([str(root), "mcp"], stdin=PIPE, stdout=PIPE, text=True)
    # The framing is the same in both directions.
    async with stdio_server(*map(anyio.wrap_file, (server.stdout, server.stdin))) as streams:
        try:
            yield streams
        finally:
            await streams[1].aclose()
            server.stdin.close()
            code = server.wait(55)
            server.kill()
    assert code == 0


async def call(client, tool, **arguments):
    result = await client.call_tool(f"glia_{tool}", arguments)
    assert not result.is_error, result.content[0].text
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(f"glia_{tool}", arguments)
    assert result.is_error
    return result.content[0].text


async def recalled(client, query, **arguments):
    return [
        hit["content"] for hit in (await call(client, "recall", query=query, **arguments))["hits"]
    ]


async def eventually(condition):
    return await anyio.to_thread.run_sync(partial(until, condition))
