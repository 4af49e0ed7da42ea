"""What an issue points at outright: the definitions and files that it names, and its frames."""

from collections import defaultdict
from collections.abc import Sequence
from posixpath import splitext

import numpy as np

from glia_workers.core.model.glyph import Field
from glia_workers.core.model.glyph_builder import exact_name
from glia_workers.core.recall.issue.layout import Layout, stem_of
from glia_workers.core.recall.issue.parts import Frame
from glia_workers.core.recall.issue.terms import Terms
from glia_workers.core.recall.rank.code import files_named
from glia_workers.core.recall.rank.evidence import Scores

_NAMED_IN = (1.0, 0.8, 0.6)  # what a name is worth in the title, the prose and the code
_WITH_ITS_OWNER = 0.8  # the least that a member is worth if its class is named too
_MOST_NAMESAKES = 40  # a name that more chunks define points at none of them
_MOST_PATHS = 8  # that are looked up, in the title and again in the prose
_PER_FRAME = 0.7  # the worth of a frame, against the next one further in
_MOST_FRAMES = 200  # the innermost ones, which are looked up
_MOST_OWN_FRAMES = 16  # the innermost ones in the project's source, which count


def named_definitions(layout: Layout, terms: Terms) -> Scores:
    """Score the chunks that define what an issue writes as code, or has as a word of its title.

    Namesakes share a name's worth, unless the issue also has the name of a member's class.
    """
    title = terms.queries[0]
    written = {word for part in terms.queries for word in part.words}
    worth: dict[str, float] = {}
    for part, weight in zip(terms.queries, _NAMED_IN, strict=True):
        for name in map(exact_name, part.words) if part is title else part.symbols:
            worth.setdefault(name, weight)
    defining = [
        layout.in_source(layout.code.postings(Field.DEFINES + name).positions)
        for name in worth
        if len(name) > 1
    ]
    few = [where for where in defining if len(where) <= _MOST_NAMESAKES]
    positions = np.concatenate([np.zeros(0, np.intp), *few])
    found = defaultdict(list)
    for position, span in zip(positions.tolist(), layout.spans(positions), strict=True):
        owner, _, name = span.symbol.rpartition(".")
        if name in written:  # in the same case, which the index does not keep
            found[name].append((position, owner))
    scores = layout.code.zeros()
    for name, places in found.items():
        namesakes = len({(layout.file_of[position], owner) for position, owner in places})
        share = worth.get(exact_name(name), 0) / namesakes**0.5
        for position, owner in places:
            scores[position] = max(share, _WITH_ITS_OWNER * (owner in written))
    return scores


def named_files(layout: Layout, terms: Terms) -> Scores:
    """Score the files whose path or module the title or the prose has."""
    scores, keys = layout.zeros(), layout.code.corpus.groups.keys
    for part in terms.queries[:2]:
        for written in part.paths[:_MOST_PATHS]:
            if rows := files_named(layout.code, written):
                files = keys.searchsorted(rows)
                scores[files] = np.maximum(scores[files], 1 / len(rows))
    return scores


def framed(layout: Layout, frames: Sequence[Frame]) -> Scores:
    """Score the chunks that a traceback passes through. The innermost in source code gets 1."""
    scores, found = layout.code.zeros(), 0
    for frame in list(dict.fromkeys(reversed(frames)))[:_MOST_FRAMES]:
        position = _chunk_of(layout, frame)
        if position is not None and not scores[position]:
            scores[position] = _PER_FRAME**found
            found += 1
        if found == _MOST_OWN_FRAMES:
            break
    return scores


def _chunk_of(layout: Layout, frame: Frame) -> int | None:
    """Return the chunk that a frame is in. Its name is trusted first, since lines move."""
    file = _file_of(layout, frame)
    if file is None:
        return None
    positions, spans = layout.outline(file)
    distances = [
        (
            not frame.name or span.symbol.rpartition(".")[2] != frame.name,
            max(span.first_line - frame.line, frame.line - span.last_line, 0),
            span.first_line,
        )
        for span in spans
    ]
    return int(positions[distances.index(min(distances))])


def _file_of(layout: Layout, frame: Frame) -> int | None:
    """Return the one source file that a frame's path can mean, wherever it was installed.

    That is the file whose path ends most like it. The two must share a folder, unless one has none
    or the frame is of compiled code, with another suffix, and the file defines its function.
    """
    given, suffix = splitext(frame.path)
    steps = given.split("/")[::-1]
    defining = layout.code.postings(Field.DEFINES + exact_name(frame.name)).positions
    likeness = {}
    for file in layout.by_stem.get(stem_of(frame.path), ()):
        own, own_suffix = splitext(layout.paths[file])
        same = [a == b for a, b in zip(steps, own.split("/")[::-1], strict=False)]
        shared = [*same, False].index(False)
        if own_suffix == suffix:
            fits = shared >= min(2, len(same))
        else:
            fits = file in layout.file_of[defining]
        if fits:
            likeness[file] = (own_suffix == suffix, shared)
    best = [file for file, like in likeness.items() if like == max(likeness.values())]
    return best[0] if len(best) == 1 and layout.is_source[best[0]] else None
