"""Asking git about a checkout."""

import os
import re
from contextlib import suppress
from pathlib import Path

from glia_workers.core.errors import UnavailableError

# Set inside git's own hooks, where they would point our questions at another repository.
_INHERITED = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"}
_PLAIN_INDEXES = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")  # version 4 shortens its paths


def run(folder: Path, *arguments: str) -> str | None:
    """What git prints, or None if it says no or is not installed."""
    printed = output(folder, *arguments)
    return None if printed is None else os.fsdecode(printed)


def output(folder: Path, *arguments: str) -> bytes | None:
    import subprocess  # a recall seldom needs it

    # A repository is untrusted, and `core.fsmonitor` would let it name a command to run.
    command = ["git", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments]
    environment = {key: value for key, value in os.environ.items() if key not in _INHERITED}
    if os.name == "nt":  # or a git.exe in the current folder would come before the PATH
        os.environ.setdefault("NODEFAULTCURRENTDIRECTORYINEXEPATH", "1")
    environment["GIT_NO_LAZY_FETCH"] = "1"  # a partial clone would go to the network
    try:
        done = subprocess.run(
            command, capture_output=True, stdin=subprocess.DEVNULL, env=environment, check=False
        )
    except FileNotFoundError:
        return None
    if done.returncode < 0:
        raise UnavailableError(f"git was interrupted in {folder}; try again")
    return done.stdout if done.returncode == 0 else None


def tracks(folder: Path, name: str) -> bool:
    """Whether git tracks anything at or below a name, which must be in lower case."""
    # Every command asks this, and an ordinary index can say no without a process being started.
    index = folder / ".git" / "index"
    with suppress(OSError):
        data = index.read_bytes() if index.is_file() else b""
        is_plain = data[:8] in _PLAIN_INDEXES and not any(index.parent.glob("sharedindex.*"))
        if is_plain and name.encode() not in data.lower():
            return False
    return bool(run(folder, "ls-files", "--", name))


def head(folder: Path) -> dict[str, str]:
    """The `branch` and `commit` that are checked out, as far as there are any."""
    tops = (top for top in (folder, *folder.parents) if os.path.lexists(top / ".git"))
    if (top := next(tops, None)) is None:
        return {}
    if found := _loose_head(top / ".git"):
        return found
    commit, _, branch = (
        run(folder, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD") or ""
    ).partition("\n")
    branch = branch if commit else run(folder, "symbolic-ref", "-q", "HEAD") or ""
    name = branch.strip().removeprefix("refs/heads/") if branch.startswith("refs/") else ""
    return {key: value for key, value in (("branch", name), ("commit", commit)) if value}


def _loose_head(private: Path) -> dict[str, str] | None:
    """The usual case, from git's files, so that a learn starts no process."""
    with suppress(OSError, ValueError):
        common = private
        if private.is_file():
            private = _pointed_at(private)
            common = _pointed_at(private / "commondir")
        if branch := re.fullmatch(r"ref: refs/heads/(.+)\n", _start_of(private / "HEAD")):
            commit = _start_of(common / "refs" / "heads" / branch[1]).strip()
            if ".." not in branch[1] and re.fullmatch("[0-9a-f]{40,64}", commit):
                return {"branch": branch[1], "commit": commit}
    return None


def _start_of(file: Path) -> str:
    if not file.is_file():  # a pipe would never end
        return ""
    with file.open("rb") as opened:
        return opened.read(1000).decode()


def owner(folder: Path) -> Path:
    """For a linked worktree, its main checkout or bare repository. Otherwise the folder itself."""
    with suppress(OSError, ValueError):
        if (folder / ".git").is_file():
            private = _pointed_at(folder / ".git")
            if not (private / "commondir").exists():  # a bare repository kept inside the folder
                return (
                    private if private.parent == folder and (private / "HEAD").exists() else folder
                )
            # The repository must point back, or any folder could claim another's facts.
            if _pointed_at(private / "gitdir").parent == folder:
                common = _pointed_at(private / "commondir")
                return common.parent if common.name == ".git" else common
    return folder


def checkouts(owner: Path) -> list[Path]:
    """An owner and its linked worktrees."""
    common = owner / ".git" if (owner / ".git").is_dir() else owner
    found = [owner]
    for pointer in sorted(common.glob("worktrees/*/gitdir")):
        with suppress(OSError, ValueError):
            found.append(_pointed_at(pointer).parent)
    return found


def _pointed_at(file: Path) -> Path:
    return (file.parent / os.fsdecode(file.read_bytes()).removeprefix("gitdir:").strip()).resolve()


def link_kind(folder: Path) -> str | None:
    """`worktree` or `submodule` if the folder's `.git` is a file that points elsewhere."""
    pointer = folder / ".git"
    try:
        if not pointer.is_file():
            return None
        target = _pointed_at(pointer)
        if (target / "commondir").exists():
            return "worktree"
    except (OSError, ValueError):
        return None
    return "submodule" if "modules" in target.parts else None
