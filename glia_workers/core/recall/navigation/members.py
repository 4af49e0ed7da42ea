"""The members of types: their own, those of their bases, and those of what they stand for."""

from collections.abc import Hashable
from dataclasses import replace
from typing import TYPE_CHECKING

from glia_workers.core.model.symbols import ANONYMOUS, Kind, Op
from glia_workers.core.recall.navigation.values import (
    TYPES,
    Context,
    Instance,
    Named,
    Value,
    Values,
    is_builtin,
    joined,
)

if TYPE_CHECKING:
    from glia_workers.core.recall.navigation.resolver import Resolver

_MOST_BASES = 100


class Members:
    """Looks up members through inheritance and aliases."""

    def __init__(self, resolver: "Resolver") -> None:
        self._resolver, self._once = resolver, resolver.memo.once

    def of(self, instance: Instance, name: str) -> Values:
        """Return a member from the nearest of a type and its bases that has it."""
        return self._once((instance, name), lambda: self._inherited(instance, name))

    def lineage(self, instance: Instance) -> Values:
        """Return an instance as each of its types in turn, a shared base after all its heirs."""
        return self._once(("lineage", instance), lambda: self._lineage(instance))

    def shapes(self, instance: Instance) -> Values:
        """Return the lists, maps and functions that a type is an alias or an heir of."""

        def work_out() -> Values:
            behind = self._behind(self.lineage(instance))
            return joined(self.shapes(v) if isinstance(v, Instance) else (v,) for v in behind)

        return self._once(("shapes", instance), work_out)

    def as_type(self, value: Value, wanted: Instance) -> Instance | None:
        """Return a value as an instance of another's type, if it is of that type or an heir."""
        for each in self.lineage(value) if isinstance(value, Instance) else ():
            if isinstance(each, Instance) and each.type.key == wanted.type.key:
                return each
        return None

    def narrowed(self, values: Values, outcome: Values, is_true: bool) -> Values:
        """Return what remains of values where a test of their type has an outcome."""
        tested = joined(each.part(0) for each in outcome if is_builtin(each, Op.PREDICATE))
        types = [each for each in self._unaliased(tested) if isinstance(each, Instance)]
        if not types:
            return joined([values, tested]) if is_true else values
        known = self._unaliased(values)
        passing = tuple(v for v in known if any(self.as_type(v, type) for type in types))
        if not is_true:
            return tuple(value for value in known if value not in passing)
        others = (type for type in types if not any(self.as_type(v, type) for v in passing))
        return joined([passing, tuple(others)])

    def _unaliased(self, values: Values) -> Values:
        """Replace each alias of a union with that union's types."""
        found = []
        for value in values:
            is_alias = isinstance(value, Instance) and value.type.definition.kind == Kind.TYPE
            behind = self._behind((value,)) if is_alias else ()
            is_union = behind and all(isinstance(each, Instance) for each in behind)
            found.append(behind if is_union else (value,))
        return joined(found)

    def _inherited(self, instance: Instance, name: str) -> Values:
        lineage = self.lineage(instance)[instance.is_super :]
        if instance.type.definition.kind == Kind.NAMESPACE:  # an object is of its declared type
            lineage = lineage[1:] + lineage[:1]
        receiver = (replace(instance, is_super=False),)
        untyped: Values = ()  # a field that says nothing of its value, which a base may declare
        for base in lineage:
            if isinstance(base, Instance):
                found = self._own(base.type, name, Context(receiver, base.type_arguments))
                if any(not each.definition.is_value for each in found):
                    return untyped or found
                if any(map(self._resolver.value_of, found)):
                    return found
                untyped = untyped or found
        behind = self._behind(lineage)
        return untyped or joined(self._resolver.member(value, name) for value in behind)

    def _own(self, owner: Named, name: str, context: Context) -> tuple[Named, ...]:
        """Return the members that are defined in a type, or elsewhere as `Type.name`."""
        file, definition = owner.file, owner.definition
        symbol = f"{definition.symbol}.".removesuffix(f"{ANONYMOUS}.") + name
        found = [Named(file, n, context) for n in file.by_symbol.get(symbol, ()) if _has(owner, n)]
        if not definition.is_local:
            for path in self._resolver.family(file.path).neighbours(file, name):
                other = self._resolver.files.at(path)
                found += [Named(other, n, context) for n in other.by_symbol.get(symbol, ())]
        # A method that a test or a cache assigns over is still that method.
        return tuple([v for v in found if not v.definition.is_value] or found)

    def _lineage(self, instance: Instance) -> Values:
        context = Context((), instance.type_arguments)
        found: dict[Hashable, Value] = {}
        for file, expression in self._resolver.lookup.bases(instance.type):
            for base in self._resolver.read(self._resolver.evaluate(expression, file, context)):
                for each in self.lineage(base) if isinstance(base, Instance) else (base,):
                    key = each.type.key if isinstance(each, Instance) else each
                    found[key] = found.pop(key, each)
        found.pop(instance.type.key, None)
        return (instance, *found.values())[:_MOST_BASES]

    def _behind(self, lineage: Values) -> Values:
        """Return what types stand for, such as the list behind `type Users []User`."""
        found: list[Values] = []
        for each in lineage:
            if not isinstance(each, Instance):
                found.append((each,))
            elif each.type.definition.kind != Kind.FUNCTION or each.type.definition.is_wrapped:
                context = Context(each.type.context.receiver, each.type_arguments)
                found.append(self._resolver.value_of(replace(each.type, context=context)))
        return joined(found)


def _has(owner: Named, number: int) -> bool:
    """Return whether a definition whose symbol starts with an owner's is a member of that owner."""
    definitions = owner.file.definitions
    member, own = definitions[number], owner.definition
    if member.parent is None or member.parent == own.parent:  # added to it from outside
        return own.name != ANONYMOUS
    parent = definitions[member.parent]
    if member.parent == owner.number:
        return member.is_value or parent.kind in (*TYPES, Kind.NAMESPACE)
    # Declarations of one name merge, but tests often give many local classes one name.
    is_merged = parent.symbol == own.symbol and not own.is_local and own.name != ANONYMOUS
    return is_merged and parent.kind in (*TYPES, Kind.NAMESPACE)
