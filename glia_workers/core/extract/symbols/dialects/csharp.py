"""Where the calls, variables and types are in C#."""

from tree_sitter import Node

from glia_workers.core.extract.symbols.nodes import first_child
from glia_workers.core.extract.symbols.scopes import Scope
from glia_workers.core.extract.symbols.tabular import Call, TabularReader, marked, pick
from glia_workers.core.model.symbols import Definition, Expression, Op


class CSharpReader(TabularReader):
    """Reads a C# file."""

    names = frozenset({"identifier", "implicit_parameter", "this", "base"})
    paths = frozenset({"generic_name", "qualified_name", "predefined_type"})
    supers = frozenset({"base"})
    accesses = {
        "member_access_expression": ("expression", "name"),
        "member_binding_expression": (None, "name"),
        "conditional_access_expression": ("condition", -1),
    }
    invocations = {"invocation_expression": (None, "function", "arguments")}
    constructions = {"object_creation_expression": "type"}
    casts = {"cast_expression": "type", "as_expression": "right"}
    operators = {
        "parenthesized_expression": (None, 0),
        "postfix_unary_expression": (None, 0),
        "await_expression": (Op.AWAITED, 0),
        "element_access_expression": (Op.ITEM, "expression"),
    }
    variables = {
        "variable_declaration": ({"variable_declarator"}, "type", None),
        "property_declaration": ("name", "type", None),
        "parameter": ("name", "type", None),
        "implicit_parameter": (None, None, None),
        "foreach_statement": ("left", "type", "right"),
        "declaration_pattern": ("name", "type", None),
        "declaration_expression": ("name", "type", None),
        "catch_declaration": ("name", "type", None),
    }
    loops = frozenset({"foreach_statement"})
    declarators = {"variable_declarator": (0, -1)}
    parameters = "parameters"
    imports_namespaces = True
    query = f"""{marked("binding", variables)} {marked("callee", invocations, constructions)}
    (local_function_statement) @member
    [(block) (lambda_expression) (for_statement) (foreach_statement) (catch_clause)] @block
    (using_directive) @statement
    [(namespace_declaration) (file_scoped_namespace_declaration)] @namespace
    """

    def result_type(self, function: Node, scope: Scope) -> Expression:
        return self.typed(pick(function, "returns") or pick(function, "type"), scope)

    def read_function(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        super().read_function(node, scope, definition)
        first = first_child(pick(node, "parameters"))
        if definition and first and self.text(first).startswith("this "):
            self.extend(scope, definition, self.text(pick(first, "type") or first))
            if definition.arity:  # the first argument may be written as the receiver
                definition.arity[0] = max(definition.arity[0] - 1, 0)

    def access(self, node: Node, scope: Scope, wanted: int) -> Expression:
        name = pick(node, self.accesses[node.type][1])
        if node.type == "member_binding_expression":  # the `.b` of `a?.b()`
            around = node.parent and node.parent.parent
            owner = pick(around, "condition") if around else None
        else:  # `this` and `base` are no named nodes
            owner = node.child(0)
        if name and name.type == "member_binding_expression":
            name = pick(name, "name")
        return self._member(self.value(owner, scope), name, wanted)

    def call(self, node: Node, scope: Scope) -> Call:
        name, function, result = super().call(node, scope)
        return (pick(name, "name") or name) if name else None, function, result
