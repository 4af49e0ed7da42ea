import shlex
import subprocess

import pytest

from glia_workers import Occasion
from glia_workers.core.system.git import head, tracks
from glia_workers.core.system.git import run as run_git
from tests.support import git, report, repository, run, write
from tests.systems import runs_scripts


def test_the_head_is_what_git_says_wherever_it_keeps_it(root, tmp_path):
    repository(root, {"a.py": "a = 1\n"})
    git(root, "checkout", "-qb", "fix/größe")
    git(root, "worktree", "add", "-q", "-b", "other", str(tmp_path / "linked"))
    commit = git(root, "rev-parse", "HEAD").strip()
    for _ in ("loose", "packed"):
        assert head(root) == {"branch": "fix/größe", "commit": commit}
        assert head(tmp_path / "linked") == {"branch": "other", "commit": commit}
        git(root, "pack-refs", "--all")
    git(root, "checkout", "-q", "--detach")
    assert head(root) == {"commit": commit}


@pytest.mark.parametrize("form", ["--index-version=2", "--index-version=4", "--split-index"])
def test_a_tracked_folder_is_seen_in_any_form_of_index(root, form):
    repository(root, {".gitignore": "", ".glia/queue.db": ""})
    git(root, "update-index", *form.split("="))
    assert (tracks(root, ".glia"), tracks(root, ".other")) == (True, False)


def test_a_tracked_folder_is_seen_in_any_case(root):
    assert tracks(repository(root, {".GLIA/queue.db": ""}), ".glia")


def test_output_that_is_not_utf_8_is_still_text(root):
    repository(root, {"a.txt": "café".encode("latin-1")})
    assert run_git(root, "show", "HEAD:a.txt") == "caf\udce9"


def test_a_repository_of_another_user_is_reported_with_the_way_out(root, tmp_path, monkeypatch):
    repository(root, {"a.py": "a = 1\n"})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")

    def complaints():
        return [f["detail"] for f in report(root, "doctor")["findings"] if f["check"] == "git"]

    (complaint,) = complaints()
    assert "safe.directory" in complaint
    assert complaint in run(root, "hook", "install", code=1).stderr
    subprocess.run(shlex.split(complaint.split("`")[1]), check=True)
    assert complaints() == []
    run(root, "hook", "install")


@runs_scripts
def test_comparing_the_files_on_disk_runs_no_filter_of_the_repository(root, memory, tmp_path):
    repository(root, {"a.py": "LIMIT = 1\n", "AGENTS.md": "See `b.py`.\n"})
    memory.learn("LIMIT is 1.")
    write(root, {".git/info/attributes": "* filter=spy\n", "a.py": "LIMIT = 2\n"})
    ran = tmp_path / "ran"
    git(root, "config", "filter.spy.clean", f"touch '{ran}'; cat")
    memory.scan()
    assert [item.kind for item in memory.review()] == ["doubt"]
    assert memory.deliver(Occasion("start", "claude", "one")).text
    assert not ran.exists()
    git(root, "diff")
    assert ran.exists()
