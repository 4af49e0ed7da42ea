import pytest

from glia_workers import GliaError
from glia_workers.core.model.fact import Draft
from glia_workers.core.mutations import learn
from glia_workers.core.mutations.facts import apply
from tests.support import ids, sql


def test_an_id_is_created_confirmed_and_updated_keeping_what_was_not_given(memory):
    said = [
        memory.learn("In seconds.", id="expiry", tags=["auth"]),
        memory.learn("In seconds.", id="expiry"),
        memory.learn("In minutes.", id="expiry"),
    ]
    assert [(s.status, s.revision) for s in said] == [
        ("created", 1),
        ("confirmed", 2),
        ("updated", 3),
    ]
    (fact,) = memory.list()
    assert (fact.content, fact.tags) == ("In minutes.", ["auth"])
    assert (ids(memory, "seconds"), ids(memory, "minutes")) == ([], ["expiry"])


def test_the_same_text_twice_is_one_fact_and_similar_text_stays_apart(memory):
    first = memory.learn("The cache is Redis.", tags=["a"], author="ann")
    again = memory.learn("The cache is Redis.\n", tags=["b"], author="bob")
    memory.learn("The cache is not Redis.")
    assert (again.id, again.status) == (first.id, "confirmed")
    assert [(f.tags, f.author, f.confirmations) for f in memory.list()] == [
        (["a", "b"], "ann", 1),
        ([], None, 0),
    ]


def test_explicit_ids_never_merge_and_a_generated_id_never_overwrites(memory):
    generated = memory.learn("original").id
    memory.learn("edited", id=generated)
    memory.learn("edited", id="twin")
    assert memory.learn("original").id != generated
    assert [fact.content for fact in memory.list()] == ["edited", "edited", "original"]


def test_a_long_fact_is_stored_whole_and_one_over_the_limit_is_refused(memory):
    text = "filler words " * 70_000 + "needle"
    memory.learn(text)
    assert memory.recall("needle").hits[0].content == text
    with pytest.raises(GliaError, match="the limit is 1,000,000"):
        memory.learn(text * 2)


def test_text_that_looks_like_a_path_or_sql_is_only_text(root, memory):
    texts = [str(root), "'); DROP TABLE facts; --", "nul \0 inside"]
    for text in texts:
        memory.learn(text, id=text, tags=[text], wait=False)
    memory.scan()
    assert [(f.id, f.content, f.tags) for f in memory.list()] == [(t, t, [t]) for t in texts]


def test_a_forced_revision_conflict_is_retried(pipeline, memory, monkeypatch):
    store, rejected = pipeline.stores.facts["project"], []
    commit = store.commit

    def commit_after_a_rival(changes):
        if not rejected:
            memory.learn("rival", id="k", tags=["kept"])
        rejected.extend(stale := commit(changes))
        return stale

    monkeypatch.setattr(store, "commit", commit_after_a_rival)
    apply(store, [learn.Learn("job", 2**52, Draft("ours", "k"))])
    assert len(rejected) == 1
    assert [(f.content, f.tags, f.revision) for f in memory.list()] == [("ours", ["kept"], 2)]


def test_a_job_delivered_twice_takes_effect_once(pipeline, memory):
    for _ in range(2):
        apply(pipeline.stores.facts["project"], [learn.Learn("job", 1, Draft("once"))])
    assert [(fact.revision, fact.confirmations) for fact in memory.list()] == [(1, 0)]


def test_the_later_stamp_wins_and_the_loser_goes_to_history(pipeline, memory):
    store = pipeline.stores.facts["project"]
    apply(
        store,
        [learn.Learn("b", 20, Draft("later", "k")), learn.Learn("a", 10, Draft("earlier", "k"))],
    )
    assert [fact.content for fact in memory.list()] == ["later"]
    history = sql(store.path, "SELECT event, record ->> 'content' FROM history")
    assert history == [("created", "later"), ("superseded", "earlier")]


def test_importing_again_changes_nothing_and_a_bad_fact_imports_none(memory):
    facts = [
        {"id": "k", "content": "zero"},
        {"id": "k", "content": "one", "mood": {"a": [1]}},
        {"content": "two"},
    ]
    with pytest.raises(GliaError, match="content"):
        memory.import_facts([*facts, {"content": " "}])
    assert memory.list() == []
    assert memory.import_facts(facts).created == 2
    before = memory.list()
    assert memory.import_facts(facts).unchanged == 2
    assert memory.list() == before
    assert before[0].extra == {"mood": {"a": [1]}}
