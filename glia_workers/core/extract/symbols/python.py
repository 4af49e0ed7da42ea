"""Python's names, values and annotations."""

import re
from functools import partial, reduce

from tree_sitter import Node

from glia_workers.core.extract.symbols.containers import generic
from glia_workers.core.extract.symbols.reader import Later, SymbolReader, either, step, unknown
from glia_workers.core.extract.symbols.scopes import HOISTED, Binding, Scope
from glia_workers.core.model.symbols import ALL, FOREIGN, Definition, Expression, Kind, Op

_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list")
_DOTTED = re.compile(r"[^\W\d][\w.]*")
_SAME_ELEMENTS = ("list", "sorted", "reversed", "set", "tuple", "iter")


class PythonReader(SymbolReader):
    """Reads a Python file."""

    query = """
    [(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension)
     (generator_expression)] @closure
    [(assignment) (named_expression) (for_statement) (for_in_clause) (with_item) (except_clause)
     (import_statement) (import_from_statement)] @binding
    (return_statement (_) @result)
    (yield) @result
    (call function: (_) @callee)
    (decorator [(identifier) (attribute)] @use)
    """
    members = {"attribute": ("object", "attribute")}
    calls = {"call": "function"}
    wrappers = frozenset({"parenthesized_expression"})
    literals = frozenset({"string", "concatenated_string", "integer", "float", "true", "false"})

    def kind_of(self, node: Node, capture: str, scope: Scope) -> Kind:
        kind = super().kind_of(node, capture, scope)
        if kind is Kind.METHOD and re.search(r"property\b|\.setter", self._decorators(node)):
            return Kind.PROPERTY
        return kind

    def read_function(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        listed = node.child_by_field_name("parameters")
        parameters = listed.named_children if listed else []
        if definition:
            self._read_result(node, scope, definition)
            if definition.kind != Kind.FUNCTION and parameters:
                parameters = self._read_receiver(node, parameters, scope)
        for parameter in parameters:
            self._read_parameter(parameter, scope, definition)

    def read_type(self, node: Node, scope: Scope, definition: Definition) -> None:
        listed = node.child_by_field_name("superclasses")
        for base in listed.named_children if listed else ():
            if base.type != "keyword_argument":
                name = base.child_by_field_name("value") or base
                self.inherit(definition, name, partial(self.typed, base, scope.outer or scope))
                # `Generic[T]` or `Base[T]` says in which order the class takes its parameters.
                given = map(self.text, base.children_by_field_name("subscript"))
                definition.type_parameters += [
                    n for n in given if n not in definition.type_parameters
                ]

    def read_binding(self, node: Node, scope: Scope) -> None:
        field = node.child_by_field_name
        match node.type:
            case "assignment":
                if annotation := field("type"):
                    declared = partial(self._annotated, annotation, field("right"), scope)
                    self._assign(field("left"), scope, declared, node.end_byte)
                elif (right := field("right")) and right.type != "none":
                    self._assign(
                        field("left"), scope, partial(self.value, right, scope), node.end_byte
                    )
            case "named_expression":
                self._assign(field("name"), scope, partial(self.value, node, scope), node.end_byte)
            case "for_statement" | "for_in_clause" if right := field("right"):
                position = right.end_byte if node.type == "for_statement" else HOISTED
                outer = scope.outer if position == HOISTED and not scope.names else scope
                each = partial(self._each, right, outer or scope)
                self._assign(field("left"), scope, each, position)
            case "with_item" | "except_clause" if (
                held := field("value")
            ) and held.type == "as_pattern":
                read = self._entered if node.type == "with_item" else self.typed
                target = held.child_by_field_name("alias")
                value = partial(read, held.named_child(0), scope)
                self._assign(target and target.named_child(0), scope, value, held.end_byte)
            case "import_statement" | "import_from_statement":
                self._read_import(node, scope)

    def result_of(self, call: Node, scope: Scope) -> Expression:
        function = call.child_by_field_name("function")
        name = self.text(function) if function else ""
        if name == "super":
            return None if scope.owner is None else (Op.SUPER, (Op.DEFINED, scope.owner))
        arguments = call.child_by_field_name("arguments")
        first = arguments.named_child(0) if arguments and arguments.named_child_count else None
        if name == "cast" or name.endswith(".cast"):
            return self.typed(first, scope)
        if name in _SAME_ELEMENTS:
            return (Op.LIST, self._each(first, scope))
        if name == "enumerate":
            return (Op.LIST, (Op.TUPLE, FOREIGN, self._each(first, scope)))
        if name == "next":
            return self._each(first, scope)
        if name in ("copy", "deepcopy", "copy.copy", "copy.deepcopy", "dataclasses.replace"):
            return self.value(first, scope)
        return super().result_of(call, scope)

    def other_value(self, node: Node, scope: Scope) -> Expression:
        field, children = node.child_by_field_name, node.named_children
        match node.type:
            case "await":
                return step(Op.AWAITED, self.value(children[0], scope))
            case "assignment" | "named_expression":
                return self.value(field("right") or field("value"), scope)
            case "subscript":
                index, held = field("subscript"), self.value(field("value"), scope)
                if index and index.type == "integer" and self.text(index).isdecimal():
                    return step(Op.NTH, held, int(self.text(index)))
                return held if index and index.type == "slice" else step(Op.ITEM, held)
            case "conditional_expression" | "boolean_operator":
                return either(self.value(child, scope) for child in (children[0], children[-1]))
            case "tuple" | "expression_list":
                return (Op.TUPLE, *(self.value(child, scope) for child in children[:8]))
            case "list" | "set":
                return (Op.LIST, either(self.value(child, scope) for child in children[:2]))
            case "yield":
                return (Op.GENERATOR, self.value(children[0], scope) if children else None)
            case "list_comprehension" | "set_comprehension" | "generator_expression":
                return (Op.LIST, self.value(field("body"), self.closures.get(node.id, scope)))
            case "dictionary":
                pair = children[0].child_by_field_name("value") if children else None
                return (Op.MAP, None, self.value(pair, scope))
        return None

    def other_type(self, node: Node, scope: Scope) -> Expression:
        children = node.named_children
        match node.type:
            case "type" | "parenthesized_expression" if children:
                if self.text(node).rpartition(".")[2] == "Self":
                    return (Op.RECEIVER, scope.receiver)
                return self.typed(children[0], scope)
            case "union_type" | "binary_operator":
                return either(self.typed(child, scope) for child in children)
            case "generic_type":
                return self._generic(children[0], children[-1].named_children, scope)
            case "subscript":
                return self._generic(children[0], children[1:], scope)
            case "string":  # a forward reference, of which each plain name is read
                parts = self.text(node).strip("\"'").removeprefix("Optional[").split("|")
                found = filter(None, (_DOTTED.match(part.strip()) for part in parts))
                names = (name[0] for name in found if name[0] != "None")
                return either(step(Op.INSTANCE, self._dotted(n, scope, node)) for n in names)
        return None

    def _generic(self, name: Node, arguments: list[Node], scope: Scope) -> Expression:
        """Return a value of the type `name[arguments]`."""
        last, values = self.text(name).rpartition(".")[2], [self.typed(a, scope) for a in arguments]
        if last in ("type", "Type") and values:  # the class itself, whose members are the same
            return step(Op.FUNCTION, values[0]) and either([(Op.FUNCTION, values[0]), values[0]])
        if last in ("tuple", "Tuple") and values:
            return (
                (Op.LIST, values[0]) if self.text(arguments[-1]) == "..." else (Op.TUPLE, *values)
            )
        if last == "Callable" and values:
            return (Op.FUNCTION, values[-1])
        return generic(last, self.value(name, scope), values)

    def _dotted(self, text: str, scope: Scope, at: Node) -> Expression:
        first, *rest = text.split(".")
        start = self.named(first, scope, at.start_byte)
        return reduce(lambda owner, name: step(Op.MEMBER, owner, name), rest, start)

    def _annotated(self, annotation: Node, value: Node | None, scope: Scope) -> Expression:
        """Return the declared type or, where that is only `Final` or the like, the value."""
        if self.text(annotation).rpartition(".")[2] in ("Final", "ClassVar", "TypeAlias", "Any"):
            return self.value(value, scope)
        return self.typed(annotation, scope)

    def _each(self, node: Node | None, scope: Scope) -> Expression:
        return step(Op.EACH, self.value(node, scope))

    def _entered(self, node: Node | None, scope: Scope) -> Expression:
        """Return what `with` gives: the result of `__enter__`, or what a generator yields."""
        held = self.value(node, scope)
        methods = (step(Op.RESULT, step(Op.MEMBER, held, n)) for n in ("__enter__", "__aenter__"))
        return either(methods)

    def _assign(self, target: Node | None, scope: Scope, value: Later, position: int) -> None:
        """Bind a name, each name of a pattern, or a field of `self`."""
        if target is None:
            return
        if target.type == "identifier":
            self.bind(target, scope, value, position)
        elif target.type == "attribute" and scope.owner is not None:
            owner, name = target.named_children[0], target.named_children[-1]
            if self.text(owner) in ("self", "cls"):
                self.define_value(name, Kind.FIELD, scope.owner, value)
        elif target.type in _PATTERNS:
            for n, part in enumerate(target.named_children):
                if part.type not in _PATTERNS or part.end_byte - part.start_byte < 200:
                    self._assign(part, scope, partial(_nth, value, n), position)

    def _read_import(self, node: Node, scope: Scope) -> None:
        source = node.child_by_field_name("module_name")
        module = "".join(self.text(source).split()) if source else ""
        if node.named_children[-1].type == "wildcard_import":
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

    def _read_result(self, node: Node, scope: Scope, definition: Definition) -> None:
        if declared := node.child_by_field_name("return_type"):
            self.set_value(definition, lambda: self.typed(declared, scope) or definition.value)

    def _read_receiver(self, node: Node, parameters: list[Node], scope: Scope) -> list[Node]:
        """Bind a method's `self` or `cls`, and return its other parameters."""
        decorators, first = self._decorators(node), parameters[0]
        name = first.named_child(0) if first.type == "typed_parameter" else first
        if "staticmethod" in decorators or name is None or name.type != "identifier":
            return parameters
        is_class = "classmethod" in decorators or self.text(name) in ("cls", "mcs")
        receiver = (Op.DEFINED, scope.owner) if is_class else (Op.RECEIVER, scope.receiver)
        scope.add(self.text(name), Binding(HOISTED, lambda: receiver))
        return parameters[1:]

    def _read_parameter(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        name = (
            node
            if node.type == "identifier"
            else node.named_child(0)
            if node.named_child_count
            else None
        )
        if name is None:
            return
        value: Later = unknown
        if name.type != "identifier":  # `*args: T`
            name = name.named_child(0) or name
        elif annotation := node.child_by_field_name("type"):
            value = partial(self.typed, annotation, scope)
        elif node is name and definition:
            value = partial(_fixture, self.text(name), definition)
        elif node.type == "default_parameter":
            value = partial(self.value, node.child_by_field_name("value"), scope)
        scope.add(self.text(name), Binding(node.end_byte, value))

    def _decorators(self, node: Node) -> str:
        """Return the text of the decorators above a definition."""
        found = []
        while (above := node.prev_named_sibling) and above.type == "decorator":
            found.append(self.text(node := above))
        return " ".join(found)


def _nth(value: Later, position: int) -> Expression:
    return step(Op.NTH, value(), position)


def _fixture(name: str, function: Definition) -> Expression:
    """Return what an untyped parameter holds if pytest passes it, which only a fixture can tell."""
    return None if function.is_local else (Op.FIXTURE, name)
