"""The names of definitions, and of what they mention, as each grammar spells them."""

import re
from collections.abc import Callable

from tree_sitter import Node

from glia_workers.core.extract import holders
from glia_workers.core.extract.languages import BY_SUFFIX, Language

_EXPORTS = ("export_statement", "assignment_expression")
_NAME_FIELDS = ("name", "declarator", "left", "key", "property", "type")
# The names given to definitions that have none of their own.
_UNNAMED = {
    "export_statement": "default",
    "operator_declaration": "operator",
    "secondary_constructor": "constructor",
    "subscript_declaration": "subscript",
}
_TEST_MACRO = re.compile(r"[A-Z][A-Z_]+\(\s*(\w+),\s*(\w+)\s*\)")  # TEST_F(Suite, Name)
_ARGUMENTS = re.compile(r"\s*[<(\[].*", re.DOTALL)
_SEPARATOR = re.compile(r"::|[.\\/]")
_TERRAFORM_PREFIXES = {"resource": [], "variable": ["var"]}  # as other blocks refer to these


def of_definition(language: Language, source: bytes, node: Node) -> str:
    """Return a definition's name, with dots between its parts, or "" if it has none."""
    return _NAMERS.get(language.grammar, _by_fields)(node, source)


def text_of(node: Node, source: bytes) -> str:
    """Return a node's text, up to 200 bytes of it."""
    end = min(node.end_byte, node.start_byte + 200)
    return source[node.start_byte : end].decode(errors="ignore")


def last_name(written: str) -> str:
    """Return the last identifier of a name like `a.b<T>`, or "" if it ends in none."""
    if written.isidentifier():
        return written
    name = _SEPARATOR.split(_ARGUMENTS.sub("", written))[-1].strip("*&#?! \n\t")
    return name if name[:1] != "-" and name.replace("-", "_").isidentifier() else ""


def module_path(written: str) -> str:
    """Return an import's target as a path: `"./a/b.js"`, `a.b` and `a::b` all give `a/b`."""
    name = written.strip("'\"`<>")
    stem, dot, suffix = name.rpartition(".")
    if (name != written and dot + suffix in BY_SUFFIX) or dot + suffix in (".sh", ".bash"):
        name = stem
    return "/".join(part for part in _SEPARATOR.split("".join(name.split())) if part)


def _by_fields(node: Node, source: bytes) -> str:
    """Return the name of a definition in a grammar whose fields lead to it."""
    exported = holders.exported_function(node) if node.type in _EXPORTS else None
    if exported and (own := exported.child_by_field_name("name")):
        return text_of(own, source)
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
    name = text_of(named, source).strip("'\"`")
    if node.type == "function_definition" and (test := _TEST_MACRO.match(text_of(node, source))):
        return f"{test[1]}.{test[2]}"
    if not name.startswith("operator"):
        name = re.sub(r"<[^<>]*(<[^<>]*>[^<>]*)*>", "", name)
    name = re.sub(r"\s*::\s*", ".", name)
    name = re.sub(r"^(module\.exports|exports|this)\.|prototype\.|\.prototype$", "", name)
    if node.type == "method_declaration" and (receiver := node.child_by_field_name("receiver")):
        owner = re.findall(r"\w+", text_of(receiver, source).split("[")[0])
        name = ".".join([*owner[-1:], name])
    return name


def _child_text(node: Node, kind: str, source: bytes) -> str:
    """Return the text of a node's first child of one type, or "" if it has none."""
    return next((text_of(each, source) for each in node.named_children if each.type == kind), "")


def _scala(node: Node, source: bytes) -> str:
    name = node.child_by_field_name("name") or node.child_by_field_name("pattern")
    return text_of(name, source).strip("`") if name else ""


def _lua(node: Node, source: bytes) -> str:
    if node.type == "assignment_statement":
        node = node.named_children[0]
    name = node.child_by_field_name("name")
    return text_of(name, source).replace(":", ".").strip("'\"") if name else ""


def _elixir(node: Node, source: bytes) -> str:
    """Name a module or a function. `defimpl Size, for: Map` is `Size.Map`, as in the language."""
    arguments = node.named_children[1]
    head = arguments.named_children[0]
    if head.type == "string":  # a test, or a group of tests
        return text_of(head, source).strip('"')
    if head.type == "alias":
        target = re.match(r"\s*for:\s*([\w.]+)", _child_text(arguments, "keywords", source))
        return text_of(head, source) + (f".{target[1]}" if target else "")
    name = elixir_name(node)
    return text_of(name, source) if name else ""


def elixir_name(definition: Node) -> Node | None:
    """Return the name in `def name(…) when …`, which the grammar reads as a call."""
    head: Node | None = definition.named_children[1].named_children[0]
    while head and head.type == "binary_operator":
        operator = head.child_by_field_name("operator")
        if operator and operator.type != "when":
            return operator
        head = head.child_by_field_name("left")
    return head.child_by_field_name("target") if head and head.type == "call" else head


def _objective_c(node: Node, source: bytes) -> str:
    """Name a method by the first part of its selector, and a category by its class."""
    if node.type.startswith(("class_", "method_", "protocol_")):
        return _child_text(node, "identifier", source)
    return _by_fields(node, source)


def _dart(node: Node, source: bytes) -> str:
    if node.type == "method_signature":
        node = node.named_children[0]
    if node.type == "operator_signature":
        return "operator"
    if "constructor" in node.type:  # `Card()`, or `Card.named()`
        head = text_of(node, source).partition("(")[0]
        return "".join(re.findall(r"[\w$]+", head)[-1:])
    if name := node.child_by_field_name("name"):
        return text_of(name, source)
    if node.type == "type_alias" and (alias := re.search(r"(\w+)\s*[<=(]", text_of(node, source))):
        return alias[1]
    return _child_text(node, "identifier", source)


def _hcl(node: Node, source: bytes) -> str:
    words = (each for each in node.named_children if each.type in ("identifier", "string_lit"))
    kind, *labels = (text_of(each, source).strip('"') for each in words)
    return ".".join([*_TERRAFORM_PREFIXES.get(kind, [kind]), *labels])


_NAMERS: dict[str, Callable[[Node, bytes], str]] = {
    "scala": _scala,
    "lua": _lua,
    "elixir": _elixir,
    "objc": _objective_c,
    "dart": _dart,
    "hcl": _hcl,
}
