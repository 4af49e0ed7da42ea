"""Whether a newer clause gives another amount for what an older one measures."""

import re
from fractions import Fraction

from glia_workers.core.cognition.updates import lexicon as lex
from glia_workers.core.cognition.updates.difference import Difference, Side, of_words
from glia_workers.core.cognition.updates.statement import Statement
from glia_workers.core.cognition.updates.words import SUBJECT, VERB, Word

_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
_IN_PARTS = ("#version", "#date")  # the kinds whose amount is a list of parts, and not two readings
_OF_MANY_VERSIONS = lex.MANY_VALUED - lex.stems("require")


def agree(one: Word, other: Word) -> bool:
    """Return whether two amounts are the same. One without a unit agrees with the same number."""
    if one.kind != other.kind:
        is_bare = bool({one.kind, other.kind} & {"#", "#version"})
        numbers = _NUMBER.findall(one.text)
        return is_bare and bool(numbers) and numbers == _NUMBER.findall(other.text)
    pairs = [a == b for a, b in zip(one.amount, other.amount, strict=False)]
    return all(pairs) if one.kind in _IN_PARTS else any(pairs)


def disputed(side: Side, other: Side) -> list[Word]:
    """Return a side's own amounts, without those that agree with one of the other side's."""
    return [one for one in side.amounts if not any(agree(one, each) for each in other.amounts)]


def changes_constant(old: Statement, new: Statement) -> bool:
    """Return whether one sentence sets a constant, and the other explains another value of it."""
    for setting, explaining in ((old, new), (new, old)):
        named = {word.stem for word in setting.words if word.part == SUBJECT} | {setting.constant}
        if explaining.constant and explaining.constant in named:
            difference = of_words(old.words, new.words)
            before, after = difference.old, difference.new
            is_one_each = len(disputed(before, after)) == len(disputed(after, before)) == 1
            return is_one_each and not difference.has_other_case
    return False


def changes_amount(difference: Difference, tells_change: bool) -> bool:
    """Return whether two clauses give different amounts for the same measure of the same thing."""
    old, new = difference.old, difference.new
    before, after = disputed(old, new), disputed(new, old)
    if not any(_exclude(one, other, tells_change) for one in before for other in after):
        return False
    if before[0].kind == "#date" and old.clause.is_past:
        return False  # two occasions
    if len(before) > 1 and len(after) > 1 and not tells_change:
        return False  # one of them probably says which is meant, as in "run 17 scored 0.8"
    if difference.has_other_subject or not measure_the_same(difference):
        return False
    rests = [_without_units(side, other) for side, other in ((old, new), (new, old))]
    rests[0] = old.without_head(rests[0])
    if new.is_narrowed_by(rests[1]) or (old.is_narrowed_by(rests[0]) and not tells_change):
        return False
    is_one_version = before[0].kind == "#version" and not before[0].bound
    if is_one_version and not tells_change and old.clause.verb in _OF_MANY_VERSIONS:
        return False
    return not any(rests) or (difference.shared >= 2 and not all(rests))


def measure_the_same(difference: Difference) -> bool:
    """Return whether two clauses may measure the same, going by their verbs and nouns."""
    if all(
        any(word.stem in lex.ATTRIBUTE_NOUNS and word.part != VERB for word in side.own)
        for side in (difference.old, difference.new)
    ):
        return False  # "the batch size" and "the batch count"
    return difference.has_like_verbs


def _exclude(one: Word, other: Word, tells_change: bool) -> bool:
    """Return whether two different amounts exclude each other. A value may lie within a bound."""
    bounds = {one.bound, other.bound}
    if one.kind != other.kind or bounds == {"min", "max"} or one.part == other.part == SUBJECT:
        return False
    if tells_change or (len(bounds) == 1 and bounds != {"about"}):
        return True
    if "about" in bounds:
        return False
    bound, exact = (one, other) if one.bound else (other, one)
    limit, value = ([Fraction(part) for part in word.amount] for word in (bound, exact))
    return value > limit if bound.bound == "max" else value < limit


def _without_units(side: Side, other: Side) -> list[Word]:
    """Return a side's own nouns, without those that it counts if the other counts nothing else."""

    def counted(each: Side) -> list[Word]:
        phrases = {word.phrase for word in each.amounts if word.kind == "#"}
        is_alone = not any(word.phrase in phrases for word in each.shared)
        return [word for word in each.nouns if is_alone and word.phrase in phrases]

    is_bare = not counted(other) and not other.qualifiers(other.amounts)
    return [word for word in side.nouns if not (is_bare and word in counted(side))]
