"""A claim, and whether two claims about one thing can both hold."""

from fractions import Fraction
from typing import NamedTuple

TRUTH, RELATION = "truth", "relation"
_PREFIXED = ("path", "version", "date")  # sorts in which a prefix agrees: `4` with `4.2`
# Pairs of signs that two claims of the truth sort cannot have together.
_CONTRARY = {("yes", "no"), ("yes", "never"), ("sometimes", "never")}
_CONTRARY |= {("all", "one does not"), ("none", "one does")}


class Claim(NamedTuple):
    """One statement about a `key`, which is the sorted stems of a subject and its attribute.

    | sort            | sign              | value                                        |
    |-----------------|-------------------|----------------------------------------------|
    | truth           | yes, no, never,   |                                              |
    |                 | sometimes, all,   |                                              |
    |                 | none, one does…   |                                              |
    | #time, #bytes…  | =, <=, >=         | the amount under each reading of its unit    |
    | name, path…     | =, >=, among      | its parts                                    |
    | relation        | =                 | key = ratio × other + offset; then its sort  |
    | relation        | >, >=, !=         | the axis of the comparison                   |
    """

    key: str
    sort: str
    sign: str
    value: tuple[str, ...] = ()
    other: str = ""  # the second key of a relation
    # The verb, then each word with its role. A key has no word order, so only this tells
    # "A calls B" from "B calls A".
    voice: tuple[str, ...] = ()

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.key, self.other) if self.other else (self.key,)

    @property
    def is_quantity(self) -> bool:
        return self.sort.startswith("#")

    @property
    def amounts(self) -> tuple[Fraction, ...]:
        return tuple(map(Fraction, self.value))


def clash(one: Claim, other: Claim) -> bool:
    """Return whether two claims with the same key and sort contradict each other."""
    if one.voice[:1] == other.voice[:1] and _are_swapped(one.voice[1:], other.voice[1:]):
        return False
    if one.sort == TRUTH:
        return (one.sign, other.sign) in _CONTRARY or (other.sign, one.sign) in _CONTRARY
    if not one.is_quantity:
        if names_agree(one.sort, one.value, other.value) or one.sign == other.sign != "=":
            return False
        if ">=" not in (one.sign, other.sign):
            return True
        return min(one, other, key=lambda claim: claim.amounts).sign == "="  # of two versions
    return all(
        (a > b and one.sign != "<=" and other.sign != ">=")
        or (a < b and one.sign != ">=" and other.sign != "<=")
        for a, b in zip(one.amounts, other.amounts, strict=True)
    )


def names_agree(sort: str, one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Return whether two named values are the same, or one is only more precise than the other."""
    short, long = sorted((one, other), key=len)
    if sort in _PREFIXED:
        return long[: len(short)] == short or (sort == "path" and long[-len(short) :] == short)
    return set(short) <= set(long) or "".join(one) == "".join(other)


def _are_swapped(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Return whether two words have exchanged roles between one voice and the other."""
    left = [role.split(" ", 1) for role in set(one) - set(other)]
    arrived = [role.split(" ", 1) for role in set(other) - set(one)]
    moves = {(old, new) for old, word in left for new, same in arrived if word == same}
    return any((new, old) in moves for old, new in moves)
