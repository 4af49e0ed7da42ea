"""Turning a node into an expression, in which local variables are replaced by what they hold."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate
from typing import ClassVar

from tree_sitter import Node

from glia_workers.core.extract.symbols.narrowing import Narrowings
from glia_workers.core.extract.symbols.nodes import children, first_child
from glia_workers.core.extract.symbols.scopes import Scope
from glia_workers.core.model.symbols import (
    FOREIGN,
    Expression,
    Op,
)

Later = Callable[[], Expression]  # an expression that is worked out in the second pass

STEPS = 60  # for one expression, so that neither its size nor its cost grows with the file
_MOST_RESULTS = 5  # `return` statements that are read to learn a function's result
_MOST_ARGUMENTS = 6  # of a call, that are counted and read
_LONGEST_TEXT = 200  # bytes
_WORD = re.compile(rb"[\w$\x80-\xff]+")
_UNDER_WAY = (None, 0)  # what a binding is known as while it is worked out, which ends any cycle
_MEMBER, _RESULT = Op.MEMBER, Op.RESULT  # reading an enum's member is slow


class ExpressionReader:
    """The half of `SymbolReader` that reads values and types, once the scopes are known."""

    names: ClassVar[frozenset[str]] = frozenset({"identifier"})  # the node types that are names
    members: ClassVar[Mapping[str, tuple[str, str]]] = {}  # `a.b`: the fields of a and of b
    calls: ClassVar[Mapping[str, str]] = {}  # `f(x)`: the field of f
    wrappers: ClassVar[frozenset[str]] = frozenset()  # that stand for their first child
    literals: ClassVar[frozenset[str]] = frozenset()  # of types that the language provides
    spreads: ClassVar[frozenset[str]] = frozenset()  # arguments that stand for any number of them
    telling: ClassVar[frozenset[str]] = frozenset()  # arguments that are read, besides names
    sees_members: ClassVar[bool] = False  # a method can use its class's members by their bare names

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.narrowings = Narrowings(source)
        self._steps = STEPS
        self._callees: dict[int, tuple[Expression, int]] = {}  # with their steps, by node id
        self._annotations: dict[bytes, tuple[Expression, int]] = {}  # likewise, by their text
        # The words in a type whose meaning depends on the scope.
        self._local_types = {b"this", b"typeof", b"Self"}
        self._line_starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]

    def other_value(self, node: Node, scope: Scope) -> Expression:
        """Return the expression for a node that the tables do not describe."""
        return None

    def other_type(self, node: Node, scope: Scope) -> Expression:
        """Return the expression for a value of a type that is more than a name."""
        return None

    def text(self, node: Node) -> str:
        """Return a node's text, up to 200 bytes of it."""
        start, end = node.start_byte, node.end_byte
        if end - start > _LONGEST_TEXT:
            end = start + _LONGEST_TEXT
        return self.source[start:end].decode("utf-8", "ignore")

    def line(self, node: Node) -> int:
        """Return the line on which a node starts, counted from 1."""
        return bisect_right(self._line_starts, node.start_byte)

    def has_steps(self) -> bool:
        """Count one step of the current expression, and return whether it may be taken."""
        self._steps -= 1
        return self._steps >= 0

    def value(self, node: Node | None, scope: Scope) -> Expression:
        """Return the expression for what a node evaluates to."""
        self._steps -= 1
        if node is None or self._steps < 0:
            return None
        kind = node.type
        if kind in self.names:
            name = self.text(node)
            found = self.named(name, scope, node.start_byte)
        elif kind in self.calls:
            return self.result_of(node, scope)
        elif fields := self.members.get(kind):
            member = node.child_by_field_name(fields[1])
            name = self.text(member) if member else ""
            owner = self.value(node.child_by_field_name(fields[0]), scope)
            found = (_MEMBER, owner, name) if owner and name else None
        elif kind in self.wrappers:
            return self.value(first_child(node), scope)
        else:
            return FOREIGN if kind in self.literals else self.other_value(node, scope)
        if name in self.narrowings.by_name:
            return self.narrowings.apply(found, self.text(node), node.start_byte, scope)
        return found

    def stored(self, node: Node | None, scope: Scope) -> Expression:
        """Return the expression for a value that is kept, with the arguments of its last call.

        Arguments are read only here, because reading those of every call would double the cost.
        """
        found = self.value(node, scope)
        if node is None or not isinstance(found, tuple):
            return found
        if found[0] == Op.AWAITED and (call := first_child(node)) and call.type in self.calls:
            return (Op.AWAITED, self._with_arguments(found[1], call, scope))
        return self._with_arguments(found, node, scope) if node.type in self.calls else found

    def given(self, function: Expression, call: Node, scope: Scope) -> Expression:
        """Return a function together with the arguments of a call, or alone if they are unclear."""
        listed = call.child_by_field_name("arguments")
        if not function or not listed or listed.named_child_count > _MOST_ARGUMENTS:
            return function
        arguments = children(listed, _MOST_ARGUMENTS)
        if any(each.type in self.spreads for each in arguments):
            return function
        return (Op.GIVEN, function, *(self.argument(each, scope) for each in arguments))

    def argument(self, node: Node, scope: Scope) -> Expression:
        """Return the expression for an argument, if it is one that can tell of a type."""
        kind = node.type
        is_telling = kind in self.names or kind in self.members or kind in self.telling
        return self.value(node, scope) if is_telling and self._steps > STEPS // 2 else None

    def result_of(self, call: Node, scope: Scope) -> Expression:
        """Return the expression for what a call gives."""
        function = self.callee(call.child_by_field_name(self.calls[call.type]), scope)
        return (_RESULT, function) if function else None

    def callee(self, node: Node | None, scope: Scope) -> Expression:
        """Return the expression for what is called. That has mostly been worked out already."""
        if node is None or (known := self._callees.get(node.id)) is None:
            return self.value(node, scope)
        self._steps -= known[1]
        return known[0] if self._steps >= 0 else None

    def typed(self, node: Node | None, scope: Scope) -> Expression:
        """Return the expression for a value of the type that a node spells."""
        self._steps -= 1
        if node is None or self._steps < 0:
            return None
        kind = node.type
        if kind in self.names or kind in self.members:
            return step(Op.INSTANCE, self.value(node, scope))
        return self.other_type(node, scope)

    def annotation(self, node: Node | None, scope: Scope) -> Expression:
        """Return what `typed` does, once for each text that means the same all over the file."""
        if node is None or self._steps < 0 or node.end_byte - node.start_byte > _LONGEST_TEXT:
            return self.typed(node, scope)
        written = self.source[node.start_byte : node.end_byte]
        if known := self._annotations.get(written):
            self._steps -= known[1]
            return known[0]
        before, found = self._steps, self.typed(node, scope)
        if self._steps >= 0 and self._local_types.isdisjoint(_WORD.findall(written)):
            self._annotations[written] = found, before - self._steps
        return found

    def named(self, name: str, scope: Scope, position: int) -> Expression:
        """Return what a name holds at a byte: its local value, or else the name itself."""
        binding = scope.find(name, position, sees_members=self.sees_members)
        if binding is None:
            return name
        if binding.known is None:
            binding.known = _UNDER_WAY
            before, found = self._steps, binding.work_out()
            binding.known = (found, before - self._steps) if self._steps >= 0 else None
            return found
        self._steps -= binding.known[1]
        return binding.known[0] if self._steps >= 0 else None

    def dotted(self, path: str, scope: Scope, position: int) -> Expression:
        """Return what a text such as `a.b.c` means at a byte."""
        first, *rest = path.split(".")
        found = self.named(first, scope, position)
        for name in rest:
            found = step(Op.MEMBER, found, name) if self.has_steps() else None
        return found

    def returned(self, scope: Scope) -> Expression:
        """Return what the last `return` statements of a function give."""
        last = reversed(scope.results[-_MOST_RESULTS:])
        return either(self.stored(node, inner) for node, inner in last)

    def _with_arguments(self, result: Expression, call: Node, scope: Scope) -> Expression:
        """Add a call's arguments to the expression for its result."""
        if not isinstance(result, tuple) or result[0] != _RESULT:
            return result
        function = call.child_by_field_name(self.calls[call.type])
        known = self._callees.get(function.id) if function else None
        if known and known[0] != result[1]:  # they are there, or the call has a rule of its own
            return result
        return (_RESULT, self.given(result[1], call, scope), *result[2:])


def step(op: Op, operand: Expression, *more: object) -> Expression:
    """Apply a step to an expression, unless nothing is known of that."""
    return (op, operand, *more) if operand else None


def either(values: Iterable[Expression]) -> Expression:
    """Return the expression for any one of several values, leaving out the unknown ones."""
    known = [value for value in values if value]
    if len(known) > 1:
        known = list(dict.fromkeys(known))
    return (Op.EITHER, *known) if len(known) > 1 else known[0] if known else None


def unknown() -> Expression:
    """Stand for a value of which nothing is known."""
    return None
