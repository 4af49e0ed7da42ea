"""Finding the last conversation on a branch, and reading where it stopped."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from glia_workers.core.hdm import tokens
from glia_workers.core.model.conversation import ASSISTANT, USER, Conversation, Turn
from glia_workers.core.project.paths import Project
from glia_workers.core.store.conversations.snapshot import ConversationSnapshot
from glia_workers.core.system import git, reflog

_CANDIDATES = 20  # of the latest conversations, and as many again of those on the branch
_TURNS_READ = 300  # at the end of a conversation
_NO_BRANCH = (None, "HEAD")  # what clients record outside git, on no branch, or always
# A message with no other terms than these, such as "yes, go ahead", asks for nothing by itself.
_ASSENT = tokens.STOP_TERMS | set(
    tokens.terms(
        """yes yeah yep ok okay sure go ahead continue proceed please thanks thank great good nice
        perfect fine looks sounds lgtm try now hi hello hey bye exit done let keep going right"""
    )
)


@dataclass(frozen=True, slots=True)
class Stop:
    """Where a conversation stopped on one branch."""

    conversation: Conversation
    last: Turn
    requests: list[str]  # the first and, if there is another, the last
    files: list[str]  # the latest to be edited first, but those outside the project last
    reply: str  # the last words of the assistant, if they came after the last request
    is_cut_short: bool  # it ends with an edit or a request, and no answer


def find(
    snapshot: ConversationSnapshot, project: Project, branch: str | None, own: str
) -> Stop | None:
    """Return where the last conversation on a branch stopped, leaving out the session `own`.

    If that session has itself worked since, there is nothing to hand to it.
    """
    best: Stop | None = None
    for conversation in _candidates(snapshot, branch):
        if best and conversation.ended < best.last.at:
            break
        turns = _turns_here(snapshot, conversation, project, branch)
        if conversation.session == own:  # its opening prompt may be stored already
            turns = turns if any(turn.speaker == ASSISTANT for turn in turns) else []
        stop = _stop(snapshot, conversation, turns) if turns else None
        if stop and _is_of_project(stop, project) and not (best and best.last.at >= stop.last.at):
            best = stop
    return None if best and best.conversation.session == own else best


def _candidates(snapshot: ConversationSnapshot, branch: str | None) -> Iterator[Conversation]:
    """Yield the conversations that may have been on a branch, the latest to end first."""
    latest = snapshot.conversations(limit=_CANDIDATES)
    found = {each for each in latest if each.branch in _NO_BRANCH or branch is None}
    found.update(snapshot.conversations(branch=branch, limit=_CANDIDATES) if branch else ())
    yield from sorted(found, key=lambda each: (each.ended, each.row), reverse=True)


def _turns_here(
    snapshot: ConversationSnapshot, conversation: Conversation, project: Project, branch: str | None
) -> list[Turn]:
    """Return the last turns that a conversation had on a branch."""
    last = conversation.turns
    if conversation.branch in _NO_BRANCH or not git.top(project.root):
        if not _was_on(conversation, project, branch):
            return []
        return snapshot.turns(conversation.row, last - _TURNS_READ, last)
    if branch is None:
        return []
    last = snapshot.last_position_on(conversation.row, branch)
    turns = snapshot.turns(conversation.row, last - _TURNS_READ, last)
    return [turn for turn in turns if turn.branch in (branch, *_NO_BRANCH)]


def _was_on(conversation: Conversation, project: Project, branch: str | None) -> bool:
    """Return whether a conversation that names no branch ended in this checkout, on this branch."""
    checkout = _checkout_of(conversation, project) or project.root
    then = reflog.branch_left_after(project.root, conversation.ended)
    return checkout == project.root and then in (None, branch)


def _checkout_of(conversation: Conversation, project: Project) -> Path | None:
    """Return the checkout of this project in which a conversation was held, if it was in one."""
    if not conversation.folder or "\0" in conversation.folder:
        return None
    folder = Path(os.path.realpath(conversation.folder))
    around = (each for each in git.checkouts(project.owner) if folder.is_relative_to(each))
    return max(around, key=lambda each: len(each.parts), default=None)


def _is_of_project(stop: Stop, project: Project) -> bool:
    """Return whether a conversation was about this project. An imported one may be about another.

    If its folder is gone, that may have been a worktree, or this project on another machine.
    """
    folder = stop.conversation.folder
    if not folder or _checkout_of(stop.conversation, project):
        return True
    if os.path.lexists(folder):
        return False
    inside = (path for path in stop.files if not _is_outside(path))
    is_namesake = PureWindowsPath(folder).name in (project.root.name, project.owner.name)
    return is_namesake or any(os.path.lexists(project.root / path) for path in inside)


def _stop(
    snapshot: ConversationSnapshot, conversation: Conversation, turns: list[Turn]
) -> Stop | None:
    """Return where these turns stop, or None if nothing was asked or changed in them."""
    # A branch is often made for a request, so that may be in the turns before it.
    before = snapshot.turns(
        conversation.row, turns[0].position - _TURNS_READ, turns[0].position - 1
    )
    answered = next((turn for turn in turns if turn.text), turns[0]).speaker == ASSISTANT
    earlier = next(filter(_is_request, reversed(before)), None) if answered else None
    first = earlier or next(filter(_is_request, turns), None)
    last = next(filter(_is_request, reversed(turns)), first)
    files = list(dict.fromkeys(path for turn in reversed(turns) for path in turn.files))
    files.sort(key=_is_outside)
    if not (first or files):
        return None
    since = [turn for turn in turns if last is None or turn.position > last.position]
    replies = [turn.text for turn in since if turn.speaker == ASSISTANT and turn.text]
    is_cut_short = not replies or not turns[-1].text
    requests = list(dict.fromkeys(turn.text for turn in (first, last) if turn))
    return Stop(conversation, turns[-1], requests, files, "".join(replies[-1:]), is_cut_short)


def _is_outside(path: str) -> bool:
    return path.startswith("/") or path[1:3] == ":/"


def _is_request(turn: Turn) -> bool:
    return turn.speaker == USER and not _ASSENT.issuperset(tokens.terms(turn.text[:200]))
