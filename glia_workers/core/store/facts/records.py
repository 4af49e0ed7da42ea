"""What goes into a fact store and comes out of it, whatever its engine."""

import json
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from glia_workers.core.cognition.claims.claim import Claim
from glia_workers.core.cognition.usage import Use
from glia_workers.core.model import lineage
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.glyph import Glyph
from glia_workers.core.model.lineage import Line
from glia_workers.core.store.base import Basis
from glia_workers.core.text import times

ENDINGS = ("forgotten", "cleared", "purged")  # the events after which a fact is not live
LATE = "superseded"  # the status and the event of a write that lost to a newer one
MERGE_JOB = "merge-"  # how the id of a job that merges a line of the brain file starts
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True).encode


@dataclass(frozen=True, slots=True)
class Similar:
    """A stored fact that may be about the same thing as one that was just learned."""

    id: str
    content: str
    relation: str  # what the new fact seems to do to it: "updates", "repeats" or "resembles"


@dataclass(frozen=True, slots=True)
class Learned:
    """The result of a write to a fact. Its status is `queued` if it has only been accepted."""

    id: str
    status: str
    revision: int | None = None
    conflicts: list[str] = field(default_factory=list)  # the facts that it contradicts
    notes: list[str] = field(default_factory=list)
    similar: list[Similar] = field(default_factory=list)  # up to three, best first
    replaced: list[str] = field(default_factory=list)  # the facts that it has superseded


@dataclass(frozen=True, slots=True)
class Membership:
    """The team's server that a project's facts live on."""

    server: str
    project: str | None  # its name there; None before the first write
    problem: str | None


class FactRow(NamedTuple):
    """The columns of `facts`, which `schema` explains."""

    row: int
    id: str
    revision: int
    confirmations: int
    first_stamp: int
    stamp: int
    writes: int
    live: bool
    ancestors: str
    published: bool
    tick: int
    likeness: str
    record: str


class Version(NamedTuple):
    """A fact with what the store keeps beside it."""

    fact: Fact
    first_stamp: int
    stamp: int
    writes: int = 1  # of revisions and of bookkeeping; a commit checks that it has not moved
    live: bool = True  # False once it is forgotten, cleared or purged
    ancestors: tuple[str, ...] = ()  # see `lineage`
    published: bool = False  # whether this version has been in the brain file
    tick: int = 0  # the store's count of activity when its text was learned

    def is_live_at(self, stamp: int) -> bool:
        """Return whether the fact is live, and has not expired by this stamp."""
        expires = self.fact.expires
        return self.live and not (expires and times.seconds(expires) <= stamp // 10**6)

    @property
    def line(self) -> Line:
        """This version as a line of the brain file."""
        record = lineage.shared(self.fact.record()) if self.live else None
        return Line(self.fact.id, record, self.ancestors)


@dataclass(frozen=True, slots=True)
class Event:
    """One entry in a fact's history."""

    event: str
    revision: int
    at: str
    stamp: int
    fact: Fact | None  # as it then was; None if the event ended it or changed nothing in it

    @property
    def ends_it(self) -> bool:
        """Whether the fact was not live after this event."""
        return self.event in ENDINGS


@dataclass(frozen=True, slots=True)
class FactChange:
    """A prepared write to one fact, which is committed only if its basis still holds."""

    job: str
    stamp: int
    basis: Basis
    outcome: Learned
    version: Version | None = None  # None leaves the fact as it is
    glyph: Glyph | None = None  # None leaves a live fact's glyph as it is
    event: str | None = None  # what to add to the history, if anything
    recorded: Fact | None = None  # the fact to keep with that event, if it says anything new
    claims: Sequence[Claim] | None = None  # None leaves them as they are
    use: Use | None = None
    revives: bool = False  # whether it moves the fact to the active tier
    is_activity: bool = False  # whether it advances the store's tick
    along: Sequence["FactChange"] = ()  # writes to other facts: all are committed, or none
    condition: Callable[[], bool] | None = None  # outside the store; asked under the write lock


def record_text(fact: Fact) -> str:
    """Return a fact's record as JSON, in the one form that is hashed and stored."""
    return _to_json(fact.record())


def encode_record(fact: Fact) -> str:
    """Return a fact's record with a checksum. SQLite has none, so damage would pass unseen."""
    text = record_text(fact)
    return f'{text[:-1]},"crc":"{zlib.crc32(text.encode()):08x}"}}'


def decode_record(stored: str) -> Any:
    """Parse a stored record. Raise ValueError if its checksum is wrong."""
    text = stored[: -len(',"crc":"00000000"}')] + "}"
    if f"{zlib.crc32(text.encode()):08x}" != stored[-10:-2]:
        raise ValueError("its checksum is wrong")
    return json.loads(text)
