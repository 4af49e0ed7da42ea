"""What one file defines, imports and refers to, without knowledge of any other file.

A reference such as `self.store.find(id)` cannot be resolved from its own file, because the type of
`store` may be declared anywhere. So a file records an *expression*: a recipe for finding out, in
which local variables have already been replaced by what they hold. `core/recall/navigation`
follows the recipe when someone asks.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

# None if nothing is known, a name to look up at the top of the file, or an `Op` and its operands.
Expression = str | tuple[Any, ...] | list[Any] | None


class Op(StrEnum):
    """The steps that an expression is made of. The values are stored."""

    DEFINED = "d"  # number: this file's definition with that position
    IMPORTED = "i"  # module, member or None
    MEMBER = "."  # value, name
    RESULT = "("  # function, then any explicit type arguments: what calling it gives
    GIVEN = "g"  # function, then its arguments: it, with the overload and the types that they imply
    INSTANCE = ":"  # type, then its type arguments: a value of that type
    # Type, `Op`, type arguments: an `INSTANCE` if the project defines that type, and else the value
    # that the `Op` makes of them. `List[T]` may be the standard library's, or anyone's.
    STANDARD = "u"
    SUPER = "s"  # class: a value whose members are looked up in the bases of that class
    RECEIVER = "r"  # fallback: whatever the method was called on, as for the type `Self`
    TYPE_PARAMETER = "t"  # name, bound, and perhaps a default
    EITHER = "|"  # any number of values
    ITEM = "["  # collection, and the key if it is a known string: what indexing it gives
    KEY = "k"  # collection: one of its keys
    EACH = "e"  # collection: what iterating over it gives
    NTH = "#"  # tuple, position
    AWAITED = "a"  # value
    ARGUMENT = "p"  # function, position: the declared type of that parameter
    NARROWED = "n"  # value, a `PREDICATE` about it, and whether that is true here
    LOOKUP = "l"  # a name among classes and namespaces, as `lookups` describes
    FIXTURE = "x"  # name: what pytest passes for it
    # Values that the language itself provides:
    LIST = "L"  # element
    GENERATOR = "G"  # element; a fixture or a context manager that is one gives that element
    MAP = "M"  # key, element
    TUPLE = "T"  # its elements
    PROMISE = "P"  # result
    FUNCTION = "F"  # result, then its parameters
    RECORD = "R"  # pairs of a name and a value
    CLASS = "C"  # instance: the class of that value
    PREDICATE = "?"  # a type: the outcome of testing whether a value is of that type
    FOREIGN = "!"  # a string, a number, or anything else that the project does not define


FOREIGN = (Op.FOREIGN,)
SPREAD = "..."  # the name, in a record, of another whose members it takes over
MANY = 255  # the most arguments of a function that takes any number


class Kind(StrEnum):
    """What a definition is. The values are stored, and are in the JSON output."""

    FUNCTION = "function"
    METHOD = "method"
    PROPERTY = "property"  # a method that is read like a field
    CLASS = "class"
    INTERFACE = "interface"
    TYPE = "type"
    NAMESPACE = "namespace"  # also an object that only groups functions
    VARIABLE = "variable"
    FIELD = "field"


class Use(StrEnum):
    """How a reference uses a name. The values are stored."""

    CALL = "call"
    INHERIT = "inherit"
    OTHER = "other"  # as a decorator, or as an element in JSX


@dataclass(slots=True)
class Definition:
    """One named thing in a file. Lines count from 1."""

    symbol: str  # with the definitions around it, as in `Class.method`
    kind: str
    line: int  # of its name
    first_line: int
    last_line: int
    parent: int | None = None  # the position of the definition around it
    is_local: bool = False  # inside a function, so that no other file can import it
    signature: str = ""
    value: Expression = None  # a function's result, a variable's value, or what a type stands for
    bases: list[Expression] = field(default_factory=list)
    parameters: list[Expression] = field(default_factory=list)
    type_parameters: list[str] = field(default_factory=list)
    arity: list[int] | None = None  # of an overload: the fewest and the most arguments it takes
    decorated: Expression = None  # what a decorator makes of a function
    is_wrapped: bool = False  # as in `f = cache(() => …)`; its `value` is what the name holds
    is_private: bool = False  # its module exports some names, and not this one

    @property
    def is_value(self) -> bool:
        """Whether it is a variable or a field, which has no body of its own."""
        return self.kind in (Kind.VARIABLE, Kind.FIELD)

    @property
    def name(self) -> str:
        return self.symbol.rpartition(".")[2]


class Import(NamedTuple):
    """A name that a file takes from a module, or gives out under another name."""

    name: str  # in this file; `ALL`, empty if it binds none at the top, or `EXPORT` and a name
    module: str  # as it is written; empty for this file itself
    member: str | None  # None for the module as a whole
    line: int


ALL = "*"  # the name of an import that takes every member
EXPORT = "export "  # starts a name that only other files see
ROOT = "root "  # starts a pattern of module names, in a manifest such as `go.mod`
PACKAGE = "package "  # starts the name of the package that a file says it is in
LANGUAGE = PACKAGE + "(language)"  # its member is the suffix that the file's own name lacks
DEFAULT = "default"  # the member that a module offers when none is named
ANONYMOUS = "(class)"  # the name of a class that has none; its members' symbols leave it out
ES_MODULE = PACKAGE + "module"  # the import that marks a script which has `export` statements
AMBIENT = "(global)"  # the member of the import that marks a script which declares global names
EXTENDS = ROOT + "(extends)"  # the import by which a manifest takes over another's patterns

Sites = dict[Expression, list[int]]  # the lines on which each expression is used


@dataclass(slots=True)
class Symbols:
    """Everything that navigation knows of one file."""

    definitions: list[Definition] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    references: dict[tuple[str, Use], Sites] = field(default_factory=dict)  # by the name used
