import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glia_workers.core.errors import DamagedError
from glia_workers.core.hdm import encoding
from glia_workers.core.hdm.binding import Relationship
from glia_workers.core.hdm.regions import MAX_GLYPHS, MAX_RELATIONSHIPS, Member, rearrange, validate

names = st.integers(0, 80).map(str)
members = st.builds(
    lambda word, size: Member(encoding.encode({word: 1}), size), names, st.integers(1, 128)
)
links = st.builds(
    Relationship, names, st.sampled_from(["calls", "imports"]), st.sampled_from("abc")
)
steps = st.tuples(
    st.dictionaries(names, members, max_size=50), st.sets(names), st.sets(links, max_size=40)
)


@given(st.lists(steps, max_size=6))
def test_any_sequence_keeps_the_invariant_and_removing_everything_leaves_exact_zeros(sequence):
    regions, held, bound = [], set(), set()
    for add, drop, toggled in sequence:
        changed = rearrange(
            regions,
            drop=drop | set(add),
            add=add,
            unlink=toggled & bound,
            link=sorted(toggled - bound),
        )
        regions = list(dict.fromkeys(regions + changed))
        held, bound = (held - drop) | set(add), bound ^ toggled
        validate(regions)
        assert sorted(name for region in regions for name in region.members) == sorted(held)
        assert sorted(r for region in regions for r in region.relationships) == sorted(bound)
    rearrange(regions, drop=held, unlink=bound)
    assert not any(region.total.any() or region.glyph_count for region in regions)


def test_regions_are_bounded():
    add = {str(n): Member(encoding.encode({str(n): 1})) for n in range(70)}
    regions = rearrange([], add=add, link=[Relationship("a", "calls", str(n)) for n in range(50)])
    assert [len(region.members) for region in regions] == [MAX_GLYPHS, MAX_GLYPHS, 6]
    assert [len(r.relationships) for r in regions] == [MAX_RELATIONSHIPS, MAX_RELATIONSHIPS, 2]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda region: np.add.at(region.total, 7, 1), "not the sum"),
        (lambda region: region.relationships.clear(), "not the sum"),
        (lambda region: region.members.clear(), "counts 1 glyphs but has 0"),
        (lambda region: setattr(region, "total", region.total[:-1]), "not 1024-dimensional"),
    ],
)
def test_validation_notices_the_smallest_fault(spoil, message):
    add = {"a": Member(encoding.encode({"word": 1}))}
    (region,) = rearrange([], add=add, link=[Relationship("a", "calls", "b")])
    spoil(region)
    with pytest.raises(DamagedError, match=message):
        validate([region])
