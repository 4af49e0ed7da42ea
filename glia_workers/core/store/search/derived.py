"""What is worked out from one revision of a store, and kept for later queries."""

from collections.abc import Callable, Hashable
from typing import TypeVar, cast

Value = TypeVar("Value")

_MOST_BYTES = 24 * 2**20  # enough for the common words of a hundred thousand chunks
_BYTES_PER_ENTRY = 500  # what Python takes for a key and its value, however small


class Derived:
    """A cache that starts afresh when it is full. Nobody may change what it returns.

    A value is an array, a tuple of arrays, or something small. Each revision has its own cache, so
    nothing in it is ever outdated. It needs no lock, as a store's snapshots take turns.
    """

    def __init__(self) -> None:
        self._values: dict[Hashable, object] = {}
        self._bytes = 0

    def get(self, key: Hashable, work_out: Callable[[], Value]) -> Value:
        """Return the value that is kept under a key, after working it out if none is."""
        if (known := self._values.get(key)) is not None:
            return cast(Value, known)
        value = work_out()
        parts = value if isinstance(value, tuple) else (value,)
        size = _BYTES_PER_ENTRY + sum(getattr(part, "nbytes", 0) for part in parts)
        if self._bytes + size > _MOST_BYTES:
            self._values, self._bytes = {}, 0
        self._values[key] = value
        self._bytes += size
        return value
