"""Python's names and values. `python_types` reads the annotations."""

import re
from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from glia_workers.core.extract.symbols import python_types
from glia_workers.core.extract.symbols.narrowing import Tested, read_condition
from glia_workers.core.extract.symbols.nodes import children, first_child, last_child
from glia_workers.core.extract.symbols.python_branches import Branches
from glia_workers.core.extract.symbols.reader import Later, SymbolReader, either, step, unknown
from glia_workers.core.extract.symbols.scopes import HOISTED, Binding, Level, Scope
from glia_workers.core.model.symbols import ALL, FOREIGN, Definition, Expression, Kind, Op

_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list")
_SAME_ELEMENTS = ("list", "sorted", "reversed", "set", "frozenset", "tuple", "iter")
_COPIES = ("copy", "deepcopy", "copy.copy", "copy.deepcopy", "dataclasses.replace")
_READ_SPECIALLY = {"super", "cast", "enumerate", "zip", "next", "type", "TypeVar", "replace"}
_READ_SPECIALLY |= {*_SAME_ELEMENTS, *_COPIES}
_CONDITIONS = {"if_statement", "elif_clause", "while_statement", "assert_statement"}
_CONDITIONS |= {"conditional_expression", "boolean_operator", "if_clause"}
_PROPERTY = re.compile(r"property\b|\.setter")
_DECORATOR = re.compile(r"@[\w.]+")
_CLASS_NAME = re.compile(r"_*[A-Z]\w*[a-z]")
_CLASS_FIRST = re.compile(rb"\([A-Z]\w*[a-z]\w*[,)]")  # arguments as in `registry.get(User)`
_DEEPEST_PATTERN = 4


class PythonReader(SymbolReader):
    """Reads a Python file."""

    query = """
    [(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension)
     (generator_expression)] @closure
    [(assignment) (named_expression) (for_statement) (for_in_clause) (with_item) (except_clause)
     (import_statement) (import_from_statement) (case_clause) (if_statement) (elif_clause)
     (while_statement) (assert_statement) (conditional_expression) (boolean_operator)
     (if_clause) (decorated_definition)] @binding
    (return_statement (_) @result)
    (yield) @result
    (call function: (_) @callee)
    (decorator [(identifier) (attribute)] @use)
    """
    members = {"attribute": ("object", "attribute")}
    calls = {"call": "function"}
    wrappers = frozenset({"parenthesized_expression"})
    literals = frozenset({"string", "concatenated_string", "integer", "float", "true", "false"})
    spreads = frozenset({"list_splat", "dictionary_splat"})
    telling = frozenset({"call"})

    def __init__(self, source: bytes, name_of: Callable[[Node], str]) -> None:
        super().__init__(source, name_of)
        self._decorators: dict[int, str] = {}  # their text, by the id of the definition's node
        self._branches = Branches()
        self._enums: set[int | None] = set()  # the positions of classes that are enumerations

    def kind_of(self, node: Node, capture: str, scope: Scope) -> Kind:
        kind = super().kind_of(node, capture, scope)
        if kind is Kind.METHOD and _PROPERTY.search(self._decorators.get(node.id, "")):
            return Kind.PROPERTY
        return kind

    def name_used(self, node: Node) -> Node | None:
        if node.type == "subscript" and (generic := node.child_by_field_name("value")):
            name = super().name_used(generic)  # `Box[int](…)`, but not `handlers[key](…)`
            return name if name and _CLASS_NAME.match(self.text(name)) else None
        return super().name_used(node)

    def read_function(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        listed = node.child_by_field_name("parameters")
        parameters = listed.named_children if listed else []
        if definition:
            decorators = self._decorators.get(node.id, "")
            receiver = None
            if definition.kind != Kind.FUNCTION and parameters and "staticmethod" not in decorators:
                receiver = self._read_receiver(parameters[0], "classmethod" in decorators, scope)
            parameters = parameters[1:] if receiver else parameters
            python_types.read_signature(self, node, receiver, parameters, scope, definition)
            if "overload" in decorators:
                definition.arity = python_types.arity(parameters)
        for parameter in parameters:
            self._read_parameter(parameter, scope, definition)

    def read_type(self, node: Node, scope: Scope, definition: Definition) -> None:
        names = python_types.read_type_parameters(self, node, scope)
        around = scope if names else scope.outer or scope
        for base in children(node.child_by_field_name("superclasses"), 32):
            if base.type != "keyword_argument":
                name = base.child_by_field_name("value") or base
                self.inherit(definition, name, partial(self._base, base, around))
                names += python_types.variables_of_base(self, base)
                if self.text(name).endswith(("Enum", "Flag")):
                    self._enums.add(scope.definition)
        definition.type_parameters = list(dict.fromkeys(names))

    def read_binding(self, node: Node, scope: Scope) -> None:
        field = node.child_by_field_name
        match node.type:
            case "assignment":
                self._read_assignment(node, scope)
            case kind if kind in _CONDITIONS:
                if kind == "if_statement":
                    self._branches.enter(node, scope)
                read_condition(self, node, scope, self._tested)
            case "decorated_definition" if defined := field("definition"):
                self._read_decorators(node, defined, scope)
            case "named_expression":
                self._assign(field("name"), scope, partial(self.value, node, scope), node.end_byte)
            case "for_statement" if right := field("right"):
                self._assign(
                    field("left"), scope, partial(self._each, right, scope), right.end_byte
                )
            case "for_in_clause":  # the first of a comprehension is evaluated outside it
                around = scope if scope.names else scope.outer or scope
                each = partial(self._each, field("right"), around)
                self._assign(field("left"), scope, each, HOISTED)
            case "with_item":
                self._read_alias(field("value"), self._entered, scope)
            case "except_clause":
                self._read_alias(field("value"), self._instances, scope)
            case "case_clause":
                self._read_case(node, scope)
            case "import_statement" | "import_from_statement":
                self._read_import(node, scope)

    def result_of(self, call: Node, scope: Scope) -> Expression:
        node = call.child_by_field_name("function")
        function = self.callee(node, scope)
        if not node or not function:
            return None
        last = function if isinstance(function, str) else function[-1]
        if isinstance(last, str) and last in _READ_SPECIALLY:
            arguments = children(call.child_by_field_name("arguments"))
            if found := self._built_in(self.text(node), arguments, scope):
                return found
        if _CLASS_FIRST.match(self.source, node.end_byte):
            function = self.given(function, call, scope)
        return (Op.RESULT, function)

    def other_value(self, node: Node, scope: Scope) -> Expression:
        field = node.child_by_field_name
        match node.type:
            case "await":
                return step(Op.AWAITED, self.value(first_child(node), scope))
            case "assignment" | "named_expression":
                return self.value(field("right") or field("value"), scope)
            case "subscript":
                index, held = field("subscript"), self.value(field("value"), scope)
                if index and index.type == "integer" and self.text(index).isdecimal():
                    return step(Op.NTH, held, int(self.text(index)))
                if self.name_used(node):
                    return python_types.subscripted(self, node, held, scope)
                return held if index and index.type == "slice" else step(Op.ITEM, held)
            case "conditional_expression" | "boolean_operator":
                sides = (first_child(node), last_child(node))
                is_and = (operator := field("operator")) and operator.type == "and"
                return either(self.value(side, scope) for side in sides[bool(is_and) :])
            case "binary_operator" if (operator := field("operator")) and operator.type == "|":
                return either(self.value(side, scope) for side in children(node))  # `A | B`
            case "tuple" | "expression_list":
                return (Op.TUPLE, *(self.value(child, scope) for child in children(node)))
            case "list" | "set":
                return (Op.LIST, either(self.value(child, scope) for child in children(node, 2)))
            case "lambda" if inner := self.closures.get(node.id):
                return (Op.FUNCTION, self.value(field("body"), inner))
            case "yield":
                return (Op.GENERATOR, self.value(first_child(node), scope))
            case "list_comprehension" | "set_comprehension" | "generator_expression":
                return (Op.LIST, self.value(field("body"), self.closures.get(node.id, scope)))
            case "dictionary":
                pair = first_child(node)
                return (Op.MAP, None, self.value(pair and pair.child_by_field_name("value"), scope))
        return None

    def other_type(self, node: Node, scope: Scope) -> Expression:
        return python_types.instance(self, node, scope)

    def _built_in(self, name: str, arguments: list[Node], scope: Scope) -> Expression:
        """Return what one of the standard library's functions gives, where its arguments say."""
        first = arguments[0] if arguments else None
        match name:
            case "super" if scope.owner is not None:
                return (Op.SUPER, (Op.DEFINED, scope.owner))
            case "enumerate":
                return (Op.LIST, (Op.TUPLE, FOREIGN, self._each(first, scope)))
            case "zip":
                return (Op.LIST, (Op.TUPLE, *(self._each(each, scope) for each in arguments)))
            case "next":
                return self._each(first, scope)
            case "type" if len(arguments) == 1:
                return python_types.class_of(self.value(first, scope))
            case "cast" | "typing.cast" | "t.cast":
                return self.typed(first, scope)
            case "TypeVar" | "typing.TypeVar" | "t.TypeVar":
                return python_types.type_variable(self, arguments, scope)
        if name in _SAME_ELEMENTS:
            return (Op.LIST, self._each(first, scope))
        return self.value(first, scope) if name in _COPIES else None

    def _base(self, node: Node, scope: Scope) -> Expression:
        if node.type == "call":  # as in `with_metaclass(Meta, Base)`
            return step(Op.INSTANCE, self.stored(node, scope))
        return self.typed(node, scope)

    def _tested(self, test: Node, scope: Scope) -> Tested | None:
        """Return what a call such as `isinstance(x, C)` or `is_user(x)` tests, and for what."""
        arguments = children(test.child_by_field_name("arguments"), 2)
        function = test.child_by_field_name("function")
        if not arguments or not function:
            return None
        if self.text(function) == "isinstance":
            return arguments[0], lambda: (Op.PREDICATE, self._instances(arguments[-1], scope))
        return arguments[0], partial(self.value, test, scope)

    def _instances(self, node: Node | None, scope: Scope) -> Expression:
        """Return an instance of a class, or of any of a tuple of classes."""
        classes = children(node) if node and node.type == "tuple" else [node]
        return either(self.typed(each, scope) for each in classes)

    def _read_decorators(self, node: Node, defined: Node, scope: Scope) -> None:
        """Note a definition's decorators, of which the first may replace it with an object."""
        above = self.source[node.start_byte : defined.start_byte].decode(errors="ignore")
        names = self._decorators[defined.id] = " ".join(_DECORATOR.findall(above))

        def apply() -> None:
            decorator = self.value(first_child(first_child(node)), scope)
            if defined.id in self.numbers:
                definition = self.symbols.definitions[self.numbers[defined.id]]
                definition.decorated = step(Op.RESULT, decorator)

        is_function = defined.type == "function_definition" and scope.level is not Level.CLASS
        if is_function and not names.startswith("@pytest."):
            self.postpone(apply)

    def _read_assignment(self, node: Node, scope: Scope) -> None:
        field = node.child_by_field_name
        right = field("right")
        value: Later = partial(self.stored, right, scope)
        if annotation := field("type"):
            value = partial(python_types.annotated, self, annotation, right, scope)
        elif right is None or right.type == "none":
            return
        elif scope.definition in self._enums and scope.level is Level.CLASS:
            value = partial(step, Op.RECEIVER, scope.receiver)
        self._assign(field("left"), scope, value, node.end_byte)

    def _read_alias(
        self, node: Node | None, read: Callable[[Node | None, Scope], Expression], scope: Scope
    ) -> None:
        """Bind the name after `as` to what `read` makes of the value before it."""
        if node and node.type == "as_pattern":
            target = first_child(node.child_by_field_name("alias"))
            self._assign(target, scope, partial(read, first_child(node), scope), node.end_byte)

    def _read_case(self, node: Node, scope: Scope) -> None:
        """Bind the names that a `case` captures, so that they hide earlier values."""
        waiting = [part for part in children(node) if part.type == "case_pattern"]
        while waiting:
            part = waiting.pop()
            inner = part.named_children
            if part.type == "as_pattern" and inner:
                pattern = first_child(inner[0])
                is_class = pattern and pattern.type == "class_pattern"
                made = partial(python_types.spelled, self, first_child(pattern), scope)
                self._assign(inner[-1], scope, made if is_class else unknown, part.end_byte)
            if part.type == "dotted_name" and len(inner) == 1:
                self._assign(inner[0], scope, unknown, part.end_byte)
            else:
                waiting += inner[1:] if part.type == "class_pattern" else inner

    def _each(self, node: Node | None, scope: Scope) -> Expression:
        return step(Op.EACH, self.value(node, scope))

    def _entered(self, node: Node | None, scope: Scope) -> Expression:
        """Return what `with` gives: the result of `__enter__`, or what a generator yields."""
        held = self.value(node, scope)
        methods = (step(Op.RESULT, step(Op.MEMBER, held, n)) for n in ("__enter__", "__aenter__"))
        return either(methods)

    def _assign(
        self, target: Node | None, scope: Scope, value: Later, position: int, depth: int = 0
    ) -> None:
        """Bind a name, each name of a pattern, or a field of `self`."""
        if target is None:
            return
        kind = target.type
        if kind == "identifier":
            self.bind(target, scope, value, position)
            self._branches.confine(self, target, scope)
        elif kind == "attribute" and scope.owner is not None:
            owner, name = first_child(target), last_child(target)
            if owner and name and self.text(owner) in ("self", "cls"):
                self.define_value(name, Kind.FIELD, scope.owner, value)
        elif kind in _PATTERNS and depth < _DEEPEST_PATTERN:
            for n, part in enumerate(target.named_children):
                if part.type == "list_splat_pattern":  # the positions after it are unknown
                    part, value = first_child(part) or part, unknown
                self._assign(part, scope, partial(_nth, value, n), position, depth + 1)

    def _read_import(self, node: Node, scope: Scope) -> None:
        source = node.child_by_field_name("module_name")
        module = "".join(self.text(source).split()) if source else ""
        if (last := last_child(node)) and last.type == "wildcard_import":
            self.add_import(ALL, module, None, node, scope)
        for imported in node.children_by_field_name("name"):
            alias = imported.child_by_field_name("alias")
            name = self.text(imported.child_by_field_name("name") or imported)
            if source:
                self.add_import(self.text(alias) if alias else name, module, name, imported, scope)
            elif alias:
                self.add_import(self.text(alias), name, None, imported, scope)
            else:  # `import a.b` binds `a`
                top = name.partition(".")[0]
                self.add_import(top, top, None, imported, scope)
                if top != name:
                    self.add_import("", name, None, imported, scope)

    def _read_receiver(self, first: Node, is_class: bool, scope: Scope) -> Node | None:
        """Bind a method's `self` or `cls`, and return that parameter if it has one."""
        name = first_child(first) if first.type == "typed_parameter" else first
        if name is None or name.type != "identifier":
            return None
        text = self.text(name)
        receiver: Expression = (Op.RECEIVER, scope.receiver)
        if is_class or text in ("cls", "mcs"):
            receiver = python_types.class_of(receiver)
        scope.add(text, Binding(HOISTED, lambda: receiver))
        return first

    def _read_parameter(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        name = node if node.type == "identifier" else first_child(node)
        if name is None:
            return
        value: Later = unknown
        if name is node:
            # Only a fixture of that name can tell whether pytest passes it.
            if definition and not definition.is_local:
                value = partial(step, Op.FIXTURE, self.text(name))
        elif name.type != "identifier":  # `*args: T`
            op = Op.LIST if name.type == "list_splat_pattern" else Op.MAP
            value = partial(self._collected, op, node.child_by_field_name("type"), scope)
            name = first_child(name) or name
        elif annotation := node.child_by_field_name("type"):
            value = partial(self.typed, annotation, scope)
        elif node.type == "default_parameter":
            value = partial(self.value, node.child_by_field_name("value"), scope)
        scope.add(self.text(name), Binding(node.end_byte, value))

    def _collected(self, op: Op, annotation: Node | None, scope: Scope) -> Expression:
        """Return the list that `*args` is, or the map that `**options` is."""
        element = self.typed(annotation, scope)
        return (op, element) if op is Op.LIST else (op, FOREIGN, element)


def _nth(value: Later, position: int) -> Expression:
    return step(Op.NTH, value(), position)
