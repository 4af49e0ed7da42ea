"""A scratch project with `glia up` and its users running on it."""

import itertools
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.faults import actors
from glia_workers import Memory

REPOSITORY = Path(__file__).parents[2]
USERS = ("writer", "writer", "writer", "reader", "editor")
_NAMES = itertools.count()


def until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while True:
        spent = time.thread_time()
        if condition():
            return True
        if time.monotonic() > deadline:
            return False
        # A costly condition must leave the CPU to the processes that it waits for.
        time.sleep(max(0.02, min(5 * (time.thread_time() - spent), 1)))


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Stage:
    def __init__(
        self,
        disk: Path,
        records: Path,
        seed: int,
        extra: Mapping[str, str],
        users: Sequence[str] = USERS,
        workers: int = 2,
    ) -> None:
        self.root, self.records, self.seed = disk / "project", records, seed
        self._workers = workers
        self.state = self.root / ".glia"
        chance = random.Random(seed)
        for folder, file in itertools.product(range(actors.FOLDERS), range(actors.FILES)):
            path = self.root / "src" / f"part{folder}" / f"file{file}.py"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(actors.source(chance))
        subprocess.run(["git", "init", "-q", self.root], check=True)
        os.environ["GLIA_HOME"] = str(disk / "home")
        self._environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", **extra}
        self.memory = Memory.open(self.root)
        self.memory.init()
        self.supervisor = self.start_supervisor()
        self.users = [(role, self._start_user(role)) for role in users]

    def start_supervisor(self) -> psutil.Popen:
        return self._start("glia_workers", "-C", self.root, "up", "--workers", self._workers)

    def revive_users(self) -> None:
        self.users = [
            (role, process if process.poll() is None else self._start_user(role))
            for role, process in self.users
        ]

    def children(self, command: str | None = None) -> list[psutil.Process]:
        """The supervisor's children, whether or not they have finished starting."""
        found = []
        for child in self.supervisor.children():
            with suppress(psutil.Error):
                line = child.cmdline()
                if "--attached" in line and (command is None or command in line):
                    found.append(child)
        return found

    def is_up(self) -> bool:
        present = {process.pid for process in self.memory.status().processes}
        return len(present & {child.pid for child in self.children()}) == self._workers + 1

    def drains(self) -> bool:
        """Wait for an empty queue, for as long as it keeps getting shorter."""
        left = self.memory.status().jobs.unfinished

        def is_shorter() -> bool:
            nonlocal left
            before, left = left, min(left, self.memory.status().jobs.unfinished)
            return left < before

        while left and until(is_shorter, 60):
            time.sleep(0.1)
        return not left

    def stop_users(self) -> None:
        for _, process in self.users:
            if process.poll() is None:
                process.kill()
                process.wait()

    def close(self) -> None:
        self.stop_users()
        if self.supervisor.poll() is None:
            self.supervisor.terminate()
            self.supervisor.wait()
        self.memory.close()

    def _start_user(self, role: str) -> psutil.Popen:
        name = f"{role}{next(_NAMES)}"
        return self._start(
            "benchmarks.faults.actors", role, self.root, self.records, name, self.seed
        )

    def _start(self, *arguments: object) -> psutil.Popen:
        command = [sys.executable, "-m", *map(str, arguments)]
        with (self.records / "stderr.log").open("ab") as log:
            return psutil.Popen(command, cwd=REPOSITORY, env=self._environment, stderr=log)
