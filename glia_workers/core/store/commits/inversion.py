"""Turning commits into postings. Each distinct word is stemmed once, and numpy does the rest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, pairwise

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.hdm import tokens
from glia_workers.core.hdm.memo import memo
from glia_workers.core.store.commits import postings
from glia_workers.core.store.commits.postings import AUTHOR, FILE, FULL
from glia_workers.core.system.git_log import Commit

Numbers = NDArray[np.int64]

_IN_BODY = 13  # the strength of a term that is only in a short body
_SHORT_BODY = 60  # words; in a longer body each says less of what the commit is about
_LENGTH_POWER = 0.15  # mild, because a long body is where a commit says why
_IN_FILE_NAME = 7
_FEW_FILES = 8  # the names of more files than this say nothing of what a commit is about
_OF_A_MERGE = 0.7  # a merge mostly repeats the words of the commits that did the work


class _Pairs:
    """Texts, each paired with a posting. A text is kept as a number that stands for it."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = defaultdict(count().__next__)
        self._texts: list[Numbers] = []
        self._postings: list[Numbers] = []

    def numbered(self, groups: Iterable[Iterable[str]]) -> Numbers:
        """Return the number of every text in these groups."""
        return np.fromiter(map(self.numbers.__getitem__, chain.from_iterable(groups)), np.int64)

    def add(self, groups: Sequence[Sequence[str]], each: Numbers) -> None:
        """Pair every text of each group with that group's posting."""
        self.add_numbered(self.numbered(groups), np.repeat(each, _lengths(groups)))

    def add_numbered(self, texts: Numbers, each: Numbers) -> None:
        self._texts.append(texts)
        self._postings.append(each)

    def arrays(self) -> tuple[Numbers, Numbers]:
        return np.concatenate(self._texts), np.concatenate(self._postings)


class Inversion:
    """Collects commits, and then gives the postings of each key that they have."""

    def __init__(self) -> None:
        self._words, self._keys = _Pairs(), _Pairs()

    def add(self, commits: Mapping[int, Commit]) -> None:
        """Add some commits, which are given by their rows."""
        start, every = np.fromiter(commits, np.int64) * 16, commits.values()
        scale = np.where([commit.is_merge for commit in every], _OF_A_MERGE, 1)
        texts = [postings.subject_and_body(commit.message) for commit in every]
        subjects = [tokens.words(subject) for subject, _ in texts]
        bodies = [tokens.words(body) if body else [] for _, body in texts]
        brevity = (_SHORT_BODY / np.maximum(_lengths(bodies), _SHORT_BODY)) ** _LENGTH_POWER
        self._words.add(subjects, start + _rounded(FULL * scale))
        self._words.add(bodies, start + _rounded(_IN_BODY * brevity * scale))
        self._words.add([_names(commit.files) for commit in every], start + _IN_FILE_NAME)

        self._keys.add([[f"{AUTHOR}{c.author}\n{c.email}"] for c in every], start + FULL)
        self._add_files(postings.CHANGED, start, [c.files for c in every])
        self._add_files(postings.ADDED, start, [c.added for c in every])
        self._add_files(postings.MOVED_HERE, start, [c.renamed for c in every])
        self._add_files(postings.MOVED_AWAY, start, [c.renamed.values() for c in every])

    def _add_files(self, what: int, start: Numbers, files: Sequence[Iterable[str]]) -> None:
        self._keys.add(
            [[FILE + p for p in paths] if paths else () for paths in files], start + what
        )

    def finish(self) -> Iterator[tuple[str, bytes]]:
        """Yield each key with its postings. A commit that has a key twice keeps the stronger."""
        self._add_terms_of_words()
        keys, each = self._keys.arrays()
        pairs = np.sort(keys << 32 | each)
        pairs = pairs[np.append(pairs[1:] >> 4 != pairs[:-1] >> 4, True)]
        names, data = list(self._keys.numbers), pairs.astype(np.uint32).tobytes()
        edges = np.searchsorted(pairs >> 32, np.arange(len(names) + 1)) * 4
        return zip(names, (data[a:b] for a, b in pairwise(edges.tolist())), strict=True)

    def _add_terms_of_words(self) -> None:
        """Pair each term of a word with every posting that the word has."""
        words, each = self._words.arrays()
        terms = list(map(tokens.word_terms, self._words.numbers))
        lengths = _lengths(terms)
        repeats, firsts = lengths[words], (lengths.cumsum() - lengths)[words]
        within = np.arange(repeats.sum()) - np.repeat(repeats.cumsum() - repeats, repeats)
        chosen = np.repeat(firsts, repeats) + within
        self._keys.add_numbered(self._keys.numbered(terms)[chosen], np.repeat(each, repeats))


def _names(paths: Sequence[str]) -> list[str]:
    """Return the words in the names of a commit's files, without their suffixes."""
    if not 0 < len(paths) <= _FEW_FILES:
        return []
    return list(chain.from_iterable(map(_name_words, paths)))


@memo(1 << 12)
def _name_words(path: str) -> list[str]:
    name = path.rpartition("/")[2]
    return tokens.words(name.rpartition(".")[0] or name)


def _lengths(groups: Sequence[Sequence[str]]) -> Numbers:
    return np.fromiter(map(len, groups), np.int64)


def _rounded(strengths: NDArray[np.floating]) -> Numbers:
    return strengths.round().clip(min=1).astype(np.int64)
