"""Facts: what a writer gives (`Draft`), and what the store holds (`Fact`)."""

import hashlib
import json
import unicodedata
from dataclasses import dataclass, field, replace
from typing import Any

LAYERS = ("semantic", "episodic", "procedural", "working")  # their positions are stored


@dataclass(frozen=True, slots=True)
class Draft:
    """A checked and redacted fact on its way to the store. None means "not given"."""

    content: str
    id: str | None = None
    tags: list[str] | None = None
    source: str | None = None
    layer: str | None = None
    author: str | None = None
    session: str | None = None
    at: str | None = None
    links: list[str] | None = None  # the ids of related facts
    about: str | None = None  # PATH or PATH:SYMBOL
    anchors: list[str] | None = None  # that code's fingerprint each time the fact was confirmed
    expires: str | None = None
    pinned: bool | None = None
    outcome: str | None = None  # of an episode
    successes: int | None = None  # of a procedure
    failures: int | None = None
    branch: str | None = None
    commit: str | None = None
    local: bool | None = None  # never exported or shared
    variant_of: str | None = None  # the id of the fact that this one disagreed with in a merge
    claims: list[str] | None = None  # SUBJECT = VALUE, beside those that its text makes
    superseded_by: str | None = None
    settled: list[str] | None = None  # hashes of the groups of texts that were said to all hold
    distilled_from: str | None = None  # the id of the raw text that a model read it in
    extra: dict[str, Any] | None = None  # keys of other tools, kept as they came

    @property
    def likeness(self) -> str:
        """Equal for two facts that say the same thing in the same place."""
        layer = self.layer or LAYERS[0]
        occasion = [self.session, self.at] if layer in ("working", "episodic") else []
        text = unicodedata.normalize("NFC", self.content.replace("\r\n", "\n")).strip()
        said = json.dumps([text, layer, *occasion, *filter(None, [self.about])])
        return hashlib.sha256(said.encode()).hexdigest()[:32]

    def over(self, fact: "Fact") -> "Fact":
        """The fact, with the fields that are given here."""
        given = {name: getattr(self, name) for name in self.__slots__}
        # An empty text clears a field.
        changes: dict[str, Any] = {
            k: None if v == "" else v for k, v in given.items() if v is not None
        }
        return replace(fact, **changes)

    def as_fact(self, id: str = "") -> "Fact":
        return self.over(Fact(id, ""))


@dataclass(frozen=True, slots=True)
class Fact:
    id: str
    content: str
    tags: list[str] = field(default_factory=list)
    source: str | None = None
    layer: str = LAYERS[0]
    author: str | None = None
    session: str | None = None
    at: str | None = None
    links: list[str] = field(default_factory=list)
    about: str | None = None
    anchors: list[str] = field(default_factory=list)
    expires: str | None = None
    pinned: bool = False
    outcome: str | None = None
    successes: int = 0
    failures: int = 0
    branch: str | None = None
    commit: str | None = None
    local: bool = False
    variant_of: str | None = None
    claims: list[str] = field(default_factory=list)
    superseded_by: str | None = None
    settled: list[str] = field(default_factory=list)
    distilled_from: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)
    revision: int = 0
    confirmations: int = 0
    learned_at: str = ""
    updated_at: str = ""
    scope: str = "project"
    stale: bool = False
    stale_reason: str | None = None
    conflicts: list[str] = field(default_factory=list)
    uses: int = 0
    confidence: float = 0.0
    tier: str = "active"

    @property
    def is_shared(self) -> bool:
        return self.layer != "working" and not self.local

    def record(self) -> dict[str, Any]:
        """The knowledge alone, without what one store has counted or timed."""
        return {name: value for name in Draft.__slots__ if (value := getattr(self, name))}


def split_anchor(about: str) -> tuple[str, str]:
    """`PATH:SYMBOL` as its two parts. The symbol of a whole file is empty."""
    drive = len(about) > 2 and about[1] == ":" and about[2] in "/\\"
    path, _, symbol = about[2 * drive :].partition(":")
    return about[: 2 * drive] + path, symbol.lstrip(":")
