"""The code by which a fact is judged, as it is now, so that a later change to it can be noticed."""

from dataclasses import dataclass, field

from glia_workers.core.model.doubt import DOUBTFUL
from glia_workers.core.model.fact import Fact
from glia_workers.core.recall.annotate.anchors import Anchors
from glia_workers.core.recall.views.drift import Drift, joined
from glia_workers.core.recall.views.review.fact_diff import FactDiffs, latest_tie


@dataclass(frozen=True, slots=True)
class Evidence:
    """The code that a fact is about, names or describes."""

    places: dict[str, Drift] = field(default_factory=dict)  # by the name that the fact has for each
    diff: str | None = None  # of a doubtful fact, the changed lines that matter
    hashes: dict[str, str | None] = field(default_factory=dict)  # of the files that were read


def evidence(fact: Fact, anchors: Anchors | None) -> Evidence:
    """Return the evidence for an annotated fact. There is none without an index."""
    if anchors is None or fact.scope != "project":
        return Evidence()
    tie, diffs, files = latest_tie(fact), FactDiffs(anchors), anchors.files
    with files.index.guard():
        # The hashes come first, so that a file which is saved meanwhile does not pass for read.
        hashes = {path: files.hash_of(path) for path in (*tie.files, *(p.path for p in tie.places))}
        places = {}
        for place in tie.places:
            path, chunks = diffs.code_now(fact, place)
            hashes[path] = files.hash_of(path)
            first, text = (chunks[0].lines[0], joined(chunks)) if chunks else (1, None)
            places[place.about] = Drift(path, first, text, None)
        return Evidence(places, diffs.of(fact) if fact.doubt >= DOUBTFUL else None, hashes)
