"""What a JavaScript or TypeScript file imports and exports, as ES modules and as CommonJS."""

import re
from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from glia_workers.core.extract.symbols.nodes import children, first_child
from glia_workers.core.extract.symbols.reader import Captures, SymbolReader
from glia_workers.core.extract.symbols.scopes import Level, Scope
from glia_workers.core.model.symbols import (
    ALL,
    DEFAULT,
    ES_MODULE,
    EXPORT,
    Expression,
    Import,
    Kind,
    Op,
    Symbols,
)

_ASSIGNED_EXPORT = re.compile(r"module\.exports|(?:module\.)?exports\.([\w$]+)")
_LOAD = re.compile(
    rb"""(?:await\s+)?(?:require|import)\(\s*["']([^"'\n]{1,200})["']\s*\)(?:\.([\w$]+))?"""
)


class ModuleReader(SymbolReader):
    """The part of reading a script that deals with its imports and exports."""

    def __init__(self, source: bytes, name_of: Callable[[Node], str]) -> None:
        super().__init__(source, name_of)
        self._exported_lines: set[int] = set()  # on which exported declarations start
        self._required: dict[str, str] = {}  # the module that each `x = require(…)` holds
        self._has_exports = False

    def read(self, captures: Captures) -> Symbols:
        symbols = super().read(captures)
        if self._has_exports:
            symbols.imports.append(Import(ES_MODULE, "", None, 1))
            for each in symbols.definitions:
                each.is_private = each.parent is None and each.line not in self._exported_lines
        return symbols

    def loaded(self, node: Node) -> tuple[str, str | None] | None:
        """Return the module, and any member, in `require("…").name` or `await import("…")`."""
        found = _LOAD.fullmatch(self.source, node.start_byte, node.end_byte)
        return (found[1].decode(), found[2].decode() if found[2] else None) if found else None

    def read_required(self, target: Node, value: Node, scope: Scope) -> bool:
        """Record a variable that only takes a module or its members. Return whether it is one."""
        found = self.loaded(value)
        if not found and self._required:  # `const { a } = utils`, or `const a = utils.a`
            name, _, rest = self.text(value).partition(".")
            is_part = rest.isidentifier() if rest else target.type == "object_pattern"
            if is_part and name in self._required and scope.level is Level.FILE:
                found = self._required[name], rest or None
        if not found:
            return False
        module, member = found
        if target.type == "identifier":
            self.add_import(self.text(target), module, member, target, scope)
            if member is None and scope.level is Level.FILE:
                self._required[self.text(target)] = module
            return True
        if member or target.type != "object_pattern":
            return False
        for part in target.named_children:
            key, alias = part.child_by_field_name("key"), part.child_by_field_name("value")
            if not part.is_extra:
                self.add_import(
                    self.text(alias or part), module, self.text(key or part), part, scope
                )
        return True

    def read_import(self, node: Node, scope: Scope) -> None:
        """Record the names that an `import` statement binds."""
        clause = first_child(node) or node
        source = node.child_by_field_name("source") or clause.child_by_field_name("source")
        if source is None:
            return
        module = self.text(source)[1:-1]
        if clause == source:
            self.add_import("", module, None, node, scope)
        for part in children(clause):
            if part.type == "identifier":
                member = DEFAULT if clause.type == "import_clause" else None
                self.add_import(self.text(part), module, member, part, scope)
            elif part.type == "namespace_import" and (name := first_child(part)):
                self.add_import(self.text(name), module, None, part, scope)
            elif part.type == "named_imports":
                self._read_specifiers(part, "", module, scope)

    def read_export(self, node: Node, scope: Scope) -> None:
        """Record what an `export` statement declares, passes on or renames."""
        if node.id in self.numbers:  # `export default () => …`, which is named `default`
            self._has_exports = True
            self._exported_lines.add(self.line(node))
            if (name := self.name_of(node)) != DEFAULT:  # `export default memo(function Name…`
                self.add_import(EXPORT + DEFAULT, "", name, node, scope)
        if scope.level is not Level.FILE:
            return
        self._has_exports = True
        if declared := node.child_by_field_name("declaration"):
            self._read_declaration(node, declared, scope)
            return
        source, parts = node.child_by_field_name("source"), children(node)
        module = self.text(source)[1:-1] if source else ""
        if parts == [source]:
            self.add_import(EXPORT + ALL, module, None, node, scope)
        for part in parts:
            if part.type == "export_clause":
                self._read_specifiers(part, EXPORT, module, scope)
            elif part.type == "namespace_export":
                name = self.text(part).split()[-1]
                self.add_import(EXPORT + name, module, None, part, scope)
            elif part != source and part.type != "decorator":
                self._export_value(DEFAULT, part, scope)

    def read_assigned_export(self, left: Node, right: Node, scope: Scope) -> bool:
        """Record an assignment to `module.exports` or to a member. Return whether it was one."""
        if not (found := _ASSIGNED_EXPORT.fullmatch(self.text(left))):
            return False
        if found[1] or right.type != "object":
            self._export_value(found[1] or DEFAULT, right, scope)
            return True
        for part in right.named_children:
            key = part.child_by_field_name("key") or part.child_by_field_name("name")
            spread = first_child(part) if part.type == "spread_element" else None
            if key:
                self._export_value(self.text(key), part, scope)
            elif spread and (module := self.loaded(spread)):
                self.add_import(EXPORT + ALL, module[0], None, part, scope)
        return True

    def export_definition(self, node: Node, scope: Scope) -> None:
        """Record that the definition `module.exports = function …` is the module's whole export."""
        self._export_value(DEFAULT, node, scope)

    def read_alias_of_exports(self, name: Node, value: Node, scope: Scope) -> None:
        """Record that `var app = module.exports = …` makes a variable the module's whole export."""
        if value.type == "assignment_expression" and "module.exports =" in self.text(value)[:40]:
            self.add_import(EXPORT + DEFAULT, "", self.text(name), name, scope)

    def _read_declaration(self, node: Node, declared: Node, scope: Scope) -> None:
        if declared.type == "ambient_declaration":
            declared = first_child(declared) or declared
        name = declared.child_by_field_name("name")
        if name and any(child.type == DEFAULT for child in node.children):
            self.add_import(EXPORT + DEFAULT, "", self.text(name), node, scope)
            return
        variables = (each.child_by_field_name("name") for each in declared.named_children)
        for each in filter(None, [name] if name else variables):  # a pattern may span lines
            first = self.line(each)
            more = self.source.count(b"\n", each.start_byte, each.end_byte)
            self._exported_lines.update(range(first, first + more + 1))

    def _export_value(self, name: str, node: Node, scope: Scope) -> None:
        """Record that a module gives out a value, or a property of a literal, under a name."""
        value = (node.type == "pair" and node.child_by_field_name("value")) or node
        while value.type == "assignment_expression" and (
            right := value.child_by_field_name("right")
        ):
            value = right
        if value.type == "identifier":
            self.add_import(EXPORT + name, "", self.text(value), value, scope)
        elif module := self.loaded(value):
            self.add_import(EXPORT + name, *module, value, scope)
        elif scope.level is Level.FILE:
            held = partial(self._exported, node, value, scope)
            self.define_value(value, Kind.VARIABLE, None, held, EXPORT + name)

    def _exported(self, node: Node, value: Node, scope: Scope) -> Expression:
        if node.id in self.numbers:
            return (Op.DEFINED, self.numbers[node.id])
        return self.stored(value, scope)

    def _read_specifiers(self, listed: Node, prefix: str, module: str, scope: Scope) -> None:
        """Record each `name` or `name as alias` between braces."""
        for specifier in listed.named_children:
            if name := specifier.child_by_field_name("name"):
                member, alias = self.text(name), specifier.child_by_field_name("alias")
                called = prefix + (self.text(alias) if alias else member)
                self.add_import(called, module, member, specifier, scope)
