"""Facts: what a writer gives (`Draft`), and what the store holds (`Fact`)."""

import hashlib
import json
import unicodedata
from dataclasses import dataclass, field, replace
from itertools import compress
from operator import attrgetter
from typing import Any

LAYERS = ("semantic", "episodic", "procedural", "working")  # their positions are stored
# The stored fields that release 0.1.0 lacks, in alphabetical order. Each is a list of short texts
# on the circumstances in which a fact was stated. `lineage.shared` carries them past that release.
ADDED_FIELDS = ("ties", "work")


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
    outcome: str | None = None  # how an episode ended
    successes: int | None = None  # how often a procedure worked
    failures: int | None = None
    branch: str | None = None
    commit: str | None = None
    local: bool | None = None  # never exported or shared
    variant_of: str | None = None  # the id of the fact that this one disagreed with in a merge
    claims: list[str] | None = None  # each SUBJECT = VALUE, in addition to the claims of its text
    superseded_by: str | None = None
    settled: list[str] | None = None  # keys of the conflicts in which all sides were declared true
    distilled_from: str | None = None  # the id of the raw text that a model drew this fact from
    extra: dict[str, Any] | None = None  # keys of other tools, kept as they came
    ties: list[str] | None = None  # what the fact's code said each time the fact was stated
    work: list[str] | None = None  # the changes on a branch that the fact is about

    @property
    def likeness(self) -> str:
        """A hash that is equal for facts with the same text, layer and `about`.

        Working and episodic facts must also have the same session and time.
        """
        layer = self.layer or LAYERS[0]
        occasion = [self.session, self.at] if layer in ("working", "episodic") else []
        text = unicodedata.normalize("NFC", self.content.replace("\r\n", "\n")).strip()
        said = json.dumps([text, layer, *occasion, *filter(None, [self.about])])
        return hashlib.sha256(said.encode()).hexdigest()[:32]

    def over(self, fact: "Fact") -> "Fact":
        """Return a copy of the fact with this draft's given fields.

        An empty text clears a field.
        """
        return replace(fact, **self._changes())

    def as_fact(self, id: str = "") -> "Fact":
        """Return a new fact with this draft's fields. `id` is used if the draft has none."""
        return Fact(**{"id": id, **self._changes()})

    def given(self) -> dict[str, Any]:
        """Return the fields that were given."""
        fields = zip(Draft.__slots__, _draft_fields(self), strict=True)
        return {name: value for name, value in fields if value is not None}

    def _changes(self) -> dict[str, Any]:
        return {name: None if value == "" else value for name, value in self.given().items()}


_draft_fields = attrgetter(*Draft.__slots__)  # their values, in a draft or in a fact


class ForeignDraft(Draft):
    """A draft read from another tool's format, which has no place for most of a fact's fields.

    Importing it again keeps what was added to its fact since, such as a pin or a tag.
    """


@dataclass(frozen=True, slots=True)
class Fact:
    """A stored fact: the fields of a `Draft`, and those that are counted or derived for it."""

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
    ties: list[str] = field(default_factory=list)
    tied_to: list[str] = field(default_factory=list)  # the code that its text names or describes
    doubt: float = 0.0  # how likely it is to be no longer true, from 0 to 1
    doubt_reason: str | None = None
    outdated: bool = False  # someone has said that it no longer holds, or has replaced it
    updated_by: str | None = None  # the id of a newer fact that seems to update it
    unmerged: str | None = None  # the branch that it belongs to, if this checkout lacks that work
    work: list[str] = field(default_factory=list)

    @property
    def is_shared(self) -> bool:
        """Whether the fact belongs in the brain file, which working and local facts do not."""
        return self.layer != "working" and not self.local

    def record(self) -> dict[str, Any]:
        """Return the non-empty fields that a writer can give, without the derived ones."""
        values = _draft_fields(self)
        return dict(compress(zip(Draft.__slots__, values, strict=True), values))


def split_anchor(about: str) -> tuple[str, str]:
    """Split `PATH:SYMBOL` into its two parts. The symbol of a whole file is empty."""
    has_drive = len(about) > 2 and about[1] == ":" and about[2] in "/\\"
    drive = about[:2] if has_drive else ""  # the colon of `C:\` starts no symbol
    path, _, symbol = about.removeprefix(drive).partition(":")
    return drive + path, symbol.lstrip(":")
