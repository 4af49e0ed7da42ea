"""What each part of the trial is given, and how it reports."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from benchmarks import postgres

CHECKOUT = Path(__file__).parents[2]
FIRST_RELEASE = "949ebc7"


@dataclass
class Trial:
    folder: Path
    old: Path  # the wheel of release 0.1.0
    new: Path  # the wheel of this checkout
    repository: Path
    cluster: postgres.Cluster
    kills: int
    stack: ExitStack  # ends the processes of this part
    failures: int = 0

    def check(self, claim: str, holds: object, seen: object = "") -> None:
        """Print whether a claim holds, and if not, what was seen. The trial goes on."""
        print(f"  ok      {claim}" if holds else f"  FAILED  {claim}: {seen}"[:2000], flush=True)
        self.failures += not holds

    def check_none(self, claim: str, faults: object) -> None:
        self.check(claim, not faults, faults)

    def check_says(self, claim: str, text: str, words: str) -> None:
        self.check(claim, words in text, text)


def soon(condition: Callable[[], object], seconds: float = 120) -> bool:
    """Return whether a condition comes true in time."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(1)
    return True
