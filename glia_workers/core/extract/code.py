"""Finding the definitions in source code, and the names that they mention, with tree-sitter."""

import importlib
import re
from collections import defaultdict
from functools import cache, partial
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node

from glia_workers.core.extract import parsing
from glia_workers.core.extract.chunks import DEFINITION_CHARACTERS, Span
from glia_workers.core.extract.languages import BY_SUFFIX, Language
from glia_workers.core.model.symbols import Symbols

_MAX_NESTING = 16  # deeper definitions stay in the chunk of the one around them
_MAX_TREE_DEPTH = 200  # deeper, queries slow down quadratically; people write no such code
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
# `class API_EXPORT Name`, which a grammar cannot read without running the preprocessor.
_EXPORT_MACRO = re.compile(
    rb"\b(class|struct)( +[A-Z][A-Z0-9_]+)(?= +(?!final\b)\w+\s*(?:[:{]|final\b))"
)
_NAME_FIELDS = ("name", "declarator", "left", "key", "property", "type")
# The names given to definitions that have none of their own.
_UNNAMED = {
    "export_statement": "default",
    "operator_declaration": "operator",
    "secondary_constructor": "constructor",
    "subscript_declaration": "subscript",
}
_TEST_MACRO = re.compile(r"[A-Z][A-Z_]+\(\s*(\w+),\s*(\w+)\s*\)")  # TEST_F(Suite, Name)
_OVERLOAD = re.compile(r"\s*@(?:\w+\.)?overload\b")
_ARGUMENTS = re.compile(r"\s*[<(\[].*", re.DOTALL)
_SEPARATOR = re.compile(r"::|[.\\/]")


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
    if language.grammar == "cpp":
        source = _EXPORT_MACRO.sub(lambda found: found[1] + b" " * len(found[2]), source)
    if (root := parsing.parse(grammar, source)) is None:
        return None
    if root.has_error and _error_bytes(root) > _TOLERATED_ERRORS * len(b"".join(source.split())):
        return None
    cursor = tree_sitter.QueryCursor(query)
    cursor.set_max_start_depth(_MAX_TREE_DEPTH)
    captures = cursor.captures(root)
    definitions = [(n, kind) for kind in ("function", "container") for n in captures.get(kind, ())]
    preambles = _by_line(captures.get("preamble", []))
    spans, mentions = _definitions(definitions, preambles, source, lines)
    for capture, kind in _KINDS.items():
        for node in captures.get(capture, ()):
            written = _text(node, source)
            name = _module_path(written) if kind == "imports" else _last_name(written)
            if name:
                mentions.append(Mention(node.start_point[0], kind, name))
    symbols = language.reader(source, partial(_name, source=source)).read(captures)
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


def _definitions(
    nodes: list[tuple[Node, str]], preambles: dict[int, list[Node]], source: bytes, lines: list[str]
) -> tuple[list[Span], list[Mention]]:
    """Return a span for each definition, and a `contains` mention for each member of another."""
    spans: list[Span] = []
    mentions = []
    around: list[_Enclosing] = []
    previous_last = -1  # the last line of the previous definition
    after_overload = False  # an overload's signature shares the chunk of its implementation
    for node, kind in sorted(nodes, key=lambda pair: (pair[0].start_byte, -pair[0].end_byte)):
        while around and around[-1].end_byte <= node.start_byte:
            previous_last = max(previous_last, around.pop().span.last)
        parent = around[-1] if around else None
        if (parent and not parent.has_members) or len(around) >= _MAX_NESTING:
            continue
        whole = _with_wrappers(node)
        line, name = whole.start_point[0], _name(node, source)
        floor = max(previous_last, parent.line if parent else -1)
        if not name or line <= floor:  # chunks are whole lines, so it stays with its neighbour
            continue
        end_line, end_column = whole.end_point
        last = end_line if end_column else end_line - 1
        symbol = f"{parent.span.symbol}.{name}" if parent else name
        span = Span(symbol, _with_preamble(preambles, lines, line, floor), max(last, line))
        if after_overload and spans[-1].symbol == symbol:
            span = span._replace(first=spans.pop().first)
        decorators = lines[line : node.start_point[0]]
        after_overload = node.type == "function_signature" or any(map(_OVERLOAD.match, decorators))
        # A function too long for one chunk often serves as a module, so its members get chunks.
        is_long = node.end_byte - node.start_byte > DEFINITION_CHARACTERS
        has_members = kind != "function" or is_long
        around.append(_Enclosing(node.end_byte, span, node.start_point[0], has_members))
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


def _name(node: Node, source: bytes) -> str:
    """Return a definition's name, with dots between its parts, or "" if it has none."""
    if node.type in _UNNAMED:
        return _UNNAMED[node.type]
    named = node
    # C wraps a name in one declarator for each pointer and parameter list.
    while named is node or named.type.endswith(("declarator", "reference_type")):
        inner = next(filter(None, map(named.child_by_field_name, _NAME_FIELDS)), None)
        if inner is None and named is not node and named.named_child_count:
            inner = named.named_children[-1]
        if inner is None:
            return ""
        named = inner
    name = _text(named, source).strip("'\"`")
    if node.type == "function_definition" and (test := _TEST_MACRO.match(_text(node, source))):
        return f"{test[1]}.{test[2]}"
    if not name.startswith("operator"):
        name = re.sub(r"<[^<>]*(<[^<>]*>[^<>]*)*>", "", name)
    name = re.sub(r"\s*::\s*", ".", name)
    name = re.sub(r"^(module\.exports|exports|this)\.|prototype\.", "", name)
    if node.type == "method_declaration" and (receiver := node.child_by_field_name("receiver")):
        owner = re.findall(r"\w+", _text(receiver, source).split("[")[0])
        name = ".".join([*owner[-1:], name])
    return name


def _text(node: Node, source: bytes) -> str:
    """Return a node's text, up to 200 bytes of it."""
    end = min(node.end_byte, node.start_byte + 200)
    return source[node.start_byte : end].decode(errors="ignore")


def _last_name(written: str) -> str:
    """Return the last identifier of a name like `a.b<T>`, or "" if it ends in none."""
    if written.isidentifier():
        return written
    name = _SEPARATOR.split(_ARGUMENTS.sub("", written))[-1].strip("*&#?! \n\t")
    return name if name.isidentifier() else ""


def _module_path(written: str) -> str:
    """Return an import's target as a path: `"./a/b.js"`, `a.b` and `a::b` all give `a/b`."""
    name = written.strip("'\"`<>")
    stem, dot, suffix = name.rpartition(".")
    if name != written and dot + suffix in BY_SUFFIX:
        name = stem
    return "/".join(part for part in _SEPARATOR.split("".join(name.split())) if part)
