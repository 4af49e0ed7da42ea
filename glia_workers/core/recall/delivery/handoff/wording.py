"""Writing a hand-off as a few lines, within a number of tokens. What it quotes is made inert."""

import re
import time
from collections.abc import Sequence

from glia_workers.core.model.conversation import turn_id
from glia_workers.core.recall.delivery import framing
from glia_workers.core.recall.delivery.handoff.last_conversation import Stop
from glia_workers.core.recall.delivery.handoff.left_notes import Left
from glia_workers.core.recall.views.context import estimate_tokens

_MOST_NOTES = 4
_LEAST_QUOTE = 8  # tokens; fewer say nothing
_READ = 3000  # characters at each end of a message
_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60))
_CODE = re.compile(r"^ *```.*?(?:^ *```|\Z)", re.MULTILINE | re.DOTALL)
_MARKUP = re.compile(r"^ *(?:#+ |[-*•] |\|.*|[-=*_]{3,} *$)|\*\*", re.MULTILINE)
_LINK = re.compile(r"\[([^\[\]\n]+)\]\([^()\s]+\)")
_OPEN_LINE = re.compile(r"(?<=[\w`)])(?=\n\s*+[^a-z\s])")  # which would run into the next
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\d\.) +|\n+")
# A sentence that tells what is left to do, which is what the next agent needs most.
_OPEN_END = re.compile(
    r"\b(?:next(?: steps?\b|,|:| I| is)|remains|remaining:|to-?do|still|not yet|left to|blocked"
    r"|(?:could|did|have)(?: not|n't)|unable to)|\?$",
    re.IGNORECASE,
)


def lines(stop: Stop | None, notes: Sequence[Left], room: int) -> list[str]:
    """Return the lines of a hand-off, or none if even the shortest would not fit."""
    for most_notes in range(min(len(notes), _MOST_NOTES), -1, -1):
        quote = room // 2
        while quote >= _LEAST_QUOTE * (2 if stop and most_notes else 1):
            found = [*_of_stop(stop, quote), *_of_notes(notes, most_notes, quote)]
            if (size := estimate_tokens("\n".join(found))) <= room:
                return found
            quote = min(quote * 7 // 8, quote * room // size)
    return []


def ago(then: float) -> str:
    """Return how long ago a time in seconds was, in words."""
    passed = time.time() - then
    for unit, seconds in _UNITS:
        if count := max(int(passed // seconds), 0):
            return f"{count} {unit}{'s' * (count > 1)} ago"
    return "just now"


def listed(paths: Sequence[str], room: int) -> str:
    """Return as many of these paths as fit in so many tokens, and count the rest."""
    shown: list[str] = []
    for path in paths:
        shown.append(framing.phrase(path))
        if len(shown) > 1 and estimate_tokens(", ".join(shown)) > room:
            shown.pop()
            break
    rest = len(paths) - len(shown)
    return ", ".join(shown) + (f" and {rest:,} more" if rest else "")


def _of_stop(stop: Stop | None, quote: int) -> list[str]:
    """Return the lines on a conversation. Each takes about `quote` tokens at most."""
    if stop is None:
        return []
    held, last = stop.conversation, stop.last
    origin = f"{turn_id(held, last.position)}; in {held.client}; {ago(last.at)}"
    found = [f"- [PAST, may no longer hold: {origin}] The last conversation on this branch:"]
    for label, text in zip(("Asked", "Last asked"), stop.requests, strict=False):
        found.append(f"  {label}: {framing.phrase(_prose(text[:_READ]), quote)}")
    if stop.files:
        found.append(f"  Changed: {listed(stop.files, quote)}")
    if not stop.reply:
        return [*found, "  Ended: with no answer."]
    label = "Ended mid-work, after" if stop.is_cut_short else "Ended"
    return [*found, f"  {label}: {_ending(stop.reply, quote * 3 // 2)}"]


def _of_notes(notes: Sequence[Left], most: int, quote: int) -> list[str]:
    if not most:
        return []
    author = framing.phrase(notes[0].fact.author or "unknown")
    some = f"{most} of {len(notes)} working" if most < len(notes) else "Working"
    found = [f"- [PAST, may no longer hold: by {author}; {ago(notes[0].at)}] {some} notes left:"]
    for fact, _ in notes[:most]:
        found.append(f"  [{framing.phrase(fact.id)}] {framing.phrase(fact.content, quote * 2)}")
    return found


def _ending(reply: str, room: int) -> str:
    """Return a reply or, if it is long, its start and the last thing that it leaves open."""
    start = _prose(reply[:_READ])
    if len(reply) <= _READ and estimate_tokens(start) <= room:
        return framing.phrase(start, room)
    sentences = [each.strip() for each in _SENTENCE_END.split(_prose(reply[-_READ:]))]
    sentences = list(filter(None, sentences))
    places = [n for n, each in enumerate(sentences) if n and _OPEN_END.search(each)]
    if not places:
        return framing.phrase(start, room)
    end = framing.phrase(" ".join(sentences[places[-1] :]), room // 2)
    opening = framing.phrase(start.partition(sentences[places[-1]])[0], room - estimate_tokens(end))
    return f"{opening.removesuffix('…')} … {end}"


def _prose(text: str) -> str:
    """Return a message without its blocks of code, tables and emphasis, if more is left."""
    plain = _LINK.sub(r"\1", _MARKUP.sub("", _CODE.sub("", text))).strip()
    return _OPEN_LINE.sub(";", plain) or text
