"""Reading the facts as they were at an earlier time."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from glia_workers.core.model.glyph_builder import fact_glyph
from glia_workers.core.store.facts.records import LATE, Version
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.facts.store import FactStore
from glia_workers.core.store.facts.writes import place, write_version


@contextmanager
def changed_since(now: FactSnapshot, stamp: int) -> Iterator[FactSnapshot]:
    """Yield a temporary store with the version at `stamp` of each fact written since.

    Facts that have not changed are read from the real store, where `Filters` hides the others.
    """
    from tempfile import TemporaryDirectory

    versions = []
    with now.guard():
        for current in now.written_after(stamp):
            events = [e for e in now.history(current.fact.id) if e.event != LATE]
            states = [e for e in events if e.stamp <= stamp and (e.fact or e.ends_it)]
            if states and states[-1].fact:
                versions.append(Version(states[-1].fact, current.first_stamp, states[-1].stamp))
    with (
        TemporaryDirectory(prefix="glia-past-") as folder,
        closing(FactStore(Path(folder).resolve() / "store.db", now.scope)) as store,
    ):
        with store.writing() as new:
            rows = {v.fact.id: write_version(new.connection, v) for v in versions}
            place(new.connection, rows, [fact_glyph(v.fact, v.first_stamp) for v in versions])
        with store.read() as snapshot:
            yield snapshot
