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


@dataclass(slots=True)
class Binding:
    """One value that a name is given. It is worked out only if the name is used."""

    position: int  # the byte from which it holds
    work_out: Callable[[], Expression]
    is_declared: bool = False  # it states the name's type, so later assignments say nothing new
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
    names: dict[str, list[Binding]] = field(default_factory=dict)
    results: list[tuple[Node, "Scope"]] = field(default_factory=list)  # what a function returns

    def inner(self, level: Level, end: int) -> "Scope":
        """Open a scope inside this one."""
        is_local = self.is_local or level is not Level.CLASS
        return Scope(level, end, self, self.definition, is_local, self.receiver, self.owner)

    def function(self) -> "Scope":
        """Return the nearest scope that is not a mere block."""
        scope = self
        while scope.level is Level.BLOCK and scope.outer:
            scope = scope.outer
        return scope

    def add(self, name: str, binding: Binding) -> None:
        bindings = self.names.setdefault(name, [])
        if binding.is_declared or not (bindings and bindings[0].is_declared):
            insort(bindings, binding, key=_POSITION)

    def find(self, name: str, position: int, *, sees_members: bool) -> Binding | None:
        """Return the binding of a name at a byte, or None if it is not bound below the file's top.

        With `sees_members`, a method sees the members of its class by their bare names.
        """
        scope: Scope | None = self
        runs_later = False  # a function's body runs after the scopes around it are complete
        while scope and scope.level is not Level.FILE:
            bindings = scope.names.get(name)
            if bindings and (sees_members or not runs_later or scope.level is not Level.CLASS):
                if before := bisect_right(bindings, position, key=_POSITION):
                    return bindings[before - 1]
                if runs_later:
                    return bindings[0]
            runs_later = runs_later or scope.level is Level.FUNCTION
            scope = scope.outer
        return None
