import re
from contextlib import closing
from datetime import timedelta

import pytest

from glia_workers import InputError
from glia_workers.client.mcp.tools import TOOLS
from glia_workers.client.mcp.workspace import Agent, Workspace
from tests import transcripts
from tests.support import run
from tests.transcripts import START, TALK

FILLER = " ".join(f"Step {number} went as planned." for number in range(40))
CACHE = [
    ("user", "Speed up the report page."),
    ("assistant", f"{FILLER} We tried redis and dropped it, as eviction lost sessions. {FILLER}"),
    ("edit", "web/report_cache.ts"),
    ("user", "The uploads look fine now."),
]


@pytest.fixture
def talked(memory, root, tmp_path):
    transcripts.codex(tmp_path / "old", "uploads", root, TALK)
    later = {"start": START + timedelta(days=10), "branch": "speed"}
    transcripts.claude_code(tmp_path / "old", "cache", root, CACHE, **later)
    memory.import_facts(tmp_path / "old")
    return memory


def sessions(memory, query, **filters):
    return [hit.session for hit in memory.recall(query, kind="conversation", **filters).hits]


def test_a_hit_is_the_sentences_that_matter_with_when_who_and_which_files(talked):
    (hit,) = talked.recall("did we try redis", kind="conversation").hits
    assert "We tried redis and dropped it, as eviction lost sessions." in hit.content
    assert len(hit.content) < 200
    assert (hit.author, hit.source, hit.session) == ("assistant", "claude-code", "cache")
    assert (hit.at, hit.branch) == ("2026-03-12T09:01:00+00:00", "speed")
    assert hit.files == ["web/report_cache.ts"]


def test_a_short_request_comes_with_its_reply_and_a_file_finds_who_edited_it(talked):
    first, _ = talked.recall("walrus uploads", kind="conversation").hits
    assert first.content == f"{TALK[0][1]}\nThe reply: {TALK[2][1]}"
    assert sessions(talked, "cache") == ["cache"]


def test_words_in_the_querys_order_beat_the_same_words_apart(memory, root, tmp_path):
    for name, text in (
        ("in order", "limit rate, retry budget"),
        ("apart", "budget rate, retry limit"),
    ):
        memory.import_facts(transcripts.codex(tmp_path, name, root, [("user", text)]))
    assert sessions(memory, "retry budget") == ["in order", "apart"]


def test_a_files_name_says_more_than_its_folder(memory, root, tmp_path):
    for name, path in (("file", "web/retry.py"), ("folder", "retry/web.py")):
        memory.import_facts(transcripts.codex(tmp_path, name, root, [("edit", path)]))
    assert sessions(memory, "retry") == ["file", "folder"]


def test_an_identifier_counts_as_one_word_however_many_parts_it_has(memory, root, tmp_path):
    for name, text in (("work", "label is now less stale"), ("name", "Ask CodeRabbit again")):
        memory.import_facts(transcripts.codex(tmp_path, name, root, [("user", text)]))
    assert sessions(memory, "stale label from CodeRabbit") == ["work", "name"]


def test_the_filters_by_time_path_author_and_branch_apply(talked):
    assert sessions(talked, "*") == ["cache", "uploads"]
    for filters, wanted in [
        ({"since": "2026-03-05"}, ["cache"]),
        ({"until": "2026-03-05"}, ["uploads"]),
        ({"path": "src"}, ["uploads"]),
        ({"path": "*.ts"}, ["cache"]),
        ({"branch": "speed"}, ["cache"]),
        ({"author": "codex"}, ["uploads"]),
        ({"author": "nobody"}, []),
        ({"tags": ["ops"]}, []),
    ]:
        assert sessions(talked, "uploads", **filters) == sessions(talked, "*", **filters) == wanted
    assert sessions(talked, "redis", author="user") == []


def test_without_a_kind_only_relevant_conversations_come_and_only_as_the_past(talked):
    talked.learn("Walrus uploads go to the cold bucket.")
    found = talked.recall("walrus uploads time out")
    assert [hit.kind for hit in found.hits] == ["fact"]
    assert [hit.session for hit in found.past] == ["uploads"]
    assert talked.recall("invoice totals rounding on the page").past == []
    assert "never flushed" in talked.context("walrus uploads time out").text


def test_show_pages_through_a_whole_conversation_from_a_hit(memory, root, tmp_path):
    talk = [("user", f"Message {number} {'filler ' * 150}") for number in range(30)]
    memory.import_facts(transcripts.codex(tmp_path, "long", root, talk))
    (hit,) = memory.recall("message 14", kind="conversation").hits
    first = memory.show(hit.id)

    def numbers(page, way):
        found = [int(number) for number in re.findall(r"Message (\d+)", page.content)]
        ids = [note.split()[-1] for note in page.notes if way in note]
        rest = numbers(memory.show(ids[0]), way) if ids else []
        return rest + found if way == "earlier" else found + rest

    assert {13, 14, 15} <= set(around := numbers(first, "nowhere"))
    assert numbers(first, "earlier") + numbers(first, "later")[len(around) :] == list(range(30))
    assert "Message 0 " in run(root, "show", "long").output
    with pytest.raises(InputError, match="turns 1 to 30"):
        memory.show(hit.id.replace("#15", "#31"))


def test_a_local_agent_sees_conversations_and_one_over_http_never_does(
    talked, project, monkeypatch
):
    monkeypatch.setattr(Workspace, "keep_current", lambda _: None)
    with closing(Workspace(project, named=True)) as workspace:

        def call(tool, is_remote, **given):
            agent = Agent(workspace, "mcp-1", "bot", is_remote=is_remote)
            return TOOLS[f"glia_{tool}"].model_validate(given).run(agent).data

        (hit,) = call("recall", False, query="redis eviction")["past"]
        assert "Speed up the report" in call("show", False, id=hit["id"])["content"]
        for tool in ("recall", "context"):
            assert "dropped it" in str(call(tool, False, query="redis eviction"))
            assert "dropped it" not in str(call(tool, True, query="redis eviction"))
        with pytest.raises(InputError, match="not served"):
            call("recall", True, query="redis", kind="conversation")
        with pytest.raises(InputError):
            call("show", True, id=hit["id"])
