"""Gathering all that is known of a file or a definition, from one read of the stores."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from glia_workers.core.errors import ProjectError
from glia_workers.core.model.chunk import Chunk
from glia_workers.core.model.fact import split_anchor
from glia_workers.core.model.note import Note, NoteCode
from glia_workers.core.model.symbols import Kind, Use
from glia_workers.core.project import links
from glia_workers.core.project.paths import Project
from glia_workers.core.recall.annotate import changed_files
from glia_workers.core.recall.navigation.graph import Symbol
from glia_workers.core.recall.navigation.reach import reach_of
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.results import Hit, fact_hit
from glia_workers.core.recall.views import listing
from glia_workers.core.recall.views.code import naming
from glia_workers.core.recall.views.code.results import (
    Choices,
    ShownCode,
    ShownDefinition,
    ShownFile,
)
from glia_workers.core.store.code_index.store import IndexSnapshot

_TYPES = (Kind.CLASS, Kind.INTERFACE, Kind.TYPE, Kind.NAMESPACE)


def show(name: str, reader: Reader, project: Project) -> ShownCode | None:
    """Return what is known of the code with this name, or None if it names none.

    Raise InputError, with the near matches, for a symbol that its file does not have.
    """
    if reader.code is None or reader.annotator.anchors is None:
        return None
    name = name.encode(errors="replace").decode()
    path, symbol = split_anchor(name)
    if Path(path).is_absolute() or path.startswith(".") or "\\" in path:
        with suppress(ProjectError, ValueError, OSError):
            inside = links.indexed_path(project, path.replace("\\", "/"))
            name, path = inside + name.removeprefix(path), inside
    with reader.code.guard():
        shown = _Gatherer(reader, reader.code, project.root).show(name)
        if shown is None and reader.code.file(path):
            reader.annotator.anchors.resolve(path, symbol)
    return shown


class _Gatherer:
    """Finds code by a name, and gathers what `show` says of it."""

    def __init__(self, reader: Reader, index: IndexSnapshot, root: Path) -> None:
        self._reader, self._index, self._root = reader, index, root
        self._reach = reach_of(index)

    def show(self, name: str) -> ShownCode | None:
        """Return what a path, `PATH:SYMBOL`, `PATH:LINE`, a symbol or a chunk's id names."""
        shown = self._named(name)
        if shown is None:
            return None
        notes: list[str] = []
        if self._reach is None or self._reach.is_outdated:
            text = "an earlier release made this index, so callers are missing until a scan ends"
            notes.append(Note(text, NoteCode.INDEX_OUTDATED))
        if not isinstance(shown, Choices):
            place = Hit("", "code", "", 0, shown.source)
            notes += changed_files.notes([place], self._index, self._root)
        return replace(shown, notes=notes)

    def _named(self, name: str) -> ShownCode | None:
        if self._is_indexed(name):
            return self._file(name)
        path, symbol = split_anchor(name)
        if symbol and self._is_indexed(path):
            return self._in_file(path, symbol) or self._in_file(path, naming.as_symbol(symbol))
        if "#" in name and (chunk := listing.chunk(self._index, name)):
            return self._definition(chunk)
        files = naming.files_ending_in(path, self._index) if "." in path or "/" in path else []
        if files and symbol:
            found = [each for file in files for each in self._find(symbol, file.source)]
        else:
            wanted = naming.as_symbol(name)
            found = files or naming.definitions_named(wanted, self._index, self._reach)
        return self._one_of(name, found)

    def _in_file(self, path: str, symbol: str) -> ShownCode | None:
        """Return the definition, or else the chunk, that a symbol or a line names in a file."""
        found = self._find(symbol, path)
        if found and found[0].symbol == symbol:
            return self._definition(self._source_of(found[0]), found[0])
        if chunk := listing.chunk(self._index, f"{path}:{symbol}"):
            return self._definition(chunk)
        return self._one_of(f"{path}:{symbol}", found)

    def _one_of(self, name: str, found: list[Symbol]) -> ShownCode | None:
        """Return the only thing that a name means, or else all of them to choose from."""
        if len(found) != 1:
            return Choices(name, found) if found else None
        (only,) = found
        if only.kind == naming.FILE:
            return self._file(only.source)
        return self._in_file(only.source, only.symbol)

    def _is_indexed(self, path: str) -> bool:
        file = self._index.file(path)
        return bool(file and not file.state.skipped)

    def _find(self, symbol: str, path: str) -> list[Symbol]:
        return self._reach.graph.find(symbol, path) if self._reach else []

    def _chunks(self, path: str) -> list[Chunk]:
        file = self._index.file(path)
        return self._index.chunks(file.row) if file else []

    def _source_of(self, target: Symbol) -> Hit:
        """Return a definition's text: all of a function, and a type up to its first method."""
        chunks, (first, last) = self._chunks(target.source), target.lines
        starts = (n for n, chunk in enumerate(chunks) if chunk.symbol == target.symbol)
        if (start := next(starts, None)) is None:  # it is a part of another's chunk
            id = f"{target.source}:{target.symbol}"
        else:
            # Its comment, its overloads and the parts of a long function are in these chunks.
            run = takewhile(
                lambda c: f"{c.symbol}.".startswith(f"{target.symbol}."), chunks[start:]
            )
            own = [chunks[start]] if target.kind in _TYPES else list(run)
            id, first, last = f"{target.source}#{own[0].id}", own[0].lines[0], own[-1].lines[1]
            if len(own) == 1:
                return Hit(
                    id, "code", own[0].content, 1.0, target.source, [first, last], own[0].symbol
                )
        text = text_between(chunks, first, last)
        return Hit(id, "code", text, 1.0, target.source, [first, last], target.symbol)

    def _definition(self, hit: Hit, target: Symbol | None = None) -> ShownDefinition:
        """Add to a piece of code the facts about it and, if it is a definition, its relations."""
        fields = {name: getattr(hit, name) for name in Hit.__slots__}
        shown = ShownDefinition(**fields, facts=self._facts(hit))
        if target is None and hit.symbol and self._reach:
            target = self._reach.graph.definition(str(hit.source), hit.symbol)
        if target is None or self._reach is None:
            return shown
        graph, is_type = self._reach.graph, target.kind in _TYPES
        members = graph.members(target) if is_type else []
        return replace(
            shown,
            # Methods go before fields, since a long list is cut at its end.
            members=sorted(members, key=lambda member: member.kind == Kind.FIELD),
            callers=self._reach.users(target),
            used_by=self._reach.users(target, Use.OTHER),
            callees=[] if is_type else [callee.target for callee in graph.callees(target)],
            bases=graph.bases(target) if is_type else [],
            subtypes=graph.subtypes(target),
            tests=self._reach.tests(target),
        )

    def _file(self, path: str) -> ShownFile:
        """Return a file's outline: its definitions, or else its headings or keys."""
        chunks, reach = self._chunks(path), self._reach
        sections: dict[str, Symbol] = {}
        for chunk in (chunk for chunk in chunks if chunk.symbol):
            section = Symbol(path, chunk.symbol, naming.SECTION, list(chunk.lines), "")
            sections.setdefault(chunk.symbol, section).lines[1] = chunk.lines[1]
        return ShownFile(
            path,
            [1, chunks[-1].lines[1] if chunks else 1],
            self._facts(Hit(path, "code", "", 0, path), whole_file=True),
            (reach.graph.outline(path) if reach else []) or list(sections.values()),
            reach.importers(path) if reach else [],
            reach.graph.imports(path) if reach else [],
        )

    def _facts(self, code: Hit, *, whole_file: bool = False) -> list[Hit]:
        """Return the facts about some code or what is around it, then about what is inside it."""
        annotator, filters = self._reader.annotator, self._reader.filters
        facts = annotator.about(code, filters)
        if whole_file or code.symbol:
            start = f"{code.source}:" if whole_file else f"{code.source}:{code.symbol}."
            facts += annotator.about_all_under(start, filters)
        distinct = {(fact.scope, fact.id): fact for fact in facts}.values()
        hits = [fact_hit(annotator.fact(fact), 1.0) for fact in distinct]
        return sorted(hits, key=lambda hit: hit.outdated)


def text_between(chunks: Sequence[Chunk], first: int, last: int) -> str:
    """Return some lines of a file, as its chunks have them. A long line may be in several."""
    lines = [""] * (last - first + 1)
    for chunk in chunks:
        if chunk.lines[0] <= last and chunk.lines[1] >= first:
            for number, text in enumerate(chunk.content.split("\n"), chunk.lines[0]):
                if first <= number <= last:
                    lines[number - first] += text
    return "\n".join(lines)
