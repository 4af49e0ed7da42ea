"""The facts to give with a user's prompt."""

from collections.abc import Sequence

from glia_workers.core import limits
from glia_workers.core.hdm.tokens import STOP_TERMS
from glia_workers.core.recall.delivery.offer import Offer, offers
from glia_workers.core.recall.query.parser import parse
from glia_workers.core.recall.rank.embeddings import Meaning
from glia_workers.core.recall.reader import Reader

_MOST_FACTS = 3
_SHARED_WORDS = 3


def choose(reader: Reader, meaning: Meaning, prompt: str, recent: Sequence[str]) -> list[Offer]:
    """Return the facts that share several words with a prompt."""
    terms = dict.fromkeys(parse(prompt[: limits.QUERY_CHARACTERS]).terms.keys() - STOP_TERMS, 1.0)
    chosen = []
    for store in reader.searchable_facts if terms else ():
        shared = store.holding(terms) * store.mask
        best = (-shared).argsort()[:_MOST_FACTS]
        for found in store.read(best[shared[best] >= _SHARED_WORDS]):
            fact = store.snapshot.versions([found.glyph.owner])[found.glyph.owner].fact
            chosen.append((fact, "shares words with the prompt"))
    return list(offers(reader, chosen))[:_MOST_FACTS]
