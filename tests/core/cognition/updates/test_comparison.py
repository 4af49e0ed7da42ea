"""Telling an update from a lookalike and from a rewording. The pairs are model-labelled."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glia_workers.core.cognition.updates.screening import may_repeat, may_update
from glia_workers.core.cognition.updates.verdict import Verdict, compare


def pairs(name):
    """Each line is an older fact, a bar, and a newer one."""
    return [line.split(" | ") for line in Path(__file__).with_name(name).read_text().splitlines()]


UPDATES, LOOKALIKES = pairs("updates.txt"), pairs("lookalikes.txt")
WORDS = sorted({word for pair in UPDATES + LOOKALIKES for text in pair for word in text.split()})


def test_an_evident_update_is_recognised_and_passes_the_quick_check():
    missed = [p for p in UPDATES if not (compare(*p).is_update and may_update(*p))]
    assert len(UPDATES) > 100 and missed == []


def test_facts_that_both_hold_neither_update_nor_repeat_each_other():
    assert len(LOOKALIKES) > 100
    assert [pair for pair in LOOKALIKES if compare(*pair) >= Verdict.REWORDED] == []


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("Ad breaks are 90 seconds long.", "A typical ad takes 30 seconds."),
        ("Studio lights run on halogen bulbs.", "The studio light rigs were replaced with LEDs."),
    ],
)
def test_a_subject_is_recognised_in_other_words(older, newer):
    assert compare(older, newer) == Verdict.MAY_UPDATE


def test_no_update_of_one_pair_touches_a_fact_of_another_subject():
    olds = ["The parser is generated from grammar.y.", "Releases are cut from the main branch."]
    assert [new for old in olds for _, new in UPDATES if compare(old, new).is_update] == []


@pytest.mark.parametrize(
    ("older", "newer", "is_reworded"),
    [
        ("Backups are kept for 14 days.", "We retain backups for two weeks.", True),
        ("The docs are built with Sphinx.", "We build the documentation using Sphinx.", True),
        ("Never commit secrets.", "Do not commit secrets.", True),
        ("We use pnpm as the package manager.", "Our package manager is pnpm.", True),
        ("The gateway calls the store.", "The store calls the gateway.", False),
        ("Lint before you commit.", "Lint after you commit.", False),
        ("Admins can delete posts.", "Only admins can delete posts.", False),
        ("Admins can delete posts.", "Admins delete posts.", False),
        ("The job takes at least 5 minutes.", "The job takes at most 5 minutes.", False),
        ("The cache is warm.", "The cache is warm. Is the queue empty?", False),
    ],
)
def test_a_rewording_keeps_the_meaning(older, newer, is_reworded):
    assert (compare(older, newer) == Verdict.REWORDED) == is_reworded
    assert may_repeat(older, newer) or not is_reworded


@settings(max_examples=300, deadline=None)
@given(
    st.lists(
        st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=9), min_size=2, max_size=2
    )
)
def test_any_text_gets_a_verdict_and_none_updates_itself(texts):
    older, newer = map(" ".join, texts)
    assert compare(older, newer) in Verdict and may_update(older, newer) in (True, False)
    assert not compare(older, older).is_update
