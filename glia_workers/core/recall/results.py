"""What a recall returns. The attributes are the keys of the JSON output."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Via:
    """How exploring reached a hit: it is, say, "called by" the hit with this id."""

    relation: str
    id: str


@dataclass(frozen=True, slots=True)
class Hit:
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
    stale: bool = False
    conflicts: list[str] = field(default_factory=list)
    via: Via | None = None
    explain: dict[str, float] | None = None  # each signal's part; they add up to the score


@dataclass(frozen=True, slots=True)
class Recall:
    query: str
    hits: list[Hit]
    notes: list[str] = field(default_factory=list)  # what the asker should know about the answer
