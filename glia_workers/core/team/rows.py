"""What travels between the server and a replica. Only an image holds what can be derived."""

from typing import NamedTuple

FACT, EVENT, JOB, USAGE, TIER = KINDS = ("fact", "event", "job", "usage", "tier")
IMAGE = "image"  # the kind of the rows that `image_rows` explains


class Row(NamedTuple):
    """One fact, event, applied job, usage record or tier, as the server keeps it."""

    kind: str
    key: str  # a hash of a fact's id or a job's, which may be too long for an index
    value: str  # a JSON object; a deletion has only what names the row


class Commit(NamedTuple):
    """One commit on the server.

    It has a random mark because a server that is restored to an earlier state reuses revisions.
    """

    revision: int = 0
    mark: str = ""  # random


class Counters(NamedTuple):
    """A fact store's latest job stamp, its tick, and the tick at which tiers were last set."""

    stamp: int = 0
    tick: int = 0
    thought: int = 0


class State(NamedTuple):
    """A project on the server, as seen from a replica at some commit."""

    head: Commit = Commit()
    counters: Counters = Counters()
    has_ours: bool = True  # the replica's commit is in the server's past
    replaced: int = 0  # the last revision at which a restore replaced everything
