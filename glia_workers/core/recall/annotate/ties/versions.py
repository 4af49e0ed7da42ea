"""Versions of a project's files, and the hash by which a tie knows that its files are unchanged."""

import hashlib
from collections.abc import Iterable
from typing import Protocol

from glia_workers.core.recall.annotate.places import FilePlaces
from glia_workers.core.store.code_index.store import File, IndexSnapshot


class Files(Protocol):
    """One version of a project's files: those on disk, or those of a commit."""

    index: IndexSnapshot

    def indexed(self, path: str) -> File | None:
        """Return what the index has for a path."""

    def is_behind(self, path: str) -> bool:
        """Return whether this version of a file is not the one in the index."""

    def hash_of(self, path: str) -> str | None:
        """Return a hash of this version of a file, or None if there is no such file."""

    def places(self, path: str) -> FilePlaces | None:
        """Return this version of a file, or None if there is no such file."""

    def has_files_under(self, folder: str) -> bool:
        """Return whether a folder has any file in this version."""

    def unscanned_with(self, word: str) -> list[str]:
        """Return the files that hold a word and that the index is behind for. This is slow."""


def version_of(paths: Iterable[str], files: Files) -> str:
    """Return a hash that changes when any of these files does."""
    parts = [found for path in paths if (found := files.hash_of(path)) is not None]
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:8]
