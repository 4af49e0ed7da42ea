"""What a recall returns. The attributes are the keys of the JSON output."""

import re
from dataclasses import dataclass, field

from glia_workers.core.model.doubt import DOUBTFUL
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.kinds import PAST_KINDS
from glia_workers.core.store.base import Stored

NAMED_FILES = 3  # of a hit's files, how many are named beside its text
_HASH = re.compile(r"^([0-9a-f]{12})[0-9a-f]{28,}$")  # a commit's, and the start that is its id


@dataclass(frozen=True, slots=True)
class Via:
    """How a hit was reached from another: for example, it is "called by" the hit `id`."""

    relation: str
    id: str


@dataclass(frozen=True, slots=True)
class Hit:
    """A fact, a chunk of code, a commit or a part of a conversation that a recall found.

    Each kind fills only its own fields.
    """

    id: str
    kind: str  # fact, code, commit or conversation
    content: str
    score: float  # between 0 and 1
    source: str | None
    lines: list[int] | None = None  # the first and the last, counted from 1
    symbol: str | None = None
    tags: list[str] = field(default_factory=list)
    scope: str = "project"
    layer: str | None = None
    author: str | None = None
    session: str | None = None
    at: str | None = None
    revision: int | None = None
    about: str | None = None
    pinned: bool = False
    outcome: str | None = None
    successes: int = 0
    failures: int = 0
    stale: bool = False
    stale_reason: str | None = None
    conflicts: list[str] = field(default_factory=list)
    superseded_by: str | None = None
    via: Via | None = None
    explain: dict[str, float] | None = None  # each signal's part; they add up to the score
    doubt: float = 0.0
    doubt_reason: str | None = None
    unmerged: str | None = None
    outdated: bool = (
        False  # a fact that is marked so or superseded, or a superseded decision record
    )
    updated_by: str | None = None
    # The rest are for the past. A conversation's `session` is the client's own id of it.
    commit: str | None = None  # the full hash
    branch: str | None = None
    files: list[str] = field(default_factory=list)  # those that it changed
    more_files: int = 0  # how many others `show` would list
    linked: list[Via] = field(default_factory=list)  # such as the commit that it "reverts"

    @property
    def is_past(self) -> bool:
        """Whether this is a record of what happened, and not a claim about the present."""
        return self.kind in PAST_KINDS

    @property
    def links(self) -> list[str]:
        """What it is linked to, in words, such as "reverts 3f9a1c2e4b5d"."""
        return [f"{link.relation} " + _HASH.sub(r"\1", link.id) for link in self.linked]

    @property
    def remarks(self) -> list[str]:
        """The warnings and details to show beside a hit's text."""
        if self.is_past:
            return self._past_remarks()
        tried = self.successes or self.failures
        remarks = [
            self.about and f"about {self.about}",
            self.outcome and f"outcome: {self.outcome}",
            f"worked {self.successes}, failed {self.failures}" if tried else None,
        ]
        return [*filter(None, remarks), *self.warnings]

    @property
    def warnings(self) -> list[str]:
        """The reasons not to rely on a fact. That its code has changed is none by itself."""
        is_doubtful = self.doubt >= DOUBTFUL and not self.outdated
        remarks = [
            f"DOUBTFUL: {self.doubt_reason}" if is_doubtful else None,
            self.unmerged and f"UNMERGED: belongs to the branch {self.unmerged}",
            f"CONFLICTS with {', '.join(self.conflicts)}" if self.conflicts else None,
            self.superseded_by and f"SUPERSEDED by {self.superseded_by}",
            "OUTDATED" if self.outdated and not self.superseded_by else None,
        ]
        return [remark for remark in remarks if remark]

    def _past_remarks(self) -> list[str]:
        """Say that this is the past, what it is linked to, and which files it changed."""
        more = len(self.files) + self.more_files - NAMED_FILES
        files = ", ".join(self.files[:NAMED_FILES]) + (f" and {more:,} more" if more > 0 else "")
        return [f"PAST {self.kind}", *self.links, *([f"changed {files}"] if files else [])]


@dataclass(frozen=True, slots=True)
class ShownPast(Hit):
    """A commit with its whole message, or a part of a conversation with what surrounds it."""

    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Recall:
    """The answer to a query: its hits, best first, with notes and related tags."""

    query: str
    hits: list[Hit]
    notes: list[str] = field(default_factory=list)  # what the asker should know about the answer
    related: list[str] = field(default_factory=list)  # tags to ask about next
    past: list[Hit] = field(default_factory=list)  # the best few commits and conversations
    matched_well: bool = False  # whether any of the first hits clears the bar of relevance


# On a hit, `commit` and `branch` are the past's alone.
_SHARED = set(Hit.__slots__) & set(Fact.__slots__) - {"commit", "branch"}


def fact_hit(fact: Fact, score: float, via: Via | None = None) -> Hit:
    """Build a hit from a fact, copying every field that the two have in common."""
    shared = {name: getattr(fact, name) for name in _SHARED}
    return Hit(kind="fact", score=score, via=via, **shared)


def code_hit(path: str, chunk: Stored, score: float, via: Via | None = None) -> Hit:
    """Build a hit from a chunk of the file at `path`."""
    lines, symbol = [chunk.first_line, chunk.last_line], chunk.symbol or None
    return Hit(f"{path}#{chunk.id}", "code", chunk.content, score, path, lines, symbol, via=via)
