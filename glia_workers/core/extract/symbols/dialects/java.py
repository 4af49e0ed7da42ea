"""Where the calls, variables and types are in Java."""

from tree_sitter import Node

from glia_workers.core.extract.symbols.scopes import Scope
from glia_workers.core.extract.symbols.tabular import TabularReader, marked
from glia_workers.core.model.symbols import Expression, Op


class JavaReader(TabularReader):
    """Reads a Java file."""

    names = frozenset({"identifier", "this", "super"})
    accesses = {"field_access": ("object", "field")}
    invocations = {"method_invocation": ("object", "name", "arguments")}
    constructions = {"object_creation_expression": "type"}
    casts = {"cast_expression": "type"}
    operators = {"parenthesized_expression": (None, 0), "array_access": (Op.ITEM, "array")}
    variables = {
        "local_variable_declaration": ("declarator", "type", None),
        "field_declaration": ("declarator", "type", None),
        "constant_declaration": ("declarator", "type", None),
        "formal_parameter": ("name", "type", None),
        "spread_parameter": (-1, {"type_identifier", "generic_type"}, None),
        "catch_formal_parameter": ("name", {"catch_type"}, None),
        "resource": ("name", "type", "value"),
        "enhanced_for_statement": ("name", "type", "value"),
        "instanceof_expression": ("name", "right", None),
        "enum_constant": ("name", None, None),
        "type_pattern": (-1, 0, None),
        "lambda_expression": ("parameters", None, None),
    }
    loops = frozenset({"enhanced_for_statement"})
    declarators = {"variable_declarator": ("name", "value")}
    anonymous = frozenset({"object_creation_expression"})
    result, parameters = "type", "parameters"
    calls_variables = False
    query = f"""{marked("binding", variables)} {marked("callee", invocations, constructions)}
    (object_creation_expression (class_body)) @member
    [(block) (lambda_expression) (for_statement) (enhanced_for_statement) (catch_clause)] @block
    (import_declaration) @statement (package_declaration) @namespace
    """

    def _held(self, whole: Node, type: Node | None, value: Node | None, scope: Scope) -> Expression:
        is_constant = whole.type == "enum_constant"
        return scope.receiver if is_constant else super()._held(whole, type, value, scope)
