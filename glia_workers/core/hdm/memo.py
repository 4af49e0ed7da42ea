"""A cache for functions that are called once for every word of every file."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")


def memo(most: int) -> Callable[[Callable[[str], Value]], Callable[[str], Value]]:
    """Like `lru_cache`, but a hit is a bare lookup, and a full cache simply starts again."""

    def decorate(function: Callable[[str], Value]) -> Callable[[str], Value]:
        class Known(dict[str, Value]):
            def __missing__(self, key: str) -> Value:
                if len(self) >= most:
                    self.clear()
                self[key] = value = function(key)
                return value

        return Known().__getitem__

    return decorate
