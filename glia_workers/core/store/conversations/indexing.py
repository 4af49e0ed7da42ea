"""Keeping the search index in step with the turns. Each turn is one glyph of that index."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from glia_workers.core.hdm import tokens
from glia_workers.core.hdm.memo import memo
from glia_workers.core.model.conversation import SPEAKERS, Turn
from glia_workers.core.model.glyph import Entry, Field
from glia_workers.core.store.conversations.snapshot import ConversationSnapshot
from glia_workers.core.store.search import postings
from glia_workers.core.store.search.segments import TRAITS

_TABLES = ("pending", "segments", "blocks", "liveness", "slots")


class Terms(NamedTuple):
    """What the index holds of a text. It is slow to work out, so that is done before locking."""

    row: postings.Pending  # not yet of any turn
    length: int


def terms_of(text: str, files: Iterable[str]) -> Terms:
    """Return the terms of a turn's words, and of the paths that it edited."""
    said = tokens.terms(text)
    counts = Counter(chain(said, *map(_path_terms, files)))
    return Terms(postings.pending_row(0, 0, Entry(counts, 0, 0)), len(said))


def row_of(turn: Turn, terms: Terms | None = None) -> postings.Pending:
    """Return a turn's row in the index."""
    row, length = terms or terms_of(turn.text, turn.files)
    traits = (turn.row, turn.conversation, turn.position, turn.at, 0, length)
    packed = np.array((*traits, SPEAKERS.index(turn.speaker)), TRAITS).tobytes()
    return postings.Pending(turn.row, packed, row.counts, row.keys, row.terms)


def rebuild(snapshot: ConversationSnapshot) -> None:
    """Derive the whole index again from the turns."""
    for table in _TABLES:
        snapshot.connection.execute(f"DELETE FROM {table}")
    for conversation in snapshot.conversations():
        postings.add(snapshot.connection, map(row_of, snapshot.turns(conversation.row)))


@memo(1 << 12)
def _path_terms(path: str) -> list[str]:
    return [Field.PATH + term for term in tokens.terms(path)]
