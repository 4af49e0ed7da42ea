"""Our lines in git's hooks that run after a commit, a merge or a checkout. They never fail git."""

import hashlib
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
_ANY_SHEBANG = re.compile(rb"#![^\n]*\n")
# Before version 9, this line runs the script a second time, so what stands above it runs twice.
_LOADS_HUSKY = re.compile(rb"^\. [^\n]*/husky\.sh\b[^\n]*\n", re.MULTILINE)
_HUSKY = ("h", "husky.sh")  # the scripts that husky keeps in `_`
_SHEBANG = b"#!/bin/sh\n"
_MOVED = ".before-glia"  # the suffix of a hook that was moved aside
_CALLS_MOVED = _SHEBANG + f'if [ -x "$0{_MOVED}" ]; then exec "$0{_MOVED}" "$@"; fi\n'.encode()


def install(project: Project, *, commits: bool) -> list[str]:
    """Add our lines to the hooks and return their paths.

    `commits` also learns each commit. Our lines go first in a shell script. Any other hook is moved
    aside, and run after them. Husky's hooks are committed, so they get a line that is the same on
    every machine.
    """
    hooks, folder = _git_path(project, "--git-path", "hooks"), _folder(project)
    husky = _husky_folder(hooks)
    paths = [(husky or hooks) / name for name in _NAMES]
    if husky and (link := next((path for path in paths if path.is_symlink()), None)):
        raise ProjectError(f"{link} is a link; make it a script, and run `glia hook install` again")
    remove(project)
    registry.note(project)
    with files.reporting(f"write hooks in {paths[0].parent}"):
        paths[0].parent.mkdir(parents=True, exist_ok=True)
        for path in paths:
            words = [sys.executable, "-P", "-m", "glia_workers", "-C", folder, "hook", "run"]
            if commits and path.name == "post-commit":
                words.append("--commits")
            command = shlex.join(words)
            if husky:
                command = _made_portable(project, path.name, command)
            ours = f"{command} </dev/null >/dev/null 2>&1 || true\n"
            block = _start_marker(folder) + ours.encode() + _END_MARKER
            if husky and husky != hooks and path.is_file():  # husky gives it to sh, whatever it is
                path.write_bytes(_with_block(path.read_bytes(), block))
            else:
                _add_to_program(path, block)
    return [str(path) for path in paths]


def remove(project: Project) -> list[str]:
    """Take our lines out, leaving each hook as it was before. Return the paths that changed."""
    hooks, folder = _git_path(project, "--git-path", "hooks"), _folder(project)
    git_folder = _git_path(project, "--git-common-dir")
    # They may have been installed before husky was, or among the hooks that husky generates.
    places = dict.fromkeys([_husky_folder(hooks) or hooks, hooks, git_folder / "hooks"])
    start, end = (re.escape(marker.rstrip()) for marker in (_start_marker(folder), _END_MARKER))
    block = re.compile(start + rb"\r?\n.*?" + end + rb"\r?\n", re.DOTALL)  # git may write CRLF
    removed = []
    for path in (place / name for place in places for name in _NAMES):
        with files.reporting(f"change {path}"):
            (git_folder / _private_script(folder, path.name)).unlink(missing_ok=True)
            if not path.is_file() or not block.search(script := path.read_bytes()):
                continue
            rest, moved = block.sub(b"", script), Path(f"{path}{_MOVED}")
            if rest.replace(b"\r\n", b"\n") not in (_SHEBANG, _CALLS_MOVED):
                path.write_bytes(rest)
            elif moved.is_symlink() or moved.exists():
                moved.replace(path)
            else:
                path.unlink()
        removed.append(str(path))
    return removed


def _add_to_program(path: Path, block: bytes) -> None:
    """Add our block to a hook that git runs as a program, which need not exist."""
    script = path.read_bytes() if path.is_file() else _SHEBANG
    is_disabled = os.name == "posix" and path.is_file() and not path.stat().st_mode & 0o111
    if path.is_symlink() or is_disabled or not _SHELL.match(script):
        path.rename(f"{path}{_MOVED}")
        script = _CALLS_MOVED
    path.write_bytes(_with_block(script, block))
    path.chmod(path.stat().st_mode | 0o111)


def _with_block(script: bytes, block: bytes) -> bytes:
    """Return a shell script with our block before its own commands."""
    opening = _LOADS_HUSKY.search(script) or _ANY_SHEBANG.match(script)
    start = opening.end() if opening else 0
    return script[:start] + block + script[start:]


def _husky_folder(hooks: Path) -> Path | None:
    """Return the folder of the hooks that a project commits for husky, if husky runs them.

    Husky 9 points git at `_` inside that folder, and writes `_` anew on each install. Earlier
    versions point git at the folder itself.
    """
    folder = hooks.parent if hooks.name == "_" else hooks
    is_husky = folder.name == ".husky" or any((folder / "_" / name).is_file() for name in _HUSKY)
    return folder if is_husky else None


def _made_portable(project: Project, hook: str, command: str) -> str:
    """Save a command in git's own folder, and return one for a committed hook, which runs it.

    In a clone that lacks the saved command, the hook runs `glia` if that is on the PATH.
    """
    folder = _folder(project)
    name = _private_script(folder, hook)
    (_git_path(project, "--git-common-dir") / name).write_bytes(f"{command}\n".encode())
    on_path = shlex.join(["glia", "-C", folder, "hook", "run"])
    return f'{{ sh "$(git rev-parse --git-common-dir)/{name}" || {on_path}; }}'


def _private_script(folder: str, hook: str) -> str:
    """Return the name, in git's own folder, of the command that a project's committed hook runs."""
    return f"glia-{hook}-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:8]}"


def _git_path(project: Project, *question: str) -> Path:
    """Return the path that `git rev-parse` gives as its answer to a question."""
    answer = git.run(project.root, "rev-parse", *question)
    if answer is None:
        missing = f"{project.root} is not in a git repository, so it has no hooks"
        raise ProjectError(git.distrust(project.root) or missing)
    return (project.root / answer.strip("\n")).resolve()


def _folder(project: Project) -> str:
    """Return the project's folder relative to the top of the repository, where hooks run."""
    return "./" + (git.run(project.root, "rev-parse", "--show-prefix") or "").strip("\n")


def _start_marker(folder: str) -> bytes:
    """Return the line that opens our block. It names the folder, as projects can share hooks."""
    return f"# >>> glia {folder!a}\n".encode()
