import pytest

from glia_workers import ConflictError
from glia_workers.client.dashboard.browser import Browser
from glia_workers.core.recall.views.paging import Census
from tests.support import ids, repository, write


@pytest.fixture
def memory(root):
    with Browser.open(root) as opened:
        yield opened


def test_pages_are_the_list_newest_first_and_the_census_counts_them(memory, small_segments):
    memory.import_facts({"content": f"Note {n}.", "tags": ["Odd"] * (n % 2)} for n in range(12))
    memory.learn("Everywhere.", scope="global", tags=["odd"], layer="procedural")
    memory.learn("Private.", layer="working", session="s")
    memory.learn("Gone.", id="gone")
    memory.forget("gone")
    for filters in ({}, {"tags": "odd"}, {"scope": "project"}):
        pages = [memory.page(offset=at, limit=5, **filters) for at in range(0, 20, 5)]
        listed = memory.list(**filters)[::-1]
        assert [fact for page in pages for fact in page.facts] == listed
        assert {page.total for page in pages} == {len(listed)}
    assert [fact.content for fact in memory.forgotten().facts] == ["Gone."]
    counted = memory.census()
    assert sum(counted.days.values()) == 13
    layers = {"semantic": 12, "procedural": 1}
    assert counted == Census(
        {"project": 12, "global": 1}, layers, {"active": 13}, {"Odd": 7}, counted.days, 0
    )


def test_drift_shows_the_old_code_only_if_it_is_what_the_fact_was_about(root, memory):
    repository(root, {"a.py": "def f():\n    return 1\n"})
    memory.learn("It is one.", id="committed", about="a.py:f")
    write(root, {"a.py": "def f():\n    return 2\n"})
    memory.learn("It is two.", id="uncommitted", about="a.py:f")
    write(root, {"a.py": "\ndef f():\n    return 3\n"})
    memory.scan()
    assert memory.page(stale=True).total == 2
    found = memory.drift("committed")
    assert (found.first_line, found.before[-1], found.now[-1]) == (2, "1", "3")
    assert memory.drift("uncommitted").before is None


def test_an_unfinished_word_is_completed_only_while_typing(memory):
    memory.learn("Authentication needs a nonce.", id="nonce")
    for typed in ("auth", "authenticat", "a non"):
        assert ids(memory, typed, unfinished=True) == ["nonce"]
    assert ids(memory, "auth") == ids(memory, "auth ", unfinished=True) == []


def test_relabelling_vouches_for_nothing_and_an_undo_can_name_its_revision(root, memory):
    write(root, {"a.py": "def f():\n    return 1\n"})
    memory.learn("It is one.", id="old", about="a.py:f")
    memory.learn("It is two.", id="new")
    memory.supersede("old", by="new")
    write(root, {"a.py": "def f():\n    return 2\n"})
    memory.scan()
    done = memory.relabel("old", tags=["numbers"])
    fact = memory.show("old")
    assert (fact.tags, fact.stale, fact.superseded_by) == (["numbers"], True, "new")
    with pytest.raises(ConflictError):
        memory.undo("old", if_revision=done.revision - 1)
    memory.undo("old", if_revision=done.revision)
    assert memory.show("old").tags == []
