"""How much the changes to a fact's code touch what the fact says. Each finding is a `Doubt`."""

from collections.abc import Iterator
from http import HTTPStatus
from pathlib import PurePosixPath
from typing import NamedTuple

from glia_workers.core.hdm import tokens
from glia_workers.core.model.doubt import ABOUT_GONE, Doubt, strongest, together
from glia_workers.core.model.glyph import Role
from glia_workers.core.model.ties import Tie, TiedPlace
from glia_workers.core.recall.annotate.ties.code import WORKING, Code
from glia_workers.core.recall.annotate.ties.dependencies import dependencies_changed
from glia_workers.core.recall.annotate.ties.following import followed
from glia_workers.core.recall.annotate.ties.mentions import NUMBER, Mentions
from glia_workers.core.recall.annotate.ties.surroundings import Surroundings
from glia_workers.core.recall.annotate.ties.value_changes import values_changed, values_held

_NAME_GONE, _PATH_GONE = 0.85, 0.8  # from the whole project
_INFERRED_GONE = 0.4  # a place that was only inferred, against `ABOUT_GONE`
_WORD_GONE = 0.5  # a plain word that went from the whole project along with that place
# For one term of the greatest rarity, that has left a place or has come into it.
_TERM_LOST = 0.7
# New code that uses a fact's words mostly agrees with it, unless the fact denies something.
_DENIED_GAINED, _GAINED_BY_A_DENIAL, _GAINED = 0.85, 0.55, 0.4
_COMMONEST = 0.3  # the factor for the commonest term
_ONE_STEP_AWAY = 0.75  # the factor for a change in a helper
_IN_A_MESSAGE = 0.5  # the factor for a word that is new only in a text for people
_BESIDE_ITS_VALUE = 0.4  # the factor for a plain word, while the fact's values still hold
_STATUSES = {str(status.value): status.phrase for status in HTTPStatus}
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
    packages = strongest(dependencies_changed(tie.dependencies, said, code))
    gone = [*_names_gone(tie, code), *_paths_gone(tie, code)]
    return together([*gone, packages, strongest(by_place)])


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
            # A fact that lists many files may be speaking of such files in general.
            yield Doubt(_PATH_GONE / max(len(tie.paths) - 1, 1), f"{path} no longer exists{there}")


def _of_place(old: TiedPlace, now: Surroundings | None, said: Mentions, code: Code) -> Doubt | None:
    """Return the doubt that one place casts, scaled by how surely the fact is about it."""
    findings = [strongest(values_changed(old, now, said, code))]
    if now is None:
        value = ABOUT_GONE if old.weight == 1 else _INFERRED_GONE
        value = _NAME_GONE if said.names_definition(old.symbol) else value
        findings.append(Doubt(value, f"{old.about} no longer exists"))
        findings += _words_gone(old, said, code)
    else:
        where = f"{now.pieces[0].path}:{old.symbol and now.pieces[0].symbol}".rstrip(":")
        findings += _terms_changed(old, now, said, code, where)
        if now.shape != old.shape:
            gone = 1 - now.share_left(old.sample)
            value = _CHANGED + _REWRITTEN * gone**2
            value += _LIMIT_OUTGROWN * (1 - now.overlap(old.sample)) if said.denied else 0
            how = "was rewritten" if gone > 0.5 else "has changed, but not in what the fact says"
            findings.append(Doubt(value, f"{where} {how}"))
    found = together(findings)
    return found and Doubt(found.value * old.weight**0.5, found.reason)


def _words_gone(old: TiedPlace, said: Mentions, code: Code) -> Iterator[Doubt]:
    """Yield a finding for each word of the fact that has left the project along with a place."""
    had = {*old.own, *tokens.terms(old.path)} - said.shunned
    for word, terms in _by_word(said):
        if any(term in had and not code.is_working(term) for term in terms):
            yield Doubt(_WORD_GONE, f"`{word}` is no longer in the code")


def _by_word(said: Mentions) -> Iterator[tuple[str, list[str]]]:
    """Yield a fact's names and then its other words, each with its terms that have not yet come."""
    left = set(said.terms) - said.shunned
    for word in dict.fromkeys([*said.names, *said.words]):
        if terms := [term for term in tokens.terms(word) if term in left]:
            left.difference_update(terms)
            yield word, terms


def _terms_changed(
    old: TiedPlace, now: Surroundings, said: Mentions, code: Code, where: str
) -> Iterator[Doubt | None]:
    """Yield a finding for each word of the fact that has left a place, or is new in it."""
    # A word may well be new in a file that the fact only names, or in code that only resembles it.
    is_same = now.pieces[0].symbol.rpartition(".")[2] == old.symbol.rpartition(".")[2]
    may_gain = old.weight == 1 or (is_same and bool(old.symbol or not old.is_whole))
    held = values_held(old, now, said)
    for word, terms in _by_word(said):
        if _is_status_by_name(word, now) or _is_part_of(word, held):
            continue
        findings = []
        for term in terms:
            # The whole of a name is no word that is there by chance.
            is_name = word in said.names and "-" not in word and term == tokens.terms(word)[-1]
            rarity = 1 if is_name else _COMMONEST + (1 - _COMMONEST) * code.rarity(term)
            rarity *= _BESIDE_ITS_VALUE if held and word[1:].islower() and not is_name else 1
            if term in old.own + old.near and not now.has(term):
                if now.has_further(term, was_near=term in old.near):
                    continue
                is_direct = term in old.own or word in said.numbers
                value = _TERM_LOST * rarity * (1 if is_direct else _ONE_STEP_AWAY)
                findings.append(Doubt(value, f"{where} no longer has `{word}`"))
            elif may_gain and (value := _gain(term, old, now, said)):
                what = where if term in now.own else f"what {where} calls"
                findings.append(Doubt(value * rarity, f"`{word}` is new in {what}"))
        yield strongest(findings)


def _is_part_of(word: str, literals: list[str]) -> bool:
    """Return whether a word is a number of some literals or a unit, which may be rewritten."""
    if not literals or word[0].isdigit():
        return any(word in NUMBER.findall(literal) for literal in literals)
    from glia_workers.core.cognition.claims import quantities  # readers seldom need its tables

    return bool(quantities.unit(word.lower()))


def _is_status_by_name(word: str, now: Surroundings) -> bool:
    """Return whether a word is an HTTP status such as 404, and the code has its name."""
    name = _STATUSES.get(word)
    return bool(name) and all(map(now.has, tokens.terms(f"status {name}")))


def _gain(term: str, old: TiedPlace, now: Surroundings, said: Mentions) -> float:
    """Weigh a term of the fact that has come into a place. It is 0 if the term is not new."""
    if term in old.own + old.local or not now.has(term):
        return 0
    is_own, is_denied = term in now.own, term in said.denied
    if term in old.near:  # so the place now deals with it itself
        return _GAINED_BY_A_DENIAL if is_own and is_denied else 0
    value = _DENIED_GAINED if is_denied else _GAINED_BY_A_DENIAL if said.denied else _GAINED
    return value * (1 if is_own else _ONE_STEP_AWAY) * (_IN_A_MESSAGE if now.only_says(term) else 1)
