"""What users told their agents is offered in a review, and becomes a fact only if accepted."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from glia_workers import GliaError, InputError, Occasion
from tests import transcripts
from tests.support import delete_database, report, repository, run, write
from tests.tasks.conversations.test_keeping import files_with
from tests.tasks.llm.test_llm import completion, server  # noqa: F401
from tests.transcripts import START, TALK

PNPM, CLIENT = "always use pnpm here", "never touch the generated client"
LESSON = "The socket must be flushed before a retry."


@pytest.fixture
def say(memory, root, tmp_path):
    """Import a conversation in which the user says these things. Return its transcript."""

    def held(session, *said, **how):
        talk = [turn for text in said for turn in (("user", text), ("assistant", "Never fear."))]
        path = transcripts.claude_code(tmp_path / "user", session, root, talk, **how)
        memory.import_facts(path)
        return path

    return held


@pytest.fixture
def model(server):  # noqa: F811
    lessons = [{"lesson": LESSON, "turn": 3}, {"lesson": "The moon is made of cheese.", "turn": 1}]
    server.script = [completion({"lessons": lessons})]
    return server


def proposed(memory):
    return {item.content: item for item in memory.review(kinds=["proposal"])}


def test_an_instruction_is_offered_with_its_origin_and_is_a_fact_once_accepted(say, memory, root):
    say("one", "don't change the tests for this", PNPM)
    (item,) = report(root, "review")
    (origin,) = item["origins"]
    assert (item["kind"], item["content"], memory.list()) == ("proposal", PNPM, [])
    assert (origin["client"], origin["session"], origin["branch"]) == ("claude-code", "one", "main")
    assert PNPM in run(root, "show", origin["id"]).stdout
    assert f"$ glia review accept {item['id']}" in run(root, "review").stdout
    run(root, "review", "accept", item["id"], "proposal-unknown", code=1)
    assert memory.list() == []
    run(root, "review", "accept", item["id"])
    (fact,) = memory.list()
    assert (fact.content, fact.source) == (PNPM, origin["id"])
    memory.forget(fact.id)
    assert report(root, "review") == []


def test_it_can_be_accepted_in_other_words(say, memory):
    say("one", PNPM)
    memory.accept(proposed(memory)[PNPM].id, content="npm breaks the lockfile.")
    assert ([fact.content for fact in memory.list()], proposed(memory)) == (
        ["npm breaks the lockfile."],
        {},
    )


def test_repeats_are_one_item_and_an_opposite_is_another(say, memory):
    say("one", PNPM, "Never use pnpm.")
    say("two", "Always use pnpm, not npm.", "please ALWAYS use pnpm!", start=START + timedelta(1))
    found = proposed(memory)
    assert list(found) == ["Always use pnpm, not npm.", "Never use pnpm."]
    assert [each.session for each in next(iter(found.values())).origins] == ["two", "two", "one"]
    memory.dismiss(found["Always use pnpm, not npm."].id)
    assert list(proposed(memory)) == ["Never use pnpm."]


def test_what_a_fact_or_an_instruction_file_says_is_not_offered(say, memory, root):
    say("one", PNPM, f"no, {CLIENT}", "Never force-push to main.", "Always squash commits.")
    write(root, {"CLAUDE.md": "# Rules\n\n- Do not edit the generated\n  client.\n"})
    memory.learn("This project uses pnpm. It is faster.")
    memory.learn("Never squash commits.")
    memory.learn("Do not force-push to main.", scope="global")
    assert list(proposed(memory)) == ["Always squash commits."]
    repository(root, {})
    assert list(proposed(memory)) == ["Always squash commits."]


def test_a_dismissal_outlasts_import_restore_and_its_conversation(say, memory, project, tmp_path):
    path = say("one", PNPM, CLIENT)
    before = memory.backup_conversations(tmp_path / "before.zst")
    memory.dismiss(proposed(memory)[PNPM].id)
    memory.restore_conversations(before.path)
    memory.import_facts(path)
    assert list(proposed(memory)) == [CLIENT]
    memory.forget_conversations("one")
    assert proposed(memory) == {}
    memory.close()
    assert files_with("pnpm", project.state, project.home) == []
    delete_database(project.conversations)
    say("two", "Please always use pnpm.", "Never force-push.")
    assert list(proposed(memory)) == ["Never force-push."]


def test_an_on_device_model_proposes_its_grounded_lessons_once(model, memory, root, tmp_path):
    memory.import_facts(transcripts.codex(tmp_path, "one", root, TALK))
    assert [job.kind for job in memory.jobs()] == ["draw-lessons"]
    assert memory.think().problems == []
    (item,) = memory.review()
    assert (item.content, item.origins[0].id[-2:], memory.list()) == (LESSON, "#3", [])
    assert (memory.draw_lessons(), len(model.asked)) == (0, 1)
    assert "NOISE" not in model.asked[0][2]
    memory.forget_conversations("one")
    assert memory.review() == []


def test_a_cloud_model_reads_conversations_only_if_asked(model, say, memory, root, monkeypatch):
    say("queued", TALK[0][1])  # for an on-device model, which is then replaced
    monkeypatch.setenv("GLIA_MODEL", "big-cloud")
    say("one", TALK[2][1], start=datetime.now(UTC))
    memory.think()
    run(root, "review", "--propose")
    with pytest.raises(InputError, match="--to-cloud"):
        memory.draw_lessons()
    assert "only with `--kind conversation`" in memory.ask("walrus uploads").notes[0]
    assert model.asked == []
    printed = run(root, "review", "lessons", "--to-cloud", "--json").stdout
    assert LESSON in [item["content"] for item in json.loads(printed)]


def test_a_models_failure_is_reported_and_can_be_tried_again(model, say, memory):
    model.script = [completion({"lessons": "none"})] * 2 + model.script
    say("one", TALK[2][1])
    with pytest.raises(GliaError, match='no list of "lessons"'):
        memory.draw_lessons()
    assert (memory.draw_lessons(), list(proposed(memory))) == (1, [LESSON])


def test_the_start_up_line_counts_the_proposals_that_wait(memory, say):
    say("one", PNPM, CLIENT)
    assert "To review: 2." in memory.deliver(Occasion("start", "codex", "two")).text
    memory.dismiss(memory.review()[0].id)
    assert "To review: 1." in memory.deliver(Occasion("start", "codex", "three")).text
