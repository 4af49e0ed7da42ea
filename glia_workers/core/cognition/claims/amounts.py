"""Claims that give an attribute its one amount or version."""

import re
from collections.abc import Iterator

from glia_workers.core.cognition.claims import lexicon as lex
from glia_workers.core.cognition.claims import quantities
from glia_workers.core.cognition.claims.claim import Claim
from glia_workers.core.cognition.claims.clauses import MANY_VALUED, Clause, Words, base, key, stems
from glia_workers.core.cognition.claims.names import is_a_name
from glia_workers.core.cognition.claims.quantities import Quantity

_BOUNDS = {
    "<=": ("at most", "up to", "under", "below", "within", "less than", "fewer than"),
    ">=": ("at least", "over", "above", "more than", "longer than", "greater than"),
}
# Next to one of these words, an amount is not the one exact value.
_ESTIMATES = {"about", "around", "between", "or", "and", "~", "only", "extra", "more", "first"}
# "The size limit is 5 MB" says no more than "the limit is 5 MB".
_NAMES_OF_SORTS = {
    "#bytes": {"size"},
    "#frequency": {"speed", "rate", "frequency"},
    "#time": {"duration", "period", "time", "delay"},
    "#period": {"frequency", "schedule"},
    "#": {"count", "number"},
}
_VERSION = re.compile(r"v?([0-9]{1,9}(?:\.[0-9]{1,9})*)(?:\.x)?")
# Subjects that may run on several versions at once.
_SEVERAL_VERSIONS = stems(["tests", "CI", "matrix", "suite"])
_ONWARDS = {"newer", "later", "higher", "above"}
_NO_LABELS = lex.PREPOSITIONS | lex.ADVERBS | {"version"}  # these name no product
# After one of these words, a number is not a version.
_OTHER_LABELS = (lex.NUMBERED - {"version"}) | lex.MONTHS.keys()
_BEFORE_A_VALUE = {"", "be", "to", "at", "on", "of", "most", "least", "than", "under", "over"}


def amounts(clause: Clause) -> Iterator[Claim]:
    """Yield the claims of a clause that states one amount or version.

    The same amount may be claimed under several keys, one for each way to word its attribute.
    """
    rest = clause.rest
    found = list(quantities.found_in(rest))
    if version := _version(clause):
        yield version
        return
    # Any amount after the first must only narrow it, as in "30 seconds for 2 replicas".
    if not found or any(rest[q.start - 1] not in ("for", "on", "in") for q in found[1:]):
        return
    amount, before, after = found[0], rest[: found[0].start], rest[found[0].end :]
    if _ESTIMATES.intersection([*before[-1:], *after[:1]]) or not _is_a_value(clause, amount):
        return
    sign, phrase = _bound(before)
    before = before[: len(before) - len(phrase)]
    before = before[:-1] if before[-1:] == ["after"] else before
    words = [*clause.subject, clause.verb, *before, *after]
    if clause.verb in ("finishes", "completes") and amount.sort == "#time":
        words.remove(clause.verb)
    if "after" in rest[amount.start - 1 : amount.start]:  # deleted after a week, kept for a week
        words = ["kept" if lex.SYNONYMS.get(word) == "delete" else word for word in words]
    if sign != "=" and not amount.sort.startswith("#"):
        return
    if clause.verb in lex.BE and not before and len(after) == 1 and amount.sort == "#":
        yield Claim(key(clause.subject, clause.setting), f"#{key(after)}", sign, amount.value)
    stated = [(words, sign)] if "can" not in words or phrase else []
    if phrase in (["at", "most"], ["up", "to"], ["at", "least"]):  # that states the limit itself
        stated.append(([*words, "max" if sign == "<=" else "min"], "="))
    if amount.sort == "#" and clause.verb in lex.BE and len(rest) == 1 and _is_a_person(clause):
        yield from amounts(clause._replace(rest=[*rest, "years", "old"]))
    if amount.sort == "#period":  # "every minute", and "the interval is a minute"
        yield Claim(key([*words, "interval"], clause.setting), "#time", sign, amount.value)
    unnamed = {"rate"} if "rate" in amount.sort else _NAMES_OF_SORTS.get(amount.sort, set())
    for said, relation in stated:
        for named in (said, [word for word in said if word not in unnamed]):
            yield Claim(key(named, clause.setting), amount.sort, relation, amount.value)


def _bound(before: Words) -> tuple[str, Words]:
    """Return the sign and the words of a bound such as "at most" that ends `before`, else "="."""
    for sign, phrases in _BOUNDS.items():
        for phrase in map(str.split, phrases):
            if before[-len(phrase) :] == phrase:
                return sign, phrase
    return "=", []


def _is_a_person(clause: Clause) -> bool:
    """Return whether the subject could be a person's name, so that "Ann is 30" gives an age."""
    name, *others = clause.subject or [""]
    return not others and name.istitle() and name.lower() not in lex.ATTRIBUTES | lex.NUMBERED


def _version(clause: Clause) -> Claim | None:
    """Return the claim of a clause that gives a version: `Postgres 15`, `version 2`, `4.2.1`."""
    rest, words = clause.rest, clause.words
    if not any(map(_VERSION.fullmatch, rest)):
        return None
    if stems(clause.subject) & _SEVERAL_VERSIONS and "on" in rest:
        return None  # they may well run on several
    is_said = bool({"version", "release"}.intersection(word.lower() for word in words))
    for at, word in enumerate(rest):
        found = _VERSION.fullmatch(word)
        after = rest[at + 1 :]
        is_least = after[:1] == ["or"] and bool(_ONWARDS.intersection(after[1:2]))
        after = after[2:] if is_least else after
        if not found or (after and after[0] not in lex.PREPOSITIONS | lex.ADVERBS):
            continue
        label = rest[at - 1] if at else ""
        before = {base(word).replace("running", "run") for word in (clause.verb, *rest[:at])}
        has_one = bool(before & lex.HAVING_A_VERSION) or (clause.verb in lex.BE and at == 1)
        if label.lower() in _OTHER_LABELS or stems(before) & MANY_VALUED:
            return None
        if label and label.lower() not in _NO_LABELS:
            is_version = has_one and (is_a_name(label) or "." in word or is_said)
        else:
            is_version = is_said or word.count(".") == 2 or word[0] == "v"
        if is_version:
            named = [*clause.subject, clause.verb, *rest[:at], *after, "version"]
            kept = [word for word in named if base(word) not in lex.HAVING_A_VERSION]
            parts = tuple(found[1].split("."))
            return Claim(key(kept, clause.setting), "version", ">=" if is_least else "=", parts)
    return None


def _is_a_value(clause: Clause, amount: Quantity) -> bool:
    """Return whether an amount is the attribute's one value.

    It is not if it is a label, as in "ticket 12", or one of many, as in "returns 404".
    """
    rest = clause.rest
    label, after = "".join(rest[: amount.start][-1:]), rest[amount.end :]
    said = stems([clause.verb, *rest[: amount.start]])
    if amount.sort == "date" or amount.sort.startswith("#clock"):
        return not said & MANY_VALUED
    if amount.sort != "#":
        return True
    if label.lower() in lex.NUMBERED:
        return not said & MANY_VALUED or "exposed" in rest
    is_counting = bool(after) and after[0] not in lex.PREPOSITIONS | lex.ADVERBS
    if is_counting:
        return not is_a_name(label or "x") and not (rest[amount.start] == "one" and "of" in after)
    if rest[amount.start] == "one" and after[:1] == ["of"]:
        return False
    if base(clause.verb) == "return":
        return bool(after or clause.setting)
    return label in _BEFORE_A_VALUE | lex.ADVERBS
