"""What holds for every delivery: once only, within its budget, framed, and recorded."""

import pytest

from glia_workers import InputError, Occasion, Touch
from tests.support import write

RULE = "Never round a fare before the tax is added."


@pytest.fixture
def fares(memory, root):
    write(root, {"fares.py": "def fare(km):\n    return km * 2\n"})
    memory.learn(RULE, id="rounding", about="fares.py", author="ann")
    return memory


def read(memory, conversation="c1", **more):
    touches = (Touch(str(memory.root / "fares.py")),)
    return memory.deliver(Occasion("read", "client", conversation, touches=touches, **more))


def given(delivery):
    return [fact.id for fact in delivery.facts]


def test_a_fact_is_framed_with_its_id_and_author(fares):
    lines = read(fares).text.split("\n")
    assert (lines[0], lines[-1]) == ("<glia-notes>", "</glia-notes>")
    assert f"- [rounding; by ann; about fares.py] {RULE}" in lines


def test_each_conversation_and_sub_agent_gets_a_fact_once(fares):
    assert given(read(fares)) == ["rounding"]
    assert read(fares).text == ""
    assert given(read(fares, agent="helper")) == ["rounding"]
    assert read(fares, agent="helper").text == ""
    assert given(read(fares, "c2")) == ["rounding"]


def test_a_folder_with_no_memory_gets_nothing_and_stays_empty(memory, root, home):
    assert read(memory).text == memory.deliver(Occasion("start", "client", "c1")).text == ""
    assert list(root.iterdir()) == [] and not home.exists()


def test_an_unknown_occasion_is_refused():
    with pytest.raises(InputError, match="no occasion 'lunch'"):
        Occasion("lunch")
