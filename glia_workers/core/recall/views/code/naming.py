"""Working out which files or definitions a name means."""

import re
from pathlib import PurePosixPath

from glia_workers.core.model.glyph import Field, Role
from glia_workers.core.model.glyph_builder import exact_name
from glia_workers.core.model.symbols import Kind
from glia_workers.core.recall.navigation.graph import Symbol
from glia_workers.core.recall.navigation.reach import Reach
from glia_workers.core.store.code_index.store import IndexSnapshot

FILE, SECTION = "file", "section"  # the kinds of `Symbol` that are no definitions
_MOST_SECTIONS = 200  # a key that every manifest has is worth no longer list


def as_symbol(written: str) -> str:
    """Return a symbol as hits name it: `A::b`, `A#b`, `A->b` and `A.b()` all give `A.b`."""
    return re.sub(r"::|#|->", ".", written.removesuffix("()")).strip(".")


def files_ending_in(name: str, index: IndexSnapshot) -> list[Symbol]:
    """Return the files whose paths end in a name, such as `app.py` or `flask/app.py`."""
    paths = (file.path for file in index.files() if not file.state.skipped)
    return [Symbol(path, "", FILE, [1, 1], "") for path in paths if path.endswith(f"/{name}")]


def definitions_named(name: str, index: IndexSnapshot, reach: Reach | None) -> list[Symbol]:
    """Return the definitions with this symbol in any file, with those in tests last.

    The name may start with its module or package, as `app.Flask` and `cobra.Command` do.
    """
    if reach is None:
        return _chunks_named(name, index)
    graph, parts = reach.graph, name.split(".")
    for start in range(len(parts)):
        found = graph.find(".".join(parts[start:]))
        if found := [each for each in found if _is_in_module(each.source, parts[:start])]:
            # A field is seldom what is meant, if a function or a type has the same name.
            with_body = [each for each in found if each.kind not in (Kind.FIELD, Kind.VARIABLE)]
            return sorted(with_body or found, key=lambda each: graph.is_test(each.source))
    return _chunks_named(name, index)


def _is_in_module(path: str, names: list[str]) -> bool:
    return {*PurePosixPath(path).with_suffix("").parts} >= set(names)


def _chunks_named(name: str, index: IndexSnapshot) -> list[Symbol]:
    """Return what only the chunks know by a name: headings, keys, and code with no symbols yet."""
    corpus = index.corpus
    where = corpus.postings(Field.DEFINES + exact_name(name.rpartition(".")[2])).positions
    alive = sorted(where[corpus.alive[where]], key=lambda at: corpus.role[at] == Role.TEST)
    glyphs = index.glyphs([int(corpus.glyph[at]) for at in alive[:_MOST_SECTIONS]])
    paths = index.places([glyph.owner for glyph in glyphs])
    found: dict[tuple[int, str], Symbol] = {}
    for glyph in glyphs:
        if f".{glyph.symbol}".endswith(f".{name}"):
            lines = [glyph.first_line, glyph.last_line]
            section = Symbol(paths[glyph.owner], glyph.symbol, SECTION, lines, "")
            found.setdefault((glyph.owner, glyph.symbol), section)
    return list(found.values())
