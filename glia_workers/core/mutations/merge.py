"""Merging one line of the brain file into a fact store."""

from dataclasses import dataclass, replace

from glia_workers.core.model import lineage
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.lineage import Line
from glia_workers.core.mutations.facts import Mutation
from glia_workers.core.store.facts.records import FactChange, Version
from glia_workers.core.store.facts.snapshot import FactSnapshot


def is_known(old: Version | None, line: Line) -> bool:
    """Return whether merging the line would change nothing."""
    return old is not None and (
        line.version in old.ancestors or (old.published and line.version == old.line.version)
    )


@dataclass(frozen=True, slots=True)
class Merge(Mutation):
    """The mutation that merges one line of the brain file with our version of its fact."""

    line: Line

    def prepare(self, snapshot: FactSnapshot) -> FactChange:
        id, old = self.line.id, snapshot.version(self.line.id)
        if is_known(old, self.line):
            return self.leave(snapshot, id, old, "unchanged")
        line, variant, disagreed = lineage.Merged(self.line)
        if old:
            line, variant, disagreed = lineage.merge(old.line, self.line, published=old.published)
        # A variant is a fact of its own, and is committed first under a job id of its own.
        if variant and not snapshot.outcome(first := f"{self.job} {variant.version}"):
            return Merge(first, self.stamp, variant).prepare(snapshot)

        if old and line.record == old.line.record:  # only its lineage grows
            change = self.leave(snapshot, id, old, "disagreed" if disagreed else "unchanged")
            change = replace(change, version=old._replace(writes=old.writes + 1))
        elif line.record is None:
            fact = old.fact if old else Fact(id, "")
            change = self.advance(snapshot, old, fact, "forgotten", live=False)
        else:
            kept = lineage.usage(old.fact.record()) if old else {}
            confirmations = old.fact.confirmations if old else 0
            fact = Fact(**lineage.unshared(line.record), **kept, confirmations=confirmations)
            status = "updated" if old and old.live else "created"
            change = self.advance(snapshot, old, fact, "disagreed" if disagreed else status)
        assert change.version
        # Even a join counts as published: any other clone that meets both sides makes the same one.
        version = change.version._replace(ancestors=line.ancestors, published=True)
        return replace(change, version=version)
