"""Tags to ask about next."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, product

import numpy as np

from glia_workers.core.hdm import tokens
from glia_workers.core.model.glyph_builder import label_terms
from glia_workers.core.recall.query.parser import Query
from glia_workers.core.recall.rank.facts import SearchableFacts
from glia_workers.core.recall.results import Hit

_MOST_TAGS = 5  # that are suggested
_SEED_HITS = 3  # the first hits, whose tags the search starts from
_SAMPLED = 100  # the newest facts with a tag, whose other tags are counted


def related_tags(hits: Sequence[Hit], query: Query, stores: Sequence[SearchableFacts]) -> list[str]:
    """Return the first hits' tags and the tags that occur with them, unless the query has them.

    Two tags are as close as the cosine of the sets of facts that have them.
    """
    seeds = dict.fromkeys(tag.casefold() for hit in hits[:_SEED_HITS] for tag in hit.tags)
    strengths: dict[str, float] = defaultdict(float)
    spelled: dict[str, str] = {}
    for store, seed in product(stores, list(seeds)[:_MOST_TAGS]):
        where = store.passing(*label_terms([seed], None))
        newest = where[np.argsort(store.corpus.order[where])[-_SAMPLED:]]
        rows = store.corpus.glyph[newest].tolist()
        with store.snapshot.guard():
            tags = sorted(chain(*store.snapshot.cognition.tags(rows)))
        spelled |= {tag.casefold(): tag for tag in tags}
        for tag, count in Counter(sorted(map(str.casefold, tags))).most_common(2 * _MOST_TAGS):
            together = count * len(where) / len(newest)
            tagged = len(store.passing(*label_terms([tag], None)))
            strengths[tag] += together / math.sqrt(len(where) * max(tagged, 1))
    new = [tag for tag in sorted(strengths) if not set(tokens.terms(tag)) <= query.terms.keys()]
    return [spelled[tag] for tag in sorted(new, key=lambda tag: -strengths[tag])[:_MOST_TAGS]]
