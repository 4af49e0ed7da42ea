"""An update wins over the fact that it updates, with no help from whoever learned it."""

import pytest

from glia_workers.core.recall.annotate import updates
from tests.support import ids

OLD, NEW = "We use Jest for the unit tests.", "We switched from Jest to Vitest."


@pytest.fixture
def updated(memory):
    memory.learn(OLD, id="old")
    memory.learn(NEW, id="new")
    return memory


def doubts(memory):
    return {fact.id: fact.updated_by for fact in memory.list() if fact.doubt}


def test_the_older_fact_is_doubted_points_to_the_newer_and_follows_it(updated):
    new, old = updated.recall("unit tests").hits
    assert (new.id, new.doubt, new.via.relation) == ("new", 0, "updates")
    assert old.doubt >= 0.5 and old.doubt_reason == f"the newer fact new says: {NEW}"
    assert (old.updated_by, old.superseded_by, old.revision) == ("new", None, 1)
    assert ids(updated, "unit tests", limit=1) == ["new"]


@pytest.mark.parametrize(
    "clear",
    [
        lambda memory: memory.confirm("old"),
        lambda memory: memory.learn(OLD),
        lambda memory: memory.learn("For the unit tests we use Jest.", id="again"),
        lambda memory: memory.both_hold("old", "new"),
        lambda memory: memory.forget("new"),
        lambda memory: memory.feedback("new", "outdated"),
    ],
    ids=["confirm", "say again", "reword", "both hold", "forget the newer", "outdate the newer"],
)
def test_a_later_word_clears_the_doubt(updated, clear):
    clear(updated)
    assert updated.show("old").doubt == 0


def test_a_label_does_not_clear_it_and_nor_does_a_confirmation_that_is_undone(updated):
    updated.learn(OLD, id="old", tags=["tests"])
    updated.pin("old")
    updated.confirm("old")
    updated.undo("old")
    assert doubts(updated) == {"old": "new"}


def test_a_confirmation_before_the_update_does_not_count(memory):
    memory.learn(OLD, id="old")
    memory.confirm("old")
    memory.learn(NEW, id="new")
    assert doubts(memory) == {"old": "new"}


def test_a_value_that_comes_back_turns_the_doubt_around_until_both_are_confirmed(memory):
    memory.learn("The API listens on port 8080.", id="first")
    memory.learn("The API listens on port 9443.", id="second")
    assert doubts(memory) == {"first": "second"}
    memory.confirm("first")
    assert doubts(memory) == {"second": "first"}
    memory.confirm("second")
    assert doubts(memory) == {}


def test_a_fact_is_as_new_as_its_date_or_its_present_text(memory):
    memory.learn("Room ids are UUIDs.", id="edited")
    memory.learn("Builds are signed with GPG.", id="now")
    memory.learn("Builds are signed with Sigstore.", id="then", at="2020-01-01")
    assert doubts(memory) == {"then": "now"}
    memory.learn("Builds are signed with Minisign.", id="edited")
    assert doubts(memory) == {"then": "edited", "now": "edited"}


def test_only_the_words_order_the_facts_of_one_brain_file(memory, tmp_path):
    texts = {"z-old": OLD, "a-new": NEW, "y": "Ids are UUIDs.", "b": "Ids are ULIDs."}
    for id, text in texts.items():
        memory.learn(text, id=id)
    memory.snapshot()
    (clone := tmp_path / "clone").mkdir()
    (clone / "brain.ndjson").write_bytes((memory.root / "brain.ndjson").read_bytes())
    with type(memory).open(clone) as other:
        other.init()
        assert doubts(other) == {"z-old": "a-new"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"layer": "episodic"}, {"layer": "episodic"}),
        ({}, {"layer": "working", "session": "s"}),
        ({"about": "web/a.ts"}, {"about": "api/b.ts"}),
        ({"author": "Ann"}, {"author": "Bob"}),
    ],
)
def test_history_and_facts_of_other_code_or_people_are_left_alone(memory, old, new):
    first = {"id": "old", "content": "I use Jest.", **old}
    memory.import_facts([first, {"id": "new", "content": "I switched from Jest to Vitest.", **new}])
    assert doubts(memory) == {} and ids(memory, "use Jest")[0] == "old"


def test_lookalikes_are_offered_but_keep_their_order(memory):
    memory.learn("The staging database has 2 replicas.", id="staging")
    done = memory.learn("The production database has 6 replicas.", id="production")
    assert [(each.id, each.relation) for each in done.similar] == [("staging", "resembles")]
    assert doubts(memory) == {} and ids(memory, "staging database replicas")[0] == "staging"


def test_the_newer_of_two_facts_on_one_subject_comes_first_without_a_doubt(memory):
    memory.learn("Tips are pooled.", id="old")
    memory.learn("Each tip goes entirely to the rider who made the drop.", id="new")
    assert ids(memory, "Who gets the tips?") == ["new", "old"] and doubts(memory) == {}
    assert ids(memory, "Who gets the tips?", limit=1) == ["new"]
    assert ids(memory, "pooled tips")[0] == "old"


def test_an_update_is_found_among_many_facts_on_its_subject(memory):
    noise = [{"content": f"Jest suite {n} mocks the clock in its unit tests."} for n in range(60)]
    memory.import_facts([{"id": "old", "content": OLD}, {"id": "new", "content": NEW}, *noise])
    assert memory.show("old").updated_by == "new"


def test_in_a_large_store_a_recall_looks_up_its_first_facts_only(updated, monkeypatch):
    monkeypatch.setattr(updates, "_LARGE_STORE", 1)
    updated.import_facts({"content": f"Walrus {n} naps in unit tests."} for n in range(3))
    assert ids(updated, "Jest unit tests")[:2] == ["new", "old"]
    assert [(hit.id, hit.doubt) for hit in updated.recall("walrus naps unit").hits[3:]] == [
        ("old", 0)
    ]
    assert doubts(updated) == {"old": "new"}


def test_similar_has_three_at_most_the_updated_first_and_nothing_private_or_replaced(memory):
    memory.import_facts({"content": f"Vitest worker {n} reuses Jest globals."} for n in range(3))
    memory.learn("We switched from Jest to Vitest today.", layer="working", session="s", id="own")
    memory.learn("We switched from Jest to Vitest once.", id="gone")
    memory.feedback("gone", "outdated")
    memory.learn("We use Jest.", id="old")
    similar = memory.learn(NEW).similar
    assert (similar[0].id, similar[0].content, similar[0].relation) == (
        "old",
        "We use Jest.",
        "updates",
    )
    assert len(similar) == 3 and not {"own", "gone"} & {each.id for each in similar}
    assert memory.learn("Invoices go out monthly.").similar == []


def test_a_store_lists_its_replacements_and_rewordings_until_they_are_settled(updated):
    def listed():
        return [{fact.id for fact in item.facts} for item in updated.review()]

    updated.learn("Audit logs are kept for 30 days.", id="a")
    done = updated.learn("We retain the audit logs for thirty days.", id="b")
    assert [(each.id, each.relation) for each in done.similar] == [("a", "repeats")]
    assert listed() == [{"old", "new"}, {"a", "b"}]
    updated.both_hold("a", "b")
    updated.supersede("old")
    assert listed() == []


@pytest.mark.parametrize(
    "repeat", ["The session timeout is 1800 seconds.", "The session timeout equals the cache TTL."]
)
def test_a_duplicate_is_in_the_conflict_of_its_chain(memory, repeat):
    chain = [
        "The cache TTL is the same as the session timeout.",
        "The session timeout is 30 minutes.",
        "The cache TTL is the same as the lease.",
        repeat,
        "The lease is 5 minutes.",
    ]
    for number, text in enumerate(chain):
        memory.learn(text, id=f"f{number}")
    assert all(memory.show(f"f{number}").conflicts for number in range(5))
    assert {id for found in memory.conflicts() for id in found.ids} == {f"f{n}" for n in range(5)}
