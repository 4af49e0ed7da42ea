"""One page of a conversation: the turns around a hit, or a range of turns.

conv-1a2b3c4d5e         its start; the client's own id of the conversation will do too
conv-1a2b3c4d5e#12      turn 12, and what surrounds it
conv-1a2b3c4d5e#20-31   from turn 20 on, up to turn 31 or until the page is full
"""

import re
from collections.abc import Iterable
from itertools import groupby

from glia_workers.core.errors import AmbiguousIdError, InputError
from glia_workers.core.model.conversation import Conversation, Turn, turn_id
from glia_workers.core.recall.past.conversations.selection import iso
from glia_workers.core.recall.results import ShownPast
from glia_workers.core.store.conversations.snapshot import ConversationSnapshot

_PAGE_CHARACTERS = 6000  # about 1,500 tokens; a page has at least one turn, however long
_BEFORE_SHARE = 0.35  # of a page, how much goes to what came before a hit
_HEADING_CHARACTERS = 40
_MOST_TURNS = _PAGE_CHARACTERS // _HEADING_CHARACTERS  # that could fit on a page
_PLACE = re.compile(r"(.+?)(?:#(\d{1,9})(?:-(\d{1,9}))?)?", re.DOTALL)


def locate(snapshot: ConversationSnapshot, id: str) -> Conversation | None:
    """Return the conversation that an id names or is a place in. Raise if there are several."""
    place = _PLACE.fullmatch(id.encode(errors="replace").decode())
    found = snapshot.named(place[1]) if place else []
    if len(found) > 1:
        listed = ", ".join(each.id for each in found[:10]) + (", …" if found[10:] else "")
        raise AmbiguousIdError(f"{id!r} may be any of several conversations: {listed}")
    return found[0] if found else None


def turn_named(id: str) -> int | None:
    """Return the position of the turn that an id names, or at which its range starts."""
    place = _PLACE.fullmatch(id)
    return int(place[2]) if place and place[2] else None


def page(snapshot: ConversationSnapshot, id: str) -> ShownPast | None:
    """Return the page with this id, whose notes give the ids of the pages on either side."""
    if not (conversation := locate(snapshot, id)) or not (place := _PLACE.fullmatch(id)):
        return None
    position, row = int(place[2] or 1), conversation.row
    end = int(place[3]) if place[3] else conversation.turns
    if not 1 <= position <= min(end, conversation.turns):
        raise InputError(f"{conversation.id} has the turns 1 to {conversation.turns}")
    before = snapshot.turns(row, position - _MOST_TURNS, position - 1)
    before = [] if place[3] else _fitting(reversed(before), _PAGE_CHARACTERS * _BEFORE_SHARE)[::-1]
    after = snapshot.turns(row, position, min(end, position + _MOST_TURNS))
    turns = before + (_fitting(after, _PAGE_CHARACTERS - sum(map(_size, before))) or after[:1])
    return ShownPast(
        id=f"{conversation.id}#{turns[0].position}-{turns[-1].position}",
        kind="conversation",
        content=_text(turns),
        score=0.0,
        source=conversation.client,
        author=after[0].speaker,
        session=conversation.session,
        at=iso(after[0].at),
        branch=after[0].branch or conversation.branch,
        files=snapshot.files_near(row, position),
        notes=_neighbours(snapshot, conversation, turns[0].position, turns[-1].position),
    )


def _neighbours(
    snapshot: ConversationSnapshot, conversation: Conversation, first: int, last: int
) -> list[str]:
    notes = []
    if earlier := snapshot.turns(conversation.row, first - _MOST_TURNS, first - 1):
        start = (_fitting(reversed(earlier), _PAGE_CHARACTERS) or earlier)[-1].position
        notes.append(f"for earlier turns, show {turn_id(conversation, start)}-{first - 1}")
    if last < conversation.turns:
        rest = f"{turn_id(conversation, last + 1)}-{conversation.turns}"
        notes.append(f"for later turns, show {rest}")
    return notes


def _fitting(turns: Iterable[Turn], room: float) -> list[Turn]:
    """Return as many of the first turns as fit into so many characters."""
    taken = []
    for turn in turns:
        if (room := room - _size(turn)) < 0:
            break
        taken.append(turn)
    return taken


def _size(turn: Turn) -> int:
    return _HEADING_CHARACTERS + len(turn.text) + sum(map(len, turn.files))


def _text(turns: list[Turn]) -> str:
    """Write turns out, under one heading for each run of one speaker's."""
    parts = []
    for speaker, run in groupby(turns, lambda turn: turn.speaker):
        together = list(run)
        lines = [f"[{speaker}, {iso(together[0].at)[:16].replace('T', ' ')} UTC]"]
        for turn in together:
            for line in (turn.text, turn.files and f"(edited {', '.join(turn.files)})"):
                if line and line != lines[-1]:
                    lines.append(line)
        parts.append("\n".join(lines))
    return "\n\n".join(parts)
