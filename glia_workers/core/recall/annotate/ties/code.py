"""Searching one version of a project's code for the chunks that a fact may speak of.

The index finds the candidates. Where the wanted version of a file is not the indexed one, as after
an edit or at an old commit, that file's own chunks stand in for the index's.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from weakref import WeakKeyDictionary

import numpy as np

from glia_workers.core.extract import roles
from glia_workers.core.hdm import tokens
from glia_workers.core.model.glyph import Field, Role
from glia_workers.core.model.glyph_builder import exact_name
from glia_workers.core.recall.annotate.ties.pieces import Piece
from glia_workers.core.recall.annotate.ties.versions import Files
from glia_workers.core.store.search.corpus import Corpus
from glia_workers.core.store.search.segments import Positions
from glia_workers.core.store.search.sets import common, distinct

# The files that make a project behave as it does. Docs and changelogs go on naming what is gone.
WORKING = (Role.SOURCE, Role.CONFIG, Role.TEST)
_PAGE = 8  # chunks read at a time, since most searches end at the first
_MOST_HOLDERS = 48  # of one name
_MOST_NAMESAKES = 12  # a name with more definitions says nothing of which is meant
_MOST_PATHS = 1000  # read to find those of one shape
_MOST_KEPT = 10_000  # chunks and terms
_SEARCHED_TERMS = 12  # the rarest of a fact


@dataclass(slots=True)
class _Looked:
    """What has been read of one revision of the index. A warm process reads it only once."""

    postings: dict[str, Positions] = field(default_factory=dict)
    rarities: dict[str, float] = field(default_factory=dict)
    pieces: dict[int, Piece] = field(default_factory=dict)  # by position
    places: dict[tuple[str, str, bool], list[Piece]] = field(default_factory=dict)
    paths: dict[int, str] = field(default_factory=dict)
    paths_like: dict[re.Pattern[str], set[str]] = field(default_factory=dict)


_looked: WeakKeyDictionary[Corpus, _Looked] = WeakKeyDictionary()


class Code:
    """Finds chunks by their words and names. It lasts for one read of the index."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self._index = files.index
        self._corpus = corpus = files.index.corpus
        kept = _looked.get(corpus)
        if kept is None or len(kept.pieces) + len(kept.postings) > _MOST_KEPT:
            kept = _looked[corpus] = _Looked()
        self._kept = kept
        self._unindexed: dict[str, list[Piece]] = {}  # the files met so far that differ from it

    def place(self, path: str, symbol: str, *, is_whole: bool) -> list[Piece]:
        """Return the chunks of one symbol or, with `is_whole`, of its members too."""
        if self.files.is_behind(path):
            return self._place(path, symbol, is_whole)
        if (key := (path, symbol, is_whole)) not in self._kept.places:
            self._kept.places[key] = self._place(*key)
        return self._kept.places[key]

    def _place(self, path: str, symbol: str, is_whole: bool) -> list[Piece]:
        if (places := self.files.places(path)) is None:
            return []
        file = self.files.indexed(path)
        role = file.state.role if file else roles.role(path, "")
        if self.files.is_behind(path) and path not in self._unindexed:
            self._unindexed[path] = [
                Piece(path, role, c.symbol, c.content) for c in places.parts("")
            ]
        parts = (
            places.parts(symbol)
            if is_whole
            else [c for c in places.parts("") if c.symbol == symbol]
        )
        return [Piece(path, role, chunk.symbol, chunk.content) for chunk in parts]

    def look_harder_for(self, word: str) -> None:
        """Let later searches see the files with this word that the index does not know it in."""
        for path in self.files.unscanned_with(word)[:_MOST_HOLDERS]:
            self.place(path, "", is_whole=True)

    def rarity(self, term: str) -> float:
        """Return how rare a term is among the chunks, from near 0 for all to 1 for at most one."""
        if term not in (known := self._kept.rarities):
            size = max(self._corpus.size, 200)  # in a tiny project, no word is common
            known[term] = math.log(size / max(len(self._holders(term)), 1), size)
        return known[term]

    def is_working(self, term: str) -> bool:
        """Return whether any indexed code or settings have a term, in their text or their path."""
        where = np.concatenate([self._holders(term), self._holders(Field.PATH + term)])
        return bool(np.isin(self._corpus.role[where], WORKING).any())

    def holding(self, name: str, among: Sequence[int] = WORKING) -> Iterator[Piece]:
        """Yield chunks with a name in their code: by role in the order of `among`, short first."""
        terms = {tokens.word_terms(word)[-1:] for word in tokens.words(name)}
        if lists := [self._holders(term[0]) for term in terms if term]:
            corpus = self._corpus
            where = reduce(common, lists)
            where = where[np.argsort(corpus.length[where], kind="stable")]
            for role in among:
                chosen = where[corpus.role[where] == role][:_MOST_HOLDERS]
                yield from self._read(chosen, partial(_holds, name, role))

    def is_common(self, name: str) -> bool:
        """Return whether so many chunks may have a name that `holding` does not read them all."""
        counts = (len(self._holders(term)) for term in tokens.terms(name))
        return min(counts, default=0) > 4 * _MOST_HOLDERS

    def defining(self, name: str) -> list[Piece]:
        """Return the chunks of the definitions with this name, unless there are very many."""
        where = self._holders(Field.DEFINES + exact_name(name))
        if not len(where) and not self._unindexed:
            return []
        if len(where) > _MOST_NAMESAKES:
            where = where[self._corpus.role[where] == Role.SOURCE]
        if len(where) > _MOST_NAMESAKES:
            return []
        return list(self._read(where, lambda piece: piece.symbol.rpartition(".")[2] == name))

    def matching(
        self, terms: Iterable[str], by_role: Mapping[Role, float], most: int
    ) -> list[Piece]:
        """Return the chunks that have the most of these terms, with rare ones counting more."""
        corpus = self._corpus
        known = sorted((t for t in terms if len(self._holders(t))), key=self.rarity, reverse=True)
        found = [
            (self._holders(part + term), self.rarity(term) * worth)
            for term in known[:_SEARCHED_TERMS]
            for part, worth in ((Field.BODY, 1), (Field.NAME, 0.5))
        ]
        best = np.zeros(0, np.intp)
        if found:
            holders, weights = zip(*found, strict=True)
            scores = np.bincount(
                np.concatenate(holders), np.repeat(weights, list(map(len, holders)))
            )
            where = np.flatnonzero(scores)
            factors = np.array([by_role.get(role, 0) for role in Role])[corpus.role[where]]
            scores = scores[where] * factors / (1 + corpus.length[where] / 1000)
            if len(where) > most:
                top = np.argpartition(-scores, most)[:most]
                where, scores = where[top], scores[top]
            best = where[scores > 0]
        return list(self._read(best, lambda p: not p.reading.all_terms.isdisjoint(terms)))

    def paths_ending(self, written: str) -> list[str]:
        """Return the files or the folder that a fact may mean by a path, or by a path's end."""
        if self.exists(written):
            return [written]
        lists = [self._holders(Field.PATH + term) for term in set(tokens.terms(written))]
        if not lists or not all(map(len, lists)):
            return []
        where = reduce(common, lists)
        paths = self._paths_of(distinct(self._corpus.group[where])[:_MOST_PATHS].tolist())
        ending = (path for path in (*paths, *self._unindexed) if path.endswith(f"/{written}"))
        return sorted({path for path in ending if self.exists(path)})

    def paths_like(self, pattern: re.Pattern[str], words: str) -> list[str]:
        """Return the files whose path has a pattern and one of some words, shallowest first."""
        if pattern not in (known := self._kept.paths_like):
            where = np.concatenate([self._holders(Field.PATH + t) for t in tokens.terms(words)])
            where = where[np.isin(self._corpus.role[where], (Role.SOURCE, Role.CONFIG))]
            paths = self._paths_of(distinct(self._corpus.group[where])[:_MOST_PATHS].tolist())
            known[pattern] = set(filter(pattern.search, paths))
        found = known[pattern].union(filter(pattern.search, self._unindexed))
        return sorted(found, key=lambda path: (path.count("/"), path))

    def exists(self, path: str) -> bool:
        """Return whether there is such a file, or such a folder with an indexed file in it."""
        if self.files.is_behind(path):
            return self.files.places(path) is not None
        return bool(self.files.indexed(path)) or self.files.has_files_under(path)

    def _holders(self, term: str) -> Positions:
        if term not in self._kept.postings:
            self._kept.postings[term] = self._corpus.postings(term).positions
        return self._kept.postings[term]

    def _paths_of(self, rows: Sequence[int]) -> list[str]:
        if missing := [row for row in rows if row not in self._kept.paths]:
            self._kept.paths |= self._index.places(missing)
        return [self._kept.paths[row] for row in rows]

    def _read(self, where: Positions, fits: Callable[[Piece], bool]) -> Iterator[Piece]:
        """Yield the chunks that fit: those at these positions, then those the index lacks."""
        for start in range(0, len(where), _PAGE):
            for piece in self._pieces_at(where[start : start + _PAGE].tolist()):
                if self.files.is_behind(piece.path):
                    self.place(piece.path, "", is_whole=True)
                elif fits(piece):
                    yield piece
        yield from [piece for file in self._unindexed.values() for piece in file if fits(piece)]

    def _pieces_at(self, positions: list[int]) -> list[Piece]:
        known = self._kept.pieces
        if new := [at for at in positions if at not in known]:
            stored = self._index.glyphs(self._corpus.glyph[new].tolist())
            paths = self._paths_of([glyph.owner for glyph in stored])
            for at, path, glyph in zip(new, paths, stored, strict=True):
                known[at] = Piece(path, int(self._corpus.role[at]), glyph.symbol, glyph.content)
        return [known[at] for at in positions]


def _holds(name: str, role: int, piece: Piece) -> bool:
    return piece.role == role and piece.reading.has(name)
