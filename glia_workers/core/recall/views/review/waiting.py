"""How many items wait for a decision: for `status`, for a starting agent, and for the tally."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from glia_workers.core.errors import DamagedError, FormatError
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.views.review import tally
from glia_workers.core.recall.views.review.items import ReviewItem
from glia_workers.core.recall.views.review.tally import Entry, Waiting
from glia_workers.core.stores import Stores
from glia_workers.core.system import git

AT_ONCE = 500  # facts that `status` or one job examines, at a millisecond or two each
FEW = 60  # a memory with no more facts is examined whenever a conversation starts
_OF_FACTS = ("doubt", "conflict")  # the kinds that can be found for a part of the facts
_MISLEADING = (*_OF_FACTS, "instruction")

_at_start: dict[str, tuple[object, int]] = {}  # by project: the last count, and what it was of


def count(stores: Stores, reader: Reader) -> Waiting:
    """Count the items of every kind. That is exact unless there are many facts or commits."""
    from glia_workers.core.recall.views.review import agenda

    is_all = size(reader) <= AT_ONCE
    kinds = [kind for kind in agenda.SOURCES if is_all or kind != "duplicate"]
    entries, is_finished = _examined(stores, reader, slice(AT_ONCE), kinds)
    if not is_all:
        entries += tally.unsettled(stores.project, reader, ["duplicate"])
    return tally.counted(entries, is_exact=is_all and is_finished)


def count_at_start(stores: Stores, reader: Reader) -> int:
    """Count what could mislead an agent, and the proposals.

    A warm process examines the facts once for each state.
    """
    project, path = stores.project, tally.path_of(stores.project)
    written = path.stat().st_mtime_ns if path.exists() else 0
    state = tally.state_of(reader), git.head(project.root), written
    if _at_start.get(str(path), (None,))[0] != state:
        if size(reader) <= FEW:
            entries, _ = _examined(stores, reader, slice(FEW), _OF_FACTS)
        else:
            entries = tally.unsettled(project, reader, _OF_FACTS)
        _at_start[str(path)] = state, len(entries)
    instructions = tally.unsettled(project, reader, ["instruction"])
    return _at_start[str(path)][1] + len(instructions) + _proposals(stores, reader)


def update_tally(stores: Stores, reader: Reader, start: int) -> bool:
    """Examine some facts after the `start` newest, and return whether older ones are left."""
    kinds = _OF_FACTS if start else _MISLEADING
    entries, _ = _examined(stores, reader, slice(start, start + AT_ONCE), kinds)
    others = [each for each in tally.read(stores.project).entries if each.kind not in kinds]
    is_last = start + AT_ONCE >= size(reader)
    tally.write(stores.project, entries + others, tally.state_of(reader) if is_last else None)
    return not is_last


def replace_tally(stores: Stores, reader: Reader, items: Sequence[ReviewItem]) -> None:
    """Keep what a review of everything has found."""
    kept = (item for item in items if item.kind in (*_MISLEADING, "duplicate"))
    entries = [tally.entry(item, stores.project.root) for item in kept]
    tally.write(stores.project, entries, tally.state_of(reader))


def size(reader: Reader) -> int:
    """Return the number of facts."""
    return sum(int(store.mask.sum()) for store in reader.searchable_facts)


def _proposals(stores: Stores, reader: Reader) -> int:
    """Count the proposals that wait. Most projects have none, and load no code for this."""
    if stores.conversations.exists():
        with suppress(DamagedError, FormatError), stores.conversations.read() as snapshot:
            if snapshot.count("proposals"):
                from glia_workers.core.recall.views.review import proposals
                from glia_workers.core.recall.views.review.material import Material

                return len(list(proposals.items(Material(stores, reader, is_counting=True))))
    return 0


def _examined(
    stores: Stores, reader: Reader, window: slice, kinds: Collection[str]
) -> tuple[list[Entry], bool]:
    """Return the items of some kinds: anew for the facts in a window, and else from the tally.

    The second value says whether each source searched as far as a review does.
    """
    from glia_workers.core.recall.views.review import agenda
    from glia_workers.core.recall.views.review.material import Material

    material = Material(stores, reader, is_counting=True, window=window)
    found = [tally.entry(item, stores.project.root) for item in agenda.items(material, kinds)]
    earlier = tally.unsettled(stores.project, reader, [*_OF_FACTS, *material.unfinished])
    found += [each for each in earlier if each.first_fact not in material.examined]
    return list({each.key: each for each in found}.values()), not material.unfinished
