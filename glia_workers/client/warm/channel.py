"""The channel to a warm process: where it is, and the caller's end of it.

For each service, hooks and commands, a warm process listens on a Unix socket, in a folder that only
the user can enter. That folder is not in the project: macOS allows a socket's path only 104 bytes,
some file systems hold no sockets, and a repository must have no say in where prompts are sent. Nor
does it follow TMPDIR, since a client may give its server and its hooks different variables.

On Windows it is a named pipe, to which only its creator and administrators can write. But anyone
can list the pipes, and take the name of one whose process has ended. So the user's own temporary
folder holds a file for each, with two secrets: a caller says the first, and the process the second.

Every hook and command imports this module, so it imports only the quickest standard modules.
"""

from __future__ import annotations

import os
import socket
import stat
import sys
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal, Protocol

    Service = Literal["hooks", "commands"]

    class Connection(Protocol):
        """Either end of a channel."""

        def send_bytes(self, data: bytes, /) -> None: ...
        def poll(self, seconds: float, /) -> bool: ...
        def recv_bytes(self) -> bytes: ...
        def close(self) -> None: ...


ACCEPTED = b"yes"  # a warm process's answer to a greeting, if it will answer the rest
SECRET_BYTES = 16  # in each of a pipe's two secrets
_PIPES = r"\\.\pipe\glia-"  # how the address of each of our pipes starts
_LENGTH_BYTES = 4  # before each message, as `multiprocessing.connection` frames them


def folder() -> str:
    """Return the folder that lists this user's warm processes."""
    if sys.platform == "win32":
        return os.path.expanduser(r"~\AppData\Local\Temp\glia")
    return f"/tmp/glia-{os.geteuid()}"


def is_private(path: str) -> bool:
    """Return whether a path is a real folder of this user's, which nobody else can enter."""
    found = os.lstat(path)
    if sys.platform == "win32":
        return stat.S_ISDIR(found.st_mode)
    return stat.S_ISDIR(found.st_mode) and found.st_uid == os.geteuid() and not found.st_mode & 0o77


def absolute(path: str) -> str:
    """Return a path as another process must be told it. An empty one stays empty."""
    return path and os.path.realpath(os.path.expanduser(path))


def prefix(service: Service, root: str) -> str:
    """Return how the names of a project's channels for a service start. Two may share one."""
    return f"{zlib.crc32(os.fsencode(service + os.path.normcase(root))):08x}-"


def address(name: str) -> str:
    """Return the address of the warm process that is listed under a name."""
    return _PIPES + name if sys.platform == "win32" else f"{folder()}/{name}"


def addresses_around(service: Service, start: str) -> list[str]:
    """Return the addresses of a service for a folder and those above it, nearest first."""
    try:
        names = sorted(os.listdir(folder())) if is_private(folder()) else []
    except OSError:
        return []
    found: list[str] = []
    while True:
        ours = prefix(service, start)
        found += [address(name) for name in names if name.startswith(ours)]
        start, last = os.path.split(start)
        if not last:
            return found


def connect(address: str, seconds: float) -> Connection:
    """Connect to a warm process, or raise OSError."""
    if sys.platform == "win32":
        return _open_pipe(address, seconds)
    connected = socket.socket(socket.AF_UNIX)
    connected.settimeout(seconds)
    try:
        connected.connect(address)
    except OSError:
        connected.close()
        raise
    return _Socket(connected)


def _open_pipe(address: str, seconds: float) -> Connection:
    """Connect to a named pipe, and make sure that its process is the one that listed it."""
    from multiprocessing.connection import Client

    with open(os.path.join(folder(), address.removeprefix(_PIPES)), "rb") as entry:
        ours, theirs = entry.read(SECRET_BYTES), entry.read()
    pipe = Client(address)
    try:
        pipe.send_bytes(ours)
        if theirs and pipe.poll(seconds) and pipe.recv_bytes(SECRET_BYTES) == theirs:
            return pipe
    except (OSError, EOFError):
        pass
    pipe.close()
    raise PermissionError(f"{address} did not answer with its secret")


class _Socket:
    """What a caller needs of `multiprocessing.connection.Client`, which is slow to import."""

    def __init__(self, connected: socket.socket) -> None:
        self._socket = connected

    def send_bytes(self, data: bytes) -> None:
        self._socket.sendall(len(data).to_bytes(_LENGTH_BYTES) + data)

    def poll(self, seconds: float) -> bool:
        """Return whether there is something to receive, after waiting up to so long."""
        self._socket.settimeout(seconds)
        try:
            self._socket.recv(1, socket.MSG_PEEK)
        except TimeoutError:
            return False
        finally:
            self._socket.settimeout(None)
        return True

    def recv_bytes(self) -> bytes:
        return self._exactly(int.from_bytes(self._exactly(_LENGTH_BYTES)))

    def close(self) -> None:
        self._socket.close()

    def _exactly(self, count: int) -> bytes:
        data = bytearray()
        while len(data) < count:
            if not (more := self._socket.recv(count - len(data))):
                raise EOFError
            data += more
        return bytes(data)
