"""The files of the code index and their chunks, as arrays. A file's *number* is its place there."""

from collections import defaultdict
from posixpath import basename, splitext
from typing import NamedTuple

import numpy as np

from glia_workers.core.model.glyph import Field, Role
from glia_workers.core.recall.rank.code import SearchableCode
from glia_workers.core.recall.rank.evidence import Scores
from glia_workers.core.store.code_index.spans import Span, spans_of
from glia_workers.core.store.search.segments import Positions

_MOSTLY_TESTS = 0.5  # a file of source is a test if more of its chunks than this are named so


class _Files(NamedTuple):
    """What is worked out once for a revision of the index."""

    paths: list[str]  # "" for a file that has been removed
    numbers: dict[str, int]
    by_stem: dict[str, list[int]]  # by the name without its suffix
    roles: Positions


class Layout:
    """The code index as one issue sees it, with a factor for the role of each file."""

    def __init__(self, code: SearchableCode, by_role: Scores) -> None:
        self.code = code
        self.file_of = code.corpus.groups.of
        files = code.corpus.derived.get("files for issues", lambda: _files(code))
        self.paths, self.numbers, self.by_stem, roles = files
        self.is_source = roles == Role.SOURCE
        passes = np.zeros(len(self.paths), bool)
        passes[self.file_of[code.mask]] = True
        self.factors: Scores = by_role[roles] * passes  # 0 for a file that the filters leave out
        self.chunk_factors: Scores = self.factors[self.file_of] * code.mask

    def zeros(self) -> Scores:
        """Return a score of 0 for every file."""
        return np.zeros(len(self.paths))

    def best_in_file(self, scores: Scores) -> Scores:
        """Return the score of each file's best chunk."""
        best, (where,) = self.zeros(), scores.nonzero()
        np.maximum.at(best, self.file_of[where], scores[where])
        return best

    def scaled_files(self, scores: Scores) -> Scores:
        """Scale the files' scores so that the best has 1, once its role is allowed for."""
        return scores / ((scores * self.factors).max() or 1.0)

    def scaled_chunks(self, scores: Scores) -> Scores:
        """Scale the chunks' scores so that the best has 1, once its role is allowed for."""
        return scores / ((scores * self.chunk_factors).max() or 1.0)

    def in_source(self, positions: Positions) -> Positions:
        """Return those of some chunks that are in source files."""
        return positions.compress(self.is_source[self.file_of[positions]])

    def spans(self, positions: Positions) -> list[Span]:
        """Read the symbols and lines of some chunks."""
        with self.code.snapshot.guard():
            rows = self.code.corpus.glyph[positions].tolist()
            return spans_of(self.code.snapshot.connection, rows)

    def outline(self, file: int) -> tuple[Positions, list[Span]]:
        """Return the chunks of a file, and their symbols and lines."""
        positions = np.flatnonzero((self.file_of == file) & self.code.corpus.alive)
        return positions, self.spans(positions)


def best_few(scores: Scores, count: int) -> Positions:
    """Return the indexes of the best few scores that are above 0, best first."""
    (where,) = (scores > 0).nonzero()
    if len(where) > count:
        where = where[scores[where] >= np.partition(scores[where], -count)[-count]]
    return where[np.argsort(-scores[where], kind="stable")[:count]]


def stem_of(path: str) -> str:
    return splitext(basename(path))[0]


def _files(code: SearchableCode) -> _Files:
    corpus, groups = code.corpus, code.corpus.groups
    live = np.flatnonzero(corpus.alive)
    chunks = np.bincount(groups.of[live], minlength=len(groups.keys))
    known = code.places(groups.keys[chunks > 0].tolist())
    paths = [known.get(row, "") for row in groups.keys.tolist()]
    by_stem = defaultdict(list)
    for number, path in enumerate(paths):
        by_stem[stem_of(path)].append(number)

    roles = np.full(len(paths), Role.ASSET, np.intp)
    roles[groups.of[live]] = corpus.role[live]
    named_test = groups.of[code.postings(Field.NAME + "test").positions]
    are_tests = np.bincount(named_test, minlength=len(paths)) > _MOSTLY_TESTS * chunks
    roles[are_tests & (roles == Role.SOURCE)] = Role.TEST

    numbers = {path: number for number, path in enumerate(paths) if path}
    return _Files(paths, numbers, dict(by_stem), roles)
