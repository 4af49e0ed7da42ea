"""Which files the branch that is checked out has changed."""

from pathlib import Path

from glia_workers.core.system import git

_TRUNKS = ("main", "master", "trunk", "develop")


def changed_paths(folder: Path, branch: str | None) -> list[str]:
    """Return the files under a folder that differ from where a branch left the trunk.

    Uncommitted changes come first. On the trunk itself, the rest are those that are not pushed.
    Only commands that leave git's index alone are used, so the user's own never find it locked.
    """
    wanted = [f"refs/heads/{name}" for name in _TRUNKS if name != branch]
    wanted = [] if branch in ("main", "master") else wanted
    wanted += [f"refs/remotes/origin/{name}" for name in ("HEAD", *_TRUNKS)]
    trunks = (git.run(folder, "for-each-ref", "--format=%(objectname)", *wanted) or "").split()
    base = trunks and git.run(folder, "merge-base", "HEAD", *trunks)
    since = base.strip() if base else "HEAD"
    unstaged = git.run_on_disk(folder, "ls-files", "-z", "--modified") or ""
    staged = git.run(
        folder, "diff-index", "-z", "--cached", "--name-only", "--relative", since, "--"
    )
    return list(dict.fromkeys(filter(None, (unstaged + (staged or "")).split("\0"))))
