"""Finding the sets of claims that cannot all hold.

Quantities are the vertices of a graph, with one more, the ground, whose value is 0. A claim
"u is a × v + b" is an edge, and a stated value is an edge to the ground. With ℚ on every cell and
the restriction maps 1 and a, this is a cellular sheaf whose coboundary is (δx)ₑ = xᵤ − a·xᵥ. The
b's are a 1-cochain. The claims can all hold exactly when that cochain is some δx: when its class in
H¹ is zero. So x is integrated along a spanning forest, in exact fractions.
An edge outside the forest with a residue shows that the class is not zero, and the cycle that it
closes is the set of facts to blame.

Two values of one quantity are the shortest such cycle. They, negations and bounds are compared
directly. Nothing looks beyond one connected component.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice
from typing import NamedTuple

from glia_workers.core.cognition.claims.claim import RELATION, TRUTH, Claim, clash, names_agree

RIVALS = 64  # a claim is compared with at most this many of the newest about the same thing
# A component's cycles may name each of its claims this many times, on average. After that, only
# cycles of up to this length are reported, since n claims can close n cycles of length n.
_BLAME = 10
_MOST_SORTS = 16  # of the values that are carried through one component
_MOST_BITS = 8192  # a value is carried no further once its exact fraction is this long
_ZERO = (Fraction(0), Fraction(0))  # under both readings of a unit; see `claims.quantities`
_IsSettled = Callable[[frozenset[str]], bool]


class FactClaim(NamedTuple):
    """A claim, with the id of the fact that makes it."""

    fact: str
    claim: Claim


class Clash(NamedTuple):
    """The ids of facts that cannot all be true, and the kind of their disagreement."""

    facts: frozenset[str]
    kind: str  # negation, value or chain


class _Potential(NamedTuple):
    """A vertex's value as `scale × root + shift`. On the ground's tree the scale is 0."""

    root: str
    scale: Fraction
    shift: tuple[Fraction, ...]  # under each reading of the units
    name: tuple[str, ...]  # for a value that is not a number
    edge: FactClaim | None = None  # the edge towards the root
    parent: str = ""  # the key at the other end of that edge, or "" for the ground
    depth: int = 0  # how many edges lead to the root

    @property
    def is_too_long(self) -> bool:
        numbers = (self.scale, *self.shift)
        return any((abs(n.numerator) | n.denominator).bit_length() > _MOST_BITS for n in numbers)


def clashes(said: Sequence[FactClaim], is_settled: _IsSettled = lambda _: False) -> list[Clash]:
    """Return the clashes among claims, which must be given newest first.

    A set of facts that `is_settled` accepts is left out, and no fact is blamed for disagreeing with
    itself.
    """
    by_key: dict[str, list[FactClaim]] = defaultdict(list)
    for each in said:
        for key in each.claim.keys:
            by_key[key].append(each)
    found: dict[frozenset[str], str] = {}
    for about in by_key.values():
        for facts, kind in _direct_clashes(about, is_settled):
            found.setdefault(facts, kind)
    for component in _components(by_key):
        room, repeats = _BLAME * len(component), _repeats(component)
        for cycle in _cycles(component):
            longest = max(room, _BLAME)
            edges = list(islice(cycle, longest + 1))
            room -= len(edges)
            if len(edges) > longest:
                continue
            for number, facts in enumerate(_with_each_repeat(edges, repeats)):
                if number and room < 0:
                    break
                room -= len(edges) if number else 0
                if len(facts) > 1 and not is_settled(facts):
                    found.setdefault(facts, "chain")
    return [Clash(*pair) for pair in found.items()]


def _repeats(component: Sequence[FactClaim]) -> dict[object, list[str]]:
    """Return the facts that make each claim of a component, by the claim's `_gist`."""
    found = defaultdict(list)
    for each in component:
        found[_gist(each.claim)].append(each.fact)
    return found


def _gist(claim: Claim) -> object:
    """Return what is equal for two claims that say the same, even from opposite ends."""
    if claim.is_quantity:  # 1 MB and 1,000 kB differ under the second reading only
        return claim.key, claim.sort, claim.sign, claim.value[0]
    if claim.other and claim.sign == "=" and claim.key > claim.other:
        ratio, offset = map(Fraction, claim.value[:2])
        if ratio:
            return claim.other, claim.key, "=", str(1 / ratio), str(-offset / ratio)
    if claim.other:
        return claim.key, claim.other, claim.sign, *claim.value[:2]
    return claim.key, claim.sort, claim.sign, claim.value


def _with_each_repeat(
    cycle: Sequence[FactClaim], repeats: dict[object, list[str]]
) -> Iterator[frozenset[str]]:
    """Yield a cycle's facts, and then the same with each duplicate in place of its original.

    The forest has only one of two equal claims, so no cycle would ever name the other.
    """
    facts = [edge.fact for edge in cycle]
    yield frozenset(facts)
    for at, edge in enumerate(cycle):
        for repeat in repeats[_gist(edge.claim)]:
            if repeat != edge.fact:
                yield frozenset([*facts[:at], repeat, *facts[at + 1 :]])


def _direct_clashes(about: Sequence[FactClaim], is_settled: _IsSettled) -> Iterator[Clash]:
    """Pair each claim about one key with the newest claim that contradicts it."""
    sorts: dict[str, list[FactClaim]] = defaultdict(list)
    for each in about:
        sorts[each.claim.sort].append(each)
    sorts.pop(RELATION, None)
    for sort, alike in sorts.items():
        if len({(each.claim.sign, each.claim.value) for each in alike}) == 1:
            continue
        # A fact that gives several values lists them or tells how they changed, so it is skipped.
        values: dict[str, set[object]] = defaultdict(set)
        for each in alike:
            values[each.fact].add(each.claim.value if each.claim.sign == "=" else None)
        alike = [each for each in alike if len(values[each.fact] - {None}) <= 1]
        for one in alike:
            for other in alike[:RIVALS]:
                if one.claim.value == other.claim.value and one.claim.sign == other.claim.sign:
                    continue
                pair = frozenset((one.fact, other.fact))
                if len(pair) == 2 and clash(one.claim, other.claim) and not is_settled(pair):
                    yield Clash(pair, "negation" if sort == TRUTH else "value")
                    break


def _components(by_key: dict[str, list[FactClaim]]) -> Iterator[list[FactClaim]]:
    """Yield the claims of each set of keys that relations join."""
    seen: set[str] = set()
    for start, about in by_key.items():
        if start in seen or not any(each.claim.other for each in about):
            continue
        keys = [start]
        seen.add(start)
        for key in keys:
            reached = {k: None for e in by_key[key] for k in e.claim.keys if k not in seen}
            seen.update(reached)
            keys += reached
        yield list(dict.fromkeys(each for key in keys for each in by_key[key]))


def _cycles(component: Sequence[FactClaim]) -> Iterator[Iterator[FactClaim]]:
    """Yield each cycle of claims in a component that cannot all hold.

    A cycle is walked only as far as it is read, which must be before the next is asked for.
    """
    relations = [each for each in component if each.claim.other]
    stated = [e for e in component if not e.claim.other and e.claim.sign == "="]
    offset_sorts = (e.claim.value[3] for e in relations if e.claim.sign == "=")
    # Seconds and counts say nothing of each other, so each sort has its own ground.
    sorts = dict.fromkeys(["", *offset_sorts, *(each.claim.sort for each in stated)])
    for sort in islice(sorts, _MOST_SORTS):
        is_numeric = sort[:1] in ("#", "")
        edges = [
            each
            for each in relations
            if each.claim.sign == "=" and each.claim.value[3] in ("", sort)
            if is_numeric or each.claim.value[0] == "1"
        ]
        grounds: dict[str, FactClaim] = {}
        for each in sorted(stated, key=lambda each: -len(each.claim.value)):
            if each.claim.sort == sort:
                grounds.setdefault(each.claim.key, each)
        forest = _forest(edges, grounds.values())
        for edge in relations:
            if edge.claim.sign != "=" or edge.claim.value[3] in ("", sort):
                one, other = forest.get(edge.claim.key), forest.get(edge.claim.other)
                if one and other and _has_residue(edge.claim, one, other, sort):
                    yield _closed_by(edge, forest)
    yield from _circular_orders([each for each in relations if each.claim.sign == ">"])


def _closed_by(edge: FactClaim, forest: dict[str, _Potential]) -> Iterator[FactClaim]:
    """Yield an edge, and the path through the forest that joins its two ends."""
    yield edge
    ends = [edge.claim.key, edge.claim.other]
    while ends[0] != ends[1]:
        ends.sort(key=lambda key: forest[key].depth if key else 0)
        deeper = forest[ends[1]]
        assert deeper.edge
        yield deeper.edge
        ends[1] = deeper.parent


def _forest(edges: Sequence[FactClaim], grounds: Iterable[FactClaim]) -> dict[str, _Potential]:
    """Give each key its value along a spanning forest of the edges.

    The search is breadth first from the ground, so that cycles are short, and then from each key
    that it has not reached.
    """
    touching: dict[str, list[FactClaim]] = defaultdict(list)
    for edge in edges:
        for key in edge.claim.keys:
            touching[key].append(edge)
    forest = {}
    for ground in grounds:
        claim = ground.claim
        shift, name = (claim.amounts, ()) if claim.is_quantity else (_ZERO, claim.value)
        forest[claim.key] = _Potential("", Fraction(0), shift, name, ground, depth=1)

    def grow(waiting: deque[str]) -> None:
        while waiting:
            key = waiting.popleft()
            for edge in touching[key]:
                is_forward = key == edge.claim.other
                if (far := edge.claim.key if is_forward else edge.claim.other) not in forest:
                    moved = _across(edge.claim, forest[key], is_forward)
                    if not moved.is_too_long:
                        forest[far] = moved._replace(edge=edge, parent=key, depth=moved.depth + 1)
                        waiting.append(far)

    grow(deque(forest))
    for key in list(touching):
        if key not in forest:
            forest[key] = _Potential(key, Fraction(1), _ZERO, ())
            grow(deque([key]))
    return forest


def _across(claim: Claim, known: _Potential, is_forward: bool) -> _Potential:
    """Return the value at the far end of a relation, given the value at the `known` end.

    Forward is from the claim's `other` to its `key`.
    """
    ratio, *offsets = map(Fraction, claim.value[:3])
    if not is_forward:
        ratio, offsets = 1 / ratio, [-offset / ratio for offset in offsets]
    shift = tuple(ratio * s + offset for s, offset in zip(known.shift, offsets, strict=True))
    return known._replace(scale=ratio * known.scale, shift=shift)


def _has_residue(claim: Claim, one: _Potential, other: _Potential, sort: str) -> bool:
    """Return whether a relation contradicts the values that the forest gives its two ends."""
    if one.root != other.root:
        return False
    if one.name or other.name:
        if claim.sign == "=" and claim.value[0] == "1":
            return not names_agree(sort, one.name, other.name)
        return claim.sign == "!=" and one.name == other.name
    if claim.sign == "=":
        other = _across(claim, other, True)
    pairs = list(zip(one.shift, other.shift, strict=True))
    if one.scale != other.scale:
        # With no shifts, only a root of 0 would fit, and nobody says "twice" of a zero.
        return claim.sign == "=" and one.shift == other.shift == _ZERO
    if claim.sign in (">", ">="):
        is_measured = claim.value[0] in ("", "old", "weigh") or not sort
        return is_measured and all(a < b or (a == b and claim.sign == ">") for a, b in pairs)
    return all((a == b) == (claim.sign == "!=") for a, b in pairs)


def _circular_orders(orders: Sequence[FactClaim]) -> Iterator[Iterator[FactClaim]]:
    """Yield each circle of orderings, such as A before B, B before C, and C before A.

    The search is depth first, along one axis of comparison at a time.
    """
    below: dict[tuple[str, str], list[FactClaim]] = defaultdict(list)
    for each in orders:
        below[each.claim.value[0], each.claim.key].append(each)
    done = set()
    for start in list(below):
        if start in done:
            continue
        depth, stack = {start: 0}, [(start, iter(below[start]))]
        path: list[FactClaim] = []
        while stack:
            node, edges = stack[-1]
            if (edge := next(edges, None)) is None:
                done.add(node)
                del stack[-1], depth[node], path[-1:]
            elif (far := (node[0], edge.claim.other)) in depth:
                yield chain([edge], islice(reversed(path), len(path) - depth[far]))
            elif far not in done:
                depth[far] = len(stack)
                path.append(edge)
                stack.append((far, iter(below[far])))
