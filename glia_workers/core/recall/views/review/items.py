"""What a review lists. The attributes are the keys of the JSON output."""

import hashlib
import json
import shlex
from dataclasses import dataclass, field

NEW_TEXT = "NEW TEXT"  # in a remedy, it stands for what the user must write


@dataclass(frozen=True, slots=True)
class Remedy:
    """One way to settle an item."""

    verdict: str  # such as confirm, replace, outdated, merge, both_hold or dismiss
    meaning: str  # when to choose it
    command: str  # for a shell
    tool: str  # the MCP tool that does the same
    arguments: dict[str, str]  # for that tool

    def filled(self, text: str) -> str:
        """Return the command with a text in place of NEW TEXT, if it needs one and one is given."""
        if self.verdict != "replace" or not (text := text.lstrip("- ")):  # or it would be an option
            return self.command
        return self.command.replace(shlex.quote(NEW_TEXT), shlex.quote(text), 1)


@dataclass(frozen=True, slots=True)
class ReviewedFact:
    """A fact that an item is about."""

    id: str
    content: str
    at: str  # its own date, or else when it was learned
    revision: int
    about: str | None
    doubt: float


@dataclass(frozen=True, slots=True)
class Origin:
    """Where in a conversation something was said that is now proposed as a fact."""

    id: str  # of the turn, as `show` takes it
    client: str
    session: str  # the client's own id of the conversation
    at: str
    branch: str | None
    model: str | None  # the LLM that drew it from there; None if the user typed it


@dataclass(frozen=True, slots=True)
class Suggestion:
    """The verdict that the configured LLM would give. Nothing is done with it."""

    verdict: str | None  # that of one of the item's remedies, or None if the model gave none
    why: str
    command: str | None


@dataclass(frozen=True, slots=True)
class ReviewItem:
    """One thing that needs a decision."""

    id: str  # of a doubtful fact, its own; every id stays the same while the item does
    kind: str  # a key of `agenda.SOURCES`
    urgency: float  # from 0 to 1
    reason: str
    content: str  # the fact or the line that is in question
    scope: str = "project"
    facts: list[ReviewedFact] = field(default_factory=list)  # the one in question comes first
    source: str | None = None  # the file that has the line
    line: int | None = None
    name: str | None = None  # what the line mentions and is gone
    commit: str | None = None  # the one that removed it
    diff: str | None = None  # the changed lines that matter
    remedies: list[Remedy] = field(default_factory=list)
    suggestion: Suggestion | None = None
    origins: list[Origin] = field(default_factory=list)  # of a proposal, the latest first


@dataclass(frozen=True, slots=True)
class Pointer:
    """What is needed to find an item again without examining the whole memory."""

    id: str
    kind: str
    scope: str
    facts: list[str]  # their ids
    name: str | None  # what a line mentions

    @classmethod
    def to(cls, item: ReviewItem) -> "Pointer":
        return cls(item.id, item.kind, item.scope, [fact.id for fact in item.facts], item.name)


def item_id(kind: str, *parts: str) -> str:
    """Return an id that depends only on an item's kind and on what it is about."""
    return f"{kind}-{hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:8]}"
