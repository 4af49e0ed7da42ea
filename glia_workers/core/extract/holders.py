"""The names in JavaScript and TypeScript that hold functions inside calls or objects.

Examples are `const Map = memo(forwardRef(() => …))` and `const berths = { release() {} }`. A query
cannot look to any depth, so it marks each name that might as `@holder`, and this module decides.
"""

from collections.abc import Iterator

from tree_sitter import Node

_FUNCTIONS = {"arrow_function", "function_expression", "generator_function", "method_definition"}
_TRANSPARENT = {"as_expression", "satisfies_expression", "parenthesized_expression"}
_EXPORTS = (b"module.exports", b"exports")
_DEEPEST = 12  # calls and objects around a function


def settle(captures: dict[str, list[Node]]) -> set[int]:
    """Add each `@holder` that holds functions to the definitions.

    Returns the ids of the functions among them whose members are chunks of their own.
    """
    functions = {node.id: node for node in captures.get("function", ())}
    holders = {node.id: node for node in captures.pop("holder", ())}
    # A module may be wrapped in a function that is called at once. Any other has local variables.
    callbacks = {node.id: node for node in captures.get("closure", ()) if _is_callback(node)}
    with_members = set()
    function_end = owner_end = 0
    for node in sorted(
        (callbacks | functions | holders).values(), key=lambda node: node.start_byte
    ):
        if node.start_byte < function_end:
            continue  # a local variable
        if node.id in callbacks:
            if node.start_byte >= owner_end:
                function_end = node.end_byte
            continue
        value = _value(node) if node.id in holders else None
        has_methods = value is not None and _has_methods(value, _DEEPEST)
        if has_methods and _can_own(node, is_in_owner=node.start_byte < owner_end):
            owner_end = max(owner_end, node.end_byte)
            with_members.add(node.id)
            capture = "container" if value and value.type == "object" else "function"
        elif node.id in functions or (value and _wrapped(value)):
            # What a nameless export wraps may be a factory, whose methods are all that has a name.
            function_end, capture = node.end_byte, "function"
            if has_methods:
                with_members.add(node.id)
        else:
            continue
        if node.id not in functions:
            captures.setdefault(capture, []).append(node)
            if node.type == "pair":  # so that its value is read, as a variable's is
                captures.setdefault("binding", []).append(node)
    return with_members


def exported_function(node: Node) -> Node | None:
    """Return the function in `export default wrap(…)` or `module.exports = wrap(…)`."""
    value = _value(node) if _is_whole_export(node) else None
    return _wrapped(value) if value and value.type == "call_expression" else None


def _is_callback(function: Node) -> bool:
    return function.parent is not None and function.parent.type != "parenthesized_expression"


def _is_whole_export(node: Node) -> bool:
    left = node.child_by_field_name("left")
    return node.type == "export_statement" or (left is not None and left.text in _EXPORTS)


def _can_own(node: Node, *, is_in_owner: bool) -> bool:
    """Return whether a holder's name goes before its methods' names.

    A module's exports have no name, and a key alone, such as `methods`, names nothing.
    """
    return is_in_owner if node.type == "pair" else not _is_whole_export(node)


def _value(node: Node) -> Node | None:
    value = node.child_by_field_name("value") or node.child_by_field_name("right")
    return _bare(value) if value else None


def _bare(node: Node) -> Node:
    """Return an expression without the parentheses and type assertions around it."""
    while node.type in _TRANSPARENT and (inner := node.named_child(0)):
        node = inner
    return node


def _arguments(node: Node, depth: int = _DEEPEST) -> Iterator[Node]:
    """Yield what a call is given, looking through the calls in it, and in `f(a)(b)` at both."""
    if node.type not in ("call_expression", "new_expression"):
        yield node
    elif depth:
        listed, callee = map(node.child_by_field_name, ("arguments", "function"))
        for argument in listed.named_children if listed and listed.type == "arguments" else ():
            yield from _arguments(_bare(argument), depth - 1)
        if callee and callee.type == "call_expression":
            yield from _arguments(callee, depth - 1)


def _wrapped(value: Node) -> Node | None:
    """Return the first function that a value is or wraps."""
    return next((each for each in _arguments(value) if each.type in _FUNCTIONS), None)


def _has_methods(value: Node, depth: int) -> bool:
    """Return whether a value is or wraps an object with functions, or a function that makes one."""
    for each in _arguments(value):
        literal = _result(each) if each.type in _FUNCTIONS else each
        if literal is None or literal.type != "object" or not depth:
            continue
        for member in literal.named_children:
            held = _value(member) or member
            if _wrapped(held) or _has_methods(held, depth - 1):
                return True
    return False


def _result(function: Node) -> Node | None:
    """Return what a function gives, if giving it is all that the function does."""
    body = function.child_by_field_name("body")
    if body and body.type == "statement_block":
        first = next((each for each in body.named_children if not each.is_extra), None)
        is_return = first and first.type == "return_statement" and first.named_child_count
        body = first.named_child(0) if first and is_return else None
    return _bare(body) if body else None
