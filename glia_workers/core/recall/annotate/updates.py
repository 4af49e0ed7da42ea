"""Which newer fact evidently updates an older one, worked out when they are read.

This is a guess from their words. It doubts and reorders, and nothing of it is stored.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from glia_workers.core.cognition.updates.screening import is_judged, may_repeat, may_update
from glia_workers.core.cognition.updates.verdict import (
    Verdict,
    compare,
)
from glia_workers.core.model.doubt import Doubt
from glia_workers.core.model.fact import Fact
from glia_workers.core.recall.annotate import chronology, lookalikes
from glia_workers.core.recall.annotate.conflicts import Conflicts
from glia_workers.core.recall.annotate.decisions import ImportedRecords
from glia_workers.core.store.base import Stored
from glia_workers.core.store.facts import wordings
from glia_workers.core.store.facts.snapshot import FactSnapshot

LASTING = ("semantic", "procedural")  # episodes are history, and never replace each other

_DOUBTS = {Verdict.CHANGED: 0.8, Verdict.DENIED: 0.85, Verdict.RETIRED: 0.9}
_LARGE_STORE, _MOST_LOOKED_UP = 5000, 3  # facts; see `Updates.expect`
_QUOTED = 120  # characters of the newer fact in the reason for a doubt
_PERSONAL = re.compile(r"\b(?:I|[Mm]y)\b(?![/.-])")  # such a fact is about its author


class Update(NamedTuple):
    """A newer fact that evidently updates an older one, and by what sign."""

    newer: Fact
    verdict: Verdict

    @property
    def doubt(self) -> Doubt:
        """The doubt that this casts on the older fact."""
        text = " ".join(self.newer.content[: 4 * _QUOTED].split())
        quoted = text if len(text) <= _QUOTED else text[: _QUOTED - 1] + "…"
        return Doubt(_DOUBTS[self.verdict], f"the newer fact {self.newer.id} says: {quoted}")


class Updates:
    """Finds the updates among the facts of one snapshot, and caches them."""

    def __init__(self, store: FactSnapshot, conflicts: Conflicts) -> None:
        self.store, self.conflicts = store, conflicts
        self.records = ImportedRecords(store)
        self._passed_over: set[str] = set()
        self._found: dict[str, Update | None] = {}
        self._said: dict[str, chronology.Said] = {}

    @cached_property
    def lookalikes(self) -> lookalikes.Lookalikes:
        return lookalikes.of(self.store.corpus)

    def expect(self, ranked: Sequence[tuple[int, Stored]]) -> None:
        """Prepare to be asked about a recall's facts, given best first with their positions.

        In a large store only the first few are then looked up, since that takes longer than the
        rest of the recall. The others are still doubted for a conflict.
        """
        if not ranked:
            return
        with self.store.guard():
            glyphs = [glyph for at, glyph in ranked if self.lookalikes.lasting[at]]
            if self.store.corpus.size > _LARGE_STORE:
                self._passed_over = {glyph.id for glyph in glyphs[_MOST_LOOKED_UP:]}
                del glyphs[_MOST_LOOKED_UP:]
            self.lookalikes.expect(glyph.content for glyph in glyphs if is_judged(glyph.content))

    def of(self, fact: Fact) -> Update | None:
        """Return the newest update of a fact, unless someone has said since that the fact holds."""
        if fact.id not in self._found:
            with self.store.guard():
                self._found[fact.id] = self._newest_update(fact) if fact.layer in LASTING else None
        return self._found[fact.id]

    def status(self, fact: Fact) -> tuple[dict[str, object], Doubt | None]:
        """Return a fact's fields that tell what has taken its place, and the doubt from that."""
        successor = self.conflicts.successor(fact)
        if successor == fact.id:
            return {"outdated": True, "superseded_by": None}, Doubt(1.0, "it was marked outdated")
        if successor:
            return {"outdated": True}, Doubt(1.0, f"it was replaced by {successor}")
        fields: dict[str, object] = {"superseded_by": None} if fact.superseded_by else {}
        if update := self.of(fact):
            return {**fields, "updated_by": update.newer.id}, update.doubt
        return fields, self.records.doubt(fact)

    def said(self, fact: Fact) -> chronology.Said:
        """Return when a fact was said."""
        if fact.id not in self._said:
            self._said[fact.id] = chronology.said(self.store, fact)
        return self._said[fact.id]

    def are_comparable(self, one: Fact, other: Fact) -> bool:
        """Return whether two facts may speak of the same thing, whatever their words."""
        if one.layer not in LASTING or other.layer not in LASTING:
            return False
        if (one.about and other.about and one.about != other.about) or self._is_source(one, other):
            return False
        if one.author != other.author and _PERSONAL.search(f"{one.content} {other.content}"):
            return False
        return not self.conflicts.is_settled(frozenset((one.id, other.id)))

    def _later_texts(self, fact: Fact) -> list[wordings.Wording]:
        """Return the few lasting facts that are like this one, and may have been said after it."""
        if fact.id in self._passed_over or not is_judged(fact.content):
            return []
        rows = self.lookalikes.updates(fact.content)
        texts = wordings.of_glyphs(self.store.connection, rows) if len(rows) > 1 else []
        own = next((each for each in texts if each.id == fact.id), None)
        since = own.first_stamp if own and not own.is_dated_otherwise else 0
        return [
            each
            for each in texts
            if each is not own and (each.stamp > since or each.is_dated_otherwise)
        ]

    def _newest_update(self, fact: Fact) -> Update | None:
        text, later = fact.content, self._later_texts(fact)
        verdicts = {o.id: compare(text, o.content) for o in later if may_update(text, o.content)}
        groups = [g for g in self.conflicts.of(fact.id) if g.kind in ("value", "negation")]
        rivals = {id for group in groups for id in group.ids} - {fact.id}
        verdicts |= {id: max(verdicts.get(id, Verdict.CHANGED), Verdict.CHANGED) for id in rivals}
        if not any(v.is_update for v in verdicts.values()) or not self.conflicts.standing(fact.id):
            return None
        repeats = (o for o in later if o.id not in verdicts and may_repeat(text, o.content))
        verdicts |= {other.id: compare(text, other.content) for other in repeats}
        found = [
            Update(version.fact, verdict)
            for id, verdict in sorted(verdicts.items())
            if verdict >= Verdict.REWORDED and (version := self.conflicts.standing(id))
            if self.are_comparable(fact, version.fact)
            if self._comes_after(version.fact, fact, is_rival=id in rivals)
        ]
        # If the last word is a rewording, the fact has been said again since it was updated.
        last = max(found, key=lambda update: self.said(update.newer).last, default=None)
        return last if last and last.verdict.is_update else None

    def _comes_after(self, other: Fact, fact: Fact, *, is_rival: bool) -> bool:
        """Return whether another fact was said after this one was last said to hold."""
        ours, theirs = self.said(fact), self.said(other)
        if ours.confirmed > theirs.stamp:
            return False
        if ours.came_with(theirs):  # only the words can tell
            return compare(fact.content, other.content) > compare(other.content, fact.content)
        # Confirming one of two facts that contradict each other turns the doubt on the other.
        return theirs.first > ours.first or (is_rival and theirs.confirmed > ours.stamp)

    @staticmethod
    def _is_source(one: Fact, other: Fact) -> bool:
        return one.distilled_from == other.id or other.distilled_from == one.id
