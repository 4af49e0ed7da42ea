"""Choosing the places in the code that a fact names or describes."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from glia_workers.core.hdm import tokens
from glia_workers.core.hdm.memo import memo
from glia_workers.core.model.fact import split_anchor
from glia_workers.core.model.glyph import Role
from glia_workers.core.model.ties import SURE
from glia_workers.core.recall.annotate.ties import values
from glia_workers.core.recall.annotate.ties.code import Code
from glia_workers.core.recall.annotate.ties.mentions import Mentions
from glia_workers.core.recall.annotate.ties.pieces import Piece
from glia_workers.core.recall.annotate.ties.surroundings import Surroundings

_MOST_PLACES = 3
_CANDIDATES = 8  # chunks that are read for a fact's words, beside those that have its names
_MOST_OF_A_NAMED_FILE = 200  # chunks
# The score from which a chunk is tied to a fact, and that from which the tie is sure. A score is
# mostly the share of the fact's words that the chunk has.
_FAINT, _FAINT_BESIDE_ABOUT, _CLEAR = 0.3, 0.5, 0.62
_FEWEST_TERMS = 3  # that a chunk must share with a fact that names nothing in it
_SHORT = 6  # terms; in a longer fact, some word is a setting's value by chance
_IN_COMMENT, _IN_NAME, _IN_PATH = 0.7, 0.5, 0.25  # the worth of a term there, against 1 in code
_PER_NAME = 0.2  # added for having all the fact's names, or for being in a file that it names
_PER_DEFINITION = 0.3  # added for being a definition that the fact names
_PER_NUMBER = 0.25  # added for giving a number of the fact to a name like the fact's
_BESIDE_THE_BEST = 0.8  # the share of the best score that a further place needs
_LEAST_WEIGHT, _MOST_WEIGHT = 0.35, 0.9  # of an inferred place
_BESIDE_ABOUT = 0.6  # the most weight outside the code that a fact says it is about
_BY_ROLE = {Role.SOURCE: 1.0, Role.CONFIG: 1.0, Role.TEST: 0.5}
_TESTS_IF_MENTIONED = 0.8
_OF_TESTS = re.compile(r"(?i)\b(tests?|fixtures?|conftest|mocks?|suite)\b")
_terms_of = memo(1 << 12)(tokens.terms)

Holders = Mapping[str, Sequence[Piece]]  # a few chunks for each of a fact's names that the code has


class Choice(NamedTuple):
    """A place that a fact is to be tied to. `TiedPlace` explains the fields."""

    path: str
    symbol: str
    is_whole: bool
    weight: float


def places_for(
    said: Mentions, about: str | None, holders: Holders, paths: Sequence[str], code: Code
) -> list[Choice]:
    """Return the code that a fact is `about`, and then the places that fit its text best."""
    given = [Choice(*split_anchor(about), True, 1.0)] if about else []
    whole = [choice.path for choice in given if not choice.symbol]
    files = [piece for path in (*paths, *whole) for piece in code.place(path, "", is_whole=True)]
    files = [piece for piece in files if piece.role in _BY_ROLE][:_MOST_OF_A_NAMED_FILE]
    scores = _scores(said, holders, files, code)
    least = _FAINT_BESIDE_ABOUT if about else _FAINT
    least = max(least, _BESIDE_THE_BEST * max(scores.values(), default=0))
    inferred = []
    for (path, symbol), score in sorted(scores.items(), key=lambda each: (-each[1], each[0])):
        if score >= least and all(choice[:2] != (path, symbol) for choice in given):
            weight = _LEAST_WEIGHT + (SURE - _LEAST_WEIGHT) * (score - _FAINT) / (_CLEAR - _FAINT)
            is_named = said.names_definition(symbol)  # and so a class includes its members
            is_beside = about and not is_named and path not in whole
            weight = min(weight, _BESIDE_ABOUT if is_beside else _MOST_WEIGHT)
            inferred.append(Choice(path, symbol, is_named, round(weight, 2)))
    first, rest = inferred[: _MOST_PLACES - 1], inferred[_MOST_PLACES - 1 :]
    left = {piece.path for piece in files} - {choice.path for choice in given + first}
    named = [Choice(path, "", True, SURE) for path in sorted(left)]
    return [*given, *first, *named, *rest][:_MOST_PLACES]


def _scores(
    said: Mentions, holders: Holders, of_named_files: Sequence[Piece], code: Code
) -> dict[tuple[str, str], float]:
    """Score each path and symbol that has a chunk which may fit a fact."""
    by_role = _BY_ROLE | ({Role.TEST: _TESTS_IF_MENTIONED} if _OF_TESTS.search(said.text) else {})
    candidates = code.matching(said.terms, by_role, _CANDIDATES)
    if said.numbers:
        candidates += code.matching(said.terms, {Role.CONFIG: 1}, _CANDIDATES // 2)
    candidates += [piece for pieces in holders.values() for piece in pieces]
    candidates += [piece for name in said.definitions for piece in code.defining(name)]
    weights = {term: code.rarity(term) for term in said.terms}
    named_files = {piece.path for piece in of_named_files}
    scores: dict[tuple[str, str], float] = {}
    for piece in dict.fromkeys([*candidates, *of_named_files]):
        score = _fit(piece, said, weights, list(holders), code)
        if piece.path in named_files:
            score += _PER_NAME if score else 0
        else:
            score *= by_role.get(Role(piece.role), 0)
        scores[piece.path, piece.symbol] = max(score, scores.get((piece.path, piece.symbol), 0))
    return scores


def _fit(
    piece: Piece, said: Mentions, weights: Mapping[str, float], names: list[str], code: Code
) -> float:
    """Score a chunk by the share of a fact's terms that it has, with rare ones counting more."""
    reading = piece.reading
    shared = [term for term in weights if term in reading.all_terms]
    named, is_definition = sum(map(reading.has, names)), said.names_definition(piece.symbol)
    has_number = bool(shared) and _has_stated_value(piece, said, code)
    if len(shared) < _FEWEST_TERMS and not (shared and (named or is_definition or has_number)):
        return 0
    in_name, in_path = _terms_of(piece.symbol), _terms_of(piece.path)
    score = sum(weights[term] * (1 if term in reading.terms else _IN_COMMENT) for term in shared)
    for term, weight in weights.items():
        score += weight * (_IN_NAME * (term in in_name) + _IN_PATH * (term in in_path))
    score /= (sum(weights.values()) or 1) * (1 + len(reading.all_terms) / 1000)
    score += _PER_NAME * named / (len(names) or 1) + _PER_DEFINITION * is_definition
    return max(score, _FAINT) + _PER_NUMBER if has_number else score


def _has_stated_value(piece: Piece, said: Mentions, code: Code) -> bool:
    """Return whether a chunk has a value that a fact gives, under a name like the fact's words."""
    has_numbers = bool(said.numbers or said.amounts)
    in_name = any(term in said.terms for term in _terms_of(piece.symbol))
    is_settings = (piece.role == Role.CONFIG or not piece.symbol) and len(said.terms) <= _SHORT
    if not (has_numbers or said.verbatim or is_settings):
        return False
    for name, value in piece.reading.values:
        if value in values.SWITCHES:
            if name.isupper() and name in said.words:
                return True
        elif values.is_verbatim(value, said) or values.is_stated_number(name, value, said):
            return True
        elif is_settings and value.strip('"').lower() in said.options:
            is_constant = name.isupper() and not value.strip('"').isalpha()
            if in_name or is_constant or values.share_named(name, said):
                return True
    # The definition's own name will do, and then the number may be one step away.
    if not (has_numbers and in_name and piece.role == Role.SOURCE):
        return False
    found = (value for _, value in Surroundings([piece], code).values)
    return any(values.is_telling_number(each) and values.is_stated(each, said) for each in found)
