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
    ids: list[str]  # newest first
    kind: str  # negation, value, chain, or merge: both sides of a git merge changed the fact
    scope: str
    facts: list[Fact]


class Conflicts:
    def __init__(self, store: FactSnapshot) -> None:
        self._store = store
        self._now = time.time_ns() // 1000
        self._versions: dict[str, Version | None] = {}
        self._by_fact: dict[str, list[Conflict]] = {}
        self._is_whole = False

    def of(self, id: str) -> list[Conflict]:
        if id not in self._by_fact and not self._is_whole:
            self._by_fact[id] = [found for found in self._found(id) if id in found.ids]
        return self._by_fact.get(id, [])

    def all(self) -> list[Conflict]:
        """Newest first. Afterwards `of` reads nothing."""
        found = sorted(self._found(None), key=lambda c: [self.age(id) for id in c.ids])
        self._by_fact, self._is_whole = {}, True
        for conflict in found:
            for id in conflict.ids:
                self._by_fact.setdefault(id, []).append(conflict)
        return found

    def standing(self, id: str) -> Version | None:
        """A fact that is neither gone nor superseded."""
        if id not in self._versions:
            found = self._store.version(id)
            stands = found and found.is_live_at(self._now) and not self.successor(found.fact)
            self._versions[id] = found if stands else None
        return self._versions[id]

    def successor(self, fact: Fact) -> str | None:
        """Once that is gone, the fact stands again."""
        found = self._store.version(fact.superseded_by) if fact.superseded_by else None
        return found.fact.id if found and found.is_live_at(self._now) else None

    def age(self, id: str) -> tuple[int, int]:
        """Less for the newer: by its own date, or else by when it was last said or confirmed."""
        version = self.standing(id)
        assert version
        stamp = self._store.last_said(id) or version.stamp
        said, at = stamp // 10**6, version.fact.at
        is_dated = at and not 0 <= said - times.seconds(at) < 86_400  # "today" is not midnight
        return -(times.seconds(at) if at and is_dated else said), -stamp

    def _found(self, around: str | None) -> list[Conflict]:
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
            groups = [(sorted(sorted(ids), key=self.age), kind) for ids, kind in wanted]
            return [Conflict(ids, kind, store.scope, self._facts(ids)) for ids, kind in groups]

    def _facts(self, ids: Iterable[str]) -> list[Fact]:
        return [version.fact for version in map(self.standing, ids) if version]

    def _is_settled(self, ids: frozenset[str]) -> bool:
        facts = self._facts(ids)
        return all(fact.settled and conflict_key(facts) in fact.settled for fact in facts)


def conflict_key(facts: Iterable[Fact]) -> str:
    """Of their words, so that "both hold" lapses when either is reworded."""
    said = sorted([fact.content, *fact.claims] for fact in facts)
    return hashlib.sha256(json.dumps(said).encode()).hexdigest()[:12]
