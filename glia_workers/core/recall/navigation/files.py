"""The indexed files as navigation reads them, each loaded once for as long as it is unchanged."""

from collections import defaultdict
from functools import cached_property
from posixpath import basename, dirname

from glia_workers.core.model.symbols import ANONYMOUS, Definition, Import, Kind
from glia_workers.core.store.code_index.store import File, IndexSnapshot

_MEMBERS = (Kind.METHOD, Kind.PROPERTY, Kind.FIELD)
_MOST_KEPT = 200_000  # definitions in memory; past this, the next revision starts afresh


class SourceFile:
    """One file's definitions and imports, with look-ups by name."""

    def __init__(self, file: File, definitions: list[Definition], imports: list[Import]) -> None:
        self.row, self.path, self.revision = file.row, file.path, file.revision
        self.role = file.state.role
        self.definitions, self.imports = definitions, imports
        self.by_symbol: dict[str, list[int]] = defaultdict(list)
        for number, definition in enumerate(definitions):
            self.by_symbol[definition.symbol].append(number)
        self.imported: dict[str, list[Import]] = defaultdict(list)
        for each in imports:
            self.imported[each.name].append(each)

    def at_top(self, name: str) -> list[int]:
        """Return the positions of the definitions that have this name at the top of the file."""
        numbered = ((n, self.definitions[n]) for n in self.by_symbol.get(name, ()))
        # The methods of an object literal or of a nameless class have symbols without an owner.
        return [n for n, each in numbered if not each.is_local and each.kind not in _MEMBERS]

    @cached_property
    def owners(self) -> set[str]:
        """The symbols of functions and variables that have members, as in `A.prototype.m = …`."""
        found = set()
        for each in self.definitions:
            owner = each.symbol.rpartition(".")[0]
            around = "" if each.parent is None else self.definitions[each.parent].symbol
            if around.endswith(ANONYMOUS):
                continue
            if each.is_value or around != owner:
                found.add(owner)
        return found

    def around(self, line: int) -> Definition | None:
        """Return the innermost function or type that holds a line."""
        return self._by_line[line] if line < len(self._by_line) else None

    @cached_property
    def _by_line(self) -> list[Definition | None]:
        last = max((each.last_line for each in self.definitions), default=0)
        owners: list[Definition | None] = [None] * (last + 1)
        for each in self.definitions:  # outer ones come first
            if not each.is_value and each.name != ANONYMOUS:
                lines = range(each.first_line, each.last_line + 1)
                owners[lines.start : lines.stop] = [each] * len(lines)
        return owners


class Files:
    """The files of one revision of the code index."""

    def __init__(self, index: IndexSnapshot, earlier: "Files | None") -> None:
        """What `earlier` has loaded is used again where a file is unchanged."""
        self.index = index
        self._loaded: dict[str, SourceFile] = {}
        if earlier and sum(len(f.definitions) for f in earlier._loaded.values()) < _MOST_KEPT:
            self._loaded = earlier._loaded
        self.by_path = {file.path: file for file in index.files() if not file.state.skipped}
        self._paths = {file.row: path for path, file in self.by_path.items()}

    def at(self, path: str) -> SourceFile:
        """Return the indexed file at a path."""
        file, loaded = self.by_path[path], self._loaded.get(path)
        if loaded is None or loaded.revision != file.revision:
            tables = self.index.symbols
            loaded = SourceFile(file, tables.definitions(file.row), tables.imports(file.row))
            self._loaded[path] = loaded
        return loaded

    def path_of(self, row: int) -> str:
        return self._paths[row]

    def defining(self, name: str) -> list[str]:
        """Return the paths of the files that define something with this last name, in order."""
        return sorted(map(self.path_of, self.index.symbols.files_defining(name)))

    @cached_property
    def by_folder(self) -> dict[str, list[str]]:
        """The paths directly in each folder."""
        found = defaultdict(list)
        for path in self.by_path:
            found[dirname(path)].append(path)
        return dict(found)

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """The paths that end in each file name."""
        found = defaultdict(list)
        for path in self.by_path:
            found[basename(path)].append(path)
        return dict(found)
