"""Keeping facts about another branch's work out of this checkout's shared facts."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from glia_workers.core.exchange import brain
from glia_workers.core.model.lineage import Line
from glia_workers.core.recall.annotate.anchors import Anchors
from glia_workers.core.recall.annotate.branches.arrival import Branches
from glia_workers.core.store.facts.records import Version
from glia_workers.core.stores import Stores


class ForCheckout(NamedTuple):
    """The lines to write to one checkout."""

    lines: list[Line]
    held_back: set[str]  # the ids of the facts whose latest version is not among them


def lines_for_checkout(
    stores: Stores, versions: Sequence[Version], before: brain.Contents
) -> ForCheckout:
    """Return each fact's latest line or, if that belongs to another branch, what `before` has.

    A fact that an unmerged one replaces also stays as it was, since it still holds here.
    """
    root, live = stores.project.root, [version.fact for version in versions if version.live]
    with (
        stores.index.read_if(needed=False) as index,
        closing(Branches(root, Anchors(index, root) if index else None)) as branches,
    ):
        unmerged = {fact.id for fact in live if branches.unmerged(fact)}
    held = unmerged | {fact.id for fact in live if fact.superseded_by in unmerged}
    present = defaultdict(list)
    for line in brain.parse(stores.project, before) if held else ():
        present[line.id].append(line)
    found = ForCheckout([], set())
    for version in versions:
        latest, here = version.line, present.get(version.fact.id, [])
        # A switch of branches brings uncommitted lines along. A committed one is not unmerged.
        is_carried = here == [latest] and latest.id in unmerged and version.fact.work
        if is_carried and not latest.ancestors:
            here = []
        if (
            latest.id not in held or here == [latest] or len(here) > 1
        ):  # git's conflicts are settled
            found.lines.append(latest)
        else:
            found.lines.extend(here)
            found.held_back.add(latest.id)
    return found
