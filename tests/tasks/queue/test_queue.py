import threading
import time
from dataclasses import replace

import pytest

from glia_workers import GliaError
from glia_workers.core.model.fact import Draft
from glia_workers.tasks.jobs.file import file_job
from glia_workers.tasks.jobs.kinds import QUICK_KINDS
from glia_workers.tasks.jobs.learn import learn_job
from glia_workers.tasks.queue import bell
from glia_workers.tasks.queue.job import Priority
from tests.support import delete_database, report, run, sql, until, write_lock
from tests.systems import deletes_open_files


def fact(text, id=None):
    return learn_job(Draft(text, id), "project")


def take(pipeline, lease=60):
    return pipeline.ledger.reserve(QUICK_KINDS, lease, max_attempts=3)


def test_facts_come_before_saves_and_saves_before_a_scan(pipeline):
    pipeline.queue.put([file_job("a", 1, Priority.SCAN), file_job("b", 1, Priority.SCAN)])
    pipeline.queue.put([file_job("saved", 1, Priority.SAVE), fact("x", "k")])
    batches = [[job.key for job in take(pipeline)] for _ in range(4)]
    assert batches == [["project:k"], ["saved"], ["a", "b"], []]


def test_a_job_returns_when_its_lease_ends_and_dies_when_its_attempts_do(pipeline):
    pipeline.queue.put([job := fact("kills its worker")])
    for _ in range(3):
        assert [j.uuid for j in until(lambda: take(pipeline, lease=0.01))] == [job.uuid]
    until(lambda: take(pipeline) or pipeline.ledger.backlog().failed)
    (dead,) = pipeline.ledger.reports("failed")
    assert (dead.content, dead.attempts) == ("kills its worker", 3)


def test_jobs_for_one_fact_wait_for_each_other(pipeline):
    pipeline.queue.put([fact("one", "k"), fact("two", "k")])
    (first,) = take(pipeline)
    assert take(pipeline) == []
    pipeline.ledger.ack([first.uuid])
    assert take(pipeline)[0].payload["fact"]["content"] == "two"


def test_an_event_merges_into_an_untouched_job_but_never_into_a_leased_one(pipeline):
    for _ in range(3):
        pipeline.queue.put([file_job("a", 1, Priority.SAVE)])
    assert len(take(pipeline)) == 1
    pipeline.queue.put([file_job("a", 1, Priority.SAVE)])
    assert len(take(pipeline)) == 1


def test_a_waiting_caller_applies_earlier_jobs_for_its_fact_and_leaves_files_alone(
    pipeline, memory
):
    pipeline.queue.put([fact("held by a frozen worker", "k")], hold=True)
    pipeline.queue.put([fact("left behind", "other"), file_job("a", 1, Priority.SCAN)])
    assert memory.learn("newest", id="k").status == "updated"
    assert [fact.content for fact in memory.list()] == ["newest", "left behind"]
    assert [job.kind for job in memory.jobs()] == ["file"]


@deletes_open_files
def test_stamps_rise_when_the_clock_goes_back_and_the_queue_is_deleted(root, memory, monkeypatch):
    memory.learn("first", id="k")
    delete_database(root / ".glia/queue.db")
    monkeypatch.setattr(time, "time_ns", lambda: 10**15)
    assert memory.learn("second", id="k").status == "updated"


def test_a_lease_from_before_the_clock_went_back_does_not_last_for_hours(pipeline):
    pipeline.queue.put([fact("x")])
    take(pipeline, lease=7200)
    assert len(take(pipeline)) == 1


def test_a_job_that_keeps_failing_is_listed_with_its_text_and_sinks_no_other(
    root, pipeline, memory
):
    poison = fact("The precious text.", "bad")
    poison.payload["fact"]["layer"] = "no such layer"
    pipeline.queue.put([fact("before"), poison, fact("after")])
    pipeline.drain(QUICK_KINDS)
    assert [fact.content for fact in memory.list()] == ["before", "after"]
    (failed,) = report(root, "jobs")
    assert (failed["state"], failed["attempts"]) == ("failed", 5)
    listed = run(root, "jobs").stdout
    assert "text: The precious text." in listed
    assert f"error: {failed['error']}" in listed
    assert "1 failed" in run(root, "status").stdout

    sql(root / ".glia/queue.db", "UPDATE jobs SET payload = json_remove(payload, '$.fact.layer')")
    run(root, "jobs", "retry", failed["id"][:8])
    assert (len(memory.list()), memory.jobs()) == (3, [])


def test_an_unreadable_payload_fails_visibly_and_can_be_dropped(root, pipeline, memory):
    pipeline.queue.put([fact("x")])
    sql(root / ".glia/queue.db", "UPDATE jobs SET payload = '{broken', attempts = 4")
    assert memory.learn("Another fact.").status == "created"
    assert [job.content for job in memory.scan().failed] == ["{broken"]
    with pytest.raises(GliaError, match="no failed job"):
        memory.drop_jobs("zzz")
    run(root, "jobs", "drop", code=2)
    run(root, "jobs", "drop", "--all")
    assert memory.jobs() == []


def test_a_job_of_an_unknown_kind_waits(pipeline, memory):
    pipeline.ledger.add([replace(fact("x"), kind="from-the-future")])
    memory.scan()
    (job,) = memory.jobs()
    assert (job.state, job.attempts) == ("waiting", 0)
    assert "newer" in job.error


def test_a_locked_queue_means_not_accepted(root, memory, short_lock_waits):
    memory.learn("first")
    with write_lock(root / ".glia/queue.db"), pytest.raises(GliaError, match="not accepted"):
        memory.learn("second")
    assert len(memory.list()) == 1


def test_a_job_left_for_a_worker_rings_the_bell(memory, pipeline):
    heard = threading.Event()
    with bell.listening(pipeline.project, heard.set) as hears:
        assert hears
        memory.learn("Retries wait a second.", wait=False)
        assert heard.wait(30)
