"""Learning a fact: create it, update it, or confirm what is already known."""

from dataclasses import dataclass, replace
from itertools import count

from glia_workers.core.model import branch_work, rules, ties
from glia_workers.core.model.fact import ADDED_FIELDS, Draft, Fact, ForeignDraft
from glia_workers.core.model.glyph_builder import generated_id
from glia_workers.core.mutations.facts import Mutation
from glia_workers.core.store.facts.records import LATE, FactChange, Version
from glia_workers.core.store.facts.snapshot import FactSnapshot


def target(draft: Draft) -> str:
    """Return the id that a draft will have, unless a fact already says the same."""
    return draft.id or generated_id(draft.likeness)


@dataclass(frozen=True, slots=True)
class Learn(Mutation):
    """The mutation that creates a fact from a draft, or updates or confirms one that exists."""

    draft: Draft
    # An imported line is the whole fact, and importing it again is no confirmation.
    imported: bool = False
    if_revision: int | None = None  # 0 asks that there be no such fact

    def prepare(self, snapshot: FactSnapshot) -> FactChange:
        change = self._change(snapshot)
        # An import is no sign that time has passed for the facts that were there.
        return replace(change, is_activity=bool(change.version) and not self.imported)

    def _change(self, snapshot: FactSnapshot) -> FactChange:
        """Decide what the draft does to the store, and prepare that."""
        draft = self.draft
        id, old = self._find_fact(snapshot)
        live = old if old and old.is_live_at(self.stamp) else None
        if self.if_revision not in (None, live.fact.revision if live else 0):
            return self.leave(snapshot, id, old, "conflict")
        fact = self._merged(live.fact) if live else draft.as_fact(id)
        if live and not (draft.id and self.imported and draft.ties):
            fact = replace(fact, ties=self._ties(live.fact, fact))
        if live and not self.imported:
            fact = replace(fact, work=self._work(live.fact, fact))
        differs = not (old and old.live) or fact.record() != old.fact.record()
        # Across queues, or after a retry, the later stamp wins.
        if old and differs and self.stamp < old.stamp and (draft.id or not live):
            change = self.leave(snapshot, id, old, LATE)
            return replace(change, event=LATE, recorded=fact)
        if self.imported and not differs:
            return self.leave(snapshot, id, old, "unchanged")
        if live is None:
            return self.advance(snapshot, old, fact, "created")
        renewed = {name: getattr(live.fact, name) for name in ("anchors", "expires", *ADDED_FIELDS)}
        comparable = replace(fact, **renewed)
        says_more = comparable.record() != live.fact.record()
        confirms = not self.imported and not (draft.id and says_more)
        confirmations = live.fact.confirmations + (1 if confirms else 0)
        if fact.content != live.fact.content:
            confirmations = 0
        fact = replace(fact, confirmations=confirmations)
        return self.advance(snapshot, old, fact, "confirmed" if confirms else "updated")

    def _work(self, old: Fact, new: Fact) -> list[str]:
        """Return the branch's work that a fact is about, now that it is stated again."""
        if (old.content, old.about) == (new.content, new.about):
            return branch_work.restated(old, self.draft)
        return self.draft.work or []

    def _ties(self, old: Fact, new: Fact) -> list[str]:
        """Return the ties of a fact that is stated again. Those for other code or text go."""
        kept = old.ties if old.about == new.about else []
        return ties.renewed(new.content, kept, self.draft.ties or ())

    def _find_fact(self, snapshot: FactSnapshot) -> tuple[str, Version | None]:
        """Return the id that the draft is for, and the fact that has that id, if any."""
        draft = self.draft
        if draft.id:
            return draft.id, snapshot.version(draft.id)
        alike = snapshot.with_likeness(draft.likeness)
        if same := next((v for v in alike if v.is_live_at(self.stamp)), None):
            return same.fact.id, same
        # The id for this text may since have been given other text, which must not be overwritten.
        again = {version.fact.id for version in alike}
        ids = (generated_id(draft.likeness, attempt) for attempt in count())
        id = next(id for id in ids if id in again or snapshot.version(id) is None)
        return id, snapshot.version(id)

    def _merged(self, old: Fact) -> Fact:
        """Return a live fact as the draft leaves it."""
        draft = self.draft
        if draft.id and isinstance(draft, ForeignDraft):
            return _imported_again(draft, old)
        if draft.id and self.imported:
            return draft.as_fact(old.id)
        if draft.id:
            fact = draft.over(old)
            if fact.content != old.content:  # what was said of the old text goes with it
                fact = draft.over(replace(old, claims=[], superseded_by=None, settled=[]))
            if (fact.content, fact.about) != (old.content, old.about):
                return fact
            fact = replace(fact, branch=old.branch, commit=old.commit)
        else:
            # Saying the same again may add to what is known of a fact, and takes nothing away.
            fact = replace(
                Draft(**old.record()).over(draft.over(old)),
                tags=list(dict.fromkeys([*old.tags, *(draft.tags or ())])),
                links=list(dict.fromkeys([*old.links, *(draft.links or ())])),
                expires=draft.expires or old.expires,
                branch=old.branch,
                commit=old.commit,
            )
        if not self.imported:  # to say it again is to say that it holds after all
            fact = replace(fact, superseded_by=None)
        return replace(fact, anchors=sorted({*old.anchors, *(draft.anchors or ())}))


def _imported_again(draft: ForeignDraft, old: Fact) -> Fact:
    """Return a fact with what its origin says today, and with what was added to it here."""
    if draft.content != old.content:
        old = replace(old, claims=[], superseded_by=None, settled=[])
    if rules.TAG in old.tags:  # a rule's globs are its note's to give, and to take away
        is_rule = rules.TAG in (draft.tags or ())
        old = replace(old, about=None, tags=[t for t in old.tags if is_rule or t != rules.TAG])
    return replace(
        draft.over(old),
        tags=list(dict.fromkeys([*old.tags, *(draft.tags or ())])),
        links=list(dict.fromkeys([*old.links, *(draft.links or ())])),
    )
