"""A command, as it travels to a warm process with all that could change its answer."""

from __future__ import annotations

import json
import os
import sys
import time
import zlib

COMMANDS = ("recall", "context", "show")  # those that a warm process may run; they only read
_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))


class Request:
    """A command's words, and the surroundings of the process in which it was typed."""

    def __init__(
        self,
        words: list[str],
        option_c: str | None,
        named: str,
        home: str,
        folder: str,
        is_terminal: bool,
        path: str,
        variables: dict[str, int],
        installation: int,
    ) -> None:
        self.words = words  # from the command's name on
        self.option_c = option_c  # the value of `-C`, as it was typed
        self.named = named  # the project that `-C` or GLIA_WORKSPACE names, as an absolute path
        self.home = home  # the folder that `--home` or GLIA_HOME names, as an absolute path
        self.folder = folder  # the current one
        self.is_terminal = is_terminal  # whether stdout is
        self.path = path  # where programs are looked for
        self.variables = variables  # from `hashed_variables`
        self.installation = installation  # from `hashed_installation`

    def to_bytes(self) -> bytes:
        return json.dumps(vars(self)).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Request:
        """Read a request. One of another release may raise TypeError."""
        return cls(**json.loads(data))


def hashed_variables() -> dict[str, int]:
    """Return a hash of each environment variable, so that they are compared without being sent."""
    return {name: zlib.crc32(os.fsencode(value)) for name, value in os.environ.items()}


def hashed_installation() -> int:
    """Return a hash of the interpreter, its encoding and time zone, and our code as it is on disk.

    A version number would miss an upgrade from a clone, which keeps the number.
    """
    interpreter = os.path.realpath(sys.prefix), sys.version, sys.getfilesystemencoding()
    code = sorted(_sources(os.path.realpath(_PACKAGE)))
    return zlib.crc32(ascii((interpreter, time.tzname, time.timezone, code)).encode())


def _sources(folder: str) -> list[tuple[str, int, int]]:
    """Return the path, time and size of each Python file in and below a folder."""
    found = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".py") and entry.is_file():
                found.append((entry.path, (stat := entry.stat()).st_mtime_ns, stat.st_size))
            elif entry.name != "__pycache__" and entry.is_dir(follow_symlinks=False):
                found += _sources(entry.path)
    return found
