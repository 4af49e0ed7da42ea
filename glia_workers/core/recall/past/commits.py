"""Commits as hits of a recall."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from glia_workers.core.errors import AmbiguousIdError
from glia_workers.core.recall.past import commit_ranking
from glia_workers.core.recall.past.sentences import key_sentences
from glia_workers.core.recall.query.filters import Filters
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.results import Hit, ShownPast, Via
from glia_workers.core.store.commits import postings
from glia_workers.core.store.commits.snapshot import CommitSnapshot
from glia_workers.core.store.commits.tables import StoredCommit
from glia_workers.core.stores import Stores
from glia_workers.core.system import git

_ID_LENGTH = 12  # characters of its hash that are a commit's id
_HASH = re.compile("[0-9a-fA-F]{7,64}")  # as short as git prints one
_MOST_FILES = 20  # in a hit; `show` gives them all
_SENTENCES = 3  # of a message's body
_LONGEST_SUBJECT = 240  # characters


class Commits:
    """The commits of one checkout, as a `PastSource`."""

    kind = "commit"

    def __init__(self, stores: Stores) -> None:
        self._index = stores.commits
        self._root = stores.project.root

    def find(self, query: Query, filters: Filters, limit: int, least: float) -> list[Hit]:
        if not query.terms or not self._index.exists():
            return []
        with self._index.read() as snapshot:
            among = commit_ranking.passing(snapshot, filters, self._root)
            scores, worth = commit_ranking.best(snapshot, query.terms, among, limit, least)
            if named := [row for row in _named(snapshot, query.text.strip()) if among[row]]:
                scores = dict.fromkeys(named, 1.0) | {
                    r: scores[r] for r in scores if r not in named
                }
            found = snapshot.commits(list(scores)[:limit]) if scores else []
            texts = [_excerpt(commit.message, worth) for commit in found]
            return hits_of(snapshot, found, texts, scores, filters)

    def newest(self, filters: Filters, limit: int) -> list[Hit]:
        if not self._index.exists():
            return []
        with self._index.read() as snapshot:
            among = commit_ranking.passing(snapshot, filters, self._root)
            rows = np.flatnonzero(among & (snapshot.times >= 0))
            rows = rows[np.lexsort((-rows, snapshot.places[rows], -snapshot.times[rows]))[:limit]]
            found = snapshot.commits(rows.tolist())
            return hits_of(snapshot, found, [_excerpt(c.message, {}) for c in found], {}, filters)

    def show(self, id: str) -> ShownPast | None:
        if not _HASH.fullmatch(id) or not self._index.exists():
            return None
        with self._index.read() as snapshot:
            if not (found := snapshot.commits(_named(snapshot, id))):
                return None
            if len(found) > 1:
                listed = ", ".join(commit.hash[:_ID_LENGTH] for commit in found)
                raise AmbiguousIdError(f"several commits start with {id!r}: {listed}")
            (hit,) = hits_of(snapshot, found, [found[0].message.strip()], {}, Filters())
            is_here = commit_ranking.in_checkout(snapshot)[found[0].row]
        whole = replace(hit, files=found[0].paths, more_files=0)
        notes = [] if is_here else ["this commit is on another branch, and this checkout lacks it"]
        return ShownPast(**{name: getattr(whole, name) for name in Hit.__slots__}, notes=notes)

    def notes(self) -> list[str]:
        """Say why some of the checkout's commits cannot be found, if that is so."""
        state = self._index.state()
        if not git.top(self._root):
            return [f"{self._root} is not in a git repository, so it has no commits"]
        if state.problem:
            return [state.problem]
        if state.unread or state.head != git.head(self._root).get("commit", ""):
            return ["some commits are not indexed yet; run `glia scan`, unless `max_commits` is 0"]
        if state.is_cut:
            return ["older commits are not indexed; raise the setting `max_commits` to have them"]
        return []


def hits_of(
    snapshot: CommitSnapshot,
    commits: Sequence[StoredCommit],
    texts: Sequence[str],
    scores: Mapping[int, float],
    filters: Filters,
) -> list[Hit]:
    """Build a hit from each commit and its text. The files that the filters name go first."""
    is_here = commit_ranking.in_checkout(snapshot)
    links: dict[int | None, list[Via]] = {}
    for row, target, own, reverted in snapshot.reverts([c.row for c in commits]) if commits else ():
        links.setdefault(row, []).append(Via("reverts", reverted))
        if is_here[row] or (target and not is_here[target]):
            links.setdefault(target, []).append(Via("reverted by", own))
    hits = []
    for commit, text in zip(commits, texts, strict=True):
        paths = commit.paths
        if filters.path:
            paths.sort(key=lambda path: not filters.covers(path))
        hit = Hit(
            commit.hash[:_ID_LENGTH],
            "commit",
            text,
            scores.get(commit.row, 1.0),
            source=None,
            author=commit.author,
            at=commit.date,
            commit=commit.hash,
            branch=filters.branch,
            files=paths[:_MOST_FILES],
            more_files=max(len(paths) - _MOST_FILES, 0),
            linked=links.get(commit.row, []),
        )
        hits.append(hit)
    return hits


def subject_of(message: str) -> str:
    """Return a message's first line, cut if it is very long."""
    subject = message.partition("\n")[0].strip()
    return subject if len(subject) <= _LONGEST_SUBJECT else f"{subject[:_LONGEST_SUBJECT]}…"


def _named(snapshot: CommitSnapshot, text: str) -> list[int]:
    """Return the commits whose hashes start with a text, if it is long enough to mean one."""
    return snapshot.starting_with(text) if _HASH.fullmatch(text) else []


def _excerpt(message: str, worth: Mapping[str, float]) -> str:
    """Return a message's subject, and the few sentences of its body that matter most."""
    subject, body = postings.subject_and_body(message)
    if len(subject) > _LONGEST_SUBJECT:  # some write a whole paragraph on the first line
        return key_sentences(f"{subject}\n{body}", worth, _SENTENCES + 1)
    return f"{subject}\n{key_sentences(body, worth, _SENTENCES)}".strip()
