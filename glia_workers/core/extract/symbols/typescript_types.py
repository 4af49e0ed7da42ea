"""TypeScript's types, each read as the expression for a value of that type."""

from collections.abc import Sequence

from tree_sitter import Node

from glia_workers.core.extract.symbols.containers import generic
from glia_workers.core.extract.symbols.reader import SymbolReader, either, step
from glia_workers.core.extract.symbols.scopes import Scope
from glia_workers.core.model.symbols import FOREIGN, Expression, Op

_WRAPPERS = (
    "type_annotation",
    "parenthesized_type",
    "readonly_type",
    "constraint",
    "optional_type",
)
_PRIMITIVES = ("string", "number", "boolean", "bigint", "symbol")


def instance(reader: SymbolReader, node: Node, scope: Scope) -> Expression:
    """Return a value of a type that is more than a name."""
    children = [child for child in node.named_children if child.type != "comment"]
    match node.type:
        case kind if kind in _WRAPPERS and children:
            return reader.typed(children[0], scope)
        case "predefined_type":
            return FOREIGN if reader.text(node) in _PRIMITIVES else None
        case "this_type":
            return (Op.RECEIVER, scope.receiver)
        case "union_type" | "intersection_type":
            return either(reader.typed(child, scope) for child in children)
        case "conditional_type":
            return either(reader.typed(child, scope) for child in children[2:])
        case "array_type":
            return (Op.LIST, reader.typed(children[0], scope))
        case "tuple_type":
            return (Op.TUPLE, *(reader.typed(child, scope) for child in children[:8]))
        case "generic_type":
            arguments = [reader.typed(child, scope) for child in children[-1].named_children[:4]]
            return named_generic(reader, children[0], arguments, scope)
        case "function_type" | "constructor_type":
            return function(reader, node, scope)
        case "type_query":  # `typeof x`
            return reader.value(children[0], scope)
        case "lookup_type":  # `T["name"]` or `T[number]`
            held, index = reader.typed(children[0], scope), reader.text(children[-1])
            return step(Op.MEMBER, held, index[1:-1]) if index[0] in "\"'" else step(Op.ITEM, held)
        case "object_type":
            return _object(reader, children, scope)
    return None


def named_generic(
    reader: SymbolReader, name: Node, arguments: Sequence[Expression], scope: Scope
) -> Expression:
    """Return a value of the type `name<arguments>`."""
    text = reader.text(name)
    if arguments and text in ("ReturnType", "InstanceType", "Awaited"):
        return step(Op.AWAITED if text == "Awaited" else Op.RESULT, arguments[0])
    return generic(text, reader.value(name, scope), arguments)


def function(reader: SymbolReader, node: Node, scope: Scope) -> Expression:
    """Return a function with the result and the parameters that a signature declares."""
    result = node.child_by_field_name("return_type") or node.child_by_field_name("type")
    listed = node.child_by_field_name("parameters")
    return (Op.FUNCTION, reader.typed(result, scope), *parameters(reader, listed, scope))


def parameters(reader: SymbolReader, listed: Node | None, scope: Scope) -> list[Expression]:
    """Return the declared types of parameters, without `this` and the unknown ones at the end."""
    found = [
        reader.typed(parameter.child_by_field_name("type"), scope)
        for parameter in (listed.named_children[:8] if listed else ())
        if parameter.type != "comment" and not reader.text(parameter).startswith("this:")
    ]
    while found and found[-1] in (None, FOREIGN):
        found.pop()
    return found


def _object(reader: SymbolReader, parts: Sequence[Node], scope: Scope) -> Expression:
    """Return a value of a type such as `{ name: T }`, `{ [key: string]: T }` or `{ (): T }`."""
    pairs = []
    others: list[Expression] = []
    for part in parts[:20]:
        name, declared = part.child_by_field_name("name"), part.child_by_field_name("type")
        if part.type == "index_signature":
            others.append((Op.MAP, None, reader.typed(declared, scope)))
        elif name is None:
            others.append(function(reader, part, scope))
        elif part.id not in reader.numbers:  # a type's own methods are definitions
            value = reader.typed(declared, scope) if declared else function(reader, part, scope)
            pairs.append((reader.text(name), value))
    return either([(Op.RECORD, *pairs), *others])
