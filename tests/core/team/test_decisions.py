"""A decision on what was seen, in team mode."""

import pytest

from glia_workers import ConflictError
from glia_workers.core.mutations.amend import Supersede
from glia_workers.tasks.facts.decisions import carry_out, take_back
from glia_workers.tasks.jobs.decision import Decision, Grounds


def test_a_teammates_change_refuses_a_decision_and_its_undo_reaches_them(ann, bob):
    ann.learn("We use Jest.", id="old")
    ann.learn("We use Vitest.", id="new")
    bob.pin("new")
    pipeline, keeping = ann._pipeline, Decision([("old", Supersede(by="new"))])
    with pytest.raises(ConflictError):
        carry_out(pipeline, "project", keeping, Grounds({"old": 1, "new": 1}))
    _, effects = carry_out(pipeline, "project", keeping, Grounds({"old": 1, "new": 2}))
    assert bob.show("old").superseded_by == "new"
    take_back(pipeline, "project", effects)
    assert bob.show("old").superseded_by is None and bob.doctor(deep=True).ok
