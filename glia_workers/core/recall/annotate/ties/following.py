"""Finding a tied place again, though it may have been moved, renamed or split."""

from pathlib import PurePosixPath

from glia_workers.core.extract import roles
from glia_workers.core.model.glyph import Role
from glia_workers.core.model.ties import TiedPlace
from glia_workers.core.recall.annotate.ties.code import Code
from glia_workers.core.recall.annotate.ties.surroundings import Surroundings

_CANDIDATES = 8
_ALIKE = 0.65  # the likeness from which other code counts as the same place
_SAME_NAME, _SAME_FILE_NAME = 0.25, 0.1  # added to the likeness


def followed(old: TiedPlace, code: Code, moved: tuple[str, str] | None) -> Surroundings | None:
    """Return a place as it is now, or None if it is gone.

    Code that stays where it was is taken as the place, unless it has lost some of the fact's words
    to other code that is more like the old.
    """
    pieces = code.place(*(moved or (old.path, old.symbol)), is_whole=old.is_whole)
    here = Surroundings(pieces, code) if pieces else None
    if here and all(map(here.has, old.own)):
        return here
    name = old.symbol.rpartition(".")[2]
    if not here and code.files.is_behind(old.path):
        code.look_harder_for(name or PurePosixPath(old.path).name)
        for term in sorted(old.own, key=code.rarity)[-2:]:  # its name may have changed too
            code.look_harder_for(term)
    is_test = roles.role(old.path, "") == Role.TEST  # a test of some code is much like that code
    roles_of = (Role.TEST,) if is_test else (Role.SOURCE, Role.CONFIG)
    found = code.defining(name) if name else []
    found += code.matching(old.own, dict.fromkeys(roles_of, 1.0), _CANDIDATES)
    places = {
        (piece.path, old.symbol and piece.symbol) for piece in found if piece.role in roles_of
    }
    if not name:
        places |= {(path, "") for path in code.paths_ending(PurePosixPath(old.path).name)[:5]}
    others = (code.place(*place, is_whole=old.is_whole) for place in sorted(places))
    rivals = [Surroundings(each, code) for each in others if each and each != pieces]
    best = max(rivals, key=lambda rival: _likeness(old, rival), default=None)
    if best is None or _likeness(old, best) < _ALIKE:
        return here
    return here if here and _likeness(old, here) >= _likeness(old, best) else best


def _likeness(old: TiedPlace, now: Surroundings) -> float:
    """Score code by how much it has of a place's terms, and of those that the fact has too."""
    left = now.overlap(old.sample)
    kept = sum(term in now.own for term in old.own) / len(old.own) if old.own else left
    first = now.pieces[0]
    is_namesake = old.symbol and first.symbol.rpartition(".")[2] == old.symbol.rpartition(".")[2]
    bonus = _SAME_NAME if is_namesake else 0
    bonus += _SAME_FILE_NAME * (PurePosixPath(first.path).name == PurePosixPath(old.path).name)
    return (left + kept) / 2 + bonus
