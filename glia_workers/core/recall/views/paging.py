"""Facts a page at a time, and their counts. Only the facts on the page are read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import numpy as np

from glia_workers.core.cognition.lifecycle import TIERS
from glia_workers.core.errors import InputError
from glia_workers.core.model.fact import LAYERS, Fact
from glia_workers.core.recall.query.filters import Filters, tiers
from glia_workers.core.recall.reader import Reader
from glia_workers.core.store.facts.snapshot import FactSnapshot

_DAY = 86_400 * 10**6  # in microseconds, as stamps are


@dataclass(frozen=True, slots=True)
class Page:
    """One page of a list of facts."""

    facts: list[Fact]
    total: int  # on all pages


@dataclass(frozen=True, slots=True)
class Census:
    """How many live facts there are of each sort, among those that pass the other filters."""

    scopes: dict[str, int]
    layers: dict[str, int]
    tiers: dict[str, int]
    tags: dict[str, int]  # commonest first
    days: dict[str, int]  # by the day, in UTC, on which they were first learned
    pinned: int


def window(offset: int, limit: int) -> slice:
    """Return the slice of a list that a page shows, after checking its bounds."""
    if offset < 0 or limit < 1:
        raise InputError("a page needs an offset of 0 or more, and a limit of at least 1")
    return slice(offset, offset + limit)


def live(reader: Reader, wanted: slice, *, stale: bool) -> Page:
    """Return one page of the live facts, or of the stale ones, newest first."""
    stores, filters, annotator = reader.facts, reader.filters, reader.annotator
    # One column for each fact: its stamp, the number of its store, and the row of its glyph.
    found = [np.zeros((3, 0), np.int64)]
    for number, store in enumerate(stores):
        corpus, mask = store.corpus, filters.facts(store)
        if stale:
            mask &= np.isin(corpus.glyph, list(store.by_glyph("about")))
        found.append(np.stack([corpus.order, np.full(len(mask), number), corpus.glyph])[:, mask])
    stamps, numbers, rows = np.hstack(found)
    order = np.argsort(-stamps, kind="stable")

    def fact(at: int) -> Fact:
        store = stores[int(numbers[at])]
        with store.guard():
            (version,) = store.versions(store.owners([int(rows[at])])).values()
        return version.fact

    if stale:
        order = order[[annotator.staleness(fact(at)) is not None for at in order]]
    return Page([annotator.fact(fact(at)) for at in order[wanted]], len(order))


def forgotten(stores: Sequence[FactSnapshot], wanted: slice) -> Page:
    """Return one page of the facts that `undo` can bring back, last forgotten first."""
    gone = [(stamp, n, id) for n, store in enumerate(stores) for stamp, _, id in store.forgotten()]
    gone.sort(reverse=True)
    versions = (stores[number].version(id) for _, number, id in gone[wanted])
    return Page([version.fact for version in versions if version], len(gone))


def census(stores: Sequence[FactSnapshot], filters: Filters) -> Census:
    """Count the facts by scope, layer, tier, tag and day.

    Each count is of what choosing that value would list, so it obeys every filter but its own.
    """
    scopes: dict[str, int] = {}
    layers, placed, days = (Counter[int]() for _ in range(3))
    tags: Counter[str] = Counter()
    spelled: dict[str, str] = {}
    pinned = 0
    for store in stores:
        corpus, mask = store.corpus, filters.facts(store)
        scopes[store.scope] = int(mask.sum())
        if not filters.wants_facts(store.scope):
            continue
        layers.update(corpus.role[replace(filters, layer=None).facts(store)].tolist())
        placed.update(tiers(store)[replace(filters, tier=None).facts(store)].tolist())
        days.update((corpus.order[mask] // _DAY).tolist())
        pinned += int(replace(filters, pinned=True).facts(store).sum())
        tagged = corpus.glyph[replace(filters, tags=()).facts(store)]
        for own in store.cognition.tags(tagged.tolist()):
            tags.update({spelled.setdefault(tag.casefold(), tag) for tag in own})
    return Census(
        scopes,
        {LAYERS[n]: layers[n] for n in sorted(layers)},
        {TIERS[n]: placed[n] for n in sorted(placed)},
        dict(sorted(tags.items(), key=lambda pair: (-pair[1], pair[0]))),
        {f"{datetime.fromtimestamp(n * 86_400, UTC):%Y-%m-%d}": days[n] for n in sorted(days)},
        pinned,
    )
