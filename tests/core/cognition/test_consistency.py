import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.cognition import contradictions
from glia_workers import Fact
from glia_workers.core.cognition.claims import extraction, lexicon
from glia_workers.core.cognition.consistency import FactClaim, clashes
from glia_workers.core.cognition.duplicates import may_merge


def blamed(*texts, **fields):
    facts = [Fact(str(n), text, **fields) for n, text in enumerate(texts)]
    said = [FactClaim(fact.id, claim) for fact in facts[::-1] for claim in extraction.claims(fact)]
    return sorted("".join(sorted(clash.facts)) for clash in clashes(said))


def test_the_rules_keep_their_precision_and_recall():
    labelled = contradictions.groups(contradictions.DEVELOPMENT)
    precision, recall = contradictions.precision_and_recall(labelled)
    assert (precision >= 0.99, recall >= 0.8) == (True, True)


def test_a_chain_in_which_every_pair_is_fine_blames_its_cycle_and_nothing_else():
    chain = [
        "The lease is twice the heartbeat.",
        "The grace period is 10 seconds longer than the lease.",
        "The heartbeat is 30 seconds.",
        "The grace period is 2 minutes.",
        "The backoff is half the lease.",
    ]
    assert blamed(*chain) == ["0123"]
    assert all(blamed(one, other) == [] for one in chain for other in chain)
    assert blamed(*chain[:3], "The grace period is 70 seconds.") == []


@given(st.lists(st.integers(1, 9), min_size=2, max_size=6), st.booleans())
def test_a_cycle_is_a_conflict_only_if_its_ratios_do_not_close(ratios, closes):
    texts = [f"The q{n + 1} size is {ratio} times the q{n} size." for n, ratio in enumerate(ratios)]
    product = 1
    for ratio in ratios:
        product *= ratio
    texts.append(f"The q{len(ratios)} size is {product + (not closes)} times the q0 size.")
    assert blamed(*texts) == ([] if closes else ["".join(map(str, range(len(texts))))])


@pytest.mark.parametrize(
    "texts",
    [
        ["The gateway calls the ledger.", "The ledger does not call the gateway."],
        ["Review is required for public repos.", "Review is required for private repos."],
        ["Prices are stored in cents.", "Prices are stored in Postgres."],
        ["The bug is fixed in PR 12.", "The bug is fixed in PR 13."],
        ["It listens on port 80.", "It listens on port 81."],
        ["For staging:\nThe port is 80.", "For production:\nThe port is 81."],
        ["The port is 80. The port is 81."],
        [
            "The web package depends on the core package.",
            "The core package never depends on the web package.",
        ],
        ["Never merge main into release.", "Always merge release into main."],
        ["The cache is enabled.", "The cache can be disabled."],
        ["Always use === in JavaScript.", "Never use == in JavaScript."],
        ["getUser is deprecated.", "getUsers is not deprecated."],
        ["The pool size is 5, but only in tests.", "The pool size is 50."],
        ["# Staging\nThe timeout is 3 seconds.", "# Production\nThe timeout is 6 seconds."],
        ["We use Redis. The timeout is 3 seconds.", "We use Kafka. The timeout is 6 seconds."],
        ["The tests run on Python 3.11.", "The tests run on Python 3.12."],
        ["Check: is the VPN up", "Always be the first to review a hotfix."],
    ],
)
def test_what_can_all_hold_raises_no_alarm(texts):
    assert blamed(*texts) == []


def test_episodes_are_not_compared():
    assert blamed("The port is 80.", "The port is 81.", layer="episodic") == []


WORDS = sorted({*lexicon.LIGHT, *lexicon.COMPARATIVES, *lexicon.OPPOSITES})[::3]
COMMON = """is is is the the A Bob 0 0 3 -1 1e99 2.5 50% 3x twice half same as than times per
a second hour every May 3:30 pm , , and or only = != : ٣ ² v2 lives in moved to port"""
WORDS += COMMON.split() * 3


@settings(max_examples=600)
@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8).map(" ".join), max_size=3))
def test_no_text_trips_the_rules(texts):
    said = [
        FactClaim(str(n), claim)
        for n, text in enumerate(texts)
        for claim in (*extraction.read(text), *extraction.stated(f"x = {text}"))
    ]
    assert all(len(clash.facts) > 1 for clash in clashes(said))


def test_a_switch_is_read_in_any_case():
    assert blamed("Caching is turned ON.", "Caching is enabled.") == []
    assert blamed("Caching is turned ON.", "Caching is disabled.") == ["01"]


@pytest.mark.parametrize("denial", ["cannot", "doesn’t"])
def test_a_fact_and_its_denial_are_never_merged(denial):
    assert not may_merge(f"The worker {denial} retry a job.", "The worker will retry a job.")
