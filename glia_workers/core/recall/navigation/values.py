"""What an expression can turn out to be. An empty tuple of these means that nothing is known."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeGuard

from glia_workers.core.model.symbols import Definition, Kind, Op
from glia_workers.core.recall.navigation.files import SourceFile

TYPES = (Kind.CLASS, Kind.INTERFACE, Kind.TYPE)
_MOST_VALUES = 24  # that one expression may be
_LARGEST = 60  # values inside one part of another, which could otherwise double at each call


@dataclass(frozen=True, slots=True)
class Context:
    """What a definition's own expressions depend on."""

    receiver: "Values" = ()  # what a method was reached through
    arguments: tuple[tuple[str, "Values"], ...] = ()  # for its type parameters, by name


@dataclass(frozen=True, slots=True)
class Named:
    """A definition itself: a function, a class, or a variable that has not been read yet."""

    file: SourceFile
    number: int
    context: Context = Context()

    @property
    def definition(self) -> Definition:
        return self.file.definitions[self.number]

    @property
    def key(self) -> tuple[SourceFile, int]:
        """What tells the definition from others, however it was reached."""
        return self.file, self.number

    @property
    def is_held(self) -> bool:
        """Whether naming it gives its value, as for a variable, a field or a property."""
        definition = self.definition
        return definition.is_value or definition.is_wrapped or definition.kind == Kind.PROPERTY


@dataclass(frozen=True, slots=True)
class Instance:
    """A value of one of the project's types."""

    type: Named
    arguments: tuple["Values", ...] = ()
    is_super: bool = False  # members are looked up in the type's bases alone

    @property
    def type_arguments(self) -> tuple[tuple[str, "Values"], ...]:
        """The type's parameters with what fills them, after those of the function around it."""
        names = self.type.definition.type_parameters
        padded = self.arguments + ((),) * len(names)
        return (*self.type.context.arguments, *zip(names, padded, strict=False))


@dataclass(frozen=True, slots=True)
class Module:
    """An imported module, which may be several files."""

    paths: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Builtin:
    """A value that the language provides. `parts` are the operands that its `Op` describes."""

    op: str
    parts: tuple["Values", ...] = ()
    names: tuple[str, ...] = ()  # of the parts of a record

    def part(self, position: int) -> "Values":
        return self.parts[position] if position < len(self.parts) else ()


Value = Named | Instance | Module | Builtin
Values = tuple[Value, ...]
FOREIGN: Values = (Builtin(Op.FOREIGN),)


def instance_of(type: Named, arguments: tuple[Values, ...]) -> Instance:
    """Return a value of a type. One made inside a function keeps that call's arguments."""
    around = type.context.arguments if type.definition.is_local else ()
    named = Named(type.file, type.number, Context((), around))
    return Instance(named, bounded(arguments) if any(arguments) else ())


def is_builtin(value: Value, op: str) -> TypeGuard[Builtin]:
    return isinstance(value, Builtin) and value.op == op


def joined(several: Iterable[Values]) -> Values:
    """Return the distinct values among several results."""
    filled = [values for values in several if values]
    if len(filled) == 1:
        return filled[0]
    return tuple(dict.fromkeys(value for values in filled for value in values))[:_MOST_VALUES]


def bounded(parts: tuple[Values, ...]) -> tuple[Values, ...]:
    """Return the parts of a value. Of one that is too large, only its outer types are kept."""
    return tuple(part if _is_small(part) else _outer_types(part) for part in parts)


def _outer_types(values: Values) -> Values:
    types = (value.type for value in values if isinstance(value, Instance))
    return tuple(Instance(Named(each.file, each.number)) for each in types)


def _is_small(values: Values) -> bool:
    found = list(values)
    for value in found:  # which grows
        if isinstance(value, Named):
            found += value.context.receiver
            found += [each for _, part in value.context.arguments for each in part]
        elif isinstance(value, Instance):
            found += [each for _, part in value.type.context.arguments for each in part]
            found += [each for part in value.arguments for each in part]
        elif isinstance(value, Builtin):
            found += [each for part in value.parts for each in part]
        if len(found) > _LARGEST:
            return False
    return True
