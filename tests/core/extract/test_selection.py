import os

import pytest

from glia_workers import Memory
from glia_workers.tasks.jobs.file import selection_of
from tests.support import git, obeying_permissions, report, repository, run, sources, write
from tests.systems import IS_WINDOWS, needs_modes, runs_scripts

# Git would take these for patterns. Windows allows no colon or star in a name.
ODD_NAME, ODD_FOLDER = ("[o]dd.txt", "[e]mpty") if IS_WINDOWS else (":odd*.txt", ":empty")
IGNORING = {
    ".gitignore": "build/\n*.log\n!keep.log\n[\n",
    ".gliaignore": "fixtures/\n",
    "src/.gitignore": "local.py\n",
    "src/.gliaignore": "big.txt\n",
    **dict.fromkeys(["src/app.py", "local.py", "keep.log", "src/what.unknown", ODD_NAME], "wanted"),
    **dict.fromkeys(
        ["build/out.py", "a.log", "src/local.py", "src/big.txt", "fixtures/a"], "unwanted"
    ),
    "node_modules/x/index.js": "unwanted",
}


@pytest.mark.parametrize("in_git", [True, False])
def test_nested_ignore_files_hold_and_everything_skipped_has_a_reason(root, memory, in_git):
    (repository if in_git else write)(root, IGNORING)
    planned = memory.scan(dry_run=True)
    assert not (root / ".glia").exists()
    left_out = {"build/", "a.log", "src/local.py", "src/big.txt", "fixtures/", "node_modules/"}
    assert set(planned.skipped) == left_out
    assert planned.skipped["src/big.txt"] == "ignored by .gliaignore"
    assert memory.scan().added == planned.added
    assert set(sources(memory, "wanted")) == {n for n, text in IGNORING.items() if text == "wanted"}
    assert sources(memory, "unwanted") == []


def test_a_tracked_file_is_indexed_even_if_a_rule_names_it(root, memory):
    repository(root, {".gitignore": "build/\n", "build/kept.py": "kept", "build/out.py": "kept"})
    git(root, "add", "-f", "build/kept.py")
    memory.scan()
    assert sources(memory, "kept") == ["build/kept.py"]


def test_a_project_that_its_surrounding_repository_ignores_is_still_indexed(root):
    repository(root, {".gitignore": "unpacked/\n", "unpacked/a.py": "wanted"})
    with Memory.open(root / "unpacked") as inner:
        assert inner.scan().added == ["a.py"]


def test_gliaignore_can_bring_back_what_is_ignored_by_default(root, memory):
    write(root, {".gliaignore": "!node_modules/\n", "node_modules/x/a.js": "wanted"})
    assert "node_modules/x/a.js" in memory.scan().added


@runs_scripts
def test_a_submodule_is_part_of_its_parent_and_a_nested_worktree_is_not(
    root, tmp_path, memory, monkeypatch
):
    library = repository(tmp_path / "library", {"lib.py": "wanted", ".gitignore": "*.tmp\n"})
    repository(root, {"app.py": "wanted"})
    git(root, "submodule", "-q", "add", library, "deps/library")
    git(root, "worktree", "add", "-q", "trees/feature")
    write(root, {"deps/library/x.tmp": "wanted"})
    skipped = memory.scan().skipped
    assert sorted(sources(memory, "wanted")) == ["app.py", "deps/library/lib.py"]
    assert "worktree" in skipped["trees/feature/"]
    monkeypatch.chdir(root / "deps/library")
    assert report(None, "status")["project"] == str(root)


@pytest.mark.parametrize("in_git", [True, False])
@needs_modes
def test_odd_files_are_skipped_with_a_reason_and_stop_nothing(root, tmp_path, in_git):
    (repository if in_git else write)(root, {"good.py": "fine = 1\n"})
    write(tmp_path, {"outside/private.txt": "private"})
    write(
        root,
        {
            "a.png": b"\x89PNG\r\n\x1a\n\0\0\0" * 9,
            "huge.js": "x" * 20_000_000,
            "locked.txt": "x",
            ".env": "A=1",
        },
    )
    (root / "locked.txt").chmod(0)
    os.mkfifo(root / "pipe")
    (root / "out").symlink_to(tmp_path / "outside")
    (root / "alias.py").symlink_to("good.py")
    (root / "loop").symlink_to("loop")
    write(root, {os.fsdecode(b"bad\xff.txt"): "x"})
    done = report(root, "scan", preexec_fn=obeying_permissions)
    assert done["added"] == ["good.py"]
    expected = {
        "a.png": "binary",
        "huge.js": "max_file_bytes",
        "locked.txt": "permission denied",
        ".env": "credentials",
        "pipe": "pipe",
        "out": "leaves the project",
        "alias.py": "symbolic link",
        "loop": "symbolic link",
        "bad\ufffd.txt": "UTF-8",
    }
    assert done["skipped"].keys() == expected.keys()
    assert all(expected[path] in reason for path, reason in done["skipped"].items())
    assert "huge.js: larger than" in run(root, "scan", "--dry-run").stdout


def test_a_repository_cannot_make_git_run_a_command(root, memory):
    repository(root, {"a.py": "x = 1"})
    git(root, "config", "core.fsmonitor", "touch ran #")
    assert memory.scan().added == ["a.py"]
    assert not (root / "ran").exists()


def test_a_rename_that_changes_only_case_keeps_the_file_where_git_ignores_case(root, memory):
    repository(root, {"Src/Ferry.py": "walrus", ".gitignore": "*.log\n", "a.log": "walrus"})
    git(root, "config", "core.ignorecase", "true")
    memory.scan()
    # By way of another name, since Wine ignores a rename that changes only case.
    (root / "Src/Ferry.py").rename(root / "moving").rename(root / "Src/ferry.py")
    assert memory.scan("Src/ferry.py").added == ["Src/ferry.py"]
    (root / "Src").rename(root / "moving").rename(root / "src")
    memory.scan()
    assert sources(memory, "walrus") == ["src/ferry.py"]


def test_the_old_spelling_is_unwanted_on_a_disk_that_ignores_case(root, project, monkeypatch):
    write(root, {"src/ferry.py": "walrus"})
    exists = os.path.lexists
    monkeypatch.setattr(
        os.path, "lexists", lambda path: exists(path) or str(path).lower().endswith("src/ferry.py")
    )
    spellings = ["src/ferry.py", "src/Ferry.py", "Src/ferry.py"]
    assert selection_of(project).among(spellings) == {"src/ferry.py"}


@pytest.mark.parametrize("in_git", [True, False])
def test_the_folders_to_watch_are_all_that_could_get_a_wanted_file(root, project, in_git):
    rules = {".gitignore": "out/\n*.log\ncache/*\n", ".gliaignore": "data/\n"}
    (repository if in_git else write)(root, rules)
    ignored = ["a/b/out/deep", "a/node_modules/x", "a/data", "cache/one"]
    write(root, {f"{folder}/file.txt": "" for folder in ignored} | {"logs/only.log": ""})
    (root / ODD_FOLDER / "inner").mkdir(parents=True)
    expected = {"", "a", "a/b", "logs", ODD_FOLDER, f"{ODD_FOLDER}/inner"}
    assert set(selection_of(project).folders([""])) - {"cache"} == expected
    assert list(selection_of(project).folders(["a/b/out/deep", "a/b", "gone"])) == ["a/b"]
