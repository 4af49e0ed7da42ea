"""A commit is linked to the conversation that made it."""

from datetime import timedelta

import pytest

from glia_workers.results import Via
from tests import transcripts
from tests.histories import DAY, commit, grow

TALKED = int(transcripts.START.timestamp())
TALK = [("user", "Make the walrus wait."), ("edit", "net/wait.py"), ("assistant", "It waits.")]
HOUR = 3600


@pytest.fixture
def talk(memory, root, tmp_path):
    def held(session, hours=0):
        start = transcripts.START + timedelta(hours=hours)
        memory.import_facts(transcripts.claude_code(tmp_path, session, root, TALK, start=start))

    return held


def test_both_sides_name_each_other_unless_conversations_may_not_be_seen(root, memory, talk):
    (hash,) = grow(root, commit("Wait longer", {"net/wait.py": "1", "NEWS": "1"}, at=TALKED + HOUR))
    memory.scan()
    talk("walrus")
    (said,) = memory.recall("walrus", kind="conversation").hits
    assert (said.commit, said.linked) == (hash, [Via("made commit", hash)])
    assert memory.show(said.id).commit == hash
    (made,) = (hit for hit in memory.recall("wait longer").past if hit.kind == "commit")
    assert (made.session, made.linked[0].relation) == ("walrus", "made in")
    assert "Make the walrus wait." in memory.show(made.linked[0].id).content
    unseen = memory.show(hash, past=["commit"])
    assert (unseen.session, unseen.linked) == (None, [])


def test_an_edit_goes_only_into_the_next_commit_of_its_file_and_only_if_that_is_soon(
    root, memory, talk
):
    many = {f"vendor/{n}.txt": "x" for n in range(9)}
    grow(
        root,
        commit("before", {"net/wait.py": "0"}, at=TALKED - HOUR),
        commit("another file", {"other.py": "1"}, at=TALKED + HOUR),
        commit("first", {"net/wait.py": "1"}, at=TALKED + 2 * HOUR),
        commit("by hand", {"net/wait.py": "2"}, at=TALKED + 3 * HOUR),
        commit("second", {"net/wait.py": "3"}, at=TALKED + 5 * HOUR),
        commit("mostly others", {"net/wait.py": "4", **many}, at=TALKED + 7 * HOUR),
        commit("days later", {"net/wait.py": "5"}, at=TALKED + 3 * DAY),
    )
    memory.scan()
    for session, hours in (("one", 0), ("two", 4), ("three", 6), ("four", 8)):
        talk(session, hours)
    hits = memory.recall("*", kind="commit").hits
    assert {hit.content: hit.session for hit in hits if hit.session} == {
        "first": "one",
        "second": "two",
    }
