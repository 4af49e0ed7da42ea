"""The bar of relevance, at a prompt and in a recall."""

import pytest

from tests.core.recall.delivery.occasions import given, prompt, read
from tests.support import ids, write

FACTS = {
    "webhooks": "Stripe webhooks are retried for three days, so their handlers are idempotent.",
    "deploys": "Ask before you go ahead with a deploy on a Friday.",
    "uploads": "An upload is sent to the virus scanner as a file, which takes a minute.",
}
UNRELATED = ["Yes, go ahead", "thanks, that works", "Rename the settings page", "", "日本語 \udc80"]


@pytest.fixture
def shop(memory):
    memory.import_facts({"id": id, "content": text} for id, text in FACTS.items())
    return memory


@pytest.mark.parametrize("others", [0, 600])
def test_a_store_of_any_size_gives_what_is_relevant_and_is_otherwise_silent(shop, others):
    shop.import_facts({"content": f"Service {n} has a page of its own."} for n in range(others))
    assert given(prompt(shop, "Why do we handle the same Stripe webhook twice?")) == ["webhooks"]
    assert [text for text in UNRELATED if prompt(shop, text).text] == []


def test_a_prompt_gets_three_facts_at_most_and_no_more_when_it_is_repeated(shop):
    shop.import_facts({"content": f"Stripe webhook {n} is signed."} for n in range(5))
    assert len(given(prompt(shop, "Check the Stripe webhook signatures", "c1"))) == 3
    assert prompt(shop, "Check the Stripe webhook signatures", "c1").text == ""


def test_a_named_definition_leads_to_its_facts_and_its_parts_to_no_others(shop, root):
    write(root, {"io.py": "def send_file(path):\n    pass\n\n\ndef open_door():\n    pass\n"})
    shop.scan(workers=1)
    assert prompt(shop, "Simplify send_file").text == ""
    shop.learn("Callers rely on it being lazy.", id="lazy", about="io.py:send_file")
    assert given(prompt(shop, "Simplify send_file")) == ["lazy"]
    assert prompt(shop, "Simplify open_door").text == ""


def test_one_word_is_enough_for_a_fact_on_a_file_that_the_conversation_touched(shop, root):
    write(root, {"cart.py": "total = 0\n"})
    shop.learn("Nothing.", id="first", about="cart.py")
    read(shop, "cart.py", "c1")
    shop.learn("A discount applies once.", id="discount", about="cart.py")
    assert given(prompt(shop, "Tidy the discount banner", "c1")) == ["discount"]
    assert prompt(shop, "Tidy the discount banner", "c2").text == ""


def test_a_long_prompt_does_not_clear_the_bar_by_its_length(shop):
    pasted = " ".join(f"token{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(200))
    assert prompt(shop, f"minute {pasted} days").text == ""
    assert prompt(shop, "x " * 500_000).text == ""


def test_recall_says_when_nothing_matched_well_and_still_lists_the_nearest(shop):
    weak = shop.recall("how many days until the autumn conference")
    assert [hit.id for hit in weak.hits] == ["webhooks"]
    assert weak.notes == ["nothing matched well; these hits are only the nearest"]
    assert not weak.matched_well and not shop.recall("Yes, go ahead").matched_well
    for query in ("stripe", "is the virus scanner slow on big videos"):
        assert shop.recall(query).matched_well and shop.recall(query).notes == []


def test_code_does_not_crowd_out_the_facts_that_answer_a_question(shop, root):
    text = "def step_{0}(order):\n    '''Charge the customer twice when payment {0} arrives.'''\n"
    write(root, {f"step_{n}.py": text.format(n) for n in range(12)})
    shop.scan(workers=1)
    shop.learn("A refund reaches the customer in a week.", id="refund")
    question = "the customer is charged twice when a payment webhook arrives from Stripe, why?"
    assert "webhooks" in ids(shop, question)[:5]
    assert {"webhooks", "refund"} <= set(ids(shop, question, limit=5))
