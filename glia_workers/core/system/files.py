"""Files that appear whole or not at all, and locks between processes."""

import fnmatch
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from glia_workers.core.errors import BusyError, UnavailableError
from glia_workers.core.system.deletions import SCRATCH, before_creating

_ABANDONED_SECONDS = 3600  # an older scratch file was left by a process that was killed
_HELD = ".held"  # ends the name of the lock on a large scratch file
_READER_SECONDS = 2.0  # how long a replacement waits, on Windows, for a file to be closed
_IN_USE = 32  # Windows's ERROR_SHARING_VIOLATION


@contextmanager
def scratch(folder: Path) -> Iterator[Path]:
    """Yield the path of an empty private file, and remove it afterwards unless it was published."""
    for left in folder.glob(f"{SCRATCH}*"):
        with suppress(OSError):
            if time.time() - left.stat().st_mtime > _ABANDONED_SECONDS:
                left.unlink()
    path = folder / f"{SCRATCH}{os.urandom(8).hex()}"
    before_creating(path)
    path.touch(mode=0o600, exist_ok=False)
    try:
        yield path
    finally:
        _remove_scratch(path)


@contextmanager
def large_scratch(folder: Path) -> Iterator[Path]:
    """Yield a scratch file for a copy of a whole database.

    A process that is killed leaves its copy behind, and the next one starts another, so a few
    kills could fill the disk. Each copy is therefore locked while it is in use, and those that
    nobody holds are removed first.
    """
    for lock in named(folder, f"{SCRATCH}*{_HELD}"):
        other = lock.with_suffix("")
        with suppress(BusyError, OSError):
            if other.stat().st_size:  # an empty one may be just about to be locked
                with exclusive(lock, 0):  # raises BusyError while its owner is using it
                    pass
                _remove_scratch(other)
    with scratch(folder) as path, exclusive(Path(f"{path}{_HELD}"), 0):
        yield path


def _remove_scratch(path: Path) -> None:
    """Remove a scratch file and those that go with it. What cannot go now is removed later."""
    for suffix in ("-wal", "-shm", "-journal", ".lock", "", _HELD):
        with suppress(OSError):
            Path(f"{path}{suffix}").unlink()


def named(folder: Path, pattern: str) -> list[Path]:
    """Return the entries of a folder that match a glob, or none if it cannot be listed.

    Every recall looks into several folders, and `Path.glob` takes four times as long.
    """
    try:
        names = os.listdir(folder)  # noqa: PTH208
    except OSError:
        return []
    return [folder / name for name in fnmatch.filter(names, pattern)]


def make_private_folder(folder: Path) -> None:
    """Create a folder and its missing parents, all readable only by their owner.

    `mkdir(parents=True)` would give the parents the default mode.
    """
    for missing in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
        missing.mkdir(mode=0o700, exist_ok=True)


def write_text_file(destination: Path, data: bytes, through: Path) -> None:
    """Replace one of the user's own files atomically, keeping its mode.

    The draft is written in the folder `through`, which must be on the same file system.
    """
    if destination.exists() and not destination.is_file():  # a pipe, or /dev/null
        destination.write_bytes(data)
        return
    with scratch(through) as draft:
        if destination.exists():
            # The file may be private, so the draft stays private until it takes the file's mode.
            draft.write_bytes(data)
            draft.chmod(destination.stat().st_mode)
        else:
            draft.unlink()
            draft.write_bytes(data)  # created again, so that it gets the user's usual mode
        publish(draft, destination)


def publish(source: Path, destination: Path) -> None:
    """Sync a closed file, rename it into place and sync its folder."""
    with source.open("rb+") as file:
        os.fsync(file.fileno())
        if sys.platform == "darwin":  # there, fsync stops at the disk's cache
            import fcntl

            with suppress(OSError):
                fcntl.fcntl(file, fcntl.F_FULLFSYNC)
    replace(source, destination)
    with suppress(OSError):  # Windows cannot open a folder, and does not need to
        folder = os.open(destination.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def replace(source: Path, destination: Path) -> None:
    """Rename a file over another.

    Windows refuses while either is open, as it briefly is to a reader or a virus scanner.
    """
    deadline = time.monotonic() + _READER_SECONDS
    while sys.platform == "win32" and time.monotonic() < deadline:
        with suppress(PermissionError):
            source.replace(destination)
            return
        time.sleep(0.01)
    source.replace(destination)


@contextmanager
def exclusive(path: Path, patience: float) -> Iterator[None]:
    """Hold a lock between processes, or raise BusyError after `patience` seconds of waiting.

    The system releases the lock when its holder dies.
    """
    from filelock import FileLock, Timeout  # slow to import, and readers never lock

    before_creating(path)
    if not path.parent.is_dir():  # filelock would bring a deleted state folder back
        raise UnavailableError(f"{path.parent} no longer exists; run `glia init`")
    try:
        held = FileLock(path, mode=0o600).acquire(timeout=patience, poll_interval=0.01)
    except Timeout:
        raise BusyError(f"another process holds {path}") from None
    with held:
        yield


@contextmanager
def reporting(action: str) -> Iterator[None]:
    """Turn an OSError into an UnavailableError that says which action failed."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        if getattr(error, "winerror", None) == _IN_USE:
            cause = (
                "a program has it open; close that, such as an agent or `glia up`, and try again"
            )
        raise UnavailableError(f"cannot {action}: {cause}") from error
