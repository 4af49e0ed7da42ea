import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from glia_workers import Memory
from glia_workers.core.system.deletions import QUIET_SECONDS
from glia_workers.tasks.process import children
from tests.support import glia, is_alive, report, sources, until, write
from tests.systems import IS_WINDOWS, KILL, KILLED, deletes_open_files, needs_signals


def pids(memory, role=None):
    return {p.pid for p in memory.status().processes if role in (None, p.role)}


def all_up(memory, count):
    return until(lambda: len(found := pids(memory)) == count and found)


def test_detach_indexes_in_the_background_refuses_a_twin_and_down_stops_it(root, memory):
    write(root, {"a.txt": "walrus", "glia_workers.py": "raise SystemExit('a repository ran code')"})
    try:
        started = report(root, "up", "--detach", "--workers", "2")["processes"]
        assert sorted(p["role"] for p in started) == ["supervisor", "watcher", "worker", "worker"]
        until(lambda: sources(memory, "walrus"))
        assert "already running" in glia(root, "up", code=1).stderr
        assert "already running" in glia(root, "up", "--detach", code=1).stderr
    finally:
        assert memory.down()
    assert not any(is_alive(process["pid"]) for process in started)
    assert (pids(memory), memory.down()) == (set(), False)


def test_a_dead_child_and_a_hung_one_are_replaced(root, memory, start, monkeypatch):
    monkeypatch.setenv("GLIA_HANG_SECONDS", "3")
    start("up", "--workers", 1)
    all_up(memory, 3)
    (watcher,), (worker,) = pids(memory, "watcher"), pids(memory, "worker")
    write(root, {"a.txt": "narwhal"})
    until(lambda: sources(memory, "narwhal"))
    os.kill(watcher, KILL)
    psutil.Process(worker).suspend()
    write(root, {"a.txt": "walrus"})
    until(lambda: sources(memory, "walrus"))
    assert not is_alive(worker)
    assert "has not responded" in (root / ".glia/glia.log").read_text()


@pytest.mark.parametrize("how", [KILL, pytest.param(signal.SIGINT, marks=needs_signals)])
def test_no_child_outlives_the_supervisor(memory, start, how):
    supervisor = start("up", "--workers", 1)
    family = all_up(memory, 3)
    if how == KILL and not IS_WINDOWS:  # which wakes no orphan
        frozen = psutil.Process(pids(memory, "worker").pop())
        frozen.suspend()
        # The system wakes an orphan only if all its threads had stopped when the parent died.
        threads = [psutil.Process(thread.id) for thread in frozen.threads() if psutil.LINUX]
        until(lambda: all(p.status() == psutil.STATUS_STOPPED for p in (frozen, *threads)))
    os.kill(supervisor.pid, how)
    assert supervisor.wait() == (KILLED if how == KILL else 0)
    until(lambda: not any(map(is_alive, family)))
    assert pids(memory) == set()


def remove_slowly(folder, first):
    """Delete as `rm -rf` does on a busy disk. It fails if a file appears after the listing."""
    for path in sorted(folder.iterdir(), key=lambda path: not path.name.startswith(first)):
        if path.is_dir():
            remove_slowly(path, first)
        else:
            path.unlink(missing_ok=True)
        time.sleep(0.1)
    folder.rmdir()


@deletes_open_files
@pytest.mark.parametrize("first", ["index.db", "queue.db", ("glia.log", "run")])
def test_deleting_the_state_folder_stops_everything_and_nothing_comes_back(
    root, memory, start, first
):
    write(root, {"a.txt": "walrus"})
    start("up", "--workers", 1)
    family = all_up(memory, 3)
    until(lambda: sources(memory, "walrus"))
    memory.close()
    remove_slowly(root / ".glia", first)
    until(lambda: not any(map(is_alive, family)))
    assert not (root / ".glia").exists()


@deletes_open_files
def test_an_agents_daemons_leave_a_deleted_state_folder_alone_until_it_is_used(root, memory):
    write(root, {"a.txt": "walrus"})
    with Memory.open(root) as agents, agents.kept_current():
        until(lambda: sources(memory, "walrus"))
        family = pids(memory)
        remove_slowly(root / ".glia", "run")
        until(lambda: not any(map(is_alive, family)))
        time.sleep(QUIET_SECONDS + 1)  # nothing marks the moment at which it would come back
        assert not (root / ".glia").exists()
        memory.init()
        until(lambda: sources(memory, "walrus"))


def test_a_child_that_starts_after_the_deletion_makes_nothing(root, project):
    child = children.spawn(project, "worker", quiet=True)
    try:
        assert child.wait(50) == 1
    finally:
        children.stop([child])
    assert list(root.iterdir()) == []


@needs_signals
def test_the_procfile_runs_under_honcho(root, memory):
    write(root, {"a.txt": "walrus"})
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    honcho = subprocess.Popen(
        [sys.executable, "-m", "honcho", "-e", os.devnull, "start"],
        cwd=Path(__file__).parents[3],
        env={**os.environ, "GLIA_WORKSPACE": str(root), "PATH": path},
    )
    try:
        until(lambda: sources(memory, "walrus"))
        family = all_up(memory, 2)
    finally:
        honcho.terminate()
        honcho.wait()
    until(lambda: not any(map(is_alive, family)))
