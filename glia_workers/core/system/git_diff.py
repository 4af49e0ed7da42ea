"""The lines that changed between two commits, in a run of commits, or in a working tree."""

import codecs
import os
import re
import stat
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from glia_workers.core.system import git

_LARGEST_FILE = 500_000  # bytes; a larger one is generated, and counts as having no lines
_MOST_BYTES = 20_000_000  # of a diff that are read
_MOST_UNTRACKED = 300  # files; more than these are output that nobody has ignored yet
_MOST_COMMITS = 300  # the oldest of a history that are read
_DATABASE = re.compile(r"\.(?:db|sqlite3?)(?:-wal|-shm)?$")  # closing one would drop our locks
# A repository is untrusted, so none of the programs that its settings name for a diff may run.
_SETTINGS = ("-c", "core.quotePath=false", "-c", f"core.bigFileThreshold={_LARGEST_FILE}")
_PATCH = ("-p", "-U0", "-M", "--relative", "--no-ext-diff", "--no-textconv", "--ignore-submodules")
_HUNK = re.compile(r"@@ -\S+ \+(\d+)")


@dataclass(slots=True)
class Hunk:
    """A run of lines that were replaced."""

    first: int  # the number of the first added line or, with none, of the line before
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)


@dataclass(slots=True)
class FileDiff:
    """What changed in one file. Paths are from the folder that was asked about."""

    path: str
    old_path: str | None  # None if the file is new
    is_deleted: bool = False
    hunks: list[Hunk] = field(default_factory=list)


def between(folder: Path, base: str, end: str, paths: Sequence[str] = ()) -> list[FileDiff]:
    """Return the changes from one commit to another, in all files or in these."""
    return _run(folder, "diff-tree", "-r", *_PATCH, base, end, "--", *_literal(paths))


def since(folder: Path, base: str, end: str, paths: Sequence[str]) -> list[FileDiff]:
    """Return each change to these files in the commits that `end` has and `base` lacks."""
    walk = ("--ignore-missing", "--reverse", "--no-merges", end, f"^{base}")
    commits = (git.run(folder, "rev-list", *walk, "--", *_literal(paths)) or "").split()
    asked = "".join(f"{commit}\n" for commit in commits[:_MOST_COMMITS])
    each = ("diff-tree", "--stdin", "--root", "-r", *_PATCH, "--", *_literal(paths))
    return _run(folder, *each, stdin=asked) if commits else []


def to_working_tree(folder: Path, base: str) -> list[FileDiff]:
    """Return the changes from a commit to the files on disk, with those that git does not track."""
    if (without_filters := git.without_filters(folder)) is None:
        return between(folder, base, "HEAD")
    found = _run(folder, *without_filters, "diff-index", *_PATCH, base, "--")
    untracked = git.run(folder, "ls-files", "-z", "--others", "--exclude-standard") or ""
    for path in untracked.split("\0")[:_MOST_UNTRACKED]:
        if (text := text_on_disk(folder, path)) is not None:
            found.append(FileDiff(path, None, hunks=[Hunk(1, text.split("\n"))]))
    return found


def text_on_disk(folder: Path, path: str) -> str | None:
    """Return a file's text as a diff would give it, or None if the folder has no such file."""
    full = f"{folder}/{path}"
    with suppress(OSError, ValueError):
        status = os.lstat(full)
        if stat.S_ISREG(status.st_mode) and Path(os.path.realpath(full)).is_relative_to(folder):
            is_text = status.st_size <= _LARGEST_FILE and not _DATABASE.search(path)
            data = Path(full).read_bytes() if is_text and ".glia" not in path else b""
            return "" if b"\0" in data else data.decode(errors="replace")
    return None


def texts_at(folder: Path, names: Sequence[tuple[str, str]]) -> list[str | None]:
    """Return the text of each file, given as a commit and a path, or None if it has none."""
    asked = "".join(f"{commit}:./{path}\n" for commit, path in names)
    rest = (git.output(folder, "cat-file", "--batch", stdin=asked) or b"") if names else b""
    texts: list[str | None] = []
    for _ in names:
        heading, _, rest = rest.partition(b"\n")
        if found := re.fullmatch(rb"[0-9a-f]+ \w+ (\d+)", heading):
            texts.append(rest[: int(found[1])].decode(errors="replace"))
            rest = rest[int(found[1]) + 1 :]
        else:
            texts.append(None)
    return texts


def _literal(paths: Sequence[str]) -> list[str]:
    return [f":(literal){path}" for path in paths]


def _run(folder: Path, *arguments: str, stdin: str = "") -> list[FileDiff]:
    """Run a command that prints patches, and parse them."""
    printed = git.output(folder, *_SETTINGS, *arguments, stdin=stdin) or b""
    found: list[FileDiff] = []
    for line in printed[:_MOST_BYTES].decode(errors="replace").split("\n"):
        if line.startswith("diff --git "):
            both = line.removeprefix("diff --git ")  # the same path twice, unless a rename follows
            path = _unquoted(both[: len(both) // 2])[2:]
            found.append(FileDiff(path, path))
        elif found:
            _read_line(line, found[-1])
    return found


def _read_line(line: str, file: FileDiff) -> None:
    """Add one line of a patch to what is known of its file."""
    if start := _HUNK.match(line):
        file.hunks.append(Hunk(int(start[1])))
    elif file.hunks:
        if line.startswith(("+", "-")):
            (file.hunks[-1].added if line[0] == "+" else file.hunks[-1].removed).append(line[1:])
    elif line.startswith("new file"):
        file.old_path = None
    elif line.startswith("deleted file"):
        file.is_deleted = True
    elif line.startswith("rename from "):
        file.old_path = _unquoted(line.removeprefix("rename from "))
    elif line.startswith("rename to "):
        file.path = _unquoted(line.removeprefix("rename to "))


def _unquoted(path: str) -> str:
    """Undo the quoting that git gives to a path with a quote or a control character in it."""
    if not path.startswith('"'):
        return path
    latin = codecs.decode(path.strip('"').encode(), "unicode_escape", "replace")
    return latin.encode("latin-1", "replace").decode(errors="replace")
