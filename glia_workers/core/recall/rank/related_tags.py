"""Tags to ask about next."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from glia_workers.core.hdm import tokens
from glia_workers.core.model.glyph_builder import label_terms
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.rank.facts import SearchableFacts
from glia_workers.core.recall.results import Hit
from glia_workers.core.store.search.segments import Positions

_RELATED, _LEADING, _SAMPLED = 5, 3, 100  # tags listed, hits they come from, facts read for a tag


def related(hits: Sequence[Hit], query: Query, stores: Sequence[SearchableFacts]) -> list[str]:
    """The first hits' tags, and the tags that occur with those, by the cosine of their facts."""
    seeds = list({tag.casefold(): None for hit in hits[:_LEADING] for tag in hit.tags})[:_RELATED]
    strengths: dict[str, float] = defaultdict(float)
    spelled: dict[str, str] = {}

    def holders(store: SearchableFacts, tag: str) -> Positions:
        where = store.postings(label_terms([tag], None)[0]).positions
        return where[store.mask[where]]

    for store, seed in ((store, seed) for store in stores for seed in seeds):
        where = holders(store, seed)
        newest = where[np.argsort(store.corpus.order[where])[-_SAMPLED:]]
        with store.snapshot.guard():
            tags = [
                t
                for ts in store.snapshot.cognition.tags(store.corpus.glyph[newest].tolist())
                for t in ts
            ]
        spelled |= {tag.casefold(): tag for tag in sorted(tags)}
        for tag, count in Counter(sorted(map(str.casefold, tags))).most_common(2 * _RELATED):
            together = count * len(where) / len(newest)
            strengths[tag] += together / math.sqrt(len(where) * max(len(holders(store, tag)), 1))
    new = [tag for tag in sorted(strengths) if not set(tokens.terms(tag)) <= query.terms.keys()]
    return [spelled[tag] for tag in sorted(new, key=lambda tag: -strengths[tag])[:_RELATED]]
