"""The families of languages in which a definition is found by its full, dotted name."""

import posixpath
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from posixpath import basename, dirname, splitext

from glia_workers.core.model.symbols import AMBIENT, PACKAGE, Definition, Kind
from glia_workers.core.recall.navigation.files import Files, SourceFile
from glia_workers.core.recall.navigation.modules import Modules
from glia_workers.core.recall.navigation.values import TYPES, Named

_MOST_COMPANIONS = 100  # of the files that include a header, in which its methods are looked for


class Namespaces(Modules):
    """The rules of a language that we know nothing particular of. A subclass knows better."""

    sees_members = True  # a method can use its class's members by their bare names
    sees_receiver = False  # so can a function that is added to a class from outside
    shares_functions = False  # a function at the top of a file can be used in any other
    nests = False  # a namespace sees the names of those around it
    reopens = False  # several definitions of one class are parts of it

    def __init__(self, files: Files, family_of: Callable[[str], Modules]) -> None:
        super().__init__(files)
        self._family_of = family_of
        self._named: dict[str, dict[str, list[Named]]] = {}
        self._numbers: dict[SourceFile, dict[str, list[int]]] = {}
        self._headings: dict[SourceFile, list[tuple[int, str]]] = {}

    def named(self, name: str) -> dict[str, list[Named]]:
        """Return the family's definitions that have a last name, by their full names."""
        if name not in self._named:
            found = self._named[name] = defaultdict(list)
            for path in self.files.defining(name):
                if self._family_of(path) is self:
                    file = self.files.at(path)
                    for number in self._by_name(file).get(name, ()):
                        found[self.full_name(file, number)].append(Named(file, number))
        return self._named[name]

    def full_name(self, file: SourceFile, number: int) -> str:
        definition = file.definitions[number]
        return joined_name(self.namespace(file, definition), definition.symbol)

    def namespace(self, file: SourceFile, definition: Definition | None) -> str:
        """Return the namespace that a definition is in, or that the file's own code is in."""
        if file not in self._headings:
            declared = (each for each in file.imports if (each.member or "").startswith(PACKAGE))
            self._headings[file] = [(i.line, i.name.removeprefix(PACKAGE)) for i in declared]
        headings = self._headings[file]
        count = len(headings)
        if definition:
            count = bisect_right(headings, definition.line, key=lambda heading: heading[0])
        return headings[count - 1][1] if count else ""

    def sees_outwards(self, name: str) -> bool:
        """Return whether a name in a nested class may be a member of the class around that."""
        return True

    def absolute(self, importer: str, path: str) -> list[str]:
        """Return the full names that a path in an import may stand for."""
        return [path]

    def module_file(self, namespace: str) -> SourceFile | None:
        """Return the file whose imports are members of a namespace, if there is one."""
        return None

    def everywhere(self, file: SourceFile) -> list[str]:
        """Return the namespaces that are imported for every file of a file's project."""
        return []

    def find(self, importer: str, module: str) -> list[str] | None:
        return self._files_at(importer, module) or self._files_named(module) or None

    def companions(self, file: SourceFile) -> list[SourceFile]:
        names = {each.name for each in file.definitions if each.kind in TYPES}
        parts = (v for name in names for same in self.named(name).values() for v in same)
        namespaces = {self.namespace(file, each) for each in file.definitions}
        found = {
            part.file
            for part in parts
            if is_extension(part.definition)
            or (self.reopens and self.namespace(part.file, part.definition) in namespaces)
        }
        return list(found - {file})

    def stems(self, path: str) -> set[str]:
        file = self.files.at(path)
        names = {each.name for each in file.definitions if not each.is_local}
        namespaces = {self.namespace(file, each).rpartition(".")[2] for each in file.definitions}
        return {basename(path).partition(".")[0], splitext(path)[1][1:], *names, *namespaces} - {""}

    def _by_name(self, file: SourceFile) -> dict[str, list[int]]:
        """Return the positions of a file's definitions, by their last names."""
        if file not in self._numbers:
            self._numbers[file] = defaultdict(list)
            for number, definition in enumerate(file.definitions):
                self._numbers[file][definition.name].append(number)
        return self._numbers[file]

    def _files_at(self, importer: str, module: str) -> list[str]:
        """Return the file at a path from the importer's folder, or the only one that ends so."""
        suffixes = ("", *(self.suffixes or [splitext(importer)[1]]))
        for written in dict.fromkeys((module, module.replace(".", "/"))):
            for path in (written + suffix for suffix in suffixes):
                near = posixpath.normpath(posixpath.join(dirname(importer), path))
                if near in self.files.by_path:
                    return [near]
                ending = "/" + path.removeprefix("./").lstrip("/")
                same = self.files.by_name.get(basename(path), ())
                if len(found := [each for each in same if f"/{each}".endswith(ending)]) == 1:
                    return found
        return []

    def _files_named(self, name: str) -> list[str]:
        """Return the files that define a full name, or that are in the namespace of that name."""
        defined = self.named(name.rpartition(".")[2]).get(name, ())
        rows = self.files.index.symbols.imports_of_member(PACKAGE + name)
        paths = [each.file.path for each in defined] or [self.files.path_of(r) for r, _ in rows]
        return [path for path in dict.fromkeys(paths) if self._family_of(path) is self]


class Packages(Namespaces):
    """A family whose imports name definitions and namespaces, and never files."""

    shares_functions = True

    def find(self, importer: str, module: str) -> list[str] | None:
        return self._files_named(module)


class Jvm(Packages):
    """Java and Kotlin, which use each other's classes."""

    suffixes = (".java", ".kt", ".kts")
    constructors = ("constructor",)
    sees_receiver = True


class CSharp(Packages):
    """C#, with its partial classes and global imports."""

    suffixes = (".cs",)
    constructors = (".ctor",)  # they all have their class's name
    nests = reopens = True

    def everywhere(self, file: SourceFile) -> list[str]:
        return [name for folder, name in self._global_imports if file.path.startswith(folder)]

    @cached_property
    def _global_imports(self) -> list[tuple[str, str]]:
        """Each `global using`, after the folder of the project that it is taken to be for."""
        rows = self.files.index.symbols.imports_of_member(AMBIENT)
        found = ((self.files.path_of(row), each.module) for row, each in rows)
        return [
            (path.removesuffix(basename(path)).removesuffix("Properties/"), name)
            for path, name in found
            if path.endswith(".cs")
        ]


class Swift(Packages):
    """Swift, where the files of a module see each other with no import."""

    suffixes = (".swift",)
    constructors = ("init",)


class CFamily(Namespaces):
    """C and the languages that share its headers."""

    suffixes = tuple(".c .h .cc .cpp .cxx .c++ .hh .hpp .hxx .cu .cuh .m .mm".split())  # noqa: SIM905
    constructors = (".ctor",)  # they all have their class's name
    sees_receiver = shares_functions = nests = True

    def full_name(self, file: SourceFile, number: int) -> str:
        definition = file.definitions[number]
        is_macro = definition.signature.startswith("#")  # which knows nothing of namespaces
        return definition.name if is_macro else super().full_name(file, number)

    def companions(self, file: SourceFile) -> list[SourceFile]:
        name, tables = basename(file.path), self.files.index.symbols
        stem = splitext(name)[0]
        paths = [p for suffix in self.suffixes for p in self.files.by_name.get(stem + suffix, ())]
        rows = (row for last in name.split(".") for row in tables.imports_of_stem(last))
        paths += [self.files.path_of(row) for row, each in rows if basename(each.module) == name]
        others = [path for path in dict.fromkeys(paths) if path != file.path]
        return [self.files.at(path) for path in others[:_MOST_COMPANIONS]]


class Php(Namespaces):
    """PHP, where a member always has a receiver."""

    suffixes = (".php",)
    constructors = ("__construct",)
    sees_members = False
    shares_functions = True

    def find(self, importer: str, module: str) -> list[str] | None:
        is_file = module.endswith(".php")
        return self._files_at(importer, module) if is_file else self._files_named(module)


class Ruby(Namespaces):
    """Ruby, where any file may add to a class."""

    suffixes = (".rb", ".rake", ".gemspec")
    constructors = ("initialize",)
    shares_functions = reopens = True

    def sees_outwards(self, name: str) -> bool:
        return name[:1].isupper()  # a constant


class Rust(Namespaces):
    """Rust, where a file's path from its crate's `src` folder is its module."""

    suffixes = (".rs",)
    constructors = ()
    sees_members = False
    shares_functions = True

    def namespace(self, file: SourceFile, definition: Definition | None) -> str:
        return _rust_module(file.path)

    def absolute(self, importer: str, path: str) -> list[str]:
        own, parts = _rust_module(importer).split("."), path.split(".")
        if parts[0] == "crate":
            return [".".join([own[0], *parts[1:]])]
        if parts[0] not in ("self", "super"):
            crates = self._crates.get(parts[0], ())
            return [".".join([start, *parts[1:]]) for start in crates] + [".".join(own + parts)]
        while parts and parts[0] in ("self", "super"):
            own = own[:-1] if parts.pop(0) == "super" else own
        return [".".join(own + parts)]

    def module_file(self, namespace: str) -> SourceFile | None:
        return self.files.at(self._modules[namespace]) if namespace in self._modules else None

    def find(self, importer: str, module: str) -> list[str] | None:
        for name in self.absolute(importer, module):
            for each in (name, name.rpartition(".")[0]):  # a module, or one of its items
                if self._modules.get(each, importer) != importer:
                    return [self._modules[each]]
        return []

    def stems(self, path: str) -> set[str]:
        offered = {each.name for each in self.files.at(path).imports}
        return super().stems(path) | offered | {"super", "crate"}

    @cached_property
    def _modules(self) -> dict[str, str]:
        """Each module's file. Where a crate has both `main.rs` and `lib.rs`, it is the library."""
        paths = sorted((p for p in self.files.by_path if p.endswith(".rs")), reverse=True)
        return {_rust_module(path): path for path in paths}

    @cached_property
    def _crates(self) -> dict[str, list[str]]:
        """The root modules of the crates that have each name in their manifests."""
        found = defaultdict(list)
        for folder, name, _ in self._roots:
            if (root := posixpath.join(folder, "src/lib.rs")) in self.files.by_path:
                found[name].append(_rust_module(root))
        return found


class Shell(Namespaces):
    """Shell scripts, whose functions are all in one namespace."""

    suffixes = (".sh", ".bash", ".zsh", ".ksh", ".bats")
    shares_functions = True


class Sql(Namespaces):
    """SQL, whose functions are all in one namespace."""

    suffixes = (".sql",)
    shares_functions = True

    def neighbours(self, file: SourceFile, name: str) -> list[str]:
        paths = {each.file.path for each in self.named(name).get(name, ())}
        return list(paths) if len(paths) == 1 else []


class Elixir(Namespaces):
    """Elixir's modules and scripts."""

    suffixes = (".ex", ".exs")


class Scala(Namespaces):
    """Scala's sources and scripts."""

    suffixes = (".scala", ".sc", ".sbt")


NAMESPACED = (Jvm, CSharp, Swift, CFamily, Php, Ruby, Rust, Shell, Sql, Elixir, Scala)


def joined_name(*parts: str) -> str:
    """Return a dotted name, of which some parts may be empty."""
    return ".".join(filter(None, parts))


def is_extension(definition: Definition) -> bool:
    """Return whether a definition only adds members to a type, as `impl` and `extension` do."""
    return definition.kind == Kind.NAMESPACE and bool(definition.value)


def _rust_module(path: str) -> str:
    """Return a file's module. Its first part is the folder of its crate's root."""
    crate, src, inside = f"/{path}".rpartition("/src/")
    if not src:  # a test or an example, whose modules are beside it
        crate, src, inside = f"/{path}".rpartition("/tests/" if "/tests/" in f"/{path}" else "/")
    parts = inside.removesuffix(".rs").split("/")
    if parts[-1] == "mod" or parts in (["lib"], ["main"]):
        parts.pop()
    return ".".join([(crate + src).replace(".", "_"), *parts])
