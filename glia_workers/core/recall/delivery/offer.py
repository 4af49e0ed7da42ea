"""A fact that is worth giving on some occasion, and which facts never are."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from glia_workers.core.model.doubt import DOUBTFUL
from glia_workers.core.model.fact import Fact
from glia_workers.core.recall.delivery import grounds
from glia_workers.core.recall.reader import Reader
from glia_workers.core.store.facts.snapshot import FactSnapshot

_MOST_SUCCESSORS = 20  # replacements in a row that are followed


class Offer(NamedTuple):
    """A fact, and why it was chosen."""

    fact: Fact
    why: str
    grounds: tuple[str, ...] = ()  # the same, as a user can reject it; with none, it always comes
    is_notice: bool = False  # an edit has cast doubt on it, which is news even if it was given

    @property
    def is_doubtful(self) -> bool:
        return self.fact.doubt >= DOUBTFUL

    @property
    def keys(self) -> list[str]:
        """What the delivery log records once it is given. The last says whether it is news."""
        said, doubted = wording(self.fact), doubt_key(self.fact)
        if self.is_notice:
            return [said, doubted]
        return [doubted, said] if self.is_doubtful else [said]


def wording(fact: Fact) -> str:
    """Return what identifies a fact as given. One that has been reworded since is news again."""
    said = json.dumps([fact.scope, fact.id, fact.content])
    return hashlib.sha256(said.encode()).hexdigest()[:16]


def doubt_key(fact: Fact) -> str:
    """Return what identifies a doubt as told. One after a confirmation is news again."""
    return f"{wording(fact)} doubted {fact.confirmations}"


def in_force(reader: Reader, fact: Fact) -> Fact | None:
    """Return a stored fact or, if it was replaced, what stands in its place, if anything does."""
    store = _store_of(reader, fact)
    conflicts = reader.annotator.conflicts[fact.scope]
    for _ in range(_MOST_SUCCESSORS):
        with store.guard():
            if not (fact.superseded_by and (id := conflicts.successor(fact))):
                return fact
            if id == fact.id or not (version := store.version(id)):
                break
        fact = version.fact
    return None


def offers(reader: Reader, chosen: Iterable[Offer]) -> Iterator[Offer]:
    """Annotate each fact, when it is asked for, and leave out the replaced and the withheld."""
    for offer in chosen:
        if not _is_withheld(reader, offer):
            fact = reader.annotator.fact(offer.fact)
            if not fact.outdated:
                yield offer._replace(fact=fact)


def _is_withheld(reader: Reader, offer: Offer) -> bool:
    """Return whether a user has said that the fact was not helpful on such grounds."""
    store = _store_of(reader, offer.fact)
    with store.guard():
        usage = store.cognition.usage([offer.fact.id]).get(offer.fact.id)
    return usage is not None and grounds.is_withheld(offer.grounds, usage)


def _store_of(reader: Reader, fact: Fact) -> FactSnapshot:
    return next(store for store in reader.annotator.stores if store.scope == fact.scope)
