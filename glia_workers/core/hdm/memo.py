"""Caches that speed up a burst of work, and that an idle worker empties."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, ParamSpec, TypeVar, cast

Key = TypeVar("Key")
Value = TypeVar("Value")
Arguments = ParamSpec("Arguments")

_caches: list[dict[Any, Any]] = []
_lru_clearers: list[Callable[[], None]] = []

_LONGEST_KEY = 100  # bytes; a longer word is pasted data, which is large and seldom comes again
_USUAL_KEY = 16  # bytes; a longer key takes the room of several, since its result is larger too


def memo(most: int) -> Callable[[Callable[[str], Value]], Callable[[str], Value]]:
    """Return a decorator that caches up to `most` results of a function of one string.

    It is for functions that are called once for every word of every file. Unlike with `lru_cache`,
    a hit is a bare dict lookup, and a full cache is simply emptied.
    Long strings are not cached, so the size of a cache is bounded whatever it is given.
    """

    def decorate(function: Callable[[str], Value]) -> Callable[[str], Value]:
        taken = 0  # the room that the entries take, counted in usual keys

        class Cache(dict[str, Value]):
            """Computes a value at its first look-up, and starts afresh when it is full."""

            __slots__ = ()

            def __missing__(self, key: str) -> Value:
                nonlocal taken
                value = function(key)
                size = len(key) if key.isascii() else len(key.encode(errors="replace"))
                if size <= _LONGEST_KEY:
                    if taken >= most:
                        self.clear()
                    taken += 1 + size // _USUAL_KEY
                    self[key] = value
                return value

            def clear(self) -> None:
                nonlocal taken
                super().clear()
                taken = 0

        return clearable(Cache()).__getitem__

    return decorate


def clearable_lru(most: int) -> Callable[[Callable[Arguments, Value]], Callable[Arguments, Value]]:
    """Return a decorator like `lru_cache`, whose cache `clear_caches` empties."""

    def decorate(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
        cached = lru_cache(most)(function)
        _lru_clearers.append(cached.cache_clear)
        return cast("Callable[Arguments, Value]", cached)

    return decorate


def clearable(cache: dict[Key, Value]) -> dict[Key, Value]:
    """Register a cache so that `clear_caches` empties it, from any thread, and return it."""
    _caches.append(cache)
    return cache


def clear_caches() -> None:
    """Empty every registered cache.

    The caches pay off within a burst of work, but over hours they fill with what was seen once.
    """
    for cache in _caches:
        cache.clear()
    for clear in _lru_clearers:
        clear()
