"""What use has done to one memory, and the Hebbian rule that changes it.

All of it is small bounded integers, so "unhelpful" takes back exactly what "helpful" gave. Time is
in *ticks*: the store's count of learns and uses, so a project that is left alone does not age.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from glia_workers.core.hdm.regions import MAX_MAGNITUDE, UNIT_MAGNITUDE

HISTORY = 32  # how many of a memory's latest uses keep their tick
MOST_CUES = 96  # query terms that lead to one memory
MOST_PARTNERS = 12  # memories used together with one; well within what one region can unbind
FULL_WEIGHT = 4  # the weight of a cue or a partner after one helpful verdict
_MOST_WEIGHT = 4 * FULL_WEIGHT  # the most that a cue or a partner can weigh
_LEAST_MAGNITUDE = UNIT_MAGNITUDE // 4  # unhelpful verdicts weaken a memory no further than this
# For each signal: its step in weights and magnitude, and its step in trust.
SIGNALS = {
    "recalled": (1, 0),  # nobody has said that it helped
    "fetched": (2, 0),
    "confirmed": (FULL_WEIGHT, 1),
    "helpful": (FULL_WEIGHT, 1),
    "unhelpful": (-FULL_WEIGHT, -1),
}
RESET = "reset"  # the signal that takes back all that use has done


@dataclass(frozen=True, slots=True)
class Use:
    """One occasion on which memories were used or judged. `signal` is in `SIGNALS`, or `RESET`."""

    signal: str
    ids: tuple[str, ...]  # of facts or chunks
    cues: tuple[str, ...] = ()  # the query's terms
    beside: tuple[str, ...] = ()  # used just before, for the same query


@dataclass(frozen=True, slots=True)
class Usage:
    """The accumulated effect of all uses on one fact or chunk."""

    uses: int = 0
    ticks: tuple[int, ...] = ()  # of the latest uses
    trust: int = 0  # confirmations and helpful verdicts, less unhelpful ones
    magnitude: int = UNIT_MAGNITUDE
    cues: Mapping[str, int] = field(default_factory=dict)  # weights of the terms that led to it
    partners: Mapping[str, int] = field(default_factory=dict)  # weights of the ids used with it


def applied(use: Use, before: Mapping[str, Usage], tick: int) -> dict[str, Usage]:
    """Return each memory's usage after a use.

    `before` must have every memory that the use names and, for a reset, their partners.
    """
    if use.signal == RESET:
        return {
            id: Usage() if id in use.ids else _without_partners(old, use.ids)
            for id, old in before.items()
        }
    step, trust = SIGNALS[use.signal]
    after = dict(before)
    for id in use.ids:
        old = before[id]
        counted = 1
        if step <= 0:  # taking back a helpful verdict also takes back the use that it counted
            counted = -1 if old.trust > 0 else 0
        after[id] = Usage(
            old.uses + counted,
            (*old.ticks, tick)[: len(old.ticks) + counted][-HISTORY:],
            old.trust + trust,
            min(max(old.magnitude + step, _LEAST_MAGNITUDE), MAX_MAGNITUDE),
            _adjust_weights(old.cues, use.cues, step, -_MOST_WEIGHT, MOST_CUES),
            old.partners,
        )
    for id in dict.fromkeys((*use.ids, *use.beside)):
        others = {*use.ids, *use.beside} if id in use.ids else set(use.ids)
        partners = _adjust_weights(
            after[id].partners, sorted(others - {id}), step, 0, MOST_PARTNERS
        )
        after[id] = replace(after[id], partners=partners)
    return after


def _without_partners(usage: Usage, ids: Iterable[str]) -> Usage:
    return replace(usage, partners={k: v for k, v in usage.partners.items() if k not in ids})


def _adjust_weights(
    weights: Mapping[str, int], names: Iterable[str], step: int, least: int, room: int
) -> dict[str, int]:
    """Add `step` to the named weights, within bounds, and keep at most `room` weights.

    The result is in order of last change. If room is short, the weakest and oldest of the other
    weights go. A weight that reaches 0 goes too.
    """
    changed = {n: min(max(weights.get(n, 0) + step, least), _MOST_WEIGHT) for n in names}
    others = [name for name in weights if name not in changed]
    excess = max(len(others) + len(changed) - room, 0)
    dropped = set(sorted(others, key=lambda name: abs(weights[name]))[:excess])
    kept = {name: weights[name] for name in others if name not in dropped}
    return kept | {name: weight for name, weight in list(changed.items())[:room] if weight}
