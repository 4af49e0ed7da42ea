"""The commits that shaped a file or a definition, and the files that usually change with it."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from glia_workers.core.errors import GliaError
from glia_workers.core.model.note import Note
from glia_workers.core.recall.past import commits
from glia_workers.core.recall.query.filters import Filters
from glia_workers.core.recall.results import Hit
from glia_workers.core.recall.views.code import reformatting
from glia_workers.core.recall.views.code.results import Choices, CoChange, ShownCode, ShownFile
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.store.commits import postings
from glia_workers.core.store.commits.snapshot import CommitSnapshot
from glia_workers.core.store.commits.tables import StoredCommit
from glia_workers.core.stores import Stores
from glia_workers.core.system import file_stat, git_log

_MOST_COMMITS = 8
_SPARE = 10  # more commits that are looked at, in case some only reformat
_LOOKED_AT = 200  # of a file's latest commits; older ones say little of what changes with it now
_TRACING_SECONDS = 2.0  # the longest wait for git to follow a definition's lines
_LARGEST_COMPARED = 1_000_000  # bytes of a file whose versions are compared
_RELATED_FILES = 30  # a commit with more files than this does not show that they belong together
_USUALLY = 0.2  # the least share of a file's commits that another must be in
_ENOUGH = 5  # commits of a definition from which to tell what changes with it
_MOST_CO_CHANGES = 5


class Touch(NamedTuple):
    """A commit that changed a file."""

    commit: StoredCommit
    path: str  # the file's path after that commit
    before: str | None  # its path before, or None if the commit created it


class Shaping(NamedTuple):
    """What the history says of a file or a definition."""

    commits: list[Hit]
    changes_with: list[CoChange]
    notes: list[str]


def with_history(shown: ShownCode, stores: Stores, code: IndexSnapshot) -> ShownCode:
    """Add its commits and co-changes to a file or a definition. A damaged index costs a note."""
    if isinstance(shown, Choices) or not shown.source or not stores.commits.exists():
        return shown
    try:
        with stores.commits.read() as snapshot:
            history = _History(snapshot, stores.project.root, lambda path: bool(code.file(path)))
            if isinstance(shown, ShownFile) or not shown.lines:
                found = history.of_file(shown.source)
            else:
                found = history.of_lines(shown.source, shown.lines)
    except GliaError as error:
        found = Shaping([], [], [f"its commits are left out: {error}"])
    notes = [*shown.notes, *map(Note, found.notes)]
    return replace(shown, commits=found.commits, changes_with=found.changes_with, notes=notes)


class _History:
    """Answers from one snapshot of the commit index. It asks git once for each file or range."""

    def __init__(self, snapshot: CommitSnapshot, root: Path, exists: Callable[[str], bool]) -> None:
        self._snapshot, self._root, self._exists = snapshot, root, exists
        self._ignored = reformatting.ignored_revisions(root)

    def of_file(self, path: str) -> Shaping:
        """Return the latest commits that changed what a file says, through renames."""
        touches = self._touches(path)
        key = ("shaped", path, self._ignored)
        shaping = self._snapshot.kept(key, lambda: self._without_reformatting(touches))
        return Shaping(self._hits(shaping), self._co_changes(touches, touches), [])

    def of_lines(self, path: str, lines: Sequence[int]) -> Shaping:
        """Return the latest commits that changed some lines of a file, wherever they then were."""
        if not (touches := self._touches(path)):
            return Shaping([], [], [])
        key = ("lines", path, *lines, file_stat.at(self._root / path), self._ignored)
        shaping = self._snapshot.kept(key, lambda: self._traced(path, lines, touches))
        if shaping is None:
            note = "these lines could not be followed in time, so the commits are the whole file's"
            return self.of_file(path)._replace(notes=[note])
        own = [Touch(commit, path, path) for commit in shaping]
        together = self._co_changes(own if len(own) >= _ENOUGH else touches, touches)
        return Shaping(self._hits(shaping), together, [])

    def _touches(self, path: str) -> list[Touch]:
        """Return a file's latest commits, newest first, apart from those that are bulk."""

        def found() -> list[Touch]:
            latest = islice(self._every_touch(path), _LOOKED_AT)
            return [touch for touch in latest if not (touch.before and self._is_bulk(touch.commit))]

        return self._snapshot.kept(("touches", path, self._ignored), found)

    def _every_touch(self, path: str) -> Iterator[Touch]:
        """Yield the commits that changed a file, newest first, and go on under its earlier name."""
        snapshot, after = self._snapshot, -1
        while found := snapshot.postings([postings.FILE + path]).get(postings.FILE + path):
            places = snapshot.places[found.rows]
            wanted = np.flatnonzero((places > after) & (places < len(snapshot.history)))
            wanted = wanted[np.argsort(places[wanted])][:_LOOKED_AT]
            did = dict(zip(found.rows[wanted].tolist(), found.strengths[wanted], strict=True))
            for commit in snapshot.commits(list(did)):
                if did[commit.row] == postings.MOVED_HERE:
                    earlier = json.loads(commit.renamed or "{}")[path]
                    yield Touch(commit, path, earlier)
                    path, after = earlier, snapshot.places[commit.row]
                    break
                if did[commit.row] != postings.MOVED_AWAY:
                    yield Touch(commit, path, None if did[commit.row] == postings.ADDED else path)
            else:
                return

    def _is_bulk(self, commit: StoredCommit) -> bool:
        return commit.hash in self._ignored or reformatting.is_bulk(commit)

    def _without_reformatting(self, touches: Sequence[Touch]) -> list[StoredCommit]:
        """Return the latest of these commits that did more than reformat, and the file's first."""
        count = _MOST_COMMITS + _SPARE
        latest = [*touches[:count], *(touch for touch in touches[count:][-1:] if not touch.before)]
        edits = [touch for touch in latest if touch.before == touch.path]
        versions = [(t.commit.hash + side, t.path) for t in edits for side in ("^", "")]
        idle = set()
        if edits and not _is_large(self._root / latest[0].path):
            texts = git_log.contents(self._root, versions)
            pairs = zip(edits, texts[::2], texts[1::2], strict=True)
            idle = {t for t, old, new in pairs if reformatting.is_all(t.path, old, new)}
        return [touch.commit for touch in latest if touch not in idle]

    def _traced(
        self, path: str, lines: Sequence[int], touches: Sequence[Touch]
    ) -> list[StoredCommit] | None:
        """Return the commits that changed some lines, or None if git cannot tell in time."""
        snapshot, head = self._snapshot, self._snapshot.state.head
        if _is_large(self._root / path):
            return None
        key = ("content", path)
        (committed,) = snapshot.kept(key, lambda: git_log.contents(self._root, [(head, path)]))
        if committed is None or not (then := _lines_then(committed, self._root / path, lines)):
            return []
        if len(touches) == 1 and not touches[0].before:  # all of it is from the file's first commit
            return [touches[0].commit]
        changes = git_log.line_changes(self._root, head, path, then, _LOOKED_AT, _TRACING_SECONDS)
        if changes is None:
            return None
        real = [c for c in changes if not reformatting.is_all(path, c.before, c.after)]
        rows = snapshot.rows_of([change.hash for change in real])
        first = {change.hash for change in real if not change.before}
        found = snapshot.commits([rows[change.hash] for change in real if change.hash in rows])
        # A commit with no files is where a shallow clone ends, and seems to have written it all.
        return [c for c in found if c.files and (c.hash in first or not self._is_bulk(c))]

    def _co_changes(self, touches: Sequence[Touch], own: Sequence[Touch]) -> list[CoChange]:
        """Return the files that are often in these commits. `own` gives the file's own names."""
        names = {touch.path for touch in own}
        small = [t.commit.paths for t in touches if t.commit.files.count("\0") <= _RELATED_FILES]
        counts = Counter(path for paths in small for path in paths if path not in names)
        least = max(2, _USUALLY * len(small))
        usual = (CoChange(path, n, len(small)) for path, n in counts.most_common() if n >= least)
        return list(islice((each for each in usual if self._exists(each.source)), _MOST_CO_CHANGES))

    def _hits(self, found: Sequence[StoredCommit]) -> list[Hit]:
        """Return the latest few as hits, and the earliest, which says best why the code exists."""
        latest = [*found[: _MOST_COMMITS - 1], *found[_MOST_COMMITS - 1 :][-1:]]
        subjects = [commits.subject_of(commit.message) for commit in latest]
        return commits.hits_of(self._snapshot, latest, subjects, {}, Filters())


def _is_large(file: Path) -> bool:
    with suppress(OSError):
        return file.stat().st_size > _LARGEST_COMPARED
    return False


def _lines_then(committed: bytes, file: Path, lines: Sequence[int]) -> tuple[int, int] | None:
    """Return where some lines of a file are in its committed version, or None if they are new."""
    try:
        now = file.read_bytes().replace(b"\r\n", b"\n").split(b"\n")
    except OSError:
        return None
    then, (first, last) = committed.replace(b"\r\n", b"\n").split(b"\n"), lines
    if now == then:
        return first, min(last, len(then) - (not then[-1]))
    from difflib import SequenceMatcher

    spans = []
    for how, old_start, old_end, start, end in SequenceMatcher(None, then, now).get_opcodes():
        low, high = max(start, first - 1), min(end, last)
        if low < high and how == "equal":
            spans += [old_start + low - start + 1, old_start + high - start]
        elif low < high and how == "replace":
            spans += [old_start + 1, old_end]
    return (min(spans), min(max(spans), len(then) - (not then[-1]))) if spans else None
