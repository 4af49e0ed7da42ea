"""The names that are visible at each place in one file."""

from bisect import bisect_right, insort
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from operator import attrgetter

from tree_sitter import Node

from glia_workers.core.model.symbols import Expression

HOISTED = -1  # the position of a binding that holds throughout its scope
_POSITION = attrgetter("position")


class Level(Enum):
    """What opened a scope."""

    FILE = auto()
    CLASS = auto()  # or any other definition that has members
    FUNCTION = auto()
    BLOCK = auto()


_CLASS, _FUNCTION = Level.CLASS, Level.FUNCTION  # reading an enum's member is slow


@dataclass(slots=True)
class Binding:
    """One value that a name is given. It is worked out only if the name is used."""

    position: int  # the byte from which it holds
    work_out: Callable[[], Expression]
    is_declared: bool = False  # it states the name's type, so later assignments say nothing new
    is_definition: bool = False  # it names a definition or an import, and is no variable
    known: tuple[Expression, int] | None = None  # the result, and the steps that it took


@dataclass(slots=True, eq=False)
class Scope:
    """A stretch of a file with its own names."""

    level: Level
    end: int  # the byte after it
    outer: "Scope | None" = None
    definition: int | None = None  # the position of the innermost definition at or around it
    is_local: bool = False  # it is a function or a block, or inside one
    receiver: Expression = None  # what `self` or `this` is here
    owner: int | None = None  # the position of the class that the receiver is of
    node: Node | None = None  # of a function
    names: dict[str, list[Binding]] = field(default_factory=dict)
    results: list[tuple[Node, "Scope"]] = field(default_factory=list)  # what a function returns

    def inner(self, level: Level, end: int) -> "Scope":
        """Open a scope inside this one."""
        is_local = self.is_local or level is not _CLASS
        return Scope(level, end, self, self.definition, is_local, self.receiver, self.owner)

    def function(self) -> "Scope":
        """Return the nearest scope that is not a mere block."""
        scope = self
        while scope.level is Level.BLOCK and scope.outer:
            scope = scope.outer
        return scope

    def add(self, name: str, binding: Binding) -> None:
        bindings = self.names.get(name)
        if bindings is None:
            self.names[name] = [binding]
        elif binding.is_declared or not bindings[0].is_declared:
            insort(bindings, binding, key=_POSITION)

    def find(self, name: str, position: int, *, sees_members: bool) -> Binding | None:
        """Return the binding of a name at a byte, or None if it is not bound below the file's top.

        With `sees_members`, a method sees the members of its class by their bare names. It always
        sees the class's type parameters, which are declared.
        """
        scope = self
        runs_later = False  # a function's body runs after the scopes around it are complete
        while scope.outer:
            if name in scope.names:
                bindings = scope.names[name]
                is_member = runs_later and scope.level is _CLASS and not bindings[0].is_declared
                if sees_members or not is_member:
                    if bindings[-1].position <= position:
                        return bindings[-1]
                    if before := bisect_right(bindings, position, key=_POSITION):
                        return bindings[before - 1]
                    if runs_later:
                        return bindings[0]
            if scope.level is _FUNCTION:
                runs_later = True
            scope = scope.outer
        return None
