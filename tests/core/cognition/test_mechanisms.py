import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glia_workers.core.cognition import activation, confidence, lifecycle, usage
from glia_workers.core.cognition.lifecycle import FactActivity
from glia_workers.core.cognition.usage import Usage, Use

USES = st.builds(
    Use,
    st.sampled_from(list(usage.SIGNALS)),
    st.lists(st.sampled_from("abcdefghijklmnop"), min_size=1, unique=True).map(tuple),
    st.lists(st.text("xyz", min_size=1), max_size=40, unique=True).map(tuple),
)


def test_the_base_level_is_act_rs():
    assert activation.base_level([97, 100], 100) == pytest.approx(math.log(4**-0.5 + 1))
    assert (
        0 == activation.prior([], 9) < activation.prior([1], 9) < activation.prior([9] * 32, 9) < 1
    )


def test_the_distance_is_the_length_of_the_geodesic():
    assert confidence.fisher_rao([0] * 8, [1] * 8, [0] * 8, [0.25] * 8) == pytest.approx(
        4 * math.log(2)
    )
    # With equal variances it is a half circle in (μ/√2, σ), measured by ds² = (dμ² + 2dσ²) / σ².
    angles = np.linspace(np.pi / 4, 3 * np.pi / 4, 10_001)
    mean, sigma = 2 * np.cos(angles), np.sqrt(2) * np.sin(angles)
    length = np.sum(np.sqrt(np.diff(mean) ** 2 + 2 * np.diff(sigma) ** 2) / sigma[1:])
    assert confidence.fisher_rao(mean[0], 1, mean[-1], 1) == pytest.approx(length, rel=1e-3)


@given(st.lists(USES, max_size=60))
def test_usage_stays_bounded_and_no_use_lowers_confidence(uses):
    state = dict.fromkeys("abcdefghijklmnop", Usage())
    for tick, use in enumerate(uses):
        before, state = state, usage.applied(use, state, tick)
        for id, now in state.items():
            assert len(now.ticks) <= usage.HISTORY and len(now.cues) <= usage.MOST_CUES
            assert len(now.partners) <= usage.MOST_PARTNERS and 0 < now.magnitude <= 128
            if use.signal != "unhelpful":
                assert confidence.confidence(before[id]) <= confidence.confidence(now) < 1


def test_unhelpful_takes_back_what_helpful_gave():
    state = dict.fromkeys("ab", Usage())
    for signal in ("helpful", "unhelpful"):
        state = usage.applied(Use(signal, ("a", "b"), ("x",)), state, 1)
    assert state == dict.fromkeys("ab", Usage())


def test_facts_pass_through_every_tier_and_none_drifts_to_the_rim():
    lives = [FactActivity(f"fact{n}", [0]) for n in range(200)]
    usual = [np.bincount(lifecycle.tiers(lives, now)).argmax() for now in (20, 500, 2000, 20_000)]
    assert usual == [0, 1, 2, 3]
    assert lifecycle.distances(lives, 10**12).max() < 30
    in_use = [FactActivity(life.id, range(10**6 - 3000, 10**6, 100)) for life in lives]
    assert set(lifecycle.tiers(in_use, 10**6)) == {0}


def test_use_trust_and_a_pin_each_keep_a_fact_nearer_the_centre():
    lives = [FactActivity("f", [0]), FactActivity("f", [0, 0, 0]), FactActivity("f", [0], trust=2)]
    plain, used, trusted = lifecycle.distances(lives, 2000)
    assert (used < plain, trusted < plain) == (True, True)
    assert lifecycle.tiers([FactActivity("f", [0], pinned=True)], 10**6) == [0]
