"""The facts to give with a user's prompt."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from glia_workers.core.recall.delivery import grounds
from glia_workers.core.recall.delivery.offer import Offer, in_force, offers
from glia_workers.core.recall.rank.embeddings import Meaning
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.relevance.bar import Judged, Relevance

_MOST_FACTS = 3
# Nats. A fact that barely clears the bar is a coincidence if another is far ahead of it. Stricter
# values lose wanted facts in `benchmarks/truth/prompts.py`.
_BARELY, _FAR_AHEAD = 2.5, 6.0
_JUDGED = 12  # how many of each store's likeliest facts are read
_EMBEDDED = 1000  # characters of a prompt; an embedder takes milliseconds for each hundred


def choose(reader: Reader, meaning: Meaning, prompt: str, touched: Sequence[str]) -> list[Offer]:
    """Return the best few facts that clear the bar of relevance.

    Those that were given already keep their places, so a repeated prompt does not dig deeper.
    """
    if not (stores := reader.searchable_facts):
        return []
    cosines = meaning.closeness(prompt[:_EMBEDDED], stores).cosines
    found = _standing(reader, Relevance(prompt, reader, cosines, touched).best(_JUDGED))
    worthy = (each for each in found if each.margin >= min(_BARELY, found[0].margin - _FAR_AHEAD))
    chosen = (Offer(each.fact, each.why, _grounds(each)) for each in worthy)
    return list(islice(offers(reader, chosen), _MOST_FACTS))


def _grounds(judged: Judged) -> tuple[str, ...]:
    """Return the strongest kind of reason that a fact has for coming with a prompt."""
    if judged.named:
        return (grounds.name(judged.named),)
    return tuple(dict.fromkeys(map(grounds.word, judged.words))) or (grounds.MEANING,)


def _standing(reader: Reader, found: list[Judged]) -> list[Judged]:
    """Put each replaced fact's successor in its place, since it may be worded quite differently."""
    standing: dict[tuple[str, str], Judged] = {}
    for each in found:
        if fact := in_force(reader, each.fact):
            why = each.why if fact is each.fact else f"it replaces {each.fact.id}: {each.why}"
            standing.setdefault((fact.scope, fact.id), replace(each, fact=fact, why=why))
    return list(standing.values())
