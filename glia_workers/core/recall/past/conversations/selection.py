"""Applying a recall's filters to conversations, and listing those that pass."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.model.conversation import SPEAKERS, Conversation
from glia_workers.core.recall.query.filters import Filters
from glia_workers.core.store.conversations.snapshot import ConversationSnapshot
from glia_workers.core.store.search.corpus import Corpus
from glia_workers.core.text import times


@dataclass(frozen=True, slots=True)
class KeptConversation:
    """One conversation, as `glia list --kind conversation` describes it."""

    id: str
    client: str
    session: str  # the client's own id of it
    title: str  # the start of what the user first said
    branch: str | None
    started_at: str
    ended_at: str
    turns: int
    files: list[str]  # those that it edited


def passing_turns(
    snapshot: ConversationSnapshot, corpus: Corpus, filters: Filters
) -> NDArray[np.bool_] | None:
    """Mark the turns that pass the filters, or return None if no filter is set.

    `author` is a speaker or a client. `path` passes whole conversations that edited such a file.
    """
    by_time = filters.since or filters.until or filters.as_of
    if not (by_time or filters.branch or filters.author or filters.path or filters.commit):
        return None
    first, last = filters.period()
    mask = corpus.alive & (corpus.at >= first) & (corpus.at <= last) & (not filters.commit)
    if filters.branch:
        mask &= np.isin(corpus.glyph, snapshot.rows_on_branch(filters.branch))
    if author := (filters.author or "").casefold():
        if author in SPEAKERS:
            mask &= corpus.role == SPEAKERS.index(author)
        else:
            held = [each.row for each in snapshot.conversations() if each.client == author]
            mask &= np.isin(corpus.group, held)
    if filters.path:
        edits = snapshot.edits()
        paths = set(filter(filters.covers, {edit.path for edit in edits}))
        mask &= np.isin(corpus.group, [edit.conversation for edit in edits if edit.path in paths])
    return mask


def passing(snapshot: ConversationSnapshot, corpus: Corpus, filters: Filters) -> list[Conversation]:
    """Return the conversations with a turn that passes the filters, the latest first."""
    every = snapshot.conversations()
    if (mask := passing_turns(snapshot, corpus, filters)) is None:
        return every
    rows = set(corpus.group[mask].tolist())
    return [conversation for conversation in every if conversation.row in rows]


def described(snapshot: ConversationSnapshot, conversation: Conversation) -> KeptConversation:
    return KeptConversation(
        conversation.id,
        conversation.client,
        conversation.session,
        conversation.title,
        conversation.branch,
        iso(conversation.started),
        iso(conversation.ended),
        conversation.turns,
        snapshot.files(conversation.row),
    )


def iso(seconds: int) -> str:
    return times.from_stamp(seconds * 10**6)
