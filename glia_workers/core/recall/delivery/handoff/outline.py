"""Putting a hand-off together from the last conversation and the notes that were left."""

from contextlib import suppress

from glia_workers.core.errors import GliaError
from glia_workers.core.recall.delivery.aside import Aside, edit_key, key_of
from glia_workers.core.recall.delivery.handoff import last_conversation, left_notes, wording
from glia_workers.core.recall.reader import Reader
from glia_workers.core.stores import Stores
from glia_workers.core.system import git

_MOST_IN_A_DELIVERY = 260  # tokens, which leaves the facts half of a hook's start-up context
MOST_IN_A_CONTEXT = 400  # tokens, for `glia context`, whose budget is larger


def handoff(
    stores: Stores,
    reader: Reader,
    conversation: str = "",
    session: str | None = None,
    room: int = _MOST_IN_A_DELIVERY,
) -> Aside | None:
    """Return the hand-off for the client's `conversation` and its `session` of working facts.

    If a store cannot be read, its part is left out: facts matter more, and `doctor` tells of it.
    """
    project = stores.project
    branch = git.head(project.root).get("branch")
    stop, notes = None, list[left_notes.Left]()
    if stores.conversations.exists():
        with suppress(GliaError), stores.conversations.read() as snapshot:
            stop = last_conversation.find(snapshot, project, branch, conversation or session or "")
    own, is_shared = {conversation, session or ""}, project.team is not None
    for facts in (each for each in reader.facts if each.scope == "project"):
        with suppress(GliaError):
            notes = left_notes.find(
                facts, stores.deliveries, branch, stop, own, is_shared=is_shared
            )
    if not (text := "\n".join(wording.lines(stop, notes, room))):
        return None
    keys = [key_of("note", each.fact.id, each.at) for each in notes]
    if stop:
        keys.append(key_of("stop", stop.conversation.id, stop.last.row))
        keys += [edit_key(stop.conversation.session, path) for path in stop.files if path in text]
    return Aside(text, keys)
