"""How surprising it is that a prompt and a fact share a word.

A word's surprise is -ln of the share of texts that have it, in nats. Three kinds of text are
asked, since each knows other common words: the facts, the project's code, and everyday English.
So a word is worth much the same in a store of three facts, or with no index.
"""

import math
from collections.abc import Sequence

from glia_workers.core.recall.query.dictionary import frequency
from glia_workers.core.recall.rank.matcher import Matcher, holder_count

_FEW_FACTS = 60  # a smaller store is counted as this large, since it cannot show what is rare
_FEW_CHUNKS = 50  # English stands in for this many chunks, so that no index is needed
_JARGON = 0.05  # the share of them that has any word, since code is full of words rare in English
# The most surprise, in nats. For facts and code it is all that a small project can show, so that
# a word is worth no more in a large one.
_MOST_IN_FACTS, _MOST_IN_CODE, _MOST_IN_ENGLISH = 3.7, 7.5, 9.0
_WORDS_IN_A_TEXT = 20  # turns a word's share of all words into its share of texts


def surprise(term: str, word: str, facts: Sequence[Matcher], code: Matcher | None) -> float:
    """Return the mean surprise of a term, given the English word that it was written as."""
    in_english = min(frequency(word) * _WORDS_IN_A_TEXT, 1)
    stored = max(sum(store.corpus.size for store in facts), _FEW_FACTS)
    in_facts = (holder_count(facts, term) + 0.5) / (stored + 1)
    chunks, holders = (code.corpus.size, holder_count([code], term)) if code else (0, 0)
    in_code = (holders + _FEW_CHUNKS * (in_english + _JARGON)) / (chunks + _FEW_CHUNKS)
    shares = ((in_facts, _MOST_IN_FACTS), (in_code, _MOST_IN_CODE), (in_english, _MOST_IN_ENGLISH))
    return sum(-math.log(min(max(share, math.exp(-most)), 1)) for share, most in shares) / 3
