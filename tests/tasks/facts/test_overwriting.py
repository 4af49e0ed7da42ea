import pytest

from tests.client.mcp.agents import agent, call
from tests.support import run


def test_reusing_anothers_id_says_what_it_overwrote_and_ones_own_does_not(root, memory):
    memory.learn("Migrate orders first.", id="plan", author="ann")
    assert memory.learn("Migrate users\nfirst.", id="plan", author="ann").notes == []
    said = run(root, "learn", "Drop the table.", "--id", "plan", "--author", "bob").output
    assert "overwrote what ann had written as 'plan': \"Migrate users first.\"" in said
    assert memory.learn("Drop the table.", id="plan", author="cyd").notes == []
    assert memory.learn("Keep it.", id="plan", author="dee", if_revision=4).notes == []


@pytest.mark.anyio
async def test_two_agents_of_one_client_are_told_apart(root, memory):
    async with agent(root, "claude-code") as one, agent(root, "claude-code") as other:
        await call(one, "learn", content="Walruses come first.", id="plan")
        await call(one, "learn", content="Deploys are on Tuesdays.")
        await call(other, "learn", content="Walruses are heavy.", id="weight")
        hits = (await call(one, "recall", query="walruses"))["hits"]
        assert [hit["author"] for hit in hits] == ["claude-code"] * 2
        assert hits[0]["session"] != hits[1]["session"]
        text = (await one.call_tool("glia_recall", {"query": "walruses"})).content[0].text
        assert all(hit["session"].removeprefix("agent-") in text for hit in hits)
        own = await call(one, "learn", content="Seals come first.", id="plan")
        taken = await call(other, "learn", content="Otters come first.", id="plan")
        assert "overwrote" not in str(own)
        assert "Seals come first." in str(taken["notes"])
        again = await call(one, "learn", content="Otters come first.", id="plan")
        assert again["status"] == "confirmed"
