"""Our lines in git's hooks that run after a commit, a merge or a checkout. They never fail git."""

import os
import re
import shlex
import sys
from pathlib import Path

from glia_workers.core.errors import ProjectError
from glia_workers.core.project import registry
from glia_workers.core.project.paths import Project
from glia_workers.core.system import files, git

_NAMES = ("post-commit", "post-merge", "post-checkout")
_END_MARKER = b"# <<< glia\n"
_SHELL = re.compile(rb"#![^\n]*\b(ba|da|z|k)?sh\b[^\n]*\n")
_SHEBANG = b"#!/bin/sh\n"
_MOVED = ".before-glia"  # the suffix of a hook that was moved aside
_CALLS_MOVED = _SHEBANG + f'if [ -x "$0{_MOVED}" ]; then exec "$0{_MOVED}" "$@"; fi\n'.encode()


def install(project: Project, *, commits: bool) -> list[str]:
    """Add our lines to the hooks and return their paths.

    `commits` also learns each commit. Our lines go first in a shell script. Any other hook is moved
    aside, and run after them.
    """
    remove(project)
    registry.note(project)
    paths, folder = _paths(project), _folder(project)
    with files.reporting(f"write hooks in {paths[0].parent}"):
        paths[0].parent.mkdir(parents=True, exist_ok=True)
        for path in paths:
            words = [sys.executable, "-P", "-m", "glia_workers", "-C", folder, "hook", "run"]
            if commits and path.name == "post-commit":
                words.append("--commits")
            ours = f"{shlex.join(words)} </dev/null >/dev/null 2>&1 || true\n"
            script = path.read_bytes() if path.is_file() else _SHEBANG
            is_disabled = os.name == "posix" and path.is_file() and not path.stat().st_mode & 0o111
            if path.is_symlink() or is_disabled or not _SHELL.match(script):
                path.rename(f"{path}{_MOVED}")
                script = _CALLS_MOVED
            first, rest = script.split(b"\n", 1)
            block = _start_marker(folder) + ours.encode() + _END_MARKER
            path.write_bytes(first + b"\n" + block + rest)
            path.chmod(path.stat().st_mode | 0o111)
    return [str(path) for path in paths]


def remove(project: Project) -> list[str]:
    """Take our lines out, leaving each hook as it was before. Return the paths that changed."""
    block = re.compile(re.escape(_start_marker(_folder(project))) + b".*?" + _END_MARKER, re.DOTALL)
    removed = []
    for path in _paths(project):
        with files.reporting(f"change {path}"):
            if not path.is_file() or not block.search(script := path.read_bytes()):
                continue
            rest, moved = block.sub(b"", script), Path(f"{path}{_MOVED}")
            if rest not in (_SHEBANG, _CALLS_MOVED):
                path.write_bytes(rest)
            elif moved.is_symlink() or moved.exists():
                moved.replace(path)
            else:
                path.unlink()
        removed.append(str(path))
    return removed


def _paths(project: Project) -> list[Path]:
    """Return the paths of the three hooks, wherever git is set to keep them."""
    folder = git.run(project.root, "rev-parse", "--git-path", "hooks")
    if folder is None:
        raise ProjectError(f"{project.root} is not in a git repository, so it has no hooks")
    return [(project.root / folder.strip("\n")).resolve() / name for name in _NAMES]


def _folder(project: Project) -> str:
    """Return the project's folder relative to the top of the repository, where hooks run."""
    return "./" + (git.run(project.root, "rev-parse", "--show-prefix") or "").strip("\n")


def _start_marker(folder: str) -> bytes:
    """Return the line that opens our block. It names the folder, as projects can share hooks."""
    return f"# >>> glia {folder!a}\n".encode()
