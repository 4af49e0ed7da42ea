"""The superseded decision records among a store's files or imported notes, and their successors."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache, cached_property
from weakref import WeakKeyDictionary

import numpy as np

from glia_workers.core.hdm import tokens
from glia_workers.core.model.doubt import Doubt
from glia_workers.core.model.fact import Fact
from glia_workers.core.store.base import Snapshot, Stored
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.store.facts import wordings
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.search.corpus import Corpus
from glia_workers.core.store.search.sets import common, distinct

_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".txt")
_MOST_READ = 2000  # passages that may hold a status
_DOUBT = 0.9  # some of what a superseded record says, such as its context, may still hold
# What each revision of a search index has been found to hold, kept for as long as it is.
_SUPERSEDED: WeakKeyDictionary[Corpus, dict[str, str | None]] = WeakKeyDictionary()


class Records(ABC):
    """The documents of one store, as decision records. They are read when first needed."""

    def __init__(self, store: Snapshot) -> None:
        self._store = store

    def is_superseded(self, path: str | None) -> bool:
        """Return whether a path is that of a decision record which is superseded."""
        return bool(path and path.endswith(_SUFFIXES) and path in self._superseded)

    def successor(self, path: str | None) -> str | None:
        """Return the path of the record that supersedes this one, if it is known."""
        return self._superseded[path] if path and self.is_superseded(path) else None

    def decision(self, path: str) -> Stored | None:
        """Return the passage of a record that has its decision, or else its first."""
        with self._store.guard():
            passages = self._store.glyphs(self._rows_of(path))
        headed = (
            p
            for p in passages
            if p.content.partition("\n")[0]
            .lower()
            .rstrip()
            .endswith(("decision", "decision outcome"))
        )
        return next(headed, None) or next(iter(passages), None)

    @cached_property
    def _superseded(self) -> dict[str, str | None]:
        with self._store.guard():
            corpus = self._store.corpus
            if corpus not in _SUPERSEDED:
                _SUPERSEDED[corpus] = self._read_statuses(corpus)
            return _SUPERSEDED[corpus]

    def _read_statuses(self, corpus: Corpus) -> dict[str, str | None]:
        def holding(words: str) -> np.ndarray:
            return np.concatenate([corpus.postings(t).positions for t in tokens.terms(words)])

        replaced = common(distinct(holding("replaced obsoleted")), holding("status"))
        positions = distinct(holding("superseded superceded"), replaced)[-_MOST_READ:]
        if not len(positions):
            return {}
        from glia_workers.core.cognition.updates import decision_status  # few stores need it

        glyphs = self._store.glyphs(corpus.glyph[positions].tolist())
        passages = zip(self._paths(glyphs), (glyph.content for glyph in glyphs), strict=True)
        documents = sorted(each for each in passages if each[0].endswith(_SUFFIXES))

        @cache
        def siblings(folder: str) -> list[str]:
            paths = (path for path in self._paths_under(folder) if path.endswith(_SUFFIXES))
            return [path for path in paths if posixpath.dirname(path) == folder]

        return decision_status.superseded(documents, siblings)

    @abstractmethod
    def _paths(self, glyphs: Sequence[Stored]) -> list[str]:
        """Return the path of the document that each glyph is from, or ""."""

    @abstractmethod
    def _paths_under(self, folder: str) -> list[str]:
        """Return the paths of the documents in a folder, and perhaps others too."""

    @abstractmethod
    def _rows_of(self, path: str) -> list[int]:
        """Return the glyph rows of a document's passages, in its order."""


class IndexedRecords(Records):
    """The decision records in the code index."""

    _store: IndexSnapshot

    def _paths(self, glyphs: Sequence[Stored]) -> list[str]:
        places = self._store.places([glyph.owner for glyph in glyphs])
        return [places[glyph.owner] for glyph in glyphs]

    def _paths_under(self, folder: str) -> list[str]:
        return [file.path for file in self._store.files(folder)]

    def _rows_of(self, path: str) -> list[int]:
        file, corpus = self._store.file(path), self._store.corpus
        rows = corpus.glyph[corpus.alive & (corpus.group == file.row)].tolist() if file else []
        return [g.row for g in sorted(self._store.glyphs(rows), key=lambda g: g.first_line)]


class ImportedRecords(Records):
    """The decision records that were imported, each as some facts with its path as their source."""

    _store: FactSnapshot

    def doubt(self, fact: Fact) -> Doubt | None:
        """Return the doubt on a fact from a superseded record, unless someone has confirmed it."""
        if fact.confirmations or not self.is_superseded(fact.source):
            return None
        successor = self.successor(fact.source)
        return Doubt(
            _DOUBT, "its decision record is superseded" + (f" by {successor}" if successor else "")
        )

    def _paths(self, glyphs: Sequence[Stored]) -> list[str]:
        sources = wordings.sources(self._store.connection, [glyph.row for glyph in glyphs])
        return [sources.get(glyph.row, "") for glyph in glyphs]

    def _paths_under(self, folder: str) -> list[str]:
        return sorted(set(self._sources.values()))

    def _rows_of(self, path: str) -> list[int]:
        return sorted(row for row, source in self._sources.items() if source == path)

    @cached_property
    def _sources(self) -> dict[int, str]:
        return self._store.by_glyph("source")
