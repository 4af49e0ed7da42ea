"""One run of a hook, as it travels from the hook's process to whichever process answers it."""

from __future__ import annotations

import json

from glia_workers.client.warm.channel import absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Call:
    """What a hook knows besides the event: its options and its surroundings.

    A new option of the hook's command is a new attribute here, with a default.
    """

    def __init__(
        self,
        client: str,
        without: Sequence[str] = (),
        named: str = "",
        home: str = "",
        folder: str = "",
        deadline: float | None = None,
        **_of_a_later_release: object,
    ) -> None:
        self.client = client  # the one in whose settings the hook stands
        self.without = without  # the kinds of hook that are turned off
        self.named = absolute(named)  # the project, if the user gave one
        self.home = absolute(home)  # GLIA_HOME, if it is set
        self.folder = folder  # where the agent works
        self.deadline = deadline  # the `time.time()` at which the hook gives up

    def to_bytes(self) -> bytes:
        return json.dumps(vars(self)).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Call:
        return cls(**json.loads(data))
