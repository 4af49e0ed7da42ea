import pytest

from glia_workers.core.extract import fingerprint
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.system import git as asked_git
from tests.support import git, repository, write


def calls_of(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or real(*given))
    return calls


@pytest.mark.parametrize("fate", ["edited", "moved", "deleted"])
def test_a_file_is_read_and_lexed_once_for_all_of_its_facts(root, memory, monkeypatch, fate):
    text = "".join(f"LIMIT_{n} = {n}\ndef f{n}():\n    return {n}\n" for n in range(5))
    write(root, {"a.py": text})
    for name in (f"{prefix}{n}" for prefix in ("LIMIT_", "f") for n in range(5)):
        memory.learn(f"About {name}", id=name, about=f"a.py:{name}")
    (root / "a.py").unlink()
    if fate != "deleted":
        write(root, {"a.py" if fate == "edited" else "b.py": text.replace(" 3\n", " 30\n")})
    memory.scan()
    reads = calls_of(monkeypatch, IndexSnapshot, "chunks")
    lexings = calls_of(monkeypatch, fingerprint, "without_words")
    stale = [fact.id for fact in memory.list(stale=True)]
    assert [id for id in stale if id[0] == "f"] == (
        [f"f{n}" for n in range(5)] if fate == "deleted" else ["f3"]
    )
    assert ("LIMIT_3" in stale, "LIMIT_2" in stale) == (True, fate == "deleted")
    assert (len(reads), len(lexings)) == {"edited": (1, 1), "moved": (1, 1), "deleted": (0, 0)}[
        fate
    ]


@pytest.fixture
def two_folders(root, memory):
    repository(root, {f"{name}/a.py": f"def run():\n    return '{name}'\n" for name in "xy"})
    for name in "xy":
        memory.learn(f"Runs {name}", id=name, about=f"{name}/a.py:run")
    return memory


def test_what_a_sparse_checkout_leaves_out_is_not_judged(root, two_folders):
    git(root, "sparse-checkout", "set", "x")
    two_folders.scan()
    assert two_folders.list(stale=True) == []
    before = two_folders.show("y")
    two_folders.confirm("y")
    after = two_folders.show("y")
    assert (after.about, after.anchors) == (before.about, before.anchors)
    (root / "x/a.py").unlink()
    two_folders.scan()
    assert [fact.id for fact in two_folders.list(stale=True)] == ["x"]


def test_a_recall_in_a_full_checkout_starts_no_git(root, two_folders, monkeypatch):
    (root / "y/a.py").unlink()
    two_folders.scan()
    started = calls_of(monkeypatch, asked_git, "output")
    assert [hit.id for hit in two_folders.recall("runs").hits if hit.stale] == ["y"]
    assert started == []
