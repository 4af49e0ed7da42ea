"""Asking git about a checkout."""

import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from glia_workers.core.errors import UnavailableError
from glia_workers.core.system import files

if TYPE_CHECKING:
    from subprocess import CompletedProcess

# Set inside git's own hooks, where they would point our questions at another repository.
_INHERITED = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"}
_INHERITED |= {"GIT_LITERAL_PATHSPECS"}  # set by some editors; it would change what our paths mean
# The headers of the index versions that spell paths in full. Version 4 shortens them.
_PLAIN_INDEXES = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")


def run(folder: Path, *arguments: str, stdin: str = "") -> str | None:
    """Run git and return its output as text, or None if it fails or is not installed."""
    printed = output(folder, *arguments, stdin=stdin)
    return None if printed is None else decoded(printed)


def decoded(data: bytes) -> str:
    """Return git's bytes as text, in which a path is spelled as Python spells it.

    Unlike `os.fsdecode` on Windows, it takes bytes that are not UTF-8, as in an old commit message.
    """
    return data.decode(sys.getfilesystemencoding(), "surrogateescape")


def output(
    folder: Path, *arguments: str, stdin: str = "", seconds: float | None = None
) -> bytes | None:
    """Run git and return its output as bytes, or None if it fails or is not installed.

    Taking longer than `seconds` counts as failing.
    """
    done = _call(folder, arguments, input=os.fsencode(stdin), timeout=seconds)
    return done.stdout if done and done.returncode == 0 else None


def long_output(folder: Path, *arguments: str, stdin: str) -> bytes | None:
    """Do what `output` does, but through files, so that git never waits for a busy Python."""
    from tempfile import TemporaryFile

    with files.reporting("ask git"), TemporaryFile() as asked, TemporaryFile() as printed:
        asked.write(os.fsencode(stdin))
        asked.seek(0)
        done = _call(folder, arguments, stdin=asked, stdout=printed)
        printed.seek(0)
        return printed.read() if done and done.returncode == 0 else None


def without_filters(folder: Path) -> list[str] | None:
    """Return the options to put before a command that compares the files on disk.

    Git would pass those files through the repository's filters, which are commands. Return None if
    a filter cannot be switched off, and then the files must not be compared.
    """
    listed = run(folder, "config", "-z", "--name-only", "--get-regexp", r"^filter\.") or ""
    names = {key.rpartition(".")[0] for key in listed.split("\0") if key}
    if any("=" in name for name in names):
        return None
    off = (f"{name}.{key}" for name in names for key in ("clean=", "process=", "required=false"))
    return [word for setting in off for word in ("-c", setting)]


def run_on_disk(folder: Path, *arguments: str) -> str | None:
    """Do what `run` does, for a command that compares the files on disk."""
    options = without_filters(folder)
    return None if options is None else run(folder, *options, *arguments)


def is_hash(text: str | None) -> bool:
    """Return whether a text is a commit's hash. One from a teammate's fact could be anything."""
    return bool(re.fullmatch("[0-9a-f]{7,64}", text or ""))


def distrust(folder: Path) -> str | None:
    """Say what to run if git refuses the repository around a folder for its owner, else None."""
    import shlex

    checkout = top(folder)
    done = _call(folder, ("rev-parse", "--git-dir"), input=b"") if checkout else None
    # The setting's name is in git's message in every language.
    if not checkout or not done or done.returncode == 0 or b"safe.directory" not in done.stderr:
        return None
    path = f'"{checkout.as_posix()}"' if os.name == "nt" else shlex.quote(str(checkout))
    return (
        f"git refuses the repository at {checkout}, which another user owns (dubious ownership); "
        f"if you trust it, run `git config --global --add safe.directory {path}`"
    )


def _call(folder: Path, arguments: Sequence[str], **how: Any) -> "CompletedProcess[bytes] | None":
    """Run git to its end, or return None if it is not installed or meets its `timeout`."""
    import subprocess  # a recall seldom needs it

    # A repository is untrusted, and `core.fsmonitor` would let it name a command to run.
    command = ["git", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments]
    environment = {key: value for key, value in os.environ.items() if key not in _INHERITED}
    if os.name == "nt":  # or a git.exe in the current folder would come before the PATH
        os.environ.setdefault("NODEFAULTCURRENTDIRECTORYINEXEPATH", "1")
    environment["GIT_NO_LAZY_FETCH"] = "1"  # a partial clone would go to the network
    environment["GIT_FLUSH"] = "0"  # or it writes to the pipe once for every commit
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **how}
    try:
        done = subprocess.run(command, env=environment, check=False, **how)
    except (FileNotFoundError, subprocess.TimeoutExpired):
        return None
    if done.returncode < 0:
        raise UnavailableError(f"git was interrupted in {folder}; try again")
    return done


def top(folder: Path) -> Path | None:
    """Return the top of the checkout that a folder is in, or None if it is in none."""
    return next((up for up in (folder, *folder.parents) if os.path.lexists(up / ".git")), None)


def folders_of(checkout: Path) -> tuple[Path, Path]:
    """Return where git keeps a checkout's own files, and those that all its worktrees share."""
    own = common = checkout / ".git"
    with suppress(OSError, ValueError):
        if own.is_file():
            own = common = _target_of(own)
        if (own / "commondir").is_file():
            common = _target_of(own / "commondir")
    return own, common


def tracks(folder: Path, name: str) -> bool:
    """Return whether git tracks anything at or below a name, which must be in lower case.

    Any case counts, since on Windows and macOS a tracked `.GLIA` is checked out as `.glia`.
    """
    # Every command asks this, and searching an ordinary index saves starting a process.
    index = folder / ".git" / "index"
    with suppress(OSError):
        data = index.read_bytes() if index.is_file() else b""
        is_plain = data[:8] in _PLAIN_INDEXES and not any(index.parent.glob("sharedindex.*"))
        if is_plain and name.encode() not in data.lower():
            return False
    return bool(run(folder, "ls-files", "--", f":(icase){name}"))


def outside_sparse_checkout(folder: Path) -> set[str]:
    """Return the tracked paths that a sparse checkout leaves out. Only such a one starts git."""
    checkout = top(folder)
    if not checkout or not os.path.lexists(folders_of(checkout)[0] / "info" / "sparse-checkout"):
        return set()
    listed = (run(folder, "ls-files", "-t", "-z") or "").split("\0")
    return {entry[2:] for entry in listed if entry.startswith("S ")}


def head(folder: Path) -> dict[str, str]:
    """Return the `branch` and `commit` that are checked out, leaving out any that is missing."""
    if (checkout := top(folder)) is None:
        return {}
    if found := _head_from_files(checkout):
        return found
    printed = run(folder, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD") or ""
    commit, _, branch = printed.partition("\n")
    if not commit:  # a branch that has no commit yet
        branch = run(folder, "symbolic-ref", "-q", "HEAD") or ""
    name = branch.strip().removeprefix("refs/heads/") if branch.startswith("refs/") else ""
    return {key: value for key, value in (("branch", name), ("commit", commit)) if value}


def _head_from_files(checkout: Path) -> dict[str, str] | None:
    """Read the branch and commit from git's files, so that learning a fact starts no process.

    Return None in unusual cases, such as a detached head or packed refs.
    """
    git_dir, common = folders_of(checkout)
    with suppress(OSError, ValueError):
        if branch := re.fullmatch(r"ref: refs/heads/(.+)\n", _start_of(git_dir / "HEAD")):
            commit = _start_of(common / "refs" / "heads" / branch[1]).strip()
            if ".." not in branch[1] and re.fullmatch("[0-9a-f]{40,64}", commit):
                return {"branch": branch[1], "commit": commit}
    return None


def _start_of(file: Path) -> str:
    """Return the first 1,000 bytes of a regular file as text, or "" for anything else."""
    if not file.is_file():  # a pipe would never end
        return ""
    with file.open("rb") as opened:
        return opened.read(1000).decode()


def owner(folder: Path) -> Path:
    """Return a linked worktree's main checkout or bare repository, or else the folder itself."""
    with suppress(OSError, ValueError):
        if (folder / ".git").is_file():
            git_dir = _target_of(folder / ".git")
            if not (git_dir / "commondir").exists():
                holds_bare_repository = git_dir.parent == folder and (git_dir / "HEAD").exists()
                return git_dir if holds_bare_repository else folder
            # The repository must point back, or any folder could claim another's facts.
            if _target_of(git_dir / "gitdir").parent == folder:
                common = _target_of(git_dir / "commondir")
                return common.parent if common.name == ".git" else common
    return folder


def checkouts(owner: Path) -> list[Path]:
    """Return an owner's folder and those of its linked worktrees."""
    common = owner / ".git" if (owner / ".git").is_dir() else owner
    found = [owner]
    for pointer in sorted(common.glob("worktrees/*/gitdir")):
        with suppress(OSError, ValueError):
            found.append(_target_of(pointer).parent)
    return found


def _target_of(file: Path) -> Path:
    """Return the path that one of git's pointer files (`.git`, `gitdir`, `commondir`) names."""
    return (file.parent / os.fsdecode(file.read_bytes()).removeprefix("gitdir:").strip()).resolve()


def link_kind(folder: Path) -> str | None:
    """Return `worktree` or `submodule` if the folder's `.git` is a file that links to one."""
    pointer = folder / ".git"
    try:
        if not pointer.is_file():
            return None
        target = _target_of(pointer)
        if (target / "commondir").exists():
            return "worktree"
    except (OSError, ValueError):
        return None
    return "submodule" if "modules" in target.parts else None
