"""Moving a project's facts to the team's server, and back."""

from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from glia_workers.core.backup import recovery
from glia_workers.core.backup.shelf import MANUAL
from glia_workers.core.errors import InputError
from glia_workers.core.store import checks
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.stores import BackupStores, Stores
from glia_workers.tasks.jobs.kinds import FACT_KINDS
from glia_workers.tasks.pipeline.pipeline import Pipeline


@dataclass(frozen=True, slots=True)
class Moved:
    """The result of moving a project's facts to or from the team's server."""

    facts: int
    digest: str  # of the facts alone; the same on both sides
    server: str
    project: str | None
    replaced: str | None  # the backup of what the other side had


def move(shared: Pipeline, *, to_server: bool, overwrite: bool) -> Moved:
    """Copy the project's facts to the team's server, or from it to this machine.

    They travel with their history and usage, as a verified backup. The side that they come from
    keeps them. Only with `overwrite` may the other side lose changes.
    """
    team = shared.stores.facts["project"]
    if not (member := team.membership()):
        raise InputError("no server is set; set GLIA_DATABASE_URL to postgresql://…")
    shared.initialise()
    team.require_current()
    with (
        closing(Stores(replace(shared.project, team=None))) as stores,
        closing(Pipeline(stores)) as own,
        TemporaryDirectory(prefix="glia-move-") as folder,
    ):
        source, target = (own, shared) if to_server else (shared, own)
        if to_server and not stores.facts["project"].exists():
            raise InputError(f"{shared.project.root} has no facts of its own to move")
        for side in (source, target):
            side.initialise()
            side.drain(FACT_KINDS)
        if not to_server:  # on a push, the store itself compares digests before it commits
            team.verify()
        copy = source.stores.facts["project"].copy_to
        path = Path(source.stores.shelves["project"].take(copy, MANUAL, folder).path)
        store, shelf = target.stores.facts["project"], target.stores.shelves["project"]
        where = member.server if to_server else str(store.path)
        check = None if overwrite else partial(_require_no_loss, where)
        done = recovery.restore(store, shelf, path, check)
        with (
            closing(BackupStores(shared.project, path, "project")) as moved,
            moved.facts["project"].read() as snapshot,
        ):
            digest = checks.digest(snapshot)
    member = team.membership() or member  # a first write has given the project its name there
    return Moved(done.backup.facts, digest, member.server, member.project, done.replaced)


def _require_no_loss(where: str, present: FactSnapshot, incoming: FactSnapshot) -> None:
    """Raise InputError if the present store has changes that the incoming one lacks."""
    if lost := sum(incoming.outcome(job) is None for job in present.jobs()):
        raise InputError(
            f"{where} has changes that the other side lacks ({lost:,}), so nothing was moved. "
            "`glia team --help` says how to add one side's facts to the other's"
        )
