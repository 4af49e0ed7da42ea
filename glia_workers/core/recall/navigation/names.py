"""What a name means at the top of a file: its definitions, its imports and their exports."""

from collections.abc import Iterator
from posixpath import basename, dirname
from typing import TYPE_CHECKING

from glia_workers.core.model.symbols import ALL, DEFAULT, ES_MODULE, EXPORT, Kind, Op
from glia_workers.core.recall.navigation.files import SourceFile
from glia_workers.core.recall.navigation.modules import ScriptModules
from glia_workers.core.recall.navigation.values import (
    FOREIGN,
    Builtin,
    Module,
    Named,
    Value,
    Values,
    is_builtin,
    joined,
)

if TYPE_CHECKING:
    from glia_workers.core.recall.navigation.resolver import Resolver


class Names:
    """Looks up names in files and modules."""

    def __init__(self, resolver: "Resolver") -> None:
        self._resolver, self._files, self._once = resolver, resolver.files, resolver.memo.once

    def in_file(self, file: SourceFile, name: str) -> Values:
        """Return what a name means at the top of a file."""
        return self._once((file, name), lambda: self._look_up(file, name))

    def imported(self, file: SourceFile, module: str, member: str | None) -> Values:
        """Return a module that a file imports, or one of its members."""
        if not module:
            return self.in_file(file, member) if member else ()
        paths = self._resolver.find_module(file.path, module)
        if not paths:
            return () if paths is None else FOREIGN
        whole = Module(tuple(paths))
        if member is None:
            return (whole,)
        if paths == [file.path]:  # `from . import x` in a package's own `__init__.py`
            return self._submodule(whole, member)
        found = self.exported(whole, member)
        return (whole,) if not found and member == DEFAULT else found

    def exported(self, module: Module, name: str) -> Values:
        """Return what a module offers under a name."""
        return self._once((module, name), lambda: self._exported(module, name))

    def fixture(self, file: SourceFile, name: str) -> Values:
        """Return what pytest passes: a fixture of the same file, or of a `conftest.py` above it."""
        if "test" not in basename(file.path):
            return ()
        folder, paths = file.path, [file.path]
        while folder:
            folder = dirname(folder)
            paths.append(f"{folder}/conftest.py".lstrip("/"))
        for home in (self._files.at(path) for path in paths if path in self._files.by_path):
            for found in self._bound(home, name) or self._from_stars(home, ALL, name):
                if isinstance(found, Named) and found.definition.kind == Kind.FUNCTION:
                    results = self._resolver.value_of(found)
                    return joined(
                        v.part(0) if is_builtin(v, Op.GENERATOR) else (v,) for v in results
                    )
        return ()

    def _look_up(self, file: SourceFile, name: str) -> Values:
        if found := self._bound(file, name) or self._from_stars(file, ALL, name):
            return found
        family = self._resolver.family(file.path)
        neighbours = map(self._files.at, family.neighbours(file, name))
        if found := joined(_defined(other, name) for other in neighbours):
            return found
        is_script = isinstance(family, ScriptModules)
        if is_script and name in ("exports", "module"):
            own = (Module((file.path,)),)
            return own if name == "exports" else (Builtin(Op.RECORD, (own,), ("exports",)),)
        shares_globals = is_script and not file.imports
        may_be_imported = name in file.imported or ALL in file.imported
        is_foreign = family.imports_everything and not (shares_globals or may_be_imported)
        return FOREIGN if is_foreign else ()

    def _bound(self, file: SourceFile, name: str) -> Values:
        """Return what a file itself defines or imports under a name."""
        imports = [self.imported(file, i.module, i.member) for i in file.imported.get(name, ())]
        return joined([_defined(file, name), *imports])

    def _exported(self, module: Module, name: str) -> Values:
        paths = [path for path in module.paths if path in self._files.by_path]
        if len(paths) > 1:
            defining = set(self._files.defining(name))
            return joined(_defined(self._files.at(p), name) for p in paths if p in defining)
        found = self._offered(self._files.at(paths[0]), name) if paths else ()
        return found or self._submodule(module, name)

    def _offered(self, file: SourceFile, name: str) -> Values:
        """Return what one file offers, itself or from the modules that it passes on whole."""
        if not isinstance(self._resolver.family(file.path), ScriptModules):
            return self._bound(file, name) or self._from_stars(file, ALL, name)
        found = self._offered_by_script(file, name)
        if name == DEFAULT:  # `module.exports = require("./lib")` passes on that one's too
            inner = [self.exported(each, DEFAULT) for each in found if isinstance(each, Module)]
            return joined([found, *inner])
        if found:
            return found
        found = self._from_stars(file, EXPORT + ALL, name)
        if found or (ES_MODULE in file.imported and not file.path.endswith(".d.ts")):
            return found
        whole = self._resolver.read(self._offered_by_script(file, DEFAULT))  # `module.exports`
        return joined(self._resolver.member(value, name) for value in whole)

    def _offered_by_script(self, file: SourceFile, name: str) -> Values:
        """Return what a script itself exports. In CommonJS that may be any name at its top."""
        held = joined(map(self._behind_export, self._bound(file, EXPORT + name)))
        if ES_MODULE in file.imported:
            declared = _defined(file, name)
            return joined([held, tuple(v for v in declared if not v.definition.is_private)])
        return held or self._bound(file, name)

    def _behind_export(self, value: Value) -> Values:
        """Replace the nameless variable behind `export default …` or the like with its value."""
        if isinstance(value, Named) and value.definition.symbol.startswith(EXPORT):
            return self._resolver.value_of(value)
        return (value,)

    def _from_stars(self, file: SourceFile, star: str, name: str) -> Values:
        """Return a member from the first module that is imported whole and has it."""
        own = self._bound if star == ALL else self._offered_by_script
        for other in self._starred(file, star):
            if found := own(other, name):
                return found
        return ()

    def _starred(self, file: SourceFile, star: str) -> Iterator[SourceFile]:
        """Yield each file that a file takes whole, directly or through others, once."""
        seen, waiting = {file.path}, [file]
        while waiting:
            importer = waiting.pop()
            for each in importer.imported.get(star, ()):
                for path in self._resolver.find_module(importer.path, each.module) or ():
                    if path not in seen and path in self._files.by_path:
                        seen.add(path)
                        waiting.append(self._files.at(path))
                        yield waiting[-1]

    def _submodule(self, module: Module, name: str) -> Values:
        paths = self._resolver.family(module.paths[0]).submodule(module.paths, name)
        return (Module(tuple(paths)),) if paths else ()


def _defined(file: SourceFile, name: str) -> tuple[Named, ...]:
    return tuple(Named(file, number) for number in file.at_top(name))
