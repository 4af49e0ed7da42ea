"""Where the calls, variables and types are in Swift."""

from tree_sitter import Node

from glia_workers.core.extract.symbols.nodes import children, first_child, last_child
from glia_workers.core.extract.symbols.reader import step
from glia_workers.core.extract.symbols.scopes import Scope
from glia_workers.core.extract.symbols.tabular import Call, TabularReader, marked, pick, pick_all
from glia_workers.core.model import lookups
from glia_workers.core.model.symbols import MANY, Definition, Expression, Kind, Op


class SwiftReader(TabularReader):
    """Reads a Swift file."""

    _TYPES = {"user_type", "optional_type", "array_type", "dictionary_type", "opaque_type"}
    _TYPES |= {"existential_type"}
    names = frozenset({"simple_identifier", "self_expression", "super_expression"})
    accesses = {"navigation_expression": ("target", "suffix")}
    invocations = {"call_expression": (None, 0, None)}
    constructions = {"constructor_expression": "constructed_type"}
    casts = {"as_expression": -1}
    operators = {
        "try_expression": (None, "expr"),
        "await_expression": (None, -1),
        "postfix_expression": (None, "target"),
    }
    variables = {
        "property_declaration": ("name", {"type_annotation"}, "value"),
        "protocol_property_declaration": ("name", {"type_annotation"}, None),
        "parameter": ("name", _TYPES, None),
        "lambda_parameter": ("name", _TYPES, None),
        "for_statement": ("item", None, "collection"),
        "switch_pattern": (None, None, None),
        "if_statement": ("bound_identifier", None, None),
        "guard_statement": ("bound_identifier", None, None),
        "while_statement": ("bound_identifier", None, None),
    }
    loops = frozenset({"for_statement"})
    result = _TYPES
    query = f"""{marked("binding", variables)} {marked("callee", invocations, constructions)}
    (protocol_function_declaration) @member (lambda_literal) @closure
    [(if_statement) (for_statement) (while_statement) (switch_entry) (willset_didset_block)] @block
    (associatedtype_declaration name: (type_identifier) @generic)
    """

    def read_function(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        super().read_function(node, scope, definition)
        if definition and definition.kind != Kind.PROPERTY:
            written = [self.text(each) for each in pick_all(node, {"parameter"})]
            required = len(written) - len(pick_all(node, "default_value"))
            is_variadic = any("..." in each for each in written) or len(written) > 12
            definition.arity = [0, MANY] if is_variadic else [required, len(written)]

    def count_arguments(self, call: Node) -> int:
        parts = children(last_child(call))
        listed = [
            each for part in parts if part.type == "value_arguments" for each in children(part)
        ]
        if len(listed) >= 8 or any(part.type == "lambda_literal" for part in parts):
            return lookups.ANY_CALL
        return len(listed)

    def result_type(self, function: Node, scope: Scope) -> Expression:
        return self.typed(pick(function, self._TYPES | {"type_annotation"}), scope)

    def declare(
        self, whole: Node, name: Node, type: Node | None, value: Node | None, scope: Scope
    ) -> None:
        if name.type == "pattern":
            name = pick(name, "bound_identifier") or name
        elif whole.type.endswith("parameter") and name.type not in self.names:
            return  # the grammar calls the type a name too
        elif whole.type.endswith("statement"):  # `if let name = value`, or `if let name`
            sign = name.next_sibling
            if not sign or sign.type not in ("=", "type_annotation"):
                return
            value = sign.next_sibling
        super().declare(whole, name, type, value, scope)

    def callee_in(self, node: Node | None) -> Node | None:
        """Return the last operand, since the grammar reads `a + f(x)` as a call of `a + f`."""
        while node and (operand := pick(node, "rhs") or _negated(node)) and self.has_steps():
            node = operand
        return node

    def call(self, node: Node, scope: Scope) -> Call:
        callee, suffix = first_child(node), last_child(node)
        if suffix and self.text(suffix).startswith("["):
            return None, None, step(Op.ITEM, self.value(callee, scope))
        if callee and callee.type == "prefix_expression" and self.text(callee).startswith("."):
            return last_child(callee), None, None  # a member of whatever type is expected
        name, function, result = super().call(node, scope)
        if name and name.type == "navigation_suffix":
            name = last_child(name)
        return name, function, result if self.callee_in(callee) == callee else None

    def _member(self, owner: Expression, name: Node | None, wanted: int) -> Expression:
        return super()._member(owner, last_child(name), wanted)


def _negated(node: Node) -> Node | None:
    """Return the operand of a prefix operator other than a dot."""
    operator = pick(node, "operation") if node.type == "prefix_expression" else None
    return pick(node, "target") if operator and operator.type != "." else None
