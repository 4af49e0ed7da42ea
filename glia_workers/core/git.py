"""Asking git about a checkout."""

import os
import subprocess
from pathlib import Path

from glia_workers.core.errors import UnavailableError

# Set inside git's own hooks, where they would point our questions at another repository.
_INHERITED = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"}


def run(folder: Path, *arguments: str) -> str | None:
    """What git prints, or None if it says no or is not installed."""
    # A repository is untrusted, and `core.fsmonitor` would let it name a command to run.
    command = ["git", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments]
    environment = {key: value for key, value in os.environ.items() if key not in _INHERITED}
    try:
        done = subprocess.run(
            command, capture_output=True, stdin=subprocess.DEVNULL, env=environment, check=False
        )
    except FileNotFoundError:
        return None
    if done.returncode < 0:
        raise UnavailableError(f"git was interrupted in {folder}; try again")
    return os.fsdecode(done.stdout) if done.returncode == 0 else None


def link_kind(folder: Path) -> str | None:
    """`worktree` or `submodule` if the folder's `.git` is a file that points elsewhere."""
    pointer = folder / ".git"
    try:
        if not pointer.is_file():
            return None
        target = folder / os.fsdecode(pointer.read_bytes()).removeprefix("gitdir:").strip()
        if (target / "commondir").exists():
            return "worktree"
    except (OSError, ValueError):
        return None
    return "submodule" if "modules" in target.parts else None
