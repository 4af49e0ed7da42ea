"""What a JavaScript or TypeScript file imports and exports, as ES modules and as CommonJS."""

import re

from tree_sitter import Node

from glia_workers.core.extract.symbols.reader import SymbolReader
from glia_workers.core.extract.symbols.scopes import Level, Scope
from glia_workers.core.model.symbols import ALL, DEFAULT, EXPORT, Kind

_ASSIGNED_EXPORT = re.compile(r"module\.exports|(?:module\.)?exports\.([\w$]+)")


def read_import(reader: SymbolReader, node: Node, scope: Scope) -> None:
    """Record the names that an `import` statement binds."""
    clause = node.named_children[0]
    source = node.child_by_field_name("source") or clause.child_by_field_name("source")
    if source is None:
        return
    module = reader.text(source)[1:-1]
    if clause == source:
        reader.add_import("", module, None, node, scope)
    for part in clause.named_children if clause != source else ():
        if part.type == "identifier":
            member = DEFAULT if clause.type == "import_clause" else None
            reader.add_import(reader.text(part), module, member, part, scope)
        elif part.type == "namespace_import":
            reader.add_import(reader.text(part.named_children[0]), module, None, part, scope)
        elif part.type == "named_imports":
            _read_specifiers(reader, part, "", module, scope)


def read_export(reader: SymbolReader, node: Node, scope: Scope) -> None:
    """Record what an `export` statement passes on or renames. A declaration needs no record."""
    source, declared = node.child_by_field_name("source"), node.child_by_field_name("declaration")
    module = reader.text(source)[1:-1] if source else ""
    if declared:
        name = declared.child_by_field_name("name")
        if name and any(child.type == DEFAULT for child in node.children):
            reader.add_import(EXPORT + DEFAULT, "", reader.text(name), node, scope)
        return
    if node.id in reader.numbers:  # `export default () => …`, which is named `default`
        return
    for part in node.named_children:
        if part.type == "export_clause":
            _read_specifiers(reader, part, EXPORT, module, scope)
        elif part.type == "namespace_export":
            reader.add_import(
                EXPORT + reader.text(part.named_children[0]), module, None, part, scope
            )
        elif part != source and part.type != "comment":
            _export_value(reader, DEFAULT, part, scope)
        elif node.named_child_count == 1:
            reader.add_import(EXPORT + ALL, module, None, node, scope)


def read_assigned_export(reader: SymbolReader, left: Node, right: Node, scope: Scope) -> bool:
    """Record an assignment to `module.exports` or to a member. Return whether it was one."""
    if not (found := _ASSIGNED_EXPORT.fullmatch(reader.text(left))):
        return False
    if found[1] or right.type != "object":
        _export_value(reader, found[1] or DEFAULT, right, scope)
        return True
    for part in right.named_children:
        key, value = part.child_by_field_name("key"), part.child_by_field_name("value")
        if key and value:
            _export_value(reader, reader.text(key), value, scope)
    return True


def _export_value(reader: SymbolReader, name: str, value: Node, scope: Scope) -> None:
    """Record that a module gives out a value under a name."""
    while (
        inner := value.child_by_field_name("right")
        if value.type == "assignment_expression"
        else None
    ):
        value = inner
    if value.type == "identifier":
        reader.add_import(EXPORT + name, "", reader.text(value), value, scope)
    elif scope.level is Level.FILE:
        reader.define_value(
            value, Kind.VARIABLE, None, lambda: reader.value(value, scope), EXPORT + name
        )


def _read_specifiers(
    reader: SymbolReader, listed: Node, prefix: str, module: str, scope: Scope
) -> None:
    """Record each `name` or `name as alias` between braces."""
    for specifier in listed.named_children:
        if name := specifier.child_by_field_name("name"):
            alias = prefix + reader.text(specifier.child_by_field_name("alias") or name)
            reader.add_import(alias, module, reader.text(name), specifier, scope)
