"""Spelling a path as the disk does, so that one file never has two names.

macOS opens `Src/zoë.py` whatever its case, and whether `ë` is one character or two. Listings and
file events use the spelling on disk. `Path.resolve` finds that on Windows, but not on macOS.
"""

import os
import sys
import unicodedata
from contextlib import suppress
from pathlib import Path


def resolved(path: Path, *, strict: bool = False) -> Path:
    """Do what `Path.resolve` does, and give a path that exists the spelling on disk."""
    real = path.resolve(strict)
    return as_listed(real) if sys.platform == "darwin" and os.path.lexists(real) else real


def as_listed(path: Path) -> Path:
    """Return an absolute path with each name as its folder lists it, where that can be seen."""
    listed = Path(path.anchor)
    for name in path.parts[1:]:
        with suppress(OSError):
            if name not in (names := os.listdir(listed)):  # noqa: PTH208
                wanted = _folded(name)
                name = next((other for other in names if _folded(other) == wanted), name)
        listed /= name
    return listed


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()
