"""The facts to give when files are read or edited."""

from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path

from glia_workers.core.model.fact import split_anchor
from glia_workers.core.model.occasion import Touch
from glia_workers.core.recall.delivery.offer import Offer, offers
from glia_workers.core.recall.reader import Reader

_MOST_FILES = 20  # of one event; a patch may name thousands
_MOST_FACTS = 12  # more never fit in one delivery


def inside(root: Path, touches: Iterable[Touch]) -> dict[str, Touch]:
    """Return the touches of the project's own files, by their paths from its root."""
    found = {}
    for touch in islice(touches, _MOST_FILES):
        try:
            found[(root / touch.path).resolve().relative_to(root).as_posix()] = touch
        except (OSError, ValueError):
            continue
    return found


def choose(
    reader: Reader,
    root: Path,
    touched: Mapping[str, Touch],
    given: Mapping[str, bool],
    *,
    is_edit: bool,
) -> list[Offer]:
    """Return the facts about some files."""
    chosen = [
        (fact, f"about {path}")
        for path in touched
        for fact in reader.annotator.about_all_under(path, reader.filters)
        if split_anchor(fact.about or "")[0] == path
    ]
    found = islice(offers(reader, chosen), _MOST_FACTS)
    return [offer._replace(is_notice=is_edit and offer.is_doubtful) for offer in found]
