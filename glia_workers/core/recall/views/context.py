"""One block of text for a prompt, within a budget of tokens."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, zip_longest

import numpy as np

from glia_workers.core.cognition.lifecycle import TIERS
from glia_workers.core.errors import InputError
from glia_workers.core.limits import SMALLEST_BUDGET
from glia_workers.core.model.fact import LAYERS
from glia_workers.core.model.glyph_builder import PINNED
from glia_workers.core.recall.query.filters import tiers
from glia_workers.core.recall.rank.importance import rough_importance
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.results import Hit
from glia_workers.core.recall.views.excerpt import comment_lines
from glia_workers.core.store.facts.snapshot import FactSnapshot

# Roughly how tokenisers cut text, erring on the high side: short runs of letters and of digits,
# and every other character or run of indentation by itself.
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,5}|[A-Z]{1,3}|\d{1,2}| {2,8}|[^ ]")
_SECTIONS = {
    "working": "This session",
    "procedural": "Procedures",
    "semantic": "Facts",
    "episodic": "Episodes",
    "code": "Code",
    "past": "The past (it may no longer hold)",
}
_MOST_OF_A_LAYER = {"working": 50, "procedural": 20, "semantic": 100, "episodic": 8}
_ONE_CHUNK = 0.4  # the share of the budget that one chunk may take while other hits wait
_WEAK = 0.3  # a hit below this share of the best score is not worth its tokens
_PAST = 0.25  # the share of the budget that the past may take from facts and code
_SMALLEST_ENTRY = 10  # tokens


@dataclass(frozen=True, slots=True)
class Context:
    """A block of text for a prompt, with its size and what it holds."""

    text: str
    tokens: int  # an estimate that errs on the high side
    ids: list[str]  # of the hits in the text
    omitted: int  # how many more, at least, did not fit
    notes: list[str] = field(default_factory=list)


def estimate_tokens(text: str) -> int:
    """Estimate how many tokens a model would count in a text, erring on the high side."""
    # Beyond ASCII, a character of n bytes can take n - 1 tokens.
    wide = sum(len(letter.encode(errors="replace")) - 2 for letter in text if letter > "\u07ff")
    return len(_TOKEN.findall(text)) + max(wide, 0)


def hits_for(budget: int) -> int:
    """Return about how many hits could fit in a budget of tokens."""
    return max(budget // _SMALLEST_ENTRY, 10)


def for_query(hits: Sequence[Hit], budget: int, past: Sequence[Hit] = ()) -> Context:
    """Pack a query's hits and some of its past, without hits that are much weaker than the best."""
    strong = [hit for hit in hits if hit.score >= _WEAK * hits[0].score]
    costs = accumulate(estimate_tokens(_fact_entry(hit)) for hit in past)
    room = budget * _PAST if strong else budget
    fitting = [hit for hit, cost in zip(past, costs, strict=True) if cost <= room]
    return _pack(in_order_of_need([*strong, *fitting]), budget)


def in_order_of_need(hits: Sequence[Hit]) -> list[Hit]:
    """Put the past after the best fact or chunk, so that the others cannot crowd it out."""
    present, past = [hit for hit in hits if not hit.is_past], [hit for hit in hits if hit.is_past]
    return [*present[:1], *past, *present[1:]]


def at_start(reader: Reader, budget: int, handoff: str = "") -> Context:
    """Pack the pinned facts, and then each layer's most important, after any hand-off."""
    layers = [_best_of_layer(reader, layer, most) for layer, most in _MOST_OF_A_LAYER.items()]
    in_turn = [hit for turn in zip_longest(*layers) for hit in turn if hit]
    hits = sorted(in_turn, key=lambda hit: (bool(hit.unmerged), not hit.pinned))
    unseen = sum(int(store.mask.sum()) for store in reader.searchable_facts) - len(hits)
    return _pack(hits, budget, unseen, handoff and f"## Hand-off\n{handoff}")


def _best_of_layer(reader: Reader, layer: str, most: int) -> list[Hit]:
    """Return a layer's pinned facts, and its best others up to `most` in all.

    Episodes rank by date alone. Other facts rank by importance, by tier, and then by date.
    """
    ranked: list[tuple[tuple[float, ...], Hit]] = []
    for searchable in reader.searchable_facts:
        store, corpus, filters = searchable.snapshot, searchable.corpus, reader.filters
        with store.guard():
            tier = tiers(store)
            is_wanted = (tier < TIERS.index("archived")) | bool(filters.tier)
            is_wanted &= searchable.mask & ~np.isin(corpus.glyph, _superseded(store, reader))
            where = np.flatnonzero(is_wanted & (corpus.role == LAYERS.index(layer)))
            confirmed = store.by_glyph("confirmations") if layer != "episodic" else {}
        counts = np.array([confirmed.get(row, 0) for row in corpus.glyph[where].tolist()])
        pinned = searchable.holds_any([PINNED])[where]
        warmth = -tier[where] if layer != "episodic" else np.zeros_like(where)
        weight = rough_importance(searchable)[where] + counts
        keys = (corpus.order[where], corpus.at[where], warmth, weight, pinned)  # the last decides
        best = np.lexsort(keys)[::-1][: most + int(pinned.sum())]
        ranks = zip(*(key[best].tolist() for key in reversed(keys)), strict=True)
        ranked += zip(ranks, [c.hit() for c in searchable.read(where[best])], strict=True)
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    return [hit for place, (_, hit) in enumerate(ranked) if place < most or hit.pinned]


def _superseded(store: FactSnapshot, reader: Reader) -> list[int]:
    """Return the glyph rows of the facts whose successors are live, and hold in this checkout."""
    successors = {row: store.version(id) for row, id in store.by_glyph("superseded_by").items()}
    return [
        row
        for row, version in successors.items()
        if version and version.is_live_at(reader.filters.stamp)
        if not reader.annotator.branches.unmerged(version.fact)
    ]


def _without_first_lines(count: int, hit: Hit) -> Hit:
    assert hit.lines
    first, last = hit.lines
    return replace(hit, content=hit.content.split("\n", count)[-1], lines=[first + count, last])


def _pack(hits: Sequence[Hit], budget: int, unseen: int = 0, preface: str = "") -> Context:
    """Take hits in order while they fit. Code may be cut at a line; a fact is whole or absent.

    `unseen` counts the facts that were left out before packing, for the footer.
    """
    if budget < SMALLEST_BUDGET:
        raise InputError(f"the budget must be at least {SMALLEST_BUDGET} tokens")
    left = budget - estimate_tokens(f"{preface}\n\n{_footer(10**7)}")
    sections: dict[str, list[tuple[Hit, str]]] = {layer: [] for layer in _SECTIONS}
    for hit in hits:
        if left < _SMALLEST_ENTRY:
            break
        name = "past" if hit.is_past else hit.layer or hit.kind
        heading = 0 if sections[name] else estimate_tokens(f"## {_SECTIONS[name]}\n\n")
        room = left - heading - 1
        most = room if hit is hits[-1] else min(room, max(int(budget * _ONE_CHUNK), 100))
        entry = _code_entry(hit, most) if hit.lines else _fact_entry(hit)
        if entry and (cost := estimate_tokens(entry)) <= room:
            sections[name].append((hit, entry))
            left -= heading + cost + 1
    sections["episodic"].sort(key=lambda pair: pair[0].at or "")
    ids = [hit.id for section in sections.values() for hit, _ in section]
    omitted = len(hits) - len(ids) + unseen
    blocks = [
        "\n".join([f"## {_SECTIONS[layer]}", *(entry for _, entry in section)])
        for layer, section in sections.items()
        if section
    ]
    text = "\n\n".join(filter(None, [preface, *blocks, _footer(omitted) if omitted else ""]))
    return Context(text, estimate_tokens(text), ids, omitted)


def _footer(omitted: int) -> str:
    return f"(At least {omitted} more not shown; use recall.)"


def _fact_entry(hit: Hit) -> str:
    """Format a fact or a hit from the past as a list item, followed by its origin and remarks."""
    scope = "global" if hit.scope == "global" else None
    origin = ", ".join(filter(None, [hit.id, scope, hit.author, (hit.at or "")[:10], hit.source]))
    about = "; ".join([origin, *hit.remarks])
    # Indented, so that no line of a fact can pass for a heading or for another fact.
    return f"- {hit.content.strip()} [{about}]".replace("\n", "\n  ")


def _code_entry(hit: Hit, room: int) -> str | None:
    """Format a chunk as a fenced block, cut to `room` tokens. Return None if too little fits."""
    assert hit.lines
    lines, (first, last) = hit.content.split("\n"), hit.lines
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", hit.content))])

    def entry(count: int) -> str:
        cut = f" (cut; ends at {last})" if count < len(lines) else ""
        end = first + count - 1 if cut else last
        title = f"{hit.source}:{first}-{end} {hit.symbol or ''}".rstrip() + cut
        return "\n".join([" ".join(title.split()), fence, *lines[:count], fence])

    if estimate_tokens(whole := entry(len(lines))) <= room:
        return whole
    costs = np.cumsum([estimate_tokens(line) + 1 for line in lines[:-1]])
    count = int(np.searchsorted(costs, room - estimate_tokens(entry(0)) - 2, side="right"))
    if (comment := comment_lines(lines)) > count // 2:  # the code itself matters more
        return _code_entry(_without_first_lines(comment, hit), room)
    return entry(count) if count >= 3 else None
