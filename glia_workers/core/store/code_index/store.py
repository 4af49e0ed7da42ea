"""The code index: a checkout's files as chunks. Large, derived, and always rebuildable."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import apsw

from glia_workers.core.errors import DamagedError
from glia_workers.core.model.chunk import Chunk
from glia_workers.core.model.glyph import Glyph, Role
from glia_workers.core.model.glyph_builder import chunk_glyphs
from glia_workers.core.store import glyphs, schema
from glia_workers.core.store.base import Basis, Cache, Snapshot, Store, Stored
from glia_workers.core.store.code_index import symbols
from glia_workers.core.store.code_index.symbols import Rows, SymbolTables
from glia_workers.core.store.code_index.ties import TieTables
from glia_workers.core.store.sqlite import copy
from glia_workers.core.store.sqlite.rows import IN_LIST, column, fetch, put, select
from glia_workers.core.system import files
from glia_workers.core.text import times

_CHANGES_KEPT = 1000  # how many of the latest changes to files are listed


class FileState(NamedTuple):
    """What the index knows of a file's bytes when it last read them."""

    stat: str  # the file stat; empty if the next scan must read the file again
    hash: str = ""
    role: int = 0
    skipped: str | None = None  # why it is not indexed


class File(NamedTuple):
    """A file in the index."""

    row: int
    path: str
    revision: int
    state: FileState


@dataclass(frozen=True, slots=True)
class FileChange:
    """A prepared write to one file, which is committed only if its basis still holds."""

    path: str
    basis: Basis
    state: FileState | None  # None removes the file
    edit: glyphs.Edit
    stamp: int
    symbols: Rows | None = None  # None leaves them as they are


@dataclass(frozen=True, slots=True)
class ChangedFile:
    """One entry in the index's list of recent changes."""

    path: str
    event: str  # added, changed or removed
    at: str
    chunks_added: int
    chunks_removed: int


class _FileRow(NamedTuple):
    """The columns of `files`."""

    row: int | None
    path: str
    revision: int
    signature: str  # the file's stat
    hash: str
    role: int
    skipped: str | None


class IndexSnapshot(Snapshot):
    """One consistent read of the code index."""

    embedded_tokens = 128  # a passage says what it is for at its start, and length costs time
    roles_not_embedded = (Role.GENERATED, Role.TRANSLATION, Role.ASSET)  # bulky, and seldom sought

    @property
    def has_symbols(self) -> bool:
        """Whether it has the tables of symbols, which the first format lacks."""
        return bool(self.connection.pragma("user_version") > 1)

    @property
    def symbols(self) -> SymbolTables:
        """The tables of definitions, imports and references."""
        return SymbolTables(self.connection)

    @cached_property
    def ties(self) -> TieTables | None:
        """The tables of ties that were worked out later, which an older index lacks."""
        return TieTables(self.connection) if self.has_symbols else None

    def file(self, path: str) -> File | None:
        return next(iter(self._files("path = ?", path)), None)

    def places(self, owners: Sequence[int]) -> dict[int, str]:
        query = "SELECT row, f.path FROM json_each(?) CROSS JOIN files f ON row = value"
        paths = dict(fetch(self.connection, query, (json.dumps(owners),)))
        if len(paths) < len(set(owners)):
            raise DamagedError("a chunk belongs to no file")
        return paths

    def stats(self, paths: Sequence[str]) -> dict[str, str]:
        """Return the file stat of each of these files that the index has."""
        query = "SELECT f.path, signature FROM json_each(?) CROSS JOIN files f ON f.path = value"
        return dict(fetch(self.connection, query, (json.dumps(paths),)))

    def files(self, under: str = "") -> list[File]:
        """Return the files at or below a path, in order of path."""
        if not under:
            return self._files("true")
        # "0" is the character after "/".
        return self._files("path = ?1 OR (path > ?1 || '/' AND path < ?1 || '0')", under)

    def first_files_under(self, folder: str) -> list[str]:
        """Return the paths of a few files below a folder, which show that it exists."""
        query = "SELECT path FROM files WHERE path > ?1 || '/' AND path < ?1 || '0' LIMIT 5"
        return column(self.connection, query, folder)

    def files_named(self, name: str) -> list[File]:
        """Return the files that have this name, in any folder."""
        return self._files("path = ?1 OR substr(path, -length(?1) - 1) = '/' || ?1", name)

    def symbols_in(self, paths: Sequence[str]) -> set[tuple[str, str]]:
        """Return the path and the symbol of each chunk in these files."""
        query = (
            f"SELECT path, symbol FROM files f JOIN glyphs ON owner = f.row WHERE path {IN_LIST}"
        )
        return set(fetch(self.connection, query, (json.dumps(paths),)))

    def has_files(self) -> bool:
        return bool(self.connection.execute("SELECT EXISTS (SELECT 1 FROM files)").get)

    def chunks(self, file: int) -> list[Chunk]:
        """Return the chunks of the file with this row, in the file's order."""
        query = "SELECT id, symbol, first_line, last_line, content FROM glyphs WHERE owner = ?"
        rows = fetch(self.connection, f"{query} ORDER BY first_line, length(id), id", (file,))
        return [Chunk(id, symbol, (first, last), text) for id, symbol, first, last, text in rows]

    def rows_at(self, file: int, lines: Sequence[int]) -> list[int]:
        """Return the glyph rows of the chunks that hold these lines of the file with this row."""
        query = "SELECT row, first_line, last_line FROM glyphs WHERE owner = ?"
        wanted = sorted(lines)
        return [
            row
            for row, first, last in fetch(self.connection, query, (file,))
            if bisect_left(wanted, first) < bisect_right(wanted, last)
        ]

    def chunk_row(self, id: str) -> tuple[int | None, int | None]:
        """Return the rows of the file and the glyph that `PATH#NAME` means.

        Either is None if it is not found. Both the path and the name may hold a `#`.
        """
        found = None
        for at, letter in enumerate(id):
            if letter == "#" and (file := self.file(id[:at])):
                query = "SELECT row FROM glyphs WHERE owner = ? AND id = ?"
                if row := self.connection.execute(query, (file.row, id[at + 1 :])).get:
                    return file.row, row
                found = file.row
        return found, None

    def files_of_other_recipes(self, recipe: int) -> dict[str, File]:
        """Return the files that another release cut into chunks, by path."""
        return {f.path: f for f in self._files("hash != '' AND hash NOT GLOB ?", f"{recipe}-*")}

    def skipped(self) -> dict[str, str]:
        """Return why each skipped file was not indexed, by path."""
        return {file.path: str(file.state.skipped) for file in self._files("skipped IS NOT NULL")}

    def placed(self, file: int) -> dict[str, glyphs.Placed]:
        """Return the stored glyphs of the file with this row, by id."""
        return glyphs.read_placed(self.connection, [file])

    def changes(self, limit: int) -> list[ChangedFile]:
        """Return the latest changes to files, newest first."""
        query = "SELECT path, event, stamp, added, removed FROM changes ORDER BY row DESC LIMIT ?"
        return [
            ChangedFile(path, event, times.from_stamp(stamp), added, removed)
            for path, event, stamp, added, removed in self.connection.execute(query, (limit,))
        ]

    def texts_to_embed(self, stored: Sequence[Stored], *, code_in_words: bool) -> list[str]:
        from glia_workers.core.embedding.chunk_text import chunk_text  # most recalls never need it

        paths = self.places(owners := [glyph.owner for glyph in stored])
        if not code_in_words:
            return [f"{paths[glyph.owner]} {glyph.symbol}\n{glyph.content}" for glyph in stored]
        query = f"SELECT row, role FROM files WHERE row {IN_LIST}"
        roles = dict(fetch(self.connection, query, (json.dumps(owners),)))
        return [chunk_text(paths[g.owner], roles[g.owner], g.symbol, g.content) for g in stored]

    def derive_glyphs(self) -> Iterator[tuple[int, int, Sequence[Glyph]]]:
        for file in self.files():
            chunks, bound = self.chunks(file.row), self.relationships(file.row)
            yield file.row, file.row, chunk_glyphs(file.path, file.state.role, chunks, bound)

    def knowledge(self) -> Iterator[str]:
        for file in self.files():
            if chunks := self.chunks(file.row):
                yield json.dumps([file.path, chunks, sorted(self.relationships(file.row))])

    def _files(self, condition: str, *values: str) -> list[File]:
        rows = select(self.connection, _FileRow, f"files WHERE {condition} ORDER BY path", *values)
        return [
            File(r.row or 0, r.path, r.revision, FileState(r.signature, r.hash, r.role, r.skipped))
            for r in rows
        ]


class Index(Store[IndexSnapshot, FileChange]):
    """The store of one checkout's files and their chunks."""

    title = "code index"

    def __init__(self, path: Path) -> None:
        super().__init__(path, schema.INDEX)

    @contextmanager
    def read_if(self, needed: bool) -> Iterator[IndexSnapshot | None]:
        """Yield a snapshot, or None if the index is missing, or is damaged and not `needed`."""
        with ExitStack() as stack:
            try:
                snapshot = stack.enter_context(self.read()) if self.exists() else None
            except DamagedError:
                if needed:
                    raise
                snapshot = None
            yield snapshot

    def start_from(self, sibling: "Index") -> None:
        """Copy another worktree's index. A scan then extracts only the files that differ."""
        with files.reporting(f"copy {sibling.path}"), files.large_scratch(self.path.parent) as path:
            with sibling.reader.read() as connection:
                copy.copy_out(connection, path)
            with closing(Index(path)) as twin, twin.writing() as snapshot:
                snapshot.connection.execute(
                    "UPDATE meta SET epoch = lower(hex(randomblob(8)));"
                    " UPDATE files SET signature = ''; DELETE FROM changes"
                )
            copy.overwrite(self.writer, path, lambda: None)

    def _view(self, connection: apsw.Connection, cache: Cache) -> IndexSnapshot:
        return IndexSnapshot(connection, cache)

    def _apply(self, snapshot: IndexSnapshot, changes: Sequence[FileChange]) -> list[FileChange]:
        rejected = []
        for change in changes:
            old = snapshot.file(change.path)
            if change.basis == Basis(snapshot.epoch, old.revision if old else 0):
                _write(snapshot, change, old)
            else:
                rejected.append(change)
        query = "DELETE FROM changes WHERE row <= (SELECT max(row) FROM changes) - ?"
        snapshot.connection.execute(query, (_CHANGES_KEPT,))
        return rejected


def _write(snapshot: IndexSnapshot, change: FileChange, old: File | None) -> None:
    """Write one file's row and glyphs, and list the change if any chunk was affected."""
    connection, edit = snapshot.connection, change.edit
    row = old.row if old else None
    if change.state is None:
        connection.execute("DELETE FROM files WHERE row = ?", (row,))
    else:
        # A file takes the store's next revision, so one deleted and made again never repeats one.
        new = _FileRow(row, change.path, snapshot.revision + 1, *change.state)
        row = put(connection, "files", new)
    if row is not None:
        glyphs.write(connection, edit, row, {})
        if change.symbols is not None:
            symbols.write(connection, row, change.symbols, is_new=old is None)
    if edit.added or edit.removed or edit.moved:
        event = "changed" if old else "added"
        if change.state is None or change.state.skipped:
            event = "removed"
        values = (change.path, event, change.stamp, len(edit.added), len(edit.removed))
        connection.execute("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?)", values)
