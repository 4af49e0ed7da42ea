"""The faults. Each method causes one, and lifts it again."""

import json
import os
import random
import re
import signal
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import apsw
import psutil

from benchmarks.faults import conversations
from benchmarks.faults.stage import Stage, is_alive, until
from glia_workers.core.model.fact import Draft
from glia_workers.tasks.jobs.kinds import KINDS
from glia_workers.tasks.jobs.learn import learn_job
from glia_workers.tasks.queue.ledger import Ledger

LEASE_SECONDS = 2
# In a job's order. A fact is planned inside its commit, and a file before it.
STEPS = ("reserved", "prepared", "planned", "committing", "committed", "acked")
_TRAP_SECONDS = 5
_NO_ROOM = re.compile(rb"disk is full|free space|No space left")


def environment(traps: Path, *, leases: bool = True) -> dict[str, str]:
    """For processes that traps are to be set in."""
    folders = [str(Path(__file__).parent / "site"), os.environ.get("PYTHONPATH")]
    return {
        "PYTHONPATH": os.pathsep.join(filter(None, folders)),
        "FAULT_TRAPS": str(traps),
        "FAULT_NO_LEASES": "" if leases else "1",
        "GLIA_LEASE_SECONDS": str(LEASE_SECONDS),
    }


class Injector:
    def __init__(self, stage: Stage, traps: Path, seed: int, small_disk: Path | None) -> None:
        self.stage, self.traps, self.small_disk = stage, traps, small_disk
        self.chance = random.Random(seed)
        self.kills: Counter[str] = Counter()
        self.faults: Counter[str] = Counter()
        self.problems: list[str] = []
        self.only_queued: set[str] = set()  # texts and transcripts in a queue that was deleted

    def kill_something(self) -> None:
        shares = {"worker step": 42, "writer step": 8, "worker": 18, "watch": 12, "supervisor": 5}
        if any(role == "talker" for role, _ in self.stage.users):
            shares["conversation step"] = 15
        target = self.chance.choices(list(shares), list(shares.values()))[0]
        if target == "conversation step":
            self.kill_in_conversation(self.chance.choice(conversations.STEPS))
        elif target == "supervisor":
            self.kill_supervisor()
        elif target == "worker step":
            self.kill_at("worker", self.chance.choice(STEPS))
        elif target == "writer step":
            self.kill_at("writer", self.chance.choice(("enqueued", *STEPS[1:])))
        else:
            self.kill_child(target)

    def kill_in_conversation(self, step: str) -> None:
        """Whoever forgets runs that job itself, and workers run most of the reading."""
        self.stage.revive_users()
        self.kill_at("talker" if step == "forgetting" else "worker", step)

    def kill_child(self, command: str) -> None:
        time.sleep(self.chance.uniform(0, 0.6))
        if children := self.stage.children(command):
            with suppress(psutil.NoSuchProcess):
                self.chance.choice(children).kill()
                self.kills["watcher" if command == "watch" else "worker at random"] += 1

    def kill_at(self, role: str, step: str) -> None:
        if self._trap(role, step, signal.SIGKILL):
            self.kills[f"{role} when {step}"] += 1

    def kill_supervisor(self) -> None:
        children = self.stage.children()
        self.stage.supervisor.kill()
        self.stage.supervisor.wait()
        self.kills["supervisor"] += 1
        if not until(lambda: not any(map(is_alive, children)), 20):
            self.problems.append("a child outlived its supervisor")
            for child in filter(is_alive, children):
                child.kill()
        self.stage.supervisor = self.stage.start_supervisor()

    def freeze(self) -> None:
        """Stop a worker in the middle of a job until its lease has run out, then let it go on."""
        until(self.stage.is_up, 60)
        steps = self.chance.sample(STEPS[:-1], len(STEPS) - 1)
        if not any(self._trap("worker", step, signal.SIGSTOP) for step in steps):
            self.problems.append("no worker could be frozen")
            return
        time.sleep(LEASE_SECONDS + 2)
        for worker in self.stage.children("worker"):
            with suppress(psutil.NoSuchProcess):
                worker.resume()
        self.faults["SIGSTOP past the lease"] += 1

    def hold_lock(self) -> None:
        names = ("store.db", "index.db", "queue.db", "conversations.db")
        stored = [self.stage.state / name for name in names]
        with self._locked(self.chance.choice([path.name for path in stored if path.exists()])):
            time.sleep(5)
        self.faults["foreign write lock"] += 1

    def fill_disk(self) -> None:
        """Really, if there is a small file system to fill. Otherwise, by a file size limit."""
        until(self.stage.is_up, 30)
        before = self._complaints()
        if self.small_disk:
            with (self.small_disk / "ballast").open("wb", buffering=0) as ballast:
                for _ in range(40):  # the product frees a little now and then
                    with suppress(OSError):
                        while ballast.write(bytes(2**16)):
                            pass
                    time.sleep(0.1)
            (self.small_disk / "ballast").unlink()
        else:
            workers = self.stage.children()
            for limit, pause in ((4096, 2), (psutil.RLIM_INFINITY, 0)):
                for worker in workers:
                    with suppress(psutil.NoSuchProcess):
                        worker.rlimit(psutil.RLIMIT_FSIZE, (limit, psutil.RLIM_INFINITY))
                time.sleep(pause)
        self.faults["full disk"] += 1
        self.faults["full disk, and a write was seen to fail"] += self._complaints() > before

    def delete_queue(self) -> None:
        suffixes = self.chance.choice([("",), ("", "-wal", "-shm")])
        # Under the lock, so that the list of what is lost with it is exact.
        with self._locked("queue.db") as connection:
            for (payload,) in connection.execute("SELECT payload FROM jobs WHERE kind = 'learn'"):
                self.only_queued.add(json.loads(payload)["fact"]["content"])
            query = "SELECT key FROM jobs WHERE kind = 'read-transcript'"
            self.only_queued.update(path for (path,) in connection.execute(query))
            for suffix in suffixes:
                (self.stage.state / f"queue.db{suffix}").unlink()
        until((self.stage.state / "queue.db").exists, 20)
        self.faults["deleted queue"] += 1

    def poison(self) -> None:
        """One job that always raises, and one that kills whoever runs it."""
        drafts = [Draft("Raises.", "poison-raises", layer="none"), Draft("Kills.", "poison-fatal")]
        jobs = [learn_job(draft, "project") for draft in drafts]
        ledger = Ledger(self.stage.state / "queue.db", KINDS)
        with closing(ledger.database):
            ledger.add(jobs)

        def are_dead() -> bool:
            self.stage.revive_users()
            return {j.id for j in self.stage.memory.jobs(state="failed")} >= {j.uuid for j in jobs}

        if until(are_dead, 60):
            self.stage.memory.drop_jobs(*(job.uuid for job in jobs))
        else:
            self.problems.append("a poison job was not listed as failed")
        self.faults["poison jobs"] += 1

    def overflow(self) -> None:
        """Fill the kernel's event queue while the watcher is stopped, then save a file."""
        stage, marker = self.stage, f"overflow{self.faults['inotify overflow']}marker"
        until(stage.is_up, 30)
        # Once this is found the watcher is listening, and past its first look at the disk.
        (stage.root / "src" / "marker.txt").write_text(f"before{marker}")
        until(lambda: self._is_indexed(f"before{marker}"), 30)
        watcher = stage.children("watch")[0]
        watcher.suspend()
        until(lambda: watcher.status() == psutil.STATUS_STOPPED, 10)
        noise = [stage.root / "src" / name for name in ("noise1.txt", "noise2.txt")]
        for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) * 2):
            noise[number % 2].touch()  # by turns, because the kernel merges repeats
        (stage.root / "src" / "marker.txt").write_text(marker)
        watcher.resume()
        warning = f"watcher[{watcher.pid}] the system dropped file events"
        logs = stage.state.glob
        if not until(lambda: any(warning in log.read_text() for log in logs("glia.log*")), 30):
            self.problems.append("the watcher did not report lost events")
        if not until(lambda: self._is_indexed(marker), 30):
            self.problems.append("a save was lost in an inotify overflow")
        self.faults["inotify overflow"] += 1

    def _complaints(self) -> int:
        told = (self.stage.records / "stderr.log", *self.stage.records.glob("*.ndjson"))
        return sum(len(_NO_ROOM.findall(path.read_bytes())) for path in told)

    def _is_indexed(self, text: str) -> bool:
        return any(hit.content == text for hit in self.stage.memory.recall(text, kind="code").hits)

    def _trap(self, role: str, step: str, number: int) -> bool:
        """Arm a trap, and say whether it was sprung."""
        trap = self.traps / f"{role}-{step}"
        (self.traps / "arming").write_text(str(int(number)))
        (self.traps / "arming").rename(trap)
        until(lambda: not trap.exists(), _TRAP_SECONDS)
        try:
            trap.unlink()
        except FileNotFoundError:
            return True
        return False

    @contextmanager
    def _locked(self, name: str) -> Iterator[apsw.Connection]:
        path = str(self.stage.state / name)
        with closing(apsw.Connection(path, flags=apsw.SQLITE_OPEN_READWRITE)) as connection:
            connection.set_busy_timeout(30_000)
            connection.execute("BEGIN IMMEDIATE")
            yield connection
