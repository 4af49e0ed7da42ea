"""The doubt that is cast by a later commit whose message is on a fact's subject.

It finds changes that share no word with the fact in the code itself. It is never enough alone.
"""

import math
from contextlib import suppress

import numpy as np

from glia_workers.core.errors import GliaError
from glia_workers.core.model.doubt import Doubt
from glia_workers.core.model.fact import Fact
from glia_workers.core.store.commits.snapshot import CommitSnapshot
from glia_workers.core.store.commits.store import CommitIndex
from glia_workers.core.text import times

# The commits just after a fact are most likely the very work that it tells of.
_SAME_WORK_SECONDS = 14 * 86_400
_BY_CHANCE = 0.15  # some commit of a long history has about this share of any sentence
_MOST = 0.45
_FEWEST_TERMS = 2
_LONGEST_SUBJECT = 80  # characters


def doubt_from_commits(fact: Fact, index: CommitIndex) -> Doubt | None:
    """Return the doubt that the checkout's best-matching later commit casts on a fact."""
    if fact.commit and index.exists():
        with suppress(GliaError), index.read() as snapshot:  # `doctor` reports a damaged index
            known: dict[tuple[object, ...], Doubt | None] = snapshot.kept("doubts", dict)
            key = (fact.content, fact.commit, fact.confirmations, fact.updated_at)
            if key not in known:
                known[key] = None if fact.commit == snapshot.state.head else _doubt(fact, snapshot)
            return known[key]
    return None


def _doubt(fact: Fact, snapshot: CommitSnapshot) -> Doubt | None:
    """Score the later commits by the share of the fact's terms that they have, rare ones first."""
    from glia_workers.core.recall.annotate.ties.mentions import Mentions

    stated = since = times.seconds(fact.updated_at)
    if not fact.confirmations:
        rows = snapshot.rows_of([str(fact.commit)]).values()
        since = next((commit.at for commit in snapshot.commits(list(rows))), stated)
    newest = snapshot.commits(snapshot.history[:1].tolist())
    if not newest or newest[0].at <= since + _SAME_WORK_SECONDS:
        return None
    at = snapshot.times[snapshot.history]
    is_same_work = (at >= times.seconds(fact.learned_at)) & (at <= stated + _SAME_WORK_SECONDS)
    later = snapshot.mask(snapshot.history[(at > since + _SAME_WORK_SECONDS) & ~is_same_work])
    terms, count = Mentions(fact.content).terms, int(later.sum())
    postings = snapshot.postings(terms)
    scores, shared, whole = np.zeros(snapshot.size), np.zeros(snapshot.size), 0.0
    for term in terms:
        holders = postings[term].rows if term in postings else np.zeros(0, np.intp)
        holders = holders[later[holders]]
        whole += (rarity := math.log((count + 2) / (len(holders) + 1)))
        scores[holders] += rarity
        shared[holders] += 1
    best = int((scores * (shared >= _FEWEST_TERMS)).argmax())
    if shared[best] < _FEWEST_TERMS or (value := scores[best] / whole - _BY_CHANCE) <= 0:
        return None
    (commit,) = snapshot.commits([best])
    subject = commit.message.partition("\n")[0].strip()[:_LONGEST_SUBJECT]
    return Doubt(min(float(value), _MOST), f'the later commit {commit.hash[:12]} says "{subject}"')
