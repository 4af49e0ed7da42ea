"""How chunks of code are scored, named and explored from."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from glia_workers.core.hdm import tokens
from glia_workers.core.model.glyph import Field
from glia_workers.core.model.glyph_builder import exact_name
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.rank import roles
from glia_workers.core.recall.rank.evidence import Evidence, Scores, Shares, rarity, saturated
from glia_workers.core.recall.rank.matcher import SEARCHED_FIELDS, Matcher, rarities
from glia_workers.core.recall.rank.ranker import Ranker
from glia_workers.core.recall.rank.searchable import Candidate, Reached, Searchable
from glia_workers.core.recall.rank.unbinding import HUB, RELATIONS, mentioning, targets
from glia_workers.core.recall.results import Hit, Via, code_hit
from glia_workers.core.store.base import Stored
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.store.search.segments import Positions
from glia_workers.core.store.search.sets import common

_K1 = 1.2  # BM25: how soon repeating a term stops adding to a score
# BM25: how much length is penalised. A large file is likelier to matter, so it is penalised less.
_CHUNK_B, _FILE_B = 0.75, 0.5
_NAMES_IN_FILE = 0.2  # the weight of the names that a file defines, against 1 for its text
_PATH_ALONE = 15  # the bonus that puts a file first when the query is only its path
_MOST_FILES = 1000  # a word in more paths than this, such as a suffix, names no file
_PACKAGE_FILES = re.compile(r"/(__init__|index|mod)$")


class SearchableCode(Searchable):
    """The code index, as a query searches it. Its documents are files."""

    kind, plural = "code", "chunks of code"
    weight = 0.9  # a fact was written down on purpose, so it wins a tie
    free_repeats = False
    snapshot: IndexSnapshot

    def evidence(self, query: Query, ranker: Ranker, peers: Sequence[Searchable]) -> Evidence:
        compounds = dict.fromkeys(query.compounds if ranker.compound else (), ranker.compound)
        terms = compounds | query.terms
        weights = rarities([self], terms)
        # Most compounds exist nowhere, so they add to a score but a full match does not need them.
        whole = sum(weights[term] for term in query.terms)
        shares = {term: min(weight / whole, 1) for term, weight in weights.items()}
        in_file, in_path = _file_scores(self, query, terms)
        named = _exact_path_scores(self, query)
        is_named = bool(query.paths) and named.any()
        matches = (named > 0)[self.corpus.groups.of] if is_named else np.zeros(len(self.mask), bool)
        looked_up = [field + term for term in terms for field in SEARCHED_FIELDS]
        for term in (*looked_up, *(Field.DEFINES + name for name in query.symbols)):
            if len(where := self.postings(term).positions):
                matches[where] = True
        (among,) = matches.nonzero()
        files = self.corpus.groups.of[among]
        parts = {
            "code text": self.bm25(shares, _K1, _CHUNK_B, among),
            "name": self.holding(shares, Field.NAME, among),
            "path": in_path[files],
        }
        if query.symbols:
            parts["symbol"] = _symbol_scores(self, query, among)
        if is_named:
            parts["exact path"] = named[files]
        weights = {name: ranker.weight(name) for name in parts}
        for name, weight in weights.items():
            if weight != 1:
                parts[name] *= weight
        found = Evidence(among, parts)
        # A file's score is added only to those of its chunks that match by themselves.
        of_file = (ranker.file * in_file)[files]
        found.parts["file"] = of_file if all(weights.values()) else of_file * (found.total() > 0)
        by_role = roles.factors(query) ** ranker.role
        found.factors["role"] = lambda where: by_role.take(self.corpus.role.take(where))
        return found

    def documents(self, positions: Positions | int) -> Positions:
        return self.corpus.group[positions]

    def id_of(self, glyph: Stored) -> str:
        return f"{self.place(glyph.owner)}#{glyph.id}"

    def locate(self, id: str) -> tuple[Positions, int | None]:
        with self.snapshot.guard():
            file, row = self.snapshot.chunk_row(id)
        return np.flatnonzero(self.corpus.glyph == row) if row else np.zeros(0, np.intp), file

    def hit(self, glyph: Stored, score: float, via: Via | None) -> Hit:
        return code_hit(self.place(glyph.owner), glyph, score, via)

    def reached(self, seed: Candidate, scores: dict[Searchable, Scores]) -> Iterator[Reached]:
        from glia_workers.core.recall.navigation.reach import reach_of  # only exploring needs it
        from glia_workers.core.recall.rank import related_code

        glyph, reach = seed.glyph, reach_of(self.snapshot)
        bound = [
            pair
            for region in self.snapshot.regions_naming(glyph.owner, glyph.id)
            for pair in targets(region, glyph.id)
        ]
        owner, _, name = glyph.symbol.rpartition(".")
        if reach and not reach.is_outdated:
            yield from related_code.related(self, reach, glyph, scores[self])
            bound = [(kind, member) for kind, member in bound if kind == "contains"]
            around = self.locate(f"{self.place(glyph.owner)}#{owner}")[0]
            yield Reached(self, around, RELATIONS["contains"][1])
        else:  # until the index is upgraded, everything goes by name
            own = exact_name(name)
            if own and len(self.postings(Field.DEFINES + own).positions) <= HUB:
                yield from mentioning(self, Field.MENTIONS + own, own, scores[self])
        for kind, target in bound:
            if len(places := _definitions(self, target, glyph.owner)) <= HUB:
                yield Reached(self, places, RELATIONS[kind][0])


def _definitions(matcher: Matcher, name: str, file: int) -> Positions:
    """Return the chunks that define a name: those in this file, or else those anywhere."""
    places = matcher.postings(Field.DEFINES + exact_name(name)).positions
    in_file = places[matcher.corpus.group[places] == file]
    return in_file if len(in_file) else places


def _module_files(matcher: Matcher, module: str) -> dict[int, str]:
    """Return, by row, the paths that could be the module `a/b`: those that have `b`."""
    terms = tokens.terms(module.rsplit("/", 1)[-1])
    if not terms:
        return {}
    held = np.bincount(np.concatenate([matcher.group_postings(Field.PATH + t)[0] for t in terms]))
    rows = matcher.corpus.groups.keys[np.flatnonzero(held == len(terms))].tolist()
    return matcher.places(rows) if len(rows) <= _MOST_FILES else {}


def _module_name(path: str) -> str:
    """Return a file's module: `a/b.py` and `a/b/__init__.py` are both `a/b`."""
    folder, _, name = path.lower().rpartition("/")
    return _PACKAGE_FILES.sub("", f"{folder}/{name.split('.')[0] or name}").lstrip("/")


def _file_scores(matcher: Matcher, query: Query, terms: Shares) -> tuple[Scores, Scores]:
    """Return two scores for each file: BM25 of its whole text, and the match of its path."""
    files = matcher.corpus.groups
    text, path, whole = np.zeros(len(files.keys)), np.zeros(len(files.keys)), 0.0
    for term, weight in terms.items():
        in_text, text_impacts = file_impacts(matcher, term, _K1, _FILE_B)
        in_names, name_impacts = file_impacts(matcher, Field.NAME + term, _K1, _FILE_B)
        in_path = matcher.group_postings(Field.PATH + term)[0]
        if term in query.terms:
            whole += weight * rarity(len(in_text) or 1, files.alive)
        if len(in_text):
            np.add.at(text, in_text, weight * text_impacts)
        if len(in_names):
            np.add.at(text, in_names, weight * _NAMES_IN_FILE * name_impacts)
        if len(in_path):
            np.add.at(path, in_path, weight * rarity(len(in_path), files.alive))
    return text / whole, path / whole


def file_impacts(matcher: Matcher, term: str, k1: float, b: float) -> tuple[Positions, Scores]:
    """Return the files that hold a term, and its BM25 in each."""
    if not len((found := matcher.postings(term)).positions):
        return found

    def work_out() -> tuple[Positions, Scores]:
        files, (having, counts) = matcher.corpus.groups, matcher.group_postings(term)
        uses = saturated(counts, files.relative_length[having], k1, b)
        return having, rarity(len(having), files.alive) * uses

    return matcher.derived(term, ("file impacts", k1, b), work_out)


def _symbol_scores(matcher: Matcher, query: Query, among: Positions) -> Scores:
    """Score the chunks in `among` that define a symbol that the query names."""
    defining = {name: matcher.postings(Field.DEFINES + name).positions for name in query.symbols}
    for owner, member in query.qualified:
        # `A.b` names the member: it takes its owner's share, and its namesakes lose theirs.
        where = matcher.postings(Field.DEFINES + exact_name(member)).positions
        for term in tokens.terms(owner):
            where = common(where, matcher.postings(Field.NAME + term).positions)
        if (
            len(where)
            and exact_name(member) in defining
            and exact_name(owner) != exact_name(member)
        ):
            defining |= {exact_name(owner): where, exact_name(member): where}
    scores = np.zeros(len(among))
    for where in defining.values():
        if len(where):  # a name that many files define says less about each
            files = len(set(matcher.corpus.group[where].tolist()))
            scores[among.searchsorted(where)] += files**-0.5 / len(query.words)
    return scores


def _exact_path_scores(matcher: Matcher, query: Query) -> Scores:
    """Score each file by how much of the query is its path or its module's name."""
    keys = matcher.corpus.groups.keys
    scores = np.zeros(len(keys))
    for written in query.paths:
        if named := files_named(matcher, written):
            share = min(len(set(tokens.words(written))) / len(query.words), 1)
            scores[np.searchsorted(keys, named)] += (1 + _PATH_ALONE * share**2) / len(named) ** 0.5
    return scores


def files_named(matcher: Matcher, written: str) -> list[int]:
    """Return the rows of the files written as `b.py`, `/srv/a/b.py`, `a.b` or `a.b.function`."""
    given = "/" + written.lower().replace("\\", "/")
    parts = re.split(r"[./]+", given)
    found = (file for part in parts[-3:] for file in _module_files(matcher, part).items())
    paths = {row: f"/{path.lower()}" for row, path in found}
    pairs = [list(pair) for pair in pairwise(parts)]
    exact = [row for row, path in paths.items() if path == given]
    by_ending = [row for row, path in paths.items() if path.endswith(given) or given.endswith(path)]
    as_module = (row for row, path in paths.items() if _module_name(path).split("/")[-2:] in pairs)
    return exact or by_ending or list(as_module)
