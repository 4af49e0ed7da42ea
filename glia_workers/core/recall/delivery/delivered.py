"""The delivery log with each fact as it is now, and the facts that are withheld."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from glia_workers.core.cognition.usage import Usage
from glia_workers.core.recall.delivery import grounds
from glia_workers.core.store.deliveries import Given
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.text import times


@dataclass(frozen=True, slots=True)
class Standing:
    """A fact on some grounds for delivering it, as things stand now."""

    id: str
    scope: str
    grounds: list[str]
    content: str | None = None  # None if it is no longer stored
    is_withheld: bool = False
    is_changed: bool = False  # since the delivery
    why: str = ""


def standing(stores: Sequence[FactSnapshot], given: Given, at: str) -> Standing:
    """Return what has become of a fact that was delivered at a time."""
    for store in (store for store in stores if store.scope == given.scope):
        with store.guard():
            version = store.version(given.id)
            usage = store.cognition.usage([given.id]).get(given.id, Usage())
        if version and version.live:
            fact = version.fact
            is_withheld = grounds.is_withheld(given.grounds, usage)
            is_changed = times.seconds(fact.updated_at) > times.seconds(at)
            return Standing(
                fact.id, fact.scope, given.grounds, fact.content, is_withheld, is_changed, given.why
            )
    return Standing(given.id, given.scope, given.grounds, why=given.why)


def withheld(stores: Sequence[FactSnapshot]) -> Iterator[Standing]:
    """Yield each live fact for which some grounds were rejected, with those grounds."""
    for store in stores:
        with store.guard():
            rejected = {id: grounds.rejected(each) for id, each in store.cognition.usage().items()}
            found = [(store.version(id), own) for id, own in rejected.items() if own]
        for version, own in found:
            if version and version.live:
                yield Standing(version.fact.id, store.scope, own, version.fact.content, True)
