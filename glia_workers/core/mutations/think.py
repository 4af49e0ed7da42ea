"""Bringing a store's tiers and claims up to date. Doing it again changes nothing."""

from itertools import islice

from glia_workers.core.cognition import lifecycle
from glia_workers.core.cognition.claims import extraction
from glia_workers.core.store.facts.store import FactStore

_BATCH = 4096  # facts in one commit, so that a learn never waits long


def apply(store: FactStore) -> None:
    moved: dict[str, int] = {}
    with store.read() as snapshot:
        epoch, now, rules = snapshot.epoch, snapshot.cognition.tick, snapshot.cognition.rules
        lives = snapshot.cognition.lives()
        while batch := list(islice(lives, _BATCH)):
            tiers = lifecycle.tiers([life for life, _ in batch], now)
            moved |= {
                life.id: new for (life, old), new in zip(batch, tiers, strict=True) if new != old
            }
        reread = [row for row, _ in snapshot.every_version()] if rules < extraction.RULES else []
    changes = list(moved.items())
    for start in range(0, len(changes) + 1, _BATCH):
        with store.writing() as snapshot:
            if snapshot.epoch != epoch or snapshot.cognition.thought > now:
                return  # a restore, or another process with a later view
            snapshot.cognition.set_tiers(dict(changes[start : start + _BATCH]), now)
    step = _BATCH // 16
    for start in range(0, len(reread), step):
        with store.writing() as snapshot:
            if snapshot.epoch != epoch:
                return
            versions = snapshot.versions(reread[start : start + step]).items()
            made = {row: extraction.claims(v.fact) for row, v in versions if v.live}
            is_last = start + step >= len(reread)
            snapshot.cognition.set_claims(made, extraction.RULES if is_last else rules)
