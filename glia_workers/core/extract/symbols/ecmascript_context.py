"""What the code around a JavaScript or TypeScript function says of its parameters and `this`."""

from tree_sitter import Node

from glia_workers.core.extract.symbols.nodes import children, first_child, last_child
from glia_workers.core.extract.symbols.reader import SymbolReader, step
from glia_workers.core.extract.symbols.scopes import Scope
from glia_workers.core.model.symbols import Expression, Op

_DECLARE_A_TYPE = ("variable_declarator", "public_field_definition", "required_parameter")
_PASS_IT_ON = ("parenthesized_expression", "ternary_expression", "binary_expression")


def passed(reader: SymbolReader, function: Node, position: int, scope: Scope) -> Expression:
    """Return the type that an untyped parameter gets from where its function is used."""
    return step(Op.ARGUMENT, expected(reader, function, scope), position)


def expected(reader: SymbolReader, node: Node, scope: Scope) -> Expression:
    """Return the type that the code around a value expects of it."""
    if not reader.has_steps() or (around := node.parent) is None:
        return None
    match around.type:
        case "arguments":
            return _argument(reader, node, around, scope)
        case kind if kind in _DECLARE_A_TYPE:
            return reader.typed(around.child_by_field_name("type"), scope)
        case kind if kind in _PASS_IT_ON:
            return expected(reader, around, scope)
        case "as_expression" | "satisfies_expression" if around.named_child_count > 1:
            return reader.typed(last_child(around), scope)
        case "array":
            return step(Op.ITEM, expected(reader, around, scope))
        case "pair" if (key := first_child(around)) and (literal := around.parent):
            return step(Op.ITEM, expected(reader, literal, scope), reader.text(key))
        case "object" if name := node.child_by_field_name("name"):
            return step(Op.ITEM, expected(reader, around, scope), reader.text(name))
        case "assignment_expression":
            return reader.value(around.child_by_field_name("left"), scope)
        case "return_statement" | "arrow_function" if function := scope.function().node:
            if declared := function.child_by_field_name("return_type"):
                return reader.typed(declared, scope)
            outside = scope.function().outer or scope
            return step(Op.RESULT, expected(reader, function, outside))
    return None


def this(reader: SymbolReader, scope: Scope) -> Expression:
    """Return `this` outside a class: the object that the function around it is a property of."""
    while scope.outer and (scope.node is None or scope.node.type == "arrow_function"):
        scope = scope.outer
    if not scope.node or not scope.outer or (around := scope.node.parent) is None:
        return None
    if around.type in ("object", "pair"):
        literal = around if around.type == "object" else around.parent
        declared = expected(reader, literal, scope.outer) if literal else None
        return declared or _methods(reader, literal)
    left = around.child_by_field_name("left") if around.type == "assignment_expression" else None
    return reader.value(left.child_by_field_name("object"), scope.outer) if left else None


def _methods(reader: SymbolReader, literal: Node | None) -> Expression:
    """Return an object literal with only its methods, whose results may well use `this`."""
    pairs = [
        (reader.symbols.definitions[number].name, (Op.DEFINED, number))
        for part in children(literal, 40)
        if (number := reader.numbers.get(part.id)) is not None
    ]
    return (Op.RECORD, *pairs)


def _argument(reader: SymbolReader, node: Node, listed: Node, scope: Scope) -> Expression:
    """Return the declared type of the parameter that an argument is passed for."""
    call, arguments = listed.parent, children(listed)
    if call is None or call.type not in reader.calls or node not in arguments:
        return None
    function = reader.callee(call.child_by_field_name(reader.calls[call.type]), scope)
    position = arguments.index(node)
    if position:  # as in `each(users, (user) => …)`
        function = reader.given(function, call, scope)
    return step(Op.ARGUMENT, function, position)
