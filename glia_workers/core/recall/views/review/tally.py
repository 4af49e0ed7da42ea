"""Counting what waits for a decision, without the seconds that a review of many facts takes.

A count examines only the newest facts. For the others it trusts the *tally*: a small file with the
ids of the items that were last found, which reviews and workers keep. It holds no text.
"""

import json
import time
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from glia_workers.core.project.paths import Project
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.views.review.items import ReviewItem
from glia_workers.core.system import files

_FILE = "waiting.json"


@dataclass(frozen=True, slots=True)
class Waiting:
    """How many items wait for a decision."""

    total: int
    kinds: dict[str, int]
    is_exact: bool  # if not, some of it was counted earlier, and a review may find more


class Entry(NamedTuple):
    """An item, with what shows whether it has been settled since."""

    kind: str
    id: str
    scope: str
    revisions: dict[str, int]  # of its facts, by id; the one in question comes first
    file: str  # that has its line, or ""
    modified: int  # that file's time

    @property
    def key(self) -> tuple[str, str, str]:
        return self.kind, self.scope, self.id

    @property
    def first_fact(self) -> tuple[str, str]:
        return self.scope, next(iter(self.revisions), "")


class Tally(NamedTuple):
    """The items that were last found."""

    entries: list[Entry]
    state: str = ""  # of the stores, when all facts were last examined
    at: float = 0  # the time of that


def entry(item: ReviewItem, root: Path) -> Entry:
    """Return what the tally keeps of an item."""
    revisions = {fact.id: fact.revision for fact in item.facts}
    file = item.source or ""
    return Entry(item.kind, item.id, item.scope, revisions, file, _modified(root, file))


def counted(entries: Iterable[Entry], *, is_exact: bool) -> Waiting:
    """Count some entries by their kinds."""
    kinds = Counter(each.kind for each in entries)
    return Waiting(kinds.total(), dict(sorted(kinds.items())), is_exact)


def state_of(reader: Reader) -> str:
    """Name the state of the facts and the code index, which changes whenever they do."""
    stores = [*reader.facts, *filter(None, [reader.code])]
    return " ".join(f"{store.epoch}.{store.revision}" for store in stores)


def path_of(project: Project) -> Path:
    return project.run.parent / _FILE  # each worktree has its own, and so has team mode


def read(project: Project) -> Tally:
    """Return the tally, or an empty one if there is none that can be read."""
    try:
        rows, state, at = json.loads(path_of(project).read_bytes())
        entries = [Entry(str(k), str(i), str(s), dict(r), str(f), m) for k, i, s, r, f, m in rows]
        return Tally(entries, str(state), float(at))
    except (OSError, ValueError, TypeError):
        return Tally([])


def write(project: Project, entries: Sequence[Entry], state: str | None) -> None:
    """Replace the entries. A `state` says that all facts have just been examined in that state."""
    last = read(project) if state is None else Tally([], state, time.time())
    tally = last._replace(entries=list(entries))
    path = path_of(project)
    with suppress(OSError), files.scratch(path.parent) as draft:  # it only saves time
        draft.write_text(json.dumps(tally))
        draft.replace(path)


def unsettled(project: Project, reader: Reader, kinds: Collection[str]) -> list[Entry]:
    """Return the tally's entries of some kinds, but for those whose facts or line have changed."""
    entries = [each for each in read(project).entries if each.kind in kinds]
    now: dict[str, dict[str, int]] = {}
    for store in reader.facts:
        ids = {id for each in entries if each.scope == store.scope for id in each.revisions}
        with store.guard():
            versions = filter(None, map(store.version, ids))
            stamp = reader.filters.stamp
            now[store.scope] = {v.fact.id: v.fact.revision for v in versions if v.is_live_at(stamp)}
    return [
        each
        for each in entries
        if each.revisions.items() <= now.get(each.scope, {}).items()
        and each.modified == _modified(project.root, each.file)
    ]


def _modified(root: Path, file: str) -> int:
    with suppress(OSError, ValueError):
        return (root / file).stat().st_mtime_ns if file else 0
    return -1
