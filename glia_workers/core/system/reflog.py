"""Which branch a checkout was on at some time, from the file in which git records its moves."""

import os
import re
from contextlib import suppress
from pathlib import Path

from glia_workers.core.system import git

_READ = 2**18  # bytes at the end of the file, which is some 1,500 moves and commits
_MOVE = re.compile(rb"> (\d+) [-+]\d{4}\tcheckout: moving from (\S+) to ")


def branch_left_after(folder: Path, time: int) -> str | None:
    """Return the branch that the first move after a time left, or None if none is recorded."""
    if checkout := git.top(folder):
        path = git.folders_of(checkout)[0] / "logs" / "HEAD"
        with suppress(OSError), path.open("rb") as file:
            file.seek(max(os.fstat(file.fileno()).st_size - _READ, 0))
            moves = _MOVE.findall(file.read(_READ))
            return next((git.decoded(left) for at, left in moves if int(at) > time), None)
    return None
