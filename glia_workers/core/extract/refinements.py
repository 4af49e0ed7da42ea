"""Completing a file's captures where a query cannot say what is wanted, or only slowly.

A pattern of neighbouring nodes takes cubic time on a long run of them, such as `a.b().c().d()…`.
"""

from collections.abc import Callable

from tree_sitter import Node

from glia_workers.core.extract import names
from glia_workers.core.extract.languages import Language

_Captures = dict[str, list[Node]]
_NO_BLOCKS = (b"count", b"each", b"local", b"path", b"self")  # Terraform's own names


def apply(language: Language, captures: _Captures) -> None:
    """Put a language's `@call` and `@imports` right."""
    if refine := _BY_GRAMMAR.get(language.grammar):
        refine(captures)


def _elixir(captures: _Captures) -> None:
    """Take the names that definitions declare out of the calls."""
    heads = {name.id for name in map(names.elixir_name, captures.get("function", ())) if name}
    captures["call"] = [node for node in captures.get("call", ()) if node.id not in heads]


def _dart(captures: _Captures) -> None:
    """Count each name that arguments follow as called."""
    starts = {node.start_byte for node in captures.pop("arguments", ())}
    called = (node for node in captures.pop("name", ()) if node.end_byte in starts)
    captures.setdefault("call", []).extend(called)


def _hcl(captures: _Captures) -> None:
    """Count a reference to a block, as in `var.region` or `data.image.base`, as a call."""
    attributes = {node.start_byte: node for node in captures.pop("attribute", ())}
    for root in captures.pop("name", ()):
        attribute = attributes.get(root.end_byte)
        if attribute and root.text == b"data":
            attribute = attributes.get(attribute.end_byte)
        if attribute and root.text not in _NO_BLOCKS:
            captures.setdefault("call", []).extend(attribute.named_children[-1:])


def _scala(captures: _Captures) -> None:
    """Mark the last name of each import, or each name between its braces."""
    for node in captures.pop("import", ()):
        parts = node.named_children
        if parts and parts[-1].type == "namespace_selectors":
            found = [each.child_by_field_name("name") or each for each in parts[-1].named_children]
        else:
            found = [each for each in parts if each.type == "identifier"][-1:]
        captures.setdefault("imports", []).extend(n for n in found if n.type == "identifier")


_BY_GRAMMAR: dict[str, Callable[[_Captures], None]] = {
    "elixir": _elixir,
    "dart": _dart,
    "hcl": _hcl,
    "scala": _scala,
}
