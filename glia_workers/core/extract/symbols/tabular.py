"""Reading variables, receivers and types from tables that describe a grammar.

A table says where a part of a node is by a *place*: the name of a field, the position of a named
child, or a set of node types for the children that have one of them.

Beside the captures of `reader`, a query may have these:

    @statement    an import that binds names     @namespace    a namespace or a package
    @generic      a type parameter that is declared outside its definition

`@callee` marks a whole call, or else a name that may be called.
"""

import re
from collections.abc import Iterable, Mapping
from functools import partial
from typing import ClassVar

from tree_sitter import Node

from glia_workers.core.extract.symbols import spelling
from glia_workers.core.extract.symbols.containers import generic
from glia_workers.core.extract.symbols.general import GeneralReader
from glia_workers.core.extract.symbols.nodes import children, first_child, last_child
from glia_workers.core.extract.symbols.reader import Captures, either, step, unknown
from glia_workers.core.extract.symbols.scopes import HOISTED, Binding, Level, Scope
from glia_workers.core.model import lookups
from glia_workers.core.model.symbols import (
    ALL,
    AMBIENT,
    ANONYMOUS,
    MANY,
    PACKAGE,
    Definition,
    Expression,
    Kind,
    Op,
    Symbols,
    Use,
)

Place = str | int | set[str] | None
Call = tuple[Node | None, Expression, Expression]  # the name, what it means, and the result

_STEPS = 40  # for one expression
_MOST_CHILDREN = 40  # of a declaration, a pattern or a list of parameters, that are read
_LONGEST_IMPORT = 4000  # bytes
_UNTYPED = frozenset({"var", "auto", "_", "dynamic", "mixed", "object", "Any", "AnyObject"})
# What these hold is reached by a step of its own, such as `?`, `->` or `await`.
_HOLDERS = frozenset({"Option", "Optional", "Result", "unique_ptr", "shared_ptr", "optional"})
_TYPE_PARAMETERS = {"type_parameters", "type_parameter_list"}
_VARIADIC = re.compile(r"\.\.\.|\b(params|vararg)\s")
_LOOKUP = Op.LOOKUP  # reading an enum's member is slow


class TabularReader(GeneralReader):
    """Reads a language that a subclass describes in tables, each keyed by the type of a node."""

    paths: ClassVar[frozenset[str]] = frozenset()  # names with a namespace or type arguments
    accesses: ClassVar[Mapping[str, tuple[Place, Place]]] = {}  # `a.b`: a and b
    # A call's receiver if it has its own place, what is called, and the arguments.
    invocations: ClassVar[Mapping[str, tuple[Place, Place, Place]]] = {}
    constructions: ClassVar[Mapping[str, Place]] = {}  # `new T(…)`: the type
    casts: ClassVar[Mapping[str, Place]] = {}  # `x as T`: the type
    operators: ClassVar[Mapping[str, tuple[Op | None, Place]]] = {}  # a step, and its operand
    variables: ClassVar[Mapping[str, tuple[Place, Place, Place]]] = {}  # names, type and value
    loops: ClassVar[frozenset[str]] = frozenset()  # variables that take each element of the value
    declarators: ClassVar[Mapping[str, tuple[Place, Place]]] = {}  # around a name: it, and a value
    result: ClassVar[Place] = None  # of a function's declared result
    parameters: ClassVar[Place] = None  # of their list, in a language that has overloads
    anonymous: ClassVar[frozenset[str]] = frozenset()  # classes that have no name
    own_types: ClassVar[frozenset[str]] = frozenset({"Self"})  # words for the enclosing type
    imports_namespaces: ClassVar[bool] = False  # `using a.b` takes every member of `a.b`
    calls_variables: ClassVar[bool] = True  # `f(x)` may call what the variable `f` holds
    is_dynamic: ClassVar[bool] = False  # variables are made by assigning to them

    def read(self, captures: Captures) -> Symbols:
        self._generic = {self.text(node) for node in captures.get("generic", ())}
        self._results: dict[int, tuple[Expression, int]] = {}  # with their steps, by node id
        self._declared: set[int] = set()  # the ids of the names that variables are given
        self._script = Scope(Level.BLOCK, 0, Scope(Level.FILE, 0))  # has a script's own variables
        self._namespaces = [(len(self.source) + 1, "")]  # those that are open, after their ends
        self._package = ""  # the namespace that was recorded last
        self._statements = {node.id for node in captures.get("statement", ())}
        self._headings = {node.id for node in captures.get("namespace", ())}
        bindings = [n for c in ("binding", "statement", "namespace") for n in captures.get(c, ())]
        return super().read({**captures, "binding": bindings})

    def callees(self, captures: Captures) -> list[Node]:
        return list(captures.get("callee", ()))

    def read_import(self, node: Node) -> None:
        if "string" in node.type:  # the path of a file; other imports are read as statements
            super().read_import(node)

    # Definitions.

    def name_of(self, node: Node) -> str:
        return ANONYMOUS if node.type in self.anonymous else super().name_of(node)

    def kind_of(self, node: Node, capture: str, scope: Scope) -> Kind:
        return Kind.CLASS if node.type in self.anonymous else super().kind_of(node, capture, scope)

    def read_function(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        super().read_function(node, scope, definition)
        if definition is None:
            return
        self._read_heading(node, scope, definition)
        self.set_value(definition, partial(self.result_type, node, scope))
        if listed := pick(node, self.parameters):
            written = [self.text(each) for each in children(listed, _MOST_CHILDREN)]
            required = sum("=" not in each and not _VARIADIC.search(each) for each in written)
            is_variadic = _VARIADIC.search(self.text(listed)) or len(written) == _MOST_CHILDREN
            definition.arity = [0, MANY] if is_variadic else [required, len(written)]

    def result_type(self, function: Node, scope: Scope) -> Expression:
        """Return the expression for what a function gives."""
        return self.typed(pick(function, self.result), scope)

    def read_type(self, node: Node, scope: Scope, definition: Definition) -> None:
        super().read_type(node, scope, definition)
        self._read_heading(node, scope, definition)
        target = node.child_by_field_name("type")
        if definition.kind == Kind.NAMESPACE and "mod" not in node.type:  # it extends a type
            target = target or node.child_by_field_name("name")
            self._steps = _STEPS
            scope.receiver = definition.value = target and self.base(target, scope)
        elif definition.kind == Kind.TYPE:
            self.set_value(definition, partial(self.typed, target or last_child(node), scope))
        elif node.type in self.constructions and (
            base := pick(node, self.constructions[node.type])
        ):
            self.postpone(partial(self.refer, base, scope, Use.INHERIT))

    def extend(self, scope: Scope, definition: Definition, type: str) -> None:
        """Make a function a method of a type that is defined elsewhere."""
        self._steps = _STEPS
        scope.receiver = self._instance(spelling.type_of(type), scope, lookups.BASE)
        definition.bases = [scope.receiver]

    def _read_heading(self, node: Node, scope: Scope, definition: Definition) -> None:
        """Note a definition's namespace and its type parameters."""
        if definition.parent is None:
            self._note_namespace(node)
        for each in children(pick(node, _TYPE_PARAMETERS)):
            if name := pick(each, {"identifier", "type_identifier"}):
                bound = last_child(each)
                added = self.add_type_parameter(name, None if bound == name else bound, scope)
                definition.type_parameters.append(added)

    # Namespaces, imports and variables.

    def read_binding(self, node: Node, scope: Scope) -> None:
        if node.id in self._statements:
            self._read_statement(node, scope)
        elif node.id in self._headings:
            self._open_namespace(node)
        elif node.id not in self.numbers:
            names, type, value = self.variables[node.type]
            for name in pick_all(node, names):
                self.declare(node, name, pick(node, type), pick(node, value), scope)

    def declare(
        self, whole: Node, name: Node, type: Node | None, value: Node | None, scope: Scope
    ) -> None:
        """Bind the variable or the pattern `name` of the declaration `whole`."""
        while places := self.declarators.get(name.type):
            if not (inner := pick(name, places[0])):
                return
            given = pick(name, places[1])
            name, value = inner, given if given and given != inner else value
        held = partial(self._held, whole, type, value, scope)
        position = max(name.end_byte, value.end_byte if value else 0)
        if name.type not in self.names:
            for each in self._names_in(name):
                self._declared.add(each.id)
                self._home(scope).add(self.text(each), Binding(position, unknown))
            return
        self._declared.add(name.id)
        if scope.is_local or self.is_dynamic:
            self._home(scope).add(self.text(name), Binding(position, held))
        else:
            if scope.level is Level.FILE:
                self._note_namespace(whole)
            kind = Kind.FIELD if scope.level is Level.CLASS else Kind.VARIABLE
            self.define_value(name, kind, scope.definition, held)

    def _held(self, whole: Node, type: Node | None, value: Node | None, scope: Scope) -> Expression:
        if type and self.text(type) not in ("var", "auto"):
            declared = self.typed(type, scope)
            return (Op.LIST, declared) if whole.type == "spread_parameter" else declared
        found = self.value(value, scope)
        return step(Op.EACH, found) if whole.type in self.loops else found

    def _names_in(self, pattern: Node) -> list[Node]:
        """Return the variables of a pattern. A name with a capital is a type or a constant."""
        nodes = [pattern]
        for node in nodes:  # which grows
            if len(nodes) < _MOST_CHILDREN and node.type not in self.paths:
                nodes += children(node)
        return [n for n in nodes if n.type in self.names and not self.text(n)[:1].isupper()]

    def _home(self, scope: Scope) -> Scope:
        return self._script if scope.level is Level.FILE else scope

    def _read_statement(self, node: Node, scope: Scope) -> None:
        end = min(node.end_byte, node.start_byte + _LONGEST_IMPORT)
        statement = self.source[node.start_byte : end].decode(errors="ignore")
        takes_all = self.imports_namespaces and "=" not in statement
        for name, path in spelling.imported(statement):
            member: str | None = path.rpartition(".")[2]
            if name == ALL or takes_all or statement.startswith("using namespace"):
                name, member = ALL, AMBIENT if statement.startswith("global ") else None
            self.add_import(name, self.from_file(path, scope), member, node, self._script)

    def from_file(self, path: str, scope: Scope) -> str:
        """Return an import's path as it would be written at the top of the file."""
        return path

    def _open_namespace(self, node: Node) -> None:
        name = node.child_by_field_name("name") or last_child(node)
        body = node.child_by_field_name("body")
        own = spelling.dotted(self.text(name)) if name and name != body else ""
        if body:
            around = self._namespace_at(node)
            self._namespaces.append((node.end_byte, f"{around}.{own}".strip(".")[:_LONGEST_IMPORT]))
        else:
            self._namespaces = [(len(self.source) + 1, own)]
        self._note_namespace(node)

    def _namespace_at(self, node: Node) -> str:
        while self._namespaces[-1][0] <= node.start_byte:
            self._namespaces.pop()
        return self._namespaces[-1][1]

    def _note_namespace(self, node: Node) -> None:
        """Record the namespace that holds from a node's line on, if it has changed."""
        if (name := self._namespace_at(node)) != self._package:
            self._package = name
            self.add_import(PACKAGE + name, "", PACKAGE + name, node, self._script)

    # Expressions.

    def refer(self, node: Node, scope: Scope, use: Use) -> None:
        self._steps = _STEPS
        super().refer(node, scope, use)

    def read_call(self, node: Node, scope: Scope) -> None:
        if node.type in self.invocations or node.type in self.constructions:
            name, function, result = self.call(node, scope)
            self._results[node.id] = result, _STEPS - self._steps
            if name and (last := spelling.dotted(self.text(name)).rpartition(".")[2]):
                line_of = name.start_byte if name.type in self.names else name.end_byte - 1
                self._record(last, line_of, Use.CALL, function)
        elif node.id not in self._declared:
            self.read_name(node, scope)

    def read_name(self, node: Node, scope: Scope) -> None:
        """Handle a `@callee` that is no whole call."""
        super().read_call(node, scope)

    def called(self, path: list[str], scope: Scope, node: Node) -> Expression:
        return self.reach(".".join(path), scope, node.start_byte, lookups.ANY_CALL)

    def call(self, node: Node, scope: Scope) -> Call:
        """Return the name in a call, the expression for what it calls, and that for its result."""
        if node.type in self.constructions:
            type = pick(node, self.constructions[node.type])
            instance = self.typed(type, scope)
            return type, step(Op.LOOKUP, instance, "", lookups.ANY_CALL), instance
        receiver, callee, _ = self.invocations[node.type]
        name, owner = self.callee_in(pick(node, callee)), pick(node, receiver)
        if name is None:
            return None, None, None
        count = self.count_arguments(node)
        if name.type in self.accesses:
            places = self.accesses[name.type]
            function, name = self.access(name, scope, count), pick(name, places[1])
        elif owner:
            function = self._member(self.value(owner, scope), name, count)
        elif name.type in self.names or name.type in self.paths:
            function = self.reach(spelling.dotted(self.text(name)), scope, name.start_byte, count)
        else:
            return None, None, None
        return name, function, step(Op.RESULT, function)

    def count_arguments(self, call: Node) -> int:
        """Return the number of a call's arguments, in a language that has overloads."""
        listed = pick(call, self.invocations[call.type][2])
        return len(children(listed, _MOST_CHILDREN)) if listed else lookups.ANY_CALL

    def callee_in(self, node: Node | None) -> Node | None:
        """Return what is called, given the node that the grammar has in its place."""
        return node

    def value(self, node: Node | None, scope: Scope) -> Expression:
        if node is None or not self.has_steps():
            return None
        kind = node.type
        if kind in self.names or kind in self.paths:
            path = spelling.dotted(self.text(node))
            return self.reach(path, scope, node.start_byte, lookups.VALUE)
        if known := self._results.get(node.id):
            self._steps -= known[1]
            return known[0] if self._steps >= 0 else None
        if kind in self.invocations or kind in self.constructions:
            return self.call(node, scope)[2]
        if kind in self.accesses:
            return self.access(node, scope, lookups.VALUE)
        if kind in self.casts:
            return self.typed(pick(node, self.casts[kind]), scope)
        if kind in self.operators:
            op, place = self.operators[kind]
            operand = self.value(pick(node, place), scope)
            return step(op, operand) if op else operand
        return (_LOOKUP, None, "String", lookups.TYPE) if kind.endswith("string_literal") else None

    def access(self, node: Node, scope: Scope, wanted: int) -> Expression:
        """Return the expression for `a.b`."""
        owner, name = self.accesses[node.type]
        return self._member(self.value(pick(node, owner), scope), pick(node, name), wanted)

    def _member(self, owner: Expression, name: Node | None, wanted: int) -> Expression:
        if not owner or not name:
            return None
        path = spelling.dotted(self.text(name)).lstrip("$")
        if owner[0] == _LOOKUP and owner[3] == lookups.VALUE:  # it may be a namespace
            return (_LOOKUP, owner[1], f"{owner[2]}.{path}", wanted)
        return (_LOOKUP, owner, path, wanted)

    def reach(self, path: str, scope: Scope, position: int, wanted: int) -> Expression:
        """Return the expression for a dotted path, which may start with a local variable."""
        first, _, rest = path.partition(".")
        is_held = rest or wanted == lookups.VALUE or self.calls_variables
        if first in self.selves or first in self.supers:
            start = self.own(first, scope)
        elif first in self.own_types:
            start = scope.receiver
        elif is_held and self.is_variable(first, scope, position):
            start = self.named(first, self._home(scope), position)
        else:
            return None if first.startswith("$") else self.look_up(path, scope, wanted)
        if rest:
            return step(_LOOKUP, start, rest, wanted)
        return start if wanted == lookups.VALUE else None

    def is_variable(self, name: str, scope: Scope, position: int) -> bool:
        """Return whether a name means a local variable or a type parameter at a byte."""
        return self._home(scope).find(name, position, sees_members=True) is not None

    def typed(self, node: Node | None, scope: Scope) -> Expression:
        return node and self._instance(spelling.type_of(self.text(node)), scope, lookups.TYPE)

    def base(self, node: Node, scope: Scope) -> Expression:
        return self._instance(spelling.type_of(self.text(node)), scope, lookups.BASE)

    def _instance(self, type: spelling.Spelled | None, scope: Scope, wanted: int) -> Expression:
        """Return the expression for a value of a type."""
        if type is None or not self.has_steps():
            return None
        path, first = type.path, type.path.partition(".")[0]
        if path in _UNTYPED or first in self._generic:
            return None
        if first in self.own_types:
            return scope.receiver if first == path else None
        if (binding := scope.find(first, HOISTED, sees_members=True)) and binding.is_declared:
            return self.named(first, scope, HOISTED) if first == path else None
        arguments = [self._instance(each, scope, wanted) for each in type.arguments]
        if path == "[]":
            return (Op.LIST, arguments[0])
        found = (_LOOKUP, scope.definition, path, wanted, *arguments)
        if not arguments or wanted == lookups.BASE:
            return found
        # The project may have a type of the same name as the library's, and then that one counts.
        name = path.rpartition(".")[2]
        held = (Op.PROMISE, arguments[0]) if name in _HOLDERS else generic(name, None, arguments)
        return either([found, held])


def marked(capture: str, *tables: Iterable[str]) -> str:
    """Return a query that captures each node type that is a key of some tables."""
    types = " ".join(f"({type})" for table in tables for type in table)
    return f"[{types}] @{capture}"


def pick(node: Node, place: Place) -> Node | None:
    """Return the part of a node that is at a place."""
    if isinstance(place, str):
        return node.child_by_field_name(place)
    if isinstance(place, int):
        return first_child(node) if place == 0 else last_child(node)
    return next(iter(pick_all(node, place)), None) if place else None


def pick_all(node: Node, place: Place) -> list[Node]:
    """Return every part of a node that is at a place."""
    if isinstance(place, str):
        return [each for each in node.children_by_field_name(place) if each.is_named]
    if isinstance(place, set):
        return [each for each in children(node, _MOST_CHILDREN) if each.type in place]
    return list(filter(None, [node if place is None else pick(node, place)]))
