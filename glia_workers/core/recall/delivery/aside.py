"""What a delivery says besides facts, such as a hand-off."""

import hashlib
import json
from typing import NamedTuple


class Aside(NamedTuple):
    """Some inert lines. They are given only to a listener who has not had all of their `keys`."""

    text: str
    keys: list[str]  # one for each thing that the text tells


def key_of(*parts: object) -> str:
    """Return what the delivery log records of something that was told."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def edit_key(conversation: str, path: str, agent: str = "", seen: int = 0) -> str:
    """Return the key for another agent's edit of a file, which the listener last saw at `seen`."""
    return key_of("edit", conversation, agent, path, seen)
