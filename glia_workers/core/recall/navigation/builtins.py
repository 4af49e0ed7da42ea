"""What the usual methods of lists, maps and promises give, under the names of any language."""

import re

from glia_workers.core.model.symbols import Op
from glia_workers.core.recall.navigation.values import FOREIGN, Builtin, Values

_GIVE_AN_ELEMENT = re.compile(
    "pop|popleft|shift|get|at|find|findLast|first|last|peek|setdefault|__a?enter__|__next__"
    "|First|FirstOrDefault|Single"
)
_GIVE_THE_SAME = re.compile(
    "copy|filter|slice|splice|concat|sort|toSorted|reverse|union|difference"
    "|stream|iter|Where|ToList"
)
_TAKE_A_CALLBACK = re.compile(
    "forEach|map|flatMap|filter|find|findLast|findIndex|some|every|sort|toSorted|then"
)


def elements(collection: Builtin) -> Values:
    """Return what a collection holds, or what a promise gives."""
    if collection.op in (Op.TUPLE, Op.RECORD):
        return tuple(value for part in collection.parts for value in part)
    if collection.op in (Op.LIST, Op.GENERATOR, Op.PROMISE):
        return collection.part(0)
    return collection.part(1) if collection.op == Op.MAP else ()


def member(value: Builtin, name: str) -> Values:
    """Return a member of a value that the language provides."""
    if value.op == Op.RECORD:
        return value.parts[value.names.index(name)] if name in value.names else ()
    if value.op == Op.FUNCTION and name not in ("call", "apply", "bind"):
        return ()  # it may be a class, or have been given members
    held = elements(value)
    if not held:
        return FOREIGN
    result: Values = ()
    if _GIVE_AN_ELEMENT.fullmatch(name):
        result = held
    elif _GIVE_THE_SAME.fullmatch(name):
        result = (value,)
    elif name == "values":
        result = (Builtin(Op.LIST, (held,)),)
    elif name in ("items", "entries"):
        pair = Builtin(Op.TUPLE, (value.part(0) if value.op == Op.MAP else FOREIGN, held))
        result = (Builtin(Op.LIST, ((pair,),)),)
    given = (held, held) if name in ("sort", "toSorted") else (held,)
    callback = (Builtin(Op.FUNCTION, ((), *given)),) if _TAKE_A_CALLBACK.fullmatch(name) else ()
    return (Builtin(Op.FUNCTION, (result, callback)),)
