"""Go's names, values and types."""

import re
from functools import partial

from tree_sitter import Node

from glia_workers.core.extract.symbols.nodes import children, first_child, last_child
from glia_workers.core.extract.symbols.reader import Later, SymbolReader, step, unknown
from glia_workers.core.extract.symbols.scopes import Binding, Level, Scope
from glia_workers.core.model.symbols import ALL, PACKAGE, Definition, Expression, Kind, Op


class GoReader(SymbolReader):
    """Reads a Go file."""

    query = """
    (method_elem) @member
    (func_literal) @closure
    [(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
     (expression_case) (type_case) (communication_case) (default_case)] @block
    [(short_var_declaration) (var_spec) (const_spec) (range_clause) (receive_statement)
     (type_switch_statement) (type_case) (field_declaration) (import_spec)
     (package_clause)] @binding
    (call_expression function: (_) @callee)
    (type_conversion_expression type: (generic_type type: (_) @callee))
    """
    names = frozenset({"identifier", "type_identifier", "package_identifier"})
    members = {"selector_expression": ("operand", "field"), "qualified_type": ("package", "name")}
    calls = {"call_expression": "function"}
    infers_results = False
    spreads = frozenset({"variadic_argument"})
    telling = frozenset({"composite_literal", "unary_expression"})
    wrappers = frozenset({"parenthesized_expression", "literal_element"})
    literals = frozenset({"interpreted_string_literal", "raw_string_literal", "int_literal"})

    def kind_of(self, node: Node, capture: str, scope: Scope) -> Kind:
        if node.type in ("type_spec", "type_alias"):
            shape = node.child_by_field_name("type")
            kinds = {"struct_type": Kind.CLASS, "interface_type": Kind.INTERFACE}
            return kinds.get(shape.type if shape else "", Kind.TYPE)
        return Kind.FUNCTION if node.type == "function_declaration" else Kind.METHOD

    def binds_its_name(self, node: Node) -> bool:
        return node.type != "method_elem"

    def name_used(self, node: Node) -> Node | None:
        if node.type in ("index_expression", "generic_type", "pointer_type"):  # `f[T](x)`, `*T`
            node = first_child(node) or node
        return super().name_used(node)

    def read_function(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        type_parameters = self._read_type_parameters(node, scope)
        for field in ("receiver", "parameters", "result"):
            listed = node.child_by_field_name(field)
            for parameter in listed.named_children if listed else ():
                value = partial(self._parameter, parameter, scope)
                for name in parameter.children_by_field_name("name"):
                    scope.add(self.text(name), Binding(parameter.end_byte, value))
        if definition:
            # A parameter may have the name of a type or a package, so types are read outside.
            outside = scope.outer or scope
            if type_parameters:
                outside = outside.inner(Level.BLOCK, scope.end)
                definition.type_parameters = self._read_type_parameters(node, outside)
                declared = partial(
                    self._parameters, node.child_by_field_name("parameters"), outside
                )
                self.postpone(lambda: definition.parameters.extend(declared()))
            self.set_value(
                definition, partial(self.typed, node.child_by_field_name("result"), outside)
            )

    def read_type(self, node: Node, scope: Scope, definition: Definition) -> None:
        definition.type_parameters = self._read_type_parameters(node, scope)
        shape = node.child_by_field_name("type")
        if node.type == "type_alias":
            self.inherit(definition, None, partial(self.typed, shape, scope))
        if definition.kind == Kind.TYPE:
            self.set_value(definition, partial(self.typed, shape, scope))
        for part in shape.named_children if shape and definition.kind == Kind.INTERFACE else ():
            if part.type == "type_elem":
                self.inherit(definition, first_child(part), partial(self.typed, part, scope))

    def read_binding(self, node: Node, scope: Scope) -> None:
        field = node.child_by_field_name
        match node.type:
            case "short_var_declaration" | "receive_statement" if left := field("left"):
                self._assign(left.named_children, field("right"), node, scope)
            case "var_spec" | "const_spec":
                names = [name for name in node.children_by_field_name("name") if name.is_named]
                if declared := field("type"):
                    for name in names:
                        self.bind(name, scope, partial(self.typed, declared, scope), node.end_byte)
                else:
                    self._assign(names, field("value"), node, scope)
            case "range_clause" if left := field("left"):
                for name, op in zip(left.named_children, (Op.KEY, Op.ITEM), strict=False):
                    each = partial(self._through, op, field("right"), scope)
                    self.bind(name, scope, each, node.end_byte)
            case "type_switch_statement" if (alias := field("alias")) and (held := field("value")):
                self.bind(alias, scope, partial(self.value, held, scope), held.end_byte)
            case "type_case":
                self._read_type_case(node, scope)
            case "field_declaration":
                self._read_field(node, scope)
            case "import_spec" if path := field("path"):
                module, alias = self.text(path).strip('"`'), field("name")
                called = self.text(alias) if alias else _package_name(module)
                self.add_import(ALL if called == "." else called, module, None, node, scope)
            case "package_clause" if package := first_child(node):
                self.add_import(PACKAGE + self.text(package), "", None, node, scope)

    def result_of(self, call: Node, scope: Scope) -> Expression:
        function = self.callee(call.child_by_field_name("function"), scope)
        if function in ("new", "make", "append"):
            first = first_child(call.child_by_field_name("arguments"))
            return (self.value if function == "append" else self.typed)(first, scope)
        return step(Op.RESULT, function)

    def other_value(self, node: Node, scope: Scope) -> Expression:
        field = node.child_by_field_name
        match node.type:
            case "composite_literal" | "type_assertion_expression":
                return self.typed(field("type"), scope)
            case "type_conversion_expression":  # also how the grammar reads the call `f[T](x)`
                if (type := field("type")) and type.type == "generic_type":
                    return step(Op.RESULT, self.value(first_child(type), scope))
                return self.typed(type, scope)
            case "unary_expression":
                held = self.value(field("operand"), scope)
                return step(Op.ITEM, held) if self.text(node).startswith("<-") else held
            case "index_expression":
                return step(Op.ITEM, self.value(field("operand"), scope))
            case "slice_expression" | "binary_expression":
                return self.value(first_child(node), scope)
            case "func_literal":
                return self.other_type(node, scope)
        return None

    def other_type(self, node: Node, scope: Scope) -> Expression:
        field = node.child_by_field_name
        match node.type:
            case "pointer_type" | "parenthesized_type" | "type_elem" | "type_constraint":
                return self.typed(first_child(node), scope)
            case "slice_type" | "array_type" | "implicit_length_array_type":
                return (Op.LIST, self.typed(field("element"), scope))
            case "channel_type":  # ranging over it gives its elements as keys
                element = self.typed(field("value"), scope)
                return (Op.MAP, element, element)
            case "map_type":
                return (Op.MAP, self.typed(field("key"), scope), self.typed(field("value"), scope))
            case "generic_type":
                arguments = [self.typed(each, scope) for each in children(field("type_arguments"))]
                return step(Op.INSTANCE, self.value(field("type"), scope), *arguments)
            case "function_type" | "func_literal":
                return (Op.FUNCTION, self.typed(field("result"), scope))
            case "parameter_list":  # several results
                results = self._parameters(node, scope)
                return results[0] if len(results) == 1 else (Op.TUPLE, *results)
            case "struct_type":  # with no name, as in a table of tests
                return (Op.RECORD, *self._fields(first_child(node), scope))
        return None

    def _fields(self, listed: Node | None, scope: Scope) -> list[tuple[str, Expression]]:
        return [
            (self.text(name), self.typed(declared.child_by_field_name("type"), scope))
            for declared in children(listed, 20)
            for name in children(declared)
            if name.type == "field_identifier"
        ]

    def _parameters(self, listed: Node | None, scope: Scope) -> list[Expression]:
        """Return the type of each parameter, of which `a, b T` declares two."""
        return [
            self._parameter(declared, scope)
            for declared in children(listed)
            for _ in children(declared)[:-1] or [declared]
        ]

    def _parameter(self, node: Node, scope: Scope) -> Expression:
        value = self.typed(node.child_by_field_name("type"), scope)
        return (Op.LIST, value) if node.type == "variadic_parameter_declaration" else value

    def _through(self, op: Op, node: Node | None, scope: Scope) -> Expression:
        return step(op, self.value(node, scope))

    def _assign(self, names: list[Node], right: Node | None, whole: Node, scope: Scope) -> None:
        """Bind the names of `a, b := x, y` or `a, b := f()`."""
        values = right.named_children if right and right.type == "expression_list" else [right]
        for n, name in enumerate(names):
            value: Later = unknown
            if len(values) == len(names):
                value = partial(self.stored, values[n], scope)
            elif values and values[0] and values[0].type == "call_expression":
                value = partial(self._nth, values[0], n, scope)
            elif values and n == 0:  # `v, ok := m[k]`
                value = partial(self.value, values[0], scope)
            if self.text(name) not in scope.names:  # `:=` assigns to a name that its scope has
                self.bind(name, scope, value, whole.end_byte)

    def _nth(self, call: Node, position: int, scope: Scope) -> Expression:
        return step(Op.NTH, self.value(call, scope), position)

    def _read_type_case(self, node: Node, scope: Scope) -> None:
        """In a case with one type, the variable of a type switch has that type."""
        types, switch = node.children_by_field_name("type"), node.parent
        if len(types) == 1 and switch and (alias := switch.child_by_field_name("alias")):
            self.bind(alias, scope, partial(self.typed, types[0], scope), types[0].end_byte)

    def _read_field(self, node: Node, scope: Scope) -> None:
        """Define a struct's field. One with no name is a base, and a field named for its type."""
        if scope.level is not Level.CLASS or scope.definition is None:
            return
        declared, names = node.child_by_field_name("type"), node.children_by_field_name("name")
        value = partial(self.typed, declared, scope)
        if not names and declared and (name := self.name_used(declared)):
            self.inherit(self.symbols.definitions[scope.definition], declared, value)
            names = [name]
        for name in names:
            self.define_value(name, Kind.FIELD, scope.definition, value)

    def _read_type_parameters(self, node: Node, scope: Scope) -> list[str]:
        if receiver := node.child_by_field_name("receiver"):  # as in `(b *Box[T])`
            generic = last_child(first_child(receiver))
            generic = (
                first_child(generic) if generic and generic.type == "pointer_type" else generic
            )
            given = children(generic and generic.child_by_field_name("type_arguments"))
            return [self.add_type_parameter(name, None, scope) for name in given]
        listed = node.child_by_field_name("type_parameters")
        return [
            self.add_type_parameter(name, declared.child_by_field_name("type"), scope)
            for declared in (listed.named_children if listed else ())
            for name in declared.children_by_field_name("name")
        ]


def _package_name(module: str) -> str:
    """Return the name that a package usually has: `yaml` for `go-yaml`, `yaml.v3` or `yaml/v3`."""
    last = re.sub(r"[/.]v\d+$", "", module).rpartition("/")[2]
    return last.removeprefix("go-").removesuffix("-go")
