"""A decision is committed whole and only on its grounds, and is taken back exactly."""

import pytest

from glia_workers import ConflictError
from glia_workers.core.model.fact import Draft
from glia_workers.core.mutations.amend import Confirm, Forget, Pin, Supersede, Undo
from glia_workers.core.recall.annotate.current_files import CurrentFiles
from glia_workers.tasks.facts.decisions import carry_out, take_back
from glia_workers.tasks.jobs.decision import Decision, Grounds
from tests.support import write


def state(memory):
    return {fact.id: (fact.record(), fact.confirmations) for fact in memory.list()}


@pytest.mark.parametrize("changed", ["old", "new", "a.py"])
def test_a_change_at_the_last_moment_before_the_commit_refuses_it(root, memory, pipeline, changed):
    write(root, {"a.py": "def limit():\n    return 1\n"})
    memory.learn("The limit is low.", id="old", about="a.py:limit")
    memory.learn("The limit is high.", id="new")
    with pipeline.stores.index.read() as index:
        hashes = {"a.py": CurrentFiles(index, root).hash_of("a.py")}
    store = pipeline.stores.facts["project"]

    def commit_late(changes):
        del store.commit
        if changed == "a.py":
            write(root, {"a.py": "def limit():\n    return 22\n"})
        else:  # as another checkout's queue would, which does not wait for this one's jobs
            with store.writing() as snapshot:
                query = "UPDATE facts SET revision = 2, writes = 2 WHERE id = ?"
                snapshot.connection.execute(query, (changed,))
        return store.commit(changes)

    store.commit = commit_late
    grounds = Grounds({"old": 1, "new": 1}, hashes)
    with pytest.raises(ConflictError):
        carry_out(pipeline, "project", Decision([("old", Supersede(by="new"))]), grounds)
    assert [event.event for event in memory.history("old")] == ["created"]


def test_undo_and_redo_walk_through_exactly_the_states_that_were(memory, pipeline):
    memory.learn("First.", id="k")
    memory.confirm("k")
    states, done = [state(memory)], []
    for decision in (
        Decision([("k", Confirm())]),
        Decision(draft=Draft("Second.", "k")),
        Decision([("k", Pin())]),
        Decision([("k", Undo())]),
        Decision([("k", Forget())]),
        Decision([("k", Undo())]),
        Decision(draft=Draft("Third.", "new"), replaces=["k"]),
        Decision(draft=Draft("Third.")),
    ):
        done.append(carry_out(pipeline, "project", decision, Grounds())[1])
        states.append(state(memory))
    undone = []
    for effects, before in zip(done[::-1], states[-2::-1], strict=True):
        undone.append(take_back(pipeline, "project", effects))
        assert state(memory) == before
    for effects, after in zip(undone[::-1], states[1:], strict=True):
        redone = take_back(pipeline, "project", effects)
        assert state(memory) == after

    memory.relabel("new", tags=["theirs"])
    with pytest.raises(ConflictError):
        take_back(pipeline, "project", redone)
    assert memory.show("new").tags == ["theirs"]
