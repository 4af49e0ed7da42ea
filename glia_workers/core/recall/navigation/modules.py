"""How each family of languages finds the files that an import names."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from posixpath import basename, dirname

from glia_workers.core.model.symbols import AMBIENT, EXTENDS, PACKAGE, ROOT, Import
from glia_workers.core.recall.navigation.files import Files, SourceFile
from glia_workers.core.store.code_index.symbols import stem_of

_SCRIPTS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts")


class Modules:
    """The rules of a family whose modules we cannot follow. A subclass knows better."""

    suffixes: tuple[str, ...] = ()
    # Whether a name that is neither defined nor imported must belong to the language itself.
    imports_everything = False
    # The methods that constructing a class calls, beside any that has the class's own name.
    constructors: tuple[str, ...] = ("constructor", "__construct", "initialize", "init")

    def __init__(self, files: Files) -> None:
        self.files = files

    def find(self, importer: str, module: str) -> list[str] | None:
        """Return the paths of a module: none if it is not the project's, and None if in doubt."""
        return None

    def submodule(self, paths: tuple[str, ...], name: str) -> list[str]:
        """Return the paths of a module that is inside another."""
        return []

    def neighbours(self, file: SourceFile, name: str) -> list[str]:
        """Return the other files that define a name which this one may use without an import."""
        return []

    def companions(self, file: SourceFile) -> list[SourceFile]:
        """Return the other files that may define methods of this one's types."""
        return []

    def stems(self, path: str) -> set[str]:
        """Return the last parts that an import of this file may have."""
        return {basename(path).partition(".")[0], basename(dirname(path)), ""}

    @cached_property
    def _roots(self) -> list[tuple[str, str, str]]:
        """Each manifest's folder, a pattern of module names, and the path that it stands for."""
        declared: dict[str, list[Import]] = {}
        for row, each in self.files.index.symbols.imports_of_stem(ROOT):
            declared.setdefault(self.files.path_of(row), []).append(each)
        return [
            (dirname(manifest), each.name.removeprefix(ROOT), _joined(dirname(path), each.module))
            for manifest in sorted(declared)
            for path in _extended(manifest, declared)
            for each in declared[path]
            if each.name != EXTENDS
        ]

    def _from_roots(self, importer: str, module: str) -> Iterator[str]:
        """Yield the paths that manifests give to a module, the nearest manifest's first."""
        found = []
        for folder, pattern, path in self._roots:
            start, star, end = pattern.partition("*")
            is_around = not folder or importer.startswith(f"{folder}/")
            matches = module.startswith(start) and module.endswith(end) if star else module == start
            # An alias such as `@/*` holds only in its own project, but a package's name anywhere.
            if matches and (is_around or start.lstrip("@")[:1].isalnum()):
                rest = module[len(start) : len(module) - len(end)]
                rank = (not is_around, -len(folder) * is_around, -len(start))
                found.append((rank, _joined("", path.replace("*", rest))))
        return (path for _, path in sorted(found, key=lambda pair: pair[0]))


class PythonModules(Modules):
    """A module is a file or a folder, counted from a folder that is not itself in a package."""

    suffixes = (".py", ".pyi", ".pyw", ".ipynb")
    constructors = ("__init__",)
    imports_everything = True

    def find(self, importer: str, module: str) -> list[str] | None:
        name = module.lstrip(".")
        path = name.replace(".", "/")
        if dots := len(module) - len(name):
            return self._at(_joined(dirname(importer), "../" * (dots - 1) + path)) or None
        last = path.rpartition("/")[2]
        named = self.files.by_name.get(f"{last}.py", []) + self.files.by_name.get(f"{last}.pyi", [])
        places = {found.rpartition(".")[0] for found in named} | self._folders.get(last, set())
        roots = [p.removesuffix(path) for p in places if f"/{p}".endswith(f"/{path}")]
        # A test may put its own folder on the path, but a package's modules need their full names.
        usable = [r for r in roots if f"{r}__init__.py" not in self.files.by_path]
        near = [r for r in usable if importer.startswith(r) or r.endswith(("src/", "lib/"))]
        chosen = near or [
            r for r in usable if f"{r}{path.partition('/')[0]}/__init__.py" in self.files.by_path
        ]
        chosen.sort(key=lambda root: (-len(posixpath.commonprefix([root, importer])), root))
        return self._at(chosen[0] + path) if chosen else None if usable else []

    def submodule(self, paths: tuple[str, ...], name: str) -> list[str]:
        packages = [dirname(path) for path in paths if basename(path).startswith("__init__.")]
        return self._at(_joined(packages[0], name)) if packages else []

    @cached_property
    def _folders(self) -> dict[str, set[str]]:
        """The folders that have Python files at any depth, by their last name."""
        found: dict[str, set[str]] = {}
        for folder in {dirname(p) for p in self.files.by_path if p.endswith(self.suffixes)}:
            while folder:
                found.setdefault(basename(folder), set()).add(folder)
                folder = dirname(folder)
        return found

    def _at(self, path: str) -> list[str]:
        """Return a module's file. A package with no `__init__.py` gives where that would be."""
        package = _joined(path, "__init__.py")
        for candidate in (package, f"{path}.py", f"{package}i", f"{path}.pyi"):
            if candidate in self.files.by_path:
                return [candidate]
        return [package] if path in self._folders.get(basename(path), ()) else []


class ScriptModules(Modules):
    """A module of JavaScript or TypeScript is a path, with or without its suffix, or an alias."""

    suffixes = (*_SCRIPTS, ".vue", ".svelte", ".astro", ".html", ".htm")
    constructors = ("constructor",)
    imports_everything = True

    def find(self, importer: str, module: str) -> list[str] | None:
        if module.startswith("."):
            return self._at(_joined(dirname(importer), module)) or None
        for path in self._from_roots(importer, module):
            if found := self._at(path):
                return found
        return None if module.startswith(("@/", "~", "#", "$")) else []  # a bundler's alias

    def neighbours(self, file: SourceFile, name: str) -> list[str]:
        """A name is global by `declare global`, or in a `.d.ts` file that is no module."""
        typed = (path for path in self.files.defining(name) if path.endswith(".ts"))
        return [path for path in typed if path != file.path and self._is_ambient(path)]

    def stems(self, path: str) -> set[str]:
        return super().stems(path) | {stem_of(pattern) for _, pattern, _ in self._roots}

    def _is_ambient(self, path: str) -> bool:
        if path.endswith(".d.ts") and not self.files.at(path).imports:
            return True
        return path in self._declaring_globals

    @cached_property
    def _declaring_globals(self) -> set[str]:
        rows = self.files.index.symbols.imports_of_member(AMBIENT)
        return {self.files.path_of(row) for row, _ in rows}

    def _at(self, path: str) -> list[str]:
        """Return a module's file. TypeScript is imported by the name that it is compiled to."""
        stem, suffix = posixpath.splitext(path)
        starts = (stem if suffix in _SCRIPTS else path, _joined(path, "index"))
        candidates = (path, *(start + suffix for start in starts for suffix in _SCRIPTS))
        return next(([path] for path in candidates if path in self.files.by_path), [])


class GoModules(Modules):
    """A package is a folder, whose files all see each other's names."""

    suffixes = (".go",)
    constructors = ()
    imports_everything = True

    def find(self, importer: str, module: str) -> list[str] | None:
        folders = list(self._from_roots(importer, module))
        if not self.files.by_name.get("go.mod"):
            folders = [f for f in self.files.by_folder if f and module.endswith(f"/{f}")]
        for folder in folders:
            if found := [p for p in self.files.by_folder.get(folder, ()) if p.endswith(".go")]:
                return found
        return []

    def neighbours(self, file: SourceFile, name: str) -> list[str]:
        folder, package = dirname(file.path), _package(file)
        near = (p for p in self.files.defining(name) if dirname(p) == folder and p.endswith(".go"))
        return [
            path for path in near if path != file.path and _package(self.files.at(path)) == package
        ]

    def companions(self, file: SourceFile) -> list[SourceFile]:
        near = (p for p in self.files.by_folder[dirname(file.path)] if p.endswith(".go"))
        others = (self.files.at(path) for path in near if path != file.path)
        return [other for other in others if _package(other) == _package(file)]

    def stems(self, path: str) -> set[str]:
        return {basename(dirname(path)), *(stem_of(pattern) for _, pattern, _ in self._roots)}


FAMILIES: tuple[type[Modules], ...] = (PythonModules, ScriptModules, GoModules)


def _extended(manifest: str, declared: dict[str, list[Import]]) -> list[str]:
    """Return a manifest, followed by those that it extends directly or through others."""
    found = [manifest]
    for path in found:  # which grows
        for each in declared[path]:
            other = _joined(dirname(path), each.module.removesuffix(".json") + ".json")
            if each.name == EXTENDS and other in declared and other not in found:
                found.append(other)
    return found


def _package(file: SourceFile) -> str | None:
    """Return the package that a file says it is in."""
    return next((each.name for each in file.imports if each.name.startswith(PACKAGE)), None)


def _joined(folder: str, path: str) -> str:
    """Return a path from the project's root, which is itself the empty path."""
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined
