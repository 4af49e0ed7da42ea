"""Following `Op.LOOKUP`: a name among the classes, imports and namespaces that are in sight."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any, cast

from glia_workers.core.model import lookups
from glia_workers.core.model.symbols import ALL, Expression, Kind, Op
from glia_workers.core.recall.navigation import builtins
from glia_workers.core.recall.navigation.files import SourceFile
from glia_workers.core.recall.navigation.namespaces import Namespaces, is_extension, joined_name
from glia_workers.core.recall.navigation.values import (
    FOREIGN,
    TYPES,
    Builtin,
    Context,
    Instance,
    Named,
    Value,
    Values,
    instance_of,
    is_builtin,
    joined,
)

if TYPE_CHECKING:
    from glia_workers.core.recall.navigation.resolver import Resolver

_HAVE_MEMBERS = (*TYPES, Kind.NAMESPACE)
_WANTS_A_TYPE = (lookups.TYPE, lookups.BASE)
_UNWRAP = ("unwrap", "expect", "unwrap_or", "unwrap_or_default", "orElseThrow", "value")
_KEEP = ("clone", "as_ref", "as_mut", "iter_mut", "into_iter", "map_err", "context", "with_context")
_UNSURE: Values = (Builtin(Op.EITHER),)  # several definitions fit, so the search ends with none


class Lookup:
    """Finds names in the languages whose families are `Namespaces`."""

    def __init__(self, resolver: "Resolver") -> None:
        self._resolver, self._once = resolver, resolver.memo.once
        self._by_name: dict[tuple[Namespaces, str], list[Named]] = {}
        self._by_owner: dict[tuple[Namespaces, str], dict[str, list[Named]]] = {}

    def evaluate(self, operands: Sequence[Any], file: SourceFile, context: Context) -> Values:
        """Return what the operands of a lookup mean."""
        start, path, wanted, *arguments = operands

        def read(expression: Expression) -> Values:
            return self._resolver.read(self._resolver.evaluate(expression, file, context))

        if wanted == lookups.MACRO:
            macros = [v for v in self._every(file, path) if "macro_rules" in v.definition.signature]
            found = self._choose(file, macros) or FOREIGN
        elif start is None or isinstance(start, int):
            key = (file, start, path, wanted)
            found = self._once(key, lambda: self._in_sight(file, start, path, wanted))
        elif path:
            found = self._follow(file, read(start), path.split("."), wanted)
        else:  # the constructor of a type
            found = tuple(v.type if isinstance(v, Instance) else v for v in read(start))
        if found == _UNSURE:
            return ()
        if wanted in _WANTS_A_TYPE:
            filled = tuple(map(read, arguments))
            return tuple(instance_of(v, filled) if isinstance(v, Named) else v for v in found)
        return found + self._constructors(found) if wanted >= lookups.ANY_CALL else found

    def bases(self, type: Named) -> list[tuple[SourceFile, Expression]]:
        """Return the expressions for a type's bases, from all its parts, each with its file."""
        parts, family = [type], self._resolver.family(type.file.path)
        if isinstance(family, Namespaces):
            namesakes = self._every(type.file, type.definition.name)
            others = (v for v in namesakes if v.definition.bases and v.key != type.key)
            parts += [each for each in others if self._is_part(each, type)]
        return [(part.file, base) for part in parts for base in part.definition.bases]

    def owners(self, method: Named) -> list[Named]:
        """Return the types that a method is for, wherever they are defined."""
        if not isinstance(self._resolver.family(method.file.path), Namespaces):
            return []
        parent = _parent(method)
        extended = self._resolver.memo.ask(lambda: self._extended(method))
        return [parent] if parent else [v.type for v in extended if isinstance(v, Instance)]

    # Names with no receiver.

    def _in_sight(self, file: SourceFile, start: int | None, path: str, wanted: int) -> Values:
        """Return what a path means from inside a definition, or from the top of a file."""
        parts = path.lstrip(lookups.DOUBTFUL + lookups.ABSOLUTE).split(".")
        if path.startswith(lookups.ABSOLUTE):
            found = self._inside(file, "", parts, wanted)
        else:
            found = next(filter(None, self._attempts(file, start, parts, wanted)), ())
        if found and path.startswith(lookups.DOUBTFUL) and not parts[0][:1].isupper():
            owners = {v.definition.symbol for v in self._every(file, parts[0])}
            return found if len(owners) == 1 else ()
        if not found and not parts[1:] and wanted >= lookups.ANY_CALL:
            kinds = {each.definition.kind for each in self._every(file, parts[0])}
            return FOREIGN if kinds == {Kind.METHOD} and not self._family(file).sees_members else ()
        name = parts[-1] if wanted in _WANTS_A_TYPE else parts[-2] if parts[1:] else ""
        is_type = wanted in _WANTS_A_TYPE or (name[:1].isupper() and not name.isupper())
        if found or not is_type or any(_is_own(v) for v in self._every(file, name)):
            return found
        foreign = (Builtin(Op.FOREIGN, (), (name,)),)
        return (
            foreign if wanted in _WANTS_A_TYPE else self._follow(file, foreign, parts[-1:], wanted)
        )

    def _attempts(
        self, file: SourceFile, start: int | None, parts: list[str], wanted: int
    ) -> Iterator[Values]:
        """Yield what each scope makes of a path, from the innermost outwards."""
        family, first = self._family(file), parts[0]
        namespace = family.namespace(file, None if start is None else file.definitions[start])
        number = start
        while number is not None:
            around = Named(file, number)
            if wanted != lookups.BASE or number != start:
                yield self._as_member(around, parts, wanted)
            if family.sees_members or around.definition.kind not in TYPES:
                yield self._nested(around, parts, wanted)
            number = around.definition.parent
            if around.definition.kind in _HAVE_MEMBERS and not family.sees_outwards(first):
                break
        own = self._at(file, joined_name(namespace, first), _step(parts, wanted))
        if own := [each for each in own if each.file is file]:
            yield self._follow(file, tuple(own), parts[1:], wanted)
        if first in file.imported:
            yield self._imported(file, first, parts[1:], wanted, namespace) or self._unless(
                file, parts
            )
        namespaces = [namespace]
        while family.nests and "." in namespaces[-1]:
            namespaces.append(namespaces[-1].rpartition(".")[0])
        yield from (self._inside(file, each, parts, wanted) for each in namespaces)
        yield self._from_stars(file, parts, wanted, namespaces)
        for name in family.absolute(file.path, ".".join(parts)):
            yield self._inside(file, "", name.split("."), wanted)

    def _unless(self, file: SourceFile, parts: list[str]) -> Values:
        """End the search for an imported name that was not found, if it could go astray."""
        return _UNSURE if any(map(_is_own, self._every(file, parts[0]))) else ()

    def _as_member(self, around: Named, parts: list[str], wanted: int) -> Values:
        """Return what a path means as a member of the type that a definition is or extends."""
        family, definition = self._family(around.file), around.definition
        if not family.sees_members or not self._every(around.file, parts[0]):
            return ()
        if definition.kind in _HAVE_MEMBERS and not is_extension(definition):
            owners: Values = (Instance(around),)
        elif definition.kind in _HAVE_MEMBERS or family.sees_receiver:
            owners = self._extended(around)
        else:
            return ()
        step = _step(parts, wanted)
        found = joined(self._member(around.file, each, parts[0], step) for each in owners)
        return () if found == FOREIGN else self._follow(around.file, found, parts[1:], wanted)

    def _nested(self, around: Named, parts: list[str], wanted: int) -> Values:
        """Return what a path means among the definitions that are nested in one."""
        definition, family = around.definition, self._family(around.file)
        if is_extension(definition) and not family.sees_members:
            return ()
        inside = family.full_name(*around.key)
        if definition.kind in _HAVE_MEMBERS:
            return self._inside(around.file, inside, parts, wanted)
        local = self._at(around.file, joined_name(inside, parts[0]), _step(parts, wanted))
        found = tuple(v for v in local if (v.file, v.definition.parent) == around.key)
        return self._follow(around.file, found, parts[1:], wanted)

    def _imported(
        self, file: SourceFile, name: str, rest: list[str], wanted: int, namespace: str = ""
    ) -> Values:
        """Return what a path means that starts with an imported name."""
        family = self._family(file)
        paths = [p for each in file.imported[name] for p in family.absolute(file.path, each.module)]
        paths += [joined_name(namespace, path) for path in paths if family.nests]
        attempts = (self._inside(file, "", [*path.split("."), *rest], wanted) for path in paths)
        return next(filter(None, attempts), ())

    def _from_stars(
        self, file: SourceFile, parts: list[str], wanted: int, around: Sequence[str] = ()
    ) -> Values:
        """Return what a path means in the namespaces and types that a file imports whole."""
        family = self._family(file)
        stars = (each.module for each in file.imported.get(ALL, ()))
        names = [name for star in stars for name in family.absolute(file.path, star)]
        names += [joined_name(outer, name) for outer in around if family.nests for name in names]
        names += family.everywhere(file)
        found = (self._inside(file, name, parts, wanted) for name in names)
        different = set(filter(None, found))
        return _UNSURE if len(different) > 1 else next(iter(different), ())

    def _inside(self, file: SourceFile, namespace: str, parts: list[str], wanted: int) -> Values:
        """Return what a path means inside a namespace. Its first parts may be namespaces too."""
        family = self._family(file)
        for position, part in enumerate(parts):
            rest, module = parts[position + 1 :], family.module_file(namespace)
            namespace = joined_name(namespace, part)
            found = self._choose(file, self._at(file, namespace, _step(parts[position:], wanted)))
            if found := self._follow(file, found, rest, wanted):
                return found
            if family.module_file(namespace):
                continue
            if module and (found := self._passed_on(module, parts[position:], wanted)):
                return found
        return ()

    def _passed_on(self, module: SourceFile, parts: list[str], wanted: int) -> Values:
        """Return what a path means among the imports of a module, which may offer them in turn."""

        def work_out() -> Values:
            if parts[0] in module.imported:
                return self._imported(module, parts[0], parts[1:], wanted)
            return self._from_stars(module, parts, wanted)

        is_known = parts[0] in module.imported or self._every(module, parts[0])
        return self._once((module, ALL, *parts, wanted), work_out) if is_known else ()

    def _at(self, file: SourceFile, full_name: str, wanted: int) -> list[Named]:
        """Return the definitions of a full name that are of the sort that is wanted."""
        named = self._family(file).named(full_name.rpartition(".")[2])
        return [each for each in named.get(full_name, ()) if _fits(each, wanted)]

    def _choose(self, file: SourceFile, found: Sequence[Named]) -> Values:
        """Return the namesakes that a file means: its own, the only ones, or those it includes."""
        family = self._family(file)
        if found and self._are_parts(found):
            return tuple(found)
        if own := tuple(each for each in found if each.file is file):
            return own
        found = [each for each in found if not each.definition.is_local]
        if not found:
            return ()
        shared = [each for each in found if _is_shared(each, family)]
        if len({each.file for each in shared}) == 1:
            return tuple(shared)
        modules = (each.module for each in file.imports if not each.name)
        included = {p for m in modules for p in self._resolver.find_module(file.path, m) or ()}
        found = [each for each in found if each.file.path in included]
        return tuple(found) if len({each.file for each in found}) == 1 else _UNSURE

    def _are_parts(self, namesakes: Sequence[Named]) -> bool:
        """Return whether definitions of one full name are all the same class or module."""
        are_types = all(each.definition.kind in _HAVE_MEMBERS for each in namesakes)
        return are_types and self._family(namesakes[0].file).reopens

    # Members.

    def _follow(self, file: SourceFile, values: Values, names: list[str], wanted: int) -> Values:
        """Return the member of values that a path leads to."""
        for position, name in enumerate(names):
            if values == _UNSURE:
                break
            owners = self._resolver.read(values)
            # The project's own `List<T>` or `Box<T>` is not the library's.
            own = tuple(v for v in owners if not isinstance(v, Builtin))
            owners = own or tuple(v for v in owners if not is_builtin(v, Op.FOREIGN)) or owners
            step = _step(names[position:], wanted)
            values = joined(self._member(file, each, name, step) for each in owners)
        return values

    def _member(self, file: SourceFile, value: Value, name: str, wanted: int) -> Values:
        if isinstance(value, Named):
            if value.definition.kind not in _HAVE_MEMBERS:  # a method that is called by its name
                return self._follow(file, self._resolver.value_of(value), [name], wanted)
            value = Instance(value)
        if isinstance(value, Instance):
            key = (value, name, wanted)
            members = self._once(key, lambda: self._inherited(value.type.file, value, name, wanted))
            return members or ((Builtin(Op.FUNCTION, ((value,),)),) if name == "clone" else ())
        if not isinstance(value, Builtin):
            return ()
        added = self._members(file, name).get(value.names[0], ()) if value.names else ()
        if found := self._choose(file, [each for each in added if _is_added(each, wanted)]):
            return found
        if self._once((self._family(file), name, wanted), lambda: self._loose(file, name, wanted)):
            return ()
        if name in _KEEP or (name in _UNWRAP and value.op == Op.PROMISE):
            return (Builtin(Op.FUNCTION, ((value,) if name in _KEEP else value.part(0),)),)
        return builtins.member(value, name) if wanted >= lookups.ANY_CALL else ()

    def _loose(self, file: SourceFile, name: str, wanted: int) -> Values:
        """Return the members of a name that have been added to types other than our classes."""
        found = []
        for member in (each for each in self._every(file, name) if _is_added(each, wanted)):
            added = member if member.definition.bases else _parent(member) or member
            types = (v.type for v in self._extended(added) if isinstance(v, Instance))
            if not any(type.definition.kind == Kind.CLASS for type in types):
                found.append(member)
        return tuple(found)

    def _inherited(self, file: SourceFile, instance: Instance, name: str, wanted: int) -> Values:
        """Return a member from the nearest class that has it, or else from an interface."""
        members = self._members(file, name)
        lineage = self._resolver.members.lineage(instance)[instance.is_super :] if members else ()
        types = [each for each in lineage if isinstance(each, Instance)]
        if instance.type.definition.kind != Kind.INTERFACE:
            types.sort(key=lambda each: each.type.definition.kind == Kind.INTERFACE)
        for base in types:
            context = Context((replace(instance, is_super=False),), base.type_arguments)
            fitting = (v for v in members.get(base.type.definition.name, ()) if _fits(v, wanted))
            found = [replace(v, context=context) for v in fitting if self._belongs(v, base.type)]
            if found := [v for v in found if not v.definition.bases] or found:
                is_one = len({each.file for each in found}) == 1 or self._are_parts(found)
                return tuple(found) if is_one else _UNSURE
        if instance.type.definition.kind != Kind.TYPE:  # as in `class Outer::Inner { … }`
            inner = joined_name(self._family(file).full_name(*instance.type.key), name)
            types_in = [
                v for v in self._at(file, inner, wanted) if v.definition.kind in _HAVE_MEMBERS
            ]
            return self._choose(file, types_in)
        alias = replace(instance.type, context=Context((), instance.type_arguments))
        return self._follow(file, self._resolver.value_of(alias), [name], wanted)

    def _members(self, file: SourceFile, name: str) -> dict[str, list[Named]]:
        """Return the members that have a name, by the last name of the type that they are for."""
        key = (self._family(file), name)
        if key not in self._by_owner:
            found = self._by_owner[key] = defaultdict(list)
            for each in self._every(file, name):
                parent, bases = _parent(each), each.definition.bases
                if parent and parent.definition.kind in _HAVE_MEMBERS:
                    found[parent.definition.name].append(each)
                if each.definition.kind not in _HAVE_MEMBERS and bases:
                    found[_written(bases[0])].append(each)
        return self._by_owner[key]

    def _belongs(self, member: Named, type: Named) -> bool:
        parent = _parent(member)
        return bool(parent and self._is_part(parent, type)) or self._extends(member, type)

    def _is_part(self, part: Named, type: Named) -> bool:
        """Return whether a definition is a type, or adds to it."""
        if part.key == type.key or is_extension(part.definition):
            return part.key == type.key or self._extends(part, type)
        family = self._family(type.file)
        is_open = family.reopens and len(part.definition.type_parameters) == len(
            type.definition.type_parameters
        )
        return is_open and family.full_name(*part.key) == family.full_name(*type.key)

    def _extends(self, added: Named, type: Named) -> bool:
        return any(
            isinstance(v, Instance) and v.type.key == type.key for v in self._extended(added)
        )

    def _extended(self, added: Named) -> Values:
        """Return the type that an extension, or a function outside its class, is for."""
        definition = added.definition
        if definition.kind in _HAVE_MEMBERS:
            return self._resolver.value_of(added) if is_extension(definition) else ()
        found = (self._resolver.evaluate(base, added.file, Context()) for base in definition.bases)
        return self._resolver.read(joined(found))

    def _constructors(self, called: Values) -> Values:
        """Return the constructors, in other files, of the classes among what is called."""
        found = []
        for type in (v for v in called if isinstance(v, Named) and v.definition.kind in TYPES):
            own = type.definition.name
            for name in (own, *self._family(type.file).constructors):
                for each in self._members(type.file, name).get(own, ()):
                    if each.file is not type.file and self._belongs(each, type):
                        found.append(_parent(each) or each)
        return tuple(found)

    def _family(self, file: SourceFile) -> Namespaces:
        return cast(Namespaces, self._resolver.family(file.path))

    def _every(self, file: SourceFile, name: str) -> list[Named]:
        """Return the definitions that have a last name, in a file's family."""
        key = (self._family(file), name)
        if key not in self._by_name:
            self._by_name[key] = list(chain(*key[0].named(name).values()))
        return self._by_name[key]


def _step(parts: Sequence[str], wanted: int) -> int:
    """Return what is wanted of the first part of a path."""
    if len(parts) == 1:
        return wanted
    return lookups.TYPE if wanted in _WANTS_A_TYPE else lookups.VALUE


def _fits(named: Named, wanted: int) -> bool:
    """Return whether a definition is of the sort that is wanted, and takes a call's arguments."""
    definition = named.definition
    if definition.kind in _HAVE_MEMBERS:
        is_called = wanted >= lookups.ANY_CALL
        return not is_extension(definition) and not (is_called and definition.kind not in TYPES)
    if wanted in _WANTS_A_TYPE or definition.symbol.split(".")[-2:-1] == [definition.name]:
        return False  # a constructor is reached through its class
    if wanted == lookups.VALUE:
        return named.is_held or named.file.path.endswith(".rb")
    fewest, most = definition.arity or (wanted, wanted)
    is_macro = definition.signature.startswith("macro_rules")
    return not named.is_held and not is_macro and (wanted < 0 or fewest <= wanted <= most)


def _is_shared(named: Named, family: Namespaces) -> bool:
    """Return whether a file can use a definition without naming the file that it is in."""
    if named.definition.is_private:  # `static`
        return named.file.path.endswith(".h")
    return family.shares_functions or named.definition.kind != Kind.FUNCTION


def _parent(named: Named) -> Named | None:
    number = named.definition.parent
    return None if number is None else Named(named.file, number)


def _is_own(named: Named) -> bool:
    return not is_extension(named.definition)


def _is_added(member: Named, wanted: int) -> bool:
    """Return whether a member may have been added to a type from outside it."""
    parent = _parent(member)
    is_outside = bool(member.definition.bases) or bool(parent and is_extension(parent.definition))
    return is_outside and _fits(member, wanted)


def _written(type: Expression) -> str:
    """Return the last name of a type as it was written."""
    return type[2].rpartition(".")[2] if type and type[0] == Op.LOOKUP else ""
