"""Telling an agent which files another agent has just edited.

It hears of each file once. It hears again only if it has read or edited that file since, and the
other has then changed it once more.
"""

import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from glia_workers.core.errors import GliaError
from glia_workers.core.model.occasion import Occasion
from glia_workers.core.recall.delivery import framing
from glia_workers.core.recall.delivery.aside import Aside, edit_key
from glia_workers.core.recall.delivery.handoff.wording import ago, listed
from glia_workers.core.stores import Stores
from glia_workers.core.system import git

_JUST_NOW = 15 * 60  # seconds
_MOST_AGENTS = 2  # in one delivery; any others come with the next
_PATH_TOKENS = 50  # for the files of one agent
_OWN_TOUCHES = 200  # of the listener's latest, which are compared with the others' edits


class _Other(NamedTuple):
    client: str
    conversation: str
    agent: str
    checkout: str


class _Edit(NamedTuple):
    by: _Other
    path: str
    stamp: int


def edits_of_others(stores: Stores, occasion: Occasion, said: Collection[str]) -> list[Aside]:
    """Return a line on each other agent whose edits are news. `said` are keys that are not."""
    if not occasion.conversation or occasion.kind in ("compacting", "stop"):
        return []
    edits = list(_recent_edits(stores, occasion))
    touches = stores.deliveries.touched_by(occasion, _OWN_TOUCHES) if edits else []
    seen = {touch.path: touch.stamp for touch in reversed(touches)}
    news: dict[_Other, dict[str, int]] = {}
    keys: dict[_Other, list[str]] = {}
    known = {*said, *(stores.deliveries.given(occasion) if edits else ())}
    for by, path, stamp in edits:
        own = [edit_key(by.conversation, path, by.agent)]
        if 0 < seen.get(path, 0) < stamp:
            own.append(edit_key(by.conversation, path, by.agent, seen[path]))
        if not known.issuperset(own):
            known.update(own)
            news.setdefault(by, {})[path] = stamp
            keys.setdefault(by, []).extend(own)
    root = str(stores.project.root)
    others = sorted(news, key=lambda by: by.checkout != root)[:_MOST_AGENTS]
    return [Aside(_line(by, news[by], seen, root), keys[by]) for by in others]


def _recent_edits(stores: Stores, occasion: Occasion) -> Iterator[_Edit]:
    """Yield the others' edits that hooks have reported, and then those that only transcripts have.

    Within one conversation, only sub-agents are told, of what happened while they were at work.
    """
    since, log = int(time.time()) - _JUST_NOW, stores.deliveries
    awake = log.listener(occasion).stamp if occasion.agent else 0
    reported = set()
    for touch in log.touched_since(since * 10**6):
        if touch.edited:
            reported.add(touch.conversation)
            is_sibling = touch.agent != occasion.agent and 0 < awake < touch.stamp
            if touch.conversation != occasion.conversation or is_sibling:
                by = _Other(touch.client, touch.conversation, touch.agent, touch.checkout)
                yield _Edit(by, touch.path, touch.stamp)
    if not stores.conversations.exists():
        return
    with suppress(GliaError), stores.conversations.read() as snapshot:
        edits = snapshot.edits(since, since + 2 * _JUST_NOW)
        held = snapshot.by_row({edit.conversation for edit in edits})
        places = {row: each.folder and git.top(Path(each.folder)) for row, each in held.items()}
        for edit in reversed(edits):
            other = held[edit.conversation]
            if other.session != occasion.conversation and other.session not in reported:
                checkout = str(places[other.row] or stores.project.root)
                yield _Edit(
                    _Other(other.client, other.session, "", checkout), edit.path, edit.at * 10**6
                )


def _line(by: _Other, edited: dict[str, int], seen: Collection[str], root: str) -> str:
    """Say who edited what. The files that the listener has touched come first."""
    who = f"Another agent ({framing.phrase(by.client)})" if by.client else "Another agent"
    paths = listed(sorted(edited, key=lambda path: path not in seen), _PATH_TOKENS)
    when = ago(max(edited.values()) / 10**6)
    worktree = f"the worktree {framing.phrase(Path(by.checkout).name)}"
    where = "this checkout" if by.checkout == root else worktree
    return f"{who} edited {when}, in {where}: {paths}"
