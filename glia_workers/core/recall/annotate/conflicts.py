"""The facts of one store that cannot all hold, worked out when they are read."""

import hashlib
import json
import time
from collections.abc import Iterable
from dataclasses import dataclass

from glia_workers.core.cognition.consistency import Clash, clashes
from glia_workers.core.model.fact import Fact
from glia_workers.core.store.facts.records import Version
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.text import times


@dataclass(frozen=True, slots=True)
class Conflict:
    """A group of facts that cannot all hold."""

    ids: list[str]  # newest first
    kind: str  # negation, value, chain, or merge: both sides of a git merge changed the fact
    scope: str
    facts: list[Fact]


class Conflicts:
    """Finds the conflicts in one snapshot of a fact store, and caches them."""

    def __init__(self, store: FactSnapshot) -> None:
        self._store = store
        self._now = time.time_ns() // 1000
        self._versions: dict[str, Version | None] = {}
        self._by_fact: dict[str, list[Conflict]] = {}
        self._has_found_all = False

    def of(self, id: str) -> list[Conflict]:
        """Return the conflicts that a fact is in."""
        if id not in self._by_fact and not self._has_found_all:
            self._by_fact[id] = self._find(id)
        return self._by_fact.get(id, [])

    def all(self) -> list[Conflict]:
        """Return every conflict, newest first. Afterwards `of` reads nothing from the store."""
        found = sorted(self._find(None), key=lambda c: [self._age(id) for id in c.ids])
        self._by_fact, self._has_found_all = {}, True
        for conflict in found:
            for id in conflict.ids:
                self._by_fact.setdefault(id, []).append(conflict)
        return found

    def standing(self, id: str) -> Version | None:
        """Return a fact's version, or None if it is gone, expired or superseded."""
        if id not in self._versions:
            found = self._store.version(id)
            stands = found and found.is_live_at(self._now) and not self.successor(found.fact)
            self._versions[id] = found if stands else None
        return self._versions[id]

    def successor(self, fact: Fact) -> str | None:
        """Return the id of the live fact that supersedes this one, if there is one.

        Once its successor is gone, a fact stands again.
        """
        found = self._store.version(fact.superseded_by) if fact.superseded_by else None
        return found.fact.id if found and found.is_live_at(self._now) else None

    def _age(self, id: str) -> tuple[int, int]:
        """Return a key that sorts newer facts first.

        It uses the fact's own date, or else the time when it was last said or confirmed.
        """
        version = self.standing(id)
        assert version
        stamp = self._store.last_stated(id) or version.stamp
        said = stamp // 10**6
        dated = times.seconds(version.fact.at) if version.fact.at else said
        # A fact dated to the day on which it was said is as new as that moment, not as midnight.
        return -(said if 0 <= said - dated < 86_400 else dated), -stamp

    def _find(self, around: str | None) -> list[Conflict]:
        """Find the conflicts of the fact with the id `around`, or all of them for None."""
        store = self._store
        with store.guard():
            said = [each for each in store.cognition.claims(around) if self.standing(each.fact)]
            merges = [
                frozenset((id, variant))
                for id, variants in store.variants.items()
                for variant in variants
                if around in (None, id, variant) and self.standing(id) and self.standing(variant)
            ]
            found = [Clash(ids, "merge") for ids in merges if not self._is_settled(ids)]
            found += (c for c in clashes(said, self._is_settled) if c.facts not in merges)
            wanted = (clash for clash in found if around is None or around in clash.facts)
            groups = [(sorted(sorted(ids), key=self._age), kind) for ids, kind in wanted]
            return [Conflict(ids, kind, store.scope, self._facts(ids)) for ids, kind in groups]

    def _facts(self, ids: Iterable[str]) -> list[Fact]:
        return [version.fact for version in map(self.standing, ids) if version]

    def _is_settled(self, ids: frozenset[str]) -> bool:
        """Return whether someone has said that these facts all hold, in their present words."""
        facts = self._facts(ids)
        return all(fact.settled and conflict_key(facts) in fact.settled for fact in facts)


def conflict_key(facts: Iterable[Fact]) -> str:
    """Hash the words of some facts, so that "both hold" lapses when one is reworded."""
    said = sorted([fact.content, *fact.claims] for fact in facts)
    return hashlib.sha256(json.dumps(said).encode()).hexdigest()[:12]
