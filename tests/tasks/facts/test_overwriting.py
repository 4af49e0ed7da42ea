from contextlib import closing

from glia_workers.client.mcp.tools import TOOLS
from glia_workers.client.mcp.workspace import Agent, Workspace
from tests.support import run


def test_reusing_anothers_id_says_what_it_overwrote_and_ones_own_does_not(root, memory):
    memory.learn("Migrate orders first.", id="plan", author="ann")
    assert memory.learn("Migrate users\nfirst.", id="plan", author="ann").notes == []
    said = run(root, "learn", "Drop the table.", "--id", "plan", "--author", "bob").output
    assert "overwrote what ann had written as 'plan': \"Migrate users first.\"" in said
    assert memory.learn("Drop the table.", id="plan", author="cyd").notes == []
    assert memory.learn("Keep it.", id="plan", author="dee", if_revision=4).notes == []


def test_two_agents_of_one_client_are_told_apart(project):
    one, other = "mcp-11111111", "mcp-22222222"

    def call(session, tool, **given):
        agent = Agent(workspace, session, "claude-code")
        return TOOLS[f"glia_{tool}"].model_validate(given).run(agent)

    with closing(Workspace(project, named=True)) as workspace:
        call(one, "learn", content="Walruses come first.", id="plan")
        call(one, "learn", content="Deploys are on Tuesdays.")  # which the query must not bring
        call(other, "learn", content="Walruses are heavy.", id="weight")
        reply = call(one, "recall", query="walruses")
        assert [hit["author"] for hit in reply.data["hits"]] == ["claude-code"] * 2
        assert len({hit["session"] for hit in reply.data["hits"]}) == 2
        assert all(f"claude-code ({session})" in reply.text for session in (one, other))
        assert "overwrote" not in call(one, "learn", content="Seals come first.", id="plan").text
        taken = call(other, "learn", content="Otters come first.", id="plan")
        assert f"{one} had written as 'plan': \"Seals come first.\"" in taken.text
        again = call(one, "learn", content="Otters come first.", id="plan")
        assert again.data["status"] == "confirmed"
