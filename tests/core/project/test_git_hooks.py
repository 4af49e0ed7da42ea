import os
import shlex
import sys

import pytest

from tests.support import git, report, repository, run, write
from tests.systems import needs_links, runs_scripts

HOOKS = ("post-commit", "post-merge", "post-checkout")
FACT = '{"id": "k", "content": "Shared."}\n'
# What husky 9 does: a generated hook gives the committed script of the same name to `sh -e`.
GENERATED = '#!/bin/sh\nown="${0%/_/*}/${0##*/}"\ntest ! -f "$own" || sh -e "$own" "$@"\n'


def install_husky(root, folder=".husky"):
    write(root / folder / "_", {".gitignore": "*", "h": "", **dict.fromkeys(HOOKS, GENERATED)})
    for name in HOOKS:
        (root / folder / "_" / name).chmod(0o755)
    git(root, "config", "core.hooksPath", f"{folder}/_")


def contents(root):
    return sorted(fact["content"] for fact in report(root, "list"))


@pytest.mark.parametrize("folder", [".husky", "web/hooks"])
@runs_scripts
def test_hooks_outlast_an_install_of_husky_and_are_removed_without_trace(root, folder):
    repository(root, {f"{folder}/post-commit": "echo ran >> .git/ran", "brain.ndjson": FACT})
    install_husky(root, folder)
    for _ in range(2):
        paths = report(root, "hook", "install", "--commits")["hooks"]
    assert paths == [str(root / folder / name) for name in HOOKS]
    install_husky(root, folder)
    git(root, "commit", "-qm", "Tame the walrus", "--allow-empty")
    assert contents(root) == ["Shared.", "Tame the walrus"]
    assert (root / ".git/ran").read_text() == "ran\n"
    assert report(root, "hook", "remove")["hooks"] == paths
    assert (git(root, "status", "--porcelain"), list(root.glob(".git/glia*"))) == ("", [])


@runs_scripts
def test_committed_hooks_name_no_machine_and_work_in_a_clone_with_or_without_glia(
    tmp_path, root, monkeypatch
):
    install_husky(repository(root, {"brain.ndjson": FACT}))
    run(root, "hook", "install", "--commits")
    script = (root / ".husky/post-commit").read_text()
    assert (sys.executable in script, "--commits" in script) == (False, False)
    git(root, "add", "-A")
    git(root, "commit", "-qm", "hooks")
    git(tmp_path, "clone", "-q", root, clone := tmp_path / "clone")
    install_husky(clone)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.defpath}")
    git(clone, "checkout", "-qb", "without")  # which fails if its hook does
    command = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m glia_workers "$@"\n'
    write(tmp_path, {"bin/glia": command})
    (tmp_path / "bin/glia").chmod(0o755)
    git(clone, "commit", "-qm", "Not learned", "--allow-empty")
    assert contents(clone) == ["Shared."]
    run(clone, "hook", "install")
    assert git(clone, "status", "--porcelain") == ""


@pytest.mark.parametrize("action", ["install", "remove"])
def test_lines_from_0_1_0_or_from_before_husky_are_taken_out(root, action):
    run(repository(root, {}), "hook", "install")
    block = (root / ".git/hooks/post-merge").read_text().removeprefix("#!/bin/sh\n")
    install_husky(root)
    write(root, {".husky/_/post-merge": GENERATED.replace("\n", f"\n{block}", 1)})
    run(root, "hook", action)
    assert (root / ".husky/_/post-merge").read_text() == GENERATED
    assert not (root / ".git/hooks/post-merge").exists()
    assert (root / ".husky/post-merge").exists() == (action == "install")


@runs_scripts
def test_with_husky_8_the_portable_line_follows_the_one_that_loads_husky(root):
    opening = '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n'
    repository(root, {".husky/post-merge": f"{opening}npm ci\n"})
    (root / ".husky/post-merge").chmod(0o755)
    git(root, "config", "core.hooksPath", ".husky")
    run(root, "hook", "install")
    script = (root / ".husky/post-merge").read_text()
    assert script.startswith(f"{opening}# >>> glia")
    assert sys.executable not in script


@needs_links
def test_a_committed_hook_that_is_a_link_is_not_written_through(tmp_path, root):
    install_husky(repository(root, {}))
    write(tmp_path, {"outside": "echo\n"})
    (root / ".husky/post-merge").symlink_to(tmp_path / "outside")
    assert "is a link" in run(root, "hook", "install", code=1).stderr
    assert (tmp_path / "outside").read_text() == "echo\n"
