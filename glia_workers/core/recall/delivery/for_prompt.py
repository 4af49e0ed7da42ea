"""The facts to give with a user's prompt."""

from collections.abc import Sequence
from itertools import islice

from glia_workers.core.recall.delivery.offer import Offer, offers
from glia_workers.core.recall.rank.embeddings import Meaning
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.relevance.bar import Relevance

_MOST_FACTS = 3
_JUDGED = 12  # how many of each store's likeliest facts are read
_EMBEDDED = 1000  # characters of a prompt; an embedder takes milliseconds for each hundred


def choose(reader: Reader, meaning: Meaning, prompt: str, touched: Sequence[str]) -> list[Offer]:
    """Return the best few facts that clear the bar of relevance.

    Those that were given already keep their places, so a repeated prompt does not dig deeper.
    """
    if not (stores := reader.searchable_facts):
        return []
    cosines = meaning.closeness(prompt[:_EMBEDDED], stores).cosines
    found = Relevance(prompt, reader, cosines, touched).best(_JUDGED)
    return list(islice(offers(reader, ((each.fact, each.why) for each in found)), _MOST_FACTS))
