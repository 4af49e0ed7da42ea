"""Where the calls, variables and types are in Rust."""

import re

from tree_sitter import Node

from glia_workers.core.extract.symbols.reader import step
from glia_workers.core.extract.symbols.scopes import Binding, Scope
from glia_workers.core.extract.symbols.tabular import TabularReader, marked, pick
from glia_workers.core.model import lookups
from glia_workers.core.model.symbols import Expression, Kind, Op, Use


class RustReader(TabularReader):
    """Reads a Rust file."""

    names = frozenset({"identifier", "field_identifier", "shorthand_field_identifier", "self"})
    paths = frozenset({"scoped_identifier", "scoped_type_identifier"})
    supers = frozenset()
    accesses = {"field_expression": ("value", "field")}
    invocations = {"call_expression": (None, "function", None)}
    constructions = {"struct_expression": "name"}
    casts = {"type_cast_expression": "type"}
    operators = {
        "parenthesized_expression": (None, 0),
        "reference_expression": (None, "value"),
        "unary_expression": (None, 0),
        "await_expression": (None, 0),
        "try_expression": (Op.AWAITED, 0),
        "index_expression": (Op.ITEM, 0),
    }
    variables = {
        "let_declaration": ("pattern", "type", "value"),
        "let_condition": ("pattern", None, "value"),
        "parameter": ("pattern", "type", None),
        "field_declaration": ("name", "type", None),
        "const_item": ("name", "type", None),
        "static_item": ("name", "type", None),
        "for_expression": ("pattern", None, "value"),
        "closure_parameters": (None, None, None),
        "match_pattern": (0, None, None),
    }
    loops = frozenset({"for_expression"})
    result = "return_type"
    query = f"""{marked("binding", variables)} {marked("callee", invocations, constructions)}
    (token_tree (identifier) @callee) (macro_invocation macro: (identifier) @callee)
    [(block) (closure_expression) (for_expression) (if_expression) (match_arm)] @block
    [(use_declaration) (mod_item !body)] @statement
    """

    def callee_in(self, node: Node | None) -> Node | None:
        return pick(node, "function") if node and node.type == "generic_function" else node

    def read_name(self, node: Node, scope: Scope) -> None:
        """Record a macro, or a call among a macro's arguments, which are only tokens."""
        after = self.source[node.end_byte : node.end_byte + 2]
        if after.startswith(b"(") and not self.source.endswith(b"fn ", 0, node.start_byte):
            super().read_name(node, scope)
        elif after.startswith(b"!") and after != b"!=":
            name = self.text(node)
            self._record(name, node.start_byte, Use.CALL, (Op.LOOKUP, None, name, lookups.MACRO))

    def reach(self, path: str, scope: Scope, position: int, wanted: int) -> Expression:
        first = path.partition(".")[0]
        # In `a::b`, the `a` is a module even where a variable has that name.
        if first.islower() and self.source.startswith(f"{first}::".encode(), position):
            return self.look_up(self.from_file(path, scope), scope, wanted)
        return super().reach(path, scope, position, wanted)

    def declare(
        self, whole: Node, name: Node, type: Node | None, value: Node | None, scope: Scope
    ) -> None:
        super().declare(whole, name, type, value, scope)
        if value and (
            inner := re.fullmatch(r"(?:Some|Ok)\((?:ref |mut )*(\w+)\)", self.text(name))
        ):
            held = Binding(value.end_byte, lambda: step(Op.AWAITED, self.value(value, scope)))
            scope.add(inner[1], held)

    def from_file(self, path: str, scope: Scope) -> str:
        if not path.startswith(("super", "self")):
            return path
        modules, number = [], scope.definition
        while number is not None:
            around = self.symbols.definitions[number]
            if around.kind == Kind.NAMESPACE and not around.value:
                modules.append(around.name)
            number = around.parent
        parts = path.removeprefix("self.").split(".")
        while modules and parts[:1] == ["super"]:
            del modules[0], parts[0]
        return ".".join(["self", *reversed(modules), *parts])
