"""The items of a review that are about facts: doubts, conflicts and duplicates."""

from collections.abc import Iterable, Iterator, Sequence

from glia_workers.core.model.doubt import DOUBTFUL
from glia_workers.core.model.fact import Fact
from glia_workers.core.recall.views.duplicates import near_duplicates
from glia_workers.core.recall.views.review import remedies
from glia_workers.core.recall.views.review.items import Remedy, ReviewedFact, ReviewItem, item_id
from glia_workers.core.recall.views.review.material import Material

KINDS = ("doubt", "conflict", "duplicate")
# Urgency is the chance that an agent is misled. For a doubtful fact, that is its doubt.
_CONFLICT, _DUPLICATE = 0.8, 0.25
_UNUSED = 0.85  # the factor for a fact that is neither pinned nor used; it rises to 1 with use
_MUCH_USED = 10  # uses
_MOST_NAMED = 5  # facts of one conflict that get a remedy of their own
_REASONS = {
    "negation": "one denies the other",
    "value": "they give different values",
    "chain": "together they do not add up",
    "merge": "both sides of a git merge changed it",
}


def doubts(material: Material) -> Iterator[ReviewItem]:
    """Yield each doubtful fact, unless its doubt comes from a newer fact: that is a conflict."""
    for fact in material.facts.values():
        if fact.doubt >= DOUBTFUL and not _is_doubted_for_an_update(fact, material):
            ways = [remedies.confirm(fact), remedies.replace(fact), remedies.retire(fact)]
            yield from _item("doubt", [fact], fact.doubt, fact.doubt_reason or "", ways)


def conflicts(material: Material) -> Iterator[ReviewItem]:
    """Yield the facts that cannot all hold, and each that a newer one seems to replace."""
    for older in material.facts.values():
        scope = older.scope
        for conflict in material.reader.annotator.conflicts[scope].of(older.id):
            if conflict.ids[-1] == older.id:  # the oldest stands for them all
                facts = [f for id in reversed(conflict.ids) if (f := material.fact(scope, id))]
                if len(facts) == len(conflict.ids):
                    reason = _REASONS[conflict.kind]
                    yield from _item("conflict", facts, _CONFLICT, reason, _for_conflict(facts))
        is_guessed = older.updated_by and older.updated_by not in older.conflicts
        if is_guessed and (newer := material.fact(scope, older.updated_by or "")):
            pair, reason = [older, newer], "the newer seems to replace the older"
            yield from _item("conflict", pair, _CONFLICT, reason, _for_conflict(pair))


def duplicates(material: Material) -> Iterator[ReviewItem]:
    """Yield the pairs of facts that say nearly the same."""
    for scope, updates in material.reader.annotator.updates.items():
        with updates.store.guard():
            pairs = near_duplicates(updates, material.only.facts if material.only else None)
        for pair in pairs:
            kept, spare = (material.fact(scope, id) for id in pair.ids)
            if kept and spare:
                ways = [
                    remedies.supersede(spare, kept, "merge", f"keep only {kept.id}"),
                    remedies.both_hold(spare, kept, "they differ in something that matters"),
                ]
                reason = "they say nearly the same"
                yield from _item("duplicate", [spare, kept], _DUPLICATE, reason, ways)


def dismissal(kind: str, facts: Iterable[Fact | ReviewedFact], reason: str) -> str:
    """Return the mark that an item's first fact gets when the item is dismissed.

    It lapses if a fact is reworded, or is doubted for another reason.
    """
    said = sorted(fact.content for fact in facts)
    return item_id("dismissed", kind, reason if kind == "doubt" else "", *said)


def _is_doubted_for_an_update(fact: Fact, material: Material) -> bool:
    update = material.reader.annotator.updates[fact.scope].of(fact) if fact.updated_by else None
    return bool(update and update.doubt.reason == fact.doubt_reason)


def _for_conflict(facts: Sequence[Fact]) -> list[Remedy]:
    """Return the remedies for facts that conflict, which are given oldest first."""
    older, newer = facts[0], facts[-1]
    if len(facts) > 2:
        each = [remedies.retire(fact, f"{fact.id} is wrong") for fact in facts[:_MOST_NAMED]]
        return [*each, remedies.both_hold(older, newer, "they all hold")]
    return [
        _prefer(newer, older, "keep_newer"),
        _prefer(older, newer, "keep_older"),
        remedies.both_hold(older, newer, "both hold"),
    ]


def _prefer(right: Fact, wrong: Fact, verdict: str) -> Remedy:
    meaning = f"only {right.id} holds"
    if right.is_shared:
        return remedies.supersede(wrong, right, verdict, meaning)
    return remedies.retire(wrong, meaning)  # a local fact can supersede nothing


def _item(
    kind: str, facts: Sequence[Fact], chance: float, reason: str, ways: list[Remedy]
) -> Iterator[ReviewItem]:
    """Yield the item for some facts, unless it was dismissed."""
    mark, first = dismissal(kind, facts, reason), facts[0]
    if any(mark in fact.settled for fact in facts):
        return
    id = first.id if kind == "doubt" else item_id(kind, first.scope, *sorted(f.id for f in facts))
    use = max(1 if fact.pinned else min(fact.uses / _MUCH_USED, 1) for fact in facts)
    yield ReviewItem(
        id,
        kind,
        round(chance * (_UNUSED + (1 - _UNUSED) * use), 3),
        reason,
        first.content,
        first.scope,
        [_reviewed(fact) for fact in facts],
        remedies=[*ways, remedies.dismiss(id, first.scope)],
    )


def _reviewed(fact: Fact) -> ReviewedFact:
    at = fact.at or fact.learned_at
    return ReviewedFact(fact.id, fact.content, at, fact.revision, fact.about, fact.doubt)
