"""The grounds on which a fact is delivered, and those that a user has rejected for it.

A ground is a short text, such as `file src/app.py`. Saying that a delivery was not helpful is an
unhelpful verdict whose cues are its grounds, so it is kept, backed up and reset with all usage.
"""

from collections.abc import Collection, Iterable

from glia_workers.core.cognition.usage import Usage

START, MEANING = "start", "meaning"  # a conversation starts; a prompt is near only in meaning
_CUE = "given on "  # no query has a term with a space, so these cues leave recall alone


def file(path: str) -> str:
    """Return the ground that a file was read or edited."""
    return f"file {path}"


def name(named: str) -> str:
    """Return the ground that a prompt names the definition or the file that a fact is about."""
    return f"name {named}"


def word(written: str) -> str:
    """Return the ground that a prompt has one of a fact's words."""
    return f"word {written.lower()}"


def as_cues(grounds: Iterable[str]) -> tuple[str, ...]:
    return tuple(_CUE + ground for ground in grounds)


def rejected(usage: Usage) -> list[str]:
    """Return the grounds that were rejected for the fact with this usage."""
    negative = (cue for cue, weight in usage.cues.items() if weight < 0)
    return [cue.removeprefix(_CUE) for cue in negative if cue.startswith(_CUE)]


def is_withheld(grounds: Collection[str], usage: Usage) -> bool:
    """Return whether most of these grounds were rejected. One more shared word changes nothing."""
    return 2 * len(set(rejected(usage)).intersection(grounds)) > len(grounds)
