"""The names and values of JavaScript and TypeScript. `typescript_types` reads the types."""

import re
from functools import partial

from tree_sitter import Node

from glia_workers.core.extract.symbols import typescript_types
from glia_workers.core.extract.symbols.ecmascript_modules import (
    read_assigned_export,
    read_export,
    read_import,
)
from glia_workers.core.extract.symbols.reader import Later, SymbolReader, either, step, unknown
from glia_workers.core.extract.symbols.scopes import HOISTED, Binding, Level, Scope
from glia_workers.core.model.symbols import Definition, Expression, Kind, Op

_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_KINDS = {
    "interface_declaration": Kind.INTERFACE,
    "type_alias_declaration": Kind.TYPE,
    "enum_declaration": Kind.TYPE,
    "internal_module": Kind.NAMESPACE,
    "module": Kind.NAMESPACE,
}
_HOLDERS = {"variable_declarator", "pair", "assignment_expression", "export_statement"}
_HOLDERS |= {"field_definition", "public_field_definition"}  # their value is what they define
_PROPERTIES = ("pair", "method_definition", "assignment_expression", "method_signature")
_REQUIRE = re.compile(r"""\w+\(\s*["']([^"']*)["']\s*\)""")
_QUERY = """
[(arrow_function) (function_expression) (generator_function)] @closure
[(statement_block) (for_statement) (for_in_statement) (catch_clause)] @block
[(variable_declarator) (for_in_statement) (catch_clause) (import_statement) (export_statement)
 (assignment_expression)] @binding
(return_statement (_) @result)
(call_expression function: (_) @callee)
(new_expression constructor: (_) @callee)
(decorator [(identifier) (member_expression)] @use)
"""
_JSX = "[(jsx_opening_element name: (_) @use) (jsx_self_closing_element name: (_) @use)]"


class JavaScriptReader(SymbolReader):
    """Reads a JavaScript file."""

    query = f"{_QUERY} {_JSX} (field_definition) @binding"
    names = frozenset({"identifier", "type_identifier", "shorthand_property_identifier"})
    members = {
        "member_expression": ("object", "property"),
        "nested_type_identifier": ("module", "name"),
        "nested_identifier": ("object", "property"),
    }
    calls = {"call_expression": "function", "new_expression": "constructor"}
    wrappers = frozenset(
        {"parenthesized_expression", "non_null_expression", "satisfies_expression"}
    )
    literals = frozenset({"string", "template_string", "number", "regex", "true", "false"})

    def kind_of(self, node: Node, capture: str, scope: Scope) -> Kind:
        if node.type in _KINDS:
            return _KINDS[node.type]
        if capture == "container":
            held = _held(node)
            return Kind.CLASS if "class" in (held or node).type else Kind.NAMESPACE
        if node.type == "method_definition" and any(
            c.type in ("get", "set") for c in node.children
        ):
            return Kind.PROPERTY
        around = None if scope.definition is None else self.symbols.definitions[scope.definition]
        if around and around.kind == Kind.NAMESPACE and node.type != "method_definition":
            return Kind.FUNCTION
        return super().kind_of(node, capture, scope)

    def binds_its_name(self, node: Node) -> bool:
        return node.type not in _PROPERTIES and not node.type.endswith("field_definition")

    def function_of(self, node: Node) -> Node | None:
        held = _held(node)
        return node if held is None else held if held.type in _FUNCTIONS else None

    def read_function(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        field, outer = node.child_by_field_name, scope.outer or scope
        if node.type != "arrow_function" and outer.level is not Level.CLASS:
            scope.receiver = None  # `this` is whatever it is called on
        elif node.type == "method_definition" and any(c.type == "static" for c in node.children):
            scope.receiver = (Op.DEFINED, scope.owner)
        if node.type == "function_expression" and (own := field("name")):
            number = scope.definition if definition else None
            scope.add(self.text(own), Binding(HOISTED, lambda: _defined(number)))
        if (body := field("body")) and body.type != "statement_block":
            scope.results.append((body, scope))
        type_parameters = self._read_type_parameters(node, scope)
        listed = field("parameters")
        parameters = listed.named_children if listed else node.children_by_field_name("parameter")
        for position, parameter in enumerate(p for p in parameters if p.type != "comment"):
            self._read_parameter(parameter, position, node, scope)
        if definition:
            definition.type_parameters = type_parameters
            self.set_value(definition, partial(self._result, node, scope, definition))
            read = partial(typescript_types.parameters, self, listed, scope)
            self.postpone(lambda: definition.parameters.extend(read()))

    def read_type(self, node: Node, scope: Scope, definition: Definition) -> None:
        node = _held(node) or node
        definition.type_parameters = self._read_type_parameters(node, scope)
        if definition.kind == Kind.NAMESPACE:
            scope.receiver = (Op.DEFINED, scope.definition)
        if node.type == "type_alias_declaration":
            self.set_value(
                definition, partial(self.typed, node.child_by_field_name("value"), scope)
            )
        for child in node.named_children:
            if child.type == "extends_type_clause":
                self._read_bases(child, scope, definition)
            for clause in child.named_children if child.type == "class_heritage" else ():
                self._read_bases(
                    clause if clause.type.endswith("_clause") else child, scope, definition
                )

    def read_binding(self, node: Node, scope: Scope) -> None:
        if node.id in self.numbers and node.type not in (
            "export_statement",
            "assignment_expression",
        ):
            self._read_declared(node, scope)
            return
        field = node.child_by_field_name
        match node.type:
            case "variable_declarator":
                self._read_variable(node, scope)
            case "field_definition" | "public_field_definition" | "property_signature":
                name = field("name") or field("property")
                if name and scope.level is Level.CLASS:
                    value = partial(self._declared_or_value, node, scope)
                    self.define_value(name, Kind.FIELD, scope.definition, value)
            case "call_signature" | "construct_signature" if scope.level is Level.CLASS:
                assert scope.definition is not None
                callable = partial(typescript_types.function, self, node, scope)
                self.set_value(self.symbols.definitions[scope.definition], callable)
            case "for_in_statement" if right := field("right"):
                self._assign(
                    field("left"), scope, partial(self._each, right, scope), right.end_byte
                )
            case "catch_clause":
                self._assign(field("parameter"), scope, unknown, HOISTED)
            case "assignment_expression":
                self._read_assignment(node, scope)
            case "import_statement":
                read_import(self, node, scope)
            case "export_statement":
                read_export(self, node, scope)

    def result_of(self, call: Node, scope: Scope) -> Expression:
        if module := self.required(call):
            return (Op.IMPORTED, module, None)
        function = call.child_by_field_name(self.calls[call.type])
        given = call.child_by_field_name("type_arguments")
        arguments = [self.typed(child, scope) for child in given.named_children] if given else []
        if function and arguments and call.type == "new_expression":
            return typescript_types.named_generic(self, function, arguments, scope)
        return step(Op.RESULT, self.value(function, scope), *arguments)

    def required(self, node: Node | None) -> str | None:
        """Return the module that a node loads by `require("…")` or `await import("…")`."""
        if node and node.type == "await_expression":
            node = node.named_child(0)
        if not node or not self.source.startswith((b"require(", b"import("), node.start_byte):
            return None
        found = _REQUIRE.fullmatch(self.text(node))
        return found[1] if found else None

    def other_value(self, node: Node, scope: Scope) -> Expression:
        field = node.child_by_field_name
        match node.type:
            case "this":
                return step(Op.RECEIVER, scope.receiver)
            case "super":
                return None if scope.owner is None else (Op.SUPER, (Op.DEFINED, scope.owner))
            case "await_expression":
                return step(Op.AWAITED, self.value(node.named_child(0), scope))
            case "as_expression" if node.named_child_count > 1:
                return self.typed(node.named_children[-1], scope)
            case "as_expression":  # `as const`
                return self.value(node.named_child(0), scope)
            case "type_assertion":
                return self.typed(node.named_children[0].named_child(0), scope)
            case "subscript_expression":
                index, held = field("index"), self.value(field("object"), scope)
                if index and self.text(index).isdecimal():
                    return step(Op.NTH, held, int(self.text(index)))
                return step(Op.ITEM, held)
            case "ternary_expression":
                return either(self.value(field(n), scope) for n in ("consequence", "alternative"))
            case "binary_expression" | "augmented_assignment_expression":
                operator = field("operator")
                sides = ("right",) if operator and operator.type == "&&" else ("left", "right")
                return either(self.value(field(side), scope) for side in sides)
            case "assignment_expression":
                return self.value(field("right"), scope)
            case "array":
                return (Op.LIST, either(self._element(c, scope) for c in node.named_children[:2]))
            case "object":
                return (
                    Op.RECORD,
                    *filter(None, map(partial(self._pair, scope), node.named_children[:40])),
                )
            case kind if kind in _FUNCTIONS and node.id in self.closures:
                return (Op.FUNCTION, self._result(node, self.closures[node.id], None))
        return None

    def other_type(self, node: Node, scope: Scope) -> Expression:
        return typescript_types.instance(self, node, scope)

    def _result(self, function: Node, scope: Scope, definition: Definition | None) -> Expression:
        """Return what a function gives: its declared type, or else what its `return`s say."""
        if declared := function.child_by_field_name("return_type"):
            return self.typed(declared, scope)
        found = definition.value if definition else self.returned(scope)
        return step(Op.PROMISE, found) if function.children[0].type == "async" else found

    def _declared_or_value(self, node: Node, scope: Scope) -> Expression:
        if declared := node.child_by_field_name("type"):
            return self.typed(declared, scope)
        return self.value(node.child_by_field_name("value"), scope)

    def _each(self, node: Node, scope: Scope) -> Expression:
        return step(Op.EACH, self.value(node, scope))

    def _element(self, node: Node, scope: Scope) -> Expression:
        if node.type == "spread_element":
            return self._each(node.named_children[0], scope)
        return self.value(node, scope)

    def _pair(self, scope: Scope, node: Node) -> tuple[str, Expression] | None:
        """Return the name and the value of one property of an object literal."""
        key = node.child_by_field_name("key") or node.child_by_field_name("name")
        if key and node.id in self.numbers:
            return self.text(key), (Op.DEFINED, self.numbers[node.id])
        value = self.value(node.child_by_field_name("value") if key else node, scope)
        return (self.text(key or node), value) if value and value != (Op.FOREIGN,) else None

    def _read_declared(self, node: Node, scope: Scope) -> None:
        """Note the value of a definition that wraps its function, as `memo(() => …)` does."""
        definition = self.symbols.definitions[self.numbers[node.id]]
        if definition.kind in (Kind.FUNCTION, Kind.METHOD) and self.function_of(node) is None:
            value = partial(self._declared_or_value, node, scope)
            self.set_value(definition, lambda: step(Op.RESULT, value()))

    def _read_variable(self, node: Node, scope: Scope) -> None:
        name, held = node.child_by_field_name("name"), node.child_by_field_name("value")
        if name and (module := self.required(held)):
            self._read_required(name, module, scope)
            return
        is_declared = node.child_by_field_name("type") is not None
        value = partial(self._declared_or_value, node, scope)
        self._assign(name, scope, value, node.end_byte, is_declared or held is not None)

    def _read_required(self, target: Node, module: str, scope: Scope) -> None:
        if target.type == "identifier":
            self.add_import(self.text(target), module, None, target, scope)
        for part in target.named_children:
            key, alias = part.child_by_field_name("key"), part.child_by_field_name("value")
            self.add_import(self.text(alias or part), module, self.text(key or part), part, scope)

    def _read_assignment(self, node: Node, scope: Scope) -> None:
        """Handle `x = …` for a variable that was declared bare, `this.x = …`, and exports."""
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if not left or not right or read_assigned_export(self, left, right, scope):
            return
        value = partial(self.value, right, scope)
        if left.type == "identifier":
            name, home = self.text(left), scope
            while home.outer and name not in home.names:
                home = home.outer
            self.bind(left, home, value, node.end_byte if home is scope else HOISTED + 1)
        elif self.text(left).startswith("this.") and node.id not in self.numbers:
            owner, name_node = left.named_children[0], left.named_children[-1]
            if owner.type == "this" and scope.receiver and scope.owner is not None:
                self.define_value(name_node, Kind.FIELD, scope.owner, value)

    def _assign(
        self, target: Node | None, scope: Scope, value: Later, position: int, is_fixed: bool = False
    ) -> None:
        """Bind a name, or each name of a pattern. `is_fixed` says that its type will not change."""
        if target is None or target.end_byte - target.start_byte > 2000:
            return
        if target.type in ("identifier", "shorthand_property_identifier_pattern"):
            if value is not unknown or scope.level is not Level.FILE:
                self.bind(target, scope, value, position, is_declared=is_fixed)
        elif target.type in ("assignment_pattern", "object_assignment_pattern", "rest_pattern"):
            self._assign(target.named_child(0), scope, value, position)
        elif target.type == "array_pattern":
            for n, part in enumerate(target.named_children):
                self._assign(part, scope, partial(_then, value, Op.NTH, n), position)
        elif target.type == "object_pattern":
            for part in target.named_children:
                key = part.child_by_field_name("key") or part.child_by_field_name("left") or part
                member = partial(_then, value, Op.MEMBER, self.text(key))
                self._assign(part.child_by_field_name("value") or part, scope, member, position)

    def _read_parameter(self, node: Node, position: int, function: Node, scope: Scope) -> None:
        target = node.child_by_field_name("pattern") or node
        value: Later = partial(self._passed, function, position, scope.outer or scope)
        if node.child_by_field_name("type") or node.child_by_field_name("value"):
            value = partial(self._declared_or_value, node, scope)
        if target.type == "this":
            scope.receiver = self.typed(node.child_by_field_name("type"), scope)
            return
        self._assign(target, scope, value, HOISTED, is_fixed=True)
        if node.children and node.children[0].type in ("accessibility_modifier", "readonly"):
            self.define_value(target, Kind.FIELD, scope.owner, value)

    def _passed(self, function: Node, position: int, scope: Scope) -> Expression:
        """Return the type that an untyped parameter gets from where its function is used."""
        return step(Op.ARGUMENT, self._expected(function, scope), position)

    def _expected(self, node: Node, scope: Scope) -> Expression:
        """Return the type that the code around a value expects of it."""
        around = node.parent
        match around.type if around else "":
            case "arguments" if around and (call := around.parent):
                position = [c for c in around.named_children if c.type != "comment"].index(node)
                callee = self.value(call.child_by_field_name(self.calls.get(call.type, "")), scope)
                return step(Op.ARGUMENT, callee, position)
            case "variable_declarator" | "public_field_definition" if around:
                return self.typed(around.child_by_field_name("type"), scope)
            case "pair" if around and around.parent:
                key = self.text(around.named_children[0])
                return step(Op.MEMBER, self._expected(around.parent, scope), key)
            case "object" if around and (name := node.child_by_field_name("name")):
                return step(Op.MEMBER, self._expected(around, scope), self.text(name))
            case "assignment_expression" if around:
                return self.value(around.child_by_field_name("left"), scope)
            case "return_statement" | "arrow_function":
                return self._declared_result(node, scope)
        return None

    def _declared_result(self, node: Node, scope: Scope) -> Expression:
        """Return the declared result of the function that returns a node."""
        function = node.parent
        while function and function.id not in self.closures:
            function = function.parent
        return self.typed(function and function.child_by_field_name("return_type"), scope)

    def _read_type_parameters(self, node: Node, scope: Scope) -> list[str]:
        listed = node.child_by_field_name("type_parameters")
        return [
            self.add_type_parameter(name, declared.child_by_field_name("constraint"), scope)
            for declared in (listed.named_children if listed else ())
            if (name := declared.child_by_field_name("name"))
        ]

    def _read_bases(self, clause: Node, scope: Scope, definition: Definition) -> None:
        """Note the types that an `extends` or `implements` clause lists."""
        given = clause.child_by_field_name("type_arguments")
        for base in clause.named_children:
            if base.type not in ("type_arguments", "comment"):
                name = base.child_by_field_name("name") if base.type == "generic_type" else base
                self.inherit(definition, name, partial(self._base, base, given, scope))

    def _base(self, node: Node, given: Node | None, scope: Scope) -> Expression:
        if given is None:
            return self.typed(node, scope)
        arguments = [self.typed(child, scope) for child in given.named_children]
        return step(Op.INSTANCE, self.value(node, scope), *arguments)


class TypeScriptReader(JavaScriptReader):
    """Reads a TypeScript file."""

    query = f"""{_QUERY}
    (interface_body (method_signature) @member)
    (class_body [(method_signature) (abstract_method_signature)] @member)
    (type_alias_declaration value:
      (object_type [(method_signature) @member (property_signature) @binding]))
    (interface_body [(property_signature) (call_signature) (construct_signature)] @binding)
    (public_field_definition) @binding
    """


class TsxReader(TypeScriptReader):
    """Reads a TypeScript file with JSX."""

    query = TypeScriptReader.query + _JSX


def _held(node: Node) -> Node | None:
    """Return the value of a definition such as `name = value`, or None for any other."""
    if node.type not in _HOLDERS:
        return None
    return node.child_by_field_name("value") or node.child_by_field_name("right")


def _defined(number: int | None) -> Expression:
    return None if number is None else (Op.DEFINED, number)


def _then(value: Later, op: Op, operand: object) -> Expression:
    return step(op, value(), operand)
