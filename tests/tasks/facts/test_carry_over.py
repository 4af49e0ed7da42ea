import pytest

from glia_workers.core.extract import extraction, file_reader, selection
from glia_workers.tasks.facts import carry_over
from tests.support import write

CODE = "def limit():\n    return 'walrus'\n\n\ndef other():\n    return 'walrus' * 2\n"


@pytest.fixture
def upgrade(root, memory, monkeypatch):
    """Anchor two facts, and return a function that makes redaction treat their code otherwise."""
    write(root, {"a.py": CODE})
    memory.scan()
    memory.learn("An old wording.", id="k", about="a.py:limit")
    memory.learn("It gives a walrus.", id="k")
    memory.learn("All of it.", id="file", about="a.py")

    def apply():
        for module in (selection, file_reader, carry_over):
            monkeypatch.setattr(module, "RECIPE", 99)
        monkeypatch.setattr(extraction, "redact", lambda text: text.replace("walrus", "hidden"))

    return apply


@pytest.mark.parametrize("first", ["scan", "learn"])
def test_no_fact_turns_stale_because_a_release_reads_its_code_differently(memory, upgrade, first):
    upgrade()
    if first == "learn":
        memory.learn("It doubles.", about="a.py:other")
    memory.scan()
    assert "hidden" in memory.fetch("a.py:limit").content
    assert memory.list(stale=True) == []
    memory.undo("k")
    assert memory.show("k").content == "An old wording."


@pytest.mark.parametrize("was_scanned", [False, True])
def test_a_real_change_is_not_excused_by_an_upgrade(root, memory, upgrade, was_scanned):
    write(root, {"a.py": CODE.replace("return 'walrus'\n", "return None\n")})
    if was_scanned:
        memory.scan()
    upgrade()
    memory.scan()
    assert [fact.id for fact in memory.list(stale=True)] == ["k", "file"]
