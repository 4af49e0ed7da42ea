"""One delivery: choose the facts for an occasion, drop those already given, and record the rest."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from glia_workers.core.model.occasion import Occasion
from glia_workers.core.recall.delivery import at_start, beside, for_files, for_prompt, framing
from glia_workers.core.recall.delivery.aside import Aside
from glia_workers.core.recall.delivery.handoff.outline import handoff
from glia_workers.core.recall.delivery.offer import Offer
from glia_workers.core.recall.rank.embeddings import Meaning
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.views.context import estimate_tokens
from glia_workers.core.store.deliveries import Entry, Given, Listener
from glia_workers.core.stores import Stores

MOST_TOKENS = 600  # of one delivery, with its frame
_RECENT_FILES = 8  # how many of the files that a conversation touched last count for its prompt
# Microseconds within which a second compaction, with nothing in between, is the same event heard
# by a second hook.
_SAME_EVENT = 5_000_000
_COMPACTIONS = ("compacting", "compacted")
_AFTER_AN_EDIT = (
    "After this edit, check the DOUBTFUL notes. If one still holds, confirm it: glia_feedback with "
    'its id and the verdict "confirm". If not, replace it: glia_learn with what is true now, and '
    "its id as `replaces`."
)


@dataclass(frozen=True, slots=True)
class Delivery:
    """What to put before the model on one occasion. Most often the text is empty."""

    text: str = ""
    tokens: int = 0  # an estimate that errs on the high side
    facts: list[Given] = field(default_factory=list)


def deliver(
    occasion: Occasion,
    reader: Reader,
    stores: Stores,
    meaning: Meaning,
    remarks_at_start: Callable[[], list[str]],
) -> Delivery:
    """Return what an occasion should be given, and record that it was.

    Facts are chosen with no lock. Only the check of what was given already holds the log's.
    """
    root, log = stores.project.root, stores.deliveries
    touched = for_files.inside(root, occasion.touches)
    chosen: list[Offer] = []
    if occasion.kind == "prompt":
        recent = [touch.path for touch in log.touched_by(occasion, _RECENT_FILES)]
        chosen = for_prompt.choose(reader, meaning, occasion.prompt, recent)
    elif occasion.kind in ("read", "edit"):
        is_edit = occasion.kind == "edit"
        chosen = for_files.choose(reader, touched, log.given(occasion), is_edit=is_edit)
    is_start = _is_due_a_start(occasion, log.listener(occasion))
    asides = _asides(occasion, reader, stores, is_start=is_start)
    start = at_start.Start([], [])
    if is_start:
        remarks, said = remarks_at_start(), [each.text for each in asides]
        start = at_start.choose(reader, root, remarks, said, is_only_hook=occasion.is_only_hook)

    with log.entry(occasion) as entry:
        had_start = _start_after_any_compaction(occasion, entry)
        entry.note_touches(root, touched)
        if occasion.deadline is not None and time.time() > occasion.deadline:
            # Nobody would hear it, so it must not count as given.
            entry.note_occasion("owed" if is_start and had_start != "given" else had_start)
            return Delivery()
        entry.note_occasion("given" if is_start else had_start)
        given = entry.given()
        asides = [each for each in asides if not given.issuperset(each.keys)]
        remarks = [each.text for each in asides] + ([] if had_start == "given" else start.remarks)
        packed, text = _pack([*chosen, *start.offers], given, remarks)
        facts = [Given(o.fact.id, o.fact.scope, o.why, list(o.grounds)) for o in packed]
        delivery = Delivery(text, estimate_tokens(text), facts)
        if text:
            keys = [key for offer in packed for key in offer.keys]
            keys += [key for aside in asides for key in aside.keys]
            entry.note_delivery(facts, keys, delivery.tokens)
    return delivery


def owe_start(occasion: Occasion, stores: Stores) -> None:
    """Before slow work, record that a start is due, so that it comes later if the hook gives up."""
    if occasion.kind == "start" and occasion.wants_start:
        with stores.deliveries.entry(occasion) as entry:
            entry.note_occasion(entry.before.start or "owed")


def _asides(occasion: Occasion, reader: Reader, stores: Stores, *, is_start: bool) -> list[Aside]:
    """Return the hand-off at a conversation's start, and what other agents have just edited."""
    has_handoff = is_start and not occasion.agent
    handed = handoff(stores, reader, occasion.conversation) if has_handoff else None
    others = beside.edits_of_others(stores, occasion, handed.keys if handed else ())
    return [handed, *others[:1]] if handed else others


def _is_due_a_start(occasion: Occasion, listener: Listener) -> bool:
    """Return whether an occasion is to carry the start-up context."""
    if occasion.kind in ("compacting", "stop") or not occasion.wants_start:
        return False
    is_missed = occasion.may_lack_start and bool(occasion.conversation) and not listener.start
    return occasion.kind in ("start", "compacted") or listener.start == "owed" or is_missed


def _start_after_any_compaction(occasion: Occasion, entry: Entry) -> str:
    """Forget what was given if this is a new compaction, and return the listener's `start`."""
    before = entry.before
    is_echo = before.kind in _COMPACTIONS and entry.stamp - before.stamp < _SAME_EVENT
    if occasion.kind not in _COMPACTIONS or is_echo:
        return before.start
    entry.forget_given()
    return "owed"


def _pack(
    offers: Sequence[Offer], given: set[str], remarks: Sequence[str]
) -> tuple[list[Offer], str]:
    """Return the offers that are news and fit in one delivery, and its text."""
    given, packed, notes = set(given), list[Offer](), list[str]()
    advice = [_AFTER_AN_EDIT] if any(offer.is_notice for offer in offers) else []
    room = MOST_TOKENS - estimate_tokens(framing.framed(["", *advice, *remarks]))
    for offer in offers:
        if offer.keys[-1] in given:
            continue
        note = framing.note(offer)
        if (cost := estimate_tokens(note) + 1) <= room:
            room -= cost
            given.update(offer.keys)
            packed.append(offer)
            notes.append(note)
    advice = advice if any(offer.is_notice for offer in packed) else []
    return packed, framing.framed([*notes, *advice, *remarks])
