"""One recall, from the query's text to its hits."""

from typing import TYPE_CHECKING, NamedTuple

from glia_workers.core.errors import InputError
from glia_workers.core.model.note import Note, NoteCode
from glia_workers.core.recall.annotate.newer_first import LEADING
from glia_workers.core.recall.query.parser import Query, is_blank
from glia_workers.core.recall.rank import fusion, inflection, literals, spelling, standing
from glia_workers.core.recall.rank.code import SearchableCode
from glia_workers.core.recall.rank.embeddings import Meaning
from glia_workers.core.recall.rank.evidence import Evidence, shares_of, spread
from glia_workers.core.recall.rank.experience import Experience
from glia_workers.core.recall.rank.matcher import holder_count, rarities
from glia_workers.core.recall.rank.newest import newest
from glia_workers.core.recall.rank.pool import pool_of
from glia_workers.core.recall.rank.ranker import Ranker
from glia_workers.core.recall.rank.related_tags import related_tags
from glia_workers.core.recall.rank.searchable import Candidate, Searchable
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.relevance.bar import Relevance
from glia_workers.core.recall.relevance.in_recall import JUDGED, Verdict
from glia_workers.core.recall.relevance.topic import is_chatter
from glia_workers.core.recall.results import Recall, Via

if TYPE_CHECKING:
    from glia_workers.core.recall.issue.parts import Issue
    from glia_workers.core.recall.rank.explore import Association

_SHORTEST_ISSUE_LINE = 300  # characters; a shorter paragraph is a question, however it is worded
_EXPLORED_SHARE = 0.3  # the share of the list that associations may take from direct hits


class Options(NamedTuple):
    """How to search. `Memory.recall` explains each option."""

    limit: int
    explore: bool
    explain: bool
    unfinished: bool


def search(
    text: str, parsed: Query, reader: Reader, ranker: Ranker, meaning: Meaning, options: Options
) -> Recall:
    """Rank everything that the reader can see against a query. A blank one lists the facts."""
    limit, explore, explain, unfinished = options
    if limit < 1:
        raise InputError("the limit must be at least 1")
    stores, filters, annotator = reader.searchables, reader.filters, reader.annotator

    # 1. Understand the query.
    query = spelling.completed(parsed, stores) if unfinished else parsed
    if is_blank(text):
        return _listed(text, reader, limit)
    for store in stores:
        store.expect_query()
    issue = _issue_in(parsed.text) if ranker.issue and reader.searchable_code else None
    if issue:  # its unknown words are its author's own names, and its numbers mostly versions
        ranker = ranker.without("spelling", "number")
    inflection.add_sure_forms(query, stores, ranker)
    in_words, corrections = spelling.corrected(query, stores, ranker)
    inflection.add_possible_forms(in_words, stores, ranker)
    query = literals.with_literals(in_words, stores, ranker)
    notes = _query_notes(query, corrections) + _path_notes(reader)
    if not query.terms or not stores:
        return Recall(text, [], notes)

    # 2. Score each store from its search index. `as_of` leaves out embeddings and usage.
    evidence = {store: _evidence(store, query, issue, reader, ranker, limit) for store in stores}
    by_meaning = reader.searchable_facts if issue else stores  # it finds an issue's code no better
    closeness = meaning.closeness(query.text, () if filters.as_of else by_meaning)
    closeness.add_to(evidence, ranker)
    notes += map(Note, closeness.notes)
    experience = Experience(() if filters.as_of else reader.open_usage())
    asked, known = _asked_shares(in_words, stores), _known_shares(query, in_words, stores)
    for store in stores:
        experience.add_cues(store, evidence[store], asked, ranker)

    # 3. Read the best of each store, and put them on one scale.
    pools = [pool for s in stores if (pool := pool_of(s, evidence[s], query, limit, ranker))]
    ranked = fusion.fuse(pools, known, max(limit, LEADING, JUDGED), ranker, experience)
    verdict = Verdict(
        ranked,
        lambda: Relevance(text, reader, closeness.cosines),
        known=0 if is_chatter(text) else sum(asked[t] for t in asked if holder_count(stores, t)),
    )
    for updates in annotator.updates.values():
        own = (each for each in ranked if each.store.snapshot is updates.store)
        updates.expect([(each.position, each.glyph) for each in own])
    judged = standing.hits_by_standing(ranked, max(limit, LEADING), explain=explain)
    ranked, runners_up = list(judged)[:limit], list(judged)[limit:]

    # 4. Add what the hits lead to: associations, facts about the code, and newer facts.
    reached: list[Association] = []
    if explore and ranked and limit > 1:
        ranked, reached = _explored(ranked, evidence, limit, experience)
    hits = [judged[candidate] for candidate in ranked]
    hits += [far.hit(Via(relation, seed.id), explain=explain) for far, seed, relation in reached]
    hits = annotator.with_anchored(hits, filters, limit)
    hits = verdict.with_facts_forward(hits, explain=explain)
    if ranker.newer and not filters.as_of:
        hits += [judged[each] for each in runners_up]  # of which one may be the newer
        hits = annotator.newer_first(hits, text, filters, limit)
    notes += verdict.notes(hits)
    related = related_tags(hits, query, reader.searchable_facts)
    return Recall(text, hits, notes, related, matched_well=verdict.is_good(hits))


def _issue_in(text: str) -> "Issue | None":
    """Return the parts of a query that is a pasted issue or traceback."""
    if "\n" not in text and len(text) < _SHORTEST_ISSUE_LINE:
        return None
    from glia_workers.core.recall.issue import parts  # which few queries need

    return parts.read(text)


def _evidence(
    store: Searchable,
    query: Query,
    issue: "Issue | None",
    reader: Reader,
    ranker: Ranker,
    limit: int,
) -> Evidence:
    """Score one store's glyphs. For an issue, code has signals of its own."""
    if issue and isinstance(store, SearchableCode):
        from glia_workers.core.recall.issue import scoring  # which loads navigation

        return scoring.evidence(issue, store, reader.commits, limit)
    peers = [peer for peer in reader.searchables if peer.kind == store.kind]
    return store.evidence(query, ranker, peers)


def _listed(text: str, reader: Reader, limit: int) -> Recall:
    """Answer a query with no words by the facts that pass the filters."""
    hits = newest(reader.searchable_facts, limit)
    passing = sum(int(store.mask.sum()) for store in reader.searchable_facts)
    notes = _path_notes(reader)
    if passing > limit:
        said = f"these are {limit:,} of {passing:,} facts, the pinned and the newest first"
        notes.append(Note(said, NoteCode.QUERY))
    elif not hits and reader.searchable_code:
        notes.append(Note("only facts are listed; code is found by words", NoteCode.QUERY))
    return Recall(text, hits, notes, matched_well=bool(hits))


def _query_notes(query: Query, corrections: dict[str, str]) -> list[str]:
    """Say where the query was not taken as the asker may have meant it."""
    said = [f"nothing has {typed!r}, so {word!r} was tried" for typed, word in corrections.items()]
    said += [
        f"a query does not filter; to keep only {value!r}, use --{name} or the argument `{name}`"
        for name, value in query.filters.items()
    ]
    if not query.terms:
        said.append("the query has no words; '*' lists the facts")
    return [Note(sentence, NoteCode.QUERY) for sentence in said]


def _path_notes(reader: Reader) -> list[str]:
    """Say if the path filter covers nothing, or was taken as the end of a path."""
    path, stores = reader.filters.path, reader.searchables
    if path and stores and not any(store.mask.any() for store in stores):
        said = f"nothing in the memory is under the path {path.removeprefix('./')}"
    elif reader.filters.at_any_depth:
        said = f"nothing has the whole path {path}, so the paths that end so were searched"
    else:
        return []
    return [Note(said, NoteCode.QUERY)]


def _worth(query: Query, stores: list[Searchable]) -> dict[str, float]:
    """Return how much each term of a query counts. Even the commonest keep some weight."""
    return {term: 1 + rare for term, rare in rarities(stores, query.terms).items()}


def _asked_shares(query: Query, stores: list[Searchable]) -> dict[str, float]:
    """Return each term's share of the query. One that is in no text can still be a cue."""
    return shares_of(_worth(query, stores))


def _known_shares(query: Query, in_words: Query, stores: list[Searchable]) -> dict[str, float]:
    """Return each term's share among those that are in some text.

    A guessed word gets less, by its weight in `in_words`, the query before literals were added.
    """
    worth = _worth(query, stores)
    known = {term: weight for term, weight in worth.items() if holder_count(stores, term)}
    shares = shares_of(known or worth)
    return {t: share * in_words.terms.get(t, 1) for t, share in shares.items()}


def _explored(
    ranked: list[Candidate], evidence: dict[Searchable, Evidence], limit: int, used: Experience
) -> tuple[list[Candidate], list["Association"]]:
    """Return the hits that stay, and the associations that take the place of the others."""
    from glia_workers.core.recall.rank.explore import associations  # which loads navigation

    room = max(round(limit * _EXPLORED_SHARE), 1, limit - len(ranked))
    scores = {store: spread(e.total(), e.among, len(store.mask)) for store, e in evidence.items()}
    reached = associations(ranked[: limit - room], scores, room, used)
    taken = {(each.candidate.store, each.candidate.position) for each in reached}
    kept = [c for c in ranked if (c.store, c.position) not in taken]
    return kept[: limit - len(reached)], reached
