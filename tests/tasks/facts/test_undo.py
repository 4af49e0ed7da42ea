import pytest

from tests.support import write


@pytest.fixture
def edited(memory):
    memory.learn("First.", id="k")
    memory.learn("Second.", id="k")
    return memory


def state(memory):
    return [(fact.content, fact.confirmations) for fact in memory.list()]


def test_undo_takes_back_each_confirmation_before_the_edit(edited):
    edited.confirm("k")
    edited.learn("Second.", id="k")
    seen = []
    for _ in range(4):
        edited.undo("k")
        seen.append(state(edited))
    assert seen == [[("Second.", 1)], [("Second.", 0)], [("First.", 0)], []]


def test_undoing_a_label_keeps_the_confirmations_and_a_repeated_one_reverts_no_text(edited):
    edited.confirm("k")
    edited.pin("k")
    edited.pin("k")
    edited.undo("k")
    edited.undo("k")
    assert (state(edited), edited.show("k").pinned) == ([("Second.", 1)], False)


def test_undo_right_after_a_restore_forgets_the_fact_again(edited):
    edited.forget("k")
    edited.undo()
    edited.undo("k")
    assert state(edited) == []
    edited.undo("k")
    assert state(edited) == [("Second.", 0)]


def test_a_restore_does_not_stand_in_the_way_of_going_further_back(edited):
    edited.forget("k")
    edited.undo()
    edited.learn("Third.", id="k")
    edited.undo("k")
    edited.undo("k")
    assert state(edited) == [("First.", 0)]


def test_undoing_a_confirmation_makes_the_fact_stale_again(root, memory):
    write(root, {"a.py": "def limit():\n    return 1\n"})
    memory.learn("The limit is low.", id="k", about="a.py:limit")
    write(root, {"a.py": "def limit():\n    return 2\n"})
    memory.confirm("k")
    memory.undo("k")
    assert memory.show("k").stale
