"""The list of what needs a decision, from each of its sources, most urgent first."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from glia_workers.core.errors import InputError
from glia_workers.core.recall.views.review import fact_items, proposals
from glia_workers.core.recall.views.review.instructions import lines
from glia_workers.core.recall.views.review.items import Pointer, ReviewItem
from glia_workers.core.recall.views.review.material import Material

# Each kind of item, with the function that finds those that nobody has settled or dismissed.
SOURCES: dict[str, Callable[[Material], Iterable[ReviewItem]]] = {
    "doubt": fact_items.doubts,
    "conflict": fact_items.conflicts,
    "instruction": lines.items,
    "duplicate": fact_items.duplicates,
    proposals.KIND: proposals.items,
}
_SHORTEST_START = 4  # characters of an id that can stand for it, as for a fact's


def known_kinds(kinds: Collection[str]) -> list[str]:
    """Return these kinds, or all if none is given. Raise InputError for one that is unknown."""
    if unknown := [kind for kind in kinds if kind not in SOURCES]:
        raise InputError(f"there is no kind {unknown[0]!r}; choose from {', '.join(SOURCES)}")
    return [kind for kind in SOURCES if kind in kinds or not kinds]


def items(material: Material, kinds: Iterable[str] = SOURCES) -> list[ReviewItem]:
    """Return the items of these kinds that need a decision, most urgent first."""
    found = [item for kind in kinds for item in SOURCES[kind](material)]
    return sorted(found, key=lambda item: -item.urgency)


def named(material: Material, ids: Sequence[str]) -> list[ReviewItem]:
    """Return the items with these ids, or with ids that start so, or raise InputError."""
    kinds = {"doubt", *(id.partition("-")[0] for id in ids)}  # a fact's own id can be any text
    waiting = items(material, [kind for kind in SOURCES if kind in kinds])
    by_id, found = {item.id: item for item in reversed(waiting)}, {}
    for id in ids:
        may_start = id not in by_id and len(id) >= _SHORTEST_START
        fitting = [each for each in by_id if each.startswith(id)] if may_start else [id]
        if len(fitting) > 1:
            raise InputError(f"{len(fitting)} items have an id that starts with {id!r}")
        if not fitting or fitting[0] not in by_id:
            raise InputError(f"no item {id!r} waits for a decision; `glia review` lists them")
        found[fitting[0]] = by_id[fitting[0]]
    return list(found.values())


def again(material: Material, pointer: Pointer) -> ReviewItem | None:
    """Return an item as it is now, or None if it no longer waits. Little else is examined."""
    # Seen from only its own facts, a conflict of more than two may have other members.
    narrowed = replace(material, only=pointer if len(pointer.facts) <= 2 else None)
    found = items(narrowed, known_kinds([pointer.kind]))
    return next((i for i in found if (i.id, i.scope) == (pointer.id, pointer.scope)), None)


def with_diffs(material: Material, some: Sequence[ReviewItem]) -> list[ReviewItem]:
    """Give each doubtful fact the changed lines that matter. This asks git, so it comes last."""
    from glia_workers.core.recall.views.review.fact_diff import FactDiffs

    if (anchors := material.reader.annotator.anchors) is None:
        return list(some)
    diffs = FactDiffs(anchors)
    with anchors.files.index.guard():
        return [
            replace(item, diff=diffs.of(material.facts[item.scope, item.id]))
            if item.kind == "doubt"
            else item
            for item in some
        ]
