"""Taking over from release 0.1.0. `benchmarks.upgrade` does this with that release installed."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from glia_workers import Memory, UnavailableError
from glia_workers.client.dashboard.explorer import Explorer
from glia_workers.core import mutations
from glia_workers.core.model.validation import draft
from glia_workers.core.system import files
from glia_workers.tasks.jobs.file import FILE, file_job
from glia_workers.tasks.jobs.learn import learn_job
from glia_workers.tasks.process import children, presence
from glia_workers.tasks.queue.job import Priority
from tests.release.stored import CODE
from tests.support import downgrade_index, run, until, write

FIRST = Path(__file__).with_name("format-1")
# It says that it is running as 0.1.0 said it, which is with no format.
OLD_PROCESS = """
import json, os, sys, time
from glia_workers.core.project.paths import Project
from glia_workers.tasks.process import presence
record = [presence._birth_time(os.getpid()), time.time(), sys.argv[3] == "True", [], True]
presence.path_of(Project.find(sys.argv[1]), sys.argv[2], os.getpid()).write_text(json.dumps(record))
time.sleep(1000)
"""


@pytest.fixture
def start_old(project, start):
    def begin(role, attached=False):
        project.make_folders()
        process = start(role, attached, script=OLD_PROCESS)
        until(lambda: any(each.pid == process.pid for each in presence.running(project)))
        return process

    return begin


@pytest.fixture
def old_index(root, memory):
    write(root, CODE)
    memory.scan()
    memory.close()
    downgrade_index(root)


@pytest.fixture
def detached(monkeypatch):
    """The commands that would have been started in the background."""
    commands = []
    monkeypatch.setattr(children, "spawn_detached", lambda _project, words: commands.append(words))
    return commands


@pytest.mark.parametrize(
    ("role", "attached", "advice"),
    [
        ("supervisor", False, "; run `glia up --detach` to replace it, and restart any agent"),
        ("supervisor", True, "; restart any agent"),
        ("worker", False, "; restart those processes"),
    ],
)
def test_an_old_process_is_named_with_what_to_do(root, memory, start_old, role, attached, advice):
    memory.learn("A fact.")
    assert memory.status().problems == []
    told = f"still running ({role} {start_old(role, attached).pid}){advice}"
    for words in (["status"], ["doctor"], ["learn", "Another."]):
        assert told in run(root, *words).output


def test_up_replaces_an_old_supervisor(root, memory, start, start_old):
    old = start_old("supervisor")
    new = start("up", "--workers", 1)
    until(lambda: any(each.pid == new.pid for each in memory.status().processes))
    old.wait()
    assert [each for each in memory.status().processes if each.outdated] == []


def test_an_old_worker_is_not_trusted_with_the_queue(memory, start_old):
    memory.learn("A fact.", id="k", wait=False)
    start_old("worker")
    assert memory.run_jobs() == []
    assert memory.feedback("k", wait=False)[0].status != "queued"


def test_a_recall_from_an_old_index_asks_for_a_scan(root, old_index):
    assert "run `glia scan` to add commits" in run(root, "recall", "issue_token").stderr
    run(root, "scan")
    assert "glia scan" not in run(root, "recall", "issue_token").stderr


def test_the_dashboard_has_an_old_index_rebuilt_though_an_old_watcher_runs(
    root, old_index, start_old, detached
):
    start_old("watcher")
    with Explorer.open(root) as explorer:
        for _ in range(2):
            assert "sign(user" in explorer.code("auth.py#issue_token").code.content
    assert [words[0] for words in detached] == ["scan"]


def test_a_new_server_ends_old_workers_by_a_scan(project, memory, start_old, detached):
    start_old("supervisor", attached=True)
    with files.exclusive(project.run / "keeper.lock", 0), memory.kept_current():
        until(lambda: detached)
    assert detached[0][0] == "scan"


def test_a_scan_retries_only_what_an_upgrade_made_fail(memory, pipeline):
    errors = {"cut": "ImportError: cannot import name 'x'", "bad": "ValueError: no"}
    for id, error in errors.items():
        job = learn_job(draft({"content": f"It was {id}.", "id": id}), "project")
        pipeline.ledger.add([job], lease=1)
        pipeline.ledger.fail([job.uuid], error, max_attempts=1)
    assert [job.content for job in memory.scan().failed] == ["It was bad."]
    assert memory.show("cut").content == "It was cut."


def test_a_scan_finishes_the_jobs_that_an_old_worker_spoils_while_it_runs(root, memory, pipeline):
    write(root, CODE)
    spoiled = []

    def work_as_an_old_worker(*_):
        if not spoiled:
            spoiled.extend(job.uuid for job in pipeline.ledger.reserve([FILE.name], 60, 5))
            pipeline.ledger.fail(spoiled, "ImportError: cannot import name 'x'", max_attempts=1)

    scanned = memory.scan(workers=1, progress=work_as_an_old_worker)
    assert spoiled
    assert (scanned.added, scanned.failed) == (sorted(CODE), [])


def test_a_worker_whose_code_is_replaced_stops_and_fails_no_job(root, pipeline, monkeypatch):
    write(root, CODE)
    pipeline.queue.put([file_job("auth.py", 1, Priority.SAVE)])
    monkeypatch.delattr(mutations, "files", raising=False)
    monkeypatch.setitem(sys.modules, "glia_workers.core.mutations.files", None)
    with pytest.raises(UnavailableError, match=r"upgraded while it ran .* restart"):
        pipeline.queue.step([FILE.name])
    assert [(job.state, job.attempts) for job in pipeline.ledger.reports()] == [("retrying", 0)]


def test_whoever_migrates_the_server_is_told_once(root, cluster, monkeypatch):
    from benchmarks import postgres

    url = cluster.new_database()
    postgres.sql(url, (FIRST / "team.sql").read_text("utf-8"))
    monkeypatch.setenv("GLIA_DATABASE_URL", url)
    monkeypatch.setenv("GLIA_PROJECT", "stored")
    assert "until they upgrade" in run(root, "list").stderr
    assert "until they upgrade" not in run(root, "list").stderr


def test_the_backup_before_a_migration_has_the_old_format(root, memory):
    (root / ".glia").mkdir()
    shutil.copy(FIRST / "store.db", root / ".glia")
    before = memory.export()
    assert memory.backups() == []
    memory.learn("A new fact.")
    (kept,) = (each for each in memory.backups() if each.reason == "before-migration")
    assert kept.format == 1
    with Memory.open(root, backup=kept.path) as copy:
        assert copy.export() == before


def test_the_folder_leaves_a_line_that_the_first_release_refuses(root, memory):
    memory.learn("A fact.")
    memory.snapshot(layout="folder")
    assert list(json.loads((root / "brain.ndjson").read_bytes())) == ["glia_format"]
    assert (memory.snapshot().changed, memory.status().problems) == (False, [])
    memory.snapshot(layout="file")
    assert json.loads((root / "brain.ndjson").read_bytes())["content"] == "A fact."
