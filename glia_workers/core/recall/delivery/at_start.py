"""The facts to give when a conversation starts, and after it is compacted.

They are what the repository cannot show: pinned facts, standing rules and warnings, and the facts
on files that this branch changes.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from glia_workers.core.model import rules
from glia_workers.core.model.fact import Fact
from glia_workers.core.recall.delivery import file_facts, framing, grounds
from glia_workers.core.recall.delivery.offer import Offer, offers, wording
from glia_workers.core.recall.rank.facts import SearchableFacts
from glia_workers.core.recall.rank.importance import importance, rough_importance
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.views.context import estimate_tokens
from glia_workers.core.store.search.corpus import Corpus
from glia_workers.core.system import branch_changes, git

_BUDGET = 570  # tokens by our estimate, which errs on the high side; about 500 by a model's count
_SMALLEST_NOTE = 25  # tokens; with less room than this, no more facts are looked at
_MOST_LEFT_OUT = 3  # facts that do not fit, after which shorter ones are no longer sought
_READ = 50  # how many of each store's facts are read
_FOR_THE_BRANCH = 3  # facts on the branch's files that come before the standing ones
_BRANCH_FILES = 25  # how many of the changed files are looked up
_COMES_WITH_ITS_FILE = 0.5  # the factor for the importance of a fact that has an `about`
_FEW = 8  # a memory with no more facts than this has room for the plain ones too

# It lasts as long as one revision of a store, so that a warm process ranks the facts once.
_likeliest_of: WeakKeyDictionary[Corpus, tuple[int, list[tuple[float, Fact]]]] = WeakKeyDictionary()


class Start(NamedTuple):
    """The start-up context: its facts, and the lines that follow them."""

    offers: list[Offer]
    remarks: list[str]


def choose(
    reader: Reader, root: Path, remarks: list[str], asides: list[str], *, is_only_hook: bool
) -> Start:
    """Return the start-up context, which ends with these remarks and leaves room for `asides`.

    It does not depend on what a conversation was given, so a second start does not dig deeper.
    If no other hook will bring facts later, any facts may fill the room that is left.
    """
    stored = sum(int(store.mask.sum()) for store in reader.searchable_facts)
    ranked = _by_importance(reader)
    pinned = [(fact, "pinned") for _, fact in ranked if fact.pinned]
    standing = [(fact, "a standing rule or warning") for score, fact in ranked if score > 0]
    plain = [(fact, "one of few facts") for _, fact in ranked if stored <= _FEW and _is_plain(fact)]
    on_branch = _on_the_branch(reader, root) if stored else iter(())
    rest = [(fact, "no later hook will bring it") for _, fact in ranked if is_only_hook]
    in_order = chain(pinned, islice(on_branch, _FOR_THE_BRANCH), standing, on_branch, plain, rest)

    room = _BUDGET - estimate_tokens(framing.framed(["", *asides, *remarks, _more(stored)]))
    chosen = _fitting(_unmerged_last(offers(reader, _distinct(in_order))), room)
    more = [_more(stored - len(chosen))] if chosen and stored > len(chosen) else []
    return Start(chosen, [*remarks, *more])


def _by_importance(reader: Reader) -> list[tuple[float, Fact]]:
    """Return the likeliest facts with their importance, the highest and then the newest first."""
    ranked = []
    for store in reader.searchable_facts:
        visible = int(store.mask.sum())  # which falls when a fact expires
        if _likeliest_of.get(store.corpus, (None,))[0] != visible:
            _likeliest_of[store.corpus] = visible, list(_likeliest(store))
        ranked += _likeliest_of[store.corpus][1]
    return sorted(ranked, key=lambda pair: (pair[0], pair[1].updated_at), reverse=True)


def _likeliest(store: SearchableFacts) -> Iterator[tuple[float, Fact]]:
    snapshot, corpus = store.snapshot, store.corpus
    with snapshot.guard():
        is_confirmed = np.isin(corpus.glyph, list(snapshot.by_glyph("confirmations")))
        rough = rough_importance(store) + is_confirmed
        visible = np.flatnonzero(store.mask)
        facts = store.facts_at(
            visible[np.lexsort((corpus.order[visible], rough[visible]))[-_READ:]]
        )
        used = snapshot.cognition.usage(fact.id for fact in facts)
    for fact in facts:
        trust = used[fact.id].trust if fact.id in used else fact.confirmations
        is_narrow = fact.about not in (None, *rules.EVERY_FILE) and not fact.pinned
        if not (is_narrow and rules.TAG in fact.tags):  # such a rule says when it applies
            yield importance(fact, trust) * (_COMES_WITH_ITS_FILE if is_narrow else 1), fact


def _is_plain(fact: Fact) -> bool:
    """Return whether a fact is neither history nor one that will come with its file."""
    return fact.layer != "episodic" and not fact.about


def _on_the_branch(reader: Reader, root: Path) -> Iterator[tuple[Fact, str]]:
    """Yield the facts on the files that this branch changes, the most important first."""
    if head := git.head(root):
        indexed = reader.code and (reader.code.epoch, reader.code.revision)
        paths = _changed_paths(root, head.get("branch"), head.get("commit"), indexed)
        found = file_facts.of_files(reader, paths[:_BRANCH_FILES])
        for fact, path in sorted(found, key=lambda pair: -importance(pair[0])):
            yield fact, f"this branch changes {path}"


@lru_cache(maxsize=8)
def _changed_paths(root: Path, branch: str | None, *state: object) -> list[str]:
    """Ask git what has changed, once for each `state` of the checkout and of the index."""
    return branch_changes.changed_paths(root, branch)


def _distinct(chosen: Iterable[tuple[Fact, str]]) -> Iterator[Offer]:
    """Offer each fact once. Only unpinning keeps a pinned one away."""
    seen = set()
    for fact, why in chosen:
        if (key := wording(fact)) not in seen:
            seen.add(key)
            yield Offer(fact, why, () if fact.pinned else (grounds.START,))


def _unmerged_last(offered: Iterable[Offer]) -> Iterator[Offer]:
    """Let the facts of other branches have only the room that is left."""
    later = []
    for offer in offered:
        if offer.fact.unmerged:
            later.append(offer)
        else:
            yield offer
    yield from later


def _fitting(offered: Iterable[Offer], room: int) -> list[Offer]:
    """Take offers in order while they fit in so many tokens."""
    chosen, left_out = [], 0
    for offer in offered:
        if (cost := estimate_tokens(framing.note(offer)) + 1) <= room:
            chosen.append(offer)
            room -= cost
        else:
            left_out += 1
        if room < _SMALLEST_NOTE or left_out == _MOST_LEFT_OUT:
            break
    return chosen


def _more(count: int) -> str:
    return f"glia_recall searches {count:,} more."
