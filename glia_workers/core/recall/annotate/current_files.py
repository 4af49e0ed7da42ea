"""The project's files as they are now, even if the index is behind. Nothing here writes.

A file that has not changed since it was indexed costs one `stat`. Only one that has is parsed, so
a read of a current index loads neither the settings nor tree-sitter.
"""

import hashlib
import os
import stat
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from glia_workers.core import limits
from glia_workers.core.errors import InputError
from glia_workers.core.model.chunk import Chunk
from glia_workers.core.model.symbols import Symbols
from glia_workers.core.project.paths import Project
from glia_workers.core.recall.annotate.places import FilePlaces
from glia_workers.core.store.code_index.store import File, IndexSnapshot
from glia_workers.core.system import file_stat

if TYPE_CHECKING:
    from glia_workers.core.extract.extraction import Extraction
    from glia_workers.core.extract.selection import Selection

# What one read may spend on files that the index is behind for: a second or two of each.
_MOST_PARSED_CHARACTERS = 2_000_000
_MOST_SEARCHED_BYTES = 50_000_000
_PARSED_FILES_KEPT = 64  # so that a warm reader parses a changed file once


class CurrentFiles:
    """Gives a file's chunks from the index if that is current for it, and else from the disk.

    Paths are from the project's root, and may come from a teammate's fact. One that a scan would
    not read, such as an ignored file or a path out of the project, counts as no file.
    """

    def __init__(self, index: IndexSnapshot, root: Path, *, as_indexed: bool = False) -> None:
        """With `as_indexed`, the disk is never looked at."""
        self.index = index
        self.root = root
        self.unread: set[str] = set()  # changed files past the limit, which are given as indexed
        self._as_indexed = as_indexed
        self._room = _MOST_PARSED_CHARACTERS
        self._rows: dict[str, File | None] = {}
        self._behind: dict[str, bool] = {}
        self._hashes: dict[str, str] = {}
        self._parsed: dict[str, Extraction | None] = {}
        self._places: dict[str, FilePlaces | None] = {}

    def chunks(self, path: str) -> list[Chunk] | None:
        """Return a file's current chunks, or None if there is no such file."""
        places = self.places(path)
        return places.parts("") if places else None

    def places(self, path: str) -> FilePlaces | None:
        """Return a file's current definitions and constants, or None if there is no such file."""
        if path not in self._places:
            self._places[path] = None
            if self._is_from_disk(path):
                if parsed := self._parsed[path]:
                    self._places[path] = FilePlaces(path, parsed.chunks)
            elif file := self.indexed(path):
                with self.index.guard():
                    chunks, is_old = self.index.chunks(file.row), file.state.hash.startswith("1-")
                self._places[path] = FilePlaces(path, chunks, by_first_release=is_old)
        return self._places[path]

    def symbols(self, path: str) -> Symbols:
        """Return a file's current definitions and imports. Its references may be left out."""
        if self._is_from_disk(path):
            return parsed.symbols if (parsed := self._parsed[path]) else Symbols()
        with self.index.guard():
            if (file := self.indexed(path)) and self.index.has_symbols:
                tables = self.index.symbols
                return Symbols(tables.definitions(file.row), tables.imports(file.row))
        return Symbols()

    def indexed(self, path: str) -> File | None:
        """Return what the index has for a path."""
        if path not in self._rows:
            with self.index.guard():
                self._rows[path] = self.index.file(path)
        return self._rows[path]

    def is_behind(self, path: str) -> bool:
        """Return whether a file was changed, made or deleted after the index last saw it."""
        if path not in self._behind:
            self._behind[path] = not self._as_indexed and self._differs(path)
        return self._behind[path]

    def hash_of(self, path: str) -> str | None:
        """Return the hash that a scan would give a file's bytes, without parsing the file."""
        if not self.is_behind(path):
            file = self.indexed(path)
            return file.state.hash[-32:] if file else None  # which leaves out the recipe
        if path not in self._hashes:
            full = str(self.root / path)
            # Only a scan's rules can say whether a link may be followed.
            if os.path.realpath(full) == full and (data := _bytes_of(full)) is not None:
                self._hashes[path] = _hash(data)
            elif chunks := self.chunks(path):
                self._hashes[path] = _hash(repr([chunk.content for chunk in chunks]).encode())
        return self._hashes.get(path)

    def bytes_as_indexed(self, path: str) -> bytes | None:
        """Return a file's bytes from the disk, if they are still those that were indexed."""
        file = self.indexed(path)
        data = _bytes_of(f"{self.root}/{path}") if file and not file.state.skipped else None
        return data if file and data and file.state.hash.endswith(_hash(data)) else None

    def has_files_under(self, folder: str) -> bool:
        """Return whether a folder still has files that were indexed."""
        with self.index.guard():
            paths = self.index.first_files_under(folder)
        return any(self._as_indexed or os.path.lexists(self.root / path) for path in paths)

    def unscanned_with(self, word: str) -> list[str]:
        """Return the new and changed files that hold a word. This lists the whole project."""
        wanted = _folded(word)
        return [path for path, text in self._unscanned.items() if wanted in text]

    def _differs(self, path: str) -> bool:
        file, full = self.indexed(path), f"{self.root}/{path}"
        if file is None:
            return _is_inside(path) and os.path.isfile(full)  # noqa: PTH113 (it never raises)
        if file.state.stat and not file_stat.has_changed(full, file.state.stat):
            return False
        # A checkout, a copy or a `touch` changes the stat of a file and leaves its bytes.
        data = None if file.state.skipped else _bytes_of(full)
        return data is None or not file.state.hash.endswith(_hash(data))

    def _is_from_disk(self, path: str) -> bool:
        """Parse a file if the index is behind for it, and return whether that answers for it."""
        if path not in self._parsed and path not in self.unread and self.is_behind(path):
            if not os.path.lexists(self.root / path):
                self._parsed[path] = None
            elif self._room > 0 and (selection := self._selection):
                with suppress(OSError):
                    self._parsed[path] = self._parse(selection, path)
            if path not in self._parsed:
                self.unread.add(path)
        return path in self._parsed

    def _parse(self, selection: "Selection", path: str) -> "Extraction | None":
        from glia_workers.core.extract import file_reader

        # Asking the ignore rules starts git, so an ordinary file that is indexed is spared that.
        is_plain = self.indexed(path) and os.path.realpath(self.root / path) == str(
            self.root / path
        )
        content = file_reader.read(selection, path) if is_plain or selection.among([path]) else None
        if content is None or content.text is None:
            return None
        self._room -= len(content.text)
        return parse(path, content.text)

    @cached_property
    def _selection(self) -> "Selection | None":
        """The files that a scan would read, or None if the settings are at fault."""
        from glia_workers.core.extract.selection import Selection
        from glia_workers.core.project import settings

        with suppress(InputError):
            project = Project.find(self.root, exact=True)
            now = settings.load(project)
            return Selection(project, now.exclude, now.max_file_bytes, now.follow_links)
        return None

    @cached_property
    def _unscanned(self) -> dict[str, str]:
        """The files that the index is behind for, each with its path and text, to be searched."""
        from glia_workers.core.extract import file_reader

        if self._as_indexed or not (selection := self._selection):
            return {}
        with self.index.guard():
            self._rows |= {file.path: file for file in self.index.files()}
        found, room = {}, _MOST_SEARCHED_BYTES
        for path, excluded in selection.walk():
            if excluded or not self.is_behind(path):
                continue
            if room <= 0:
                self.unread.add(path)
                continue
            with suppress(OSError):
                if (content := file_reader.read(selection, path)) and content.text:
                    found[path] = _folded(f"{path}\n{content.text}")
                    room -= len(content.text)
        return found


@lru_cache(_PARSED_FILES_KEPT)
def parse(path: str, text: str) -> "Extraction":
    """Return the chunks and symbols of a file's text."""
    from glia_workers.core.extract.extraction import extract  # imports tree-sitter, which is slow

    return extract(path, text)


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _folded(text: str) -> str:
    """Remove case and underscores, as a search term does."""
    return text.casefold().replace("_", "")


def _is_inside(path: str) -> bool:
    """Return whether a path is written as the index writes them: from the root, and downwards."""
    pure = PurePosixPath(path)
    return (
        str(pure) == path
        and not pure.is_absolute()
        and ".." not in path.replace("\\", "/").split("/")
    )


def _bytes_of(path: str) -> bytes | None:
    """Return the bytes of a regular file of ordinary size, or None for anything else."""
    with suppress(OSError):
        status = os.lstat(path)
        if stat.S_ISREG(status.st_mode) and status.st_size <= limits.FILE_BYTES:
            return Path(path).read_bytes()
    return None
