"""Following an expression across files, to the definitions that it may mean."""

from posixpath import dirname, splitext

from glia_workers.core.extract import lexer
from glia_workers.core.model.symbols import DEFAULT, LANGUAGE, SPREAD, Expression, Kind, Op
from glia_workers.core.recall.navigation import builtins
from glia_workers.core.recall.navigation.calls import Calls
from glia_workers.core.recall.navigation.files import Files, SourceFile
from glia_workers.core.recall.navigation.lookup import Lookup
from glia_workers.core.recall.navigation.members import Members
from glia_workers.core.recall.navigation.memo import Memo
from glia_workers.core.recall.navigation.modules import (
    FAMILIES,
    Modules,
    PythonModules,
    ScriptModules,
)
from glia_workers.core.recall.navigation.names import Names
from glia_workers.core.recall.navigation.namespaces import NAMESPACED, Namespaces
from glia_workers.core.recall.navigation.values import (
    TYPES,
    Builtin,
    Context,
    Instance,
    Module,
    Named,
    Value,
    Values,
    bounded,
    instance_of,
    is_builtin,
    joined,
)

_NO_CONTEXT = Context()
_ONLY_TYPES = (Kind.INTERFACE, Kind.TYPE)
# The methods by which a class can be indexed or iterated over.
_PROTOCOLS = {
    Op.ITEM: ("__getitem__",),
    Op.NTH: ("__getitem__",),
    Op.EACH: ("__iter__", "__aiter__", "[Symbol.iterator]", "[Symbol.asyncIterator]"),
}


class Resolver:
    """Evaluates expressions at one revision of the index, and remembers what it has worked out.

    `meanings`, `held`, `bases` and `has_member` each answer one question. The other methods are
    their steps, which `Names`, `Members` and `Calls` share.
    """

    def __init__(self, files: Files) -> None:
        self.files, self.memo = files, Memo()
        self.names, self.members, self.calls = Names(self), Members(self), Calls(self)
        self.lookup = Lookup(self)
        families: list[Modules] = [family(files) for family in FAMILIES]
        families += [family(files, self.family) for family in NAMESPACED]
        self._families = {suffix: each for each in families for suffix in each.suffixes}
        self._found: dict[tuple[str, str], list[str] | None] = {}

    def family(self, path: str) -> Modules:
        """Return the rules for a file's language. Files of one family share the same object."""
        suffix = splitext(path)[1].lower()
        if not lexer.for_suffix(suffix) and path in self.files.by_path:  # as with a shebang
            marks = self.files.at(path).imported.get(LANGUAGE, ())
            suffix = next((mark.member for mark in marks if mark.member), suffix)
        if suffix not in self._families:
            self._families[suffix] = Namespaces(self.files, self.family)
        return self._families[suffix]

    def find_module(self, importer: str, module: str) -> list[str] | None:
        """Return a module's paths: none if it is not the project's, and None if in doubt."""
        place = importer if importer.endswith(".rs") else dirname(importer)  # for `super::`
        key = place, f"{id(self.family(importer))} {module}"
        if key not in self._found:
            self._found[key] = self.family(importer).find(importer, module)
        return self._found[key]

    def meanings(self, file: SourceFile, expression: Expression) -> Values:
        """Return what a reference means. A module comes with its default export."""

        def work_out() -> Values:
            found = self.evaluate(expression, file, _NO_CONTEXT)
            defaults = [self.names.exported(v, DEFAULT) for v in found if isinstance(v, Module)]
            return joined([found, *defaults])

        return self.memo.ask(work_out)

    def held(self, values: Values) -> Values:
        """Return values with each variable replaced by what it holds."""
        return self.memo.ask(lambda: self.read(values))

    def bases(self, type: Named) -> list[Named]:
        """Return a type's bases and theirs, nearest first."""
        lineage = self.memo.ask(lambda: self.members.lineage(Instance(type)))
        return [each.type for each in lineage[1:] if isinstance(each, Instance)]

    def has_member(self, type: Named, name: str) -> bool:
        """Return whether the project defines a member for a type or one of its bases."""
        found = self.memo.ask(lambda: self.member(Instance(type), name))
        return any(isinstance(value, Named) for value in found)

    def evaluate(self, expression: Expression, file: SourceFile, context: Context) -> Values:
        """Return what an expression of a file may be. Variables are not read yet."""
        if not expression or not self.memo.has_steps():
            return ()
        if isinstance(expression, str):
            return self.names.in_file(file, expression)
        op, *operands = expression

        def read(operand: Expression) -> Values:
            return self.read(self.evaluate(operand, file, context))

        match op:
            case Op.MEMBER:
                return joined(self.member(value, operands[1]) for value in read(operands[0]))
            case Op.LOOKUP:
                return self.lookup.evaluate(operands, file, context)
            case Op.DEFINED:
                return () if operands[0] is None else (Named(file, operands[0], context),)
            case Op.IMPORTED:
                return self.names.imported(file, *operands)
            case Op.RESULT:
                return self.calls.result(read(operands[0]), tuple(map(read, operands[1:])))
            case Op.GIVEN:
                functions = read(operands[0])
                return functions and self.calls.given(functions, [*map(read, operands[1:])])
            case Op.ARGUMENT:
                return self.calls.parameter(read(operands[0]), operands[1])
            case Op.INSTANCE:
                types = self._types(self.evaluate(operands[0], file, context), context)
                arguments = tuple(map(read, operands[1:])) if types else ()
                return joined(_instance(each, arguments) for each in types)
            case Op.STANDARD:
                arguments = tuple(map(read, operands[2:]))
                own = tuple(instance_of(t, arguments) for t in self._own_types(operands[0], file))
                return own or builtins.made_of(operands[1], arguments)
            case Op.CLASS:
                return tuple(map(_class_of, read(operands[0])))
            case Op.RECEIVER:
                return context.receiver or read(operands[0])
            case Op.SUPER:
                classes = (value for value in read(operands[0]) if isinstance(value, Named))
                return tuple(Instance(each, is_super=True) for each in classes)
            case Op.TYPE_PARAMETER:
                name, bound, *default = operands
                given = dict(context.arguments).get(name)  # empty if a user of the type left it out
                return given or (read(default[0]) if default and given == () else ()) or read(bound)
            case Op.EITHER:
                return joined(self.evaluate(operand, file, context) for operand in operands)
            case Op.NARROWED:
                return self.members.narrowed(read(operands[0]), read(operands[1]), operands[2])
            case Op.AWAITED:
                return joined(map(_awaited, read(operands[0])))
            case Op.ITEM | Op.KEY | Op.EACH | Op.NTH:
                key = operands[1] if operands[1:] else None
                return joined(self._inside(op, value, key, file) for value in read(operands[0]))
            case Op.FIXTURE:
                name = operands[0]
                return self.memo.once((file, op, name), lambda: self.names.fixture(file, name))
            case Op.RECORD:
                parts = tuple(self.evaluate(value, file, context) for _, value in operands)
                return (Builtin(op, bounded(parts), tuple(name for name, _ in operands)),)
        return (Builtin(op, bounded(tuple(map(read, operands)))),)

    def member(self, value: Value, name: str) -> Values:
        """Return what `value.name` is."""
        match value:
            case Module():
                return self.names.exported(value, name)
            case Builtin(op=Op.RECORD) if name not in value.names:
                spread = self.read(builtins.member(value, SPREAD))
                return joined(self.member(each, name) for each in spread)
            case Builtin():
                return builtins.member(value, name)
            case Instance():
                return self.members.of(value, name)
        instance = instance_of(value, ())
        return (instance,) if name == "prototype" else self.members.of(instance, name)

    def read(self, values: Values) -> Values:
        """Replace each variable, field and property with what it holds."""
        named = [value for value in values if isinstance(value, Named)]
        if not any(each.is_held or each.definition.decorated for each in named):
            return values
        # An interface and a constant may share a name, and only the constant is a value.
        shadowed = {each.definition.symbol for each in named if each.is_held}
        return joined(self._held(value, shadowed) for value in values)

    def value_of(self, named: Named) -> Values:
        """Return a variable's value, a function's result, or what a type stands for."""
        expression = named.definition.value
        if not expression:
            return ()
        return self.memo.once(
            named, lambda: self.read(self.evaluate(expression, named.file, named.context))
        )

    def _held(self, value: Value, shadowed: set[str]) -> Values:
        if not isinstance(value, Named):
            return (value,)
        if decorated := value.definition.decorated:
            made = self.memo.once(
                ("decorated", value.key), lambda: self.evaluate(decorated, value.file, _NO_CONTEXT)
            )
            return tuple(each for each in made if isinstance(each, Instance)) or (value,)
        if not value.is_held:
            is_type = value.definition.kind in _ONLY_TYPES and value.definition.symbol in shadowed
            return () if is_type else (value,)
        if value.definition.kind == Kind.VARIABLE and value.definition.symbol in value.file.owners:
            return (Instance(value),)  # it has been given members, as by `app.use = function …`
        return self.value_of(value)

    def _types(self, meanings: Values, context: Context) -> Values:
        """Return what a name means where a type is expected."""
        named = [value for value in meanings if isinstance(value, Named)]
        if types := tuple(each for each in named if each.definition.kind in TYPES):
            return types
        for each in named:  # Python's type variables are variables, but each user fills them
            value = each.definition.value
            if each.definition.is_value and value and value[0] == Op.TYPE_PARAMETER:
                return self.evaluate(value, each.file, context)
        return self.read(meanings)

    def _own_types(self, name: Expression, file: SourceFile) -> list[Named]:
        """Return the project's types of a name, without those that only add to the language's."""
        found = self.evaluate(name, file, _NO_CONTEXT)
        types = [v for v in found if isinstance(v, Named) and v.definition.kind in TYPES]
        is_script = isinstance(self.family(file.path), ScriptModules)
        if is_script and isinstance(name, str) and name not in file.imported:
            return [each for each in types if each.file is file]
        return types

    def _inside(self, op: Op, value: Value, key: int | str | None, file: SourceFile) -> Values:
        """Return a part of a collection. `key` is its position or name, if that is known."""
        if isinstance(value, Builtin):
            yields_keys = isinstance(self.family(file.path), PythonModules)
            return builtins.inside(op, value, key, yields_keys=yields_keys)
        if isinstance(value, Named) and value.definition.kind == Kind.NAMESPACE:
            value = Instance(value)
        if not isinstance(value, Instance):
            return ()
        if isinstance(key, str):
            fields = tuple(each for each in self.member(value, key) if isinstance(each, Named))
            if fields:
                return fields
        methods = joined(self.member(value, name) for name in _PROTOCOLS.get(op, ()))
        results = self.calls.result(tuple(v for v in self.read(methods) if isinstance(v, Named)))
        if results and op != Op.EACH:
            return results
        shapes = [v for v in results + self.members.shapes(value) if isinstance(v, Builtin)]
        return joined(self._inside(op, shape, key, file) for shape in shapes)


def _class_of(value: Value) -> Value:
    """Return an instance's class. That of a type parameter is kept until an argument fills it."""
    return value.type if isinstance(value, Instance) else Builtin(Op.CLASS, ((value,),))


def _awaited(value: Value) -> Values:
    return value.part(0) if is_builtin(value, Op.PROMISE) else (value,)


def _instance(type: Value, arguments: tuple[Values, ...]) -> Values:
    """Return a value of a type. What fills a type parameter is such a value already."""
    if isinstance(type, Named):
        is_type = type.definition.kind in TYPES or type.definition.symbol in type.file.owners
        return (instance_of(type, arguments) if is_type else type,)
    return () if isinstance(type, Module) else (type,)
