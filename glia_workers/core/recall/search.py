"""One recall, from the query's text to its hits."""

from typing import NamedTuple

from glia_workers.core.errors import InputError
from glia_workers.core.model.note import Note, NoteCode
from glia_workers.core.recall.query.parser import Query, parse
from glia_workers.core.recall.rank import fusion, spelling
from glia_workers.core.recall.rank.embeddings import Meaning
from glia_workers.core.recall.rank.evidence import Evidence, shares_of, spread
from glia_workers.core.recall.rank.experience import Experience
from glia_workers.core.recall.rank.explore import Association, associations
from glia_workers.core.recall.rank.matcher import holder_count, rarities
from glia_workers.core.recall.rank.ranker import Ranker
from glia_workers.core.recall.rank.related_tags import related_tags
from glia_workers.core.recall.rank.searchable import Candidate, Searchable
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.results import Recall, Via

_EXPLORED_SHARE = 0.3  # the share of the list that associations may take from direct hits


class Options(NamedTuple):
    """How to search. `Memory.recall` explains each option."""

    limit: int
    explore: bool
    explain: bool
    unfinished: bool


def search(text: str, reader: Reader, ranker: Ranker, meaning: Meaning, options: Options) -> Recall:
    """Rank everything that the reader can see against a query."""
    limit, explore, explain, unfinished = options
    if limit < 1:
        raise InputError("the limit must be at least 1")
    stores, filters, annotator = reader.searchables, reader.filters, reader.annotator

    # 1. Understand the query.
    query = spelling.completed(parse(text), stores) if unfinished else parse(text)
    query, corrections = spelling.corrected(query, stores, ranker)
    said = [f"nothing has {typed!r}, so {word!r} was tried" for typed, word in corrections.items()]
    if filters.path and stores and not any(store.mask.any() for store in stores):
        said.append(f"nothing in the memory is under the path {filters.path}")
    notes: list[str] = [Note(sentence, NoteCode.QUERY) for sentence in said]
    if not query.terms or not stores:
        return Recall(text, [], notes)

    # 2. Score each store from its search index. `as_of` leaves out embeddings and usage.
    evidence = {
        store: store.evidence(query, ranker, [peer for peer in stores if peer.kind == store.kind])
        for store in stores
    }
    if not filters.as_of:
        notes += map(Note, meaning.add(query.text, evidence, ranker))
    experience = Experience(() if filters.as_of else annotator.stores)
    asked, known = _shares(query, stores)
    for store in stores:
        experience.add_cues(store, evidence[store], asked, ranker)

    # 3. Read the best of each store, and put them on one scale.
    pool = []
    for store in stores:
        pool += fusion.candidates(store, evidence[store], query, known, limit, ranker)
    ranked = fusion.fuse(pool, limit, ranker, experience)

    # 4. Add what the hits lead to: associations, facts about the code, and newer facts.
    reached: list[Association] = []
    if explore and ranked and limit > 1:
        ranked, reached = _explored(ranked, evidence, limit, experience)
    hits = [candidate.hit(explain=explain) for candidate in ranked]
    hits += [far.hit(Via(relation, seed.id), explain=explain) for far, seed, relation in reached]
    hits = annotator.with_anchored(hits, filters, limit)
    if ranker.newer and not filters.as_of:
        hits = annotator.newer_first(hits, filters, limit)
    return Recall(text, hits, notes, related_tags(hits, query, reader.searchable_facts))


def _shares(query: Query, stores: list[Searchable]) -> tuple[dict[str, float], dict[str, float]]:
    """Return each term's share of the query: among all its terms, and among those in some text.

    A word that is in no text can still have led somewhere before, so cues use the first.
    """
    # The 1 is added so that even the commonest terms keep some weight.
    worth = {term: 1 + rare for term, rare in rarities(stores, query.terms).items()}
    known = {term: weight for term, weight in worth.items() if holder_count(stores, term)}
    shares = shares_of(known or worth)
    return shares_of(worth), {t: share * query.terms[t] for t, share in shares.items()}


def _explored(
    ranked: list[Candidate], evidence: dict[Searchable, Evidence], limit: int, used: Experience
) -> tuple[list[Candidate], list[Association]]:
    """Return the hits that stay, and the associations that take the place of the others."""
    room = max(round(limit * _EXPLORED_SHARE), 1, limit - len(ranked))
    scores = {store: spread(e.total(), e.among, len(store.mask)) for store, e in evidence.items()}
    reached = associations(ranked[: limit - room], scores, room, used)
    taken = {(each.candidate.store, each.candidate.position) for each in reached}
    kept = [c for c in ranked if (c.store, c.position) not in taken]
    return kept[: limit - len(reached)], reached
