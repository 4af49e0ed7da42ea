"""What saying "not helpful" does to later deliveries."""

import pytest

from glia_workers.client.dashboard.delivery_judge import DeliveryJudge, Verdict
from tests.core.recall.delivery.occasions import edit, given, prompt, read, start
from tests.support import ids, write


@pytest.fixture
def memory(root):
    with DeliveryJudge.open(root) as opened:
        yield opened


def reject(memory, delivery, *, on=True):
    (fact,) = delivery.facts
    return memory.judge(Verdict(fact.id, fact.scope, fact.grounds, on))[0].status


def test_a_fact_is_withheld_for_prompts_like_the_one_that_it_did_not_help(memory):
    memory.learn("The nightly invoice export locks the warehouse ledger.", id="lock")
    unwanted = prompt(memory, "Rename the invoice export")
    reject(memory, unwanted)
    assert reject(memory, unwanted) == "unchanged"
    assert given(prompt(memory, "Document the exports of invoices")) == []
    assert given(prompt(memory, "Rename the nightly invoice export")) == []
    assert given(prompt(memory, "Who locks the warehouse ledger?")) == ["lock"]
    assert ids(memory, "invoice export") == ["lock"]
    reject(memory, unwanted, on=False)
    assert given(prompt(memory, "Rename the invoice export")) == ["lock"]
    assert memory.withheld() == []


def test_a_fact_withheld_at_one_moment_comes_at_others_and_when_it_is_doubted(memory, root):
    write(root, {"pay.py": "def charge():\n    retries = 3\n    return retries\n"})
    memory.scan()
    memory.learn("Never let `charge` make more than 3 retries.", id="cap", about="pay.py:charge")
    reject(memory, start(memory, conversation="a"))
    assert given(start(memory, conversation="b")) == []
    reject(memory, read(memory, "pay.py", "b"))
    assert given(read(memory, "pay.py", "c")) == []
    assert [each.grounds for each in memory.withheld()] == [["start", "file pay.py"]]
    assert given(prompt(memory, "What does `charge()` in pay.py do?")) == ["cap"]
    assert given(edit(memory, "pay.py", "retries = 3", "retries = 9", "c")) == ["cap"]
    memory.pin("cap")
    assert given(start(memory, conversation="d")) == ["cap"]
    memory.feedback("cap", "reset")
    assert given(read(memory, "pay.py", "e")) == ["cap"]
