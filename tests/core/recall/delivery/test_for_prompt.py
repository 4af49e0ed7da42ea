"""Which of the facts that clear the bar come with a prompt."""

from tests.core.recall.delivery.occasions import given, prompt


def test_a_prompt_that_matches_a_replaced_fact_gets_its_successor_once(memory):
    memory.learn("Tips are pooled among the shift.", id="old")
    memory.learn("A rider keeps what the customer adds.", id="new", replaces="old")
    assert given(prompt(memory, "Are tips pooled?")) == ["new"]
    assert given(prompt(memory, "Are tips pooled among the shift, or does a rider keep it?")) == [
        "new"
    ]


def test_a_fact_that_barely_clears_the_bar_is_not_given_beside_a_far_better_one(memory):
    asked = "Make the nightly invoice export upload ledgers by customer and name"
    memory.learn("A customer may phone the desk and give any name.", id="weak")
    assert given(prompt(memory, asked)) == ["weak"]
    memory.learn("The nightly invoice export uploads ledgers one at a time.", id="strong")
    assert given(prompt(memory, asked)) == ["strong"]
