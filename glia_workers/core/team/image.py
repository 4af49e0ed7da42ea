"""Starting a replica from a teammate's, which is far quicker than deriving every fact again.

An image is only a short cut. If it is missing or cannot be used, the replica is built from the
server's rows, as it is for all that is newer than the image.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from glia_workers.core.backup import archive
from glia_workers.core.backup.archive import Backup
from glia_workers.core.backup.shelf import AUTOMATIC, Shelf
from glia_workers.core.errors import DamagedError, FormatError, GliaError, InputError
from glia_workers.core.store.facts.store import FactStore
from glia_workers.core.store.sqlite import copy
from glia_workers.core.store.sqlite.rows import fetch
from glia_workers.core.system import files, stages
from glia_workers.core.team import image_rows, replica
from glia_workers.core.team.rows import Commit, State

if TYPE_CHECKING:
    from glia_workers.core.team.server import Server

FEWEST_ROWS = 5000  # fewer are derived in under a second, so they need no image
# A new image is due when the rows since the last are this share of its facts. A new fact is three
# rows, so that is a twentieth more facts, which take about as long to derive as the image to load.
_OUTDATING_SHARE = 0.15
_SAVING_SHARE = 0.5  # a replica that lacks so many rows for each of the image's facts takes it
_FEW_COMMITS = 4  # a replica that is behind by fewer does not spend a round trip on asking
_PART_BYTES = 2**21


def is_due(server: Server, state: State, is_trusted: bool) -> bool:
    """Return whether the project has many rows that no trusted image has."""
    image = image_rows.current(server) if is_trusted else None
    after, facts = (image.commit.revision, image.facts) if image else (0, 0)
    return server.has_rows(max(FEWEST_ROWS, facts * _OUTDATING_SHARE), after, state.head.revision)


def share(server: Server, store: FactStore, shelf: Shelf) -> None:
    """Back a replica up, and make that the project's image, unless someone is sending one."""
    draft = image_rows.Draft(server)
    if not draft.begin():
        return
    try:
        store.require_current()  # after the draft is begun, so that it misses no purge
        backup, commit = _backed_up(store, shelf)
        draft.send(_parts(Path(backup.path), store.heartbeat), backup.facts, commit)
    except BaseException:
        with suppress(GliaError):
            draft.give_up()
        raise


def start_from(server: Server, store: FactStore, ours: Commit, state: State) -> None:
    """Replace a replica that is at the commit `ours` with the image, if that saves much work."""
    after = 0 if ours.revision < state.replaced else ours.revision
    if not state.has_ours or (after and state.head.revision - after < _FEW_COMMITS):
        return
    if not (image := image_rows.current(server)):
        return
    if after and not server.has_rows(image.facts * _SAVING_SHARE, after, image.commit.revision):
        return

    def require_unchanged() -> None:
        with store.read_offline() as snapshot:
            if replica.upstream(snapshot.connection) != ours:
                raise _OvertakenError

    unusable = (InputError, DamagedError, FormatError, ValueError, _OvertakenError)
    fetching = stages.stage("Fetching the team's facts")
    with fetching, suppress(*unusable), store.scratch_store() as incoming:
        with files.large_scratch(store.path.parent) as packed:
            with packed.open("wb") as file, server.snapshot():
                for part in image_rows.parts(server, image):
                    file.write(part)
                    store.heartbeat()
            archive.unpack(packed, incoming.path)
        if _made_ready(incoming) == image.commit and server.state(image.commit).has_ours:
            incoming.close()
            copy.overwrite(store.writer, incoming.path, require_unchanged)


def _made_ready(incoming: FactStore) -> Commit:
    """Give an unpacked image an epoch of its own, and return the commit that it is a copy of."""
    with incoming.writer.write(sync=False) as connection:
        code = fetch(connection, "SELECT 1 FROM sqlite_schema WHERE type IN ('trigger', 'view')")
        if code or not incoming.writer.schema.matches(connection):
            raise DamagedError("it has other tables than a fact store")
        connection.execute("UPDATE meta SET epoch = lower(hex(randomblob(8)))")
    with incoming.writer.connected() as connection:
        connection.pragma("synchronous", 0)  # or closing it would sync the whole scratch file
    with incoming.read() as snapshot:  # which refuses another encoder
        return replica.upstream(snapshot.connection)


def _backed_up(store: FactStore, shelf: Shelf) -> tuple[Backup, Commit]:
    """Return a backup of a replica as it is now, with the commit that it is a copy of."""
    with store.read_offline() as snapshot:
        commit, last = replica.upstream(snapshot.connection), shelf.latest(intact=True)
        if last and (last.epoch, last.revision) == (snapshot.epoch, snapshot.revision):
            return last, commit
        return shelf.take(store.copy_to, AUTOMATIC), commit  # which copies this same snapshot


def _parts(path: Path, heartbeat: Callable[[], object]) -> Iterator[bytes]:
    with files.reporting(f"read {path}"), path.open("rb") as file:
        while part := file.read(_PART_BYTES):
            yield part
            heartbeat()


class _OvertakenError(Exception):
    """Another process has brought the replica forward meanwhile."""
