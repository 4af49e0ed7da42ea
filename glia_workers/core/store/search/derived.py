"""Arrays that are worked out from one revision's postings, and kept for later queries."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from numpy.typing import NDArray

Arrays = TypeVar("Arrays", bound=tuple[NDArray[Any], ...])

_MOST_BYTES = 24 * 2**20  # enough for the common words of a few hundred thousand chunks
_BYTES_PER_ENTRY = 500  # what Python takes for a key and its arrays, however small


class Derived:
    """A cache of arrays, which starts afresh when it is full. Nobody may change what it returns."""

    def __init__(self) -> None:
        self._arrays: dict[Hashable, object] = {}
        self._bytes = 0

    def get(self, key: Hashable, work_out: Callable[[], Arrays]) -> Arrays:
        """Return the arrays that are kept under a key, after working them out if none are."""
        if (known := self._arrays.get(key)) is not None:
            return cast(Arrays, known)
        found = work_out()
        size = _BYTES_PER_ENTRY + sum(array.nbytes for array in found)
        if self._bytes + size > _MOST_BYTES:
            self._arrays, self._bytes = {}, 0
        self._arrays[key] = found
        self._bytes += size
        return found
