"""Reaching a node's children safely.

Half-typed code lacks children that the grammar promises, and a literal may have a million. These
functions never raise, and their cost does not grow with the node.
"""

from tree_sitter import Node


def children(node: Node | None, most: int = 8) -> list[Node]:
    """Return the first named children of a node, without comments."""
    if node is None:
        return []
    if node.named_child_count <= most:
        return [child for child in node.named_children if not child.is_extra]
    found = map(node.named_child, range(most))
    return [child for child in found if child and not child.is_extra]


def first_child(node: Node | None) -> Node | None:
    """Return the first named child of a node that is no comment."""
    if node is None or not node.named_child_count:
        return None
    first = node.named_child(0)
    return next(iter(children(node)), None) if first and first.is_extra else first


def last_child(node: Node | None) -> Node | None:
    """Return the last named child of a node that is no comment, unless many follow that."""
    count = node.named_child_count if node else 0
    for position in range(count - 1, max(count - 5, -1), -1):
        if node and (child := node.named_child(position)) and not child.is_extra:
            return child
    return None
