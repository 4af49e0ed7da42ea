"""Ranking a fact lower while it is doubtful, or belongs to another branch."""

from collections.abc import Sequence

from glia_workers.core.model.doubt import DOUBTFUL
from glia_workers.core.recall.rank.searchable import Candidate
from glia_workers.core.recall.results import Hit

SPARE = 10  # further candidates, which may take the places of those that sink
# Such a fact falls behind a sound one that matches about as well, and no further: it is labelled,
# and a reader who sees it can mend it.
_FACTOR = 0.7
_UNMERGED = 0.5  # that a fact's work is missing here is surer than any doubt


def hits_by_standing(
    ranked: Sequence[Candidate], limit: int, *, explain: bool
) -> dict[Candidate, Hit]:
    """Return the best candidates with their hits. Only those that may be shown are judged."""
    found: list[tuple[Candidate, Hit]] = []
    sound = 0
    for candidate in ranked:
        if sound >= limit:
            break
        hit = candidate.hit(explain=explain)
        # A fact that points to a newer one keeps its place for that one, which goes before it.
        points_on = hit.superseded_by or hit.updated_by
        if hit.unmerged or (hit.doubt >= DOUBTFUL and not points_on):
            name, factor = ("unmerged", _UNMERGED) if hit.unmerged else ("doubt", _FACTOR)
            candidate.multiply(name, factor)
            hit = candidate.hit(explain=explain)
        else:
            sound += 1
        found.append((candidate, hit))
    if sound < len(found):
        found.sort(key=lambda pair: -pair[1].score)
    return dict(found[:limit])
