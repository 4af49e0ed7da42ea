"""Python's annotations, each read as the expression for a value of that type."""

import re
from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from glia_workers.core.extract.symbols.containers import generic
from glia_workers.core.extract.symbols.nodes import children, first_child, last_child
from glia_workers.core.extract.symbols.reader import SymbolReader, either, step
from glia_workers.core.extract.symbols.scopes import Scope
from glia_workers.core.model.symbols import MANY, Definition, Expression, Op

_TOKENS = re.compile(r"[^\W\d][\w.]*|\.\.\.|[][|,]")
# How type variables are named: `T`, `_KT`, `T_co`, `ModelT`, `TModel`.
_VARIABLE = re.compile(r"\b_?(?:[A-Z]T?|[A-Z]\w*[a-z]T|T[A-Z_]\w*)\b")
_SAY_NO_TYPE = ("Final", "ClassVar", "Any")


def instance(reader: SymbolReader, node: Node, scope: Scope) -> Expression:
    """Return a value of a type that is more than a name."""
    match node.type:
        case "type" | "parenthesized_expression":
            if reader.source.endswith(b"Self", 0, node.end_byte):
                return spelled(reader, node, scope)
            return reader.typed(first_child(node), scope)
        case "union_type" | "binary_operator":
            return either(reader.typed(child, scope) for child in children(node))
        case "generic_type" | "subscript" if parts := children(node):
            given = children(parts[-1]) if node.type == "generic_type" else parts[1:]
            arguments = [reader.typed(each, scope) for each in given]
            if given and reader.text(given[-1]) == "...":
                arguments[-1] = "..."
            return _generic(reader.text(parts[0]), reader.value(parts[0], scope), arguments)
        case "string" | "member_type":
            return spelled(reader, node, scope)
    return None


def spelled(reader: SymbolReader, node: Node | None, scope: Scope) -> Expression:
    """Return a value of the type that a node's text spells, such as a forward reference."""
    if node is None:
        return None
    tokens = _TOKENS.findall(reader.text(node))[::-1]

    def take(token: str) -> bool:
        return bool(tokens and tokens[-1] == token and tokens.pop())

    def listed() -> list[Expression]:
        found = [union()]
        while take(","):
            found.append(union())
        take("]")
        return found

    def union() -> Expression:
        found = [single()]
        while take("|"):
            found.append(single())
        return either(found)

    def single() -> Expression:
        if not tokens or tokens[-1] in "]|," or not reader.has_steps():
            return None
        name = tokens.pop()
        if name == "[":  # the parameters of a `Callable`
            listed()
        if name in ("[", "None", "..."):
            return name if name == "..." else None
        if name.rpartition(".")[2] == "Self":
            return (Op.RECEIVER, scope.receiver)
        type = reader.dotted(name, scope, node.start_byte)
        return _generic(name, type, listed()) if take("[") else step(Op.INSTANCE, type)

    return union()


def annotated(
    reader: SymbolReader, annotation: Node, value: Node | None, scope: Scope
) -> Expression:
    """Return a variable's declared type or, where that is only `Final` or the like, its value."""
    last = reader.text(annotation).rpartition(".")[2]
    if last == "TypeAlias":
        return reader.typed(value, scope)
    return reader.stored(value, scope) if last in _SAY_NO_TYPE else reader.typed(annotation, scope)


def subscripted(reader: SymbolReader, node: Node, type: Expression, scope: Scope) -> Expression:
    """Return what `Name[…]` is as a value: an alias of a generic type, or else that class."""
    found = reader.typed(node, scope)
    if found and found[0] == Op.INSTANCE and found[1] == type:
        return type
    return either([type, found])


def class_of(value: Expression) -> Expression:
    """Return a value's class, which has the same members and gives such a value when called."""
    return step(Op.CLASS, value)


def type_variable(reader: SymbolReader, arguments: Sequence[Node], scope: Scope) -> Expression:
    """Return what `TypeVar("T", bound=…)` makes."""
    if not arguments:
        return None
    bounds = (last_child(each) for each in arguments if reader.text(each).startswith("bound"))
    name = reader.text(arguments[0]).strip("\"'")
    return (Op.TYPE_PARAMETER, name, reader.typed(next(bounds, None), scope))


def variables_of_base(reader: SymbolReader, base: Node) -> list[str]:
    """Return the type variables in `Generic[T]` or `Base[T]`, which the class takes in turn."""
    given = [reader.text(each) for each in children(base)[1:]] if base.type == "subscript" else []
    is_generic = reader.text(base).partition("[")[0].endswith(("Generic", "Protocol"))
    return [name for name in given if is_generic or _VARIABLE.fullmatch(name)]


def read_type_parameters(reader: SymbolReader, node: Node, scope: Scope) -> list[str]:
    """Bind the type parameters of `def f[T: Bound]` or `class C[T]`, and return their names."""
    names = []
    for declared in children(node.child_by_field_name("type_parameters")):
        name, bound = first_child(declared), None
        if name and name.type == "constrained_type":
            name, bound = first_child(name), last_child(name)
        if name:
            names.append(reader.add_type_parameter(name, bound, scope))
    return names


def read_signature(
    reader: SymbolReader,
    node: Node,
    receiver: Node | None,
    parameters: Sequence[Node],
    scope: Scope,
    definition: Definition,
) -> None:
    """Note a function's declared result, and its parameters if they may fill type variables."""
    definition.type_parameters = read_type_parameters(reader, node, scope)
    outside = scope if definition.type_parameters else scope.outer or scope
    if result := node.child_by_field_name("return_type"):
        text = reader.text(result)
        own = receiver and receiver.child_by_field_name("type")
        if own and reader.text(own).endswith((text, f"[{text}]")):  # `self: T` or `cls: type[T]`
            reader.set_value(definition, partial(step, Op.RECEIVER, scope.receiver))
            return
        reader.set_value(definition, lambda: reader.typed(result, outside) or definition.value)
        definition.type_parameters += _VARIABLE.findall(text)
    is_constructor = definition.symbol.endswith(".__init__")
    if definition.type_parameters or (is_constructor and _VARIABLE.search(definition.signature)):
        types = [each.child_by_field_name("type") for each in parameters[:4]]
        declared = (reader.typed(each, outside) for each in types)
        reader.postpone(partial(definition.parameters.extend, declared))


def arity(parameters: Sequence[Node]) -> list[int]:
    """Return the fewest and the most arguments that parameters take."""
    named = [each for each in parameters if not each.type.endswith(("separator", "comment"))]
    kinds = [(first_child(p) or p).type if p.type == "typed_parameter" else p.type for p in named]
    is_open = any(kind.endswith("splat_pattern") for kind in kinds)
    return [kinds.count("identifier"), MANY if is_open else len(kinds)]


def _generic(name: str, type: Expression, arguments: list[Expression]) -> Expression:
    """Return a value of the type `name[arguments]`."""
    last = name.rpartition(".")[2]
    if arguments and last in ("type", "Type"):
        return class_of(arguments[0])
    if arguments and last in ("tuple", "Tuple"):
        return (Op.LIST, arguments[0]) if arguments[-1] == "..." else (Op.TUPLE, *arguments)
    if arguments and last == "Callable":
        return (Op.FUNCTION, arguments[-1])
    if arguments and last == "Coroutine":
        return (Op.PROMISE, arguments[-1])
    return None if last == "Literal" else generic(last, type, arguments)
