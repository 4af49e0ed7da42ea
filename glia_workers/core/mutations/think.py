"""Bringing a store's tiers and claims up to date. Doing it again changes nothing."""

from itertools import islice

from glia_workers.core.cognition import lifecycle
from glia_workers.core.cognition.claims import extraction
from glia_workers.core.store.facts.store import FactStore

_TIERS_BATCH = 4096  # facts in one commit, so that a learn never waits long
_CLAIMS_BATCH = 256  # facts whose claims are read again in one commit, which is slower work


def apply(store: FactStore) -> None:
    """Move facts to the tiers that they belong in, and read claims again if the rules are newer."""
    moved: dict[str, int] = {}
    with store.read() as snapshot:
        epoch, now, rules = snapshot.epoch, snapshot.cognition.tick, snapshot.cognition.rules
        lives = snapshot.cognition.lives()
        while batch := list(islice(lives, _TIERS_BATCH)):
            tiers = lifecycle.tiers([life for life, _ in batch], now)
            for (life, old), new in zip(batch, tiers, strict=True):
                if new != old:
                    moved[life.id] = new
        reread = [row for row, _ in snapshot.every_version()] if rules < extraction.RULES else []
    changes = list(moved.items())
    # This runs at least once, so that the tick is recorded even if no fact has moved.
    for start in range(0, len(changes) + 1, _TIERS_BATCH):
        with store.writing() as snapshot:
            if snapshot.epoch != epoch or snapshot.cognition.thought > now:
                return  # the store was restored, or another process has set later tiers
            snapshot.cognition.set_tiers(dict(changes[start : start + _TIERS_BATCH]), now)
    for start in range(0, len(reread), _CLAIMS_BATCH):
        with store.writing() as snapshot:
            if snapshot.epoch != epoch:
                return
            versions = snapshot.versions(reread[start : start + _CLAIMS_BATCH]).items()
            made = {row: extraction.claims(v.fact) for row, v in versions if v.live}
            is_last = start + _CLAIMS_BATCH >= len(reread)
            snapshot.cognition.set_claims(made, extraction.RULES if is_last else rules)
