"""Finding the definitions in source code, and the names that they mention, with tree-sitter."""

import importlib
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node

from glia_workers.core.extract import holders, macros, names, parsing, refinements
from glia_workers.core.extract.chunks import DEFINITION_CHARACTERS, Span
from glia_workers.core.extract.languages import Language
from glia_workers.core.model.symbols import Symbols

_MAX_NESTING = 16  # deeper definitions stay in the chunk of the one around them
_MAX_TREE_DEPTH = 200  # deeper, queries slow down quadratically; people write no such code
# HCL's grammar nests each step of `a.b[0].c` in hidden nodes, which that limit does not count.
_PATH, _MAX_PATH = re.compile(rb"(?:[.\[][\w*\]-]++)++"), 2000
# Grammars stumble on macros and on new syntax, and recover. Only a file that is mostly errors has
# failed to parse.
_TOLERATED_ERRORS = 0.5
_KINDS = {"call": "calls", "inherits": "inherits", "imports": "imports"}
# Nodes that only wrap a definition, and so belong to its chunk.
_WRAPPERS = {
    "ambient_declaration",
    "decorated_definition",
    "export_statement",
    "expression_statement",
    "lexical_declaration",
    "template_declaration",
    "type_declaration",
    "variable_declaration",
}
_PREAMBLE = re.compile(r"comment$|^(attribute_item|decorator|annotation)$")
_OVERLOAD = re.compile(r"\s*@(?:\w+\.)?overload\b")


class Mention(NamedTuple):
    """A name that a line calls, imports, inherits from or contains."""

    line: int  # counted from 0
    kind: str
    name: str


class Outline(NamedTuple):
    """The definitions and mentions in one file."""

    spans: list[Span]
    mentions: list[Mention]
    symbols: Symbols


class _Enclosing(NamedTuple):
    """A definition that may contain the ones that are read next."""

    end_byte: int
    span: Span
    line: int  # where it starts, after any comment
    has_members: bool


def outline(language: Language, text: str, lines: list[str]) -> Outline | None:
    """Parse a file and return its outline, or None if it is mostly errors or too much work."""
    grammar, query = load(language)
    source = text.encode()
    if language.grammar in ("c", "cpp", "objc"):
        source = macros.hidden(source)
    if language.grammar == "hcl" and max(map(len, _PATH.findall(source)), default=0) > _MAX_PATH:
        return None
    if (root := parsing.parse(grammar, source)) is None:
        return None
    if root.has_error and _error_bytes(root) > _TOLERATED_ERRORS * len(b"".join(source.split())):
        return None
    cursor = tree_sitter.QueryCursor(query)
    cursor.set_max_start_depth(_MAX_TREE_DEPTH)
    captures = cursor.captures(root)
    with_members = holders.settle(captures) if "holder" in captures else set()
    refinements.apply(language, captures)
    definitions = [(node, node.id in with_members) for node in captures.get("function", ())]
    definitions += [(node, True) for node in captures.get("container", ())]
    name_of = partial(names.of_definition, language, source)
    preambles = _by_line(captures.get("preamble", []))
    spans, mentions = _definitions(definitions, preambles, name_of, lines)
    for capture, kind in _KINDS.items():
        for node in captures.get(capture, ()):
            written = names.text_of(node, source)
            name = names.module_path(written) if kind == "imports" else names.last_name(written)
            if name:
                mentions.append(Mention(node.start_point[0], kind, name))
    symbols = language.reader(source, name_of).read(captures)
    if language.grammar == "dart":
        _extend_over_bodies(symbols, captures.get("function", []))
    return Outline(spans, sorted(mentions), symbols)


@cache
def load(language: Language) -> tuple[tree_sitter.Language, tree_sitter.Query]:
    """Return a language's grammar and compiled query."""
    module, _, function = language.grammar.partition(" ")
    wheel = importlib.import_module(f"tree_sitter_{module}")
    grammar = tree_sitter.Language(getattr(wheel, function or "language")())
    named = filter(grammar.node_kind_is_named, range(grammar.node_kind_count))
    kinds = {grammar.node_kind_for_id(id) or "" for id in named if grammar.node_kind_is_visible(id)}
    preambles = " ".join(f"({kind})" for kind in sorted(kinds) if _PREAMBLE.search(kind))
    query = f"{language.query} {language.reader.query} [{preambles}] @preamble"
    return grammar, tree_sitter.Query(grammar, query)


def _error_bytes(root: Node) -> int:
    """Count the bytes that are in no well-formed construct."""
    total, nodes = 0, [root]
    while nodes:
        node = nodes.pop()
        for child in node.children:
            if child.has_error and child.child_count:
                nodes.append(child)
            elif child.is_error or (node.is_error and not child.child_count):
                total += child.end_byte - child.start_byte
    return total


def _last_node(definition: Node) -> Node:
    """Return the node that a definition ends with. Dart's grammar puts a body after it."""
    if definition.type.endswith("_signature"):
        after = definition.next_named_sibling
        if after and after.type == "function_body":
            return after
    return definition


def _extend_over_bodies(symbols: Symbols, functions: list[Node]) -> None:
    """Make each of Dart's functions end where its body does."""
    ends = {node.start_point[0] + 1: _last_node(node).end_point[0] + 1 for node in functions}
    for each in symbols.definitions:
        each.last_line = max(each.last_line, ends.get(each.first_line, 0))


def _definitions(
    nodes: list[tuple[Node, bool]],
    preambles: dict[int, list[Node]],
    name_of: Callable[[Node], str],
    lines: list[str],
) -> tuple[list[Span], list[Mention]]:
    """Return a span for each definition, and a `contains` mention for each member of another.

    Each node comes with whether its members are chunks of their own.
    """
    spans: list[Span] = []
    mentions = []
    around: list[_Enclosing] = []
    previous_last = -1  # the last line of the previous definition
    after_overload = False  # an overload's signature shares the chunk of its implementation
    for node, has_members in sorted(
        nodes, key=lambda pair: (pair[0].start_byte, -pair[0].end_byte)
    ):
        while around and around[-1].end_byte <= node.start_byte:
            previous_last = max(previous_last, around.pop().span.last)
        parent = around[-1] if around else None
        if (parent and not parent.has_members) or len(around) >= _MAX_NESTING:
            continue
        whole, ending = _with_wrappers(node), _last_node(node)
        line, name = whole.start_point[0], name_of(node)
        floor = max(previous_last, parent.line if parent else -1)
        if not name or line <= floor:  # chunks are whole lines, so it stays with its neighbour
            continue
        end_line, end_column = max(whole.end_point, ending.end_point)
        last = end_line if end_column else end_line - 1
        symbol = f"{parent.span.symbol}.{name}" if parent else name
        span = Span(symbol, _with_preamble(preambles, lines, line, floor), max(last, line))
        if after_overload and spans[-1].symbol == symbol:
            span = span._replace(first=spans.pop().first)
        decorators = lines[line : node.start_point[0]]
        is_signature = node.type == "function_signature" and ending is node
        after_overload = is_signature or any(map(_OVERLOAD.match, decorators))
        # A function too long for one chunk often serves as a module, so its members get chunks.
        has_members |= ending.end_byte - node.start_byte > DEFINITION_CHARACTERS
        around.append(_Enclosing(ending.end_byte, span, node.start_point[0], has_members))
        spans.append(span)
        if parent:
            mentions.append(Mention(parent.line, "contains", name.rsplit(".", 1)[-1]))
    return spans, mentions


def _with_wrappers(node: Node) -> Node:
    """Return the outermost node that only wraps a definition, such as an `export` statement."""
    while (parent := node.parent) is not None and parent.type in _WRAPPERS:
        siblings = (node.prev_named_sibling, node.next_named_sibling)
        if any(sibling and sibling.type == node.type for sibling in siblings):
            break  # one of a group, like Go's `type (…)`
        node = parent
    return node


def _by_line(nodes: list[Node]) -> dict[int, list[Node]]:
    """Return the nodes that touch each line, in the order in which they start."""
    found = defaultdict(list)
    for node in sorted(nodes, key=lambda node: node.start_byte):
        for line in range(node.start_point[0], node.end_point[0] + 1):
            found[line].append(node)
    return found


def _with_preamble(
    preambles: dict[int, list[Node]], lines: list[str], line: int, floor: int
) -> int:
    """Return the first line of the comments and annotations directly above a definition.

    The result is always after the line `floor`.
    """
    while line - 1 > floor and (above := lines[line - 1].rstrip().encode()):
        end = (line - 1, len(above))
        nodes = (node for node in preambles.get(line - 1, ()) if node.start_point[0] > floor)
        found = next((node for node in nodes if node.start_point < end <= node.end_point), None)
        # A comment at the end of a line of code is about that code.
        if found is None or lines[found.start_point[0]].encode()[: found.start_point[1]].strip():
            break
        line = found.start_point[0]
    return line
