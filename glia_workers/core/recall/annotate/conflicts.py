"""The facts of one store that cannot all hold, worked out when they are read."""

import hashlib
import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from glia_workers.core.cognition.consistency import Clash, FactClaim, clashes
from glia_workers.core.model.fact import Fact
from glia_workers.core.store.facts.records import Version
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.text import times

_MOST_RIVALS = 10  # that one fact names; a list of a cycle's facts would otherwise be quadratic


@dataclass(frozen=True, slots=True)
class Conflict:
    """A group of facts that cannot all hold."""

    ids: list[str]  # newest first
    kind: str  # negation, value, chain, or merge: both sides of a git merge changed the fact
    scope: str
    facts: list[Fact]


class _Component(NamedTuple):
    """The claims about some keys that relations join, and the clashes among them."""

    values: dict[str, list[FactClaim]]  # the newest claims of each key, other than relations
    clashes: dict[str, list[Clash]]  # by the id of each fact that is in one


class Conflicts:
    """Finds the conflicts in one snapshot of a fact store, and caches them."""

    def __init__(
        self, store: FactSnapshot, unmerged: Callable[[Fact], str | None] = lambda _: None
    ) -> None:
        """A fact that is `unmerged` contradicts and replaces none of this checkout's facts."""
        self._unmerged = unmerged
        self._store = store
        self._now = time.time_ns() // 1000
        self._versions: dict[str, Version | None] = {}
        self._ages: dict[str, tuple[int, int]] = {}
        self._components: dict[str, _Component] = {}  # by each of their keys
        self._described: dict[Clash, Conflict] = {}
        self._by_fact: dict[str, list[Conflict]] = {}
        self._has_found_all = False

    def of(self, id: str) -> list[Conflict]:
        """Return the conflicts that a fact is in."""
        if id not in self._by_fact and not self._has_found_all:
            with self._store.guard():
                merges = self._merges.get(id, [])
                self._by_fact[id] = self._describe([*merges, *self._clashes_of(id)])
        return self._by_fact.get(id, [])

    def rivals(self, id: str) -> list[str]:
        """Return the ids of the first few facts that a fact conflicts with."""
        found: dict[str, None] = {}
        for other in (other for group in self.of(id) for other in group.ids if other != id):
            found[other] = None
            if len(found) == _MOST_RIVALS:
                break
        return list(found)

    def all(self) -> list[Conflict]:
        """Return every conflict, newest first. Afterwards `of` reads nothing from the store."""
        with self._store.guard():
            merges = [clash for some in self._merges.values() for clash in some]
            found = self._describe([*merges, *self._clashes(self._store.cognition.claims())])
        found.sort(key=lambda conflict: [self._age(id) for id in conflict.ids])
        self._by_fact, self._has_found_all = {}, True
        for conflict in found:
            for id in conflict.ids:
                self._by_fact.setdefault(id, []).append(conflict)
        return found

    def standing(self, id: str) -> Version | None:
        """Return a fact's version, or None if it is gone, expired, superseded or unmerged."""
        if id not in self._versions:
            found = self._store.version(id)
            stands = found and found.is_live_at(self._now) and not self.successor(found.fact)
            self._versions[id] = (
                found if found and stands and not self._unmerged(found.fact) else None
            )
        return self._versions[id]

    def successor(self, fact: Fact) -> str | None:
        """Return the id of the live fact that supersedes this one, if there is one.

        Once its successor is gone, a fact stands again. One that is outdated, with nothing in its
        place, is its own successor.
        """
        found = self._store.version(fact.superseded_by) if fact.superseded_by else None
        if not found or not found.is_live_at(self._now):
            return None
        return None if self._unmerged(found.fact) and not self._unmerged(fact) else found.fact.id

    def _age(self, id: str) -> tuple[int, int]:
        """Return a key that sorts newer facts first.

        It uses the fact's own date, or else the time when it was last said or confirmed.
        """
        if id not in self._ages:
            version = self.standing(id)
            assert version
            stamp = self._store.last_stated(id) or version.stamp
            said = stamp // 10**6
            dated = times.seconds(version.fact.at) if version.fact.at else said
            # A fact dated to the day on which it was said is as new as that moment, not midnight.
            self._ages[id] = -(said if 0 <= said - dated < 86_400 else dated), -stamp
        return self._ages[id]

    @cached_property
    def _merges(self) -> dict[str, list[Clash]]:
        """The open conflicts that git merges left, by the id of each of their facts."""
        pairs = (
            frozenset((id, variant))
            for id, variants in self._store.variants.items()
            for variant in variants
            if self.standing(id) and self.standing(variant)
        )
        return _by_id(Clash(ids, "merge") for ids in pairs if not self.is_settled(ids))

    def _clashes_of(self, id: str) -> list[Clash]:
        """Return the clashes between one fact's claims and those of others."""
        found = []
        own = self._store.cognition.claims_of(id)
        for key in dict.fromkeys(each.claim.key for each in own):
            component = self._component(key)
            found += component.clashes.get(id, [])
            newest = component.values.get(key, [])
            values = (each for each in own if each.claim.keys == (key,))
            if older := [each for each in values if each not in newest]:
                found += (c for c in self._clashes([*newest, *older]) if id in c.facts)
        return found

    def _component(self, key: str) -> _Component:
        """Return the component that a key is in. Each is worked out once, for all of its facts."""
        if key not in self._components:
            said = self._store.cognition.claims_around(key)
            component = _Component(defaultdict(list), _by_id(self._clashes(said)))
            for each in said:
                if not each.claim.other:
                    component.values[each.claim.key].append(each)
            keys = [key, *(other for each in said for other in each.claim.keys)]
            self._components |= dict.fromkeys(keys, component)
        return self._components[key]

    def _clashes(self, said: Sequence[FactClaim]) -> list[Clash]:
        """Return the unsettled clashes among the claims of those facts that still stand."""
        return clashes([each for each in said if self.standing(each.fact)], self.is_settled)

    def _describe(self, found: Iterable[Clash]) -> list[Conflict]:
        """Return one conflict for each set of facts, with the kind of its first clash."""
        distinct: dict[frozenset[str], Conflict] = {}
        for clash in found:
            if clash not in self._described:
                ids = sorted(sorted(clash.facts), key=self._age)
                conflict = Conflict(ids, clash.kind, self._store.scope, self._facts(ids))
                self._described[clash] = conflict
            distinct.setdefault(clash.facts, self._described[clash])
        return list(distinct.values())

    def _facts(self, ids: Iterable[str]) -> list[Fact]:
        return [version.fact for version in map(self.standing, ids) if version]

    def is_settled(self, ids: frozenset[str]) -> bool:
        """Return whether someone has said that these facts all hold, in their present words."""
        facts = self._facts(ids)
        if not all(fact.settled for fact in facts):
            return False
        key = conflict_key(facts)
        return all(key in fact.settled for fact in facts)


def _by_id(found: Iterable[Clash]) -> dict[str, list[Clash]]:
    """Return the clashes that each fact is in, by its id."""
    by_id: dict[str, list[Clash]] = defaultdict(list)
    for clash in found:
        for id in clash.facts:
            by_id[id].append(clash)
    return by_id


def conflict_key(facts: Iterable[Fact]) -> str:
    """Hash the words of some facts, so that "both hold" lapses when one is reworded."""
    said = sorted([fact.content, *fact.claims] for fact in facts)
    return hashlib.sha256(json.dumps(said).encode()).hexdigest()[:12]
