"""What a test such as `isinstance(x, C)` or `x instanceof C` says of `x` in the code it guards.

The grammars of Python and JavaScript spell conditions alike, so one reading serves both.
"""

import re
from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable, Iterator
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from tree_sitter import Node

from glia_workers.core.extract.symbols.nodes import children, first_child, last_child
from glia_workers.core.extract.symbols.scopes import Scope
from glia_workers.core.model.symbols import Expression, Op

if TYPE_CHECKING:
    from glia_workers.core.extract.symbols.reader import SymbolReader

Tested = tuple[Node, Callable[[], Expression]]  # what is tested, and the outcome of the test

_TESTS_A_TYPE = re.compile(rb"i(?:nstanceof|sinstance|s(?<![a-z]is)[A-Z_]\w{0,80}\()")
_PATH = re.compile(r"[\w$#.]+")
_EXITS = {"return_statement", "raise_statement", "throw_statement"}
_EXITS |= {"continue_statement", "break_statement"}
_LONGEST_TEST = 600  # bytes
_MOST_LOOKED_AT = 12  # earlier tests of one name, for each use of it
_START = attrgetter("start")


class _Narrowing(NamedTuple):
    start: int
    end: int
    subject: str  # a name, or a path such as `self.parent`
    tested_at: int
    scope: Scope
    outcome: Callable[[], Expression]
    is_true: bool


class Narrowings:
    """The stretches of one file in which a test of a type is known to be true or false."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self.by_name: dict[str, list[_Narrowing]] = {}  # by the last name of the subject

    def has_test(self, start: int, end: int) -> bool:
        """Return whether the text between two bytes looks as if it tested a type."""
        next_test = bisect_left(self._tests, start)
        return next_test < len(self._tests) and self._tests[next_test] < end

    @cached_property
    def _tests(self) -> list[int]:
        return [found.start() for found in _TESTS_A_TYPE.finditer(self._source)]

    def apply(self, value: Expression, subject: str, position: int, scope: Scope) -> Expression:
        """Return a subject's value at a byte, given the tests that guard that byte."""
        known = self.by_name.get(subject.rpartition(".")[2], [])
        before, root = bisect_right(known, position, key=_START), subject.partition(".")[0]
        for each in known[max(before - _MOST_LOOKED_AT, 0) : before]:
            if each.subject == subject and position < each.end:
                then = each.scope.find(root, each.tested_at, sees_members=False)
                is_same = then is scope.find(root, position, sees_members=False)
                if is_same and (outcome := each.outcome()):
                    value = (Op.NARROWED, value, outcome, each.is_true)
        return value


def read_condition(
    reader: "SymbolReader", node: Node, scope: Scope, tested: Callable[[Node, Scope], Tested | None]
) -> None:
    """Note what an `if`, an `and` or the like guards. `tested` reads one test of the language."""
    narrowings = reader.narrowings
    if not narrowings.has_test(node.start_byte, node.end_byte) or not (test := _test_of(node)):
        return
    first, last = test.start_byte, test.end_byte
    if last - first > _LONGEST_TEST or not narrowings.has_test(first, last):
        return
    for is_true, start, end in _guarded(node):
        for part, is_part_true in _implied(test, is_true):
            if not narrowings.has_test(part.start_byte, part.end_byte):
                continue
            found = tested(part, scope)
            if found and _PATH.fullmatch(subject := reader.text(found[0])):
                known = narrowings.by_name.setdefault(subject.rpartition(".")[2], [])
                narrowing = _Narrowing(start, end, subject, last, scope, found[1], is_part_true)
                insort(known, narrowing, key=_START)


def exits(branch: Node) -> bool:
    """Return whether a block or a statement ends in `return`, `continue` or the like."""
    last = last_child(branch) if branch.type.endswith("block") else branch
    return last is not None and last.type in _EXITS


def _test_of(node: Node) -> Node | None:
    if node.type == "conditional_expression":  # Python's `a if test else b`
        parts = children(node)
        return parts[1] if len(parts) == 3 else None
    return first_child(node)


def _guarded(node: Node) -> Iterator[tuple[bool, int, int]]:
    """Yield each outcome of a node's test, and the first and last bytes of the code it leads to."""
    field = node.child_by_field_name
    if_true, if_false = field("consequence") or field("body"), field("alternative")
    around = node.parent or node
    match node.type:
        case "conditional_expression":
            if_true, if_false = first_child(node), last_child(node)
        case "if_clause":  # of a comprehension
            if_true = around.child_by_field_name("body")
        case "assert_statement":
            yield True, node.end_byte, around.end_byte
        case "boolean_operator" | "binary_expression" if right := field("right"):
            yield _operator(node) in ("and", "&&"), right.start_byte, right.end_byte
        case "if_statement" if if_true and exits(if_true):
            yield False, node.end_byte, around.end_byte
    if if_true:
        yield True, if_true.start_byte, if_true.end_byte
    if if_false:
        yield False, if_false.start_byte, node.end_byte


def _implied(test: Node, is_true: bool) -> Iterator[tuple[Node, bool]]:
    """Yield the simple tests whose outcomes follow from the outcome of a whole one."""
    waiting = [(test, is_true)]
    while waiting:
        part, outcome = waiting.pop()
        operator = _operator(part)
        if part.type == "parenthesized_expression":
            waiting += [(inner, outcome) for inner in children(part)]
        elif part.type == "not_operator" or operator == "!":
            waiting += [(inner, not outcome) for inner in children(part)]
        elif operator not in ("and", "&&", "or", "||"):
            yield part, outcome
        elif outcome == (operator in ("and", "&&")):
            waiting += [(inner, outcome) for inner in reversed(children(part))]


def _operator(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""
