"""What the expressions of JavaScript and TypeScript evaluate to."""

from tree_sitter import Node

from glia_workers.core.extract.symbols import ecmascript_context
from glia_workers.core.extract.symbols.narrowing import Tested
from glia_workers.core.extract.symbols.nodes import children, first_child, last_child
from glia_workers.core.extract.symbols.reader import SymbolReader, either, step
from glia_workers.core.extract.symbols.scopes import Scope
from glia_workers.core.model.symbols import FOREIGN, SPREAD, Expression, Op

FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
STANDARD_OBJECTS = ("Object", "Array", "Promise")
_MOST_PROPERTIES = 40  # of an object literal


def value(reader: SymbolReader, node: Node, scope: Scope) -> Expression:
    """Return the expression for a node that is no name, member or call."""
    field = node.child_by_field_name
    match node.type:
        case "this":
            found = step(Op.RECEIVER, scope.receiver) or ecmascript_context.this(reader, scope)
            return reader.narrowings.apply(found, "this", node.start_byte, scope)
        case "super":
            return None if scope.owner is None else (Op.SUPER, (Op.DEFINED, scope.owner))
        case "await_expression":
            return step(Op.AWAITED, reader.value(first_child(node), scope))
        case "as_expression" if node.named_child_count > 1:
            return reader.typed(last_child(node), scope)
        case "as_expression" | "instantiation_expression":  # `as const`, `f<T>`
            return reader.value(first_child(node), scope)
        case "type_assertion":
            return reader.typed(first_child(first_child(node)), scope)
        case "subscript_expression":
            index, held = field("index"), reader.value(field("object"), scope)
            text = reader.text(index) if index else ""
            if text.isdecimal():
                return step(Op.NTH, held, int(text))
            return (
                step(Op.ITEM, held, text[1:-1])
                if text.startswith(("'", '"'))
                else step(Op.ITEM, held)
            )
        case "unary_expression" if node.parent and node.parent.type == "call_expression":
            return reader.value(last_child(node), scope)  # the grammar's reading of `!f<T>(x)`
        case "ternary_expression":
            return either(reader.value(field(n), scope) for n in ("consequence", "alternative"))
        case "binary_expression" | "augmented_assignment_expression":
            operator = getattr(field("operator"), "type", "").removesuffix("=")
            if operator not in ("&&", "||", "??"):
                return FOREIGN
            sides = ("right",) if operator == "&&" else ("left", "right")
            return either(reader.value(field(side), scope) for side in sides)
        case "assignment_expression" | "sequence_expression":
            return reader.value(last_child(node), scope)
        case "array":
            return (Op.LIST, either(_element(reader, part, scope) for part in children(node, 2)))
        case "object":
            return _object(reader, node, scope)
        case "class" if node.id in reader.numbers:
            return (Op.DEFINED, reader.numbers[node.id])
        case kind if kind in FUNCTIONS and node.id in reader.closures:
            return (Op.FUNCTION, result(reader, node, reader.closures[node.id]))
    return None


def result(reader: SymbolReader, function: Node, scope: Scope) -> Expression:
    """Return what a function gives: its declared type, or else what its `return`s say."""
    if declared := function.child_by_field_name("return_type"):
        return reader.annotation(declared, scope)
    body = function.child_by_field_name("body")
    is_bare = body and body.type != "statement_block"
    found = reader.stored(body, scope) if is_bare else reader.returned(scope)
    if found and any(child.type == "async" for child in function.children[:4]):
        return (Op.PROMISE, found)
    return found


def standard_result(reader: SymbolReader, name: str, call: Node, scope: Scope) -> Expression:
    """Return what a function of `Object`, `Array` or `Promise` gives."""
    arguments = children(call.child_by_field_name("arguments"), 4)
    if name == "assign":
        return either(reader.value(argument, scope) for argument in arguments)
    if len(arguments) != 1:
        return None
    given = reader.value(arguments[0], scope)
    match name:
        case "freeze" | "seal" | "create":
            return given
        case "values":
            return (Op.LIST, step(Op.ITEM, given))
        case "entries":
            return (Op.LIST, (Op.TUPLE, FOREIGN, step(Op.ITEM, given)))
        case "from":
            return (Op.LIST, step(Op.EACH, given))
        case "resolve":
            return (Op.PROMISE, step(Op.AWAITED, given))
    return None


def declared_or_held(reader: SymbolReader, node: Node, scope: Scope) -> Expression:
    """Return the declared type of a variable, a field or a parameter, or else its first value."""
    if declared := node.child_by_field_name("type"):
        return reader.annotation(declared, scope)
    return reader.stored(
        node.child_by_field_name("value") or node.child_by_field_name("right"), scope
    )


def each(reader: SymbolReader, node: Node | None, scope: Scope) -> Expression:
    """Return what iterating over a node gives."""
    return step(Op.EACH, reader.value(node, scope))


def tested(reader: SymbolReader, test: Node, scope: Scope) -> Tested | None:
    """Return what `x instanceof C`, `isUser(x)` or `x.isUser()` tests, and for what."""
    field = test.child_by_field_name
    if test.type == "call_expression" and (function := field("function")):
        subject = first_child(field("arguments")) or function.child_by_field_name("object")
        return (subject, lambda: reader.value(test, scope)) if subject else None
    left, operator, right = field("left"), field("operator"), field("right")
    if left and operator and operator.type == "instanceof":
        return left, lambda: (Op.PREDICATE, reader.typed(right, scope))
    return None


def _element(reader: SymbolReader, node: Node, scope: Scope) -> Expression:
    if node.type == "spread_element":
        return each(reader, first_child(node), scope)
    return reader.value(node, scope)


def _object(reader: SymbolReader, node: Node, scope: Scope) -> Expression:
    """Return an object literal. What it spreads counts only where it has no such property."""
    pairs: list[tuple[str, Expression]] = []
    for part in children(node, _MOST_PROPERTIES):
        key = part.child_by_field_name("key") or part.child_by_field_name("name")
        if key and part.id in reader.numbers:
            pairs.append((reader.text(key), (Op.DEFINED, reader.numbers[part.id])))
        elif part.type == "spread_element":
            pairs.append((SPREAD, reader.value(first_child(part), scope)))
        else:
            held = reader.value(part.child_by_field_name("value") if key else part, scope)
            if held and held != FOREIGN:
                pairs.append((reader.text(key or part), held))
    return (Op.RECORD, *pairs)
