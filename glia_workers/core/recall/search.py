"""One recall, from the query's text to its hits."""

from collections.abc import Sequence
from dataclasses import replace

from glia_workers.core.errors import InputError
from glia_workers.core.recall.annotate.fact_status import Annotator
from glia_workers.core.recall.query.filters import Filters
from glia_workers.core.recall.query.parser import parse
from glia_workers.core.recall.rank import code, facts, fusion, spelling
from glia_workers.core.recall.rank.embeddings import Meaning
from glia_workers.core.recall.rank.evidence import Evidence, Source, rarities, shares_of, spread
from glia_workers.core.recall.rank.experience import Experience
from glia_workers.core.recall.rank.explore import associations
from glia_workers.core.recall.rank.fusion import Candidate
from glia_workers.core.recall.rank.ranker import WEIGHTS
from glia_workers.core.recall.rank.related_tags import related
from glia_workers.core.recall.results import Hit, Recall, Via, fact_hit
from glia_workers.core.store.base import Snapshot
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.store.facts.snapshot import FactSnapshot

_EXPLORED_SHARE = 0.3  # of the results, at most


def search(
    text: str,
    stores: Sequence[FactSnapshot],
    index: IndexSnapshot | None,
    filters: Filters,
    annotator: Annotator,
    *,
    limit: int,
    meaning: Meaning | None = None,
    explore: bool = False,
    explain: bool = False,
    unfinished: bool = False,
) -> Recall:
    if limit < 1:
        raise InputError("the limit must be at least 1")
    of_facts, of_code = sources_of(stores, index, filters)
    sources: list[Source[Snapshot]] = [*of_facts, *of_code]
    query = spelling.completed(parse(text), sources) if unfinished else parse(text)
    query, corrections = spelling.corrected(query, sources)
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
    shares = {term: share * query.terms[term] for term, share in shares.items()}  # if corrected
    if meaning and not filters.as_of:
        notes += meaning.add(query.text, by_source)
    experience = Experience(() if filters.as_of else annotator.stores)
    # A word that is in no text can still have led somewhere.
    asked = shares_of({t: 1 + rare for t, rare in rarities(sources, query.terms).items()})
    for source, found in by_source.items():
        experience.add_cues(source, found, asked)
    pool = [
        c
        for s, found in by_source.items()
        for c in fusion.candidates(s, found, query, shares, limit)
    ]
    ranked = fusion.fuse(pool, limit, experience.weigh)

    reached = []
    if explore and ranked and limit > 1:
        room = max(round(limit * _EXPLORED_SHARE), 1, limit - len(ranked))
        scores = {s: spread(e.total(), e.among, len(s.mask)) for s, e in by_source.items()}
        reached = associations(ranked[: limit - room], scores, room, experience)
        taken = {(a.candidate.source, a.candidate.position) for a in reached}
        ranked = [c for c in ranked if (c.source, c.position) not in taken][: limit - len(reached)]
    hits = [hit(candidate, annotator, explain=explain) for candidate in ranked]
    for candidate, seed, relation in reached:
        hits.append(
            hit(candidate, annotator, Via(relation, hit(seed, annotator).id), explain=explain)
        )
    hits = annotator.with_anchored(hits, filters, limit)
    if WEIGHTS["newer"] and not filters.as_of:
        hits = annotator.newer_first(hits, filters, limit)
    return Recall(text, hits, notes, related(hits, query, of_facts))


def sources_of(
    stores: Sequence[FactSnapshot], index: IndexSnapshot | None, filters: Filters
) -> tuple[list[Source[FactSnapshot]], list[Source[IndexSnapshot]]]:
    of_facts = [Source(s, filters.facts(s), filters.visible(s)) for s in stores if s.corpus.size]
    if index and filters.wants_code and index.corpus.size:
        return of_facts, [Source(index, filters.chunks(index))]
    return of_facts, []


def hit(
    candidate: Candidate, annotator: Annotator, via: Via | None = None, *, explain: bool = False
) -> Hit:
    glyph, snapshot, score = candidate.glyph, candidate.source.snapshot, round(candidate.score, 4)
    if isinstance(snapshot, FactSnapshot):
        with snapshot.guard():
            fact = snapshot.versions([glyph.owner])[glyph.owner].fact
        found = fact_hit(annotator.fact(fact), score, via)
    else:
        path, lines = candidate.source.place(glyph.owner), [glyph.first_line, glyph.last_line]
        found = Hit(
            candidate.id,
            "code",
            glyph.content,
            score,
            path,
            lines,
            glyph.symbol or None,
            via=via,
        )
    if not explain:
        return found
    parts = sorted(candidate.parts.items(), key=lambda part: -part[1])
    return replace(
        found, explain={name: value for name, part in parts if (value := round(part, 4))}
    )
