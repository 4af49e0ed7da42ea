"""The pass over one parsed file that every language shares.

A language's query marks nodes with these captures, beside those that `languages` describes:

    @member     a definition that is no chunk of its own, such as a method of an interface
    @closure    a function with no name             @block    any other scope
    @binding    gives names a value or a type       @result   what a function returns
    @callee     what is called                      @use      a use that is no call

The first pass visits them in order and builds the scopes. The second turns each reference into an
expression, when all the names that it could mean are known.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import ClassVar

from tree_sitter import Node

from glia_workers.core.extract.symbols.scopes import HOISTED, Binding, Level, Scope
from glia_workers.core.model.symbols import (
    FOREIGN,
    Definition,
    Expression,
    Import,
    Kind,
    Op,
    Symbols,
    Use,
)

Captures = Mapping[str, Sequence[Node]]
Later = Callable[[], Expression]  # an expression that is worked out in the second pass

_STEPS = 60  # for one expression, so that neither its size nor its cost grows with the file
_MOST_NESTING = 32  # of definitions; deeper ones would make symbols grow without end
_MOST_RESULTS = 3  # `return` statements that are read to learn a function's result
_MOST_ASSIGNMENTS = 3  # to one field or top-level variable
_SIGNATURE_BYTES = 400
_HAVE_MEMBERS = (Kind.CLASS, Kind.INTERFACE, Kind.TYPE, Kind.NAMESPACE)
# For nodes that span the same bytes, the order in which they are handled.
_CAPTURES = "container function member closure block binding result callee use".split()  # noqa: SIM905


class SymbolReader:
    """Reads one file. A subclass describes its language by the tables and methods below."""

    query: ClassVar[str] = ""
    names: ClassVar[frozenset[str]] = frozenset({"identifier"})  # the node types that are names
    members: ClassVar[Mapping[str, tuple[str, str]]] = {}  # `a.b`: the fields of a and of b
    calls: ClassVar[Mapping[str, str]] = {}  # `f(x)`: the field of f
    wrappers: ClassVar[frozenset[str]] = frozenset()  # that stand for their first child
    literals: ClassVar[frozenset[str]] = frozenset()  # of types that the language provides
    sees_members: ClassVar[bool] = False  # a method can use its class's members by their bare names

    def __init__(self, source: bytes, name_of: Callable[[Node], str]) -> None:
        """`name_of` names a definition's node, in the same way as its chunk is named."""
        self.source = source
        self.symbols = Symbols()
        self.numbers: dict[int, int] = {}  # each definition's position, by the id of its node
        self.closures: dict[int, Scope] = {}  # the scope of each function, by the id of its node
        self._name_of = name_of
        self._steps = _STEPS
        self._postponed: list[Callable[[], object]] = []
        self._assignments: dict[str, int] = {}

    def read(self, captures: Captures) -> Symbols:
        """Return the file's symbols, given the captures of its language's query."""
        events = [
            (node.start_byte, -node.end_byte, order, number, node)
            for order, capture in enumerate(_CAPTURES)
            for number, node in enumerate(captures.get(capture, ()))
        ]
        events.sort()
        scope = Scope(Level.FILE, len(self.source) + 1)
        used: list[tuple[Node, Scope, Use]] = []
        for start, _, order, _, node in events:
            while scope.outer and scope.end <= start:
                scope = scope.outer
            match _CAPTURES[order]:
                case "callee":
                    used.append((node, scope, Use.CALL))
                case "binding":
                    self.read_binding(node, scope)
                case "block":
                    scope = scope.inner(Level.BLOCK, node.end_byte)
                case "result":
                    scope.function().results.append((node, scope))
                case "closure":
                    if node.id not in self.closures:
                        scope = self._enter_function(node, node, scope, None)
                case "use":
                    used.append((node, scope, Use.OTHER))
                case capture:
                    scope = self._enter_definition(node, capture, scope)
        for node, scope, use in used:
            self.refer(node, scope, use)
        for step in self._postponed:
            self._steps = _STEPS
            step()
        return self.symbols

    # What a language says about itself.

    def kind_of(self, node: Node, capture: str, scope: Scope) -> Kind:
        """Return what kind of definition a captured node is."""
        if capture == "container":
            return Kind.CLASS
        return Kind.METHOD if scope.level is Level.CLASS else Kind.FUNCTION

    def function_of(self, node: Node) -> Node | None:
        """Return the node that has a function's parameters and body, given its definition."""
        return node

    def read_function(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        """Bind a function's parameters in its scope, and note its declared result."""

    def read_type(self, node: Node, scope: Scope, definition: Definition) -> None:
        """Note the bases and type parameters of a class or another type."""

    def read_binding(self, node: Node, scope: Scope) -> None:
        """Handle a node that was captured as `@binding`."""

    def other_value(self, node: Node, scope: Scope) -> Expression:
        """Return the expression for a node that the tables do not describe."""
        return None

    def other_type(self, node: Node, scope: Scope) -> Expression:
        """Return the expression for a value of a type that is more than a name."""
        return None

    def name_used(self, node: Node) -> Node | None:
        """Return the last name in a callee, such as the `c` of `a.b.c`."""
        while (kind := node.type) not in self.names:
            if fields := self.members.get(kind):
                return node.child_by_field_name(fields[1])
            if kind not in self.wrappers or not (inner := node.named_child(0)):
                return None
            node = inner
        return node

    # What a language builds on.

    def text(self, node: Node) -> str:
        """Return a node's text, up to 200 bytes of it."""
        start = node.start_byte
        return self.source[start : min(node.end_byte, start + 200)].decode(errors="ignore")

    def value(self, node: Node | None, scope: Scope) -> Expression:
        """Return the expression for what a node evaluates to."""
        self._steps -= 1
        if node is None or self._steps < 0:
            return None
        kind = node.type
        if kind in self.names:
            return self.named(self.text(node), scope, node.start_byte)
        if fields := self.members.get(kind):
            name = node.child_by_field_name(fields[1])
            owner = self.value(node.child_by_field_name(fields[0]), scope)
            return (Op.MEMBER, owner, self.text(name)) if owner and name else None
        if kind in self.calls:
            return self.result_of(node, scope)
        if kind in self.wrappers:
            return self.value(node.named_child(0), scope)
        return FOREIGN if kind in self.literals else self.other_value(node, scope)

    def result_of(self, call: Node, scope: Scope) -> Expression:
        """Return the expression for what a call gives."""
        return step(Op.RESULT, self.value(call.child_by_field_name(self.calls[call.type]), scope))

    def typed(self, node: Node | None, scope: Scope) -> Expression:
        """Return the expression for a value of the type that a node spells."""
        self._steps -= 1
        if node is None or self._steps < 0:
            return None
        if node.type in self.names or node.type in self.members:
            return step(Op.INSTANCE, self.value(node, scope))
        return self.other_type(node, scope)

    def named(self, name: str, scope: Scope, position: int) -> Expression:
        """Return what a name holds at a byte: its local value, or else the name itself."""
        binding = scope.find(name, position, sees_members=self.sees_members)
        if binding is None:
            return name
        if binding.known is None:
            before, found = self._steps, binding.work_out()
            if self._steps >= 0:
                binding.known = found, before - self._steps
            return found
        self._steps -= binding.known[1]
        return binding.known[0] if self._steps >= 0 else None

    def returned(self, scope: Scope) -> Expression:
        """Return what the first `return` statements of a function give."""
        return either(self.value(node, inner) for node, inner in scope.results[:_MOST_RESULTS])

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
            line = name.start_point[0] + 1
            symbol = text if parent is None else f"{definitions[parent].symbol}.{text}"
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
                self._record(used, Use.INHERIT, instance)

        self.postpone(add)

    def add_import(
        self, name: str, module: str, member: str | None, at: Node, scope: Scope
    ) -> None:
        """Record an import. Inside a function it is a local binding."""
        if scope.function().level is Level.FUNCTION and name.isidentifier():
            scope.add(name, Binding(HOISTED, lambda: (Op.IMPORTED, module, member)))
            name = f"({name})"  # so that an alias can be found, and no other scope sees it
        self.symbols.imports.append(Import(name, module, member, at.start_point[0] + 1))

    def add_type_parameter(self, name: Node, bound: Node | None, scope: Scope) -> str:
        """Bind a type parameter in its scope, and return its name."""
        text = self.text(name)
        value = partial(self._type_parameter, text, bound, scope)
        scope.add(text, Binding(HOISTED, value))
        return text

    def refer(self, node: Node, scope: Scope, use: Use) -> None:
        """Record a use of whatever a node evaluates to."""
        self._steps = _STEPS
        if name := self.name_used(node):
            self._record(name, use, self.value(node, scope))

    def _record(self, name: Node, use: Use, expression: Expression) -> None:
        sites = self.symbols.references.setdefault((self.text(name), use), {})
        sites.setdefault(expression, []).append(name.start_point[0] + 1)

    def _type_parameter(self, name: str, bound: Node | None, scope: Scope) -> Expression:
        # In the scope around, or `T extends Node<T>` would lead back here.
        return (Op.TYPE_PARAMETER, name, self.typed(bound, scope.outer or scope))

    def _enter_definition(self, node: Node, capture: str, scope: Scope) -> Scope:
        """Record a definition, and return the scope that it opens."""
        definitions, name = self.symbols.definitions, self._name_of(node)
        around = "" if scope.definition is None else definitions[scope.definition].symbol + "."
        if not name or node.id in self.numbers or around.count(".") >= _MOST_NESTING:
            return scope
        kind, number = self.kind_of(node, capture, scope), len(definitions)
        first, last = node.start_point[0] + 1, node.end_point[0] + bool(node.end_point[1])
        named = node.child_by_field_name("name") or node
        line = named.start_point[0] + 1
        found = Definition(around + name, kind, line, first, last, scope.definition, scope.is_local)
        function = None if kind in _HAVE_MEMBERS else self.function_of(node)
        found.signature = self._signature(node, function or node)
        definitions.append(found)
        self.numbers[node.id] = number
        if scope.level is not Level.FILE and self.binds_its_name(node):
            scope.add(name, Binding(HOISTED, lambda: (Op.DEFINED, number)))
        if function:
            return self._enter_function(node, function, scope, number)
        inner = scope.inner(Level.CLASS if kind in _HAVE_MEMBERS else Level.BLOCK, node.end_byte)
        inner.definition = number
        if kind in _HAVE_MEMBERS:
            inner.owner, inner.receiver = number, (Op.INSTANCE, (Op.DEFINED, number))
            self.read_type(node, inner, found)
        return inner

    def binds_its_name(self, node: Node) -> bool:
        """Return whether a definition can be used by its bare name in the scope around it."""
        return True

    def _enter_function(
        self, node: Node, function: Node, scope: Scope, number: int | None
    ) -> Scope:
        inner = self.closures[function.id] = scope.inner(Level.FUNCTION, node.end_byte)
        definition = None
        if number is not None:
            inner.definition, definition = number, self.symbols.definitions[number]
            self.set_value(definition, partial(self.returned, inner))  # a declared one comes later
        self.read_function(function, inner, definition)
        return inner

    def _signature(self, node: Node, function: Node) -> str:
        """Return a definition's text up to its body, or else its first line, on one line."""
        start, body = node.start_byte, function.child_by_field_name("body")
        text = self.source[start : min((body or node).end_byte, start + _SIGNATURE_BYTES)]
        text = text[: body.start_byte - start] if body else text.partition(b"{\n")[0]
        return " ".join(text.decode(errors="ignore").split()).rstrip(" :;{")


def step(op: Op, operand: Expression, *more: object) -> Expression:
    """Apply a step to an expression, unless nothing is known of that."""
    return (op, operand, *more) if operand else None


def either(values: Iterable[Expression]) -> Expression:
    """Return the expression for any one of several values, leaving out the unknown ones."""
    known = list(dict.fromkeys(filter(None, values)))
    return (Op.EITHER, *known) if known[1:] else next(iter(known), None)


def unknown() -> Expression:
    """Stand for a value of which nothing is known."""
    return None
