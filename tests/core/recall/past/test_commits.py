"""Commits in recall, context, ask and show."""

from contextlib import closing

import pytest

from glia_workers import InputError, Memory
from glia_workers.client.mcp import replies
from glia_workers.client.mcp.tools import TOOLS
from glia_workers.client.mcp.workspace import Agent, Workspace
from glia_workers.core.project.paths import Project
from glia_workers.results import Via
from tests.histories import commit, grow, subjects
from tests.support import report, run

BOB = "Bob Müller <bob@example.com>"
LONG = "Move sessions to the database\n\n" + "This line is only filler. " * 30
LONG += "Redis lost every session at a failover. " + "This line is only filler. " * 30
LONG += "\n\nSigned-off-by: Zed <zed@example.com>"
RETRY = "def retry(upload):\n    return upload.again(times=3)\n"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    root = tmp_path_factory.mktemp("shop")
    hashes = grow(
        root,
        commit("Add the cart", {f"cart/{n}.txt": f"{n}" for n in range(30)}, day=0),
        commit("Retry an upload three times", {"net/retry.py": RETRY}, day=10, author=BOB),
        commit(LONG, {"auth/sessions.py": "STORE = 1\n", "old.txt": "old"}, day=20),
        commit("Cache prices", {"cache.txt": "on"}, day=30),
        commit("Compress images", {"old.txt": None}, day=31),
    )
    hashes += grow(
        root,
        commit(f"Undo the last idea\n\nThis reverts commit {hashes[3]}.", day=40),
        commit(f'Revert "Compress images" (#7)\n\nThis reverts commit {"0" * 40}.', day=41),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GLIA_HOME", str(tmp_path_factory.mktemp("home")))
        with Memory.open(root) as memory:
            memory.scan()
            yield memory, hashes


def test_a_hit_says_when_who_and_which_files(shop):
    memory, hashes = shop
    (hit,) = report(memory.root, "recall", "retrying uploads", "--kind", "commit")["hits"]
    assert (hit["kind"], hit["commit"], hit["id"]) == ("commit", hashes[1], hashes[1][:12])
    assert (hit["author"], hit["at"]) == ("Bob Müller", "2023-11-25T00:13:20+02:00")
    assert (hit["files"], hit["score"]) == (["net/retry.py"], pytest.approx(1))


def test_with_no_kind_commits_are_only_in_the_past(shop):
    memory, hashes = shop
    found = memory.recall("retry upload")
    assert [hit.kind for hit in found.hits] == ["code"]
    assert [hit.commit for hit in found.past] == [hashes[1]]
    assert "PAST commit" in run(memory.root, "recall", "retry upload").stdout
    for without in ({"kind": "code"}, {"past": ()}, {"tags": ["x"]}, {"scope": "global"}):
        assert memory.recall("retry upload", **without).past == []


def test_a_commit_that_has_little_of_the_query_is_not_offered_unasked(shop):
    query = "upload invoices to the ledger every night"
    assert shop[0].recall(query).past == []
    assert "Retry an upload three times" in subjects(shop[0], query)


def test_a_hit_is_the_few_sentences_that_matter_and_show_has_the_rest(shop):
    memory, hashes = shop
    (hit,) = memory.recall("redis failover", kind="commit").hits
    assert hit.content.startswith("Move sessions to the database\n")
    assert "Redis lost every session at a failover." in hit.content and len(hit.content) < 200
    assert {memory.show(id).content for id in (hit.id, hashes[2], hashes[2][:7])} == {LONG}
    assert subjects(memory, "zed") == []


def test_a_hit_counts_the_files_that_only_show_lists(shop):
    memory, hashes = shop
    (hit,) = memory.recall("cart", kind="commit", path="cart/9.txt").hits
    assert (hit.files[0], len(hit.files) + hit.more_files) == ("cart/9.txt", 30)
    assert hit.remarks[-1].endswith("and 27 more")
    assert run(memory.root, "show", hashes[0]).stdout.count("  cart/") == 30


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"since": "2023-11-20", "until": "2023-12-10"}, [2, 1]),
        ({"as_of": "2023-11-20"}, [0]),
        ({"path": "auth"}, [2]),
        ({"path": "**/*.py"}, [2, 1]),
        ({"path": "old.txt"}, [4, 2]),
        ({"author": "bob muller"}, [1]),
        ({"author": "BOB@example.com"}, [1]),
        ({"author": "Ann", "path": "net"}, []),
        ({"branch": "nowhere"}, []),
    ],
)
def test_filters_apply(shop, filters, expected):
    memory, hashes = shop
    for query in ("*", "cart retry sessions prices images idea"):
        found = memory.recall(query, kind="commit", **filters).hits
        assert {hit.commit for hit in found} == {hashes[n] for n in expected}


def test_a_hash_finds_its_commit_as_a_query_and_as_a_filter(shop):
    memory, hashes = shop
    assert subjects(memory, hashes[3][:8])[0] == "Cache prices"
    assert subjects(memory, commit=hashes[3][:5]) == ["Cache prices"]


def test_a_revert_is_linked_by_its_hash_or_else_by_the_subject_that_it_quotes(shop):
    memory, hashes = shop
    for undone, revert in ((3, 5), (4, 6)):
        assert memory.show(hashes[revert]).linked == [Via("reverts", hashes[undone])]
        assert memory.show(hashes[undone]).linked == [Via("reverted by", hashes[revert])]
    assert f"reverted by {hashes[5][:12]}" in memory.recall("cache prices").past[0].remarks


@pytest.mark.parametrize("budget", [100, 400, 2000])
def test_context_has_the_past_under_its_own_heading_if_it_fits(shop, budget):
    memory, hashes = shop
    found = memory.context("retry upload", budget=budget)
    assert found.tokens <= budget and found.ids[0] == "net/retry.py#retry"
    past = found.text.partition("## The past (it may no longer hold)")[2]
    assert (hashes[1][:12] in past) == (budget > 100)


def test_ask_quotes_a_commit_as_the_past(shop):
    memory, hashes = shop
    answer = memory.ask("what happened to redis at a failover?")
    assert answer.ids == [hashes[2][:12]]
    assert "Redis lost every session" in answer.answer and "2023-12-05; PAST" in answer.answer


def test_an_agent_gets_the_past_within_its_budget_and_can_page_through_it(shop, monkeypatch):
    memory, hashes = shop
    monkeypatch.setattr(Workspace, "keep_current", lambda _: None)
    with closing(Workspace(Project.find(memory.root), named=True)) as workspace:

        def call(tool, is_remote=False, **given):
            agent = Agent(workspace, "mcp-1", "bot", is_remote=is_remote)
            return TOOLS[f"glia_{tool}"].model_validate(given).run(agent)

        reply = call("recall", query="sessions database")
        assert reply.data["past"][0]["commit"] == hashes[2] and "PAST commit" in reply.text
        assert replies.tokens([reply.data["hits"], reply.data["past"]]) < 5 * replies.TOKENS_PER_HIT
        assert call("show", id=hashes[2][:12], offset=5).data["content"] == LONG[5:]
        assert call("show", id="retry").data["commits"][0]["id"] == hashes[1][:12]
        assert call("recall", True, query="cart", kind="commit").data["hits"][0]["more_files"] == 27
        with pytest.raises(InputError, match="conversations are not served"):
            call("recall", True, query="cart", kind="conversation")
