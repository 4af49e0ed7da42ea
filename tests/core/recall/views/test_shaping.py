"""What `show` says of the history of a file or a definition."""

from glia_workers.core.recall.views.code import shaping
from glia_workers.results import CoChange
from tests.histories import commit, grow
from tests.support import git, run, write


def module(rate="2", fee="1"):
    return f"def price(a, b):\n    return (a + b) * {rate}\n\n\ndef fee(a):\n    return a + {fee}\n"


def shaped(memory, name):
    return [hit.content for hit in memory.show(name).commits]


def test_a_definition_has_its_own_commits_through_a_move_and_uncommitted_edits(root, memory):
    grow(
        root,
        commit("add both", {"old.py": module()}),
        commit("rate 3", {"old.py": module(3)}),
        commit("fee 5", {"old.py": module(3, 5)}),
        commit("move", {"old.py": None, "shop.py": module(3, 5)}),
        commit("rate 4", {"shop.py": module(4, 5)}),
    )
    memory.scan()
    assert shaped(memory, "shop.py") == ["rate 4", "move", "fee 5", "rate 3", "add both"]
    assert shaped(memory, "fee") == ["fee 5", "add both"]
    write(root, {"shop.py": "def new():\n    pass\n\n\n" + module(9, 5)})
    memory.scan()
    assert shaped(memory, "price") == ["rate 4", "rate 3", "add both"]
    assert shaped(memory, "new") == []
    assert "Ann Lee: fee 5" in run(root, "show", "fee").stdout
    assert memory.show("fee", past=()).commits == []


def test_reformatting_is_skipped_and_a_small_change_of_meaning_is_not(root, memory):
    wrapped = module().replace("(a, b)", "(\n    a,\n    b,\n)")
    bare = wrapped.replace("(a + b)", "a + b")
    many = {f"many/{n}.txt": "x" for n in range(12)}
    hashes = grow(
        root,
        commit("add", {"shop.py": module()}),
        commit("tuesday", {"shop.py": wrapped}),
        commit("precedence", {"shop.py": bare}),
        commit("Run pyupgrade", {"shop.py": bare.replace("* 2", "* 0x2"), **many}),
        commit("listed", {"shop.py": bare.replace("* 2", "* 0b10")}),
    )
    write(root, {".git-blame-ignore-revs": f"# style\n{hashes[-1]}\n"})
    memory.scan()
    assert shaped(memory, "shop.py") == shaped(memory, "price") == ["precedence", "add"]


def test_a_long_history_gives_the_latest_commits_and_the_first(root, memory, monkeypatch):
    grow(root, *(commit(f"rate {n}", {"shop.py": module(n)}) for n in range(25)))
    memory.scan()
    expected = [*(f"rate {n}" for n in range(24, 17, -1)), "rate 0"]
    assert shaped(memory, "shop.py") == shaped(memory, "price") == expected
    monkeypatch.setattr(shaping, "_TRACING_SECONDS", 0)
    assert shaped(memory, "fee") == expected
    assert "the whole file's" in memory.show("fee").notes[0]


def test_files_that_usually_change_with_it_are_those_that_still_exist(root, memory):
    def both(n, *others):
        return commit(f"rate {n}", {"shop.py": module(n)} | dict.fromkeys(others, f"v{n}"))

    often = (both(n, "test_shop.txt", "gone.txt") for n in range(3))
    grow(root, *often, both(3, "once.txt"), commit("drop", {"gone.txt": None}))
    memory.scan()
    for name in ("shop.py", "price"):
        assert memory.show(name).changes_with == [CoChange("test_shop.txt", 3, 4)]


def test_the_users_settings_for_git_log_change_nothing(root, memory):
    grow(root, commit("add", {"a b.py": module()}), commit("rate 3", {"a b.py": module(3)}))
    for setting in ("color.ui=always", "i18n.logOutputEncoding=UTF-16", "log.showRoot=false"):
        git(root, "config", *setting.split("="))
    memory.scan()
    assert shaped(memory, "price") == ["rate 3", "add"]
