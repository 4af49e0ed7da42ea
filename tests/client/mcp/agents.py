"""Agents: the SDK's own client, on the real server."""

import os
import sys
from functools import partial

import anyio.to_thread
from mcp import Client, StdioServerParameters
from mcp_types import Implementation

from tests.support import until


def agent(root, name="tester", *, cwd=None, **options):
    arguments = ["-m", "glia_workers.mcp_server", *(["-C", str(root)] if root else [])]
    environment = {**os.environ, "GLIA_WORKERS": "1"}
    server = StdioServerParameters(command=sys.executable, args=arguments, env=environment, cwd=cwd)
    return Client(server, client_info=Implementation(name=name, version="1"), **options)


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
