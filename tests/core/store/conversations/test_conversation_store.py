from contextlib import closing

import pytest

from glia_workers.core.model.conversation import Bookmark, Message, Reading, Rewind, digest
from glia_workers.core.store.conversations.store import ConversationStore


@pytest.fixture
def store(tmp_path):
    with closing(ConversationStore(tmp_path / "conversations.db")) as store:
        yield store


def said(session, speaker, text, at, slot=None, **more):
    return Message(session, speaker, text, at, digest(slot or text), digest(text), **more)


def reading(source, *events, start=0):
    return Reading(source, Bookmark(start), Bookmark(start + 1), "codex", "/p", list(events))


def test_conversations_are_listed_by_branch_and_time_with_their_turns_and_edits(store):
    first = reading(
        "a",
        said("a", "user", "Add  a\nretry", 10, branch="main"),
        said("a", "assistant", "", 20, branch="retry", files=["net.py"]),
        said("a", "assistant", "It retries now.", 30, branch="retry"),
    )
    store.commit([first, reading("b", said("b", "user", "Rename it", 50, branch="main"))])
    with store.read() as snapshot:
        assert [c.session for c in snapshot.conversations(branch="main")] == ["b", "a"]
        assert [c.session for c in snapshot.conversations(since=31)] == ["b"]
        (found,) = snapshot.conversations(branch="retry")
        assert found[2:] == ("codex", "a", "/p", "retry", 10, 30, "Add a retry", 3)
        assert snapshot.named(found.id[:9]) == snapshot.named("a") == [found]
        assert snapshot.files(found.row) == ["net.py"]
        assert snapshot.edits(15, 25) == [(found.row, 2, "net.py", 20)]
        assert [snapshot.last_position_on(found.row, each) for each in ("main", "retry")] == [1, 3]


def test_a_reading_from_an_outdated_bookmark_is_handed_back(store):
    store.commit([reading("a", said("a", "user", "one", 1))])
    late = reading("a", said("a", "user", "two", 2))
    assert store.commit([late]) == [late]
    with store.read() as snapshot:
        assert snapshot.count("turns") == 1


def test_a_message_is_replaced_in_its_place_and_a_rewind_undoes_all_after_it(store):
    events = [said("a", "user", text, at, slot=str(at)) for at, text in enumerate("wxyz")]
    store.commit([reading("a", *events)])
    changes = said("a", "user", "new", 1, slot="1"), Rewind("a", digest("2"))
    store.commit([reading("a", *changes, start=1)])
    with store.read() as snapshot:
        (found,) = snapshot.conversations()
        assert [turn.text for turn in snapshot.turns(found.row)] == ["w", "new"]
        assert (found.turns, snapshot.count("pending")) == (2, 2)
