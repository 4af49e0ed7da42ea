"""python -m benchmarks.faults.team --rounds 20

Three checkouts, each with its own workers and users, share a PostgreSQL server that this starts.
Prints a JSON report, and exits 1 if any promise was broken. Linux only.
"""

import argparse
import json
import os
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import asdict
from pathlib import Path

from benchmarks.faults.injector import STEPS, Injector, environment
from benchmarks.faults.oracle import audit, crashes, in_postgres
from benchmarks.faults.stage import Stage, until
from benchmarks.postgres import Cluster, Line, sql


class Outages:
    """Each method causes a fault between the checkouts and the server, and lifts it again."""

    def __init__(self, cluster: Cluster, line: Line, url: str) -> None:
        self._cluster, self._line, self._url = cluster, line, url
        self.counts: Counter[str] = Counter()
        self.problems: list[str] = []

    def restart(self) -> None:
        self._cluster.crash()
        time.sleep(1)
        self._cluster.start()
        self._ended("server crashed")

    def cut(self) -> None:
        self._line.cut("down")
        time.sleep(1)
        self._line.cut("up")
        self._ended("connections cut")

    def silence(self) -> None:
        self._line.state = "silent"
        time.sleep(8)
        self._line.cut("up")
        self._ended("server silent")

    def lose_commits(self) -> None:
        for when in ("before", "after", "after"):
            self._line.at_commit.append(when)
            if not until(lambda: not self._line.at_commit, 60):
                self.problems.append("no commit came to be cut")
            self._ended(f"cut {when} COMMIT")

    def _ended(self, fault: str) -> None:
        self.counts[fault] += 1
        revision = self._revision()
        if not until(lambda: self._revision() > revision, 60):
            self.problems.append(f"nothing was committed after: {fault}")

    def _revision(self) -> int:
        return sql(self._url, "SELECT revision FROM glia_projects")[0][0]


def run(rounds: int, seed: int, scratch: Path, *, light: bool) -> dict[str, object]:
    started, traps = time.monotonic(), scratch / "traps"
    traps.mkdir()
    users, workers = (("writer",), 1) if light else (("writer", "writer", "reader"), 2)
    with ExitStack() as stack:
        cluster = stack.enter_context(closing(Cluster()))
        line, url = stack.enter_context(closing(Line(cluster))), cluster.new_database()
        os.environ |= {"GLIA_DATABASE_URL": line.through(url), "GLIA_PROJECT": "harness"}
        stages = [
            stack.enter_context(
                closing(Stage(scratch / name, scratch, seed, environment(traps), users, workers))
            )
            for name in ("laptop", "runner", "cloud")
        ]
        until(lambda: all(stage.is_up() and stage.memory.stats().facts for stage in stages), 120)
        outages, injector = Outages(cluster, line, url), Injector(stages[0], traps, seed, None)
        for number in range(rounds):
            injector.stage = stages[number % len(stages)]
            for outage in (outages.lose_commits, outages.restart, outages.cut):
                outage()
            injector.kill_at("worker", "sent")
            if not light:
                injector.kill_at("writer", "sent")
                injector.kill_at("worker", injector.chance.choice(STEPS))
                (outages.silence if number % 2 else injector.kill_supervisor)()
            for stage in stages:
                stage.revive_users()
        for stage in stages:
            stage.stop_users()
        problems = [*outages.problems, *injector.problems, *_settled(stages)]
        found = audit(scratch, in_postgres(url), ())
    problems += crashes(scratch)
    return {
        "ok": not found.wrong and not problems,
        "seconds": round(time.monotonic() - started),
        "faults": outages.counts,
        "killed": injector.kills,
        **asdict(found),
        "problems": problems,
    }


def _settled(stages: list[Stage]) -> list[str]:
    """The workers must deliver everything by themselves, and every replica must be the server's."""
    if not until(lambda: not any(stage.memory.status().jobs.unfinished for stage in stages), 120):
        return ["a queue did not drain"]
    healths = [stage.memory.doctor(deep=True) for stage in stages]
    errors = [f.detail for health in healths for f in health.findings if f.level == "error"]
    return errors + ["the digests differ"] * (len({health.digest for health in healths}) > 1)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--light", action="store_true", help="fewer processes and slow faults")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        report = run(options.rounds, options.seed, Path(scratch), light=options.light)
    print(json.dumps(report, indent=2))
    raise SystemExit(0 if report["ok"] else 1)


if __name__ == "__main__":
    main()
