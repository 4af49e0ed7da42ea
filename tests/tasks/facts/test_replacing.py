"""Learning a fact in place of another, and marking one as outdated."""

import pytest

from glia_workers import ConflictError, InputError
from glia_workers.core.model.fact import Draft
from glia_workers.core.mutations import facts
from glia_workers.core.mutations.amend import Amend, Pin
from glia_workers.core.mutations.learn import Learn
from glia_workers.core.mutations.replace import Replace
from tests.support import ids, report, run
from tests.tasks.facts.clones import pull, push

OLD, NEW = "Tips are pooled among the shift.", "A rider keeps what the customer adds."


def replacing(stamp):
    return Replace("job", stamp, Learn("job", stamp, Draft(NEW, id="new")), ("old",))


def test_a_replaced_fact_stays_and_follows_its_successor(memory):
    memory.learn(OLD, id="old", pinned=True)
    done = memory.learn(NEW, id="new", replaces="old")
    assert (done.status, done.replaced, done.similar) == ("created", ["old"], [])
    old = memory.show("old")
    assert (old.superseded_by, old.outdated, old.doubt) == ("new", True, 1)
    assert ids(memory, "pooled tips") == ["new", "old"]
    assert memory.show("new").pinned and memory.context().ids == ["new"]
    assert memory.doctor(deep=True).ok


@pytest.mark.parametrize("undone", ["old", "new"])
def test_undoing_either_fact_makes_the_old_one_stand_again(memory, undone):
    memory.learn(OLD, id="old")
    memory.learn(NEW, id="new", replaces="old")
    memory.undo(undone)
    old = memory.show("old")
    assert (old.superseded_by, old.outdated, old.doubt) == (None, False, 0)


def test_learning_again_with_replaces_merges_several_without_a_second_copy(memory):
    first, second = (memory.learn(text).id for text in (OLD, "The shift shares all tips."))
    new = memory.learn(NEW).id
    done = memory.learn(NEW, replaces=[first[:8], second])
    assert (done.id, done.replaced, len(memory.list())) == (new, [first, second], 3)


def test_going_back_revives_the_first_fact_and_makes_no_circle(memory):
    old = memory.learn(OLD).id
    new = memory.learn(NEW, replaces=old).id
    memory.learn(OLD, replaces=new)
    assert (memory.show(old).superseded_by, memory.show(new).superseded_by) == (None, old)


def test_a_fact_does_not_replace_itself(memory):
    id = memory.learn(OLD).id
    assert "nothing was replaced" in memory.learn(OLD, replaces=id).notes[0]
    assert memory.learn(NEW, id=id, replaces=id).status == "updated"
    assert not memory.show(id).outdated


def test_nothing_is_learned_if_the_replacement_is_refused(memory):
    memory.learn(OLD, id="old")
    memory.learn("I like tea.", id="tea", scope="global")
    with pytest.raises(InputError, match="nowhere"):
        memory.learn(NEW, replaces="nowhere")
    with pytest.raises(InputError, match="global fact"):
        memory.learn(NEW, replaces="tea")
    with pytest.raises(InputError, match="working"):
        memory.learn(NEW, replaces="old", layer="working", session="s")
    with pytest.raises(ConflictError):
        memory.learn(NEW, id="new", replaces="old", if_revision=3)
    assert [(fact.id, fact.outdated) for fact in memory.list()] == [("old", False), ("tea", False)]


def test_it_is_one_job_which_leaves_a_fact_that_changed_meanwhile(memory):
    memory.learn(OLD, id="old")
    assert memory.learn(NEW, id="new", replaces="old", wait=False).status == "queued"
    assert [job.kind for job in memory.jobs()] == ["replace"]
    memory.learn("Tips are taxed.", id="old")
    assert memory.show("new").content == NEW and not memory.show("old").outdated


def test_both_writes_are_committed_or_neither_and_only_once(memory, pipeline):
    memory.learn(OLD, id="old")
    store = pipeline.stores.facts["project"]
    stamp = store.latest_stamp() + 10
    with store.read() as snapshot:
        prepared = replacing(stamp).prepare(snapshot)
    facts.apply(store, [Amend("other", stamp - 1, "old", Pin())])
    assert store.commit([prepared]) == [prepared] and len(memory.list()) == 1

    facts.apply(store, [replacing(stamp)])
    assert memory.show("old").superseded_by == "new"
    memory.confirm("old")
    facts.apply(store, [replacing(stamp)])
    assert (memory.show("old").superseded_by, memory.show("new").revision) == (None, 1)


def test_any_fact_can_be_outdated_and_is_then_marked_but_not_hidden(memory):
    memory.learn(OLD, id="old")
    memory.learn("Tips appear on the payslip of each shift worker.", id="other")
    assert [done.status for done in memory.feedback("old", "outdated")] == ["outdated"]
    other, old = memory.recall("tips shift").hits
    assert (other.id, old.outdated, old.doubt, old.superseded_by) == ("other", True, 1, None)
    assert old.warnings == ["OUTDATED"] and memory.context().ids == ["other"]
    memory.undo("old")
    assert memory.show("old").doubt == 0
    memory.feedback("old", "outdated")
    memory.confirm("old")
    assert memory.show("old").doubt == 0


def test_an_outdated_fact_points_to_its_update(memory):
    memory.learn("We use Jest.", id="old")
    memory.learn("We switched from Jest to Vitest.", id="new")
    memory.feedback("old", "outdated")
    assert memory.show("old").superseded_by == "new"


def test_both_marks_reach_a_teammate(team):
    ann, bob = team
    ann.learn(OLD, id="old")
    ann.learn("The depot opens at six.", id="depot")
    ann.learn(NEW, id="new", replaces="old")
    ann.feedback("depot", "outdated")
    push(ann), pull(bob)
    assert bob.show("old").superseded_by == "new" and bob.show("depot").outdated


def test_the_commands_replace_in_the_old_facts_scope_and_offer_what_is_alike(root, memory):
    memory.learn("We use Jest.", id="old", scope="global")
    offer = run(root, "learn", "We switched from Jest to Vitest.", "--global").stderr
    assert "--replaces ID" in offer and "old  We use Jest.  (this updates it)" in offer
    done = report(root, "learn", "We switched from Jest to Vitest.", "--replaces", "old")
    assert (done["status"], done["replaced"]) == ("confirmed", ["old"])
    assert report(root, "feedback", "outdated", done["id"])[0]["status"] == "outdated"
