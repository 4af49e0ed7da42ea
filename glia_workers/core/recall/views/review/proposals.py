"""The items of a review that conversations propose as facts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from glia_workers.core.cognition.instructions import gist, typed
from glia_workers.core.cognition.instructions.gist import Gist
from glia_workers.core.errors import DamagedError
from glia_workers.core.model.conversation import Conversation, turn_id
from glia_workers.core.recall.rank.facts import SearchableFacts
from glia_workers.core.recall.views.review import remedies
from glia_workers.core.recall.views.review.items import Origin, Remedy, ReviewItem, item_id
from glia_workers.core.recall.views.review.material import Material
from glia_workers.core.store.conversations import proposals as stored
from glia_workers.core.store.conversations.proposals import Proposed
from glia_workers.core.stores import Stores
from glia_workers.core.text import times

KIND = "proposal"
# Nothing is wrong while a proposal waits, so it comes after the rest. A model's comes last.
_URGENCY, _LESSON_URGENCY = 0.15, 0.05
_URGENCY_A_REPEAT = 0.02  # since a user who has to repeat an instruction needs it remembered
_MOST_ORIGINS = 5
_FACTS_COMPARED = 20  # with each proposal: those of a store that have most of its terms


def items(material: Material) -> Iterator[ReviewItem]:
    """Yield an item for each proposal that no fact and no instruction file says already."""
    waiting = _undecided(material.stores) if material.is_of_project else []
    written = _Said(_gists(material.instructions.values()) if waiting else ())
    for item in waiting:
        stores = material.reader.searchable_facts
        if not (written.has(_gist(item.content)) or any(_has(s, item.content) for s in stores)):
            yield item


def _undecided(stores: Stores) -> list[ReviewItem]:
    """Return the proposals that were neither accepted nor dismissed, with repeats put together."""
    if not stores.conversations.exists():
        return []
    try:
        with stores.conversations.read() as snapshot:
            every = stored.every(snapshot)
            decided = _Said(map(Gist.from_key, stored.decided(snapshot)))
            conversations = snapshot.by_row({each.conversation for each in every})
    except DamagedError:  # the rest of a review matters more, and `doctor` tells of it
        return []
    groups: dict[Gist, list[Proposed]] = {}
    heads = _Said(())
    # The user's own words head a group before a model's do, and a fuller wording before a shorter.
    for each in sorted(every, key=lambda each: (bool(each.model), -len(_gist(each.text).terms))):
        if not decided.has(own := _gist(each.text)):
            if (head := heads.saying(own)) is None:
                heads.add(head := own)
            groups.setdefault(head, []).append(each)
    found = [_item(group, conversations) for group in groups.values()]
    return sorted(found, key=lambda item: item.origins[0].at, reverse=True)


class _Said:
    """Gists by their terms, so that a new one is compared with only a few."""

    def __init__(self, gists: Iterable[Gist]) -> None:
        self._by_term: dict[str, list[Gist]] = defaultdict(list)
        for each in gists:
            self.add(each)

    def add(self, new: Gist) -> None:
        for term in new.terms:
            self._by_term[term].append(new)

    def saying(self, new: Gist) -> Gist | None:
        """Return one that says all that a new one does. It must have one of its rarer terms."""
        lists = sorted((self._by_term[term] for term in sorted(new.terms)), key=len)
        rarer = lists[: len(lists) // 5 + 2]
        return next((each for some in rarer for each in some if each.says(new)), None)

    def has(self, new: Gist) -> bool:
        return not new.terms or self.saying(new) is not None


@lru_cache(maxsize=4096)
def _gist(text: str) -> Gist:
    return gist.of_instruction(text)


def _gists(texts: Iterable[str]) -> Iterator[Gist]:
    return (gist.of_sentence(sentence) for text in texts for sentence in typed.of_markdown(text))


def _has(store: SearchableFacts, text: str) -> bool:
    """Return whether a store has a current fact that says what is proposed."""
    if not (terms := gist.plain_terms(text)):
        return False
    shared = store.holding(dict.fromkeys(terms, 1.0)) * store.mask
    having = np.flatnonzero(shared)
    best = having[np.lexsort((store.corpus.length[having], -shared[having]))[:_FACTS_COMPARED]]
    hits = (candidate.hit() for candidate in store.read(best))
    texts = (hit.content for hit in hits if not (hit.superseded_by or hit.outdated))
    return any(each.says(_gist(text)) for each in _gists(texts))


def _item(group: list[Proposed], conversations: dict[int, Conversation]) -> ReviewItem:
    """Return the item for some repeats, in the words of the first."""
    text, model = group[0].text, group[0].model
    alike = (each for each in group if bool(each.model) == bool(model))
    latest = sorted(alike, key=lambda each: (each.at, each.position), reverse=True)
    origins = list(dict.fromkeys(_origin(e, conversations[e.conversation]) for e in latest))
    id, last, count = item_id(KIND, _gist(text).key), origins[0], len(origins)
    if model:
        urgency, reason = _LESSON_URGENCY, f"{model} drew this from a conversation"
    else:
        urgency = _URGENCY + _URGENCY_A_REPEAT * (min(count, _MOST_ORIGINS) - 1)
        reason = f"the user said this {count} times, last" if count > 1 else "the user said this"
    command, arguments = f"glia review accept {id}", {"id": id, "verdict": "accept"}
    accept = Remedy("accept", "the user wants it as a fact", command, "glia_feedback", arguments)
    return ReviewItem(
        id,
        KIND,
        round(urgency, 2),
        f"{reason} in {last.client} on {last.at[:10]} ({last.id})",
        text,
        origins=origins[:_MOST_ORIGINS],
        remedies=[accept, remedies.dismiss(id, meaning="never propose it again")],
    )


def _origin(said: Proposed, held: Conversation) -> Origin:
    id, at = turn_id(held, said.position), times.from_stamp(said.at * 10**6)
    return Origin(id, held.client, held.session, at, said.branch, said.model)
