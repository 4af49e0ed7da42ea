"""python -m benchmarks.costs_watcher [N ...]

What an ignored folder of N files costs the watcher, when it is made and deleted while it runs.
The watches are counted on Linux only.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

FILES_PER_FOLDER = 5
IDLE_SECONDS = 0.02  # a watcher that uses no more CPU than this in a second has caught up


class Cost(NamedTuple):
    """What the watcher used, with the git processes that it ran."""

    cpu_seconds: float
    watches: int  # all that it held while the folder was there


def ignored_folder(
    n: int, name: str = "node_modules", *, in_gitignore: bool = True, at_start: bool = False
) -> Cost:
    """Make and delete `packages/web/NAME` with n files, beside a running watcher.

    With `at_start` the folder is there first, and the watcher's start-up is counted too.
    """
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / "project"
        folder = root / "packages" / "web" / name
        folder.parent.mkdir(parents=True)
        (folder.parent / "app.js").write_text("export const port = 8080;\n")
        (root / ".gitignore").write_text(f"{name}/\n" if in_gitignore else "")
        environment = {key: os.environ[key] for key in os.environ if not key.startswith("GLIA_")}
        environment |= {"HOME": scratch, "GLIA_HOME": f"{scratch}/home"}
        subprocess.run(["git", "init", "-q", root], check=True, env=environment)
        if at_start:
            fill(folder, n)
        command = [sys.executable, "-m", "glia_workers", "-C", str(root), "watch"]
        watcher = psutil.Popen(command, env=environment, stderr=subprocess.DEVNULL)
        try:
            log = root / ".glia" / "glia.log"
            wait_for(lambda: log.exists() and "queued" in log.read_text())
            before = 0.0
            if not at_start:
                before = cpu_when_idle(watcher)
                fill(folder, n)
            cpu_when_idle(watcher)
            watches = count_watches(watcher.pid)
            shutil.rmtree(folder)
            return Cost(round(cpu_when_idle(watcher) - before, 2), watches)
        finally:
            watcher.terminate()
            watcher.wait()


def fill(folder: Path, n: int) -> None:
    for number in range(n):
        package = folder / f"package{number // FILES_PER_FOLDER}"
        package.mkdir(parents=True, exist_ok=True)
        (package / f"module{number}.js").write_text("module.exports = 1;\n")


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the watcher did not start")
        time.sleep(0.1)


def cpu_when_idle(process: psutil.Process) -> float:
    """Wait until a process has caught up, and return the CPU seconds of it and its children."""
    used = -1.0
    while (now := sum(process.cpu_times()[:4])) - used > IDLE_SECONDS:
        used = now
        time.sleep(1)
    return now


def count_watches(pid: int) -> int:
    total = 0
    for descriptor in Path(f"/proc/{pid}/fdinfo").glob("*"):
        with suppress(OSError):
            total += descriptor.read_text().count("inotify wd:")
    return total


def main() -> None:
    print("files\tCPU s\twatches")
    for n in map(int, sys.argv[1:] or (3_000, 30_000)):
        print(n, *ignored_folder(n), sep="\t")


if __name__ == "__main__":
    main()
