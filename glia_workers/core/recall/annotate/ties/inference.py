"""Tying a fact to the code that it names or describes, as that code is when the fact is stated."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from glia_workers.core.hdm import tokens
from glia_workers.core.model.fact import split_anchor
from glia_workers.core.model.glyph import Role
from glia_workers.core.model.ties import SURE, Tie, TiedPlace, statement_of
from glia_workers.core.recall.annotate.ties import values
from glia_workers.core.recall.annotate.ties.code import Code
from glia_workers.core.recall.annotate.ties.mentions import Mentions
from glia_workers.core.recall.annotate.ties.pieces import Piece
from glia_workers.core.recall.annotate.ties.surroundings import Surroundings, settings_of
from glia_workers.core.recall.annotate.ties.versions import version_of

_MOST_PLACES, _MOST_VALUES = 3, 5
_WORDS_OF_A_MESSAGE = 3  # a text this long is for people, and is often reworded
_CANDIDATES = 8  # chunks that are read for a fact's words, beside those that have its names
# The share of a fact's words from which a chunk is tied to it, and from which that tie is sure.
_FAINT, _FAINT_BESIDE_ABOUT, _CLEAR = 0.3, 0.5, 0.62
_FEWEST_TERMS = 3  # that a chunk must share with a fact that names nothing in it
_IN_COMMENT, _IN_NAME, _IN_PATH = 0.7, 0.5, 0.25  # the worth of a term there, against 1 in code
_PER_NAME, _PER_DEFINITION = (
    0.2,
    0.3,
)  # added for having the fact's names, and for being one of them
_PER_NUMBER = 0.25  # added for giving a number of the fact to a name like the fact's
_BESIDE_THE_BEST = 0.8  # the share of the best score that a further place needs
_BESIDE_ABOUT = 0.6  # the greatest weight of an inferred place, if the fact says what it is about
_BY_ROLE = {Role.SOURCE: 1.0, Role.CONFIG: 1.0, Role.TEST: 0.5}
_OF_TESTS = re.compile(r"(?i)\b(tests?|fixtures?|conftest|mocks?|suite)\b")


class _Choice(NamedTuple):
    """A place that a fact is to be tied to."""

    path: str
    symbol: str
    is_whole: bool
    weight: float


def tie(content: str, about: str | None, code: Code) -> Tie:
    """Return what a fact and the code have in common. The tie is empty for a general fact."""
    said = Mentions(content)
    paths = [found[0] for each in said.paths if len(found := code.paths_ending(each)) == 1]
    holders = {name: list(islice(code.holding(name), 4)) for name in said.names}
    holders = {name: pieces for name, pieces in holders.items() if pieces}
    choices = [_Choice(*split_anchor(about), True, 1.0)] if about else []
    choices += _inferred(said, holders, paths, code, beside=choices[:])
    places: list[TiedPlace] = []
    files = []
    for choice in choices[:_MOST_PLACES]:
        if pieces := code.place(choice.path, choice.symbol, is_whole=choice.is_whole):
            around = Surroundings(pieces, code)
            settings = [] if places else [s for name in holders for s in settings_of(name, code)]
            places.append(_observed(choice, around, said, [each[1:] for each in settings]))
            files += [*around.files, *(path for path, *_ in settings)]
    files += [pieces[0].path for pieces in holders.values()]
    watched = tuple(dict.fromkeys(files))
    names = {name: pieces[0].role == Role.SOURCE for name, pieces in holders.items()}
    digest = version_of(watched, code.files)
    return Tie(statement_of(content), digest, watched, tuple(places), names, tuple(paths))


def _inferred(
    said: Mentions,
    holders: dict[str, list[Piece]],
    paths: Sequence[str],
    code: Code,
    beside: Sequence[_Choice],
) -> list[_Choice]:
    """Return the places that fit a fact best, best first, other than those `beside`."""
    by_role = _BY_ROLE | ({Role.TEST: 0.9} if _OF_TESTS.search(said.text) else {})
    candidates = code.matching(said.terms, by_role, _CANDIDATES)
    if said.numbers:
        candidates += code.matching(said.terms, {Role.CONFIG: 1}, _CANDIDATES // 2)
    candidates += [piece for name in holders for piece in (*code.defining(name), *holders[name])]
    named = [piece for path in paths for piece in code.place(path, "", is_whole=True)[:200]]
    weights = {term: code.rarity(term) for term in said.terms}
    scores: dict[tuple[str, str], float] = {}
    for piece in dict.fromkeys([*candidates, *named]):
        score = _fit(piece, weights, list(holders), paths)
        is_given = said.numbers or said.amounts
        if is_given and any(values.is_stated_number(*each, said) for each in piece.reading.values):
            score = max(score, _FAINT) + _PER_NUMBER
        score *= 1 if piece.path in paths else by_role.get(Role(piece.role), 0)
        scores[piece.path, piece.symbol] = max(score, scores.get((piece.path, piece.symbol), 0))
    least = max(
        _FAINT_BESIDE_ABOUT if beside else _FAINT,
        _BESIDE_THE_BEST * max(scores.values(), default=0),
    )
    found = []
    for (path, symbol), score in sorted(scores.items(), key=lambda each: (-each[1], each[0])):
        is_inside = any(c.path == path and c.symbol == symbol for c in beside)
        if score >= least and not is_inside:
            weight = min(0.35 + (SURE - 0.35) * (score - _FAINT) / (_CLEAR - _FAINT), 0.9)
            weight = min(weight, _BESIDE_ABOUT) if beside else weight
            is_named = symbol.rpartition(".")[2] in holders  # so a class includes its members
            found.append(_Choice(path, symbol, is_named, round(weight, 2)))
    chosen = {choice.path for choice in (*beside, *found[: _MOST_PLACES - 1])}
    whole = [_Choice(path, "", True, SURE) for path in paths if path not in chosen]
    return [*found[: _MOST_PLACES - 1], *whole, *found[_MOST_PLACES - 1 :]]


def _fit(piece: Piece, weights: dict[str, float], names: list[str], paths: Sequence[str]) -> float:
    """Score a chunk by the share of a fact's terms that it has, with rare ones counting more."""
    reading, name = piece.reading, piece.symbol.rpartition(".")[2]
    in_name, in_path = tokens.terms(piece.symbol), tokens.terms(piece.path)
    shared = [term for term in weights if term in reading.all_terms]
    named = sum(map(reading.has, names))
    if len(shared) < _FEWEST_TERMS and not named:
        return 0
    score = sum(weights[term] * (1 if term in reading.terms else _IN_COMMENT) for term in shared)
    score += sum(
        w * (_IN_NAME * (t in in_name) + _IN_PATH * (t in in_path)) for t, w in weights.items()
    )
    score /= sum(weights.values()) * (1 + len(reading.all_terms) / 1000)
    score += _PER_NAME * named / (len(names) or 1) + _PER_NAME * (piece.path in paths)
    return score + _PER_DEFINITION * (name in names)


def _observed(
    choice: _Choice, around: Surroundings, said: Mentions, more: Iterable[tuple[str, str]]
) -> TiedPlace:
    """Write down what a place has in common with a fact."""
    own = tuple(term for term in said.terms if around.has_lasting(term, nearby=False))
    near = tuple(t for t in said.terms if t not in own and around.has_lasting(t, nearby=True))
    local = tuple(t for t in said.terms if t not in own + near and around.has(t))
    kept: list[tuple[float, int, str, str]] = []
    for name, literals in values.by_name([*around.values, *more]).items():
        stated = [literal for literal in literals if values.is_stated(literal, said)]
        share = values.share_named(name, said)
        is_number = values.amount_of(literals[0]) not in (None, 0, 1, -1)
        worth = share + bool(stated) * (1 if share or is_number else 0.4)
        is_plain = len(literals) == 1 and literals[0].count(" ") < _WORDS_OF_A_MESSAGE
        if (stated and worth >= 0.5) or (
            is_plain and (share >= 0.5 or (choice.weight == 1 and is_number))
        ):
            kept.append((-worth, len(kept), name, (stated or literals)[0]))
    literal_of = {name: literal for *_, name, literal in sorted(kept)[:_MOST_VALUES]}
    return TiedPlace(*choice, around.shape, around.sample, own, near, local, literal_of)
