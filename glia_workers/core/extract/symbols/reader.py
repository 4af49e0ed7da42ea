"""The pass over one parsed file that every language shares.

A language's query marks nodes with these captures, beside those that `languages` describes:

    @member     a definition that is no chunk of its own, such as a method of an interface
    @closure    a function with no name             @block    any other scope
    @binding    gives names a value or a type       @result   what a function returns
    @callee     what is called                      @use      a use that is no call

The first pass visits them in order and builds the scopes. The second turns each reference into an
expression, when all the names that it could mean are known.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import ClassVar

from tree_sitter import Node

from glia_workers.core.extract.symbols.expressions import (
    STEPS,
    ExpressionReader,
    Later,
    either,
    step,
    unknown,
)
from glia_workers.core.extract.symbols.nodes import first_child
from glia_workers.core.extract.symbols.scopes import HOISTED, Binding, Level, Scope
from glia_workers.core.model.symbols import (
    ANONYMOUS,
    Definition,
    Expression,
    Import,
    Kind,
    Op,
    Symbols,
    Use,
)
from glia_workers.core.system.garbage import not_collecting

# All that a language's reader needs.
__all__ = ["Captures", "Later", "SymbolReader", "either", "step", "unknown"]

Captures = Mapping[str, Sequence[Node]]
_Used = tuple[int, Node, Scope, Use]  # a use, after the byte at which it ends

_MOST_NESTING = 32  # of definitions; deeper ones would make symbols grow without end
_MOST_ASSIGNMENTS = 3  # to one field or top-level variable
_SIGNATURE_BYTES = 400
_COMMENT = re.compile(r"(?<!\S)(?:#:?|//) .*|/\*(?s:.*?)\*/")  # within a signature
_HAVE_MEMBERS = (Kind.CLASS, Kind.INTERFACE, Kind.TYPE, Kind.NAMESPACE)
# For nodes that span the same bytes, the order in which they are handled.
_CAPTURES = "result container function member closure block binding callee use".split()  # noqa: SIM905


class SymbolReader(ExpressionReader):
    """Reads one file. A subclass describes its language by tables and methods.

    Those for values and types are in `ExpressionReader`.
    """

    query: ClassVar[str] = ""
    infers_results: ClassVar[bool] = True  # from `@result`, unless `read_function` sets another

    def __init__(self, source: bytes, name_of: Callable[[Node], str]) -> None:
        """`name_of` names a definition's node, in the same way as its chunk is named."""
        super().__init__(source)
        self.symbols = Symbols()
        self.numbers: dict[int, int] = {}  # each definition's position, by the id of its node
        self.closures: dict[int, Scope] = {}  # the scope of each function, by the id of its node
        self.bodies: set[int] = set()  # the ids of blocks that open no scope of their own
        self._name_of = name_of
        self._postponed: list[Callable[[], object]] = []
        self._assignments: dict[str, int] = {}
        self._scopes: list[Scope] = []

    def read(self, captures: Captures) -> Symbols:
        """Return the file's symbols, given the captures of its language's query."""
        # Nothing here is garbage before the end, and looking for some takes a third of the time.
        with not_collecting():
            try:
                self._read_uses(self._read_scopes(captures))
            finally:
                self._break_cycles()
        return self.symbols

    def _read_scopes(self, captures: Captures) -> list[_Used]:
        """Make the first pass, and return the uses that it met."""
        events = [
            (node.start_byte, -node.end_byte, order, number, node)
            for order, capture in enumerate(_CAPTURES)
            for number, node in enumerate(captures.get(capture, ()))
        ]
        events.sort()
        scope, call = Scope(Level.FILE, len(self.source) + 1), Use.CALL
        used: list[_Used] = []
        for start, minus_end, order, _, node in events:
            while scope.end <= start and scope.outer:
                scope = scope.outer
            match _CAPTURES[order]:
                case "callee":
                    used.append((-minus_end, node, scope, call))
                case "binding":
                    self.read_binding(node, scope)
                case "block":
                    is_body = scope.end == -minus_end and scope.level is not Level.BLOCK
                    if not is_body and node.id not in self.bodies:
                        scope = scope.inner(Level.BLOCK, -minus_end)
                        self._scopes.append(scope)
                case "result":
                    scope.function().results.append((node, scope))
                case "closure":
                    if node.id not in self.closures:
                        scope = self._enter_function(node, node, scope, None)
                case "use":
                    used.append((-minus_end, node, scope, Use.OTHER))
                case capture:
                    scope = self._enter_definition(node, capture, scope)
        return used

    def _read_uses(self, used: list[_Used]) -> None:
        """Make the second pass. Each link of a chain of calls builds on the one that ends first."""
        used.sort(key=itemgetter(0))
        for _, node, scope, use in used:
            self.refer(node, scope, use)
        for action in self._postponed:
            self._steps = STEPS
            action()

    def _break_cycles(self) -> None:
        """Drop the bindings, which refer back to their scopes, so that all is freed at once."""
        for scope in self._scopes:
            scope.names.clear()
            scope.results.clear()
        self._postponed.clear()
        self.narrowings.by_name.clear()

    # What a language says about itself.

    def kind_of(self, node: Node, capture: str, scope: Scope) -> Kind:
        """Return what kind of definition a captured node is."""
        if capture == "container":
            return Kind.CLASS
        return Kind.METHOD if scope.level is Level.CLASS else Kind.FUNCTION

    def name_of(self, node: Node) -> str:
        """Return a definition's name, or "" if the node is to be no definition."""
        return self._name_of(node)

    def binds_its_name(self, node: Node) -> bool:
        """Return whether a definition can be used by its bare name in the scope around it."""
        return True

    def function_of(self, node: Node) -> Node | None:
        """Return the node that has a function's parameters and body, given its definition."""
        return node

    def read_function(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        """Bind a function's parameters in its scope, and note its declared result."""

    def read_type(self, node: Node, scope: Scope, definition: Definition) -> None:
        """Note the bases and type parameters of a class or another type."""

    def read_binding(self, node: Node, scope: Scope) -> None:
        """Handle a node that was captured as `@binding`."""

    def name_used(self, node: Node) -> Node | None:
        """Return the last name in a callee, such as the `c` of `a.b.c`."""
        while (kind := node.type) not in self.names:
            if fields := self.members.get(kind):
                return node.child_by_field_name(fields[1])
            if kind not in self.wrappers or not (inner := first_child(node)):
                return None
            node = inner
        return node

    # What a language builds on.

    def bind(
        self, name: Node, scope: Scope, value: Later, position: int, *, is_declared: bool = False
    ) -> None:
        """Give a name a value from a byte on. Outside functions that also defines it."""
        if scope.level is Level.FILE:
            self.define_value(name, Kind.VARIABLE, None, value)
            return
        scope.add(self.text(name), Binding(position, value, is_declared))
        if scope.level is Level.CLASS:
            self.define_value(name, Kind.FIELD, scope.definition, value)

    def define_value(
        self, name: Node, kind: Kind, parent: int | None, value: Later, called: str = ""
    ) -> None:
        """Define a variable, or a field of the definition at position `parent`.

        It is `called` by the text of the node `name` unless another name is given.
        """
        definitions, text = self.symbols.definitions, called or self.text(name)
        key = f"{parent} {text}"
        self._assignments[key] = self._assignments.get(key, 0) + 1
        if self._assignments[key] <= _MOST_ASSIGNMENTS:
            line = self.line(name)
            symbol = self._prefix(parent) + text
            definitions.append(found := Definition(symbol, kind, line, line, line, parent))
            self.set_value(found, value)

    def set_value(self, definition: Definition, value: Later) -> None:
        self.postpone(lambda: setattr(definition, "value", value()))

    def postpone(self, action: Callable[[], object]) -> None:
        """Run an action in the second pass."""
        self._postponed.append(action)

    def inherit(self, definition: Definition, name: Node | None, base: Later) -> None:
        """Give a type a base. `name` is the node whose last name is the base's."""

        def add() -> None:
            definition.bases.append(instance := base())
            if name and (used := self.name_used(name)):
                self._record(self.text(used), used.start_byte, Use.INHERIT, instance)

        self.postpone(add)

    def add_import(
        self, name: str, module: str, member: str | None, at: Node, scope: Scope
    ) -> None:
        """Record an import. Inside a function it is a local binding."""
        if scope.function().level is Level.FUNCTION and name.isidentifier():
            scope.add(
                name, Binding(HOISTED, lambda: (Op.IMPORTED, module, member), is_definition=True)
            )
            self._local_types.add(name.encode())
            name = f"({name})"  # so that an alias can be found, and no other scope sees it
        self.symbols.imports.append(Import(name, module, member, self.line(at)))

    def add_type_parameter(
        self, name: Node, bound: Node | None, scope: Scope, default: Node | None = None
    ) -> str:
        """Bind a type parameter in its scope, and return its name."""
        text = self.text(name)
        value = partial(self._type_parameter, text, bound, default, scope)
        scope.add(text, Binding(HOISTED, value, is_declared=True))
        self._local_types.add(text.encode())
        return text

    def refer(self, node: Node, scope: Scope, use: Use) -> None:
        """Record a use of whatever a node evaluates to."""
        self._steps = STEPS
        if node.type in self.names:
            name, start = self.text(node), node.start_byte
            binding = scope.find(name, start, sees_members=self.sees_members)
            found: Expression = name
            if binding:  # a variable may hold any function by the time that it is called
                found = binding.work_out() if binding.is_definition else None
            else:
                self._callees[node.id] = name, 1
            self._record(name, start, use, found)
            return
        found = self.value(node, scope)
        self._callees[node.id] = found, STEPS - self._steps
        if found and found[0] is Op.MEMBER and node.type in self.members:  # most calls, so be quick
            self._record(found[2], node.end_byte - 1, use, found)
        elif last := self.name_used(node):
            self._record(self.text(last), last.start_byte, use, found)

    def _record(self, name: str, byte: int, use: Use, expression: Expression) -> None:
        line, sites = (
            bisect_right(self._line_starts, byte),
            self.symbols.references.get((name, use)),
        )
        if sites is None:
            self.symbols.references[name, use] = {expression: [line]}
        else:
            sites.setdefault(expression, []).append(line)

    def _type_parameter(
        self, name: str, bound: Node | None, default: Node | None, scope: Scope
    ) -> Expression:
        found = (Op.TYPE_PARAMETER, name, self.typed(bound, scope))
        return (*found, self.typed(default, scope)) if default else found

    def _prefix(self, parent: int | None) -> str:
        """Return what the symbols of a definition's members start with."""
        if parent is None:
            return ""
        return f"{self.symbols.definitions[parent].symbol}.".removesuffix(f"{ANONYMOUS}.")

    def _enter_definition(self, node: Node, capture: str, scope: Scope) -> Scope:
        """Record a definition, and return the scope that it opens."""
        if node.id in self.numbers:
            return scope
        definitions, name = self.symbols.definitions, self.name_of(node)
        around = self._prefix(scope.definition)
        if not name or around.count(".") >= _MOST_NESTING:
            return scope
        kind, number = self.kind_of(node, capture, scope), len(definitions)
        first = self.line(node)
        last = max(first, bisect_right(self._line_starts, node.end_byte - 1))
        line = self.line(node.child_by_field_name("name") or node)
        found = Definition(around + name, kind, line, first, last, scope.definition, scope.is_local)
        function = None if kind in _HAVE_MEMBERS else self.function_of(node)
        found.is_wrapped = kind not in _HAVE_MEMBERS and function is None
        found.signature = self._signature(node, function or node)
        definitions.append(found)
        self.numbers[node.id] = number
        if scope.level is not Level.FILE and self.binds_its_name(node):
            self._local_types.add(name.encode())
            scope.add(name, Binding(HOISTED, lambda: (Op.DEFINED, number), is_definition=True))
        if function:
            return self._enter_function(node, function, scope, number)
        inner = scope.inner(Level.CLASS if kind in _HAVE_MEMBERS else Level.BLOCK, node.end_byte)
        inner.definition = number
        self._scopes.append(inner)
        if kind in _HAVE_MEMBERS:
            inner.owner, inner.receiver = number, (Op.INSTANCE, (Op.DEFINED, number))
            self.read_type(node, inner, found)
        return inner

    def _enter_function(
        self, node: Node, function: Node, scope: Scope, number: int | None
    ) -> Scope:
        inner = self.closures[function.id] = scope.inner(Level.FUNCTION, node.end_byte)
        inner.node, definition = function, None
        self._scopes.append(inner)
        if number is not None:
            inner.definition, definition = number, self.symbols.definitions[number]
            if self.infers_results:
                self.set_value(definition, partial(self.returned, inner))
        self.read_function(function, inner, definition)
        return inner

    def _signature(self, node: Node, function: Node) -> str:
        """Return a definition's text up to its body, or else its first line, on one line."""
        start, body = node.start_byte, function.child_by_field_name("body")
        text = self.source[start : min((body or node).end_byte, start + _SIGNATURE_BYTES)]
        text = text[: body.start_byte - start] if body else text.partition(b"{\n")[0]
        words = " ".join(_COMMENT.sub("", text.decode(errors="ignore")).split())
        return words.replace("( ", "(").replace(", )", ")").replace(" )", ")").rstrip(" :;{")
