"""The old versions of a repository's files, newest first.

Reading every commit would take minutes in a long history. So recent commits are compared one by
one, and older ones in ever longer strides. What lived for less than a stride is missed, unless an
instruction file was edited in that time.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from glia_workers.core.system import git

_ONE_BY_ONE = 200  # commits
_STRIDE = 8  # after those, a stride is the number of newer commits divided by this
_EDITS = 20  # the latest commits to instruction files, at each of which a stride also ends
_LARGEST_FILE = 2**20  # bytes; nobody writes more by hand
_BYTES_AT_ONCE = 16 * 2**20
_RAW = ("-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--relative", "--diff-filter=DMT")


class Effort(NamedTuple):
    """How far back a search goes."""

    commits: int
    bytes: int  # of old code that is read


THOROUGH = Effort(commits=100_000, bytes=256 * 2**20)  # some seconds in the largest repositories
QUICK = Effort(commits=5_000, bytes=32 * 2**20)


class Version(NamedTuple):
    """A file as the commit `before` has it and `after` no longer does."""

    path: str
    blob: str
    before: str
    after: str | None  # None for the files on disk
    is_deleted: bool


class History:
    """The first-parent history of what is checked out."""

    def __init__(self, root: Path, instruction_files: Sequence[str], effort: Effort) -> None:
        self.root = root
        self.is_cut = False  # whether a search has stopped before the first commit
        self._instruction_files, self._effort = instruction_files, effort

    @cached_property
    def versions(self) -> list[Version]:
        """The versions that were changed or deleted, newest first."""
        if not (stops := self._stops):
            return []
        uncommitted = git.run_on_disk(self.root, "diff-index", *_RAW, stops[0], "--")
        older = dict(pairwise(stops))
        strides = "".join(f"{after} {before}\n" for after, before in older.items())
        committed = git.run(self.root, "diff-tree", "--stdin", *_RAW, stdin=strides)
        fields = iter(f"{uncommitted or ''}{committed or ''}".split("\0"))
        found, before, after = [], stops[0], None
        for field in fields:
            if field.startswith(":"):
                _, _, blob, _, status = field.split()
                found.append(Version(next(fields), blob, before, after, status == "D"))
            elif field in older:
                before, after = older[field], field
        return found

    def contents(self, versions: Sequence[Version]) -> Iterator[tuple[Version, bytes]]:
        """Yield some versions with their bytes, in order, as far as the effort allows."""
        distinct = {version.blob: version for version in reversed(versions)}
        wanted = [version for version in versions if distinct[version.blob] is version]
        left, batch, room = self._effort.bytes, [], _BYTES_AT_ONCE
        for version, size in self._with_sizes(wanted):
            left, room = left - size, room - size
            if left < 0:
                self.is_cut = True
                break
            batch.append((version, size))
            if room < 0:
                yield from self._read(batch)
                batch, room = [], _BYTES_AT_ONCE
        yield from self._read(batch)

    def removal(self, version: Version, word: str | None = None) -> str | None:
        """Return the commit that deleted a version, or took a word from it, if there is one."""
        if version.after is None:
            return None
        what = ("--no-textconv", f"-S{word}") if word else ("--diff-filter=D",)
        found = self._log("-1", *what, f"{version.before}..{version.after}", paths=[version.path])
        return found[0] if found else version.after

    def is_recent(self, version: Version) -> bool:
        """Return whether a version was replaced in one of the commits that are all compared."""
        return version.before in self._stops[: _ONE_BY_ONE + 1]

    def first_with(self, text: str, path: str) -> str | None:
        """Return the commit that first wrote a text into a file."""
        found = self._log("--no-textconv", f"-S{text}", "HEAD", paths=[path])
        return found[-1] if found else None

    def renames(self, commit: str | None) -> dict[str, str]:
        """Return the new path of each file that a commit, or else the work on disk, has moved."""
        sides = (f"{commit}^", commit) if commit else ("HEAD",)
        command = "diff-tree" if commit else "diff-index"
        options = ("-r", "-z", "-M", "--name-status", "--relative", "--diff-filter=R")
        fields = (git.run_on_disk(self.root, command, *options, *sides, "--") or "").split("\0")
        return dict(zip(fields[1::3], fields[2::3], strict=False))

    @cached_property
    def _stops(self) -> list[str]:
        """The commits that are compared with each other, newest first."""
        most = self._effort.commits
        listed = git.run(self.root, "rev-list", "--first-parent", f"-{most + 1}", "HEAD", "--")
        if not (commits := (listed or "").split()):
            return []
        self.is_cut = len(commits) > most
        chosen, at = {commits[-1]}, 0
        while at < len(commits):
            chosen.add(commits[at])
            at += 1 if at < _ONE_BY_ONE else at // _STRIDE
        if len(commits) > _ONE_BY_ONE:
            older = f"{commits[-1]}..{commits[_ONE_BY_ONE]}"
            chosen.update(self._log(f"-{_EDITS}", older, paths=self._instruction_files[:100]))
        return [commit for commit in commits if commit in chosen]

    def _log(self, *options: str, paths: Sequence[str]) -> list[str]:
        plain = ("--first-parent", "--no-patch", "--no-show-signature", "--no-renames")
        named = [f":(literal){path}" for path in paths]
        printed = git.run(self.root, "log", "--format=%H", *plain, *options, "--", *named)
        return (printed or "").split()

    def _with_sizes(self, versions: Sequence[Version]) -> list[tuple[Version, int]]:
        """Return the versions that this clone has and that are not too large, with their sizes."""
        asked = "".join(f"{version.blob}\n" for version in versions)
        lines = (git.run(self.root, "cat-file", "--batch-check", stdin=asked) or "").splitlines()
        sizes = {words[0]: int(words[2]) for words in map(str.split, lines) if words[1] == "blob"}
        return [(v, sizes[v.blob]) for v in versions if 0 < sizes.get(v.blob, 0) <= _LARGEST_FILE]

    def _read(self, batch: Sequence[tuple[Version, int]]) -> Iterator[tuple[Version, bytes]]:
        asked = "".join(f"{version.blob}\n" for version, _ in batch)
        if printed := batch and git.output(self.root, "cat-file", "--batch", stdin=asked):
            at = 0
            for version, size in batch:  # a header's line, the bytes and a newline
                start = printed.index(b"\n", at) + 1
                yield version, printed[start : start + size]
                at = start + size + 1


def is_shallow(root: Path) -> bool:
    """Return whether the repository around a folder was cloned without its older commits."""
    checkout = git.top(root)
    return bool(checkout and (git.folders_of(checkout)[1] / "shallow").exists())
