"""The questions of the Review view, which lists what `glia review` does."""

import time
from dataclasses import replace
from itertools import pairwise

from pydantic import Json as FromJson

from glia_workers.client.dashboard import differences
from glia_workers.client.dashboard.highlight import Line
from glia_workers.client.dashboard.routes import PREVIEW, Json, Questions
from glia_workers.client.dashboard.seen import Present
from glia_workers.core.recall.views.review.items import Pointer

_COUNT_SECONDS = 300  # the longest that a count is used, since an edit to a file may change it
_KINDS_OF_LINE = {"-": "removed", "+": "added"}


class ReviewViews(Questions):
    """Lists the items once, and then gives each alone, so that settling one waits for no others."""

    _count: tuple[object, int] = (None, 0)  # of the items, with the state that it was made in

    def review(self) -> Json:
        """Return a pointer to each item that needs a decision, most urgent first."""
        state, items = self._review_state(), self._background.agenda()
        self._count = state, len(items)
        return {"items": list(map(Pointer.to, items)), "notes": self._background.review_notes()}

    def review_item(self, pointer: FromJson[Pointer]) -> Json | None:
        """Return one item as it is now, with its facts and code, or None if it no longer waits."""
        item, present = self._memory.item(pointer)
        if item is None:
            return None
        marked = differences.side_by_side([each.fact for each in present])
        facts = [
            {"fact": replace(each.fact, content=each.fact.content[:PREVIEW]), "marked": text}
            | shown_code(each)
            for each, text in zip(present, marked, strict=True)
        ]
        return {"item": item, "facts": facts, "hunks": _hunks(item.diff)}

    def to_review(self) -> int:
        """Return how many items wait for a decision."""
        if self._count[0] != self._review_state():
            self.review()
        return self._count[1]

    def _review_state(self) -> object:
        period = time.monotonic() // _COUNT_SECONDS
        return self._memory.revisions(), self._memory.agenda_state(), period


def shown_code(present: Present) -> Json:
    """Return a fact's code for the page: its `places`, its changed lines, and what to send back."""
    places = [
        {"name": name, **differences.code(at)} for name, at in present.evidence.places.items()
    ]
    return {"places": places, "hunks": _hunks(present.evidence.diff), "seen_code": present.code}


def _hunks(diff: str | None) -> list[Json]:
    """Turn a review's diff into groups of rows, each with where it is."""
    hunks: list[tuple[str, list[str]]] = []
    for line in (diff or "").split("\n"):
        if line.startswith("@@ "):
            hunks.append((line.removeprefix("@@ "), []))
        elif hunks:
            hunks[-1][1].append(line)
    return [{"where": where, "rows": _rows(lines)} for where, lines in hunks]


def _rows(lines: list[str]) -> list[tuple[None, str, Line]]:
    """Return rows as `differences.code` does. In a replaced line, the changed words are marked."""
    texts: list[Line] = [[(line[2:], "")] for line in lines]
    for at, (old, new) in enumerate(pairwise(lines)):
        if (old[:1], new[:1]) == ("-", "+"):
            texts[at : at + 2] = differences.contrasted(old[2:], new[2:])
    return [(None, _KINDS_OF_LINE.get(x[:1], ""), t) for x, t in zip(lines, texts, strict=True)]
