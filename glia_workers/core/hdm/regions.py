"""Regions: bounded superpositions of glyphs and relationships.

The invariant, an equality of integers with no tolerance:

    total = Σ magnitude × vector  +  Σ relationship contributions
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import numpy as np

from glia_workers.core.errors import DamagedError
from glia_workers.core.hdm.binding import Relationship, Sum, bind
from glia_workers.core.hdm.encoding import DIMENSION, Vector

MAX_GLYPHS = 32  # in a region; a commit reads every member of each region that it touches
MAX_RELATIONSHIPS = 24  # in a region; each adds noise, and beyond this unbinding is unreliable
UNIT_MAGNITUDE = 32  # magnitudes are fixed-point: this is 1.0
MAX_MAGNITUDE = 4 * UNIT_MAGNITUDE
_BIND_BATCH = 6  # regions bound together; more would outgrow the processor's cache


class Member(NamedTuple):
    """A glyph as a region holds it: its vector, and its weight in the region's sum."""

    vector: Vector
    magnitude: int = UNIT_MAGNITUDE


@dataclass(slots=True, eq=False)
class Region:
    """A bounded set of glyphs and relationships, with the sum of their vectors in `total`."""

    row: int | None = None  # None until it is stored
    total: Sum = field(default_factory=lambda: np.zeros(DIMENSION, np.int32))
    glyph_count: int = 0
    members: dict[str, Member] = field(default_factory=dict)
    relationships: list[Relationship] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not self.members and not self.relationships

    def bound_part(self) -> Sum:
        """Return `total` without the glyphs, which would drown the relationships in unbinding."""
        return self.total - _weighted_sum(self.members.values())


def rearrange(
    regions: Sequence[Region],
    *,
    drop: Collection[str] = (),
    add: Mapping[str, Member] | None = None,
    unlink: Collection[Relationship] = (),
    link: Sequence[Relationship] = (),
) -> list[Region]:
    """Subtract and add glyphs and relationships in place, opening new regions where needed.

    Return the regions that changed, validated. An emptied one is returned too, and is all zeros.
    """
    pool = list(regions)
    changed: dict[Region, None] = {}
    unlinked: dict[Region, list[Relationship]] = {}
    linked: dict[Region, list[Relationship]] = {}
    for region in pool:
        if leaving := [name for name in region.members if name in drop]:
            region.total = region.total - _weighted_sum([region.members.pop(n) for n in leaving])
            region.glyph_count -= len(leaving)
            changed[region] = None
        if cut := [r for r in region.relationships if r in unlink]:
            region.relationships = [r for r in region.relationships if r not in unlink]
            unlinked[region] = cut

    arriving = list((add or {}).items())
    for region in _first_fit(pool, arriving):
        if taken := dict(_take(arriving, MAX_GLYPHS - len(region.members))):
            region.members.update(taken)
            region.total = region.total + _weighted_sum(taken.values())
            region.glyph_count += len(taken)
            changed[region] = None
    waiting = list(link)
    for region in _first_fit(pool, waiting):
        if placed := _take(waiting, MAX_RELATIONSHIPS - len(region.relationships)):
            region.relationships = region.relationships + placed
            linked[region] = placed

    fully_bound = {}  # regions whose relationships are all new, so validation need not bind again
    for sign, groups in ((-1, unlinked), (1, linked)):
        for region, contribution in zip(groups, _bind_all(list(groups.values())), strict=True):
            region.total = region.total + sign * contribution
            changed[region] = None
            if groups[region] == region.relationships and sign > 0:
                fully_bound[region] = contribution
    validate(list(changed), fully_bound)
    return list(changed)


def validate(regions: Sequence[Region], bound: Mapping[Region, Sum] | None = None) -> None:
    """Recompute each region from its members, and raise DamagedError if anything differs.

    `bound` has the contributions of regions whose relationships have all just been bound.
    """
    bound = bound or {}
    others = _bind_all([region.relationships for region in regions if region not in bound])
    for region in regions:
        if fault := _fault(region, bound[region] if region in bound else next(others)):
            raise DamagedError(f"region {region.row or '(new)'} {fault}")


def _fault(region: Region, contributions: Sum) -> str | None:
    """Say how a region breaks its invariant or its limits, or return None if it is sound."""
    members = region.members.values()
    vectors: list[Sum | Vector] = [region.total, *(member.vector for member in members)]
    if any(v.shape != (DIMENSION,) for v in vectors):
        return f"has a vector that is not {DIMENSION}-dimensional"
    if region.glyph_count != len(members):
        return f"counts {region.glyph_count} glyphs but has {len(members)}"
    if len(members) > MAX_GLYPHS or len(region.relationships) > MAX_RELATIONSHIPS:
        return "is over its capacity"
    if len(set(region.relationships)) != len(region.relationships):
        return "holds a relationship twice"
    if any(not 0 < member.magnitude <= MAX_MAGNITUDE for member in members):
        return "has a magnitude out of bounds"
    if not np.array_equal(region.bound_part(), contributions):
        return "is not the sum of its glyphs and relationships"
    return None


def _weighted_sum(members: Collection[Member]) -> Sum:
    """Return Σ magnitude × vector over the members."""
    if not members:
        return np.zeros(DIMENSION, np.int32)
    vectors, magnitudes = zip(*members, strict=True)
    # This is exact: float32 holds every integer up to 2²⁴, far above a full region's sum.
    total = np.array(magnitudes, np.float32) @ np.array(vectors).astype(np.float32)
    return total.astype(np.int32)


def _bind_all(groups: Sequence[Sequence[Relationship]]) -> Iterator[Sum]:
    """Yield the summed contributions of each group, binding a few groups at a time."""
    for start in range(0, len(groups), _BIND_BATCH):
        yield from bind(groups[start : start + _BIND_BATCH])


def _first_fit(pool: list[Region], remaining: Collection[object]) -> Iterator[Region]:
    """Yield the pool's regions in order, then new ones, until the caller empties `remaining`."""
    position = 0
    while remaining:
        if position == len(pool):
            pool.append(Region())
        yield pool[position]
        position += 1


T = TypeVar("T")


def _take(items: list[T], room: int) -> list[T]:
    """Remove up to `room` items from the front of the list, and return them."""
    taken = items[: max(room, 0)]
    del items[: len(taken)]
    return taken
