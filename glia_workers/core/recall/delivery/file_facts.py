"""Finding the facts about a file from the search index, however many facts there are."""

import os
from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from itertools import accumulate
from pathlib import PurePosixPath

import numpy as np

from glia_workers.core.hdm import tokens
from glia_workers.core.model import rules
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.glyph import Field
from glia_workers.core.model.glyph_builder import anchor_term, label_terms, tied_file_term
from glia_workers.core.recall.rank.facts import SearchableFacts
from glia_workers.core.recall.rank.importance import rough_importance
from glia_workers.core.recall.rank.matcher import held
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.relevance import places
from glia_workers.core.recall.relevance.places import Place
from glia_workers.core.store.search.segments import Positions
from glia_workers.core.store.search.sets import distinct

_READ = 60  # how many facts that may be about a file are read; a few deliveries' worth
_MOST_RULES = 200
_MOST_DEFINITIONS = 100  # of a file, by whose names the facts about moved code are found
_MOST_NAMESAKES = 8  # facts about definitions with one name; with more, none is likely to be ours


def of_files(reader: Reader, paths: Sequence[str]) -> Iterator[tuple[Fact, str]]:
    """Yield some of the facts that name any of these files, each with its file."""
    for store in reader.searchable_facts if paths else ():
        found = distinct(*(_naming(reader, store, path) for path in paths))
        for fact in store.facts_at(_first(store, found, ())):
            if here := [p.path for p in places.of(fact, reader.annotator) if p.path in paths]:
                yield fact, here[0]


class Candidates:
    """The facts that may be about one file, or may depend on it. Making this reads none of them."""

    def __init__(self, reader: Reader, path: str) -> None:
        self._found: list[tuple[SearchableFacts, Positions]] = []
        for store in reader.searchable_facts:
            naming = _naming(reader, store, path)
            moved = np.setdiff1d(_moved_here(reader, store, path), naming)
            unscanned = np.setdiff1d(_sharing_a_name(reader, store, path), distinct(naming, moved))
            self._found += [(store, found) for found in (naming, moved, unscanned) if len(found)]

    def __bool__(self) -> bool:
        return bool(self._found)

    def read(self, first: Collection[str]) -> Iterator[Fact]:
        """Yield the facts or, of very many, those that have the most of the terms in `first`."""
        for store, found in self._found:
            yield from store.facts_at(_first(store, found, first))


def rules_for(reader: Reader, path: str) -> list[Fact]:
    """Return the rules whose globs single out a file."""
    (tag,) = label_terms([rules.TAG], None)
    stored = (
        store.facts_at(store.passing(tag)[-_MOST_RULES:]) for store in reader.searchable_facts
    )
    return rules.for_file((fact for facts in stored for fact in facts), path)


def symbols_here(reader: Reader, fact: Fact, path: str) -> list[str]:
    """Return the definitions in a file that a fact is about. "" stands for the whole file."""
    found = []
    for place in places.of(fact, reader.annotator):
        if place.path != path and (anchors := reader.annotator.anchors) and _is_gone(reader, place):
            now = anchors.find(place.about, fact.anchors if place.about == fact.about else ())
            found += [now.symbol] if now and now.path == path else []
        elif place.path == path:
            found.append(place.symbol)
    if not (reader.code_words or fact.about or fact.ties) and fact.scope == "project":
        return _mentioned(reader, fact, path)
    named = (name for tie in places.ties(fact, reader.annotator) for name in tie.paths)
    return found or [""] * (not set(_with_folders(path)).isdisjoint(named))


def depends_on(reader: Reader, fact: Fact, path: str) -> bool:
    """Return whether a change to a file can cast doubt on a fact, as one to a helper can."""
    return any(path in tie.files for tie in places.ties(fact, reader.annotator))


def _with_folders(path: str) -> list[str]:
    """Return a path and those of the folders above it."""
    return list(accumulate(path.split("/"), lambda folder, name: f"{folder}/{name}"))


def _naming(reader: Reader, store: SearchableFacts, path: str) -> Positions:
    """Return the facts whose ties name a file or its folder, or whose `about` may."""
    terms = [tied_file_term(each) for each in _with_folders(path)]
    with store.snapshot.guard():
        tied = reader.annotator.with_terms(store.snapshot, terms)
    return distinct(tied, _labelled_with(store, path))


def _moved_here(reader: Reader, store: SearchableFacts, path: str) -> Positions:
    """Return the facts about files or definitions with the same names as in this file."""
    names: list[str] = []
    if reader.code and store.scope == "project":
        with reader.code.guard():
            symbols = sorted(symbol for _, symbol in reader.code.symbols_in([path]) if symbol)
        names = [anchor_term(path, symbol) for symbol in symbols[:_MOST_DEFINITIONS]]
    found = [store.postings(term).positions for term in names]
    found.append(_labelled_with(store, path.rpartition("/")[2]))
    few = [each for each in found if len(each) <= _MOST_NAMESAKES]
    return distinct(np.zeros(0, np.intp), *few)


def _sharing_a_name(reader: Reader, store: SearchableFacts, path: str) -> Positions:
    """Before the first scan, which infers ties, return the facts with one of a file's names."""
    if reader.code_words or store.scope != "project" or not store.corpus.size:
        return np.zeros(0, np.intp)
    names = [symbol.rpartition(".")[2] for symbol in _symbols_on_disk(reader, path)]
    terms = {
        term for name in (*names, PurePosixPath(path).stem) for term in tokens.terms(name)[-1:]
    }
    return distinct(np.zeros(0, np.intp), *(store.postings(term).positions for term in terms))


def _mentioned(reader: Reader, fact: Fact, path: str) -> list[str]:
    """Return a file's definitions that a fact writes as code, or [""] if it names the file."""
    from glia_workers.core.recall.annotate.ties.mentions import Mentions  # seldom needed

    said = Mentions(fact.content)
    symbols = _symbols_on_disk(reader, path)
    found = [s for s in symbols if s.rpartition(".")[2] in said.names and said.names_definition(s)]
    return found or [""] * any(f"/{path}".endswith(f"/{each}") for each in said.paths)


def _symbols_on_disk(reader: Reader, path: str) -> list[str]:
    anchors = reader.annotator.anchors
    chunks = (anchors and anchors.files.chunks(path)) or []
    return list(dict.fromkeys(chunk.symbol for chunk in chunks if chunk.symbol))[:_MOST_DEFINITIONS]


def _labelled_with(store: SearchableFacts, text: str) -> Positions:
    """Return the facts that have all of a text's terms in their id, tags, source or `about`."""
    holders = [store.postings(Field.NAME + term).positions for term in set(tokens.terms(text))]
    holders.sort(key=len)
    return reduce(lambda few, more: few[held(more, few)], holders or [np.zeros(0, np.intp)])


def _first(store: SearchableFacts, found: Positions, terms: Collection[str]) -> Positions:
    """Return the visible facts among some, and of too many those with the terms or that matter."""
    found = found[store.mask[found]]
    if len(found) <= _READ:
        return found
    having = store.holding(dict.fromkeys(terms, 1.0)) if terms else store.zeros()
    keys = (store.corpus.order[found], rough_importance(store)[found], having[found])
    return found[np.lexsort(keys)[-_READ:]]


def _is_gone(reader: Reader, place: Place) -> bool:
    """Return whether a place is no longer where a fact says, without reading its file."""
    assert reader.annotator.anchors
    if not os.path.lexists(reader.annotator.anchors.files.root / place.path):
        return True
    code = reader.code_words
    return bool(place.symbol and code and not places.chunks_of([place], code))
