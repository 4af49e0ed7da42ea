"""The start-up context."""

import time

from glia_workers.client.facade import delivering
from tests.core.recall.delivery.occasions import given, start
from tests.support import git, repository, write

TRIVIA = [{"id": f"trivia-{n}", "content": f"Page {n} has a blue banner."} for n in range(60)]


def test_pins_then_rules_and_warnings_come_and_newer_trivia_does_not(memory, root):
    write(root, {"README.md": "# Shop\n\nSells things.\n", "pkg/a.py": "a = 1\n"})
    memory.scan(workers=1)
    memory.learn("We use pnpm.", id="habit")
    memory.learn("Never run the seed script in production; it wipes the orders.", id="warning")
    memory.learn("Migraciones solo en lunes.", id="tagged", tags=["rule"])
    memory.learn("The mascot is a walrus.", id="pinned", pinned=True)
    memory.learn("The deploy failed and we must never do that again.", layer="episodic")
    memory.import_facts(TRIVIA)
    delivery = start(memory)
    assert given(delivery) == ["pinned", "warning", "tagged", "habit"]
    assert "Sells" not in delivery.text and "pkg" not in delivery.text
    assert "61 more" in delivery.text


def test_it_keeps_to_its_budget_and_a_confirmed_warning_leads(memory):
    warnings = [{"id": f"w{n}", "content": f"Never touch the {n}th queue."} for n in range(80)]
    memory.import_facts(warnings)
    memory.confirm("w7")
    delivery = start(memory)
    assert given(delivery)[0] == "w7"
    assert 500 < delivery.tokens <= 600


def test_facts_on_the_files_that_the_branch_changes_come_too(memory, root):
    names = ("committed", "edited", "untouched")
    repository(root, {f"{name}.py": f"def {name}():\n    pass\n" for name in names})
    git(root, "branch", "-M", "main")
    memory.import_facts(TRIVIA)
    for name in names:
        memory.learn(f"Ann wrote the {name} one.", id=name, about=f"{name}.py:{name}")
    assert start(memory).text == ""
    git(root, "checkout", "-b", "feature")
    (root / "committed.py").write_text("# a remark\ndef committed():\n    pass\n")
    git(root, "commit", "-am", "Remark")
    (root / "edited.py").write_text("# a remark\ndef edited():\n    pass\n")
    assert sorted(given(start(memory, conversation="c2"))) == ["committed", "edited"]


def test_a_memory_of_a_few_facts_gives_the_plain_ones_too(memory):
    memory.import_facts(TRIVIA[:3])
    assert len(given(start(memory))) == 3


def test_what_waits_for_review_is_counted_unless_the_hook_is_short_of_time(memory, monkeypatch):
    for seconds in (30, 60):
        memory.learn(f"The walrus timeout is {seconds} seconds.")
    assert "To review: 1." in start(memory).text
    monkeypatch.setattr(delivering, "_TIME_TO_COUNT", 3600)
    hurried = start(memory, conversation="c2", deadline=time.time() + 600)
    assert hurried.facts and "To review" not in hurried.text
