"""Where the calls, variables and types are in Ruby."""

from functools import partial

from tree_sitter import Node

from glia_workers.core.extract.symbols.nodes import last_child
from glia_workers.core.extract.symbols.reader import Captures, step
from glia_workers.core.extract.symbols.scopes import Scope
from glia_workers.core.extract.symbols.tabular import Call, TabularReader, marked, pick
from glia_workers.core.model import lookups
from glia_workers.core.model.symbols import Expression, Kind, Op, Use


class RubyReader(TabularReader):
    """Reads a Ruby file."""

    names = frozenset({"identifier", "constant", "self", "instance_variable"})
    paths = frozenset({"scope_resolution"})
    invocations = {"call": ("receiver", "method", None)}
    operators = {"parenthesized_statements": (None, -1)}
    variables = {
        "assignment": ("left", None, "right"),
        "operator_assignment": ("left", None, "right"),
        "method_parameters": (None, None, None),
        "block_parameters": (None, None, None),
        "lambda_parameters": (None, None, None),
        "exception_variable": (None, None, None),
        "for": ("pattern", None, None),
    }
    is_dynamic = last_base_wins = True
    calls_variables = False
    query = f"""{marked("binding", variables)} [(call) (identifier)] @callee
    [(block) (do_block) (lambda)] @block
    [(call method: (_) @named) (method name: (_) @named) (singleton_method name: (_) @named)
     (setter (_) @named) (alias (_) @named)]
    (assignment left: (call) @written)
    """

    def callees(self, captures: Captures) -> list[Node]:
        self._written = {node.id for node in captures.get("written", ())}
        named = {node.id for node in captures.get("named", ())}
        return [node for node in super().callees(captures) if node.id not in named]

    def read_call(self, node: Node, scope: Scope) -> None:
        if node.id not in self._written:
            super().read_call(node, scope)
        elif name := pick(node, "method"):  # `a.b = c` calls `b=`
            setter, owner = f"{self.text(name)}=", self.value(pick(node, "receiver"), scope)
            function = step(Op.LOOKUP, owner, setter, lookups.ANY_CALL)
            self._record(setter, name.start_byte, Use.CALL, function)

    def read_name(self, node: Node, scope: Scope) -> None:
        """Record a name that is no variable, which is a call with no arguments."""
        name = self.text(node)
        if not self.is_variable(name, scope, node.start_byte):
            self._record(name, node.start_byte, Use.CALL, self.look_up(name, scope))

    def result_type(self, function: Node, scope: Scope) -> Expression:
        body = pick(function, "body")
        return self.value(last_child(body), scope) if body and body.named_child_count == 1 else None

    def reach(self, path: str, scope: Scope, position: int, wanted: int) -> Expression:
        if path.startswith("@"):
            return step(Op.LOOKUP, scope.receiver, path, wanted)
        return super().reach(path, scope, position, wanted)

    def declare(
        self, whole: Node, name: Node, type: Node | None, value: Node | None, scope: Scope
    ) -> None:
        if name.type == "instance_variable":
            if scope.owner is not None and value and value.type == "call":
                self.define_value(name, Kind.FIELD, scope.owner, partial(self.value, value, scope))
        elif name.type not in ("call", "element_reference", "constant"):
            super().declare(whole, name, type, value, scope)

    def call(self, node: Node, scope: Scope) -> Call:
        name, function, result = super().call(node, scope)
        owner = pick(node, "receiver")
        is_class = owner is not None and owner.type in ("constant", "scope_resolution")
        if name and is_class and self.text(name) == "new":
            instance = self.typed(owner, scope)
            return owner, step(Op.LOOKUP, instance, "", lookups.ANY_CALL), instance
        return name, function, result
