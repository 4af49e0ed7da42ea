"""Following an expression across files, to the definitions that it may mean."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from posixpath import dirname, splitext
from typing import TypeGuard

from glia_workers.core.model.symbols import ALL, DEFAULT, EXPORT, Expression, Import, Kind, Op
from glia_workers.core.recall.navigation import builtins
from glia_workers.core.recall.navigation.files import Files, SourceFile
from glia_workers.core.recall.navigation.modules import (
    FAMILIES,
    Modules,
    PythonModules,
    ScriptModules,
)
from glia_workers.core.recall.navigation.values import (
    FOREIGN,
    Builtin,
    Context,
    Instance,
    Module,
    Named,
    Value,
    Values,
)

CONSTRUCTORS = ("__init__", "constructor", "__construct", "initialize", "init")
_TYPES = (Kind.CLASS, Kind.INTERFACE, Kind.TYPE)
_READ_AT_ONCE = (Kind.VARIABLE, Kind.FIELD, Kind.PROPERTY)  # naming one gives its value
_MOST_VALUES = 8  # that one expression may be
_DEEPEST = 30  # definitions and imports that are followed one from another
_MOST_STEPS = 5000  # for one reference
_MOST_BASES = 64
_NO_CONTEXT = Context()


class Resolver:
    """Evaluates expressions at one revision of the index, and remembers what it has worked out."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self._families = {s: family(files) for family in FAMILIES for s in family.suffixes[:1]}
        self._families |= {s: each for each in self._families.values() for s in each.suffixes}
        self._known: dict[Hashable, Values] = {}
        self._found: dict[tuple[str, str], list[str] | None] = {}
        self._open: set[Hashable] = set()
        self._steps = self._cuts = 0

    def family(self, path: str) -> Modules:
        """Return the rules for a file's language. Files of one family share the same object."""
        suffix = splitext(path)[1].lower()
        if suffix not in self._families:
            self._families[suffix] = Modules(self.files)
        return self._families[suffix]

    def find_module(self, importer: str, module: str) -> list[str] | None:
        """Return a module's paths: none if it is not the project's, and None if in doubt."""
        key = dirname(importer), f"{splitext(importer)[1]} {module}"
        if key not in self._found:
            self._found[key] = self.family(importer).find(importer, module)
        return self._found[key]

    def meanings(self, file: SourceFile, expression: Expression) -> Values:
        """Return what a reference means. A variable comes with what it is another name for."""
        self._steps = 0
        found = self.evaluate(expression, file, _NO_CONTEXT)
        defaults = (self._exported(v, DEFAULT) for v in found if isinstance(v, Module))
        found = _joined([found, *defaults])
        return _joined([found, self._read(found)])

    def bases(self, type: Named) -> list[Named]:
        """Return a type's bases and theirs, nearest first."""
        self._steps = 0
        return [
            each.type for each in self._lineage(Instance(type))[1:] if isinstance(each, Instance)
        ]

    def evaluate(self, expression: Expression, file: SourceFile, context: Context) -> Values:
        """Return what an expression of a file may be."""
        self._steps += 1
        if not expression:
            return ()
        if self._steps > _MOST_STEPS:
            self._cuts += 1
            return ()
        if isinstance(expression, str):
            return self._global(file, expression)
        op, *operands = expression

        def read(operand: Expression) -> Values:
            return self._read(self.evaluate(operand, file, context))

        match op:
            case Op.MEMBER:
                return _joined(self.member(value, operands[1]) for value in read(operands[0]))
            case Op.DEFINED:
                return () if operands[0] is None else (Named(file, operands[0], context),)
            case Op.IMPORTED:
                return self._imported(file, Import("", operands[0], operands[1], 0))
            case Op.RESULT | Op.INSTANCE:
                subject, *given = map(read, operands)
                apply = self._result if op == Op.RESULT else self._instance
                return _joined(apply(value, tuple(given)) for value in subject)
            case Op.RECEIVER:
                return context.receiver or read(operands[0])
            case Op.SUPER:
                return tuple(
                    Instance(v, (), True) for v in read(operands[0]) if isinstance(v, Named)
                )
            case Op.TYPE_PARAMETER:
                return dict(context.arguments).get(operands[0]) or read(operands[1])
            case Op.EITHER:
                return _joined(self.evaluate(operand, file, context) for operand in operands)
            case Op.ITEM | Op.KEY | Op.EACH | Op.NTH | Op.AWAITED | Op.ARGUMENT:
                position = operands[1] if operands[1:] else 0
                return _joined(
                    self._inside(op, value, position, file) for value in read(operands[0])
                )
            case Op.FIXTURE:
                return self._once((file, op, operands[0]), lambda: self._fixture(file, operands[0]))
            case Op.RECORD:
                parts = tuple(self.evaluate(value, file, context) for _, value in operands)
                return (Builtin(op, parts, tuple(name for name, _ in operands)),)
        return (Builtin(op, tuple(map(read, operands))),)

    def member(self, value: Value, name: str) -> Values:
        """Return what `value.name` is."""
        match value:
            case Module():
                return self._exported(value, name)
            case Builtin():
                return builtins.member(value, name)
            case Instance():
                return self._once((value, name), lambda: self._inherited(value, name))
        if value.definition.kind in _TYPES:
            return self.member(Instance(value), name)
        return self._own_members(value, name, value.context)

    # Names and modules.

    def _global(self, file: SourceFile, name: str) -> Values:
        """Return what a name means at the top of a file."""

        def look_up() -> Values:
            if found := self._defined_or_imported(file, name):
                return found
            family = self.family(file.path)
            if found := _joined(
                self._top(self.files.at(p), name) for p in family.neighbours(file, name)
            ):
                return found
            is_script = isinstance(family, ScriptModules) and not file.imports  # it shares globals
            is_named = name in file.imported or ALL in file.imported
            return FOREIGN if family.imports_everything and not (is_script or is_named) else ()

        return self._once((file, name), look_up)

    def _top(self, file: SourceFile, name: str) -> Values:
        return tuple(Named(file, number) for number in file.at_top(name))

    def _defined_or_imported(self, file: SourceFile, name: str) -> Values:
        imports = (self._imported(file, each) for each in file.imported.get(name, ()))
        return _joined([self._top(file, name), *imports]) or self._starred(file, ALL, name)

    def _starred(self, file: SourceFile, star: str, name: str) -> Values:
        """Return a member from the first module that is imported whole and has it."""
        for each in file.imported.get(star, ()):
            paths = self.find_module(file.path, each.module)
            if paths and (found := self._exported(Module(tuple(paths)), name)):
                return found
        return ()

    def _imported(self, file: SourceFile, each: Import) -> Values:
        if not each.module:
            return self._global(file, each.member) if each.member else ()
        paths = self.find_module(file.path, each.module)
        if not paths:
            return () if paths is None else FOREIGN
        module = Module(tuple(paths))
        if each.member is None:
            return (module,)
        if paths == [file.path]:  # `from . import x` in a package's own `__init__.py`
            return self._submodule(module, each.member)
        found = self._exported(module, each.member)
        return (module,) if not found and each.member == DEFAULT else found

    def _exported(self, module: Module, name: str) -> Values:
        """Return what a module offers under a name."""

        def look_up() -> Values:
            paths = [path for path in module.paths if path in self.files.by_path]
            if paths[1:]:
                defining = self.files.defining(name)
                return _joined(self._top(self.files.at(p), name) for p in paths if p in defining)
            found = _joined(self._offered(self.files.at(path), name) for path in paths)
            return found or self._submodule(module, name)

        return self._once((module, name), look_up)

    def _offered(self, file: SourceFile, name: str) -> Values:
        if not isinstance(self.family(file.path), ScriptModules):
            return self._defined_or_imported(file, name)
        found = _joined([self._defined_or_imported(file, EXPORT + name), self._top(file, name)])
        if found or name == DEFAULT:
            return found
        whole = self._read(self._defined_or_imported(file, EXPORT + DEFAULT))  # `module.exports`
        found = self._starred(file, EXPORT + ALL, name) or _joined(
            self.member(v, name) for v in whole
        )
        return found or self._defined_or_imported(file, name)

    def _submodule(self, module: Module, name: str) -> Values:
        paths = self.family(module.paths[0]).submodule(module.paths, name)
        return (Module(tuple(paths)),) if paths else ()

    def _fixture(self, file: SourceFile, name: str) -> Values:
        """Return what pytest passes: a fixture of the same file, or of a `conftest.py` above it."""
        folder, homes = file.path, [file.path]
        while folder:
            folder = dirname(folder)
            homes.append(f"{folder}/conftest.py".lstrip("/"))
        if "test" not in file.path.rpartition("/")[2]:
            return ()
        for home in (self.files.at(path) for path in homes if path in self.files.by_path):
            for found in self._defined_or_imported(home, name):
                if isinstance(found, Named) and found.definition.kind == Kind.FUNCTION:
                    results = self._value_of(found)
                    return _joined(v.part(0) if _is(v, Op.GENERATOR) else (v,) for v in results)
        return ()

    # Types and their members.

    def _inherited(self, instance: Instance, name: str) -> Values:
        """Return a member from the nearest of a type and its bases that has it."""
        lineage = self._lineage(instance)[instance.is_super :]
        receiver = (replace(instance, is_super=False),)
        for base in (each for each in lineage if isinstance(each, Instance)):
            if found := self._own_members(base.type, name, Context(receiver, _arguments(base))):
                return found
        others = (
            self._underlying(each) if isinstance(each, Instance) else (each,) for each in lineage
        )
        return _joined(self.member(value, name) for values in others for value in values)

    def _own_members(self, owner: Named, name: str, context: Context) -> Values:
        """Return the members that are defined in a type, or elsewhere as `Type.name`."""
        file, symbol = owner.file, f"{owner.definition.symbol}.{name}"
        numbers = file.by_symbol.get(symbol, [])
        if owner.definition.is_local:  # tests often give many classes one name
            numbers = [n for n in numbers if file.definitions[n].parent in (owner.number, None)]
        found = [Named(file, number, context) for number in numbers]
        for path in self.family(file.path).neighbours(file, name):
            other = self.files.at(path)
            found += [Named(other, number, context) for number in other.by_symbol.get(symbol, ())]
        # A method that a test or a cache assigns over is still that method.
        return tuple([v for v in found if not v.definition.is_value] or found)

    def _lineage(self, instance: Instance) -> Values:
        """Return an instance as each of its types in turn, a shared base after all its heirs."""

        def walk(value: Value, depth: int) -> Iterator[Value]:
            yield value
            if isinstance(value, Instance) and depth < _DEEPEST:
                context = Context((), _arguments(value))
                for base in value.type.definition.bases:
                    for each in self._read(self.evaluate(base, value.type.file, context)):
                        yield from walk(each, depth + 1)

        def work_out() -> Values:
            last: dict[Hashable, Value] = {}
            for count, value in enumerate(walk(instance, 0)):
                key = (value.type.file, value.type.number) if isinstance(value, Instance) else value
                if count and key == (instance.type.file, instance.type.number):
                    continue
                last[key] = last.pop(key, value)
                if count > _MOST_BASES:
                    break
            return tuple(last.values())

        return self._once(("lineage", instance), work_out)

    def _underlying(self, instance: Instance) -> Values:
        """Return what a type stands for, such as the list behind `type Users []User`."""
        return self._value_of(replace(instance.type, context=Context((), _arguments(instance))))

    def _instance(self, type: Value, arguments: tuple[Values, ...]) -> Values:
        if not isinstance(type, Named):
            return (type,) if not isinstance(type, Module) else ()
        is_type = type.definition.kind in _TYPES
        return (Instance(Named(type.file, type.number), arguments),) if is_type else ()

    # Functions and collections.

    def _result(self, function: Value, arguments: tuple[Values, ...]) -> Values:
        """Return what a call gives."""
        match function:
            case Builtin():
                return function.part(0) if function.op == Op.FUNCTION else ()
            case Module():
                defaults = self._read(self._exported(function, DEFAULT))
                return _joined(self._result(v, arguments) for v in defaults if v != function)
            case Instance():
                called = self._read(self.member(function, "__call__")) + self._shapes(function)
                return _joined(self._result(v, ()) for v in called if not isinstance(v, Instance))
        definition = function.definition
        if definition.kind in _TYPES:
            return self._instance(function, arguments)
        given = (
            *function.context.arguments,
            *zip(definition.type_parameters, arguments, strict=False),
        )
        return self._value_of(replace(function, context=Context(function.context.receiver, given)))

    def _inside(self, op: Op, value: Value, position: int, file: SourceFile) -> Values:
        """Return a part of a collection, a promise or a function's signature."""
        if op == Op.ARGUMENT and isinstance(value, Named):
            return self._parameter(value, position)
        if op == Op.AWAITED:
            return value.part(0) if _is(value, Op.PROMISE) else (value,)
        if isinstance(value, Instance):
            method = {Op.ITEM: "__getitem__", Op.NTH: "__getitem__", Op.EACH: "__iter__"}.get(op)
            called = self._read(self.member(value, method)) if method else ()
            results = _joined(self._result(v, ()) for v in called if isinstance(v, Named))
            if results and op != Op.EACH:
                return results
            shapes = [v for v in results + self._shapes(value) if isinstance(v, Builtin)]
            return _joined(self._inside(op, shape, position, file) for shape in shapes)
        if not isinstance(value, Builtin):
            return ()
        if op == Op.ARGUMENT:
            return value.part(position + 1) if value.op == Op.FUNCTION else ()
        if op == Op.NTH and value.op == Op.TUPLE:
            return value.part(position)
        if value.op == Op.MAP and op == Op.EACH:
            is_python = isinstance(self.family(file.path), PythonModules)
            return value.part(0) if is_python else (Builtin(Op.TUPLE, value.parts),)
        if op == Op.KEY:
            return value.part(0) if value.op == Op.MAP else FOREIGN
        return builtins.elements(value)

    def _parameter(self, function: Named, position: int) -> Values:
        """Return the declared type of a function's parameter, or of a class's constructor's."""
        if function.definition.kind in _TYPES:
            made = _joined(self.member(function, name) for name in CONSTRUCTORS[:2])
            return _joined(self._parameter(v, position) for v in made if isinstance(v, Named))
        declared = function.definition.parameters[position : position + 1]
        return _joined(
            self._read(self.evaluate(e, function.file, function.context)) for e in declared
        )

    def _shapes(self, instance: Instance) -> Values:
        """Return the lists, maps and functions that a type is an alias or an heir of."""

        def work_out() -> Values:
            found: list[Value] = []
            for each in self._lineage(instance):
                for value in self._underlying(each) if isinstance(each, Instance) else (each,):
                    found += self._shapes(value) if isinstance(value, Instance) else [value]
            return tuple(found[:_MOST_VALUES])

        return self._once(("shapes", instance), work_out)

    def _read(self, values: Values) -> Values:
        """Replace each variable, field and property with what it holds."""
        if not any(isinstance(v, Named) and v.definition.kind in _READ_AT_ONCE for v in values):
            return values
        return _joined(
            self._value_of(v)
            if isinstance(v, Named) and v.definition.kind in _READ_AT_ONCE
            else (v,)
            for v in values
        )

    def _value_of(self, named: Named) -> Values:
        """Return a variable's value, a function's result, or what a type stands for."""
        expression = named.definition.value
        if not expression:
            return ()
        return self._once(
            named, lambda: self._read(self.evaluate(expression, named.file, named.context))
        )

    def _once(self, key: Hashable, work_out: Callable[[], Values]) -> Values:
        """Work something out once, and give nothing where it depends on itself or goes too deep.

        A result that was cut short is not remembered, so no answer depends on earlier questions.
        """
        if (known := self._known.get(key)) is not None:
            return known
        if key in self._open or len(self._open) >= _DEEPEST:
            self._cuts += 1
            return ()
        cuts = self._cuts
        self._open.add(key)
        try:
            found = work_out()
        finally:
            self._open.remove(key)
        if cuts == self._cuts:
            self._known[key] = found
        return found


def _arguments(instance: Instance) -> tuple[tuple[str, Values], ...]:
    """Pair a type's parameters with the arguments that an instance has."""
    return tuple(zip(instance.type.definition.type_parameters, instance.arguments, strict=False))


def _is(value: Value, op: Op) -> TypeGuard[Builtin]:
    return isinstance(value, Builtin) and value.op == op


def _joined(several: Iterable[Values]) -> Values:
    """Return the distinct values among several results."""
    filled = [values for values in several if values]
    if len(filled) == 1:
        return filled[0]
    return tuple(dict.fromkeys(value for values in filled for value in values))[:_MOST_VALUES]
