"""What an expression can turn out to be. An empty tuple of these means that nothing is known."""

from dataclasses import dataclass

from glia_workers.core.model.symbols import Definition, Op
from glia_workers.core.recall.navigation.files import SourceFile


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


@dataclass(frozen=True, slots=True)
class Instance:
    """A value of one of the project's types."""

    type: Named
    arguments: tuple["Values", ...] = ()
    is_super: bool = False  # members are looked up in the type's bases alone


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
