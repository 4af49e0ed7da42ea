"""Reading a checkout's history from git.

A project may be a folder within a repository. It then has only the commits that changed that
folder, and paths start there.
"""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from glia_workers.core.system import file_stat, git

# A partial clone would fetch what it lacks, and older gits ignore GIT_NO_LAZY_FETCH.
_OFFLINE = ("-c", "protocol.allow=never")
_FORMAT = ("--encoding=UTF-8", "--date=raw", "--format=%H%x00%P%x00%ad%x00%aN%x00%aE%x00%B")
# These undo whatever the user has configured for `git log`.
_UNCONFIGURED = (
    "--encoding=UTF-8",
    "--root",
    "--no-color",
    "--no-show-signature",
    "--no-ext-diff",
    "--no-textconv",
)
# Ways to list a commit's files, best first. Finding renames needs the files' contents, and listing
# needs their folders. A partial clone may have neither.
_WAYS_TO_LIST = (("--name-status", "-M", "-l200"), ("--name-status", "--no-renames"))
_LONGEST_STATUS = 4  # characters, as in R100. A hash is longer.
_HASH = re.compile(r"^[0-9a-f]{40,64}\b", re.MULTILINE)
_LINE_CHANGE = re.compile(rb"^\0([0-9a-f]{40,64})$", re.MULTILINE)


class Commit(NamedTuple):
    """What git says of one commit."""

    hash: str
    is_merge: bool
    at: int  # when it was authored, in seconds since 1970
    zone: str  # the author's, such as +0200
    author: str
    email: str
    message: str
    files: list[str]  # none for a merge
    added: set[str]  # those of the files that it created
    renamed: dict[str, str]  # the earlier path of each of the files that it moved


class Tips(NamedTuple):
    """Where a checkout's history starts and ends. The same tips mean the same commits."""

    head: str  # "" before the first commit
    branches: list[str]  # the last commits of the local branches, apart from `head`
    shallow: list[str]  # the commits whose parents a shallow clone lacks


class LineChange(NamedTuple):
    """Some lines of a file before and after one commit."""

    hash: str
    before: bytes
    after: bytes


def tips(folder: Path) -> Tips:
    """Return the tips of the checkout around a folder. They are empty if there is none."""
    if (checkout := git.top(folder)) is None:
        return Tips("", [], [])
    lines = (git.run(folder, "show-ref", "--head", "--heads") or "").splitlines()
    named = {name: hash for hash, _, name in (line.partition(" ") for line in lines)}
    head = named.get("HEAD", "")
    shallow = hashes_in(git.folders_of(checkout)[1] / "shallow")
    return Tips(head, sorted(set(named.values()) - {head}), shallow)


def movement(folder: Path) -> list[str]:
    """Return a value that changes when the tips do. It costs a few stats and starts no process."""
    if (checkout := git.top(folder)) is None:
        return []
    own, common = git.folders_of(checkout)
    paths = [own / "HEAD", own / "logs/HEAD", own / "reftable", common / "reftable"]
    paths += [common / "packed-refs", common / "shallow"]
    paths += [Path(branches) for branches, _, _ in os.walk(common / "refs/heads")]
    return list(map(file_stat.at, paths))


def hashes_in(file: Path) -> list[str]:
    """Return the hashes that start the lines of a file, or none if there is no such file."""
    with suppress(OSError):
        if file.is_file():  # a pipe would never end
            return _HASH.findall(file.read_text("ascii", "replace"))
    return []


def listed(folder: Path, revisions: Sequence[str], most: int) -> list[str] | None:
    """Return the newest commits that revisions such as `a` and `^b` select, or None on failure."""
    printed = _rev_list(folder, revisions, f"--max-count={most}")
    return None if printed is None else printed.split()


def difference(folder: Path, old: str, new: str, most: int) -> tuple[list[str], list[str]] | None:
    """Return the commits that only `old` has and those that only `new` has, newest first.

    Return None if git no longer has one of them, or if more than `most` commits differ.
    """
    printed = _rev_list(folder, [f"{old}...{new}"], "--left-right", f"--max-count={most + 1}")
    if printed is None or len(marked := printed.split()) > most:
        return None
    return [h[1:] for h in marked if h[0] == "<"], [h[1:] for h in marked if h[0] == ">"]


def branch_tip(folder: Path, name: str) -> str | None:
    """Return the last commit of a local branch, or of a remote one such as `origin/main`."""
    if "\0" not in (name := name.encode(errors="replace").decode()):
        for ref in (f"refs/heads/{name}", f"refs/remotes/{name}"):
            if found := git.run(folder, "show-ref", "--verify", "--hash", ref):
                return found.strip()
    return None


def _rev_list(folder: Path, revisions: Sequence[str], *options: str) -> str | None:
    within = () if git.top(folder) == folder else ("--full-history", "--no-merges", "--", ".")
    stdin = "".join(f"{revision}\n" for revision in revisions)
    return git.run(folder, *_OFFLINE, "rev-list", "--stdin", *options, *within, stdin=stdin)


def describe(folder: Path, hashes: Sequence[str]) -> bytes | None:
    """Ask git about these commits, and return its answer for `parse`, or None on failure."""
    stdin = "\n".join(hashes) + "\n"
    common = ("--stdin", "-z", *_FORMAT)
    for way in _WAYS_TO_LIST:
        how = ("diff-tree", *common, "-r", "--root", "--always", "--relative", *way)
        if (printed := git.long_output(folder, *_OFFLINE, *how, stdin=stdin)) is not None:
            return printed
    without_files = ("log", *common, "--no-walk=unsorted", "--no-show-signature")
    return git.long_output(folder, *_OFFLINE, *without_files, stdin=stdin)


def parse(described: bytes, shallow: Collection[str]) -> Iterator[Commit]:
    """Yield the commits that `describe` printed.

    One at the end of a shallow clone gets no files, since git says that it added them all.
    """
    fields = iter(described.decode(errors="replace").split("\0"))
    field = next(fields)
    while hash := field:
        parents, date, author, email, message = (next(fields) for _ in range(5))
        files, added, renamed = [], set(), {}
        while 0 < len(field := next(fields, "").lstrip("\n")) <= _LONGEST_STATUS:
            path = next(fields)
            if field == "A":
                added.add(path)
            elif field[0] == "R":
                earlier, path = path, next(fields)
                renamed[path] = earlier
            files.append(path)
        if hash in shallow:
            files, added, renamed = [], set(), {}
        seconds, _, zone = date.partition(" ")
        at = int(seconds) if seconds.isdigit() and len(seconds) <= 11 else 0
        yield Commit(hash, " " in parents, at, zone, author, email, message, files, added, renamed)


def contents(folder: Path, versions: Sequence[tuple[str, str]]) -> list[bytes | None]:
    """Return what each file held, given as a revision and a path, or None where git lacks it."""
    asked = "".join(f"{revision}:./{path}".replace("\n", " ") + "\n" for revision, path in versions)
    printed = git.output(folder, *_OFFLINE, "cat-file", "--batch=%(objectsize)", stdin=asked)
    if printed is None:
        return [None] * len(versions)
    found: list[bytes | None] = []
    start = 0
    for _ in versions:
        end = printed.index(b"\n", start) + 1
        size = printed[start : end - 1]
        found.append(printed[end : end + int(size)] if size.isdigit() else None)
        start = end + int(size) + 1 if size.isdigit() else end
    return found


def line_changes(
    folder: Path, head: str, path: str, lines: tuple[int, int], most: int, seconds: float
) -> list[LineChange] | None:
    """Return the latest changes to some lines of a file, or None if git cannot tell in time."""
    how = ("log", f"-L{lines[0]},{lines[1]}:./{path}", f"-n{most}", "--format=%x00%H", head)
    printed = git.output(folder, *_OFFLINE, *how, "--no-merges", *_UNCONFIGURED, seconds=seconds)
    if printed is None:
        return None
    changes, parts = [], _LINE_CHANGE.split(printed)
    for hash, entry in zip(parts[1::2], parts[2::2], strict=True):
        hunks = entry.partition(b"\n@@")[2].split(b"\n")[1:]
        before = b"\n".join(line[1:] for line in hunks if line[:1] in (b" ", b"-"))
        after = b"\n".join(line[1:] for line in hunks if line[:1] in (b" ", b"+"))
        changes.append(LineChange(hash.decode(), before, after))
    return changes
