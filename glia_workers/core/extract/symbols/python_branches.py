"""What a Python variable holds in and after an `if` whose branches assign to it.

Python has no scope for a block. Without this, the last assignment in the text would always count.
"""

from bisect import bisect_left
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from glia_workers.core.extract.symbols.narrowing import exits
from glia_workers.core.extract.symbols.nodes import last_child
from glia_workers.core.extract.symbols.reader import SymbolReader, either
from glia_workers.core.extract.symbols.scopes import Binding, Level, Scope
from glia_workers.core.model.symbols import Expression

_MOST_BRANCHES = 8  # of one `if`, whose values are joined


class _Statement(NamedTuple):
    node: Node
    end: int
    scope: Scope
    confined: set[tuple[str, int]]  # each name, with the number of a branch that assigns to it
    blocks: list[Node]  # filled by the first assignment


class Branches:
    """The `if` statements around the place that the first pass has reached."""

    def __init__(self) -> None:
        self._open: list[_Statement] = []

    def enter(self, node: Node, scope: Scope) -> None:
        """Note an `if` statement."""
        self._leave(node.start_byte)
        if scope.level is Level.FUNCTION:
            self._open.append(_Statement(node, node.end_byte, scope, set(), []))

    def confine(self, reader: SymbolReader, target: Node, scope: Scope) -> None:
        """Keep an assignment from the other branches, and join their values after the `if`."""
        position = target.start_byte
        self._leave(position)
        for statement in reversed(self._open):  # at one byte, the outer one's binding must win
            blocks = statement.blocks
            if not blocks:
                blocks += _blocks(statement.node)
            number = bisect_left(blocks, position, key=lambda block: block.end_byte)
            is_inside = number < len(blocks) and blocks[number].start_byte <= position
            if statement.scope is not scope or not is_inside:
                continue
            name = reader.text(target)
            if (name, number) not in statement.confined:
                statement.confined.add((name, number))
                if number + 1 < len(blocks):
                    before = partial(_before, reader, name, statement)
                    scope.add(name, Binding(blocks[number].end_byte + 1, before))
                after = partial(_after, reader, name, statement)
                scope.add(name, Binding(statement.end + 1, after))

    def _leave(self, position: int) -> None:
        while self._open and self._open[-1].end <= position:
            self._open.pop()


def _blocks(statement: Node) -> list[Node]:
    """Return the block of an `if`, and those of its `elif`s and its `else`."""
    others = map(last_child, statement.children_by_field_name("alternative"))
    return list(filter(None, [statement.child_by_field_name("consequence"), *others]))


def _before(reader: SymbolReader, name: str, statement: _Statement) -> Expression:
    """Return what a variable holds as the first branch starts, if it has a value by then."""
    position = statement.blocks[0].start_byte
    if statement.scope.names[name][0].position > position or not reader.has_steps():
        return None
    return reader.named(name, statement.scope, position)


def _after(reader: SymbolReader, name: str, statement: _Statement) -> Expression:
    """Return what a variable holds at the end of each branch that does not leave."""
    blocks = statement.blocks
    if not reader.has_steps():
        return None
    found = [
        reader.named(name, statement.scope, block.end_byte)
        if (name, number) in statement.confined
        else _before(reader, name, statement)
        for number, block in enumerate(blocks[:_MOST_BRANCHES])
        if not exits(block)
    ]
    has_else = (last := last_child(statement.node)) and last.type == "else_clause"
    return either(found if has_else else [*found, _before(reader, name, statement)])
