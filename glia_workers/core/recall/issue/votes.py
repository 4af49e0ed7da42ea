"""Letting the commits that resemble an issue vote for the files that they changed."""

from contextlib import suppress

import numpy as np

from glia_workers.core.errors import DamagedError
from glia_workers.core.recall.issue.layout import Layout
from glia_workers.core.recall.past import commit_ranking
from glia_workers.core.recall.rank.evidence import Scores, Shares
from glia_workers.core.store.commits.store import CommitIndex

_VOTERS = 100  # commits
_SHARPNESS = 3  # a commit's vote is this power of its score, as a share of the best one's


def voted(layout: Layout, commits: CommitIndex, weights: Shares) -> Scores:
    """Score each source file by the votes of the checkout's commits. A commit divides its vote."""
    votes = layout.zeros()
    if not weights or not commits.exists():
        return votes
    with suppress(DamagedError), commits.read() as snapshot:  # code is found without them
        among = commit_ranking.in_checkout(snapshot)
        scores = commit_ranking.best(snapshot, weights, among, _VOTERS).scores
        best = max(scores.values(), default=1.0)
        for commit in snapshot.commits(list(scores)):
            known = (layout.numbers[path] for path in commit.paths if path in layout.numbers)
            if files := [file for file in known if layout.is_source[file]]:
                votes[files] += (scores[commit.row] / best) ** _SHARPNESS / len(files)
    return np.sqrt(layout.scaled_files(votes))
