"""Telling a writer who reuses an id what someone else had written under it."""

from glia_workers.core.model.fact import Draft
from glia_workers.core.store.facts.records import Learned
from glia_workers.core.store.facts.snapshot import FactSnapshot

_QUOTED = 300  # characters of the earlier text


def notes(snapshot: FactSnapshot, draft: Draft, done: Learned) -> list[str]:
    """Return a note if a learn has replaced the text of another author, or of another session.

    The history is read after the write, so the note is right even if others wrote meanwhile.
    """
    if done.status != "updated" or not done.revision:
        return []
    old = snapshot.before_revision(done.id, done.revision)
    if not old or old.content == draft.content:
        return []
    if (old.author, old.session) == (draft.author, draft.session):
        return []
    who = (old.author or "someone") + (f" in session {old.session}" if old.session else "")
    text = " ".join(old.content.split())
    quoted = text if len(text) <= _QUOTED else f"{text[:_QUOTED]}…"
    return [
        f"this overwrote what {who} had written as "
        f'{done.id!r}: "{quoted}" If both hold, learn that again under another id'
    ]
