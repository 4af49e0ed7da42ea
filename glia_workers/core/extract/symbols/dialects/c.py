"""Where the calls, variables and types are in C and C++."""

import re

from tree_sitter import Node

from glia_workers.core.extract.symbols.reader import step
from glia_workers.core.extract.symbols.scopes import Level, Scope
from glia_workers.core.extract.symbols.spelling import dotted, type_of
from glia_workers.core.extract.symbols.tabular import Call, TabularReader, marked, pick
from glia_workers.core.model import lookups
from glia_workers.core.model.symbols import MANY, Definition, Expression, Kind, Op, Use


class CReader(TabularReader):
    """Reads a C file."""

    names = frozenset({"identifier", "field_identifier", "this"})
    selves, supers = frozenset({"this"}), frozenset()
    accesses = {"field_expression": ("argument", "field")}
    invocations = {"call_expression": (None, "function", "arguments")}
    casts = {"cast_expression": "type"}
    operators = {
        "parenthesized_expression": (None, 0),
        "pointer_expression": (Op.AWAITED, "argument"),
        "subscript_expression": (Op.ITEM, "argument"),
    }
    variables = dict.fromkeys(
        ("declaration", "field_declaration", "parameter_declaration"), ("declarator", "type", None)
    )
    declarators = {
        "init_declarator": ("declarator", "value"),
        "pointer_declarator": ("declarator", None),
        "array_declarator": ("declarator", None),
        "reference_declarator": (0, None),
        "parenthesized_declarator": (0, None),
        "function_declarator": ({"parenthesized_declarator"}, None),  # a prototype is no variable
    }
    result = "type"
    query = f"""{marked("binding", variables)} {marked("callee", invocations)}
    (preproc_arg) @callee (type_definition) @member
    [(compound_statement) (for_statement)] @block
    """

    def name_of(self, node: Node) -> str:
        around = node.parent if node.type.endswith("specifier") else None
        return "" if around and around.type == "type_definition" else super().name_of(node)

    def kind_of(self, node: Node, capture: str, scope: Scope) -> Kind:
        kind = super().kind_of(node, capture, scope)
        is_outside = kind is Kind.FUNCTION and "." in self.name_of(
            node
        )  # `Type::method`, or a test
        return Kind.METHOD if is_outside else kind

    def read_function(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        super().read_function(node, scope, definition)
        if definition is None:
            return
        if definition.kind == Kind.FUNCTION:
            definition.is_private = "static" in definition.signature.partition("(")[0].split()
        elif scope.outer and scope.outer.level is Level.FILE:
            self.extend(scope, definition, definition.symbol.rpartition(".")[0])
            if "::" not in definition.signature:  # a test, which no code calls
                definition.arity = [MANY, MANY]

    def declare(
        self, whole: Node, name: Node, type: Node | None, value: Node | None, scope: Scope
    ) -> None:
        if (
            scope.is_local and self.constructions and name.type == "function_declarator"
        ):  # how `Type a(b());` is read
            name = pick(name, "declarator") or name
        # The parameters of a prototype are in no function.
        if scope.is_local or "parameter" not in whole.type:
            super().declare(whole, name, type, value, scope)

    def read_name(self, node: Node, scope: Scope) -> None:
        """Record the calls in the body of a macro, which the grammar leaves as text."""
        body = self.source[node.start_byte : node.end_byte]
        for found in re.finditer(rb'"(?:[^"\\]|\\.)*"?|([.>:#]\s?)?\b([A-Za-z_]\w*)(\()?', body):
            if found[3]:
                name = found[2].decode()
                function = None if found[1] else self.look_up(name, scope)
                self._record(name, node.start_byte + found.start(2), Use.CALL, function)


class CppReader(CReader):
    """Reads a C++ file."""

    paths = frozenset({"qualified_identifier", "template_function"})
    constructions = {"new_expression": "type"}
    variables = {
        **CReader.variables,
        "optional_parameter_declaration": ("declarator", "type", None),
        "for_range_loop": ("declarator", "type", "right"),
    }
    loops = frozenset({"for_range_loop"})
    query = f"""{marked("binding", variables)}
    {marked("callee", CReader.invocations, constructions)} (preproc_arg) @callee
    [(type_definition) (alias_declaration) (field_declaration default_value: (number_literal))]
      @member
    (declaration declarator: (init_declarator value: [(argument_list) (initializer_list)])) @callee
    [(compound_statement) (for_statement) (for_range_loop) (lambda_expression)] @block
    (using_declaration) @statement (namespace_definition) @namespace
    (type_parameter_declaration (type_identifier) @generic)
    (optional_type_parameter_declaration name: (_) @generic)
    """

    def name_of(self, node: Node) -> str:
        is_field = node.type == "field_declaration" and "(" not in self.text(node)
        return "" if is_field else super().name_of(node)  # else it is a pure virtual method

    def read_name(self, node: Node, scope: Scope) -> None:
        if node.type == "preproc_arg":
            super().read_name(node, scope)
        elif (type := pick(node, "type")) and "primitive" not in type.type:  # `Type name(…);`
            function = step(Op.LOOKUP, self.typed(type, scope), "", lookups.ANY_CALL)
            name = dotted(self.text(type)).rpartition(".")[2]
            self._record(name, type.start_byte, Use.CALL, function)

    def access(self, node: Node, scope: Scope, wanted: int) -> Expression:
        owner, operator = self.value(pick(node, "argument"), scope), pick(node, "operator")
        is_pointer = operator is not None and operator.type == "->"
        held = step(Op.AWAITED, owner) if is_pointer else owner
        return self._member(held, pick(node, "field"), wanted)

    def call(self, node: Node, scope: Scope) -> Call:
        name, function, result = super().call(node, scope)
        if name and (made := re.fullmatch(r"(?:std::)?(make_\w+|\w+_cast)<(.*)>", self.text(name))):
            result = self._instance(type_of(made[2]), scope, lookups.TYPE)
            result = (Op.PROMISE, result) if made[1].startswith("make_") else result
        return name, function, result
