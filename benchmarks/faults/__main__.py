"""python -m benchmarks.faults --kills 1000

Prints a JSON report, and exits 1 if any promise was broken. Linux only. The seed fixes the choice
of faults and each user's actions; their timing is the machine's.
"""

import argparse
import json
import shutil
import tempfile
import time
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from benchmarks.faults import conversations
from benchmarks.faults.injector import STEPS, Injector, environment
from benchmarks.faults.oracle import audit, crashes, in_sqlite
from benchmarks.faults.stage import USERS, Stage, until
from glia_workers import Memory

KILLS_PER_ROUND = 100  # each round also has every other fault once


def inject(injector: Injector, kills: int, only_kills: bool) -> None:
    """Every step and process is killed once, and the rest are drawn at random."""
    others = [injector.freeze, injector.hold_lock, injector.fill_disk]
    others += [injector.delete_queue, injector.poison, injector.overflow]
    for step in STEPS:
        injector.kill_at("worker", step)
    for step in conversations.STEPS:
        injector.kill_in_conversation(step)
    injector.kill_child("watch")
    injector.kill_supervisor()
    rounds = max(kills // KILLS_PER_ROUND, 1)
    plan = (
        [] if only_kills else [f for _ in range(rounds) for f in injector.chance.sample(others, 6)]
    )
    for number, fault in enumerate([*plan, None], 1):
        while injector.kills.total() < kills * number / (len(plan) + 1):
            injector.kill_something()
            injector.stage.revive_users()
        if fault:
            fault()


def matches_a_clean_rebuild(stage: Stage, copy: Path, patience: float) -> bool:
    """The watcher and workers must get there by themselves: nothing scans the project."""
    shutil.copytree(stage.root, copy, ignore=shutil.ignore_patterns(".glia"))
    with Memory.open(copy) as clean:
        clean.scan()
        clean.import_facts(fact.record() for fact in stage.memory.list())
        expected = clean.doctor(deep=True).digest
    return bool(expected) and until(
        lambda: stage.memory.doctor(deep=True).digest == expected, patience
    )


def run(options: argparse.Namespace, scratch: Path, disk: Path) -> dict[str, object]:
    started, traps = time.monotonic(), scratch / "traps"
    traps.mkdir()
    extra = environment(traps, leases=not options.no_leases)
    users, workers = (("writer",), 1) if options.only_step else ((*USERS, "talker"), 2)
    with closing(Stage(disk, scratch, options.seed, extra, users, workers)) as stage:
        injector = Injector(stage, traps, options.seed, options.small_disk and disk)
        until(stage.is_up, 60)
        if options.only_step:
            while injector.kills.total() < options.kills:
                injector.kill_at("worker", options.only_step)
        else:
            inject(injector, options.kills, options.no_leases)
        stage.stop_users()
        if not stage.drains():
            injector.problems.append("the queue did not drain")
        # A job whose worker we killed five times running is listed as failed. It is not lost.
        failed = len(stage.memory.jobs(state="failed"))
        if stage.memory.retry_jobs():
            injector.problems.append("a sound job failed for good")
        is_equal = matches_a_clean_rebuild(stage, scratch / "clean", 3 if options.no_leases else 30)
        found = audit(scratch, in_sqlite(stage.state / "store.db"), injector.only_queued)
        talked = conversations.audit(
            scratch, stage.state / "conversations.db", injector.only_queued
        )
        injector.problems += [
            finding.detail
            for finding in stage.memory.doctor(deep=True).findings
            if "conversation" in finding.check and finding.level == "error"
        ]
    injector.problems += crashes(scratch)
    return {
        "ok": is_equal and not (found.wrong or talked.wrong or injector.problems),
        "seconds": round(time.monotonic() - started),
        "kills": injector.kills.total(),
        "killed": dict(sorted(injector.kills.items())),
        "faults": injector.faults,
        **asdict(found),
        **asdict(talked),
        "failed_jobs_retried": failed,
        "index_equals_a_clean_rebuild": is_equal,
        "problems": injector.problems,
    }


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-leases", action="store_true", help="kills only, and leases off")
    parser.add_argument(
        "--only-step", choices=STEPS, help="one writer, one worker, and only kills at this step"
    )
    parser.add_argument("--small-disk", type=Path, help="a file system of at most 1 GB to fill")
    options = parser.parse_args()
    if options.small_disk and shutil.disk_usage(options.small_disk).total > 2**30:
        parser.error("--small-disk will be filled, so it must be a file system of at most 1 GB")
    with (
        tempfile.TemporaryDirectory() as scratch,
        tempfile.TemporaryDirectory(dir=options.small_disk) as disk,
    ):
        report = run(options, Path(scratch), Path(disk))
    print(json.dumps(report, indent=2))
    raise SystemExit(0 if report["ok"] else 1)


if __name__ == "__main__":
    main()
