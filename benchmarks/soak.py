"""python -m benchmarks.soak --minutes 20

Runs `glia up` under edits, writes and recalls, and prints what it used in each quarter of the time.
Exits 1 if a process was replaced, a user met an error, or the last quarter outgrew the second.
"""

import argparse
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.faults.oracle import audit, in_sqlite
from benchmarks.faults.stage import Stage, until
from glia_workers.core.store.sqlite.database import size_of

# How much more the last quarter may use than the second. The first is for warming up.
SLACK = {f"memory of the {role}, MB": 5 for role in ("supervisor", "watcher")}
SLACK |= {
    "memory of the workers, MB": 10,
    "file handles": 12,
    "WAL, MB": 8,
    "queue file, MB": 1,
    "queued jobs": 50,
}


def sample(stage: Stage) -> list[float]:
    processes = [stage.supervisor, *stage.children()]
    roles = ([stage.supervisor], stage.children("watch"), stage.children("worker"))
    return [
        *(sum(process.memory_info().rss for process in role) / 1e6 for role in roles),
        sum(process.num_fds() for process in processes),
        sum(size_of(path, "-wal") for path in stage.state.glob("*.db")) / 1e6,
        size_of(stage.state / "queue.db") / 1e6,
        stage.memory.status().jobs.unfinished,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    minutes = parser.parse_args().minutes
    with (
        tempfile.TemporaryDirectory() as name,
        closing(Stage(Path(name), Path(name), 1, {})) as stage,
    ):
        until(stage.is_up, 60)
        before, peaks = set(stage.children()), []
        for _ in range(4):
            end, samples = time.monotonic() + minutes * 15, []
            while time.monotonic() < end:
                samples.append(sample(stage))
                time.sleep(1)
            peaks.append([max(column) for column in zip(*samples, strict=True)])
        replaced = len(before - set(stage.children()))
        stage.stop_users()
        until(lambda: not stage.memory.status().jobs.unfinished, 60)
        found = audit(stage.records, in_sqlite(stage.state / "store.db"), ())

    print("| Peak in quarter | 1 | 2 | 3 | 4 |\n|---|---|---|---|---|")
    rows = dict(zip(SLACK, zip(*peaks, strict=True), strict=True))
    for title, values in rows.items():
        print(f"| {title} | {' | '.join(f'{value:.4g}' for value in values)} |")
    grew = [title for title, values in rows.items() if values[3] > values[1] + SLACK[title]]
    print(f"\n{found.edits:,} edits, {found.acknowledged:,} writes, {found.reads:,} recalls")
    print(f"grew: {grew}; replaced: {replaced}; refused: {found.refused}")
    print(f"wrong: {found.wrong}")
    raise SystemExit(bool(grew or replaced or found.refused or found.wrong))


if __name__ == "__main__":
    main()
