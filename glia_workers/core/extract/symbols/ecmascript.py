"""The definitions of JavaScript and TypeScript.

The modules beside this one read their values, bindings, imports and types.
"""

import re
from functools import partial

from tree_sitter import Node

from glia_workers.core.extract.symbols import ecmascript_bindings as bindings
from glia_workers.core.extract.symbols import ecmascript_values as values
from glia_workers.core.extract.symbols import typescript_types as types
from glia_workers.core.extract.symbols.ecmascript_modules import ModuleReader
from glia_workers.core.extract.symbols.narrowing import read_condition
from glia_workers.core.extract.symbols.nodes import children, first_child, last_child
from glia_workers.core.extract.symbols.reader import unknown
from glia_workers.core.extract.symbols.scopes import HOISTED, Binding, Level, Scope
from glia_workers.core.model.symbols import AMBIENT, ANONYMOUS, Definition, Expression, Kind, Op

_KINDS = {
    "interface_declaration": Kind.INTERFACE,
    "type_alias_declaration": Kind.TYPE,
    "enum_declaration": Kind.TYPE,
    "internal_module": Kind.NAMESPACE,
    "module": Kind.NAMESPACE,
    "class": Kind.CLASS,
}
_FIELDS = {"field_definition", "public_field_definition"}
# The value of each of these is what it defines.
_HOLDERS = {"variable_declarator", "pair", "assignment_expression", "export_statement", *_FIELDS}
_METHODS = {"pair", "method_definition", "method_signature", "abstract_method_signature", *_FIELDS}
_SIGNATURES = ("function_signature", "method_signature", "abstract_method_signature")
# The grammar reads `await f<T>(x)` as `(await f)<T>(x)`, and likewise `!f<T>(x)`.
_MISPLACED = ("await_expression", "unary_expression")
_CLASS_FIRST = re.compile(rb"\([A-Z]\w*[a-z]\w*[,)]")  # arguments as in `injector.get(Router)`
_QUERY = """
[(arrow_function) (function_expression) (generator_function)] @closure
(class) @member
[(statement_block) (for_statement) (for_in_statement) (catch_clause)] @block
[(variable_declarator) (for_in_statement) (catch_clause) (import_statement) (export_statement)
 (assignment_expression) (if_statement) (while_statement) (ternary_expression)] @binding
(binary_expression operator: ["&&" "||"]) @binding
(return_statement (_) @result)
(call_expression function: (_) @callee)
(new_expression constructor: (_) @callee)
(decorator [(identifier) (member_expression)] @use)
"""
_JSX = "[(jsx_opening_element name: (_) @use) (jsx_self_closing_element name: (_) @use)]"


class JavaScriptReader(ModuleReader):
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
    spreads = frozenset({"spread_element"})
    telling = frozenset({"this", "new_expression", "call_expression"})
    sees_members = True  # of a namespace; those of a class bind no names
    infers_results = False  # `values.result` does
    has_types = False

    def name_of(self, node: Node) -> str:
        if node.type != "class":
            own = node.child_by_field_name("name")
            is_plain = own and (name := self.text(own)).isidentifier()
            return name if is_plain else super().name_of(node)
        holder = node.parent  # which is the definition in `const A = class {}`
        return "" if holder and holder.id in self.numbers else ANONYMOUS

    def kind_of(self, node: Node, capture: str, scope: Scope) -> Kind:
        kind = node.type
        if kind in _KINDS:
            return _KINDS[kind]
        if capture == "container":
            return Kind.CLASS if "class" in (_held(node) or node).type else Kind.NAMESPACE
        if kind not in _METHODS:
            return Kind.FUNCTION
        return Kind.PROPERTY if self._modifiers(node) & {b"get", b"set"} else Kind.METHOD

    def binds_its_name(self, node: Node) -> bool:
        return node.type not in _METHODS and node.type != "assignment_expression"

    def function_of(self, node: Node) -> Node | None:
        held = _held(node)
        if held is None:
            return node
        return held if held.type in values.FUNCTIONS else None

    def name_used(self, node: Node) -> Node | None:
        if node.type in _MISPLACED:
            node = last_child(node) or node
        return super().name_used(node)

    def read_function(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        field = node.child_by_field_name
        if node.type != "arrow_function":
            self._read_receiver(node, scope, definition)
        listed = field("parameters")
        if listed is None or listed.named_child_count:
            parameters = (
                children(listed, 64) if listed else node.children_by_field_name("parameter")
            )
            for position, parameter in enumerate(parameters):
                bindings.read_parameter(self, parameter, position, node, scope)
        type_parameters = types.read_type_parameters(self, node, scope)
        if definition:
            definition.type_parameters = type_parameters
            if node.type in _SIGNATURES:
                definition.arity = types.arity(self, listed)
            self.set_value(definition, partial(values.result, self, node, scope))
            if self.has_types and listed and listed.named_child_count:
                declared = partial(types.parameters, self, listed, scope)
                self.postpone(lambda: definition.parameters.extend(declared()))

    def read_type(self, node: Node, scope: Scope, definition: Definition) -> None:
        holder, node = node, _held(node) or node
        definition.type_parameters = types.read_type_parameters(self, node, scope)
        if node.type == "class" and (own := node.child_by_field_name("name")):
            self._bind_own_name(own, scope, scope.definition)
        if definition.kind == Kind.NAMESPACE:
            scope.receiver = (Op.DEFINED, scope.definition)
        if definition.kind == Kind.NAMESPACE and holder is not node:  # an object literal
            self.set_value(definition, partial(self.value, node, scope))
            if declared := holder.child_by_field_name("type"):
                self.inherit(definition, None, partial(self.typed, declared, scope))
        elif node.type == "type_alias_declaration":
            aliased = node.child_by_field_name("value")
            self.set_value(definition, partial(self.typed, aliased, scope))
        else:
            types.read_bases(self, node, scope, definition)

    def read_binding(self, node: Node, scope: Scope) -> None:
        kind = node.type
        if kind == "export_statement":
            self.read_export(node, scope)
        if (number := self.numbers.get(node.id)) is not None:
            self._read_defined(node, scope, self.symbols.definitions[number])
            return
        field = node.child_by_field_name
        match kind:
            case "variable_declarator":
                bindings.read_variable(self, node, scope)
            case "if_statement" | "while_statement" | "ternary_expression" | "binary_expression":
                read_condition(self, node, scope, partial(values.tested, self))
            case "assignment_expression":
                bindings.read_assignment(self, node, scope, makes_fields=not self.has_types)
            case "field_definition" | "public_field_definition" | "property_signature":
                name = field("name") or field("property")
                if name and scope.level is Level.CLASS:
                    value = partial(values.declared_or_held, self, node, scope)
                    self.define_value(name, Kind.FIELD, scope.definition, value)
            case "call_signature" | "construct_signature" | "index_signature":
                self._read_shape(node, scope)
            case "for_in_statement" if right := field("right"):
                is_of = getattr(field("operator"), "type", "") == "of"
                each = partial(values.each, self, right if is_of else None, scope)
                bindings.assign(self, field("left"), scope, each, right.end_byte)
            case "catch_clause":
                bindings.assign(self, field("parameter"), scope, unknown, HOISTED)
            case "import_statement":
                self.read_import(node, scope)
            case "ambient_declaration" if scope.level is Level.FILE:  # `declare global { … }`
                self.add_import("", "", AMBIENT, node, scope)
                self.bodies.add(getattr(first_child(node), "id", 0))

    def result_of(self, call: Node, scope: Scope) -> Expression:
        node = call.child_by_field_name(self.calls[call.type])
        function = self.callee(node, scope)
        if node is None or function is None or function == "require":
            module = self.loaded(call)
            return (Op.IMPORTED, *module) if module else None
        if given := self.has_types and call.child_by_field_name("type_arguments"):
            arguments = [self.typed(child, scope) for child in children(given)]
            if call.type == "new_expression":
                return types.constructed(self, node, function, arguments)
            found = (Op.RESULT, function, *arguments)
            return (Op.AWAITED, found) if node.type == "await_expression" else found
        if function[0] == Op.MEMBER and function[1] in values.STANDARD_OBJECTS:
            return values.standard_result(self, function[2], call, scope)
        if _CLASS_FIRST.match(self.source, node.end_byte):
            function = self.given(function, call, scope)
        return (Op.RESULT, function)

    def other_value(self, node: Node, scope: Scope) -> Expression:
        return values.value(self, node, scope)

    def other_type(self, node: Node, scope: Scope) -> Expression:
        return types.instance(self, node, scope)

    def _read_receiver(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        """Say what `this` and its own name are in a function that is no arrow."""
        outer = scope.outer or scope
        if node.type == "function_expression" and (own := node.child_by_field_name("name")):
            self._bind_own_name(own, scope, scope.definition if definition else None)
        if definition is None or definition.kind == Kind.FUNCTION or outer.level is not Level.CLASS:
            scope.receiver = None  # it is whatever the function is called on
        elif b"static" in self._modifiers(node):
            scope.receiver = (Op.DEFINED, scope.owner)
        is_declared = node.type == "function_declaration" and not self.has_types
        if is_declared and definition and definition.name[:1].isupper():  # a constructor
            scope.owner = scope.definition
            scope.receiver = (Op.INSTANCE, (Op.DEFINED, scope.definition))

    def _modifiers(self, node: Node) -> set[bytes]:
        """Return the words before the name of a method."""
        name = node.child_by_field_name("name") or node
        return set(self.source[node.start_byte : name.start_byte].split())

    def _bind_own_name(self, name: Node, scope: Scope, number: int | None) -> None:
        """Bind the name of a function or class expression, which only its own body sees."""
        itself = None if number is None else (Op.DEFINED, number)
        scope.add(self.text(name), Binding(HOISTED, lambda: itself, is_definition=True))

    def _read_defined(self, node: Node, scope: Scope, definition: Definition) -> None:
        """Handle a binding that is also a definition. `scope` is the one that it opens."""
        outer = scope.outer or scope
        left = node.child_by_field_name("left")
        if left and self.text(left) == "module.exports":
            self.export_definition(node, outer)
        if definition.is_wrapped:
            self.set_value(definition, partial(values.declared_or_held, self, node, outer))

    def _read_shape(self, node: Node, scope: Scope) -> None:
        """Note that an interface can be called or indexed."""
        if scope.level is Level.CLASS and scope.definition is not None:
            definition = self.symbols.definitions[scope.definition]
            shape = partial(types.shape, self, node, scope)
            self.set_value(definition, lambda: definition.value or shape())  # the first one counts


class TypeScriptReader(JavaScriptReader):
    """Reads a TypeScript file."""

    query = f"""{_QUERY}
    (interface_body (method_signature) @member)
    (class_body [(method_signature) (abstract_method_signature)] @member)
    (type_alias_declaration value:
      (object_type [(method_signature) @member (property_signature) @binding]))
    (type_alias_declaration value: (intersection_type
      (object_type [(method_signature) @member (property_signature) @binding])))
    (interface_body
      [(property_signature) (call_signature) (construct_signature) (index_signature)] @binding)
    (public_field_definition) @binding
    (ambient_declaration (statement_block)) @binding
    """
    has_types = True


class TsxReader(TypeScriptReader):
    """Reads a TypeScript file with JSX."""

    query = TypeScriptReader.query + _JSX


def _held(node: Node) -> Node | None:
    """Return the value of a definition such as `name = value`, or None for any other."""
    if node.type not in _HOLDERS:
        return None
    held = node.child_by_field_name("value") or node.child_by_field_name("right")
    for _ in range(3):  # as in `({ … }) as const`
        if held and held.type in (
            "as_expression",
            "satisfies_expression",
            "parenthesized_expression",
        ):
            held = first_child(held) or held
    return held
