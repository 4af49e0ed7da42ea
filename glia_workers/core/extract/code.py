"""Definitions and the names that they mention, by tree-sitter."""

import importlib
import re
from functools import cache
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node

from glia_workers.core.extract.chunks import DEFINITION_CHARACTERS, Span
from glia_workers.core.extract.languages import BY_SUFFIX, Language

_MAX_NESTING = 16  # deeper definitions stay in the chunk of the one around them
_MAX_TREE_DEPTH = 200  # queries slow down quadratically below this, and people do not go there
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
    line: int  # counted from 0
    kind: str
    name: str


class Outline(NamedTuple):
    spans: list[Span]
    mentions: list[Mention]


class _Open(NamedTuple):
    """A definition that the ones being read may be inside of."""

    end_byte: int
    span: Span
    line: int  # where it starts, after any comment
    has_members: bool


def outline(language: Language, text: str, lines: list[str]) -> Outline | None:
    """None if the text does not parse."""
    grammar, query = load(language)
    source = text.encode()
    if language.grammar == "cpp":
        source = _EXPORT_MACRO.sub(lambda found: found[1] + b" " * len(found[2]), source)
    root = tree_sitter.Parser(grammar).parse(source).root_node
    if root.has_error and _error_bytes(root) > _TOLERATED_ERRORS * len(b"".join(source.split())):
        return None
    cursor = tree_sitter.QueryCursor(query)
    cursor.set_max_start_depth(_MAX_TREE_DEPTH)
    captures = cursor.captures(root)
    definitions = [(n, kind) for kind in ("function", "container") for n in captures.get(kind, ())]
    spans, mentions = _definitions(root, definitions, source, lines)
    for capture, kind in _KINDS.items():
        for node in captures.get(capture, ()):
            written = _text(node, source)
            name = _module(written) if kind == "imports" else _last_name(written)
            if name:
                mentions.append(Mention(node.start_point[0], kind, name))
    return Outline(spans, sorted(mentions))


@cache
def load(language: Language) -> tuple[tree_sitter.Language, tree_sitter.Query]:
    module, _, function = language.grammar.partition(" ")
    wheel = importlib.import_module(f"tree_sitter_{module}")
    grammar = tree_sitter.Language(getattr(wheel, function or "language")())
    return grammar, tree_sitter.Query(grammar, language.query)


def _error_bytes(root: Node) -> int:
    """How much of the text is in no well-formed construct."""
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
    root: Node, nodes: list[tuple[Node, str]], source: bytes, lines: list[str]
) -> tuple[list[Span], list[Mention]]:
    spans: list[Span] = []
    mentions = []
    around: list[_Open] = []
    taken = -1  # the last line of the previous definition
    after_overload = False  # a signature alone, which shares the chunk of its implementation
    for node, kind in sorted(nodes, key=lambda pair: (pair[0].start_byte, -pair[0].end_byte)):
        while around and around[-1].end_byte <= node.start_byte:
            taken = max(taken, around.pop().span.last)
        parent = around[-1] if around else None
        if (parent and not parent.has_members) or len(around) >= _MAX_NESTING:
            continue
        whole = _with_wrappers(node)
        line, name = whole.start_point[0], _name(node, source)
        floor = max(taken, parent.line if parent else -1)
        if not name or line <= floor:  # chunks are whole lines, so it stays with its neighbour
            continue
        last = whole.end_point[0] - (whole.end_point[1] == 0)
        symbol = f"{parent.span.symbol}.{name}" if parent else name
        span = Span(symbol, _with_preamble(root, lines, line, floor), max(last, line))
        if after_overload and spans[-1].symbol == symbol:
            span = span._replace(first=spans.pop().first)
        decorators = lines[line : node.start_point[0]]
        after_overload = node.type == "function_signature" or any(map(_OVERLOAD.match, decorators))
        # A function too long for one chunk is often a module in disguise.
        is_long = node.end_byte - node.start_byte > DEFINITION_CHARACTERS
        around.append(
            _Open(node.end_byte, span, node.start_point[0], kind != "function" or is_long)
        )
        spans.append(span)
        if parent:
            mentions.append(Mention(parent.line, "contains", name.rsplit(".", 1)[-1]))
    return spans, mentions


def _with_wrappers(node: Node) -> Node:
    while (parent := node.parent) is not None and parent.type in _WRAPPERS:
        if node.type in {
            near.type for near in (node.prev_named_sibling, node.next_named_sibling) if near
        }:
            break  # one of a group, like Go's `type (…)`
        node = parent
    return node


def _with_preamble(root: Node, lines: list[str], line: int, floor: int) -> int:
    """The first line of the comments and annotations directly above a definition."""
    while line - 1 > floor and (above := lines[line - 1].rstrip().encode()):
        node = root.descendant_for_point_range((line - 1, len(above) - 1), (line - 1, len(above)))
        found = None
        while node is not None and node.start_point[0] > floor:
            found = node if _PREAMBLE.search(node.type) else found
            node = node.parent
        # A comment at the end of a line of code is about that code.
        if found is None or lines[found.start_point[0]].encode()[: found.start_point[1]].strip():
            break
        line = found.start_point[0]
    return line


def _name(node: Node, source: bytes) -> str:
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
    return source[node.start_byte : min(node.end_byte, node.start_byte + 200)].decode(
        errors="ignore"
    )


def _last_name(written: str) -> str:
    if written.isidentifier():
        return written
    name = _SEPARATOR.split(_ARGUMENTS.sub("", written))[-1].strip("*&#?! \n\t")
    return name if name.isidentifier() else ""


def _module(written: str) -> str:
    """`./a/b.js`, `a.b` and `a::b` all give `a/b`."""
    name = written.strip("'\"`<>")
    stem, dot, suffix = name.rpartition(".")
    if name != written and dot + suffix in BY_SUFFIX:
        name = stem
    return "/".join(part for part in _SEPARATOR.split("".join(name.split())) if part)
