"""Linking a commit to the conversation that made it, where files and times say so.

An edit goes into the first commit that changes its file afterwards, if that comes within a day. A
conversation made a commit if its edits account for a third of the commit's files. The link is
worked out when reading, so it follows a rebase and goes when the conversation is forgotten.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from glia_workers.core.model.conversation import Conversation, Edit, turn_id
from glia_workers.core.recall.results import Hit, Via
from glia_workers.core.store.commits import postings
from glia_workers.core.store.commits.snapshot import CommitSnapshot
from glia_workers.core.store.commits.tables import StoredCommit
from glia_workers.core.store.conversations.snapshot import ConversationSnapshot
from glia_workers.core.stores import Stores

Found = TypeVar("Found", bound=Hit)

_LONGEST_WAIT = 86_400  # seconds from an edit to its commit
_ROUNDING = 2  # seconds by which an edit may seem to come after its commit
_LEAST_SHARE = 1 / 3  # of a commit's files; tools and people write lock files and changelogs
_MOST_LINKS = 5  # of one hit
_MOST_JUDGED = 50  # commits, for one conversation


class _Maker(NamedTuple):
    """A conversation that made a commit."""

    conversation: Conversation
    position: int  # of the turn with its last edit that went into the commit


def with_links(hits: Sequence[Found], stores: Stores) -> list[Found]:
    """Link each commit to the conversations that made it, and each conversation to its commits.

    The first link also gives a commit its `session`, or a conversation its `commit`.
    """
    if not (hits and stores.commits.exists() and stores.conversations.exists()):
        return list(hits)
    with stores.commits.read() as commits, stores.conversations.read() as conversations:
        linker = _Linker(commits, conversations)
        return [linker.commit(h) if h.kind == "commit" else linker.conversation(h) for h in hits]


class _Linker:
    """Finds links between one snapshot of the commits and one of the conversations."""

    def __init__(self, commits: CommitSnapshot, conversations: ConversationSnapshot) -> None:
        self._commits, self._conversations = commits, conversations
        self._version = (conversations.epoch, conversations.revision)

    def commit(self, hit: Found) -> Found:
        """Return a commit's hit with links to the turns that made it."""
        found = self._commits.commits(self._commits.starting_with(hit.commit or hit.id))
        if not (makers := found and self._makers(found[0])):
            return hit
        links = [Via("made in", turn_id(*maker)) for maker in makers[:_MOST_LINKS]]
        return replace(hit, session=makers[0].conversation.session, linked=[*hit.linked, *links])

    def conversation(self, hit: Found) -> Found:
        """Return a conversation's hit with links to its commits, the nearest to that turn first."""
        id, _, turn = hit.id.partition("#")
        made = self._commits.kept(("made", id, self._version), lambda: self._made_by(id))
        here = int(turn.partition("-")[0] or 0)
        # What is asked for or explained in a turn is committed after it.
        hashes = sorted(made, key=lambda hash: (made[hash] < here, abs(made[hash] - here)))
        if not hashes:
            return hit
        links = [Via("made commit", hash) for hash in hashes[:_MOST_LINKS]]
        return replace(hit, commit=hashes[0], linked=[*hit.linked, *links])

    def _made_by(self, id: str) -> dict[str, int]:
        """Return the hash of each commit that a conversation made, with its last turn for it."""
        made = {}
        for own in self._conversations.named(id)[:1]:
            times = self._commits.times
            is_soon = (times >= own.started - _ROUNDING) & (times <= own.ended + _LONGEST_WAIT)
            if not is_soon.any():
                continue
            files = set(self._conversations.files(own.row))
            soon = self._commits.commits(np.flatnonzero(is_soon).tolist())
            for commit in [each for each in soon if files.intersection(each.paths)][:_MOST_JUDGED]:
                for maker in self._makers(commit):
                    if maker.conversation.row == own.row:
                        made[commit.hash] = maker.position
        return made

    def _makers(self, commit: StoredCommit) -> list[_Maker]:
        """Return the conversations that made a commit, from the one that edited most of it."""
        return self._commits.kept(("makers", commit.row, self._version), lambda: self._find(commit))

    def _find(self, commit: StoredCommit) -> list[_Maker]:
        paths = set(commit.paths)
        recent = self._conversations.edits(commit.at - _LONGEST_WAIT, commit.at + _ROUNDING)
        if not (edits := [edit for edit in recent if edit.path in paths]):
            return []
        committed = self._last_committed({edit.path for edit in edits}, commit)
        latest: dict[int, dict[str, Edit]] = {}
        for edit in edits:
            if edit.at > committed[edit.path] + _ROUNDING:
                latest.setdefault(edit.conversation, {})[edit.path] = edit
        rows = [row for row, own in latest.items() if len(own) >= _LEAST_SHARE * len(paths)]
        rows.sort(key=lambda row: (len(latest[row]), max(e.at for e in latest[row].values())))
        held = self._conversations.by_row(rows)
        return [_Maker(held[r], max(e.position for e in latest[r].values())) for r in rows[::-1]]

    def _last_committed(self, paths: set[str], commit: StoredCommit) -> dict[str, int]:
        """Return when each file was last committed before this commit, or -1."""
        found = self._commits.postings([postings.FILE + path for path in paths])
        last = {}
        for path in paths:
            times = self._commits.times[found[postings.FILE + path].rows]
            last[path] = int(times[times < commit.at].max(initial=-1))
        return last
