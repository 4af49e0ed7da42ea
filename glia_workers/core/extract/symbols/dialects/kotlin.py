"""Where the calls, variables and types are in Kotlin."""

from tree_sitter import Node

from glia_workers.core.extract.symbols.nodes import children, first_child
from glia_workers.core.extract.symbols.scopes import HOISTED, Binding, Scope
from glia_workers.core.extract.symbols.tabular import Call, TabularReader, marked, pick
from glia_workers.core.model import lookups
from glia_workers.core.model.symbols import MANY, Definition, Expression, Use


class KotlinReader(TabularReader):
    """Reads a Kotlin file."""

    _TYPES = {"user_type", "nullable_type"}
    names = frozenset({"identifier", "this_expression", "super_expression"})
    accesses = {"navigation_expression": (0, -1)}
    invocations = {"call_expression": (None, 0, {"value_arguments"})}
    casts = {"as_expression": "right"}
    operators = {"parenthesized_expression": (None, 0), "unary_expression": (None, "argument")}
    variables = {
        "property_declaration": ({"variable_declaration", "multi_variable_declaration"}, None, -1),
        "for_statement": ({"variable_declaration", "multi_variable_declaration"}, None, None),
        "lambda_parameters": ({"variable_declaration", "multi_variable_declaration"}, None, None),
        "parameter": ({"identifier"}, _TYPES, None),
        "class_parameter": ({"identifier"}, _TYPES, None),
        "catch_block": ({"identifier"}, _TYPES, None),
    }
    loops = frozenset({"for_statement"})
    anonymous = frozenset({"object_literal"})
    query = f"""{marked("binding", variables)} {marked("callee", invocations)}
    (infix_expression . (_) . (identifier) @callee)
    (object_literal) @member (lambda_literal) @closure
    [(block) (for_statement) (catch_block) (getter) (setter)] @block
    (import) @statement (package_header) @namespace
    """

    def read_function(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        super().read_function(node, scope, definition)
        if definition is None:
            scope.add("it", Binding(HOISTED, lambda: None))
            return
        name, type = pick(node, "name"), pick(node, self._TYPES)
        if name and type and type.end_byte <= name.start_byte:
            self.extend(scope, definition, self.text(type))
        if listed := pick(node, {"function_value_parameters"}):
            is_variadic = listed.named_child_count > 8 or pick(listed, {"parameter_modifiers"})
            count = sum(each.type == "parameter" for each in children(listed))
            definition.arity = [0, MANY if is_variadic else count]

    def result_type(self, function: Node, scope: Scope) -> Expression:
        body, name = pick(function, {"function_body"}), pick(function, "name") or function
        for each in children(function):
            if each.type in self._TYPES and each.start_byte > name.start_byte:
                return self.typed(each, scope)
        return self.value(first_child(body), scope)

    def declare(
        self, whole: Node, name: Node, type: Node | None, value: Node | None, scope: Scope
    ) -> None:
        if name.type == "identifier" and name != pick(whole, {"identifier"}):
            return  # it is a default value
        if whole.type == "for_statement":
            value = name.next_named_sibling
        if name.type == "variable_declaration":
            name, type = first_child(name) or name, pick(name, self._TYPES)
        super().declare(whole, name, type, value, scope)

    def call(self, node: Node, scope: Scope) -> Call:
        inner = first_child(node)
        if inner and inner.type == "call_expression":  # `f(x) { … }` is read as two calls
            return None, None, self.value(inner, scope)
        name, function, result = super().call(node, scope)
        if inner and name and self.text(name) in ("apply", "also"):
            result = scope.receiver if inner == name else self.value(first_child(inner), scope)
        return name, function, result

    def callee_in(self, node: Node | None) -> Node | None:
        return pick(node, "argument") if node and node.type == "unary_expression" else node

    def read_name(self, node: Node, scope: Scope) -> None:
        """Record the call `a name b`."""
        function = self._member(self.value(node.prev_named_sibling, scope), node, 1)
        self._record(self.text(node), node.start_byte, Use.CALL, function)

    def look_up(self, path: str, scope: Scope, wanted: int = lookups.ANY_CALL) -> Expression:
        function = scope.function().node
        is_in_lambda = function is not None and function.type == "lambda_literal"
        return super().look_up(lookups.DOUBTFUL * is_in_lambda + path, scope, wanted)
