"""What the usual methods of lists, maps and promises give, under the names of any language."""

import re

from glia_workers.core.model.symbols import Op
from glia_workers.core.recall.navigation.values import FOREIGN, Builtin, Values, bounded, joined

_GIVE_AN_ELEMENT = re.compile(
    "pop|popleft|shift|get|at|find|findLast|first|last|peek|deref|setdefault|__a?enter__|__next__"
    "|First|FirstOrDefault|Single"
)
_GIVE_THE_SAME = re.compile(
    "copy|filter|slice|splice|concat|sort|toSorted|reverse|toReversed|union|difference|intersection"
    "|stream|iter|Where|ToList"
)
_TAKE_A_CALLBACK = re.compile(
    "forEach|map|flatMap|filter|find|findLast|findIndex|findLastIndex|some|every|sort|toSorted|reduce|then"
)


def made_of(op: Op, arguments: tuple[Values, ...]) -> Values:
    """Return a value of a standard generic type. `EITHER` stands for its first argument."""
    if op == Op.EITHER:
        return arguments[0]
    parts = (arguments[0], arguments[-1]) if op == Op.MAP else arguments[:1]
    return (Builtin(op, bounded(parts)),)


def elements(collection: Builtin) -> Values:
    """Return what a collection holds, or what a promise gives."""
    if collection.op in (Op.TUPLE, Op.RECORD):
        return joined(collection.parts)
    if collection.op in (Op.LIST, Op.GENERATOR, Op.PROMISE):
        return collection.part(0)
    return collection.part(1) if collection.op == Op.MAP else ()


def inside(op: Op, collection: Builtin, key: int | str | None, *, yields_keys: bool) -> Values:
    """Return an item or a key of a collection, or what iterating over it gives.

    `yields_keys` says that iterating over a map gives its keys, and not pairs.
    """
    if collection.op == Op.TUPLE and isinstance(key, int):
        return collection.part(key)
    if collection.op == Op.RECORD and isinstance(key, str):
        return member(collection, key)
    if collection.op == Op.MAP and op == Op.EACH:
        return collection.part(0) if yields_keys else (Builtin(Op.TUPLE, collection.parts),)
    if op == Op.KEY:
        return collection.part(0) if collection.op == Op.MAP else FOREIGN
    return elements(collection)


def member(value: Builtin, name: str) -> Values:
    """Return a member of a value that the language provides."""
    if value.op == Op.RECORD:
        return value.parts[value.names.index(name)] if name in value.names else ()
    if value.op == Op.FUNCTION and name not in ("call", "apply", "bind"):
        return ()  # it may be a class, or have been given members
    if value.op in (Op.TYPE_PARAMETER, Op.CLASS):
        return ()
    held = elements(value)
    if not held and not any(value.parts):
        return FOREIGN
    result: Values = ()
    if _GIVE_AN_ELEMENT.fullmatch(name):
        result = held
    elif _GIVE_THE_SAME.fullmatch(name):
        result = (value,)
    elif name == "values":
        result = (Builtin(Op.LIST, (held,)),)
    elif name == "keys" and value.op == Op.MAP:
        result = (Builtin(Op.LIST, (value.part(0),)),)
    elif name in ("items", "entries"):
        pair = Builtin(Op.TUPLE, (value.part(0) if value.op == Op.MAP else FOREIGN, held))
        result = (Builtin(Op.LIST, ((pair,),)),)
    return (Builtin(Op.FUNCTION, (result, _callback(name, held))),)


def _callback(method: str, held: Values) -> Values:
    """Return the function that a method takes, which it calls with the elements."""
    if not _TAKE_A_CALLBACK.fullmatch(method):
        return ()
    parameters = {"sort": (held, held), "toSorted": (held, held), "reduce": ((), held)}
    return (Builtin(Op.FUNCTION, ((), *parameters.get(method, (held,)))),)
