"""An answer made of the memory's own sentences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from glia_workers.core.hdm import tokens
from glia_workers.core.recall.query.parser import parse
from glia_workers.core.recall.results import Hit

NOTHING = "The memory has nothing on that."
_SUPPORTING = 0.5  # of the question's words
_MEANT = 0.8  # of a hit's score: it was found by meaning or by feedback, and not by its words
_MOST, _LONGEST = 3, 400
_BREAK = re.compile(r"(?<=\w\w[.!?])\s+|(?<= \w[.!?])\s+|(?<=[。！？])|\n\s*\n|\n(?=\s*[-*#|])")


@dataclass(frozen=True, slots=True)
class Answer:
    question: str
    answer: str
    ids: list[str]  # of the hits that it rests on; none if the memory has nothing
    model: str | None = None  # None if it is quoted from the memory
    notes: list[str] = field(default_factory=list)


def quoted(question: str, hits: Sequence[Hit]) -> Answer:
    """`hits` must have been explained."""
    asked, quotes = set(parse(question).terms), []
    for hit in hits:
        labels = " ".join(filter(None, [hit.id, hit.author, hit.source, *hit.tags]))
        named = asked.intersection(tokens.terms(labels))
        parts = [hit.content] if hit.layer == "procedural" else _BREAK.split(hit.content)
        best = max(parts, key=lambda part: len(asked.intersection(tokens.terms(part)) - named))
        share = len(named | asked.intersection(tokens.terms(best))) / max(len(asked), 1)
        wordless = sum((hit.explain or {}).get(name, 0) for name in ("meaning", "cues"))
        is_meant = wordless >= _MEANT * hit.score or (hit.via and hit.conflicts)
        if (share >= _SUPPORTING or is_meant) and not hit.superseded_by:
            quotes.append((hit, best))
    quotes = [(hit, text) for hit, text in quotes if hit.score >= quotes[0][0].score / 2][:_MOST]
    lines = [
        f"{_shortened(hit, text)} [{'; '.join([hit.id, *hit.remarks])}]" for hit, text in quotes
    ]
    return Answer(question, "\n".join(lines) or NOTHING, [hit.id for hit, _ in quotes])


def _shortened(hit: Hit, text: str) -> str:
    flat = " ".join(text.split())
    return flat if len(flat) <= _LONGEST or hit.layer == "procedural" else f"{flat[:_LONGEST]}…"
