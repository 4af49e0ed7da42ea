"""The tools, given arguments as models really send them."""

import json
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from glia_workers.client.mcp import arguments
from glia_workers.client.mcp.tools import TOOLS
from glia_workers.client.mcp.workspace import Agent, Workspace
from glia_workers.core.errors import AmbiguousIdError, InputError
from glia_workers.core.recall.views.context import estimate_tokens

WORDS = ["null", "None", " NULL ", "undefined", "nil", '"null"']
PLACEHOLDERS = [*WORDS, None, "", " ", [], {}, "[]", ["null"], [None], [""], '["None"]']


@pytest.fixture
def call(project, monkeypatch):
    """Run a tool in this process, with no watcher."""
    monkeypatch.setattr(Workspace, "keep_current", lambda _: None)
    with closing(Workspace(project, named=True)) as workspace:

        def run(tool, session="mcp-1", **given):
            agent = Agent(workspace, session, "bot")
            return TOOLS[f"glia_{tool}"].model_validate(given).run(agent).data

        yield run


def found(reply):
    return sorted(hit["id"] for hit in reply["hits"])


@pytest.mark.parametrize(
    ("tags", "meant"),
    [
        ('["oak", "ash"]', ["oak", "ash"]),
        ("['oak', 'ash']", ["oak", "ash"]),
        ("oak, ash", ["oak", "ash"]),
        ("oak;ash", ["oak", "ash"]),
        ("oak", ["oak"]),
        (2024, ["2024"]),
        (["oak", None, 7], ["oak", "7"]),
        (["null", "sql"], ["null", "sql"]),
    ],
)
def test_tags_mean_the_same_in_every_form(call, memory, tags, meant):
    memory.learn("Another tree.")
    call("learn", id="tree", content="A tree.", tags=tags)
    assert memory.show("tree").tags == meant
    assert found(call("recall", query="tree", tags=tags)) == ["tree"]


@pytest.mark.parametrize("tags", [{"a": 1}, [["oak"]], True])
def test_tags_that_are_no_labels_are_refused(call, tags):
    with pytest.raises(ValidationError, match="tags"):
        call("learn", content="A tree.", tags=tags)


@pytest.mark.parametrize("filler", PLACEHOLDERS, ids=repr)
def test_a_placeholder_in_every_optional_argument_counts_as_not_given(call, memory, filler):
    def filled(tool, **given):
        return call(tool, **dict.fromkeys(TOOLS[f"glia_{tool}"].model_fields, filler) | given)

    ids = sorted(filled("learn", content=text)["id"] for text in ("Oaks grow.", "Grow beans."))
    facts = memory.list()
    assert [(f.tags, f.source, f.about, f.outcome) for f in facts] == [([], None, None, None)] * 2
    assert found(filled("recall", query="grow")) == ids
    assert "Oaks grow." in filled("context")["text"]
    assert filled("show", id=ids[0])["id"] == ids[0]
    assert filled("feedback", id=ids[0], verdict="helpful")["id"] == ids[0]


def test_numbers_and_booleans_may_come_as_text(call, memory):
    memory.import_facts([{"content": "Oaks grow."}, {"content": "Grow beans."}])
    assert len(found(call("recall", query="grow", top_k="1", explore="False", adapt="false"))) == 1


def test_the_word_null_can_be_meant(call, memory):
    memory.learn("Columns are optional.", id="null", tags=["null"], author="None")
    memory.learn("Columns are wide.", id="none-shall-pass")
    word = call("learn", content="undefined", id="null", if_revision=0)["id"]
    assert found(call("recall", query="undefined")) == [word]
    assert "Columns" not in call("context", query="undefined")["text"]
    assert found(call("recall", query="columns", tags=["null"])) == ["null"]
    assert found(call("recall", query="columns", author="None", path="null")) == ["null"]
    assert call("show", id="null")["content"] == "Columns are optional."
    assert call("learn", content="Rows too.", id="null", if_revision=1)["status"] == "updated"
    assert call("forget", id="null")["ids"] == ["null"]
    with pytest.raises(InputError, match="no memory"):
        call("forget", id="none")


def test_an_update_keeps_its_tags_for_a_placeholder_and_loses_them_for_an_empty_list(call, memory):
    memory.learn("A tree.", id="tree", tags=["oak"])
    for tags, left in ((["null"], ["oak"]), ("None", ["oak"]), ([], [])):
        call("learn", id="tree", content="A tree.", tags=tags)
        assert memory.show("tree").tags == left


@pytest.mark.parametrize("query", [{"query": "*"}, {"query": ""}, {"query": "null"}, {}])
def test_a_recall_with_no_words_lists_the_facts_that_pass_its_filters(call, memory, query):
    memory.learn("Oil the gate.", id="gate", tags=["todo"])
    memory.learn("The shed is red.", id="shed")
    assert found(call("recall", tags=["todo"], **query)) == ["gate"]
    assert call("feedback", id="gate", verdict="helpful")["id"] == "gate"
    assert found(call("recall", query="*")) == ["gate", "shed"]
    assert found(call("recall", query="xqzzy", tags=["todo"])) == []


def test_the_start_of_an_id_names_a_fact_except_to_learn(call, memory):
    for id in ("harbour-east", "harbour-west", "lighthouse"):
        memory.learn(f"About the {id}.", id=id)
    assert call("show", id="light")["id"] == "lighthouse"
    for tool, more in (("show", {}), ("forget", {}), ("feedback", {"verdict": "confirm"})):
        with pytest.raises(AmbiguousIdError, match=r"harbour-east.*harbour-west"):
            call(tool, id="harbour", **more)
    for id in ("light", "harbour"):
        done = call("learn", id=id, content=f"A new {id}.")
        assert (done["id"], done["status"]) == (id, "created")


def test_an_agents_working_fact_wins_over_ids_that_start_like_it(call, memory):
    memory.learn("About planets.", id="planets")
    for session in ("mcp-1", "mcp-2"):
        call("learn", session, id="plan", content=f"Of {session}.", layer="working")
    assert call("show", "mcp-2", id="plan")["content"] == "Of mcp-2."


def test_replies_fit_their_budget_as_json(call, memory):
    quoted = '"a\\b"\n' * 40
    memory.import_facts({"content": f"Escapes {n}: {quoted}"} for n in range(12))
    hits = call("recall", query="escapes")["hits"]
    assert (len(hits), estimate_tokens(json.dumps(hits, ensure_ascii=False)) < 640) == (5, True)
    text = call("context", query="escapes", budget=600)["text"]
    assert 300 < estimate_tokens(json.dumps(text, ensure_ascii=False)) <= 600


@given(st.lists(st.sampled_from(["\ud83e", "\udd86", "\\", "ud83e", "é", '"'])).map("".join))
def test_only_lone_surrogates_are_replaced(text):
    expected = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    assert json.loads(arguments.with_whole_characters(json.dumps(text))) == expected


def test_an_agent_can_pin_and_unpin_and_an_update_keeps_the_pin(call, memory):
    call("learn", id="k", content="Ship on Mondays.", pinned=True)
    call("learn", id="k", content="Ship on Tuesdays.", pinned=False)
    assert memory.show("k").pinned
    for verdict in ("unpin", "pin"):
        call("feedback", id="k", verdict=verdict)
        assert memory.show("k").pinned == (verdict == "pin")
