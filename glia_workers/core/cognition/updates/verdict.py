"""How a newer fact's text stands to an older one's. It is a guess, from English words alone."""

from enum import IntEnum
from functools import lru_cache

LONGEST_TEXT = 600  # characters; the rules read no longer text


class Verdict(IntEnum):
    """How a newer fact stands to an older one, from the weakest sign to the strongest."""

    APART = 0  # they are about different things, even if they look alike
    SAME_SUBJECT = 1
    MAY_UPDATE = 2  # one subject, and a sign of change that may concern something else about it
    REWORDED = 3
    CHANGED = 4  # it gives another value
    DENIED = 5  # one denies what the other affirms
    RETIRED = 6  # it names what the older relies on, as given up

    @property
    def is_update(self) -> bool:
        """Whether the newer fact evidently updates the older."""
        return self >= Verdict.CHANGED


@lru_cache(maxsize=1 << 11)
def compare(older: str, newer: str) -> Verdict:
    """Return how a newer fact's text stands to an older one's."""
    if max(len(older), len(newer)) > LONGEST_TEXT:
        return Verdict.APART
    from glia_workers.core.cognition.updates import comparison  # slow, and seldom needed

    return comparison.compare(older, newer)
