from concurrent.futures import ThreadPoolExecutor
from subprocess import PIPE

import psutil
import pytest

from tests.support import digest, ids, modules, sql, until, write
from tests.systems import KILLED, OWN_GROUP

WRITER = """
import sys
from glia_workers import Memory
from glia_workers.core.store.sqlite.database import Database
# On a busy machine a writer's turn can be slow to come, and it would settle for "queued".
Database.write.__wrapped__.__kwdefaults__["patience"] = 100
with Memory.open(sys.argv[1]) as memory:
    for n in range(40):
        said = memory.learn(f"Writer {sys.argv[2]} knows thing {n}.")
        assert said.status == "created", said
"""
READER = """
import pathlib, sys, time
from glia_workers import Memory
with Memory.open(sys.argv[1]) as memory:
    seen = 0
    while not pathlib.Path(sys.argv[2]).exists():
        memory.recall("task order")
        before, seen = seen, len(memory.recall("writer", kind="fact", limit=50).hits)
        assert seen >= before
        time.sleep(0.1)
    assert memory.recall("writer").hits
"""
# A real worker that kills itself just before the named step.
DOOMED = """
import psutil, sys
from glia_workers import Memory
from glia_workers.core.store import base
from glia_workers.core.store.facts import writes
from glia_workers.tasks.queue.ledger import Ledger
steps = {"commit": (base.Store, "commit"), "mid-commit": (writes, "place"), "ack": (Ledger, "ack")}
setattr(*steps[sys.argv[2]], lambda *_: psutil.Process().kill())
Memory.open(sys.argv[1]).worker()
"""

FROZEN_WITH_THE_LOCK = """
import psutil, sys
from glia_workers.core.project.paths import Project
from glia_workers.core.stores import Stores
with Stores(Project.find(sys.argv[1])).facts["project"].writing():
    print("holding", flush=True)
    psutil.Process().suspend()
"""


@pytest.mark.long
def test_eight_writers_beside_readers_and_a_scan_lose_nothing(root, tmp_path, memory, start):
    write(root, modules(60))
    busy = [start("scan"), *(start(n, script=WRITER) for n in range(8))]
    readers = [start(tmp_path / "done", script=READER) for _ in range(2)]
    assert [process.wait() for process in busy] == [0] * 9
    (tmp_path / "done").touch()
    assert [process.wait() for process in readers] == [0, 0]
    expected = {f"Writer {w} knows thing {n}." for w in range(8) for n in range(40)}
    assert sorted((f.content, f.revision) for f in memory.list()) == sorted(
        (t, 1) for t in expected
    )
    assert memory.stats().files == 60
    assert digest(memory)


def test_threads_share_one_memory_and_every_write_to_one_fact_counts(memory):
    def work(n):
        memory.learn(f"Version {n}", id="shared")
        return ids(memory, "version")

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(60))) == [["shared"]] * 60
    assert memory.list()[0].revision == 60


@pytest.mark.parametrize("step", ["commit", "mid-commit", "ack"])
def test_the_job_of_a_killed_worker_takes_effect_once(root, memory, start, monkeypatch, step):
    monkeypatch.setenv("GLIA_LEASE_SECONDS", "0.5")
    memory.learn("Survives the kill.", wait=False)
    assert start(step, script=DOOMED).wait(55) == KILLED
    assert len(memory.jobs()) == 1
    start("worker")
    until(lambda: not memory.jobs(), seconds=15)
    assert sql(root / ".glia/store.db", "SELECT event FROM history") == [("created",)]


def test_learn_and_recall_work_beside_a_frozen_worker(memory, start):
    memory.learn("The files exist, so the worker is not frozen while it makes them.")
    worker = start("worker", fresh=True, **OWN_GROUP)
    until(lambda: memory.status().processes)
    psutil.Process(worker.pid).suspend()
    assert memory.learn("No daemon is needed.", id="k").status == "created"
    assert ids(memory, "daemon") == ["k"]


def test_a_learn_beside_a_frozen_holder_of_the_lock_ends_within_ten_seconds(memory, start):
    memory.learn("Walruses migrate.", id="k")
    frozen = start(script=FROZEN_WITH_THE_LOCK, fresh=True, stdout=PIPE, **OWN_GROUP)
    assert frozen.stdout.readline()
    with ThreadPoolExecutor() as pool:
        assert pool.submit(memory.learn, "Later.").result(timeout=10).status == "queued"
    assert ids(memory, "walruses") == ["k"]
    assert [(job.state, job.attempts) for job in memory.jobs()] == [("retrying", 0)]
    memory.init()
    frozen.kill()
    memory.scan()
    assert [fact.content for fact in memory.list()] == ["Walruses migrate.", "Later."]
