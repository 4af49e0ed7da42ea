"""Caches for functions that are called once for every word of every file."""

from collections.abc import Callable
from typing import Any, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

_caches: list[dict[Any, Any]] = []


def memo(most: int) -> Callable[[Callable[[str], Value]], Callable[[str], Value]]:
    """Like `lru_cache`, but a hit is a bare lookup, and a full cache simply starts again."""

    def decorate(function: Callable[[str], Value]) -> Callable[[str], Value]:
        class Known(dict[str, Value]):
            def __missing__(self, key: str) -> Value:
                if len(self) >= most:
                    self.clear()
                self[key] = value = function(key)
                return value

        return clearable(Known()).__getitem__

    return decorate


def clearable(cache: dict[Key, Value]) -> dict[Key, Value]:
    """Let `clear_caches` empty this, from any thread."""
    _caches.append(cache)
    return cache


def clear_caches() -> None:
    """They pay off within a burst of work. Over hours they only fill with words seen once."""
    for cache in _caches:
        cache.clear()
