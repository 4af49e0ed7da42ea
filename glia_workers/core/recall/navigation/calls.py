"""What calling a function gives and takes, by its overloads and its arguments' types."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from glia_workers.core.model.symbols import DEFAULT, Kind, Op
from glia_workers.core.recall.navigation import builtins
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

if TYPE_CHECKING:
    from glia_workers.core.recall.navigation.resolver import Resolver


class Calls:
    """Works out the results and parameters of whatever can be called."""

    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver

    def result(self, functions: Values, types: tuple[Values, ...] = ()) -> Values:
        """Return what a call gives. `types` are its explicit type arguments."""
        return self._agreed(self._callable(functions), lambda each: self._result(each, types))

    def parameter(self, functions: Values, position: int) -> Values:
        """Return the declared type of a function's parameter, or of a class's constructor's."""
        return self._agreed(self._callable(functions), lambda each: self._parameter(each, position))

    def given(self, functions: Values, arguments: Sequence[Values]) -> Values:
        """Return the overloads that take these arguments, with the types that those imply."""
        found: list[Value] = []
        for overloads in _overloads(self._callable(functions)):
            fitting = [each for each in overloads if _takes(each, len(arguments))] or overloads
            found += [self._inferred(f, arguments) if isinstance(f, Named) else f for f in fitting]
        return tuple(found)

    def _callable(self, values: Values) -> Values:
        """Replace each module and instance with the function that calling it runs."""
        if not any(isinstance(value, Module | Instance) for value in values):
            return values
        resolver, found = self._resolver, []
        for value in values:
            inner: Values = (value,)
            if isinstance(value, Module):
                inner = resolver.read(resolver.names.exported(value, DEFAULT))
            elif isinstance(value, Instance):
                inner = resolver.read(resolver.member(value, "__call__"))
                inner += resolver.members.shapes(value)
            found += [each for each in inner if isinstance(each, Named | Builtin)]
        return tuple(found)

    def _agreed(self, functions: Values, work_out: Callable[[Value], Values]) -> Values:
        """Join what several functions say. Overloads that name unrelated types say nothing."""
        found = []
        for overloads in _overloads(functions):
            answers = [answer for answer in map(work_out, overloads) if answer]
            first, *others = [answer for answer in answers if any(_instances(answer))] or [()]
            if all(self._is_related(each, first) for other in others for each in _instances(other)):
                found.append(first or joined(answers))
        return joined(found)

    def _is_related(self, instance: Instance, values: Values) -> bool:
        as_type = self._resolver.members.as_type
        return any(as_type(instance, v) or as_type(v, instance) for v in _instances(values))

    def _result(self, function: Value, types: tuple[Values, ...]) -> Values:
        if not isinstance(function, Named):
            return function.part(0) if is_builtin(function, Op.FUNCTION) else ()
        definition, context = function.definition, function.context
        if definition.kind in TYPES:
            inferred = dict(context.arguments)
            types = types or tuple(inferred.get(name, ()) for name in definition.type_parameters)
            return (instance_of(function, types),)
        if definition.kind == Kind.NAMESPACE:
            return ()
        if definition.symbol in function.file.owners and definition.name[:1].isupper():
            return (instance_of(function, ()),)  # a constructor, in the older style of JavaScript
        unfilled = dict.fromkeys(definition.type_parameters, ())
        explicit = zip(definition.type_parameters, bounded(types), strict=False)
        arguments = {**unfilled, **dict(context.arguments), **dict(explicit)}
        context = Context(context.receiver, tuple(arguments.items()))
        return self._resolver.value_of(replace(function, context=context))

    def _parameter(self, function: Value, position: int) -> Values:
        if not isinstance(function, Named):
            return function.part(position + 1) if is_builtin(function, Op.FUNCTION) else ()
        resolver = self._resolver
        if function.definition.kind not in TYPES:
            declared = function.definition.parameters[position : position + 1]
            found = (resolver.evaluate(each, function.file, function.context) for each in declared)
            return resolver.read(joined(found))
        instance = self._result(function, ())[0]
        names = resolver.family(function.file.path).constructors
        constructors = joined(resolver.member(instance, name) for name in names)
        methods = tuple(
            c for c in constructors if isinstance(c, Named) and c.definition.kind == Kind.METHOD
        )
        return self._agreed(methods, lambda each: self._parameter(each, position))

    def _inferred(self, function: Named, arguments: Sequence[Values]) -> Named:
        """Return a function with the type parameters that its arguments fill."""
        arguments = bounded(tuple(arguments))
        known = {name: values for name, values in function.context.arguments if values}
        unfilled = [name for name in function.definition.type_parameters if name not in known]
        if unfilled:
            blanks = {name: (Builtin(Op.TYPE_PARAMETER, (), (name,)),) for name in unfilled}
            blank = _with_arguments(function, known | blanks)
            for position, argument in enumerate(arguments):
                if argument:
                    self._match(self._parameter(blank, position), argument, known)
        if not function.definition.parameters:  # each untyped one is a type parameter of its own
            known |= {f"{function.number}#{n}": each for n, each in enumerate(arguments) if each}
        return _with_arguments(function, known)

    def _match(self, declared: Values, passed: Values, known: dict[str, Values]) -> None:
        """Fill the blanks in a declared type from what is passed for it."""
        if not passed or not self._resolver.memo.has_steps():
            return
        # In `T | list[T]`, the list says more.
        for each in sorted(declared, key=lambda value: is_builtin(value, Op.TYPE_PARAMETER)):
            if isinstance(each, Instance):
                for same in filter(None, (self._resolver.members.as_type(v, each) for v in passed)):
                    for blank, filled in zip(each.arguments, same.arguments, strict=False):
                        self._match(blank, filled, known)
                if each.type.definition.kind != Kind.CLASS:  # such as `Constructor<T>`
                    self._match(self._resolver.members.shapes(each), passed, known)
            elif is_builtin(each, Op.TYPE_PARAMETER):
                known.setdefault(each.names[0], passed)
            elif is_builtin(each, Op.FUNCTION) or is_builtin(each, Op.CLASS):
                self._match(each.part(0), self.result(passed), known)
            elif isinstance(each, Builtin):
                held = joined(builtins.elements(v) for v in passed if is_builtin(v, each.op))
                self._match(builtins.elements(each), held, known)


def _overloads(functions: Values) -> list[list[Value]]:
    """Group functions by definition. Overloads hide the implementation that follows them."""
    groups: dict[Hashable, list[Value]] = {}
    for each in functions:
        key: Hashable = each
        if isinstance(each, Named):
            key = (each.file, each.definition.symbol, each.context.receiver)
        groups.setdefault(key, []).append(each)
    return [
        [each for each in group if isinstance(each, Named) and each.definition.arity] or group
        for group in groups.values()
    ]


def _takes(function: Value, count: int) -> bool:
    arity = function.definition.arity if isinstance(function, Named) else None
    return arity is None or arity[0] <= count <= arity[1]


def _instances(values: Values) -> Iterator[Instance]:
    """Yield the instances among values, and those inside lists, promises and the like."""
    for value in values:
        if isinstance(value, Instance):
            yield value
        elif isinstance(value, Builtin):
            yield from (each for part in value.parts for each in _instances(part))


def _with_arguments(function: Named, arguments: dict[str, Values]) -> Named:
    return replace(function, context=Context(function.context.receiver, tuple(arguments.items())))
