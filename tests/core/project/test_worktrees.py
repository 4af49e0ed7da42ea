import shutil

import pytest

from glia_workers import Memory
from glia_workers.core.mutations import files
from tests.support import digest, git, ids, modules, repository, sources, write


@pytest.mark.parametrize("bare", [False, True])
def test_worktrees_share_facts_that_outlive_them_and_keep_their_own_code(root, tmp_path, bare):
    origin = repository(root, {"a.py": "def f():\n    return 'walrus'\n"})
    if bare:
        git(tmp_path, "clone", "-q", "--bare", root, origin := tmp_path / "bare.git")
    for name in ("one", "two"):
        git(origin, "worktree", "add", "-qb", name, tmp_path / name)
    write(tmp_path / "two", {"a.py": "def f():\n    return 'narwhal'\n"})
    with Memory.open(tmp_path / "one") as one, Memory.open(tmp_path / "two") as two:
        one.learn("It returns a mammal.", id="k", about="a.py:f")
        two.scan()
        assert [sources(memory, "narwhal", kind="code") for memory in (one, two)] == [[], ["a.py"]]
        assert (one.show("k").stale, two.show("k").stale) == (False, True)
        two.confirm("k")
        assert (one.show("k").stale, two.show("k").stale) == (False, False)
        one.close()
        git(origin, "worktree", "remove", tmp_path / "one")
        assert ids(two, "mammal") == ["k"]
        assert two.backups()[0].facts == 1
    assert (
        git(root, "status", "--porcelain")
        == git(tmp_path / "two", "status", "--porcelain", ".glia")
        == ""
    )


def test_a_new_worktree_extracts_only_what_differs_from_a_sibling(
    root, tmp_path, memory, monkeypatch
):
    repository(root, modules(20))
    write(root, {"untracked.py": "walrus = 1"})
    memory.scan()
    git(root, "worktree", "add", "-qb", "side", tmp_path / "side")
    write(tmp_path / "side", {"pkg/module_3.py": "narwhal = 1"})
    extract, extracted = files.extract, []
    monkeypatch.setattr(
        files, "extract", lambda path, text: extracted.append(path) or extract(path, text)
    )
    with Memory.open(tmp_path / "side") as side:
        side.scan()
        assert extracted == ["pkg/module_3.py"]
        copy = shutil.copytree(side.root, tmp_path / "copy", ignore=shutil.ignore_patterns(".g*"))
        with Memory.open(copy) as clean:
            clean.scan()
            assert digest(side) == digest(clean)


def test_a_folder_cannot_claim_another_repositorys_facts(root, tmp_path, memory):
    repository(root, {"a.txt": "x"})
    memory.learn("Private.")
    git(root, "worktree", "add", "-qb", "side", tmp_path / "side")
    write(tmp_path, {"impostor/.git": (tmp_path / "side/.git").read_text()})
    with Memory.open(tmp_path / "impostor") as impostor:
        assert impostor.list() == []
