"""What a recall returns. The attributes are the keys of the JSON output."""

from dataclasses import dataclass, field

from glia_workers.core.model.doubt import DOUBTFUL
from glia_workers.core.model.fact import Fact
from glia_workers.core.store.base import Stored


@dataclass(frozen=True, slots=True)
class Via:
    """How a hit was reached from another: for example, it is "called by" the hit `id`."""

    relation: str
    id: str


@dataclass(frozen=True, slots=True)
class Hit:
    """A fact or a chunk of code that a recall found. Each kind fills only its own fields."""

    id: str
    kind: str  # fact or code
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

    @property
    def remarks(self) -> list[str]:
        """The warnings and details to show beside a fact's text."""
        tried = self.successes or self.failures
        is_doubtful = self.doubt >= DOUBTFUL and not self.superseded_by
        remarks = [
            self.about and f"about {self.about}",
            self.outcome and f"outcome: {self.outcome}",
            f"worked {self.successes}, failed {self.failures}" if tried else None,
            self.stale_reason and f"STALE: {self.stale_reason}",
            f"DOUBTFUL: {self.doubt_reason}" if is_doubtful else None,
            self.unmerged and f"UNMERGED: belongs to the branch {self.unmerged}",
            f"CONFLICTS with {', '.join(self.conflicts)}" if self.conflicts else None,
            self.superseded_by and f"SUPERSEDED by {self.superseded_by}",
        ]
        return [remark for remark in remarks if remark]


@dataclass(frozen=True, slots=True)
class Recall:
    """The answer to a query: its hits, best first, with notes and related tags."""

    query: str
    hits: list[Hit]
    notes: list[str] = field(default_factory=list)  # what the asker should know about the answer
    related: list[str] = field(default_factory=list)  # tags to ask about next


def fact_hit(fact: Fact, score: float, via: Via | None = None) -> Hit:
    """Build a hit from a fact, copying every field that the two have in common."""
    shared = {name: getattr(fact, name) for name in Hit.__slots__ if name in Fact.__slots__}
    return Hit(kind="fact", score=score, via=via, **shared)


def code_hit(path: str, chunk: Stored, score: float, via: Via | None = None) -> Hit:
    """Build a hit from a chunk of the file at `path`."""
    lines, symbol = [chunk.first_line, chunk.last_line], chunk.symbol or None
    return Hit(f"{path}#{chunk.id}", "code", chunk.content, score, path, lines, symbol, via=via)
