"""Making the commit index follow git, a step at a time.

The first step lists the commits that the checkout has and removes the others. Each later one reads
the newest that are still unread.
"""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from glia_workers.core.errors import DamagedError
from glia_workers.core.extract.recipe import RECIPE
from glia_workers.core.hdm import encoding
from glia_workers.core.store.commits.inversion import Inversion
from glia_workers.core.store.commits.store import CommitIndex
from glia_workers.core.store.commits.tables import State
from glia_workers.core.system import git_log
from glia_workers.core.system.git_log import Commit, Tips
from glia_workers.core.text.redaction import redact_each

_AT_ONCE = 10_000  # commits in one step: a few tenths of a second, so a save never waits long
_PER_PROCESS = 1000  # commits; git describes the next ones while these are being indexed
_PROCESSES = 2
_LONGEST_MESSAGE = 65_536  # characters that are kept
_OF_OTHER_BRANCHES = 2000  # the most commits that are kept of branches that are not checked out
_FEW_REMOVED = 2000  # removed commits whose postings are never worth starting afresh for
_UNREADABLE = "git cannot read the history; `git fsck` may say why"


def is_due(index: CommitIndex, root: Path, limit: int) -> bool:
    """Return whether the index differs from git. `limit` is the most commits to keep."""
    try:
        state = index.state()
    except DamagedError:
        return True
    wanted = _wanted(state, git_log.tips(root), limit)
    if not wanted.head:
        return index.exists()
    return wanted != state or bool(state.unread)


def step(index: CommitIndex, root: Path, limit: int) -> bool:
    """Bring the index nearer to git, and return whether there is more to do.

    A damaged index is deleted and made again.
    """
    try:
        return _step(index, root, limit)
    except DamagedError:
        index.discard()
        return _step(index, root, limit)


def _step(index: CommitIndex, root: Path, limit: int) -> bool:
    state = index.state()  # before the tips, so that older tips never replace newer ones
    tips = git_log.tips(root)
    wanted = _wanted(state, tips, limit)
    if index.exists() and (not wanted.head or _must_start_afresh(index, state, wanted)):
        index.discard()
    if not wanted.head:
        return False
    if not index.exists():
        state = index.create()
        wanted = _wanted(state, tips, limit)
    if wanted != state:
        _list(index, root, state, wanted, tips, limit)
    if (state := index.state()).unread and not state.problem:
        _read(index, root, tips.shallow)
        state = index.state()
    return not state.problem and (bool(state.unread) or state != _wanted(state, tips, limit))


def _wanted(state: State, tips: Tips, limit: int) -> State:
    """Return what a state would be if it had followed git to these tips."""
    return state._replace(
        head=tips.head if limit else "",
        branches=_digest([limit, *tips.branches]),
        rules=_digest([RECIPE, encoding.VERSION, *tips.shallow]),
        problem=None,
    )


def _digest(parts: Sequence[object]) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _must_start_afresh(index: CommitIndex, state: State, wanted: State) -> bool:
    """Return whether the rules have changed, or most postings are of commits that are gone."""
    with index.read() as snapshot:
        held = snapshot.count() + snapshot.state.unread
        is_wasteful = snapshot.size - held > max(held, _FEW_REMOVED)
    return is_wasteful or state.rules not in ("", wanted.rules)


def _list(index: CommitIndex, root: Path, old: State, new: State, tips: Tips, limit: int) -> None:
    """Record which commits the head and the other branches have."""
    history = _moved_history(index, root, old, new.head, limit)
    is_cut = old.is_cut and history is not None
    if history is None:
        history = git_log.listed(root, [new.head], limit + 1)
    if history is None:
        index.note(old._replace(problem=_UNREADABLE))
        return
    apart, most = [*tips.branches, f"^{new.head}"], min(limit, _OF_OTHER_BRANCHES)
    others = git_log.listed(root, apart, most) if tips.branches else None
    index.want(new._replace(is_cut=is_cut or len(history) > limit), history[:limit], others or [])


def _moved_history(
    index: CommitIndex, root: Path, old: State, head: str, limit: int
) -> Sequence[str | int] | None:
    """Return the history of `head` from how it differs from the known one, or None to list it all.

    So git need not walk the whole history for each new commit.
    """
    if not old.head or (differing := git_log.difference(root, old.head, head, limit)) is None:
        return None
    lost, gained = differing
    with index.read() as snapshot:
        gone = set(snapshot.rows_of(lost).values())
        history = [*gained, *(row for row in snapshot.history.tolist() if row not in gone)]
    return None if old.is_cut and len(history) < limit else history


def _read(index: CommitIndex, root: Path, shallow: Sequence[str]) -> None:
    """Read the newest unread commits from git, and store them."""
    with index.read() as snapshot:
        state, rows = snapshot.state, snapshot.unread(_AT_ONCE)
    if not rows:  # another worker has just read them
        return
    commits: dict[int, Commit] = {}
    inversion, hashes, ends = Inversion(), list(rows), set(shallow)
    runs = (hashes[start : start + _PER_PROCESS] for start in range(0, len(hashes), _PER_PROCESS))
    with ThreadPoolExecutor(_PROCESSES) as pool:
        for printed in pool.map(partial(git_log.describe, root), runs):
            found = {rows[c.hash]: c for c in _safe(list(git_log.parse(printed or b"", ends)))}
            inversion.add(found)
            commits |= found
    if commits:
        index.add(state, commits, inversion.finish())
    else:
        index.note(state._replace(problem=_UNREADABLE))


def _safe(commits: list[Commit]) -> list[Commit]:
    """Return commits without credentials, and with each very long message cut."""
    names = list({commit.author for commit in commits})
    authors = dict(zip(names, redact_each(names), strict=True))
    messages = map(_cut, redact_each([commit.message for commit in commits]))
    return [
        commit
        if (commit.author, commit.message) == (author := authors[commit.author], message)
        else commit._replace(author=author, message=message)
        for commit, message in zip(commits, messages, strict=True)
    ]


def _cut(message: str) -> str:
    if len(message) <= _LONGEST_MESSAGE:
        return message
    return f"{message[:_LONGEST_MESSAGE]}… (cut; `git show` has the rest)"
