"""Replies for a model. They are short, say the same in text and as data, and mark what was cut."""

import json
import textwrap
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from glia_workers.core.recall.results import NAMED_FILES, Hit, Recall
from glia_workers.core.recall.views.context import estimate_tokens
from glia_workers.core.recall.views.excerpt import best_window

TOKENS_PER_HIT = 125  # a recall's budget for each hit that was asked for
_PAGE_TOKENS = 4000  # the most content in one reply of `glia_show`
_LEAST_CONTENT = 20  # the fewest tokens of content, so a hit with a long path still shows a line
_TOKENS_PER_LINE = 14  # a typical line, for working out how many lines fit
_PAST_SHARE = 0.3  # of a recall's budget, the most that the past may take from facts and code
_MOST_FILES = 50  # listed on a page of a commit or a conversation
_MOST_LABELS = 5  # tags shown of each hit
_CUT = "Hits marked cut are excerpts; glia_show(id) has the rest."
_USUAL = {"scope": "project", "layer": "semantic"}  # values too common to be worth showing


class Reply(NamedTuple):
    """A tool's answer, as text for the model and as structured data."""

    text: str
    data: dict[str, Any]

    def with_related(self, tags: Sequence[str]) -> "Reply":
        """Return the reply with a list of related tags added."""
        if not tags:
            return self
        tags = [" ".join(tag.split())[:40] for tag in tags]
        return Reply(f"{self.text}\nRelated: {', '.join(tags)}", {**self.data, "related": tags})

    def with_notes(self, notes: Sequence[str]) -> "Reply":
        """Return the reply with notes added."""
        if not notes:
            return self
        lines = (f"Note: {' '.join(note.split())}" for note in notes)  # a note may quote an id
        text = "\n".join(filter(None, [self.text, *lines]))
        return Reply(text, {**self.data, "notes": [*self.data.get("notes", ()), *notes]})


def tokens(value: object) -> int:
    """Estimate what a value costs as JSON, which is all that most clients show their model."""
    return estimate_tokens(json.dumps(value, ensure_ascii=False))


def of_recall(found: Recall, budget: int) -> Reply:
    """Return a reply with a recall's hits, and as much of its past as fits a share of `budget`."""
    room = int(budget * _PAST_SHARE) if found.hits else budget
    past: list[dict[str, Any]] = []
    texts = []
    for hit in found.past:
        frame = tokens(_data(replace(hit, content=""), True))
        if room - frame < _LEAST_CONTENT:
            break
        content, is_cut = _excerpt(hit, found.query, room - frame)
        past.append(_data(replace(hit, content=content), is_cut))
        texts.append(_text(replace(hit, content=content), is_cut))
        room -= tokens(past[-1])
    if not past:
        return of_hits(found.hits, found.query, budget)
    reply = of_hits(found.hits, found.query, budget - tokens(past))
    text = "\n".join([reply.text, *texts] if found.hits else texts)
    return Reply(text, {**reply.data, "past": past})


def of_hits(hits: Sequence[Hit], query: str, budget: int) -> Reply:
    """Return a reply that fits as many hits as it can into `budget` tokens.

    Facts get their room before code, and short hits before long, so that what one leaves goes to
    the others.
    """
    hits = [replace(hit, tags=hit.tags[:_MOST_LABELS]) for hit in hits]
    # What each hit costs before any of its content.
    frames = [tokens(_data(replace(hit, content=""), True)) for hit in hits]
    shown = len(hits)
    while shown > 1 and sum(frames[:shown]) + shown * _LEAST_CONTENT > budget:
        shown -= 1
    left, excerpts = budget - sum(frames[:shown]), {}
    order = sorted(range(shown), key=lambda n: (hits[n].kind == "code", len(hits[n].content)))
    for place, n in enumerate(order):
        waiting = shown - place - 1
        share = left // (waiting + 1)
        most = share if hits[n].lines else min(3 * share, left - waiting * _LEAST_CONTENT)
        content, is_cut = _excerpt(hits[n], query, max(most, _LEAST_CONTENT))
        excerpts[n] = replace(hits[n], content=content), is_cut
        left -= tokens(content)
    entries = [excerpts[n] for n in range(shown)]
    text = "\n".join(_text(*entry) for entry in entries) or "Nothing matches."
    notes = [_CUT] if any(cut for _, cut in entries) else []
    if shown < len(hits):
        notes.append(f"{len(hits) - shown} more did not fit; raise top_k.")
    return Reply(text, {"hits": [_data(*entry) for entry in entries]}).with_notes(notes)


def of_page(hit: Hit, offset: int, room: int = _PAGE_TOKENS) -> Reply:
    """Return one page of a hit's content from the character `offset`, and say where more starts."""
    page = _fitting_start(hit.content[offset:], room)
    end, part = offset + len(page), replace(hit, content=page)
    data = {key: value for key, value in _data(part, False).items() if key != "score"}
    text = _text(part, end < len(hit.content))
    if len(hit.files) > NAMED_FILES:
        data |= _files(hit, _MOST_FILES)
        text += "\nFiles: " + " ".join(", ".join(data["files"]).split())
    if end >= len(hit.content):
        return Reply(text, data)
    rest = f"Cut at character {end:,} of {len(hit.content):,}; pass offset={end} for more."
    return Reply(text, {**data, "next_offset": end}).with_notes([rest])


def _excerpt(hit: Hit, query: str, room: int) -> tuple[str, bool]:
    """Return the best part of a hit's content that fits in `room` tokens, and whether it is cut."""
    text = textwrap.dedent(hit.content) if hit.lines else hit.content
    if _fitting_start(text, room) == text:
        return text, False
    lines = [line for line in text.split("\n") if line.strip()]
    if hit.lines:
        lines = [line.strip() for line in lines]
    else:
        lines = [part for line in lines for part in textwrap.wrap(line[:100_000], 70)]
    start = best_window(lines, query, max(room // _TOKENS_PER_LINE, 1))
    joined = ("\n" if hit.lines else " ").join(lines[start : start + room])
    part = _fitting_start(joined, room - 2)
    if hit.lines and part != joined and "\n" in part:
        part = part[: part.rindex("\n") + 1]
    before = "…" if start > 0 else ""
    after = "…" if part != joined else ""
    return before + part + after, True


def _fitting_start(text: str, room: int) -> str:
    """Return as much of the start of a text as fits in `room` tokens."""
    text = text[: room * 8]
    while text and (cost := tokens(text)) > room:
        text = text[: min(len(text) * room // cost, len(text) - 1)]
    return text


def _data(hit: Hit, cut: bool) -> dict[str, Any]:
    """Return a hit with the keys of `recall --json`, except those that are empty or usual."""
    fields = asdict(replace(hit, score=round(hit.score, 2), symbol=None))
    fields |= _files(hit, NAMED_FILES)
    said = {key: value for key, value in fields.items() if value and value != _USUAL.get(key)}
    return {**said, "content": hit.content} | ({"cut": True} if cut else {})


def _files(hit: Hit, most: int) -> dict[str, Any]:
    """Return a hit's first `most` files and, if it has more, how many."""
    more = len(hit.files[most:]) + hit.more_files
    return {"files": hit.files[:most]} | ({"more_files": more} if more else {})


def _text(hit: Hit, cut: bool) -> str:
    """Return a hit as text: a heading with its id and labels, and then its content."""
    if hit.lines:
        labels = [f"lines {hit.lines[0]}-{hit.lines[1]}", *hit.warnings]
    elif hit.is_past:
        labels = [*filter(None, [hit.author, (hit.at or "")[:10], hit.source]), *hit.remarks]
    else:
        unusual = [value for value in (hit.scope, hit.layer) if value not in _USUAL.values()]
        connection = (hit.session or "").removeprefix("agent-")
        is_agents = hit.author and connection.startswith("mcp-")
        author = f"{hit.author} ({connection})" if is_agents else hit.author
        given = (f"revision {hit.revision}", *unusual, author, hit.at, hit.source)
        labels = [*filter(None, given), *(f"#{tag}" for tag in hit.tags), *hit.remarks]
    if hit.via:
        labels.append(f"{hit.via.relation} {hit.via.id}")
    if cut:
        labels.append("cut")
    heading = " ".join(f"[{hit.id}] {'; '.join(labels)}".split())
    # Indented, so that no line of stored text can pass for another hit or for a note.
    return f"{heading}\n{textwrap.indent(hit.content, ' ')}"
