"""The tables, and the few rules of their own, of the languages that `tabular` reads."""

import re
from functools import partial

from tree_sitter import Node

from glia_workers.core.extract.symbols.nodes import children, first_child, last_child
from glia_workers.core.extract.symbols.reader import Captures, step
from glia_workers.core.extract.symbols.scopes import HOISTED, Binding, Level, Scope
from glia_workers.core.extract.symbols.spelling import dotted, type_of
from glia_workers.core.extract.symbols.tabular import TabularReader, pick, pick_all
from glia_workers.core.model import lookups
from glia_workers.core.model.symbols import MANY, Definition, Expression, Kind, Op, Use

_Call = tuple[Node | None, Expression, Expression]


def _marked(capture: str, *tables: object) -> str:
    """Return a query that captures each node type that is a key of some tables."""
    types = [type for table in tables if isinstance(table, dict) for type in table]
    return f"[{' '.join(f'({type})' for type in types)}] @{capture}\n"


class JavaReader(TabularReader):
    """Reads a Java file."""

    names = frozenset({"identifier", "this", "super"})
    accesses = {"field_access": ("object", "field")}
    invocations = {"method_invocation": ("object", "name", "arguments")}
    constructions = {"object_creation_expression": "type"}
    casts = {"cast_expression": "type"}
    operators = {"parenthesized_expression": (None, 0), "array_access": (Op.ITEM, "array")}
    variables = {
        "local_variable_declaration": ("declarator", "type", None),
        "field_declaration": ("declarator", "type", None),
        "constant_declaration": ("declarator", "type", None),
        "formal_parameter": ("name", "type", None),
        "spread_parameter": (-1, {"type_identifier", "generic_type"}, None),
        "catch_formal_parameter": ("name", {"catch_type"}, None),
        "resource": ("name", "type", "value"),
        "enhanced_for_statement": ("name", "type", "value"),
        "instanceof_expression": ("name", "right", None),
        "enum_constant": ("name", None, None),
        "type_pattern": (-1, 0, None),
        "lambda_expression": ("parameters", None, None),
    }
    loops = frozenset({"enhanced_for_statement"})
    declarators = {"variable_declarator": ("name", "value")}
    anonymous = frozenset({"object_creation_expression"})
    result, parameters = "type", "parameters"
    calls_variables = False
    query = f"""{_marked("binding", variables)} {_marked("callee", invocations, constructions)}
    (object_creation_expression (class_body)) @member
    [(block) (lambda_expression) (for_statement) (enhanced_for_statement) (catch_clause)] @block
    (import_declaration) @statement (package_declaration) @namespace
    """

    def _held(self, whole: Node, type: Node | None, value: Node | None, scope: Scope) -> Expression:
        is_constant = whole.type == "enum_constant"
        return scope.receiver if is_constant else super()._held(whole, type, value, scope)


class CSharpReader(TabularReader):
    """Reads a C# file."""

    names = frozenset({"identifier", "implicit_parameter", "this", "base"})
    paths = frozenset({"generic_name", "qualified_name", "predefined_type"})
    supers = frozenset({"base"})
    accesses = {
        "member_access_expression": ("expression", "name"),
        "member_binding_expression": (None, "name"),
        "conditional_access_expression": ("condition", -1),
    }
    invocations = {"invocation_expression": (None, "function", "arguments")}
    constructions = {"object_creation_expression": "type"}
    casts = {"cast_expression": "type", "as_expression": "right"}
    operators = {
        "parenthesized_expression": (None, 0),
        "postfix_unary_expression": (None, 0),
        "await_expression": (Op.AWAITED, 0),
        "element_access_expression": (Op.ITEM, "expression"),
    }
    variables = {
        "variable_declaration": ({"variable_declarator"}, "type", None),
        "property_declaration": ("name", "type", None),
        "parameter": ("name", "type", None),
        "implicit_parameter": (None, None, None),
        "foreach_statement": ("left", "type", "right"),
        "declaration_pattern": ("name", "type", None),
        "declaration_expression": ("name", "type", None),
        "catch_declaration": ("name", "type", None),
    }
    loops = frozenset({"foreach_statement"})
    declarators = {"variable_declarator": (0, -1)}
    parameters = "parameters"
    imports_namespaces = True
    query = f"""{_marked("binding", variables)} {_marked("callee", invocations, constructions)}
    (local_function_statement) @member
    [(block) (lambda_expression) (for_statement) (foreach_statement) (catch_clause)] @block
    (using_directive) @statement
    [(namespace_declaration) (file_scoped_namespace_declaration)] @namespace
    """

    def result_type(self, function: Node, scope: Scope) -> Expression:
        return self.typed(pick(function, "returns") or pick(function, "type"), scope)

    def read_function(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        super().read_function(node, scope, definition)
        first = first_child(pick(node, "parameters"))
        if definition and first and self.text(first).startswith("this "):
            self.extend(scope, definition, self.text(pick(first, "type") or first))
            if definition.arity:  # the first argument may be written as the receiver
                definition.arity[0] = max(definition.arity[0] - 1, 0)

    def access(self, node: Node, scope: Scope, wanted: int) -> Expression:
        name = pick(node, self.accesses[node.type][1])
        if node.type == "member_binding_expression":  # the `.b` of `a?.b()`
            around = node.parent and node.parent.parent
            owner = pick(around, "condition") if around else None
        else:  # `this` and `base` are no named nodes
            owner = node.child(0)
        if name and name.type == "member_binding_expression":
            name = pick(name, "name")
        return self._member(self.value(owner, scope), name, wanted)

    def call(self, node: Node, scope: Scope) -> _Call:
        name, function, result = super().call(node, scope)
        return (pick(name, "name") or name) if name else None, function, result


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
    query = f"""{_marked("binding", variables)} {_marked("callee", invocations, constructions)}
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


class KotlinReader(TabularReader):
    """Reads a Kotlin file."""

    _TYPES = {"user_type", "nullable_type"}
    names = frozenset({"identifier", "this_expression", "super_expression"})
    accesses = {"navigation_expression": (0, -1)}
    invocations = {"call_expression": (None, 0, {"value_arguments"})}
    casts = {"as_expression": "right"}
    operators = {"parenthesized_expression": (None, 0), "unary_expression": (None, "argument")}
    variables = {
        "property_declaration": ({"variable_declaration", "multi_variable_declaration"}, None, -1),
        "for_statement": ({"variable_declaration", "multi_variable_declaration"}, None, None),
        "lambda_parameters": ({"variable_declaration", "multi_variable_declaration"}, None, None),
        "parameter": ({"identifier"}, _TYPES, None),
        "class_parameter": ({"identifier"}, _TYPES, None),
        "catch_block": ({"identifier"}, _TYPES, None),
    }
    loops = frozenset({"for_statement"})
    anonymous = frozenset({"object_literal"})
    query = f"""{_marked("binding", variables)} {_marked("callee", invocations)}
    (infix_expression . (_) . (identifier) @callee)
    (object_literal) @member (lambda_literal) @closure
    [(block) (for_statement) (catch_block) (getter) (setter)] @block
    (import) @statement (package_header) @namespace
    """

    def read_function(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        super().read_function(node, scope, definition)
        if definition is None:
            scope.add("it", Binding(HOISTED, lambda: None))
            return
        name, type = pick(node, "name"), pick(node, self._TYPES)
        if name and type and type.end_byte <= name.start_byte:
            self.extend(scope, definition, self.text(type))
        if listed := pick(node, {"function_value_parameters"}):
            is_variadic = listed.named_child_count > 8 or pick(listed, {"parameter_modifiers"})
            count = sum(each.type == "parameter" for each in children(listed))
            definition.arity = [0, MANY if is_variadic else count]

    def result_type(self, function: Node, scope: Scope) -> Expression:
        body, name = pick(function, {"function_body"}), pick(function, "name") or function
        for each in children(function):
            if each.type in self._TYPES and each.start_byte > name.start_byte:
                return self.typed(each, scope)
        return self.value(first_child(body), scope)

    def declare(
        self, whole: Node, name: Node, type: Node | None, value: Node | None, scope: Scope
    ) -> None:
        if name.type == "identifier" and name != pick(whole, {"identifier"}):
            return  # it is a default value
        if whole.type == "for_statement":
            value = name.next_named_sibling
        if name.type == "variable_declaration":
            name, type = first_child(name) or name, pick(name, self._TYPES)
        super().declare(whole, name, type, value, scope)

    def call(self, node: Node, scope: Scope) -> _Call:
        inner = first_child(node)
        if inner and inner.type == "call_expression":  # `f(x) { … }` is read as two calls
            return None, None, self.value(inner, scope)
        name, function, result = super().call(node, scope)
        if inner and name and self.text(name) in ("apply", "also"):
            result = scope.receiver if inner == name else self.value(first_child(inner), scope)
        return name, function, result

    def callee_in(self, node: Node | None) -> Node | None:
        return pick(node, "argument") if node and node.type == "unary_expression" else node

    def read_name(self, node: Node, scope: Scope) -> None:
        """Record the call `a name b`."""
        function = self._member(self.value(node.prev_named_sibling, scope), node, 1)
        self._record(self.text(node), node.start_byte, Use.CALL, function)

    def look_up(self, path: str, scope: Scope, wanted: int = lookups.ANY_CALL) -> Expression:
        function = scope.function().node
        is_in_lambda = function is not None and function.type == "lambda_literal"
        return super().look_up(lookups.DOUBTFUL * is_in_lambda + path, scope, wanted)


class CReader(TabularReader):
    """Reads a C file."""

    names = frozenset({"identifier", "field_identifier", "this"})
    selves, supers = frozenset({"this"}), frozenset()
    accesses = {"field_expression": ("argument", "field")}
    invocations = {"call_expression": (None, "function", "arguments")}
    casts = {"cast_expression": "type"}
    operators = {
        "parenthesized_expression": (None, 0),
        "pointer_expression": (Op.AWAITED, "argument"),
        "subscript_expression": (Op.ITEM, "argument"),
    }
    variables = dict.fromkeys(
        ("declaration", "field_declaration", "parameter_declaration"), ("declarator", "type", None)
    )
    declarators = {
        "init_declarator": ("declarator", "value"),
        "pointer_declarator": ("declarator", None),
        "array_declarator": ("declarator", None),
        "reference_declarator": (0, None),
        "parenthesized_declarator": (0, None),
        "function_declarator": ({"parenthesized_declarator"}, None),  # a prototype is no variable
    }
    result = "type"
    query = f"""{_marked("binding", variables)} {_marked("callee", invocations)}
    (preproc_arg) @callee (type_definition) @member
    [(compound_statement) (for_statement)] @block
    """

    def name_of(self, node: Node) -> str:
        around = node.parent if node.type.endswith("specifier") else None
        return "" if around and around.type == "type_definition" else super().name_of(node)

    def kind_of(self, node: Node, capture: str, scope: Scope) -> Kind:
        kind = super().kind_of(node, capture, scope)
        is_outside = kind is Kind.FUNCTION and "." in self.name_of(
            node
        )  # `Type::method`, or a test
        return Kind.METHOD if is_outside else kind

    def read_function(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        super().read_function(node, scope, definition)
        if definition is None:
            return
        if definition.kind == Kind.FUNCTION:
            definition.is_private = "static" in definition.signature.partition("(")[0].split()
        elif scope.outer and scope.outer.level is Level.FILE:
            self.extend(scope, definition, definition.symbol.rpartition(".")[0])
            if "::" not in definition.signature:  # a test, which no code calls
                definition.arity = [MANY, MANY]

    def declare(
        self, whole: Node, name: Node, type: Node | None, value: Node | None, scope: Scope
    ) -> None:
        if (
            scope.is_local and self.constructions and name.type == "function_declarator"
        ):  # how `Type a(b());` is read
            name = pick(name, "declarator") or name
        # The parameters of a prototype are in no function.
        if scope.is_local or "parameter" not in whole.type:
            super().declare(whole, name, type, value, scope)

    def read_name(self, node: Node, scope: Scope) -> None:
        """Record the calls in the body of a macro, which the grammar leaves as text."""
        body = self.source[node.start_byte : node.end_byte]
        for found in re.finditer(rb'"(?:[^"\\]|\\.)*"?|([.>:#]\s?)?\b([A-Za-z_]\w*)(\()?', body):
            if found[3]:
                name = found[2].decode()
                function = None if found[1] else self.look_up(name, scope)
                self._record(name, node.start_byte + found.start(2), Use.CALL, function)


class CppReader(CReader):
    """Reads a C++ file."""

    paths = frozenset({"qualified_identifier", "template_function"})
    constructions = {"new_expression": "type"}
    variables = {
        **CReader.variables,
        "optional_parameter_declaration": ("declarator", "type", None),
        "for_range_loop": ("declarator", "type", "right"),
    }
    loops = frozenset({"for_range_loop"})
    query = f"""{_marked("binding", variables)}
    {_marked("callee", CReader.invocations, constructions)} (preproc_arg) @callee
    [(type_definition) (alias_declaration) (field_declaration default_value: (number_literal))]
      @member
    (declaration declarator: (init_declarator value: [(argument_list) (initializer_list)])) @callee
    [(compound_statement) (for_statement) (for_range_loop) (lambda_expression)] @block
    (using_declaration) @statement (namespace_definition) @namespace
    (type_parameter_declaration (type_identifier) @generic)
    (optional_type_parameter_declaration name: (_) @generic)
    """

    def name_of(self, node: Node) -> str:
        is_field = node.type == "field_declaration" and "(" not in self.text(node)
        return "" if is_field else super().name_of(node)  # else it is a pure virtual method

    def read_name(self, node: Node, scope: Scope) -> None:
        if node.type == "preproc_arg":
            super().read_name(node, scope)
        elif (type := pick(node, "type")) and "primitive" not in type.type:  # `Type name(…);`
            function = step(Op.LOOKUP, self.typed(type, scope), "", lookups.ANY_CALL)
            name = dotted(self.text(type)).rpartition(".")[2]
            self._record(name, type.start_byte, Use.CALL, function)

    def access(self, node: Node, scope: Scope, wanted: int) -> Expression:
        owner, operator = self.value(pick(node, "argument"), scope), pick(node, "operator")
        is_pointer = operator is not None and operator.type == "->"
        held = step(Op.AWAITED, owner) if is_pointer else owner
        return self._member(held, pick(node, "field"), wanted)

    def call(self, node: Node, scope: Scope) -> _Call:
        name, function, result = super().call(node, scope)
        if name and (made := re.fullmatch(r"(?:std::)?(make_\w+|\w+_cast)<(.*)>", self.text(name))):
            result = self._instance(type_of(made[2]), scope, lookups.TYPE)
            result = (Op.PROMISE, result) if made[1].startswith("make_") else result
        return name, function, result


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
    query = f"""{_marked("binding", variables)} {_marked("callee", invocations, constructions)}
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
    query = f"""{_marked("binding", variables)} {_marked("callee", invocations, constructions)}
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

    def call(self, node: Node, scope: Scope) -> _Call:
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
    query = f"""{_marked("binding", variables)} [(call) (identifier)] @callee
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

    def call(self, node: Node, scope: Scope) -> _Call:
        name, function, result = super().call(node, scope)
        owner = pick(node, "receiver")
        is_class = owner is not None and owner.type in ("constant", "scope_resolution")
        if name and is_class and self.text(name) == "new":
            instance = self.typed(owner, scope)
            return owner, step(Op.LOOKUP, instance, "", lookups.ANY_CALL), instance
        return name, function, result
