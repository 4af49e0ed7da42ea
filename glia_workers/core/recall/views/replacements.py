"""All the facts of a store that a newer one probably replaces, or that could be merged."""

from dataclasses import dataclass

from glia_workers.core.model.doubt import Doubt
from glia_workers.core.model.fact import Fact
from glia_workers.core.recall.annotate.updates import Updates
from glia_workers.core.recall.views.duplicates import Duplicate, near_duplicates


@dataclass(frozen=True, slots=True)
class Replacement:
    """An older fact, and the newer one that evidently updates it."""

    older: Fact
    newer: Fact
    doubt: Doubt  # of the older


def replacements_and_duplicates(updates: Updates) -> tuple[list[Replacement], list[Duplicate]]:
    """Return a store's likely replacements, surest first, and its near-duplicates, closest first.

    Each fact is compared with a few others only, so the time is near linear in the store's size.
    Pairs that have been settled are left out. `Annotator.updates` has an `Updates` for each scope.
    """
    updates.conflicts.all()  # at once, and not fact by fact
    with updates.store.guard():
        facts = [version.fact for _, version in updates.store.every_version()]
        found = [Replacement(f, u.newer, u.doubt) for f in facts if (u := updates.of(f))]
        return sorted(found, key=lambda each: -each.doubt.value), near_duplicates(updates)
