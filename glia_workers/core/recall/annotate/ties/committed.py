"""The project's files as they were at a commit, for tying a fact that was stated then."""

from pathlib import Path

from glia_workers.core import limits
from glia_workers.core.recall.annotate.current_files import CurrentFiles
from glia_workers.core.recall.annotate.places import FilePlaces
from glia_workers.core.store.code_index.store import File
from glia_workers.core.system import git
from glia_workers.core.text.decoding import decode

_MOST_SEARCHED = 200  # paths given to `git grep`; with more, it searches the whole commit


class CommittedFiles:
    """Gives a file from git if it has changed since the commit, and else as it is now."""

    def __init__(self, commit: str, changed: dict[str, bool], now: CurrentFiles) -> None:
        """`changed` has each path that differs today, with whether the commit has it."""
        self.index = now.index
        self._commit, self.changed, self._now = commit, changed, now
        self._places: dict[str, FilePlaces | None] = {}

    @classmethod
    def at(cls, commit: str, now: CurrentFiles) -> "CommittedFiles | None":
        """Return the files at a commit, or None if this clone lacks it."""
        if not git.is_hash(commit):
            return None
        options = ("--name-status", "--no-renames", "--relative", "--no-ext-diff", "-z")
        if (printed := git.run_on_disk(now.root, "diff-index", *options, commit, "--")) is None:
            return None
        parts = printed.split("\0")
        changed = {
            path: status != "A" for status, path in zip(parts[::2], parts[1::2], strict=False)
        }
        return cls(commit, changed, now)

    def indexed(self, path: str) -> File | None:
        return self._now.indexed(path)

    def is_behind(self, path: str) -> bool:
        return path in self.changed or self._now.is_behind(path)

    def hash_of(self, path: str) -> str | None:
        if path not in self.changed:
            return self._now.hash_of(path)
        return f"as at {self._commit}" if self.changed[path] else None

    def places(self, path: str) -> FilePlaces | None:
        if path not in self.changed:
            return self._now.places(path)
        if path not in self._places:
            was_there = self.changed[path]
            self._places[path] = (
                places_at(self._now.root, self._commit, path) if was_there else None
            )
        return self._places[path]

    def has_files_under(self, folder: str) -> bool:
        old = (path for path, was_there in self.changed.items() if was_there)
        return any(path.startswith(f"{folder}/") for path in old) or self._now.has_files_under(
            folder
        )

    def unscanned_with(self, word: str) -> list[str]:
        old = [path for path, was_there in self.changed.items() if was_there]
        if not old:
            return []
        within = [f":(literal){path}" for path in old] if len(old) <= _MOST_SEARCHED else []
        printed = git.run(self._now.root, "grep", "-lIFz", "-e", word, self._commit, "--", *within)
        found = {each.partition(":")[2] for each in (printed or "").split("\0")}
        return [path for path in old if path in found or f"/{path}".endswith(f"/{word}")]


def places_at(root: Path, commit: str, path: str) -> FilePlaces | None:
    """Return a file as a commit has it, or None if that has no such text file."""
    from glia_workers.core.extract.extraction import extract  # imports tree-sitter, which is slow

    if not git.is_hash(commit) or "\0" in path:
        return None
    blob = git.output(root, "cat-file", "blob", f"{commit}:./{path}")
    text = decode(blob) if blob is not None and len(blob) <= limits.FILE_BYTES else None
    return None if text is None else FilePlaces(path, extract(path, text).chunks)
