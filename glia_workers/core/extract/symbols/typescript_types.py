"""TypeScript's types, each read as the expression for a value of that type."""

from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from glia_workers.core.extract.symbols.containers import generic
from glia_workers.core.extract.symbols.nodes import children, first_child, last_child
from glia_workers.core.extract.symbols.reader import SymbolReader, either, step
from glia_workers.core.extract.symbols.scopes import Scope
from glia_workers.core.model.symbols import FOREIGN, MANY, Definition, Expression, Op

_WRAPPERS = {"type_annotation", "parenthesized_type", "readonly_type", "optional_type"}
_WRAPPERS |= {"constraint", "default_type", "type_predicate_annotation", "rest_type"}
_PRIMITIVES = ("string", "number", "boolean", "bigint", "symbol")
_MOST_PROPERTIES = 20  # of a type that has no name


def instance(reader: SymbolReader, node: Node, scope: Scope) -> Expression:
    """Return a value of a type that is more than a name."""
    match node.type:
        case kind if kind in _WRAPPERS:
            return reader.typed(first_child(node), scope)
        case "predefined_type":
            return FOREIGN if reader.text(node) in _PRIMITIVES else None
        case "generic_type" if name := first_child(node):
            arguments = [reader.typed(child, scope) for child in children(last_child(node), 4)]
            return _generic(reader.text(name), reader.value(name, scope), arguments)
        case "this_type":
            return (Op.RECEIVER, scope.receiver)
        case "union_type" | "intersection_type":
            return either(reader.typed(child, scope) for child in children(node))
        case "conditional_type":
            return either(reader.typed(child, scope) for child in children(node)[2:])
        case "array_type":
            return (Op.LIST, reader.typed(first_child(node), scope))
        case "tuple_type":
            return (Op.TUPLE, *(reader.typed(child, scope) for child in children(node)))
        case "required_parameter" | "optional_parameter":  # a tuple's element that has a name
            return reader.typed(last_child(node), scope)
        case "function_type" | "constructor_type":
            return shape(reader, node, scope)
        case "type_predicate":  # `x is T`
            return (Op.PREDICATE, reader.typed(last_child(node), scope))
        case "type_query" if path := first_child(node):  # `typeof x`
            text = reader.text(path)  # the grammar's fields are wrong in `typeof a.b.c`
            is_path = text.count(".") > 1 and not text.startswith("this.")
            return (
                reader.dotted(text, scope, path.start_byte)
                if is_path
                else reader.value(path, scope)
            )
        case "lookup_type" if index := last_child(node):  # `T["name"]` or `T[number]`
            held, key = reader.typed(first_child(node), scope), reader.text(index)
            return (
                step(Op.ITEM, held, key[1:-1])
                if key.startswith(("'", '"'))
                else step(Op.ITEM, held)
            )
        case "object_type":
            return _object(reader, node, scope)
    return None


def constructed(
    reader: SymbolReader, name: Node, type: Expression, arguments: Sequence[Expression]
) -> Expression:
    """Return what `new Name<arguments>()` gives."""
    found = generic(reader.text(name), type, arguments)
    return (Op.RESULT, *found[1:]) if found and found[0] == Op.INSTANCE else found


def shape(reader: SymbolReader, node: Node, scope: Scope) -> Expression:
    """Return the function that a signature declares, or the map that `[key: K]: V` does."""
    field = node.child_by_field_name
    result = reader.annotation(field("return_type") or field("type"), scope)
    if node.type == "index_signature":
        return (Op.MAP, None, result)
    return (Op.FUNCTION, result, *parameters(reader, field("parameters"), scope))


def parameters(reader: SymbolReader, listed: Node | None, scope: Scope) -> list[Expression]:
    """Return the declared types of parameters, without `this` and the unknown ones at the end."""
    found = [
        reader.annotation(each.child_by_field_name("type"), scope)
        for each in _passed(reader, listed)
    ]
    while found and found[-1] in (None, FOREIGN):
        found.pop()
    return found


def arity(reader: SymbolReader, listed: Node | None) -> list[int]:
    """Return the fewest and the most arguments that parameters take."""
    declared = _passed(reader, listed)
    fixed = [each for each in declared if not reader.source.startswith(b"...", each.start_byte)]
    fewest = sum(each.type == "required_parameter" for each in fixed)
    return [fewest, len(fixed) if len(fixed) == len(declared) else MANY]


def read_type_parameters(reader: SymbolReader, node: Node, scope: Scope) -> list[str]:
    """Bind the type parameters of a function or a type, and return their names."""
    listed = node.child_by_field_name("type_parameters")
    names = []
    for declared in children(listed) if listed else ():
        field = declared.child_by_field_name
        name = field("name")
        if name and reader.text(name) in ("in", "out"):  # the grammar takes `out T` for an error
            after = name.next_named_sibling or declared.next_named_sibling
            name = last_child(after) if after and after.is_error else name
        if name:
            names.append(
                reader.add_type_parameter(name, field("constraint"), scope, field("value"))
            )
    return names


def read_bases(reader: SymbolReader, node: Node, scope: Scope, definition: Definition) -> None:
    """Note the types that a class or an interface extends or implements."""
    for child in children(node, 32):
        clauses = [child] if child.type == "extends_type_clause" else []
        if child.type == "class_heritage":  # JavaScript has no clauses inside it
            clauses = [each for each in children(child) if each.type.endswith("_clause")] or [child]
        for clause in clauses:
            given = clause.child_by_field_name("type_arguments")
            for base in children(clause, 32):
                if base != given:
                    name = first_child(base) if base.type == "generic_type" else base
                    reader.inherit(definition, name, partial(_base, reader, base, given, scope))


def _base(reader: SymbolReader, node: Node, given: Node | None, scope: Scope) -> Expression:
    if node.type == "generic_type":
        return reader.typed(node, scope)
    arguments = [reader.typed(child, scope) for child in children(given)]
    if node.type in reader.names:
        return generic(reader.text(node), reader.value(node, scope), arguments)
    return step(Op.INSTANCE, reader.stored(node, scope), *arguments)


def _passed(reader: SymbolReader, listed: Node | None) -> list[Node]:
    """Return the parameters for which a call passes arguments."""
    found = children(listed)
    return found[1:] if found and reader.source.startswith(b"this:", found[0].start_byte) else found


def _generic(name: str, type: Expression, arguments: Sequence[Expression]) -> Expression:
    """Return a value of the type `name<arguments>`."""
    if arguments and name in ("ReturnType", "InstanceType", "Awaited"):
        return step(Op.AWAITED if name == "Awaited" else Op.RESULT, arguments[0])
    return generic(name, type, arguments)


def _object(reader: SymbolReader, node: Node, scope: Scope) -> Expression:
    """Return a value of a type such as `{ name: T }`, `{ [key: string]: T }` or `{ (): T }`."""
    pairs = []
    others: list[Expression] = []
    for part in children(node, _MOST_PROPERTIES):
        name, declared = part.child_by_field_name("name"), part.child_by_field_name("type")
        if name is None or part.type == "index_signature":
            others.append(shape(reader, part, scope))
        elif part.id not in reader.numbers:  # a type's own methods are definitions
            value = reader.typed(declared, scope) if declared else shape(reader, part, scope)
            pairs.append((reader.text(name), value))
    return either([(Op.RECORD, *pairs), *others])
