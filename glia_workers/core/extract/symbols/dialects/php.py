"""Where the calls, variables and types are in PHP."""

import re
from functools import partial

from tree_sitter import Node

from glia_workers.core.extract.symbols.scopes import Scope
from glia_workers.core.extract.symbols.tabular import TabularReader, marked
from glia_workers.core.model.symbols import Kind


class PhpReader(TabularReader):
    """Reads a PHP file."""

    names = frozenset({"name", "variable_name", "relative_scope"})
    paths = frozenset({"qualified_name"})
    selves, supers = frozenset({"$this"}), frozenset({"parent"})
    own_types = frozenset({"self", "static"})
    accesses = {
        "member_access_expression": ("object", "name"),
        "nullsafe_member_access_expression": ("object", "name"),
        "scoped_property_access_expression": ("scope", "name"),
    }
    invocations = {
        "function_call_expression": (None, "function", None),
        "member_call_expression": ("object", "name", None),
        "nullsafe_member_call_expression": ("object", "name", None),
        "scoped_call_expression": ("scope", "name", None),
    }
    constructions = {"object_creation_expression": {"name", "qualified_name"}}
    operators = {"parenthesized_expression": (None, 0), "clone_expression": (None, 0)}
    variables = {
        "assignment_expression": ("left", None, "right"),
        "simple_parameter": ("name", "type", None),
        "property_promotion_parameter": ("name", "type", None),
        "property_declaration": ({"property_element"}, "type", None),
        "catch_clause": ("name", "type", None),
        "foreach_statement": ({"variable_name", "pair", "by_ref"}, None, None),
    }
    anonymous = frozenset({"anonymous_class"})
    result = "return_type"
    is_dynamic = last_base_wins = True
    query = f"""{marked("binding", variables)} {marked("callee", invocations, constructions)}
    (anonymous_class) @member [(anonymous_function) (arrow_function)] @closure
    (namespace_use_declaration) @statement (namespace_definition) @namespace
    """

    def declare(
        self, whole: Node, name: Node, type: Node | None, value: Node | None, scope: Scope
    ) -> None:
        text = self.text(name)
        field = re.match(r"\$(\w+)", text) if whole.type.startswith("property") else None
        field = field or re.fullmatch(r"\$this->(\w+)", text)
        if field and scope.owner is not None and (type or value):
            held = partial(self._held, whole, type, value, scope)
            self.define_value(name, Kind.FIELD, scope.owner, held, field[1])
        if not name.type.endswith(("_expression", "property_element")):
            super().declare(whole, name, type, value, scope)
