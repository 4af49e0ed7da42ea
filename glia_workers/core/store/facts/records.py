"""What goes into a fact store and comes out of it, whatever its engine."""

import json
import zlib
from collections.abc import Sequence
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


@dataclass(frozen=True, slots=True)
class Learned:
    """What a write did to a fact, or `queued` if it has only been accepted so far."""

    id: str
    status: str
    revision: int | None = None
    conflicts: list[str] = field(default_factory=list)  # the facts that it cannot hold with
    notes: list[str] = field(default_factory=list)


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
    writes: int = 1
    live: bool = True
    ancestors: tuple[str, ...] = ()
    published: bool = False
    tick: int = 0

    def is_live_at(self, stamp: int) -> bool:
        expires = self.fact.expires
        return self.live and not (expires and times.seconds(expires) <= stamp // 10**6)

    @property
    def line(self) -> Line:
        record = lineage.shared(self.fact.record()) if self.live else None
        return Line(self.fact.id, record, self.ancestors)


@dataclass(frozen=True, slots=True)
class Event:
    event: str
    revision: int
    at: str
    stamp: int
    fact: Fact | None  # as it then was; None if the event ended it or changed nothing in it

    @property
    def ends_it(self) -> bool:
        return self.event in ENDINGS


@dataclass(frozen=True, slots=True)
class FactChange:
    job: str
    stamp: int
    basis: Basis
    outcome: Learned
    version: Version | None = None  # None leaves the fact as it is
    glyph: Glyph | None = None  # None leaves a live fact's glyph as it is
    event: str | None = None  # for the history,
    recorded: Fact | None = None  # with the fact, if it says anything new
    claims: Sequence[Claim] | None = None  # None leaves them as they are
    use: Use | None = None
    revives: bool = False  # makes the fact active
    is_activity: bool = False  # whether it is a tick of the store's time


def record_text(fact: Fact) -> str:
    return json.dumps(fact.record(), ensure_ascii=False, separators=(",", ":"), sort_keys=True)


def sealed(fact: Fact) -> str:
    """A record as it is stored. SQLite has no checksums, so a changed digit would pass unseen."""
    text = record_text(fact)
    return f'{text[:-1]},"crc":"{zlib.crc32(text.encode()):08x}"}}'


def unsealed(stored: str) -> Any:
    text = stored[: -len(',"crc":"00000000"}')] + "}"
    if f"{zlib.crc32(text.encode()):08x}" != stored[-10:-2]:
        raise ValueError("its checksum is wrong")
    return json.loads(text)
