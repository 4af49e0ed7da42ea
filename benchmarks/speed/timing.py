"""Clocks, processes and rows."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

GLIA = str(Path(sys.executable).with_name("glia"))


def seconds(action: Callable[..., object], *arguments: object, **keywords: object) -> float:
    started = time.perf_counter()
    action(*arguments, **keywords)
    return time.perf_counter() - started


def call(*command: object, cwd: Path | None = None) -> str:
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed: {done.stdout}{done.stderr}")
    return done.stdout


def glia(root: Path, *arguments: object) -> str:
    return call(GLIA, "-C", root, *arguments)


def peak_bytes(pid: int) -> int:
    """The most that a process has had resident. Linux only."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024


def p50(values: Sequence[float]) -> float:
    return float(np.median(values))


def p95(values: Sequence[float]) -> float:
    return float(np.percentile(values, 95))


def shown(duration: float) -> str:
    if duration >= 1:
        return f"{duration:.1f} s"
    return f"{duration * 1000:.{int(duration < 0.02)}f} ms"


def row(measure: str, ours: str, beside: str = "", ratio: float | None = None) -> None:
    print(f"| {measure} | {ours} | {beside} | {'' if ratio is None else f'{ratio:.3g}×'} |")
    sys.stdout.flush()


def compare(measure: str, ours: float, peer: str, theirs: float) -> None:
    row(measure, shown(ours), f"{peer} {shown(theirs)}", ours / theirs)
