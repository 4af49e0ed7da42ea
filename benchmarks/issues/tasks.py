"""The tasks, and an indexed checkout for each, with no history after its commit."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from benchmarks.speed.timing import call
from glia_workers import Memory


@dataclass(frozen=True)
class Task:
    id: str
    repo: str  # without its owner
    commit: str
    issue: str
    files: frozenset[str]
    functions: frozenset[str]  # each as `path:Class.method`


def load(data: Path) -> list[Task]:
    rows = (
        json.loads(line)
        for file in sorted(data.glob("issues*.ndjson"))
        for line in file.read_text("utf-8").split("\n")
        if line
    )
    return [
        Task(
            row["id"],
            row["repo"].rpartition("/")[2],
            row["commit"],
            row["issue"],
            frozenset(row["files"]),
            frozenset(row["functions"]),
        )
        for row in rows
    ]


def prepare(tasks: Sequence[Task], clones: Path, cache: Path) -> None:
    """Give each task that lacks one an indexed checkout, at `cache / task.commit`.

    One checkout moves through a repository's commits in order and is copied at each, so that a
    scan reads only what has changed.
    """
    missing = sorted({(t.repo, t.commit) for t in tasks if not (cache / t.commit).exists()})
    for repo, pairs in groupby(missing, lambda pair: pair[0]):
        moving = _without_branches(clones / repo, cache / f"moving-{repo}")
        commits = [commit for _, commit in pairs]
        for commit in _git(moving, "rev-list", "--no-walk", "--reverse", *commits).split():
            _git(moving, "checkout", "-qf", "--detach", commit)
            with Memory.open(moving) as memory:
                memory.scan()
            copy = shutil.copytree(moving, cache / "copying", symlinks=True)
            copy.rename(cache / commit)
        shutil.rmtree(moving)


def _without_branches(clone: Path, to: Path) -> Path:
    """Return an empty repository that can read a clone's objects, and has no reference to any."""
    for left in (to, to.with_name("copying")):
        shutil.rmtree(left, ignore_errors=True)
    to.mkdir(parents=True)
    _git(to, "init", "-q")
    objects = _git(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (to / ".git/objects/info/alternates").write_text(objects)
    # Sphinx asks for an encoding that git does not know, which would fail the checkout.
    (to / ".git/info").mkdir(exist_ok=True)
    (to / ".git/info/attributes").write_text("* -working-tree-encoding\n")
    return to


def _git(folder: Path, *arguments: str) -> str:
    return call("git", *arguments, cwd=folder)
