"""The evidence for each chunk."""

import re
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from glia_workers.core.hdm import tokens
from glia_workers.core.model.glyph import Field
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.rank import roles
from glia_workers.core.recall.rank.evidence import (
    Evidence,
    Scores,
    Source,
    rarities,
    rarity,
    saturated,
)
from glia_workers.core.recall.rank.ranker import WEIGHTS
from glia_workers.core.store.base import Snapshot
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.store.search.segments import Positions

_K1 = 1.2
_CHUNK_B, _FILE_B = 0.75, 0.5  # a large file is likelier to matter, so it is penalised less
_NAMES_IN_FILE = 0.2  # the names that a file defines, against its text
_PATH_ALONE = 15  # a query that is only a path must put that file first, whatever others say
_MOST_FILES = 1000  # a suffix or a top folder is in too many paths to look at each
_PACKAGE_FILES = re.compile(r"/(__init__|index|mod)$")


def evidence(source: Source[IndexSnapshot], query: Query) -> Evidence:
    compounds = dict.fromkeys(query.compounds if WEIGHTS["compound"] else (), WEIGHTS["compound"])
    terms = compounds | query.terms
    weights = rarities([source], terms)
    # Most compounds exist nowhere, so they add to a score and are no part of a full match.
    whole = sum(weights[term] for term in query.terms)
    shares = {term: min(weight / whole, 1) for term, weight in weights.items()}
    in_file, in_path = _by_file(source, query, terms)
    named = _exact_paths(source, query)
    matches = (named > 0)[source.corpus.groups.of] if named.any() else np.zeros_like(source.mask)
    looked_up = [field + term for term in terms for field in (Field.BODY, Field.NAME, Field.PATH)]
    for term in (*looked_up, *(Field.DEFINES + name for name in query.symbols)):
        matches[source.postings(term).positions] = True
    among = np.flatnonzero(matches)
    files = source.corpus.groups.of[among]
    parts = {
        "code text": source.bm25(shares, _K1, _CHUNK_B, among),
        "name": source.holding(shares, Field.NAME, among),
        "symbol": _symbols(source, query, among),
        "path": in_path[files],
        "exact path": named[files],
    }
    for name, part in parts.items():
        part *= WEIGHTS[name]
    found = Evidence(among, parts)
    # A good file lifts those of its chunks that match, and makes no hits of the others.
    found.parts["file"] = WEIGHTS["file"] * in_file[files] * (found.total() > 0)
    by_role = roles.factors(query) ** WEIGHTS["role"]
    found.factors["role"] = lambda where: by_role.take(source.corpus.role[where])
    return found


def module_files(source: Source[Snapshot], module: str) -> dict[int, str]:
    """The rows and paths of the files that could be `a/b`: those with `b` in their paths."""
    terms = tokens.terms(module.rsplit("/", 1)[-1])
    if not terms:
        return {}
    held = np.bincount(np.concatenate([source.by_group(Field.PATH + term)[0] for term in terms]))
    rows = source.corpus.groups.keys[np.flatnonzero(held == len(terms))].tolist()
    return source.places(rows) if len(rows) <= _MOST_FILES else {}


def module_name(path: str) -> str:
    """`a/b.py` and `a/b/__init__.py` are both `a/b`."""
    folder, _, name = path.lower().rpartition("/")
    return _PACKAGE_FILES.sub("", f"{folder}/{name.split('.')[0] or name}").lstrip("/")


def _by_file(
    source: Source[IndexSnapshot], query: Query, terms: Mapping[str, float]
) -> tuple[Scores, Scores]:
    """BM25 with each file as one text, and the match of each file's path."""
    files = source.corpus.groups
    text, path, whole = np.zeros(len(files.keys)), np.zeros(len(files.keys)), 0.0
    for term, weight in terms.items():
        for field, worth in ((Field.BODY, 1), (Field.NAME, _NAMES_IN_FILE), (Field.PATH, 1)):
            having, counts = source.by_group(field + term)
            rare = weight * rarity(len(having) or 1, files.alive)
            if field == Field.BODY and term in query.terms:
                whole += rare
            if field == Field.PATH:
                path[having] += rare
            elif len(having):
                lengths = files.relative_length[having]
                text[having] += rare * worth * saturated(counts, lengths, _K1, _FILE_B)
    return text / whole, path / whole


def _symbols(source: Source[IndexSnapshot], query: Query, among: Positions) -> Scores:
    scores = np.zeros(len(among))
    for name in query.symbols:
        where = source.postings(Field.DEFINES + name).positions
        if len(where):  # a name that many files define says less about each
            files = len(set(source.corpus.group[where].tolist()))
            scores[among.searchsorted(where)] += files**-0.5 / len(query.words)
    return scores


def _exact_paths(source: Source[IndexSnapshot], query: Query) -> Scores:
    """Files that the query names, as `b.py`, `/srv/a/b.py`, `a.b` or `a.b.function`."""
    keys = source.corpus.groups.keys
    scores = np.zeros(len(keys))
    for written in query.paths:
        given = "/" + written.lower().replace("\\", "/")
        parts = re.split(r"[./]+", given)
        paths = {
            row: path for part in parts[-3:] for row, path in module_files(source, part).items()
        }
        wholes = {row: f"/{path.lower()}" for row, path in paths.items()}
        named = (
            [row for row, whole in wholes.items() if whole == given]
            or [
                row
                for row, whole in wholes.items()
                if whole.endswith(given) or given.endswith(whole)
            ]
            or [
                row
                for row, path in paths.items()
                if module_name(path).split("/")[-2:] in map(list, pairwise(parts))
            ]
        )
        if named:
            share = min(len(set(tokens.words(written))) / len(query.words), 1)
            scores[np.searchsorted(keys, named)] += (1 + _PATH_ALONE * share**2) / len(named) ** 0.5
    return scores
