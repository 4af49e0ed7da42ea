"""The facts to give when files are read or edited."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from glia_workers.core.hdm import tokens
from glia_workers.core.model.chunk import Chunk
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.glyph_builder import anchor_term
from glia_workers.core.model.occasion import Touch
from glia_workers.core.recall.delivery import file_facts, grounds
from glia_workers.core.recall.delivery.offer import Offer, doubt_key, in_force, offers, wording
from glia_workers.core.recall.rank.importance import importance
from glia_workers.core.recall.reader import Reader

_MOST_FILES = 20  # of one event; a patch may name thousands
_MOST_FACTS = 12  # more never fit in one delivery
_MOST_CHECKED = 24  # facts that are checked for doubt after one edit
_MOST_TEXTS, _READ = 20, 4000  # how many of an edit's texts are looked at, and how much of each
_MOST_TERMS = 60  # of those texts, by which facts are chosen when a file has many
# How near a fact is to what was touched. The last is a fact about other code, which uses this file.
_TOUCHED_DEFINITION, _WHOLE_FILE, _OTHER_DEFINITION, _DEPENDENT = range(4)


class _Found(NamedTuple):
    """A stored fact that has to do with a touched file."""

    fact: Fact
    path: str
    why: str
    nearness: int
    shared: int  # how many of the terms that an edit changed it has


def inside(root: Path, touches: Iterable[Touch]) -> dict[str, Touch]:
    """Return the touches of the project's own files, by their paths from its root."""
    found = {}
    for touch in islice(touches, _MOST_FILES):
        try:
            path = (root / touch.path).resolve().relative_to(root).as_posix()
            path.encode()  # a name that is not text is never indexed
        except (OSError, ValueError, RuntimeError):
            continue
        found[path] = touch
    return found


def choose(
    reader: Reader, touched: Mapping[str, Touch], given: Collection[str], *, is_edit: bool
) -> list[Offer]:
    """Return the facts about some files that are not among those `given`, the nearest first.

    After an edit, those that have become doubtful come before them, even if they were given.
    """
    found = [each for path, touch in touched.items() for each in _about(reader, path, touch)]
    found = sorted(filter(None, (_in_force(reader, each) for each in found)), key=_order)
    notices = _notices(reader, found, given) if is_edit else []
    new = (
        Offer(each.fact, each.why, (grounds.file(each.path),))
        for each in found
        if each.nearness != _DEPENDENT and wording(each.fact) not in given
    )
    return [*notices, *islice(offers(reader, new), _MOST_FACTS)]


def _in_force(reader: Reader, found: _Found) -> _Found | None:
    """Let a replaced fact's successor take its place, unless that has an `about` of its own."""
    fact = in_force(reader, found.fact)
    if fact is None or (fact.about and fact is not found.fact):
        return None
    return found._replace(fact=fact)


def _order(found: _Found) -> tuple[object, ...]:
    """Put the nearest first, then the most important, then anchored facts before inferred ones."""
    fact = found.fact
    return found.nearness, fact.layer == "episodic", -importance(fact), not fact.about, fact.id


def _notices(reader: Reader, found: list[_Found], given: Collection[str]) -> list[Offer]:
    """Return the facts that are doubtful now, unless the agent has been told so."""
    untold = (each for each in found if doubt_key(each.fact) not in given)
    likeliest = sorted(untold, key=lambda each: (each.nearness > 0, -each.shared))[:_MOST_CHECKED]
    notices = (
        Offer(each.fact, f"doubtful after an edit; {each.why}", is_notice=True)
        for each in likeliest
    )
    return [offer for offer in offers(reader, notices) if offer.is_doubtful]


def _about(reader: Reader, path: str, touch: Touch) -> Iterator[_Found]:
    """Yield the facts that have to do with one file."""
    for rule in file_facts.rules_for(reader, path):
        yield _Found(rule, path, f"a rule for {path}", _WHOLE_FILE, 0)
    if not (candidates := file_facts.Candidates(reader, path)):
        return  # most files have no facts, and need not be parsed
    definitions, changed = _definitions(reader, path, touch), _changed_terms(touch)
    first = [*(anchor_term(path, symbol) for symbol in definitions), *changed]
    for fact in candidates.read(first):
        symbols = file_facts.symbols_here(reader, fact, path)
        shared = len(changed.intersection(tokens.terms(fact.content[:_READ])))
        if near := [symbol for symbol in symbols if _is_touched(symbol, definitions, changed)]:
            yield _Found(fact, path, f"about {path}:{near[0]}", _TOUCHED_DEFINITION, shared)
        elif symbols:
            nearness = _OTHER_DEFINITION if all(symbols) else _WHOLE_FILE
            yield _Found(fact, path, f"about {path}", nearness, shared)
        elif file_facts.depends_on(reader, fact, path):
            yield _Found(fact, path, f"its code uses {path}", _DEPENDENT, shared)


def _definitions(reader: Reader, path: str, touch: Touch) -> set[str]:
    """Return the symbols of the definitions in which a touch lies. A whole file gives none."""
    anchors = reader.annotator.anchors
    if not anchors or not (touch.lines or touch.written):
        return set()
    chunks = anchors.files.chunks(path) or []
    spans = [touch.lines] if touch.lines else []
    spans += _spans(chunks, touch.written[:_MOST_TEXTS])
    return {
        chunk.symbol
        for chunk in chunks
        if chunk.symbol and any(a <= chunk.lines[1] and chunk.lines[0] <= b for a, b in spans)
    }


def _spans(chunks: list[Chunk], texts: Iterable[str]) -> Iterator[tuple[int, int]]:
    """Yield the lines of the chunks that hold some texts.

    A text that spans chunks is found by its longest line.
    """
    for text in filter(str.strip, texts):
        start = text[:_READ].replace("\r\n", "\n").strip()
        if holders := [chunk.lines for chunk in chunks if start in chunk.content]:
            yield from holders
            continue
        lines = start.split("\n")
        longest = max(lines, key=len)
        for chunk in chunks:
            if (at := chunk.content.find(longest)) >= 0:
                first = chunk.lines[0] + chunk.content.count("\n", 0, at) - lines.index(longest)
                yield first, first + text.strip().count("\n")


def _changed_terms(touch: Touch) -> set[str]:
    """Return the terms of the lines that an edit took out."""
    before, after = ("\n".join(texts[:_MOST_TEXTS]) for texts in (touch.removed, touch.written))
    kept = set(after.splitlines())
    gone = " ".join(line for line in before[:_READ].splitlines() if line not in kept)
    terms = (term for term in dict.fromkeys(tokens.terms(gone)) if term not in tokens.STOP_TERMS)
    return set(islice(terms, _MOST_TERMS))


def _is_touched(symbol: str, definitions: set[str], changed: set[str]) -> bool:
    """Return whether a definition or a member of it was touched, or a changed line names it.

    The last finds constants, which have no chunk of their own, and definitions that are gone.
    """
    if any(f"{touched}.".startswith(f"{symbol}.") for touched in definitions):
        return True
    return not changed.isdisjoint(tokens.terms(symbol.rpartition(".")[2])[-1:])
