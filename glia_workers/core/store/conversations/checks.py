"""Checking the conversation store against itself."""

from glia_workers.core.errors import DamagedError
from glia_workers.core.store.conversations import indexing
from glia_workers.core.store.conversations.snapshot import ConversationSnapshot
from glia_workers.core.store.search import verification
from glia_workers.core.store.sqlite.database import check_pages


def check_everything(snapshot: ConversationSnapshot) -> None:
    """Raise DamagedError at the first fault in the pages, the turns or the search index."""
    check_pages(snapshot.connection)
    indexed = verification.entry_hashes(snapshot.connection)
    for conversation in snapshot.conversations():
        turns = snapshot.turns(conversation.row)
        if [turn.position for turn in turns] != list(range(1, conversation.turns + 1)):
            raise DamagedError(f"{conversation.id} lacks some of its turns")
        for turn in turns:
            if indexed.pop(turn.row, None) != verification.entry_hash(indexing.row_of(turn)):
                raise DamagedError(f"the search index is wrong about {conversation.id}")
    if indexed:
        raise DamagedError("a search entry belongs to no turn")
