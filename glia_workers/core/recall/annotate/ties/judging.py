"""How much the changes to a fact's code touch what the fact says.

Each finding is a `Doubt`. Findings are taken as independent signs, so doubts a and b together
give 1 - (1 - a)(1 - b), and the strongest gives the reason.
"""

import math
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from glia_workers.core.hdm import tokens
from glia_workers.core.model.doubt import ABOUT_GONE, Doubt, strongest
from glia_workers.core.model.glyph import Role
from glia_workers.core.model.ties import Tie, TiedPlace
from glia_workers.core.recall.annotate.ties import values
from glia_workers.core.recall.annotate.ties.code import WORKING, Code
from glia_workers.core.recall.annotate.ties.following import followed
from glia_workers.core.recall.annotate.ties.mentions import Mentions
from glia_workers.core.recall.annotate.ties.surroundings import Surroundings, settings_of

_NAME_GONE, _PATH_GONE = 0.85, 0.8  # from the whole project
_INFERRED_GONE = 0.4  # a place that was only inferred, against `ABOUT_GONE`
_STATED_VALUE = 0.9  # a value that the fact gives has become another
_NAMED_SETTING, _NAMED_VALUE, _OTHER_VALUE = 0.6, 0.25, 0.2  # a value that it does not give
# For one term of the greatest rarity, that has left a place or has come into it.
_TERM_LOST = 0.7
# New code that uses a fact's words mostly agrees with it, unless the fact denies something.
_DENIED_GAINED, _GAINED_BY_A_DENIAL, _GAINED = 0.85, 0.55, 0.4
_COMMONEST = 0.3  # the factor for the commonest term
_ONE_STEP_AWAY = 0.75  # the factor for a change in a helper
_CHANGED, _REWRITTEN = 0.05, 0.45  # for any change, and more as less of the old code is left
_LIMIT_OUTGROWN = 0.25  # more for a fact that denies something, which any new code may disprove


class About(NamedTuple):
    """What a fact's anchor says of the code that the fact is about."""

    now: tuple[str, str] | None = None  # its path and symbol
    is_fresh: bool = False  # whether it is as it was when someone stated the fact


def judge(content: str, tie: Tie, code: Code, about: About) -> Doubt | None:
    """Compare a tie with the code as it is."""
    said = Mentions(content)
    for path in tie.files:
        if code.files.is_behind(path):
            code.place(path, "", is_whole=True)  # so that searches see it as it is
    by_place = []
    for old in tie.places:
        now = followed(old, code, about.now if old.weight == 1 else None)
        if old.weight == 1 and about.is_fresh and (now is None or now.shape != old.shape):
            return None  # it was confirmed since by release 0.1.0, which renews no tie
        by_place.append(_of_place(old, now, said, code))
    # Places often tell of one change, so only the strongest of them counts.
    return _together([*_names_gone(tie, code), *_paths_gone(tie, code), strongest(by_place)])


def _together(findings: Iterable[Doubt | None]) -> Doubt | None:
    found = [each for each in findings if each]
    best = strongest(found)
    return best and Doubt(1 - math.prod(1 - each.value for each in found), best.reason)


def _names_gone(tie: Tie, code: Code) -> Iterator[Doubt]:
    for name, was_source in tie.names.items():
        # A test may go on naming what the source has dropped.
        among = (Role.SOURCE, Role.CONFIG) if was_source else WORKING
        if next(code.holding(name, among), None) or code.is_common(name):
            continue
        if any(map(code.files.is_behind, tie.files)):
            code.look_harder_for(name)
        if not next(code.holding(name, among), None):
            yield Doubt(_NAME_GONE, f"`{name}` is no longer in the code")


def _paths_gone(tie: Tie, code: Code) -> Iterator[Doubt]:
    for path in tie.paths:
        if not code.exists(path):
            namesakes = code.paths_ending(PurePosixPath(path).name)
            there = f"; there is {namesakes[0]}" if len(namesakes) == 1 else ""
            yield Doubt(_PATH_GONE, f"{path} no longer exists{there}")


def _of_place(old: TiedPlace, now: Surroundings | None, said: Mentions, code: Code) -> Doubt | None:
    """Return the doubt that one place casts, scaled by how surely the fact is about it."""
    if now is None:
        value = ABOUT_GONE if old.weight == 1 else _INFERRED_GONE * old.weight
        return Doubt(value, f"{old.about} no longer exists")
    where = f"{now.pieces[0].path}:{old.symbol and now.pieces[0].symbol}".rstrip(":")
    changed_values = list(_values_changed(old, now, said, code))
    findings = [strongest(changed_values), *_terms_changed(old, now, said, code, where)]
    if now.shape != old.shape:
        gone = 1 - now.share_left(old.sample)
        value = _CHANGED + _REWRITTEN * gone**2
        value += _LIMIT_OUTGROWN * (1 - now.overlap(old.sample)) if said.denied else 0
        how = "was rewritten" if gone > 0.5 else "has changed, but not in what the fact mentions"
        findings.append(Doubt(value, f"{where} {how}"))
    found = _together(findings)
    return found and Doubt(found.value * old.weight**0.5, found.reason)


def _values_changed(
    old: TiedPlace, now: Surroundings, said: Mentions, code: Code
) -> Iterator[Doubt]:
    for name, was in old.values.items():
        literals = [value for each, value in now.values if each == name]
        if name in said.names:
            literals += [value for *_, value in settings_of(name, code)]
        if not literals and name in now.words:  # it may have been given a constant's name
            literals = [value for each, value in now.values if each.lower().endswith(name.lower())]
        if not literals and values.is_stated_number(name, was, said):
            terms = set(tokens.terms(name))
            literals = [
                value
                for each, value in now.values
                if len(terms.intersection(tokens.terms(each))) > 1
            ]
        if not literals or any(values.are_equal(was, each) for each in literals):
            continue
        if any(values.is_stated(each, said) for each in literals):
            continue  # the code has caught up with the fact, or counts in another unit
        share = values.share_named(name, said)
        if values.is_stated(was, said) and was not in values.SWITCHES:
            value = _STATED_VALUE
        elif (share > 0.5 and (said.tells_a_setting or said.amounts)) or (
            share and was in values.SWITCHES
        ):
            value = _NAMED_SETTING
        else:
            value = _NAMED_VALUE if share >= 0.5 else _OTHER_VALUE
        yield Doubt(value, f"`{name}` was {was}, is {literals[0]}")


def _terms_changed(
    old: TiedPlace, now: Surroundings, said: Mentions, code: Code, where: str
) -> Iterator[Doubt]:
    """Yield a finding for each word of the fact that has left a place, or is new in it."""
    before = {*old.own, *old.near}
    gained = _GAINED_BY_A_DENIAL if said.denied else _GAINED
    counted = set(said.shunned)
    # A word may well be new in a file that the fact only names, or in code that only resembles it.
    is_same = now.pieces[0].symbol.rpartition(".")[2] == old.symbol.rpartition(".")[2]
    may_gain = old.weight == 1 or (is_same and bool(old.symbol or not old.is_whole))
    for word in dict.fromkeys([*said.names, *tokens.words(said.text)]):
        terms = [t for t in tokens.terms(word) if t in said.terms and t not in counted]
        counted.update(terms)
        findings = []
        for term in terms:
            is_own = term in now.own
            rarity = _COMMONEST + (1 - _COMMONEST) * code.rarity(term)
            if word in said.names and term == tokens.terms(word)[-1] and "-" not in word:
                rarity = 1  # the whole of a name is no word that is there by chance
            if term in before and not now.has(term):
                value = _TERM_LOST * rarity
                value *= 1 if term in old.own else _ONE_STEP_AWAY
                findings.append(Doubt(value, f"{where} no longer has `{word}`"))
            elif may_gain and term not in (*before, *old.local) and now.has(term):
                value = (_DENIED_GAINED if term in said.denied else gained) * rarity
                value *= 1 if is_own else _ONE_STEP_AWAY
                what = where if is_own else f"what {where} calls"
                findings.append(Doubt(value, f"`{word}` is new in {what}"))
            elif may_gain and is_own and term in old.near and term in said.denied:
                findings.append(Doubt(gained * rarity, f"`{word}` is new in {where}"))
        if found := strongest(findings):
            yield found
