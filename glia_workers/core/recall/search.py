"""One recall, from the query's text to its hits."""

from collections.abc import Sequence
from typing import Any

from glia_workers.core.errors import InputError
from glia_workers.core.recall import code, facts, fusion, spelling
from glia_workers.core.recall.explore import associations
from glia_workers.core.recall.filters import Filters
from glia_workers.core.recall.fusion import Candidate
from glia_workers.core.recall.query import parse
from glia_workers.core.recall.results import Hit, Recall, Via
from glia_workers.core.recall.source import Evidence, Source, rarities, shares_of
from glia_workers.core.store.base import Snapshot
from glia_workers.core.store.facts import FactSnapshot
from glia_workers.core.store.index import IndexSnapshot

_EXPLORED_SHARE = 0.3  # of the results, at most


def search(
    stores: Sequence[FactSnapshot],
    index: IndexSnapshot | None,
    text: str,
    filters: Filters,
    *,
    limit: int,
    explore: bool = False,
    explain: bool = False,
) -> Recall:
    if limit < 1:
        raise InputError("the limit must be at least 1")
    of_facts = [Source(store, filters.facts(store)) for store in stores if store.corpus.size]
    of_code = [Source(index, filters.chunks(index))] if index and index.corpus.size else []
    sources: list[Source[Snapshot]] = [*of_facts, *of_code]
    query, corrections = spelling.corrected(parse(text), sources)
    notes = [f"nothing has {typed!r}, so {word!r} was tried" for typed, word in corrections.items()]
    if filters.path and sources and not any(source.mask.any() for source in sources):
        notes.append(f"nothing in the memory is under the path {filters.path}")
    if not query.terms or not sources:
        return Recall(text, [], notes)

    evidence = [*facts.evidence(of_facts, query), *(code.evidence(s, query) for s in of_code)]
    by_source: dict[Source[Snapshot], Evidence] = dict(zip(sources, evidence, strict=True))
    known = {t: w for t, w in query.terms.items() if any(len(s.postings(t)[0]) for s in sources)}
    # Even a word that is everywhere counts for something of what was asked.
    shares = shares_of({t: 1 + rare for t, rare in rarities(sources, known or query.terms).items()})
    pool = [c for s, found in by_source.items() for c in fusion.candidates(s, found, shares, limit)]
    ranked = fusion.fuse(pool, limit)

    reached = []
    if explore and ranked and limit > 1:
        room = max(round(limit * _EXPLORED_SHARE), 1, limit - len(ranked))
        scores = {source: found.total() for source, found in by_source.items()}
        reached = associations(ranked[: limit - room], scores, room)
        taken = {(a.candidate.source, a.candidate.position) for a in reached}
        ranked = [c for c in ranked if (c.source, c.position) not in taken][: limit - len(reached)]
    hits = [hit(candidate, explain=explain) for candidate in ranked]
    hits += [hit(a.candidate, Via(a.relation, hit(a.seed).id), explain=explain) for a in reached]
    return Recall(text, hits, notes)


def hit(candidate: Candidate, via: Via | None = None, *, explain: bool = False) -> Hit:
    glyph, snapshot = candidate.glyph, candidate.source.snapshot
    shared: dict[str, Any] = {
        "content": glyph.content,
        "score": round(candidate.score, 4),
        "via": via,
    }
    if explain:
        parts = sorted(candidate.parts.items(), key=lambda part: -part[1])
        shared["explain"] = {name: rounded for name, part in parts if (rounded := round(part, 4))}
    if not isinstance(snapshot, FactSnapshot):
        path, lines = candidate.source.place(glyph.owner), [glyph.first_line, glyph.last_line]
        symbol = glyph.symbol or None
        return Hit(f"{path}#{glyph.id}", "code", source=path, lines=lines, symbol=symbol, **shared)
    with snapshot.guard():
        fact = snapshot.versions([glyph.owner])[glyph.owner].fact
    names = ("source", "tags", "scope", "layer", "author", "session", "at", "revision")
    return Hit(fact.id, "fact", **shared, **{name: getattr(fact, name) for name in names})
