"""How a newer fact's text stands to an older one's. It is a guess, from English words alone.

The rules take a while to load and to run, so this module asks them only when it has to.
"""

import re
from enum import IntEnum
from functools import lru_cache

from glia_workers.core.cognition.updates import retirements
from glia_workers.core.hdm import tokens

LONGEST_TEXT = 600  # characters; the rules read no longer text

_TELLS_CHANGE = re.compile(r"\b(?:now|these days|nowadays|no longer|any ?more|since)\b", re.I)
_LEAST_SHARED = 0.4  # of the shorter text's terms, for an update that names nothing as given up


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


def compare(older: str, newer: str) -> Verdict:
    """Return how a newer fact's text stands to an older one's."""
    if max(len(older), len(newer)) > LONGEST_TEXT:
        return Verdict.APART
    from glia_workers.core.cognition.updates import comparison

    return comparison.compare(older, newer)


def may_update_or_repeat(older: str, newer: str) -> bool:
    """Return quickly whether two texts are worth a `compare` for REWORDED or more."""
    if max(len(older), len(newer)) > LONGEST_TEXT:
        return False
    before, after = _terms(older), _terms(newer)
    shared = len(before.keys() & after.keys())
    if shared >= _LEAST_SHARED * min(len(before), len(after)):
        # If each starts with a word that the other lacks, it has another subject.
        opens_alike = next(iter(before), "") in after or next(iter(after), "") in before
        if opens_alike or _TELLS_CHANGE.search(newer) or max(len(before), len(after)) <= 3:
            return True
    return any(term in before for term in _given_up(newer))


@lru_cache(maxsize=1 << 10)
def _terms(text: str) -> dict[str, None]:
    return dict.fromkeys(term for term in tokens.terms(text) if term not in tokens.STOP_TERMS)


@lru_cache(maxsize=1 << 10)
def _given_up(text: str) -> list[str]:
    """Return the terms of what a text seems to give up."""
    plain = text.replace("no longer", "now not").replace("on't", "o not").replace(". ", "; ")
    return [term for each in retirements.split(plain.rstrip(".!"))[1] for term in _terms(each.old)]
