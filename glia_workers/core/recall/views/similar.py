"""The stored facts that may be about the same thing as one that was just learned."""

from glia_workers.core.cognition.updates.screening import may_repeat, may_update
from glia_workers.core.cognition.updates.verdict import Verdict, compare
from glia_workers.core.model.fact import Fact
from glia_workers.core.recall.annotate.updates import LASTING, Updates
from glia_workers.core.store.facts import wordings
from glia_workers.core.store.facts.records import Similar

_MOST = 3
_RELATIONS = ("updates", "repeats", "resembles")  # in the order in which they are listed


def similar(fact: Fact, updates: Updates) -> list[Similar]:
    """Return up to three facts that stand: any that it updates or repeats, then the most alike."""
    groups = [g for g in updates.conflicts.of(fact.id) if g.kind in ("value", "negation")]
    rivals = {other.id: other.content for group in groups[:_MOST] for other in group.facts}
    texts = {**rivals, **{each.id: each.content for each in _most_alike(fact, updates)}}
    texts.pop(fact.id, None)
    guesses = {id: "updates" if id in rivals else _relation(texts[id], fact) for id in texts}
    found: list[Similar] = []
    for id in sorted(texts, key=lambda id: _RELATIONS.index(guesses[id])):
        if len(found) < _MOST and (version := updates.conflicts.standing(id)):
            is_meant = updates.are_comparable(version.fact, fact)
            found.append(Similar(id, texts[id], guesses[id] if is_meant else "resembles"))
    return found


def _most_alike(fact: Fact, updates: Updates) -> list[wordings.Wording]:
    """Return the facts that have most of a fact's rare terms, best first."""
    rows = updates.lookalikes.similar(fact.content, prefers_lasting=fact.layer in LASTING)
    texts = wordings.of_glyphs(updates.store.connection, rows)
    return sorted(texts, key=lambda each: rows.index(each.glyph))


def _relation(older: str, fact: Fact) -> str:
    """Return what a fact seems to do to an older text."""
    is_near = may_update(older, fact.content) or may_repeat(older, fact.content)
    if fact.layer not in LASTING or not is_near:
        return "resembles"
    verdict = compare(older, fact.content)
    if verdict.is_update:
        return "updates"
    return "repeats" if verdict == Verdict.REWORDED else "resembles"
