"""The judged queries, each with its scores by keywords and a way to measure other scores."""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.cognition.replay import needs
from benchmarks.context_vectors.spaces import Space, learn
from benchmarks.issues.tasks import Task
from benchmarks.ranking import scores, sets
from benchmarks.speed.timing import call
from glia_workers import Memory
from glia_workers.core.model.glyph import Role
from glia_workers.core.recall.query.parser import parse
from glia_workers.core.recall.rank.evidence import Scores, Shares, shares_of, spread
from glia_workers.core.recall.rank.matcher import rarities
from glia_workers.core.recall.rank.ranker import Ranker
from glia_workers.core.recall.rank.searchable import Searchable
from glia_workers.core.recall.relevance.bar import Relevance

Figures = dict[str, float]  # one query's, by the name of the measure

_NOT_PROSE_OR_CODE = (Role.GENERATED, Role.TRANSLATION, Role.ASSET)
_GIVEN = 3  # the most facts that a prompt is given
_RISES = (0, 0.5, 1, 2, 3)  # nats; with more evidence for every fact, a higher bar may do better
_READ = 200  # of the best chunks, among which ten files are looked for


class Case(NamedTuple):
    """One query. Settings are never chosen on the `group` that they are reported on."""

    group: str
    spaces: Mapping[str, Space]
    store: Searchable
    shares: Shares
    by_words: Scores
    full_match: Scores | float  # what a gain of 1 adds to each glyph's score
    measure: Callable[[Scores], Figures]
    rises: Sequence[float] = (0,)  # of a bar that the scores must clear; each is tried


def conversations(data: Path) -> Iterator[Case]:
    """LoCoMo, with vectors from each conversation's own turns."""
    for number, talk in enumerate(sets.conversations(data)):
        spaces = learn(fact["content"] for fact in talk.facts)
        with tempfile.TemporaryDirectory() as folder, Memory.open(folder) as memory:
            memory.import_facts(talk.facts)
            with memory._read({}) as reader:
                (store,) = reader.searchable_facts
                ids = _ids(store)
                for asked in talk.questions:
                    measure = partial(_evidence_found, asked, ids)
                    yield _ranked(str(number), spaces, store, asked.text, measure)


def prompts(labelled: dict[str, Any], clones: Path) -> Iterator[Case]:
    """One repository's prompts, whose scores are the facts' margins over the bar of relevance."""
    name = labelled["repo"].rpartition("/")[2]
    with tempfile.TemporaryDirectory() as root:
        call("git", "clone", "-q", "--shared", "--no-checkout", clones / name, root)
        call("git", "checkout", "-q", labelled["before"], cwd=root)
        with Memory.open(root) as memory:
            memory.scan()
            for fact in labelled["facts"]:
                memory.learn(fact["content"], id=fact["id"], about=fact["about"])
            spaces = learn([*_texts(memory), *(fact["content"] for fact in labelled["facts"])])
            with memory._read({}) as reader:
                (store,) = reader.searchable_facts
                ids = _ids(store)
                for prompt in labelled["prompts"]:
                    bar = Relevance(prompt["prompt"], reader, {})
                    margins = np.array([j.margin for j in bar.judge(store, np.arange(len(ids)))])
                    measure = partial(_delivered, set(prompt["wants"]), ids)
                    shares, whole = shares_of(bar._worth), sum(bar._worth.values())
                    yield Case(name, spaces, store, shares, margins, whole, measure, _RISES)


def code(tasks: Sequence[Task], checkouts: Path, package: Path) -> Iterator[Case]:
    """One repository's whole issues, and the queries in plain words about its released package.

    The vectors come from its earliest checkout, so they have seen none of the fixes.
    """
    repo, roots = tasks[0].repo, [checkouts / task.commit for task in tasks]
    earliest = min(roots, key=lambda root: int(call("git", "log", "-1", "--format=%ct", cwd=root)))
    with Memory.open(earliest) as memory:
        spaces = learn(_texts(memory))
    for task, root in zip(tasks, roots, strict=True):
        with Memory.open(root) as memory:
            yield from _of_code(
                repo, spaces, memory, [sets.Question(task.issue, task.files, "issues")]
            )
    plain = [
        sets.Question(query, frozenset([need["file"]]), "plain words")
        for need in needs(repo)
        for query in need["queries"]
    ]
    with Memory.open(package) as memory:
        memory.scan()
        yield from _of_code(repo, spaces, memory, plain)


def _of_code(
    group: str, spaces: Mapping[str, Space], memory: Memory, questions: Sequence[sets.Question]
) -> Iterator[Case]:
    with memory._read({}) as reader:
        store = reader.searchable_code
        assert store
        files = store.corpus.group[store.corpus.alive]
        by_row = store.places(np.unique(files).tolist())
        paths = np.array([by_row.get(row) for row in store.corpus.group.tolist()], object)
        for asked in questions:
            yield _ranked(group, spaces, store, asked.text, partial(_file_found, asked, paths))


def _texts(memory: Memory) -> list[str]:
    """Return a checkout's chunks of code and documentation, and the messages of its commits."""
    with memory._read({}) as reader:
        assert reader.code
        corpus = reader.code.corpus
        wanted = corpus.alive & ~np.isin(corpus.role, _NOT_PROSE_OR_CODE)
        chunks = reader.code.glyphs(corpus.glyph[wanted].tolist())
    messages = call("git", "log", "--no-merges", "--format=%B%x00", cwd=memory.root)
    return [chunk.content for chunk in chunks] + messages.split("\0")


def _ranked(
    group: str,
    spaces: Mapping[str, Space],
    store: Searchable,
    text: str,
    measure: Callable[[Scores], Figures],
) -> Case:
    query, everything = parse(text), np.arange(len(store.mask))
    evidence = store.evidence(query, Ranker(), [store])
    by_words = spread(evidence.total(), evidence.among, len(everything)) * store.mask
    factors = np.prod([factor(everything) for factor in evidence.factors.values()], axis=0)
    shares = shares_of(rarities([store], query.terms))
    return Case(group, spaces, store, shares, by_words, by_words.max() * factors, measure)


def _ids(store: Searchable) -> np.ndarray:
    return np.array([each.id for each in store.read(np.arange(len(store.mask)))], object)


def _first(keys: np.ndarray, by: Scores, most: int) -> list[str]:
    """Return the keys of the glyphs with the best scores, best first."""
    best = np.sort(np.argpartition(-by, most)[:most])
    return keys[best[np.argsort(-by[best], kind="stable")]].tolist()


def _evidence_found(asked: sets.Question, ids: np.ndarray, by: Scores) -> Figures:
    found = scores.recall_at_10(asked, _first(ids, by, 10))
    return {"LoCoMo": found, "multi-hop" if asked.group == "multi-hop" else "the others": found}


def _file_found(asked: sets.Question, paths: np.ndarray, by: Scores) -> Figures:
    return {asked.group: scores.reciprocal_rank(asked, _first(paths, by, _READ))}


def _delivered(wants: set[str], ids: np.ndarray, margins: Scores) -> Figures:
    """Measure the wanted fact's rank, and whether it is given, or else whether nothing is."""
    first, cleared = _first(ids, margins, 10), int((margins >= 0).sum())
    if not wants:
        return {"silence": float(not cleared), "prompts": float(not cleared)}
    is_given = float(not wants.isdisjoint(first[: min(cleared, _GIVEN)]))
    rank = scores.reciprocal_rank(sets.Question("", frozenset(wants), ""), first)
    return {"wanted fact's rank": rank, "wanted fact given": is_given, "prompts": is_given}
