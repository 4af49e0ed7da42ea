"""Keeping a database's write-ahead log (WAL) short while many processes use it.

SQLite starts the log again only at a moment when no reader is using it. Among busy agents that
moment may not come, and every commit makes the log longer. So the writer that takes the log past
a certain size makes such a moment: it holds off other writers until the current readers are done.
Readers that start meanwhile are not delayed.
"""

import time

import apsw

KEPT_BYTES = 8 * 2**20  # a log's file is cut back to this when the log starts again
WAIT_SECONDS = 0.5  # for readers; one that takes longer leaves the log as it is
LONG_BYTES = 24 * 2**20  # SQLite itself tries at 1,000 pages, which is at most 16 MB
_RETRY_SECONDS = 0.002


def has_outgrown(before: int, after: int) -> bool:
    """Return whether a commit took the log's size past `LONG_BYTES`, or twice that, and so on.

    With the doubling, a reader that never ends delays only a few commits.
    """
    return (after // LONG_BYTES).bit_length() > (before // LONG_BYTES).bit_length()


def restart(connection: apsw.Connection, deadline: float) -> None:
    """Copy the log into the database and let the next commit start it again, if readers allow."""
    while time.monotonic() < deadline:
        try:
            connection.wal_checkpoint("main", apsw.SQLITE_CHECKPOINT_RESTART)
        except apsw.BusyError:  # SQLite does not wait for another process's checkpoint
            time.sleep(_RETRY_SECONDS)
        else:
            return
