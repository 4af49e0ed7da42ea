"""The facts to give when a conversation starts, and after it is compacted."""

from pathlib import Path
from typing import NamedTuple

from glia_workers.core.recall.delivery.offer import Offer, offers
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.views import context

_BUDGET = 450


class Start(NamedTuple):
    """The start-up context: its facts, and the lines that follow them."""

    offers: list[Offer]
    remarks: list[str]


def choose(reader: Reader, root: Path) -> Start:
    """Return the pinned facts, and then the most used."""
    ids = context.at_start(reader, _BUDGET).ids
    found = (version for id in ids for store in reader.facts if (version := store.version(id)))
    return Start(list(offers(reader, ((each.fact, "at start") for each in found))), [])
