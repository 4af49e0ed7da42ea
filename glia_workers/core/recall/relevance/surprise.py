"""How surprising it is that a prompt and a fact share a word.

A word's surprise is -ln of the share of texts that have it, in nats. Three kinds of text are
asked, since each knows other common words: the facts, the project's code, and everyday English.
So a word is worth much the same in a store of three facts, or with no index.
"""

import math
from collections.abc import Sequence

from glia_workers.core.recall.query.dictionary import frequency
from glia_workers.core.recall.rank.matcher import Matcher, holder_count

FEW_FACTS = 60  # a smaller store is counted as this large, since it cannot show what is rare
_FEW_CHUNKS = 200  # English stands in for this many chunks, so that no index is needed
_MOST = 9.0  # nats; one text in 8,000
_MOST_IN_CODE = 7.5  # one chunk in 2,000, which is all that the index of a small project can show
_UNSEEN = 0.005  # the share of chunks that is assumed to have a word that English lacks
_WORDS_IN_A_TEXT = 20  # turns a word's share of all words into its share of texts


def surprise(term: str, word: str, facts: Sequence[Matcher], code: Matcher | None) -> float:
    """Return the mean surprise of a term, given the English word that it was written as."""
    in_english = min(frequency(word) * _WORDS_IN_A_TEXT, 1)
    stored = max(sum(store.corpus.size for store in facts), FEW_FACTS)
    in_facts = (holder_count(facts, term) + 0.5) / (stored + 1)
    chunks, holders = (code.corpus.size, holder_count([code], term)) if code else (0, 0)
    in_code = (holders + _FEW_CHUNKS * (in_english + _UNSEEN)) / (chunks + _FEW_CHUNKS)
    shares = ((in_facts, _MOST), (in_code, _MOST_IN_CODE), (in_english, _MOST))
    return sum(-math.log(min(max(share, math.exp(-most)), 1)) for share, most in shares) / 3
