"""Copying and replacing whole databases through SQLite, so that other processes can carry on."""

from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import apsw

from glia_workers.core.errors import UnavailableError
from glia_workers.core.store.sqlite.database import Database, install, replacement_lock
from glia_workers.core.system import files

_WAIT_SECONDS = 30  # for the write lock: whoever restores would rather wait than try again


def copy_out(source: apsw.Connection, destination: Path) -> None:
    """Copy one snapshot of a database to a file, page by page, without holding up its writers."""
    folder = destination.parent
    try:
        with closing(apsw.Connection(str(destination))) as copy:
            copy.pragma("synchronous", 0)
            with copy.backup("main", source, "main") as backup:
                backup.step()  # all at once: between steps, another commit would restart it
    # The text of an error in a copy is "not an error", so only its class tells the cause.
    except apsw.FullError as error:
        raise UnavailableError(f"the disk is full; cannot write to {folder}") from error
    except (apsw.IOError, apsw.CantOpenError) as error:
        advice = "check its permissions, the disk and its free space"
        raise UnavailableError(f"cannot write to {folder}; {advice}") from error


def overwrite(live: Database, source: Path, when_locked: Callable[[], None]) -> None:
    """Replace a database's contents in one commit, which its open readers and writers then see.

    Renaming a file over it instead would leave them using the old one. `when_locked` runs once no
    other commit can happen, and before anything changes; it may still write to `source`.
    """
    with live.connected(_WAIT_SECONDS) as connection, closing(apsw.Connection(str(source))) as new:
        live.require_current_format(connection)
        connection.pragma("synchronous", "full")
        with connection.backup("main", new, "main") as backup:
            backup.step(0)  # copies nothing, and takes the write lock until the last step
            when_locked()
            backup.step()


def set_aside(live: Database, replacement: Path | None = None) -> Path:
    """Rename a database that cannot be used, and return its new path. Nothing is deleted.

    The file `replacement`, if given, is moved into its place.
    """
    path = live.path
    kept = path.with_name(f"{path.name}.damaged-{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}")
    live.close()
    with files.reporting(f"replace {path}"), replacement_lock(path):
        for suffix in ("", "-wal"):
            if (old := Path(f"{path}{suffix}")).exists():
                old.rename(f"{kept}{suffix}")
        if replacement:
            install(replacement, path)
    return kept


def discard(live: Database) -> None:
    """Delete a database that can be rebuilt."""
    kept = set_aside(live)
    for suffix in ("", "-wal"):
        Path(f"{kept}{suffix}").unlink(missing_ok=True)
