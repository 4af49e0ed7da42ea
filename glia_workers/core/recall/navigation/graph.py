"""What navigation answers: who calls a definition, what it calls, and what extends it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from glia_workers.core.model.glyph import Role
from glia_workers.core.model.symbols import (
    ANONYMOUS,
    DEFAULT,
    EXPORT,
    PACKAGE,
    ROOT,
    Definition,
    Kind,
    Op,
    Use,
)
from glia_workers.core.recall.navigation.files import Files, SourceFile
from glia_workers.core.recall.navigation.modules import GoModules
from glia_workers.core.recall.navigation.resolver import Resolver
from glia_workers.core.recall.navigation.values import Instance, Named, Values
from glia_workers.core.store.code_index.store import IndexSnapshot

_MOST_ALIASES = 50  # other names that one definition is looked for under


@dataclass(frozen=True, slots=True)
class Symbol:
    """A definition, named as hits name it."""

    source: str
    symbol: str
    kind: str  # function, method, property, class, interface, type, namespace, variable or field
    lines: list[int]  # the first and the last, counted from 1
    signature: str


@dataclass(frozen=True, slots=True)
class Caller:
    """One place that calls or uses a definition, or imports a file."""

    source: str
    line: int  # of the name
    symbol: str | None  # the definition around it; None at the top of the file
    certain: bool  # False if only the name matches, or if it calls a method that this overrides
    in_test: bool


class Callee(NamedTuple):
    """A definition of the project that another calls, and the first line on which it does."""

    target: Symbol
    line: int


def graph_of(index: IndexSnapshot) -> "Graph":
    """Return the graph of a snapshot. It is kept, with what it has worked out, until a write."""
    version, kept = (index.epoch, index.revision), index.cache.graph
    if not isinstance(kept, Graph) or kept.version != version:
        earlier = kept.files if isinstance(kept, Graph) and kept.version[0] == index.epoch else None
        index.cache.graph = kept = Graph(version, Files(index, earlier))
    kept.files.index = index
    return kept


class Graph:
    """The definitions and references of one revision of the code index."""

    def __init__(self, version: tuple[str, int], files: Files) -> None:
        self.version, self.files = version, files
        self._resolver = Resolver(files)

    def find(self, name: str, path: str | None = None) -> list[Symbol]:
        """Return the definitions that have this symbol, or else those whose symbols end in it."""
        last = name.rpartition(".")[2]
        paths = [p for p in self.files.defining(last) if path in (None, p)]
        found = [
            symbol
            for file in map(self.files.at, paths)
            for full in file.by_symbol
            if full == name or full.endswith(f".{name}")
            if (symbol := _symbol(file, full))
        ]
        return [each for each in found if each.symbol == name and path] or found

    def definition(self, path: str, symbol: str) -> Symbol | None:
        """Return the definition that has exactly this symbol in an indexed file, if any."""
        return _symbol(self.files.at(path), symbol)

    def outline(self, path: str) -> list[Symbol]:
        """Return a file's definitions in order, without those that are inside functions."""
        file = self.files.at(path)
        symbols = dict.fromkeys(each.symbol for each in file.definitions if not each.is_local)
        found = filter(None, (_symbol(file, symbol) for symbol in symbols))
        return sorted(found, key=lambda each: each.lines[0])

    def members(self, owner: Symbol) -> list[Symbol]:
        """Return what is defined directly in a definition, and its methods in other files."""
        file, start = self.files.at(owner.source), f"{owner.symbol}."
        found = [
            _symbol(other, symbol)
            for other in (file, *self._resolver.family(file.path).companions(file))
            for symbol in other.by_symbol
            if symbol.startswith(start) and "." not in symbol.removeprefix(start)
        ]
        return sorted(
            filter(None, found), key=lambda m: (m.source != owner.source, m.source, m.lines)
        )

    def references(self, target: Symbol, use: Use) -> list[Caller]:
        """Return every place that uses a definition in one way, in the order of paths and lines."""
        file, (owner, _, name) = self.files.at(target.source), target.symbol.rpartition(".")
        found = list(self._references(file, target.symbol, use))
        constructors = self._resolver.family(file.path).constructors
        has_owners_name = bool(constructors) and name == owner.rpartition(".")[2]
        if use is Use.CALL and owner and (name in constructors or has_owners_name):
            found += self._references(file, owner, use)  # constructing the class calls it
        return sorted(found, key=lambda each: (each.source, each.line, not each.certain))

    def callees(self, caller: Symbol) -> list[Callee]:
        """Return the project's definitions that a definition certainly calls, in that order."""
        file, (first, last) = self.files.at(caller.source), caller.lines
        sites = [
            (min(inside), expression)
            for row in self.files.index.symbols.references(file.row)
            if row.use != Use.INHERIT
            for expression, lines in row.sites
            if (inside := [line for line in lines if first <= line <= last])
        ]
        found: dict[tuple[str, str], Callee] = {}
        for line, expression in sorted(sites, key=lambda site: site[0]):
            for meant in _definitions(self._resolver.meanings(file, expression)):
                symbol = _symbol(meant.file, meant.definition.symbol)
                if symbol and not meant.definition.is_value:
                    found.setdefault((symbol.source, symbol.symbol), Callee(symbol, line))
        return list(found.values())

    def bases(self, type: Symbol) -> list[Symbol]:
        """Return the project's types that a type extends or implements, nearest first."""
        found = (self._resolver.bases(each) for each in self._named(type))
        symbols = (_symbol(base.file, base.definition.symbol) for bases in found for base in bases)
        return list({(s.source, s.symbol): s for s in symbols if s}.values())

    def subtypes(self, base: Symbol) -> list[Symbol]:
        """Return the types that extend or implement a type, or the overrides of a method."""
        owner, _, name = base.symbol.rpartition(".")
        if base.kind in (Kind.METHOD, Kind.PROPERTY):
            types = self.find(owner, base.source)[:1]
            heirs = [heir for type in types for heir in self.subtypes(type)]
            return [
                m for heir in heirs for m in self.members(heir) if m.symbol.endswith(f".{name}")
            ]
        found, waiting = {(base.source, base.symbol): base}, [base]
        while waiting:
            for heir in self._direct_heirs(waiting.pop(0)):
                if found.setdefault((heir.source, heir.symbol), heir) is heir:
                    waiting.append(heir)
        return list(found.values())[1:]

    def importers(self, path: str) -> list[Caller]:
        """Return the first place in each other file that imports a file."""
        tables, family = self.files.index.symbols, self._resolver.family(path)
        stems = family.stems(path)
        rows = [
            row
            for stem in stems
            for row in tables.imports_of_stem(stem) + tables.imports_of_member(stem)
        ]
        found: dict[str, int] = {}
        for row, each in rows:
            importer = self.files.path_of(row)
            if each.module and importer != path and self._resolver.family(importer) is family:
                paths = self._resolver.find_module(importer, each.module) or []
                inner = family.submodule(tuple(paths), each.member) if each.member else []
                if path in (inner or paths):
                    found[importer] = min(each.line, found.get(importer, each.line))
        return [
            Caller(at, line, None, True, self.is_test(at)) for at, line in sorted(found.items())
        ]

    def imports(self, path: str) -> list[str]:
        """Return the project's files that a file imports."""
        found = []
        for each in self.files.at(path).imports:
            if each.module and not each.name.startswith((ROOT, PACKAGE)):
                paths = self._resolver.find_module(path, each.module) or []
                family = self._resolver.family(path)
                found += (each.member and family.submodule(tuple(paths), each.member)) or paths
        return [p for p in dict.fromkeys(found) if p in self.files.by_path and p != path]

    def is_test(self, path: str) -> bool:
        return self.files.by_path[path].state.role == Role.TEST

    def _named(self, symbol: Symbol) -> list[Named]:
        file = self.files.at(symbol.source)
        return [Named(file, number) for number in file.by_symbol.get(symbol.symbol, ())]

    def _references(self, home: SourceFile, symbol: str, use: Use) -> Iterator[Caller]:
        """Yield the uses of a definition, under its own name and those that imports give it."""
        own, family = symbol.rpartition(".")[2], self._resolver.family(home.path)
        overridden = self._overridden(home, symbol) if use is Use.CALL else set()
        for name in self._names(home, symbol):
            for row in self.files.index.symbols.references_to(name):
                path = self.files.path_of(row.file)
                if row.use != use or self._resolver.family(path) is not family:
                    continue
                file = self.files.at(path)
                for expression, lines in row.sites:
                    meanings = self._resolver.meanings(file, expression)
                    meant = _places(_definitions(meanings, use))
                    certain = (home.path, symbol) in meant
                    may_be = bool(meant & overridden) or self._may_hold(meanings, home, symbol)
                    for line in lines if certain or (may_be and name == own) else ():
                        around = file.around(line)
                        inside = around.symbol if around else None
                        yield Caller(path, line, inside, certain, self.is_test(path))

    def _may_hold(self, meanings: Values, home: SourceFile, symbol: str) -> bool:
        """Return whether a reference is unknown, or a variable that may hold a definition."""
        if not meanings:
            return True
        if not any(each.definition.is_value for each in _definitions(meanings)):
            return False
        held = _definitions(self._resolver.held(meanings))
        return not held or (home.path, symbol) in _places(held)

    def _names(self, home: SourceFile, symbol: str) -> list[str]:
        """Return a definition's last name, and the others that imports and exports may give it."""
        names, tables = [symbol.rpartition(".")[2]], self.files.index.symbols
        if symbol == "module.exports":
            names = [DEFAULT]
        elif "." in symbol:
            return names
        homes = [home.path]  # the files that give it out as their default
        for name in names:
            rows = tables.imports_of_member(name) if name != DEFAULT else []
            for path in homes if name == DEFAULT else ():
                stems = self._resolver.family(path).stems(path)
                found = (row for stem in stems for row in tables.imports_of_stem(stem))
                rows += [(file, each) for file, each in found if each.member in (DEFAULT, None)]
            for row, each in rows:
                alias = each.name.removeprefix(EXPORT).strip("()")
                if alias == name or len(names) > _MOST_ALIASES:
                    continue
                file = self.files.at(self.files.path_of(row))
                imported = (Op.IMPORTED, each.module, each.member)
                meant = _definitions(self._resolver.meanings(file, imported))
                if (home.path, symbol) in _places(meant):
                    homes += [file.path] if alias == DEFAULT else []
                    names += [alias] if alias not in names else []
        return names

    def _overridden(self, file: SourceFile, symbol: str) -> set[tuple[str, str]]:
        """Return the methods of bases and interfaces whose calls may end up in a method."""
        owner, _, name = symbol.rpartition(".")
        if not owner:
            return set()
        if isinstance(self._resolver.family(file.path), GoModules):  # any interface may fit
            others = map(self.files.at, self.files.defining(name))
            return {
                (other.path, each.symbol)
                for other in others
                for each in other.definitions
                if each.name == name and each.parent is not None
            }
        types = [Named(file, number) for number in file.by_symbol.get(owner, ())]
        for number in file.by_symbol.get(symbol, ()):
            types += self._resolver.lookup.owners(Named(file, number))
        bases = (base for type in types for base in self._resolver.bases(type))
        return {(base.file.path, f"{base.definition.symbol}.{name}") for base in bases}

    def _direct_heirs(self, base: Symbol) -> Iterator[Symbol]:
        for reference in self._references(self.files.at(base.source), base.symbol, Use.INHERIT):
            if reference.certain and reference.symbol:
                yield from filter(
                    None, [_symbol(self.files.at(reference.source), reference.symbol)]
                )
        if base.kind == Kind.INTERFACE and isinstance(
            self._resolver.family(base.source), GoModules
        ):
            yield from self._having_methods_of(base)

    def _having_methods_of(self, interface: Symbol) -> Iterator[Symbol]:
        """Yield the Go types that have a method for each of an interface's, by name."""
        declared = (
            member for type in (interface, *self.bases(interface)) for member in self.members(type)
        )
        names = [member.symbol.rpartition(".")[2] for member in declared]
        rarest = min(names, key=lambda name: len(self.files.defining(name)), default=None)
        for method in self.find(rarest) if rarest else ():
            owner = method.symbol.rpartition(".")[0]
            for type in _definitions(self._resolver.meanings(self.files.at(method.source), owner)):
                has_all = all(self._resolver.has_member(type, name) for name in names)
                if has_all and type.definition.kind != Kind.INTERFACE:
                    yield from filter(None, [_symbol(type.file, type.definition.symbol)])


def _definitions(values: Values, use: Use = Use.CALL) -> list[Named]:
    """Return the definitions among values. A base is recorded as an instance of its type."""
    if use is Use.INHERIT:
        return [value.type for value in values if isinstance(value, Instance)]
    return [value for value in values if isinstance(value, Named)]


def _places(definitions: list[Named]) -> set[tuple[str, str]]:
    """Return the path and the symbol of each definition."""
    return {(each.file.path, each.definition.symbol) for each in definitions}


def _symbol(file: SourceFile, symbol: str) -> Symbol | None:
    """Describe a definition. Overloads are one, and an export or a class with no name is none."""
    every = [file.definitions[number] for number in file.by_symbol.get(symbol, ())]
    if not every or symbol.startswith(EXPORT) or symbol.endswith(ANONYMOUS):
        return None
    every.sort(key=lambda each: each.kind != Kind.NAMESPACE)  # a type counts before its `impl`
    # The last of several is the implementation, but the first of a property's is its getter.
    bodies = [each for each in every if not each.is_value] or every[:1]
    main: Definition = bodies[0] if bodies[0].kind == Kind.PROPERTY else bodies[-1]
    return Symbol(file.path, symbol, main.kind, [main.first_line, main.last_line], main.signature)
