"""Claims that tie two quantities together: the same as, twice, five seconds longer, before."""

import re
from fractions import Fraction

from glia_workers.core.cognition.claims import lexicon as lex
from glia_workers.core.cognition.claims import quantities
from glia_workers.core.cognition.claims.claim import RELATION, Claim
from glia_workers.core.cognition.claims.clauses import Clause, Words, key

_RATIOS = {"twice": "2", "double": "2", "triple": "3", "thrice": "3", "quadruple": "4"}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_SAME = re.compile(r"(not )?(?:(?:the )?same as|equals? to|identical to|whoever is|whatever) (.+)")
_BOTH_SAME = re.compile(r"(?:\w+ )?(?:the same|(different)|equal)(.*)")  # after "A and B are"
_DIFFERENT = re.compile(r"different (?:from|to|than) (.+)")
_SAME_IN = re.compile(r"(not )?(?:\w+ ){0,2}?the same (.+?) as (.+)")
_AS_MANY = re.compile(r"as (?:many|much) (.+?) as (.+)|as (\w+) as (.+)")
_THAN = re.compile(r"(.*?)\b(\w+)(?: (\w+))? than (.+)")
_FILLERS = lex.ADVERBS | {"be", "set", "to"}


def of(clause: Clause) -> Claim | None:
    """Return the relation that a clause states between its subject and something else, if any."""
    rest = list(clause.rest)
    while rest and rest[0] in _FILLERS:
        del rest[0]
    text, subject = " ".join(rest), clause.subject

    def tie(sign: str, value: tuple[str, ...], other: str, shared: str = "") -> Claim | None:
        """Relate the subject to `other`, with the `shared` words in both keys.

        Return None unless they are two different things, and `other` is not a plain amount.
        """
        one = key([*subject, *shared.split()], clause.setting)
        two = key([*other.split(), *shared.split()], clause.setting)
        is_a_value = any(q.start == 0 for q in quantities.found_in(other.split()))
        if not one or not two or one == two or is_a_value:
            return None
        return Claim(one, RELATION, sign, value, two)

    def same(is_denied: object, other: str, shared: str = "") -> Claim | None:
        """Claim that the subject equals `other` or, if that is denied, differs from it."""
        return tie("!=", (), other, shared) if is_denied else tie("=", _scaled_by(1), other, shared)

    if "and" in subject and (found := _BOTH_SAME.fullmatch(text)):
        at = subject.index("and")
        subject, other = subject[:at], " ".join(subject[at + 1 :])
        return same(found[1], other, found[2])
    if found := _SAME.fullmatch(text):
        return same(found[1], found[2])
    if found := _DIFFERENT.fullmatch(text):
        return same(True, found[1])
    if found := _SAME_IN.fullmatch(text):
        is_implied = clause.verb in lex.BE and found[2] in ("size", "length", "colour", "color")
        return same(found[1], found[3], "" if is_implied else found[2])
    if found := re.fullmatch(r"at (most|least) (the .+)", text):
        return _ordered(tie(">=", ("",), found[2]), found[1] == "least")
    said = [clause.verb, *rest]
    for at in (0, 1) if clause.verb in lex.AUXILIARIES else (0,):
        if said[at : at + 1] in (["equals"], ["equal"], ["matches"], ["match"], ["mirrors"]):
            return same(False, " ".join(said[at + 1 :]))
    if lex.NEGATIONS.intersection(rest):
        return None
    verb = "" if clause.verb in lex.AUXILIARIES else clause.verb
    if (scaled := _ratio(rest)) and scaled[1]:
        ratio, other = _scaled_by(scaled[0]), " ".join(scaled[1])
        if found := _AS_MANY.fullmatch(other):
            return tie("=", ratio, found[2] or found[4], f"{verb} {found[1] or found[3]}")
        if found := re.fullmatch(r"the (\w+(?: \w+)?) of (.+)", other):
            is_named = key(found[1].split()) in key(subject)
            shared = "" if found[1] in ("size", "length", "duration", "value") else found[1]
            return tie("=", ratio, other) if is_named else tie("=", ratio, found[2], shared)
        is_frequency = scaled[1][0] in ("a", "an", "per", "every", "daily", "before", "in", "on")
        return None if is_frequency or "than" in scaled[1] else tie("=", ratio, other, verb)
    if " than " in text and (found := _THAN.fullmatch(text)) and (compared := _comparison(found)):
        axis, is_greater, before, shared = compared
        shared = f"{verb} {shared} {axis if axis in ('old', 'weigh') else ''}"
        if not before:
            return _ordered(tie(">", (axis,), found[4], shared), is_greater)
        amount = next(quantities.found_in(before), None)
        if not amount or amount.start > 0 or amount.end != len(before):
            return None
        if amount.sort == "#times":  # three times larger than
            is_ratio = is_greater and amount.value[0] != "0"
            return tie("=", _scaled_by(amount.value[0]), found[4], shared) if is_ratio else None
        if amount.sort in ("#share", "date"):
            return None
        offsets = (str(Fraction(v) * (1 if is_greater else -1)) for v in amount.value)
        return tie("=", ("1", *offsets, amount.sort), found[4], shared)
    at = next((at for at, word in enumerate(rest[:2]) if word in ("before", "after")), -1)
    if at >= 0 and clause.verb not in lex.BE and not any(quantities.found_in(rest)):
        return _ordered(tie(">", ("@time",), " ".join(rest[at + 1 :])), rest[at] == "after")
    return None


def _ratio(words: Words) -> tuple[Fraction, Words] | None:
    """Return the factor that the words start with and the words after it, or None."""
    first, second = [*words, "", ""][:2]
    count = Fraction(1) if first == "a" else quantities.number(first.rstrip("x%"))
    if count and count < 0:
        return None
    if first in _RATIOS:
        return Fraction(_RATIOS[first]), words[1:]
    if first == "half" and second not in ("a", "an"):
        return Fraction(1, 2), words[1:]
    if count and second.removesuffix("s") in _PARTS:
        return count / _PARTS[second.removesuffix("s")], words[2:]
    if count and first.endswith("%") and words[1:3] == ["of", "the"]:
        return count / 100, words[2:]
    if count and (first.endswith("x") or second == "times") and first != "a":
        after = words[2:] if second == "times" else words[1:]
        if after[:1] in (["the"], ["as"], ["that"]) or "_" in "".join(after):
            return count, after
    return None


def _comparison(found: re.Match[str]) -> tuple[str, bool, Words, str] | None:
    """Take apart a match of `_THAN`, or return None if it has no comparative.

    The parts are the axis, whether the subject is the greater, the words before the comparative,
    and what is counted, as in "more cores".
    """
    before = found[1].split()
    if found[3] in lex.COMPARATIVES:
        return *lex.COMPARATIVES[found[3]], [*before, found[2]], ""
    if found[2] in lex.COMPARATIVES:
        return *lex.COMPARATIVES[found[2]], before, found[3] or ""
    return None


def _ordered(claim: Claim | None, is_greater: bool) -> Claim | None:
    """Return an ordering with the greater side as its key, swapping the sides if need be."""
    return claim if is_greater or not claim else claim._replace(key=claim.other, other=claim.key)


def _scaled_by(ratio: Fraction | int | str) -> tuple[str, ...]:
    """Return the value of the relation "key = ratio × other", which has no offset and no sort."""
    return str(ratio), "0", "0", ""
