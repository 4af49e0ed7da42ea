"""Opening code for a person: all of a file or a definition, even by a name that is out of date."""

from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from glia_workers.core.errors import InputError, UnknownSymbolError
from glia_workers.core.model import rules
from glia_workers.core.model.chunk import Chunk
from glia_workers.core.model.fact import split_anchor
from glia_workers.core.model.symbols import Kind
from glia_workers.core.project.paths import Project
from glia_workers.core.recall.annotate.current_files import CurrentFiles
from glia_workers.core.recall.navigation.graph import Graph, Symbol
from glia_workers.core.recall.navigation.reach import reach_of
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.results import Hit
from glia_workers.core.recall.views.code import gathering, naming
from glia_workers.core.recall.views.code.results import Choices, ShownDefinition, ShownFile
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.text.decoding import decode
from glia_workers.core.text.redaction import redact

PASSAGE = "passage"  # the kind of a chunk that has no name


class Opened(NamedTuple):
    """A file, a definition or a passage, with all of its text."""

    code: Hit
    kind: str  # that of a `Symbol`, or `PASSAGE`
    shown: ShownDefinition | ShownFile
    owner: Symbol | None = None  # the definition that it is a member of


def open_code(name: str, line: int | None, reader: Reader, project: Project) -> Opened | Choices:
    """Return the code that `show` finds by a name, or the files in a folder or a glob.

    If a file no longer has the part that is named, return the file with a note. `line` chooses
    among a file's definitions of one name. Raise InputError if the name means nothing.
    """
    name = name.encode(errors="replace").decode()
    if (index := reader.code) is None:
        raise InputError("no code is indexed; run `glia scan`")
    try:
        shown = gathering.show(name, reader, project)
    except UnknownSymbolError:
        shown = None
    with index.guard():
        shown = shown or _file_around(name, reader, project) or _files_covered(name, index)
        if isinstance(shown, Choices):
            return shown
        text = _lines_of(str(shown.source), CurrentFiles(index, project.root))
        if isinstance(shown, ShownFile):
            whole = Hit(shown.source, "code", "\n".join(text), 1.0, shown.source, [1, len(text)])
            return Opened(whole, naming.FILE, shown)
        return _whole(shown, line, text, index)


def _file_around(name: str, reader: Reader, project: Project) -> ShownFile | None:
    """Return the file of a chunk's id or of `PATH:SYMBOL`, with a note that the part is gone."""
    paths = [name[:at] for at, letter in enumerate(name) if letter in "#:"]
    for path in filter(reader.code.file, paths) if reader.code else ():
        if isinstance(file := gathering.show(path, reader, project), ShownFile):
            part = name[len(path) + 1 :]
            gone = "that passage has changed" if part.startswith("@") else f"{part} is not there"
            return replace(file, notes=[f"{gone}, so this is the whole file", *file.notes])
    return None


def _files_covered(name: str, index: IndexSnapshot) -> Choices:
    """Return the files in a folder or in a rule's globs. Raise InputError if there are none."""
    paths = (file.path for file in index.files() if not file.state.skipped)
    covered = [path for path in paths if rules.covers(name.rstrip("/"), path)]
    if not covered:
        missing = split_anchor(name.partition("#@")[0])[0]
        raise InputError(f"the index has no file or definition {missing!r}; it may have been moved")
    return Choices(name, [Symbol(path, "", naming.FILE, [1, 1], "") for path in covered])


def _lines_of(path: str, files: CurrentFiles) -> list[str]:
    """Return a file's lines as they were indexed.

    Chunks leave out the lines that only close a block, so the disk is read if it still agrees.
    """
    data = None if path.lower().endswith(".ipynb") else files.bytes_as_indexed(path)
    if data and (text := decode(data)):
        return redact(text).removesuffix("\n").split("\n")
    chunks = files.index.chunks(file.row) if (file := files.indexed(path)) else []
    return gathering.text_between(chunks, 1, chunks[-1].lines[1] if chunks else 1).split("\n")


def _whole(
    shown: ShownDefinition, line: int | None, text: list[str], index: IndexSnapshot
) -> Opened:
    """Widen a chunk to the whole definition or section that it is a part of."""
    path, symbol, reach = str(shown.source), shown.symbol or "", reach_of(index)
    first, last = shown.lines or (1, 1)
    target = reach.graph.definition(path, symbol) if reach else None
    if reach and target:
        first, last = _joined((first, last), _spans_of(target, reach.graph), line)
    elif symbol and (file := index.file(path)):
        first, last = _joined((first, last), _sections(symbol, index.chunks(file.row)), line)
    if reach and (target is None or target.kind in (Kind.VARIABLE, Kind.FIELD)):
        called = reach.graph.callees(Symbol(path, symbol, "", [first, last], ""))
        shown = replace(shown, callees=[callee.target for callee in called])
    content = "\n".join(text[first - 1 : last])
    code = Hit(shown.id, "code", content, 1.0, path, [first, last], shown.symbol)
    kind = target.kind if target else naming.SECTION if symbol else PASSAGE
    owner = reach.graph.definition(path, symbol.rpartition(".")[0]) if reach else None
    return Opened(code, kind, replace(shown, lines=[first, last]), owner)


def _spans_of(target: Symbol, graph: Graph) -> list[tuple[int, int]]:
    """Return the first and last line of each definition of one symbol, such as its overloads."""
    file = graph.files.at(target.source)
    own = (file.definitions[number] for number in file.by_symbol[target.symbol])
    return [(each.first_line, each.last_line) for each in own]


def _sections(symbol: str, chunks: list[Chunk]) -> list[tuple[int, int]]:
    """Return the first and last line of each run of chunks under one heading or key."""
    runs = (list(run) for name, run in groupby(chunks, lambda c: c.symbol) if name == symbol)
    return [(run[0].lines[0], run[-1].lines[1]) for run in runs]


def _joined(
    chunk: tuple[int, int], spans: list[tuple[int, int]], line: int | None
) -> tuple[int, int]:
    """Return the lines of a chunk and of the spans that meet it, or of one that holds `line`."""
    meeting = [(a, b) for a, b in spans if a <= chunk[1] and b >= chunk[0]]
    holding = [(a, b) for a, b in spans if line and a <= line <= b and (a, b) not in meeting]
    firsts, lasts = zip(*(holding or [chunk, *meeting]), strict=True)
    return min(firsts), max(lasts)
