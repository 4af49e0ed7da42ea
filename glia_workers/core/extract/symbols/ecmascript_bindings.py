"""How variables, assignments and parameters bind names in JavaScript and TypeScript."""

from functools import partial

from tree_sitter import Node

from glia_workers.core.extract.symbols import ecmascript_context
from glia_workers.core.extract.symbols.ecmascript_modules import ModuleReader
from glia_workers.core.extract.symbols.ecmascript_values import declared_or_held
from glia_workers.core.extract.symbols.nodes import first_child, last_child
from glia_workers.core.extract.symbols.reader import Later, SymbolReader, step, unknown
from glia_workers.core.extract.symbols.scopes import HOISTED, Level, Scope
from glia_workers.core.model.symbols import Expression, Kind, Op

_NAMES = ("identifier", "shorthand_property_identifier_pattern")
_MAKE_A_FIELD = (b"public ", b"private ", b"protected ", b"readonly ", b"override ", b"@")
_DEEPEST_PATTERN = 6


def read_variable(reader: ModuleReader, node: Node, scope: Scope) -> None:
    """Bind the names that a variable declaration gives a value."""
    name, held = node.child_by_field_name("name"), node.child_by_field_name("value")
    if name is None or (held and reader.read_required(name, held, scope)):
        return
    if held and scope.outer is None:
        reader.read_alias_of_exports(name, held, scope)
    has_value = held is not None and held.type not in ("null", "undefined")
    is_fixed = has_value or node.child_by_field_name("type") is not None
    value = partial(declared_or_held, reader, node, scope)
    assign(reader, name, scope, value, node.end_byte, is_fixed)


def read_assignment(reader: ModuleReader, node: Node, scope: Scope, *, makes_fields: bool) -> None:
    """Handle `x = …` for a variable that was declared bare, `this.x = …`, and exports."""
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if not left or not right or reader.read_assigned_export(left, right, scope):
        return
    value = partial(reader.stored, right, scope)
    if left.type == "identifier":
        name, home = reader.text(left), scope
        while home.outer and name not in home.names:
            home = home.outer
        reader.bind(left, home, value, node.end_byte if home is scope else HOISTED + 1)
    elif makes_fields and scope.receiver and scope.owner is not None:
        owner, field = first_child(left), last_child(left)
        is_own = owner and owner.type == "this" and left.type == "member_expression"
        if is_own and field and node.id not in reader.numbers:
            reader.define_value(field, Kind.FIELD, scope.owner, value)


def read_parameter(
    reader: SymbolReader, node: Node, position: int, function: Node, scope: Scope
) -> None:
    """Bind the names of one parameter. In a constructor it may also declare a field."""
    field, outer = node.child_by_field_name, scope.outer or scope
    target = field("pattern") or node
    if target.type == "this":
        scope.receiver = reader.typed(field("type"), scope)
        return
    value: Later
    if field("type") or field("value"):
        value = partial(declared_or_held, reader, node, scope)
    elif scope.definition != outer.definition:  # a named function, whose callers may tell
        value = partial(_given, reader, function, position, scope)
    else:
        value = partial(ecmascript_context.passed, reader, function, position, outer)
    assign(reader, target, scope, value, HOISTED, is_fixed=True)
    if target is not node and reader.source.startswith(_MAKE_A_FIELD, node.start_byte):
        modifiers = {child.type for child in node.children}
        if modifiers & {"accessibility_modifier", "readonly"}:
            reader.define_value(target, Kind.FIELD, scope.owner, value)


def assign(
    reader: SymbolReader,
    target: Node | None,
    scope: Scope,
    value: Later,
    position: int,
    is_fixed: bool = False,
    depth: int = 0,
) -> None:
    """Bind a name, or each name of a pattern. `is_fixed` says that its type will not change."""
    if target is None or depth > _DEEPEST_PATTERN:
        return
    kind = target.type
    if kind in _NAMES:
        if value is not unknown or scope.level is not Level.FILE:
            reader.bind(target, scope, value, position, is_declared=is_fixed)
        return
    for part, held in _parts(reader, target, value):
        assign(reader, part, scope, held, position, is_fixed, depth + 1)


def _parts(reader: SymbolReader, pattern: Node, value: Later) -> list[tuple[Node | None, Later]]:
    """Return the parts of a pattern, each with what it takes from the value."""
    found: list[tuple[Node | None, Later]] = []
    match pattern.type:
        case "assignment_pattern" | "object_assignment_pattern" | "rest_pattern":
            found.append((first_child(pattern), value))
        case "array_pattern":
            position = 0  # counted in commas, since `[, second]` leaves a hole
            for part in pattern.children:
                position += part.type == ","
                if part.is_named:
                    nth = partial(_then, value, Op.NTH, position)
                    found.append((part, value if part.type == "rest_pattern" else nth))
        case "object_pattern":
            for part in pattern.named_children:
                if part.type in _NAMES:
                    found.append((part, partial(_then, value, Op.MEMBER, reader.text(part))))
                elif part.type == "rest_pattern":
                    found.append((part, value))
                elif key := first_child(part):
                    member = partial(_then, value, Op.MEMBER, reader.text(key))
                    found.append((part.child_by_field_name("value") or part, member))
    return found


def _given(reader: SymbolReader, function: Node, position: int, scope: Scope) -> Expression:
    """Return an untyped parameter as a type parameter, which each call's argument fills."""
    expected = ecmascript_context.passed(reader, function, position, scope.outer or scope)
    return expected or (Op.TYPE_PARAMETER, f"{scope.definition}#{position}", None)


def _then(value: Later, op: Op, operand: object) -> Expression:
    return step(op, value(), operand)
