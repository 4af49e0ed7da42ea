"""Replacing a fact in team mode."""


def test_a_teammate_sees_the_guess_the_replacement_and_its_undoing(ann, bob):
    ann.learn("We use Jest.", id="old")
    done = bob.learn("We switched from Jest to Vitest.", id="new")
    assert done.similar[0].id == "old" and ann.show("old").updated_by == "new"
    assert bob.learn("Vitest runs the tests.", id="newer", replaces="old").replaced == ["old"]
    assert ann.show("old").superseded_by == "newer"
    ann.undo("old")
    assert bob.show("old").superseded_by is None and bob.doctor(deep=True).ok
