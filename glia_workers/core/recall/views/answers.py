"""An answer made of the memory's own sentences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from glia_workers.core.hdm import tokens
from glia_workers.core.recall.query.parser import parse
from glia_workers.core.recall.results import Hit

NO_ANSWER = "The memory has nothing on that."
_SUPPORTING = 0.5  # the share of the question's words that a quoted hit must have
_MEANT = 0.8  # a hit needs none of them if this share of its score is from meaning or feedback
_MOST_QUOTES = 3
_LONGEST = 400  # characters in a quote
_SENTENCE_BREAK = re.compile(
    r"(?<=\w\w[.!?])\s+|(?<= \w[.!?])\s+|(?<=[。！？])|\n\s*\n|\n(?=\s*[-*#|])"
)


@dataclass(frozen=True, slots=True)
class Answer:
    """The answer to a question, with the ids of the hits that it cites."""

    question: str
    answer: str
    ids: list[str]  # of the hits that it rests on; none if the memory has nothing
    model: str | None = None  # None if it is quoted from the memory
    notes: list[str] = field(default_factory=list)


def quoted(question: str, hits: Sequence[Hit]) -> Answer:
    """Answer a question with the best sentence of each hit that supports an answer.

    The hits must come from a recall with `explain`, which tells how each was found.
    """
    asked, quotes = set(parse(question).terms), []
    for hit in hits:
        labels = " ".join(filter(None, [hit.id, hit.author, hit.source, *hit.tags]))
        named = asked.intersection(tokens.terms(labels))
        is_whole = hit.layer == "procedural" or hit.is_past  # the past is already an excerpt
        parts = [hit.content] if is_whole else _SENTENCE_BREAK.split(hit.content)
        best = max(parts, key=lambda part: len(asked.intersection(tokens.terms(part)) - named))
        share = len(named | asked.intersection(tokens.terms(best))) / max(len(asked), 1)
        wordless = sum((hit.explain or {}).get(name, 0) for name in ("meaning", "cues"))
        is_meant = wordless >= _MEANT * hit.score or (hit.via and hit.conflicts)
        if (share >= _SUPPORTING or is_meant) and not hit.outdated:
            quotes.append((hit, best))
    present = _strongest([quote for quote in quotes if not quote[0].is_past])
    past = _strongest([quote for quote in quotes if quote[0].is_past])
    kept = present + past[: max(_MOST_QUOTES - len(present), 1)]
    lines = [_cited(hit, text) for hit, text in kept]
    return Answer(question, "\n".join(lines) or NO_ANSWER, [hit.id for hit, _ in kept])


def _strongest(quotes: list[tuple[Hit, str]]) -> list[tuple[Hit, str]]:
    """Return the first few quotes, without those that are much weaker than the first."""
    return [quote for quote in quotes if quote[0].score >= quotes[0][0].score / 2][:_MOST_QUOTES]


def _cited(hit: Hit, text: str) -> str:
    """Format a quote on one line, with its hit's id and remarks. A procedure is never cut."""
    flat = " ".join(text.split())
    shown = flat if len(flat) <= _LONGEST or hit.layer == "procedural" else f"{flat[:_LONGEST]}…"
    when = [hit.at[:10]] if hit.is_past and hit.at else []
    return f"{shown} [{'; '.join([hit.id, *when, *hit.remarks])}]"
