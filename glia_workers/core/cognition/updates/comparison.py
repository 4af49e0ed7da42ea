"""The rules by which two texts are compared, sentence by sentence and clause by clause."""

from itertools import product

from glia_workers.core.cognition.updates import amounts, endings, values
from glia_workers.core.cognition.updates import lexicon as lex
from glia_workers.core.cognition.updates.difference import Difference, of_words
from glia_workers.core.cognition.updates.statement import Clause, Statement, statements
from glia_workers.core.cognition.updates.verdict import Verdict
from glia_workers.core.cognition.updates.words import SUBJECT, VERB

# Prepositions that a rewording must keep, since the meaning turns on them.
_DECISIVE = lex.CONDITIONS | {"before", "above", "below", "off"}
_LONGEST_NOTE = 4  # words: so short a clause needs no verb, as "timeout 30 s" does not


def compare(older: str, newer: str) -> Verdict:
    """Return the strongest verdict on any sentence of an older text and any of a newer one."""
    olds, news = statements(older), statements(newer)
    if not olds or not news:
        return Verdict.APART
    if len(olds) == len(news) and all(map(_is_reworded, olds, news)):
        return Verdict.REWORDED
    updates = (
        _update(old, new, leans=bool(first or second))
        for (first, old), (second, new) in product(enumerate(olds), enumerate(news))
    )
    return max(updates) or _resemblance(olds[0], news[0])


def _update(old: Statement, new: Statement, *, leans: bool) -> Verdict:
    """Return how one sentence updates another, or APART if it evidently does not.

    A sentence or clause that is not the first `leans` on those before it for its subject, so it
    must have more in common with the other.
    """
    if any(endings.gives_up(old, new, retired) for retired in new.retired):
        return Verdict.RETIRED
    if amounts.changes_constant(old, new):
        return Verdict.CHANGED
    for (first, before), (second, after) in product(enumerate(old.clauses), enumerate(new.clauses)):
        if first and second and _differ(old.clauses[0], new.clauses[0]):
            continue  # as in "Staging: 2 replicas" and "Production: 6 replicas"
        if not (_stands_alone(before, old) and _stands_alone(after, new)):
            continue
        if len(before.stems & after.stems) < 2 and (leans or first or second):
            continue
        difference = Difference(before, after)
        if verdict := _update_of_clause(difference, new):
            return verdict
    return Verdict.APART


def _stands_alone(clause: Clause, statement: Statement) -> bool:
    """Return whether a clause says something by itself: with a verb, or as a note of few words."""
    return clause.is_sentence or len(statement.words) <= _LONGEST_NOTE


def _differ(old: Clause, new: Clause) -> bool:
    difference = Difference(old, new)
    return bool(difference.old.own and difference.new.own)


def _update_of_clause(difference: Difference, newer: Statement) -> Verdict:
    old, new = difference.old.clause, difference.new.clause
    if old.is_denied != new.is_denied:
        return Verdict.DENIED if endings.denies(difference, newer.tells_change) else Verdict.APART
    if old.is_denied or newer.adds:
        return Verdict.APART
    if endings.does_without(difference):
        return Verdict.DENIED
    is_changed = amounts.changes_amount(difference, newer.tells_change)
    return (
        Verdict.CHANGED if is_changed or values.changes_value(difference, newer) else Verdict.APART
    )


def _resemblance(old: Statement, new: Statement) -> Verdict:
    """Return whether two sentences have one subject, though neither evidently updates the other."""
    given_up = [word for retired in new.retired for word in retired.old]
    difference = of_words(old.words, [*new.words, *given_up])
    before, after = difference.old, difference.new
    if not any(word.part != VERB and not word.amount for word in before.shared):
        return Verdict.APART
    is_subject = any(word.part == SUBJECT for word in (*before.shared, *after.shared))
    if (difference.shared < 2 and not is_subject) or difference.has_other_case:
        return Verdict.APART
    first, second = old.clauses[0], new.clauses[0] if new.clauses else Clause(given_up)
    is_parallel = first.verb == second.verb and not new.tells_change
    if is_parallel and (difference.has_other_subject or difference.has_other_qualifier):
        return Verdict.APART
    topics = min(sum(word.part != VERB for word in side.shared) for side in (before, after))
    kinds = [{word.kind for word in side.own if word.kind} for side in (before, after)]
    is_at_odds = bool(kinds[0] & kinds[1]) or first.is_denied != second.is_denied
    may_update = (is_at_odds or new.tells_change) and not new.adds
    if difference.has_other_subject and (topics < 2 or _overlap(first, second)):
        is_renamed = _is_rephrased(first, second) or (new.tells_change and topics >= 2)
        return Verdict.MAY_UPDATE if may_update and is_renamed else Verdict.APART
    return Verdict.MAY_UPDATE if may_update else Verdict.SAME_SUBJECT


def _overlap(old: Clause, new: Clause) -> bool:
    """Return whether two subjects share a word, as "the search index" and "the search page" do."""
    return not {word.stem for word in old.subject}.isdisjoint(word.stem for word in new.subject)


def _is_rephrased(old: Clause, new: Clause) -> bool:
    """Return whether one subject ends as the other starts: "a typical ride" and "ride times"."""
    if not (old.subject and new.subject):
        return False
    return any(a.subject[0].stem == b.subject[-1].stem for a, b in ((old, new), (new, old)))


def _is_reworded(old: Statement, new: Statement) -> bool:
    """Return whether two sentences say the same, give or take order, grammar and synonyms."""
    if not (old.is_whole and new.is_whole) or _form(old) != _form(new):
        return False
    difference = of_words(old.words, new.words)
    before, after = difference.old, difference.new
    if not difference.shared or before.nouns or after.nouns:
        return False
    if amounts.disputed(before, after) or amounts.disputed(after, before):
        return False
    is_turned = difference.has_other_case or difference.has_swapped_roles
    return not is_turned and len(difference.verbs) < 2 and amounts.measure_the_same(difference)


def _form(statement: Statement) -> object:
    """Return what a rewording must keep beside the words that carry meaning."""
    return (
        [(each.is_denied, each.is_open and bool(each.verb)) for each in statement.clauses],
        statement.is_exclusive,
        [{word.stem for word in retired.old} for retired in statement.retired],
        {word.after for word in statement.words} & _DECISIVE,
        {word.bound for word in statement.words if word.bound},
    )
