"""Restoring a fact store from a backup."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from glia_workers.core.backup import archive
from glia_workers.core.backup.archive import Backup
from glia_workers.core.backup.shelf import BEFORE_RESTORE, Shelf
from glia_workers.core.errors import DamagedError, InputError
from glia_workers.core.store import checks
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.facts.store import FactStore

Check = Callable[[FactSnapshot, FactSnapshot], None]  # is given the present facts and the backup's


@dataclass(frozen=True, slots=True)
class Restored:
    """The result of a restore."""

    backup: Backup
    replaced: str | None  # where the previous store was kept, if it had anything


def restore(store: FactStore, shelf: Shelf, path: Path, check: Check | None = None) -> Restored:
    """Replace a store's facts with those of a backup, and keep a copy of what it held.

    `check` runs once nobody else can write, and may raise an error to stop the restore.
    """
    kept: list[str] = []

    def keep_what_is_there() -> None:
        """Run `check`, and back the store up unless it is empty."""
        try:
            with store.read_offline() as snapshot:
                if not snapshot.count("history"):
                    return
                if check:
                    with incoming.read() as new:
                        check(snapshot, new)
            kept.append(shelf.take(store.copy_to, BEFORE_RESTORE).path)
        except DamagedError:
            kept.append(str(shelf.keep_damaged(store.copy_to)))

    with store.scratch_store() as incoming:
        about = archive.unpack(path, incoming.path)
        if about.scope != store.scope:
            advice = "add --global" if about.scope == "global" else "leave out --global"
            raise InputError(f"{path} is a backup of {about.scope} facts; {advice}")
        try:
            with incoming.read() as snapshot:
                checks.check_everything(snapshot)
        except DamagedError as error:
            rescue = "`glia export --backup FILE | glia import -` may still rescue its facts"
            raise archive.refusal(path, f"{error.detail}. {rescue}") from error
        if set_aside := store.replace_with(incoming, keep_what_is_there):
            kept.append(str(set_aside))
    return Restored(about, kept[0] if kept else None)
