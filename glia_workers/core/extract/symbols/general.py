"""Reading any language from the five captures that every row of `languages` has."""

import re
from typing import ClassVar

from tree_sitter import Node

from glia_workers.core.extract.symbols.nodes import children
from glia_workers.core.extract.symbols.reader import Captures, SymbolReader, step
from glia_workers.core.extract.symbols.scopes import Level, Scope
from glia_workers.core.extract.symbols.spelling import dotted, path_before
from glia_workers.core.model import lookups
from glia_workers.core.model.symbols import (
    ANONYMOUS,
    Definition,
    Expression,
    Kind,
    Op,
    Symbols,
    Use,
)

# Grammars name their nodes alike. The first pattern that is found in a node's type gives its kind.
_KINDS = (
    (re.compile("function|method|constructor"), Kind.FUNCTION),
    (re.compile("^interface|protocol|annotation_type|trait_(item|definition)"), Kind.INTERFACE),
    (re.compile("class|struct|enum|union|record|object|trait"), Kind.CLASS),
    (re.compile("type|alias|delegate|table|view"), Kind.TYPE),
    (re.compile("module|namespace|mod_item|impl_item"), Kind.NAMESPACE),
    (re.compile("property"), Kind.PROPERTY),
)
_KEYWORDS = {"interface": Kind.INTERFACE, "extension": Kind.NAMESPACE}
_INSIDE = ("body", "block", "implementation_definition", "method_declaration")  # ends of node types
_NAME = re.compile(r"[\w$][\w$!?-]*")
_VARIABLE_START = re.compile(r".*[$)}][^/]*/")  # of a path, as in `$HERE/lib.sh`


class GeneralReader(SymbolReader):
    """Reads definitions, calls, bases and imports, knowing no variable and no grammar."""

    selves: ClassVar[frozenset[str]] = frozenset({"self", "this", "$this"})
    supers: ClassVar[frozenset[str]] = frozenset({"super"})
    last_base_wins: ClassVar[bool] = False  # as where modules or traits are mixed into a class
    infers_results = False

    def read(self, captures: Captures) -> Symbols:
        for node in sorted(captures.get("imports", ()), key=lambda each: each.start_byte):
            self.read_import(node)
        uses = {"callee": self.callees(captures), "use": captures.get("inherits", ())}
        return super().read({**captures, **uses})

    def callees(self, captures: Captures) -> list[Node]:
        """Return the nodes that `read_call` is given."""
        return list(captures.get("call", ()))

    def read_import(self, node: Node) -> None:
        """Record a node that was captured as `@imports`."""
        if module := _VARIABLE_START.sub("", self.text(node)).strip("'\"`<>"):
            self.add_import("", module, None, node, Scope(Level.FILE, 0))

    def kind_of(self, node: Node, capture: str, scope: Scope) -> Kind:
        kind = next((kind for pattern, kind in _KINDS if pattern.search(node.type)), None)
        if kind is Kind.CLASS:  # some grammars have one node for several keywords
            keywords = (each.type for each in node.children[:4])
            return next((_KEYWORDS[word] for word in keywords if word in _KEYWORDS), kind)
        return super().kind_of(node, capture, scope) if kind in (None, Kind.FUNCTION) else kind

    def binds_its_name(self, node: Node) -> bool:
        return False

    def read_function(self, node: Node, scope: Scope, definition: Definition | None) -> None:
        if definition:
            self._cut_signature(node, definition)

    def read_type(self, node: Node, scope: Scope, definition: Definition) -> None:
        self._cut_signature(node, definition)

    def refer(self, node: Node, scope: Scope, use: Use) -> None:
        if use is Use.CALL:
            self.read_call(node, scope)
        else:
            self._read_base(node, scope)

    def read_call(self, node: Node, scope: Scope) -> None:
        """Record a call, given its name. The receiver is read from the text before that."""
        *written, name = dotted(self.text(node)).split(".")
        if not _NAME.fullmatch(name):
            return
        before = path_before(self.source, node.start_byte)
        if before == [] and (call := node.parent) and (to := call.child_by_field_name("receiver")):
            before = [self.text(to)]  # as in `[receiver message]`
        found = None if before is None else self.called([*before, *written, name], scope, node)
        start = node.start_byte + max(self.text(node).rfind(name), 0)
        self._record(name, start, Use.CALL, found)

    def called(self, path: list[str], scope: Scope, node: Node) -> Expression:
        """Return the expression for a function that is written as a path of names."""
        first, rest = path[0], ".".join(path[1:])
        if rest and (first in self.selves or first in self.supers):
            return step(Op.LOOKUP, self.own(first, scope), rest, lookups.ANY_CALL)
        if scope.definition is not None and first[:1].islower():
            parameters = self.symbols.definitions[scope.definition].signature.partition("(")[2]
            if first in _NAME.findall(parameters):
                return None
        return self.look_up(".".join(path), scope)

    def own(self, word: str, scope: Scope) -> Expression:
        """Return what a word such as `this` or `super` stands for."""
        if word in self.selves:
            return scope.receiver
        return None if scope.owner is None else (Op.SUPER, (Op.DEFINED, scope.owner))

    def look_up(self, path: str, scope: Scope, wanted: int = lookups.ANY_CALL) -> Expression:
        """Return the expression for a name that has no receiver and is no local variable."""
        return (Op.LOOKUP, scope.definition, path, wanted)

    def base(self, node: Node, scope: Scope) -> Expression:
        """Return the expression for an instance of the base that a node names."""
        return self.look_up(dotted(self.text(node)), scope, lookups.BASE)

    def _read_base(self, node: Node, scope: Scope) -> None:
        name = dotted(self.text(node)).rpartition(".")[2]
        if not _NAME.fullmatch(name):
            return
        found = self.base(node, scope)
        heir = None if scope.definition is None else self.symbols.definitions[scope.definition]
        if heir and scope.level is Level.CLASS:
            heir.bases.insert(0 if self.last_base_wins else len(heir.bases), found)
        if not heir or heir.name != ANONYMOUS:  # or what is around it would pass for the heir
            self._record(name, node.start_byte, Use.INHERIT, found)

    def _cut_signature(self, node: Node, definition: Definition) -> None:
        """End a signature before the body or the members, where the grammar has no field for it."""
        if not node.child_by_field_name("body"):
            inside = (each for each in children(node) if each.type.endswith(_INSIDE))
            if body := next(inside, None):
                heading = self.source[node.start_byte : body.start_byte].decode(errors="ignore")
                definition.signature = " ".join(heading.split())[: len(definition.signature)]
        definition.signature = definition.signature.removesuffix(" =")
