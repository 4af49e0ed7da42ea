"""Killing the new release while it upgrades what 0.1.0 stored.

strace sends SIGKILL as the process enters its Nth call that changes a file or talks to the server.
The victim is a fork of this process, which saves starting Python for each kill.
"""

import ctypes
import json
import os
import pkgutil
import re
import shutil
import signal
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import psycopg

import glia_workers
from benchmarks import postgres
from benchmarks.upgrade import holdings
from benchmarks.upgrade.trial import Trial, soon
from benchmarks.upgrade.user import User
from glia_workers import GliaError, Memory
from glia_workers.client.cli import cli

_CALLS = "/^(pwrite64|write|fsync|fdatasync|ftruncate|(rename|unlink|link)(at2?)?|sendto)$"
_PR_SET_PTRACER = 0x59616D61
_FILES = 8  # in the project, each with another suffix
# `init` migrates the project's store and the index. The next does the same for the global store.
# `scan` migrates too, and goes on to run the queue, carry anchors over and read the files again.
_COMMANDS = (["init"], ["learn", "I like tea.", "--global"], ["scan"])


def alone(trial: Trial) -> None:
    user = _small_project(trial)
    state = _Saved(trial, user, lambda: None)
    for words in _COMMANDS:
        state.kill_throughout(words)


def with_a_server(trial: Trial) -> None:
    user, cluster = _small_project(trial), trial.cluster
    url = user.environment["GLIA_DATABASE_URL"] = cluster.new_database()
    user.glia("team", "push")
    user.glia("scan")
    name = re.findall(r"/(\w+)\?", url)[0]

    def put_back() -> None:
        postgres.sql(cluster.url(), f"DROP DATABASE {name} WITH (FORCE)")
        postgres.sql(cluster.url(), f"CREATE DATABASE {name} TEMPLATE saved_{name}")

    postgres.sql(cluster.url(), f"CREATE DATABASE saved_{name} TEMPLATE {name}")
    state = _Saved(trial, user, put_back)
    for words in (["list"], ["scan"]):
        state.kill_throughout(words)

    state.put_back()
    waiting = "SELECT 1 FROM pg_locks WHERE NOT granted"
    other = psycopg.connect(url)
    other.execute("LOCK glia_aliases IN EXCLUSIVE MODE")  # which a migration writes to last
    victim = _fork(["list"])
    trial.check("a migration is held before its commit", soon(lambda: postgres.sql(url, waiting)))
    cluster.crash()
    other.close()
    os.waitpid(victim, 0)
    cluster.start()
    version = postgres.sql(url, "SELECT version FROM glia_format")
    trial.check("a crash of the server undoes it", version == [(1,)], version)
    trial.check_none("and loses nothing", state.faults())


def _small_project(trial: Trial) -> User:
    """Return a user of 0.1.0 with a few files of the repository, so that each scan is quick."""
    origin = trial.folder / "origin"
    subprocess.run(["git", "init", "-q", origin], check=True)
    user = User(trial, "user", origin, trial.old)
    names = user.git("-C", trial.repository, "ls-files", "-z").split("\0")
    paths = [trial.repository / name for name in names if name]
    by_suffix = {path.suffix: path for path in paths if 300 < path.lstat().st_size < 3000}
    for path in list(by_suffix.values())[:_FILES]:
        shutil.copy(path, user.root)
    (user.root / "deploy.sh").write_text("deploy() {\n  rsync -a . web:\n}\n")  # once plain text
    user.git("add", "-A")
    user.git("commit", "-qm", "Start")
    user.script("fill")
    return user


class _Saved:
    """All that a user of 0.1.0 has stored, with jobs in the queue, to start each kill from."""

    def __init__(self, trial: Trial, user: User, put_server_back: Callable[[], None]) -> None:
        self._trial, self._root, self._put_server_back = trial, user.root, put_server_back
        self._before = user.script("read")
        user.script("queue")
        folders = (user.root / ".glia", user.home / ".local/share/glia-workers")
        self._copies = {f: shutil.copytree(f, trial.folder / f"saved-{f.name}") for f in folders}
        environment = user.environment | {"GLIA_WORKSPACE": str(user.root)}
        trial.stack.enter_context(patch.dict(os.environ, environment, clear=True))
        for module in pkgutil.walk_packages(glia_workers.__path__, "glia_workers."):
            if not module.name.endswith("__main__"):
                import_module(module.name)

    def put_back(self) -> None:
        for folder, copy in self._copies.items():
            shutil.rmtree(folder)
            shutil.copytree(copy, folder)
        self._put_server_back()

    def kill_throughout(self, words: list[str]) -> None:
        """Kill a command at each of its calls, or at an even sample of them, and audit."""
        self.put_back()
        calls, seen = [], Counter()
        for name in self._traced(words)[1]:
            seen[name] += 1
            calls.append((name, seen[name]))
        most = min(self._trial.kills, len(calls))
        killed, faults = 0, {}
        for name, number in (calls[n * len(calls) // most] for n in range(most)):
            self.put_back()
            killed += self._traced(words, f"--inject={name}:signal=KILL:when={number}")[0]
            if found := self.faults():
                faults[f"{name} {number}"] = found
        claim = f"{words[0]} loses nothing in {killed} kills among its {len(calls)} calls"
        self._trial.check(claim, killed > most * 0.9 and not faults, faults)

    def faults(self) -> list[str]:
        """Read the memory as it was left, then finish the upgrade. List all that is wrong."""
        try:
            with Memory.open(self._root) as memory:
                found = holdings.losses(self._before, _read(memory))
                found += [f"{job.about}: {job.error}" for job in memory.scan().failed]
                found += holdings.losses(self._before, now := _read(memory))
                found += [id for id in holdings.QUEUED if len(now["history"].get(id, ())) != 1]
                found += [f.detail for f in memory.doctor(deep=True).findings if f.level == "error"]
                if not any(b.reason == "before-migration" and b.intact for b in memory.backups()):
                    found.append("there is no backup from before the migration")
                return found
        except GliaError as error:
            return [str(error)]

    def _traced(self, words: list[str], *options: str) -> tuple[bool, list[str]]:
        """Run a command under strace. Return whether it was killed, and the calls that it made."""
        victim, log = _fork(words, wait_for_tracer=True), self._trial.folder / "calls"
        command = ["strace", "-qq", "-o", log, f"--trace={_CALLS}", *options, f"-p{victim}"]
        try:
            subprocess.run(command, check=True)
        except BaseException:
            os.kill(victim, signal.SIGKILL)
            raise
        code = os.waitstatus_to_exitcode(os.waitpid(victim, 0)[1])
        if code not in (0, -signal.SIGKILL):
            raise RuntimeError(f"{words} exited with {code}")
        return bool(code), re.findall(r"(?m)^(\w+)\(", log.read_text())


def _read(memory: Memory) -> dict:
    return json.loads(json.dumps(holdings.read(memory)))


def _fork(words: list[str], *, wait_for_tracer: bool = False) -> int:
    """Start a command in a fork of this process, and return its id."""
    if victim := os.fork():
        return victim
    code = 1
    try:
        ctypes.CDLL(None).prctl(_PR_SET_PTRACER, os.getppid(), 0, 0, 0)
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        while wait_for_tracer and "TracerPid:\t0\n" in Path("/proc/self/status").read_text():
            time.sleep(0.005)
        cli(words, standalone_mode=False)
        code = 0
    finally:
        os._exit(code)
