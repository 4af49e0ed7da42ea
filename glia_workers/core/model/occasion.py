"""A moment in an agent's conversation at which the memory may speak, in no client's own terms."""

from dataclasses import dataclass
from typing import Literal, get_args

from glia_workers.core.errors import InputError

Kind = Literal[
    "start",  # a conversation begins, or is resumed
    "compacted",  # the client has just summarised the conversation, or cleared it
    "compacting",  # it is about to, and takes no text now; the next occasion gets the start again
    "prompt",  # the user has written something
    "read",  # the agent has read files
    "edit",  # the agent has changed files, and they are on disk
    "stop",  # the agent's turn is over; nothing is ever delivered
]


@dataclass(frozen=True, slots=True)
class Touch:
    """A file that an agent has read or edited, and which part of it, if that is known."""

    path: str  # absolute
    lines: tuple[int, int] | None = None  # the first and the last, counted from 1
    written: tuple[str, ...] = ()  # each text that an edit put into the file
    removed: tuple[str, ...] = ()  # each text that it took out


@dataclass(frozen=True, slots=True)
class Occasion:
    """One event of a client, as `Memory.deliver` takes it."""

    kind: Kind
    client: str = ""
    conversation: str = ""  # the client's id for it; without one, facts may be given again
    agent: str = ""  # the id of a sub-agent, which has seen nothing that its parent was given
    prompt: str = ""
    touches: tuple[Touch, ...] = ()
    transcript: str | None = None  # the path of the client's record of the conversation
    # Set for a client that may not wait for its start hook. If the conversation has not had the
    # start-up context, it comes with this occasion's facts.
    may_lack_start: bool = False
    wants_start: bool = True  # False if the user has turned the start-up context off
    deadline: float | None = None  # the `time.time()` at which the client stops waiting
    # Set if only the start is ever reported. It then has facts that would come with later events.
    is_only_hook: bool = False

    def __post_init__(self) -> None:
        if self.kind not in get_args(Kind):
            choices = ", ".join(get_args(Kind))
            raise InputError(f"there is no occasion {self.kind!r}; choose from {choices}")
