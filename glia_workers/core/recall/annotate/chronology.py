"""When facts were said, which decides which of two is the newer."""

from typing import NamedTuple

from glia_workers.core.model.fact import Fact
from glia_workers.core.store.facts import wordings
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.text import times

# The brain file has no dates. Facts that merges brought within this time have no known order.
_ONE_MERGE_SECONDS = 60


class Said(NamedTuple):
    """When a fact was said in its present words. Stamps are microseconds since 1970."""

    date: int  # in seconds: the fact's own, or else that of `stamp`
    stamp: int
    confirmed: int  # the stamp of its last confirmation, or 0
    is_undated_copy: bool  # it came from the brain file, with no date of its own

    @property
    def first(self) -> tuple[int, int]:
        """A key that sorts facts by when they were first said."""
        return self.date, self.stamp

    @property
    def last(self) -> tuple[int, int]:
        """A key that sorts facts by when they were last said to hold."""
        return (
            max(self.first, (self.confirmed // 10**6, self.confirmed))
            if self.confirmed
            else self.first
        )

    def came_with(self, other: "Said") -> bool:
        """Return whether two facts arrived together from teammates, in no known order."""
        is_close = abs(self.date - other.date) < _ONE_MERGE_SECONDS
        return self.is_undated_copy and other.is_undated_copy and is_close


def said(store: FactSnapshot, fact: Fact) -> Said:
    """Read from a fact's history when it was said. A new tag or a pin does not make it newer."""
    stamp, is_merged, confirmations = wordings.origin(store.connection, fact)
    date = stamp // 10**6
    # A fact dated to the day on which it was said is as new as that moment, not midnight.
    if fact.at and not 0 <= date - times.seconds(fact.at) < 86_400:
        date = times.seconds(fact.at)
    confirmed = confirmations[: fact.confirmations]  # without those that were undone
    return Said(date, stamp, confirmed[-1] if confirmed else 0, is_merged and not fact.at)
