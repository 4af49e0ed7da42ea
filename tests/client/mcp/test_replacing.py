"""An agent is told what a new fact is like, and settles it."""

import pytest

from tests.client.mcp.agents import agent, call, refusal

pytestmark = pytest.mark.anyio
NEW = "We switched from Jest to Vitest."


async def test_an_agent_replaces_outdates_and_clears_a_guess(root, memory):
    memory.learn("We use Jest.", id="old")
    memory.learn("The depot opens at six. " + "It is big. " * 50, id="depot")
    async with agent(root, fresh=True) as client:
        result = await client.call_tool("glia_learn", {"content": NEW, "replaces": "null"})
        assert " Seems to update [old] We use Jest.\n" in result.content[0].text
        assert "replaces=ID" in result.structured_content["notes"][0]
        assert result.structured_content["similar"][0]["id"] == "old"

        await call(client, "feedback", id="old", verdict="both_hold")
        assert memory.show("old").doubt == 0
        assert "nothing was learned" in await refusal(client, "learn", content="A.", replaces="x")
        done = await call(client, "learn", content=NEW, replaces="old")
        assert done["replaced"] == ["old"] and memory.show("old").superseded_by == done["id"]

        done = await call(client, "learn", content="The depot is big.", layer="episodic")
        assert len(done["similar"][0]["content"]) == 200 and "replaces" not in str(done["notes"])
        await call(client, "feedback", id="depot", verdict="outdated")
        assert (await call(client, "show", id="depot"))["outdated"]
