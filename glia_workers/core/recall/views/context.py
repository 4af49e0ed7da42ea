"""One block of text for a prompt, within a budget of tokens."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest

import numpy as np

from glia_workers.core.cognition.lifecycle import TIERS
from glia_workers.core.errors import InputError
from glia_workers.core.limits import SMALLEST_BUDGET
from glia_workers.core.model.fact import LAYERS
from glia_workers.core.model.glyph_builder import PINNED
from glia_workers.core.recall.query.filters import tiers
from glia_workers.core.recall.rank.code import SearchableCode
from glia_workers.core.recall.reader import Reader
from glia_workers.core.recall.results import Hit
from glia_workers.core.recall.views.excerpt import comment_lines

# Roughly how tokenisers cut text, erring on the high side: short runs of letters and of digits,
# and every other character or run of indentation by itself.
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,5}|[A-Z]{1,3}|\d{1,2}| {2,8}|[^ ]")
_SECTIONS = {
    "working": "This session",
    "procedural": "Procedures",
    "semantic": "Facts",
    "episodic": "Episodes",
    None: "Code",
}
_MOST_OF_A_LAYER = {"working": 50, "procedural": 20, "semantic": 100, "episodic": 8}
_ONE_CHUNK = 0.4  # of the budget, at most, when others are waiting
_WEAK = 0.3  # of the best score; a weaker hit is not worth its tokens
_SMALLEST_ENTRY = 10  # tokens
_FOLDERS = 12
_README_CHUNKS = 4  # in which its first words are looked for
_PROSE = re.compile(r"[>*_`\s]{0,4}\[?\w(?!.*(?:\]: |=\"))")
_DECORATION = re.compile(r"!\[|<\w|image::")


@dataclass(frozen=True, slots=True)
class Context:
    text: str
    tokens: int  # an estimate that errs on the high side
    ids: list[str]  # of what is in the text
    omitted: int  # how many more, at least, did not fit
    notes: list[str] = field(default_factory=list)


def estimate_tokens(text: str) -> int:
    # Beyond ASCII, a character of n bytes can take n - 1 tokens.
    wide = sum(len(letter.encode(errors="replace")) - 2 for letter in text if letter > "\u07ff")
    return len(_TOKEN.findall(text)) + max(wide, 0)


def hits_for(budget: int) -> int:
    """About as many as could fit."""
    return max(budget // _SMALLEST_ENTRY, 10)


def for_query(hits: Sequence[Hit], budget: int) -> Context:
    return _pack([found for found in hits if found.score >= _WEAK * hits[0].score], budget, "")


def at_start(reader: Reader, budget: int) -> Context:
    """Pack the project's outline, pinned facts, then each layer's warmest and most confirmed."""
    layers = [_best_of(reader, layer, most) for layer, most in _MOST_OF_A_LAYER.items()]
    in_turn = [found for turn in zip_longest(*layers) for found in turn if found]
    hits = sorted(in_turn, key=lambda found: not found.pinned)
    unseen = sum(int(store.mask.sum()) for store in reader.searchable_facts) - len(hits)
    outline = ""
    if code := reader.searchable_code:
        outline = _outline(code)
        hits += _readme(code)
    return _pack(hits, budget, outline, unseen)


def _best_of(reader: Reader, layer: str, most: int) -> list[Hit]:
    """Return a layer's pinned facts, and its best others up to `most` in all."""
    found: list[tuple[tuple[int, ...], Hit]] = []
    for searchable in reader.searchable_facts:
        store, corpus, filters = searchable.snapshot, searchable.corpus, reader.filters
        with store.guard():
            tier = tiers(store)
            is_wanted = (tier < TIERS.index("archived")) | bool(filters.tier)
            successors = store.by_glyph("superseded_by").items()
            outdated = [
                row
                for row, id in successors
                if (by := store.version(id)) and by.is_live_at(filters.stamp)
            ]
            is_wanted &= searchable.mask & ~np.isin(corpus.glyph, outdated)
            where = np.flatnonzero(is_wanted & (corpus.role == LAYERS.index(layer)))
            confirmed = store.by_glyph("confirmations") if layer != "episodic" else {}
        counts = np.array([confirmed.get(row, 0) for row in corpus.glyph[where].tolist()])
        pinned = searchable.holding({PINNED: 1.0})[where]
        warmth = -tier[where] * (layer != "episodic")
        keys = (corpus.order[where], corpus.at[where], counts, warmth, pinned)
        best = np.lexsort(keys)[::-1][: most + int(pinned.sum())]
        ranks = zip(*(key[best].tolist() for key in reversed(keys)), strict=True)
        found += zip(ranks, [c.hit() for c in searchable.read(where[best])], strict=True)
    found.sort(key=lambda pair: pair[0], reverse=True)
    return [best for place, (_, best) in enumerate(found) if place < most or best.pinned]


def _outline(code: SearchableCode) -> str:
    rows = set(code.corpus.group[code.mask].tolist())
    paths = [file.path for file in code.snapshot.files() if file.row in rows]
    homes = [path.split("/")[:-1] for path in paths if "/" in path]
    tops = Counter(home[0] for home in homes)
    # A folder that has most of the project says little, so it is opened one level.
    folders = Counter("/".join(home[: 1 + (2 * tops[home[0]] > len(paths))]) for home in homes)
    listed = ", ".join(f"{name}/ ({count})" for name, count in folders.most_common(_FOLDERS))
    return f"## Project\n{len(paths)} indexed files. {listed}".rstrip()


def _readme(code: SearchableCode) -> Iterator[Hit]:
    for name in ("README.md", "README.rst", "README.txt", "README", "readme.md", "Readme.md"):
        if file := code.snapshot.file(name):
            chunks = code.read(np.flatnonzero(code.mask & (code.corpus.group == file.row)))
            first = sorted(chunks, key=lambda chunk: chunk.glyph.first_line)[:_README_CHUNKS]
            yield from islice(filter(None, (_undecorated(c.hit()) for c in first)), 1)
            return


def _undecorated(found: Hit) -> Hit | None:
    """From its first prose, if logos or badges come before that. None if it has no prose."""
    lines = found.content.split("\n")
    start = next((n for n, line in enumerate(lines) if _PROSE.match(line)), None)
    if start is None:
        return None
    is_decorated = any(_DECORATION.search(line) for line in lines[:start])
    return _without_first(start, found) if is_decorated else found


def _without_first(count: int, found: Hit) -> Hit:
    assert found.lines
    first, last = found.lines
    return replace(found, content=found.content.split("\n", count)[-1], lines=[first + count, last])


def _pack(hits: Sequence[Hit], budget: int, preface: str, unseen: int = 0) -> Context:
    """Take hits in order while they fit. Code may be cut at a line; a fact is whole or absent."""
    if budget < SMALLEST_BUDGET:
        raise InputError(f"the budget must be at least {SMALLEST_BUDGET} tokens")
    preface = preface if estimate_tokens(preface) <= budget // 4 else ""
    left = budget - estimate_tokens(f"{preface}\n\n{_footer(10**7)}")
    sections: dict[str | None, list[tuple[Hit, str]]] = {layer: [] for layer in _SECTIONS}
    for found in hits:
        if left < _SMALLEST_ENTRY:
            break
        heading = (
            0 if sections[found.layer] else estimate_tokens(f"## {_SECTIONS[found.layer]}\n\n")
        )
        room = left - heading - 1
        most = room if found is hits[-1] else min(room, max(int(budget * _ONE_CHUNK), 100))
        entry = _code(found, most) if found.lines else _fact(found)
        if entry and (cost := estimate_tokens(entry)) <= room:
            sections[found.layer].append((found, entry))
            left -= heading + cost + 1
    sections["episodic"].sort(key=lambda pair: pair[0].at or "")
    ids = [found.id for section in sections.values() for found, _ in section]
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


def _fact(found: Hit) -> str:
    scope = "global" if found.scope == "global" else None
    about = ", ".join(
        filter(None, [found.id, scope, found.author, (found.at or "")[:10], found.source])
    )
    about = "; ".join([about, *found.remarks])
    # Indented, so that no line of a fact can pass for a heading or for another fact.
    return f"- {found.content.strip()} [{about}]".replace("\n", "\n  ")


def _code(found: Hit, room: int) -> str | None:
    assert found.lines
    lines, (first, last) = found.content.split("\n"), found.lines
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", found.content))])

    def entry(count: int) -> str:
        end, cut = (
            (last, "") if count == len(lines) else (first + count - 1, f" (cut; ends at {last})")
        )
        title = f"{found.source}:{first}-{end} {found.symbol or ''}".rstrip() + cut
        return "\n".join([" ".join(title.split()), fence, *lines[:count], fence])

    if estimate_tokens(whole := entry(len(lines))) <= room:
        return whole
    costs = np.cumsum([estimate_tokens(line) + 1 for line in lines[:-1]])
    count = int(np.searchsorted(costs, room - estimate_tokens(entry(0)) - 2, side="right"))
    if (comment := comment_lines(lines)) > count // 2:  # the code itself matters more
        return _code(_without_first(comment, found), room)
    return entry(count) if count >= 3 else None
