"""Choosing commits: those that pass the filters, and the best of them for a query."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from glia_workers.core.hdm import tokens
from glia_workers.core.recall.query.filters import Filters, Mask
from glia_workers.core.recall.rank.evidence import rarity
from glia_workers.core.store.commits import postings
from glia_workers.core.store.commits.snapshot import CommitSnapshot
from glia_workers.core.system import git_log

_MOST_APART = 1_000_000  # commits by which a branch may differ from the head


class Ranked(NamedTuple):
    """The best commits for a query."""

    scores: dict[int, float]  # by row, best first
    worth: dict[str, float]  # each term's share of the query


def best(
    snapshot: CommitSnapshot, terms: Mapping[str, float], among: Mask, limit: int, least: float = 0
) -> Ranked:
    """Return the best `limit` commits that score at least `least`. A tie goes to the newest.

    score = Σ rarity(term) × strength(term, commit) / Σ rarity(term), which is 1 if the subject has
    every term. A term that no commit has counts as if one had it.
    """
    found, size = snapshot.postings(terms), snapshot.size
    holders = {term: len(found[term].rows) if term in found else 1 for term in terms}
    worth = {term: weight * rarity(holders[term], size) for term, weight in terms.items()}
    total = sum(worth.values())
    worth = {term: value / total for term, value in worth.items()}
    if not found or sum(worth[term] for term in found) < least:
        return Ranked({}, worth)
    parts = [each.strengths * (worth[term] / postings.FULL) for term, each in found.items()]
    rows = np.concatenate([each.rows for each in found.values()])
    scores = np.bincount(rows, np.concatenate(parts), size)
    rows = np.flatnonzero((scores > least) & among)
    if len(rows) > limit:
        rows = rows[scores[rows] >= np.partition(scores[rows], -limit)[-limit]]
    rows = rows[np.lexsort((snapshot.places[rows], -scores[rows]))[:limit]]
    return Ranked(dict(zip(rows.tolist(), scores[rows].clip(max=1).tolist(), strict=True)), worth)


def in_checkout(snapshot: CommitSnapshot) -> Mask:
    """Mark the commits that the checkout has."""
    return snapshot.kept("in checkout", lambda: snapshot.mask(snapshot.history))


def passing(snapshot: CommitSnapshot, filters: Filters, root: Path) -> Mask:
    """Mark the commits that pass the filters. Only `branch` lets in those of another branch."""
    mask = _on_branch(snapshot, filters.branch, root) if filters.branch else in_checkout(snapshot)
    if filters.since or filters.until or filters.as_of:
        first, last = filters.period()
        mask = mask & (snapshot.times >= first) & (snapshot.times <= last)
    if filters.path:
        key = ("path", filters.path, filters.at_any_depth)
        mask = mask & snapshot.kept(key, lambda: snapshot.having(postings.FILE, filters.covers))
    if filters.author:
        mask = mask & _by_author(snapshot, filters.author)
    if filters.commit:
        mask = mask & snapshot.mask(snapshot.starting_with(filters.commit))
    return mask


def _by_author(snapshot: CommitSnapshot, asked: str) -> Mask:
    """Mark the commits whose author has this address, or every word of this name."""
    folded = tokens.fold(asked.strip())
    words = set(tokens.words(folded))

    def passes(author: str) -> bool:
        name, _, email = tokens.fold(author).partition("\n")
        is_whole = folded in (name, email, email.partition("@")[0], f"{name} <{email}>")
        return is_whole or (bool(words) and words <= set(tokens.words(name)))

    return snapshot.kept(("author", folded), lambda: snapshot.having(postings.AUTHOR, passes))


def _on_branch(snapshot: CommitSnapshot, name: str, root: Path) -> Mask:
    """Mark the commits that a branch has, as `git log NAME` would list them."""
    tip = git_log.branch_tip(root, name)

    def marked() -> Mask:
        differing = tip and git_log.difference(root, snapshot.state.head, tip, _MOST_APART)
        if not differing:
            return snapshot.mask([])
        lacked, own = (snapshot.mask(list(snapshot.rows_of(d).values())) for d in differing)
        return (in_checkout(snapshot) & ~lacked) | own

    return snapshot.kept(("branch", tip), marked)
